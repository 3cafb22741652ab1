import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "licencegate"
SOURCES = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
BASE = {"", "dossier", "errors", "files", "limits", "model", "naming", "parallel"}


def imported(source):
    modules = (node.module for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom))
    return {f"{module}.".split(".")[1] for module in modules if module.startswith("licencegate")}


@pytest.mark.parametrize(
    ("layer", "may_know"),
    [
        ("files", set()),
        ("licences", set()),
        ("ecosystems", {"host", "licences"}),
        ("policy", {"licences"}),
        ("reports", {"review"}),
    ],
)
def test_imports_point_one_way(layer, may_know):
    files = {name: imported(source) for name, source in SOURCES.items() if name.startswith(f"{layer}/")}
    assert files
    assert {name: extra for name, found in files.items() if (extra := found - BASE - may_know - {layer})} == {}


def test_only_the_entry_points_ask_the_machine():
    asking = re.compile(
        r"os\.environ|os\.getenv|expanduser|Path\.home|\.today\(|\.now\(|time\.(time|monotonic)|Host\.current"
    )
    assert {name.partition("/")[0] for name, source in SOURCES.items() if asking.search(source)} == {
        "api.py",
        "cli",
        "host.py",
    }


def test_only_fetch_can_reach_the_network():
    networked = re.compile(r"^\s*(import|from) (socket|http|urllib\.request|ssl)\b", re.MULTILINE)
    assert {name.partition("/")[0] for name, source in SOURCES.items() if networked.search(source)} == {"fetch"}


@pytest.mark.parametrize("option", ["--version", "--help"])
def test_the_quick_options_load_nothing_heavy(option):
    command = [sys.executable, "-X", "importtime", "-m", "licencegate", option]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "licencegate.cli" in loaded and not re.search(r"licencegate\.(scan|model)|dataclasses", loaded)
