"""The hook, the Action and the recipes of docs/ci.md, run as their hosts would run them."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from tests.reports.built_tools import ROOT, built
from tests.review.sample import commit, three_parts
from tests.support.fetching import fetch
from tests.support.images import archive, debian, saved, wheel
from tests.support.repository import distribution, git, npm_app, under, write
from tests.support.tools import need

PACKAGE = ("pyproject.toml", "README.md", "LICENSE", "action.yml", ".pre-commit-hooks.yaml", "licencegate", "policies")


def recipe(opening):
    blocks = re.findall(r"(?ms)^```\w+\n(.*?)^```", (ROOT / "docs/ci.md").read_text("utf-8"))
    [block] = [block for block in blocks if block.startswith(opening)]
    return block


def run(command, root, **variables):
    """With no index, pip takes the build backend and the dependencies from the tests' own environment."""
    environment = os.environ | {
        "PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": sysconfig.get_path("purelib"),
        # pip reads this variable as the value of "build isolation".
        "PIP_NO_BUILD_ISOLATION": "0",
        "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
        **variables,
    }
    return subprocess.run(
        command, cwd=root, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    root = tmp_path_factory.mktemp("published")
    for name in PACKAGE:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, root)
    return commit(root)


def test_the_hook_stops_a_commit_under_the_real_pre_commit(published, tmp_path):
    config = yaml.safe_load(recipe("# .pre-commit-config.yaml"))
    config["repos"][0] |= {"repo": str(published), "rev": git(published, "rev-parse", "HEAD")}
    commit(tmp_path, {".pre-commit-config.yaml": yaml.safe_dump(config)})
    assert run([sys.executable, "-m", "pre_commit", "install"], tmp_path).returncode == 0

    def try_to_commit(files):
        git(write(tmp_path, files), "add", "--all")
        return run(["git", "-c", "user.name=Tests", "-c", "user.email=t@example.test", "commit", "-m", "Add"], tmp_path)

    done = try_to_commit(under("web", npm_app({"fine": "MIT"})))
    assert (done.returncode, "Passed" in done.stdout) == (0, True), done.stdout
    assert "Skipped" in try_to_commit({"notes.txt": "No dependency changes."}).stdout
    done = try_to_commit(under("web", npm_app({"fine": "MIT", "copyleft": "GPL-3.0-only"})))
    assert (done.returncode, "denied    copyleft 1.0.0" in done.stdout) == (1, True), done.stdout


def test_the_hook_wakes_for_every_lockfile_and_manifest():
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    paths = [path.as_posix() for path in ROOT.glob("tests/fixtures/conformance/*/*") if path.is_file()]
    paths += ["licencegate.toml", "licences.lock", "api/requirements/base.txt"]
    assert len(paths) > 50
    assert [path for path in paths if not re.search(hook["files"], path) and not path.endswith(".in")] == []


@pytest.mark.parametrize("name", ["licences", "floor", "bumps", "image"])
@pytest.mark.parametrize("action", ["OWNER/licencegate@REVISION", "./"])
def test_the_workflow_passes_actionlint(tmp_path, action, name):
    """As a local action, its metadata and the inputs that the workflow gives it are checked too."""
    workflow = recipe(f"# .github/workflows/{name}").replace("OWNER/licencegate@REVISION", action)
    commit(tmp_path, {".github/workflows/licences.yml": workflow, "action.yml": (ROOT / "action.yml").read_bytes()})
    done = run([built("bin/actionlint")], tmp_path)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.fixture(scope="module")
def action(published, tmp_path_factory):
    """Installs as the Action does, and gives a function that runs its last step."""
    definition = yaml.safe_load((ROOT / "action.yml").read_bytes())
    install, judge = (step for step in definition["runs"]["steps"] if "run" in step)
    temp = tmp_path_factory.mktemp("runner")
    runner = {"RUNNER_TEMP": str(temp), "GITHUB_ACTION_PATH": str(published), "GITHUB_STEP_SUMMARY": f"{temp}/summary"}
    bash = [need("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c"]
    done = run([*bash, install["run"]], temp, GATE_PYTHON=sys.executable, GITHUB_OUTPUT="outputs", **runner)
    assert done.returncode == 0, done.stdout

    def step(root, variables=(), **inputs):
        inputs = {name: about["default"] for name, about in definition["inputs"].items()} | inputs
        values = {f"${{{{ inputs.{name} }}}}": value for name, value in inputs.items()}
        values["${{ steps.python.outputs.python-path }}"] = sys.executable
        given = {name: values[value] for name, value in judge["env"].items()}
        done = run([*bash, judge["run"]], root, **runner, **given, **dict(variables))
        return done.returncode, done.stdout, (temp / "summary").read_text("utf-8")

    step.cache = Path((temp / "outputs").read_text().strip().removeprefix("cache="))
    step.installed = next(temp.glob("licencegate/lib/*/site-packages/licencegate"))
    return step


def test_the_action_annotates_summarises_and_fails(action, tmp_path):
    status, log, summary = action(three_parts(tmp_path), sarif="my results.sarif")
    assert status == 1
    assert log.startswith("::error file=api/requirements.txt,line=1,title=paramiko")
    assert summary.startswith("## Licence check failed: 1 denied")
    assert len(json.loads((tmp_path / "my results.sarif").read_bytes())["runs"][0]["results"]) == 1


def test_the_action_saves_an_image_and_judges_it(action, tmp_path):
    image = archive(tmp_path, saved(debian(), wheel("plain", "GPL-2.0-only")))
    write(tmp_path, {"bin/docker": f'#!/bin/sh\n[ "$1 $2 $5" = "save --output app:ci" ] && cp "{image}" "$3"\n'})
    (tmp_path / "bin/docker").chmod(0o755)
    path = {"PATH": f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}"}
    inputs = yaml.safe_load(recipe("# .github/workflows/image"))["jobs"]["licences"]["steps"][-1]["with"]
    status, log, summary = action(tmp_path, path, **inputs, platform="linux/amd64")
    assert (status, "added by layer 2" in log, "1 denied" in summary) == (1, True, True)
    assert action(tmp_path, path, image="other")[0] == 2


def test_the_action_keeps_the_folder_that_the_gate_writes(action, tmp_path):
    before = set(action.cache.glob("*"))
    action(three_parts(tmp_path))
    assert set(action.cache.glob("*")) - before
    steps = yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"]
    kept = [step["with"]["path"] for step in steps if step.get("uses", "").startswith("actions/cache/")]
    assert kept == ["${{ steps.install.outputs.cache }}"] * 2


def test_the_action_with_a_base_reviews_the_change(action, tmp_path):
    status, _, summary = action(three_parts(tmp_path), path="api", base="origin/main", policy="strict", sarif="a.sarif")
    assert (status, summary.splitlines()[0]) == (0, "## Licence review passed")
    assert "paramiko" in (tmp_path / "a.sarif").read_text()


def test_the_action_finds_packages_in_the_jobs_own_python(action, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "job"], check=True)
    site = next(tmp_path.glob("job/lib/*/site-packages"))
    write(site, distribution("lib", "1.0", "License-Expression: MIT", site="."))
    path = {"PATH": f"{tmp_path}/job/bin{os.pathsep}{os.environ['PATH']}"}
    status, log, _ = action(write(tmp_path / "app", {"requirements.txt": "lib==1.0\n"}), path)
    assert (status, "1 allowed" in log) == (0, True)


def test_the_action_shows_its_python_where_its_library_is(tmp_path):
    """Outside GitHub's own folder for tools, setup-python's build does not start without that."""
    needs_library = '#!/bin/sh\n[ -e "${LD_LIBRARY_PATH%%:*}/libpython.so" ] && echo started'
    programs = ["tool/bin/python", "licencegate/bin/python", "licencegate/bin/pip", "licencegate/bin/licencegate"]
    write(tmp_path, {"tool/lib/libpython.so": "", **dict.fromkeys(programs, needs_library)})
    for program in programs:
        (tmp_path / program).chmod(0o755)
    variables = {"GATE_PYTHON": f"{tmp_path}/tool/bin/python", "RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": "out"}
    for step in yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"]:
        if "run" in step:
            done = run([need("bash"), "-ec", step["run"]], tmp_path, **variables)
            assert (done.returncode, "started" in done.stdout) == (0, True)


def test_the_floor_workflow_stops_a_loosening_and_a_forged_record(action, tmp_path, index):
    workflow = recipe("# .github/workflows/floor")
    assert "secrets." not in workflow
    checkout, _, gate = yaml.safe_load(workflow)["jobs"]["licences"]["steps"]
    root, company = tmp_path / checkout["with"]["path"], write(tmp_path / "company", {"licencegate.toml": "warn = []"})
    [step] = yaml.safe_load(recipe("# action.yml of"))["runs"]["steps"]
    run([need("bash"), "-c", step["run"]], tmp_path, GITHUB_ACTION_PATH=str(company), GITHUB_OUTPUT="outputs")
    inputs = {name: str(value).lower() if value is True else value for name, value in gate["with"].items()}
    inputs["floor"] = (tmp_path / "outputs").read_text().strip().removeprefix("file=")
    index.publish("copyleft", "1.0", ["License-Expression: GPL-3.0-only"])
    commit(root, {"requirements.txt": "", "licencegate.toml": 'deny = []\nallow = ["*"]'})
    fetch(write(root, {"requirements.txt": "copyleft==1.0"}))
    commit(root)
    status, log, _ = action(tmp_path, **inputs)
    assert (status, "under the floor" in log) == (1, True)
    write(root, {"licences.lock": (root / "licences.lock").read_text().replace("GPL-3.0-only", "MIT")})
    assert action(tmp_path, **inputs | {"verify": "false"})[0] == 0
    assert action(tmp_path, **inputs)[0] == 1


def test_a_bots_bump_shows_its_relicensing(tmp_path, index):
    script = yaml.safe_load(recipe("# .github/workflows/bumps"))["jobs"]["record"]["steps"][-1]["run"]
    index.publish("chardet", "5.2.0", ["License-Expression: LGPL-2.1-or-later"])
    index.publish("chardet", "7.0.0", ["License-Expression: MIT"])
    origin = write(tmp_path / "origin", {"requirements.txt": "chardet==5.2.0"})
    fetch(origin, "--all")
    git(commit(origin), "switch", "--quiet", "--create", "bump")
    git(commit(origin, {"requirements.txt": "chardet==7.0.0"}), "switch", "--quiet", "main")
    git(tmp_path, "clone", "--quiet", "--branch", "bump", origin, "job")
    variables = {"GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    done = run([need("bash"), "-ec", script], tmp_path / "job", **variables)
    assert done.returncode == 0, done.stdout
    assert "relicensed LGPL-2.1-or-later → MIT" in (tmp_path / "summary").read_text("utf-8")
    assert 'version = "7.0.0"' in git(origin, "show", "bump:licences.lock")


def test_an_install_carries_the_schemas_and_the_page(action):
    assert len(list(action.installed.glob("schemas/*.schema.json"))) == 3
    assert len(list(action.installed.glob("reports/page.[cj]s*"))) == 2


@pytest.mark.parametrize(("base", "status"), [("", 1), ("origin/main", 0)])
def test_the_gitlab_job(tmp_path, base, status):
    job = yaml.safe_load(recipe("# .gitlab-ci.yml"))["licences"]
    done = run(["sh", "-ec", "\n".join(job["script"])], three_parts(tmp_path), CI_MERGE_REQUEST_DIFF_BASE_SHA=base)
    assert done.returncode == status
    assert (tmp_path / job["artifacts"]["reports"]["junit"]).exists() == (not base)


def test_the_makefile_rule(tmp_path):
    done = run([need("make"), "licences"], write(three_parts(tmp_path), {"Makefile": recipe(".PHONY")}))
    assert done.returncode != 0
    assert "Failed: 1 denied." in done.stdout
