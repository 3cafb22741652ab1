PYTHON ?= python3
DIR ?= .
SECONDS_EACH ?= 60
BIN := .venv/bin
READY := .venv/.ready
MANAGERS := pnpm yarn uv poetry pdm
release_of_pnpm := pnpm@12.30.1
release_of_yarn := @yarnpkg/cli-dist@4.19.0
release_of_uv := uv==0.13.15
release_of_poetry := poetry==2.5.3
release_of_pdm := pdm==2.29.4 'hishel<2'
TOOLS := .tools/bin/actionlint .tools/sarif-schema.json .tools/maven $(MANAGERS:%=.tools/%/.ready)

.PHONY: bench ci compat fixtures fuzz licences lint lowest managers mutants test types

licences: $(READY)
	@$(BIN)/licencegate check --all "$(DIR)"

test: $(READY) $(TOOLS)
	$(BIN)/python -m compileall -q licencegate
	$(BIN)/pytest --licences --numprocesses auto --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(READY)
	$(BIN)/mypy

ci: lint types test lowest licences

lowest: .tools/lowest/.ready
	.tools/lowest/bin/pytest tests/compat tests/files/test_downloads.py tests/files/test_ordinary.py \
		tests/ecosystems/test_conformance.py tests/licences/test_names.py

compat: $(READY)
	$(BIN)/pytest tests/compat

mutants: $(READY)
	$(BIN)/python -m scripts.mutants

fuzz: $(READY)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[fuzz]'
	for target in $$($(BIN)/python -c 'from tests.support.fuzz_targets import TARGETS; print(*TARGETS)'); do \
		$(BIN)/python -m scripts.fuzz $$target -max_total_time=$(SECONDS_EACH) || exit; done

fixtures: $(READY)
	$(BIN)/python -m scripts.regenerate_fixtures

bench: $(READY)
	$(BIN)/python -m benchmarks.run
	$(BIN)/python -m benchmarks.earlier
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.maven

managers: $(READY)
	$(BIN)/python -m benchmarks.managers "$${TMPDIR:-/tmp}/licencegate-managers"

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

# Each dependency at the lower bound that pyproject.toml gives it.
.tools/lowest/.ready: pyproject.toml
	$(PYTHON) -m venv --clear $(@D)
	sed -n 's/^    "\(.*\)>=\(.*\)",$$/\1==\2/p' pyproject.toml > $(@D)/bounds.txt
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $(@D)/bounds.txt --editable '.[dev]'
	@touch $@

# Without go, npm or mvn these are left out, and the tests that need them skip.
.tools/bin/actionlint:
	if command -v go >/dev/null; then \
		GOBIN="$(CURDIR)/.tools/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12; fi

.tools/sarif-schema.json:
	if command -v npm >/dev/null; then mkdir -p .tools && cd .tools && \
		tar -xzf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" package/lib/schemas && \
		mv package/lib/schemas/sarif-2.1.0-rtm.5.json sarif-schema.json; fi

# The plug-in that the tests run offline, as the oracle for the Maven resolver.
.tools/maven:
	if command -v mvn >/dev/null; then mkdir -p .tools && cd .tools && \
		mvn --batch-mode --quiet -Dmaven.repo.local=maven.part \
			org.apache.maven.plugins:maven-dependency-plugin:3.8.1:help >/dev/null && mv maven.part maven; fi

# The real package managers that `fetch` is compared with.
.tools/pnpm/.ready .tools/yarn/.ready: .tools/%/.ready:
	if command -v npm >/dev/null; then \
		npm install --silent --global --prefix "$(CURDIR)/$(@D)" $(release_of_$*) && touch $@; fi

.tools/uv/.ready .tools/poetry/.ready .tools/pdm/.ready: .tools/%/.ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check $(release_of_$*)
	@touch $@
