PYTHON ?= python3
DIR ?= .
BIN := .venv/bin
READY := .venv/.ready

.PHONY: ci licences lint test types

licences: $(READY)
	@$(BIN)/licencegate check --all "$(DIR)"

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(READY)
	$(BIN)/mypy

ci: lint types test licences

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
