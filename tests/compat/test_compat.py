"""What was released keeps working. Output may gain fields, and must keep every stored one."""

import inspect
import json
import tomllib
from pathlib import Path

import pytest

import licencegate
from tests.review.sample import three_parts
from tests.support.repository import gate, write

GOLDEN = Path(__file__).with_name("golden")
PROSE = ("reason", "rule", "remedy", "change")
STRICTER_DEFAULT = {"subject": "bundled", "change": "warn → used", "loosens": False}


def lost(stored, current, path=""):
    """Where `current` no longer says what `stored` does."""
    if isinstance(stored, dict) and isinstance(current, dict):
        return [found for key in stored for found in lost(stored[key], current.get(key, ...), f"{path}.{key}")]
    if path == ".policy":
        # A later release has more keys, and its default for `bundled` is stricter.
        keys = [(setting["component"], setting["key"]) for setting in stored]
        current = [setting for setting in current if (setting["component"], setting["key"]) in keys]
        current = [{**s, "values": ["warn"]} if s["values"] == ["used"] else s for s in current]
    if path == ".gate_changes":
        current = [change for change in current if change != STRICTER_DEFAULT]
    if isinstance(stored, list) and isinstance(current, list) and len(stored) == len(current):
        return [found for at, item in enumerate(stored) for found in lost(item, current[at], f"{path}[{at}]")]
    if path.endswith(PROSE) or ".warnings[" in path:
        return [] if type(stored) is type(current) else [path]
    # A preset may come to allow more.
    if ".policy[" in path and isinstance(stored, list) and isinstance(current, list) and set(stored) <= set(current):
        return []
    return [] if stored == current else [f"{path}: {stored!r} is now {current!r}"]


def runs():
    for file in sorted(GOLDEN.glob("*.toml")):
        golden = tomllib.loads(file.read_text("utf-8"))
        yield from (pytest.param(golden["files"], run, id=run["output"]) for run in golden["runs"])


@pytest.mark.parametrize(("files", "run"), list(runs()))
def test_the_output_keeps_what_was_stored(tmp_path, files, run):
    arguments = [argument.replace("{golden}", str(GOLDEN)) for argument in run["arguments"]]
    done = gate(*arguments, "--format", "json", cwd=write(tmp_path, files))
    assert done.returncode == run["status"], done.stderr
    assert lost(json.loads((GOLDEN / run["output"]).read_text("utf-8")), json.loads(done.stdout)) == []


def test_the_comparison_notices_a_loss():
    stored = {"a": [{"verdict": "denied", "reason": "x"}], "b": None}
    assert lost(stored, {"a": [{"verdict": "denied", "reason": "y", "new": 1}], "b": None}) == []
    assert len(lost(stored, {"a": [{"verdict": "allowed"}]})) == 3


def test_the_public_api_keeps_its_names():
    names = {"audit", "Bundled", "Component", "Evidence", "GateError", "Location", "Package", "Report", "Setting"}
    assert all(getattr(licencegate, name).__name__ == name for name in names)
    inspect.signature(licencegate.audit).bind(".", policy=None, components=(), python=None, cache=True)


def test_the_policy_that_the_first_release_wrote_still_judges_the_same(tmp_path):
    write(three_parts(tmp_path), {"licencegate.toml": (GOLDEN / "init.policy").read_bytes()})
    report = licencegate.audit(tmp_path)
    assert [component.name for component in report.components] == ["api", "server", "web"]
    assert ([package.name for package in report.failures], report.warnings) == (["paramiko"], ())
