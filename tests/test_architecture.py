import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from licencegate.ecosystems.registry import ECOSYSTEMS

PACKAGE = Path(__file__).parent.parent / "licencegate"
SOURCES = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
SHARED = {"", "errors", "host", "limits", "model"}
# A layer may import the shared records and the layers after it.
LAYERS = [
    "__main__",
    "pytest_plugin",
    "api",
    "cli",
    "reports",
    "review",
    "scan",
    "policy",
    "ecosystems",
    "evidence",
    "licences",
    "files",
]
FOLDERS = sorted(path.parent.name for path in PACKAGE.glob("ecosystems/*/plugin.py"))


def module_of(file):
    return file.removesuffix(".py").removesuffix("__init__").strip("/").replace("/", ".")


MODULES = {module_of(file): ast.parse(source) for file, source in SOURCES.items()}


def imports(tree):
    """The package's own modules, wherever in the file they are imported."""
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    inside = [name.partition(".")[2] for name in names if name.partition(".")[0] == "licencegate"]
    return {name if name in MODULES else name.rpartition(".")[0] for name in inside}


IMPORTS = {name: imports(tree) for name, tree in MODULES.items() if name}


def test_imports_point_one_way():
    def may_import(module, other):
        layer, target = module.partition(".")[0], other.partition(".")[0]
        return target in SHARED or (layer in LAYERS and LAYERS.index(layer) <= LAYERS.index(target))

    assert sum(map(len, IMPORTS.values())) > 300
    assert [(name, other) for name, found in IMPORTS.items() for other in found if not may_import(name, other)] == []


def test_no_files_import_each_other():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) >= len(IMPORTS)


def ecosystem_of(module):
    return next((folder for folder in FOLDERS if f"{module}.".startswith(f"ecosystems.{folder}.")), None)


def test_only_the_registry_imports_from_an_ecosystems_folder():
    assert {"go", "npm", "python"} <= set(FOLDERS)
    outsiders = {
        name
        for name, found in IMPORTS.items()
        for other in found
        if ecosystem_of(other) not in (None, ecosystem_of(name))
    }
    assert outsiders == {"ecosystems.registry"}


def names_an_ecosystem(tree):
    """Code cannot branch on an ecosystem, or look one up, without its name, its purl's type or a file of its own."""
    # "source" is also the usual name for where a thing was read, and "system" is also a scope.
    words = {word for one in ECOSYSTEMS.values() for word in (one.name, one.purl_type)} - {"", "source", "system"}
    words |= {".go", "go.mod", "go.work", "Cargo.toml"}
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node.value in words]


def test_nothing_outside_an_ecosystems_folder_branches_on_it():
    assert names_an_ecosystem(ast.parse('if component.ecosystem in ("go", "gem"): pass')) == ["go"]
    # In licences/, which cannot import an ecosystem, "python" is the name of a licence.
    outside = [name for name in MODULES if not (ecosystem_of(name) or name.startswith("licences."))]
    named = {name: names_an_ecosystem(tree) for name, tree in MODULES.items() if name in outside}
    assert {name: words for name, words in named.items() if words} == {}


def test_a_scan_asks_the_disk_only_in_ways_that_are_noted():
    """Otherwise a remembered report could outlive a change. `fetch` remembers nothing."""
    asking = re.compile(
        r"os\.(path\.(exists|lexists|isdir|isfile|islink|realpath|getsize)|stat|scandir|listdir|walk)\(|pathlib"
    )
    scanning = (name for name in SOURCES if name.startswith(("ecosystems/", "evidence/", "policy/")))
    assert [name for name in scanning if "fetch" not in name and asking.search(SOURCES[name])] == []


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
    networked = re.compile(r"^\s*(import|from) (socket|http|urllib\.request|urllib3|ssl)\b", re.MULTILINE)
    assert {name for name, source in SOURCES.items() if networked.search(source)} == {"files/download.py"}
    users = {name.rpartition(".")[2] for name, found in IMPORTS.items() if "files.download" in found}
    assert users == {"fetch", "fetcher", "downloads", "registries", "through_pip", "tool_sources"}


@pytest.mark.parametrize("option", ["--version", "--help"])
def test_the_quick_options_load_nothing_heavy(option):
    command = [sys.executable, "-X", "importtime", "-m", "licencegate", option]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "licencegate.cli" in loaded and not re.search(r"licencegate\.(scan|model)|dataclasses", loaded)


def test_a_check_loads_nothing_that_downloads(tmp_path):
    for name in ("package.json", "requirements.txt"):
        (tmp_path / name).write_text("{}" if name.endswith(".json") else "")
    command = [sys.executable, "-X", "importtime", "-m", "licencegate", "check", "--no-cache", tmp_path]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "npm.survey" in loaded and "urllib3" not in loaded
