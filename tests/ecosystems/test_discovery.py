import os

import pytest

from licencegate import GateError, audit
from tests.licences.texts.samples import MIT, full_text
from tests.support.repository import distribution, git, go_app, npm_app, packages, under, write

APP = npm_app({"one": "MIT"})


def found(root):
    return [(component.path, component.ecosystem) for component in audit(root).components]


def test_a_component_is_one_folder_and_one_ecosystem(tmp_path):
    write(tmp_path, {**APP, **go_app({}), "a/b/requirements.txt": "", "c/pyproject.toml": "[tool.ruff]"})
    assert found(tmp_path) == [(".", "go"), (".", "npm"), ("a/b", "python")]


@pytest.mark.parametrize("folder", [".hidden/x", "vendor/x", "a/testdata", "a/node_modules/.x", "env/lib/x", "skip/me"])
def test_folders_that_discovery_skips(tmp_path, folder):
    settings = {"env/pyvenv.cfg": "", "licencegate.toml": 'exclude = ["skip"]'}
    write(tmp_path, {**APP, **under(folder, go_app({})), **settings})
    assert found(tmp_path) == [(".", "npm")]


@pytest.mark.parametrize(
    ("ignores", "kept"),
    [
        ({".gitignore": "build/"}, ["a", "a/builder"]),
        ({".gitignore": "/build\r\n"}, ["a", "a/build", "a/builder"]),
        ({".gitignore": "build*\n!builder"}, ["a", "a/builder"]),
        ({".gitignore": "a/**"}, ["a", "build"]),
        ({"a/.gitignore": "build"}, ["a", "a/builder", "build"]),
        ({".git/info/exclude": "# a\n/a"}, ["build"]),
        ({".gitignore": "go.mod\n*.txt"}, ["a", "a/build", "a/builder", "build"]),
    ],
)
def test_git_ignored_folders_are_skipped(tmp_path, ignores, kept):
    for folder in ("a", "a/build", "a/builder", "build"):
        write(tmp_path / folder, go_app({}))
    git(tmp_path, "init", "--quiet")
    assert [path for path, _ in found(write(tmp_path, ignores))] == kept


def test_outside_git_nothing_is_ignored(tmp_path):
    assert found(write(tmp_path, {**under("a", APP), ".gitignore": "a"})) == [("a", "npm")]


def test_a_hidden_folder_that_the_policy_names_is_entered(tmp_path):
    write(tmp_path, {**under(".github/tool", APP), "licencegate.toml": '[components.tool]\npath = ".github/tool"'})
    assert found(tmp_path) == [(".github/tool", "npm")]


def test_a_link_loop_is_not_followed(tmp_path):
    write(tmp_path, APP)
    os.symlink(".", tmp_path / "again")
    assert found(tmp_path) == [(".", "npm")]


@pytest.mark.parametrize("files", [{"README.md": "x"}, {"pyproject.toml": "[tool.licencegate]"}])
def test_finding_nothing_is_an_error(tmp_path, files):
    with pytest.raises(GateError, match=r"no Python, Go, npm, Cargo.* component"):
        audit(write(tmp_path, files))


@pytest.mark.parametrize("name", ["deno.lock", "pixi.lock", "Gopkg.lock", "bun.lockb"])
def test_a_lockfile_that_is_not_read_is_never_ignored(tmp_path, name):
    with pytest.raises(GateError, match=name):
        audit(write(tmp_path, {**APP, f"other/{name}": "x"}))


@pytest.mark.parametrize(
    ("licence", "names"), [(MIT.replace("2024", "2019").upper(), []), (None, []), (full_text("GPL-3.0"), ["lib"])]
)
def test_a_folder_under_other_terms_is_a_fork(tmp_path, licence, names):
    files = {"package.json": {"dependencies": {"lib": "file:lib"}}, "lib/package.json": {"name": "lib"}, "LICENSE": MIT}
    write(tmp_path, {**files, **({"lib/LICENSE": licence} if licence else {})})
    assert list(packages(tmp_path)) == names and found(tmp_path) == [(".", "npm"), ("lib", "npm")]


def test_what_one_component_installs_is_no_stray_in_another(tmp_path):
    installed = {**distribution("used", "1.0", "License: MIT"), **distribution("builder", "1.0", "License: GPLv3")}
    write(tmp_path, {"requirements.txt": "used", "docs/requirements.txt": "builder", **installed})
    rows = [(component.path, package.name, package.verdict) for component, package in audit(tmp_path)]
    assert rows == [(".", "used", "allowed"), ("docs", "builder", "skipped")]


def test_a_fault_stops_only_a_scan_that_includes_its_component(tmp_path):
    write(tmp_path, {**under("web", APP), "old/package-lock.json": "{"})
    assert audit(tmp_path, components=["web"]).passed
    for components in ([], ["old"], ["web", "old"]):
        with pytest.raises(GateError, match="old/package-lock"):
            audit(tmp_path, components=components)
