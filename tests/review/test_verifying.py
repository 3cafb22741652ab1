"""`fetch --verify`, and `fetch --floor`."""

import re

import pytest

from tests.ecosystems.go.test_go_fetch import PLAIN, project
from tests.ecosystems.npm.test_npm_fetch import bundle
from tests.licences.texts.samples import MIT, full_text
from tests.support.conformance.go import source
from tests.support.fetching import fetch, npm_project, recorded
from tests.support.registries.npm import NpmRegistry
from tests.support.registries.server import Fault
from tests.support.repository import git, write

GPL_CODE = "// SPDX-License-Identifier: GPL-3.0-only\nmodule.exports = 1;\n"


@pytest.fixture
def server(no_tools):
    with NpmRegistry() as server:
        yield server


@pytest.fixture
def releases(server):
    return {
        "left": server.publish("left", "1.0.0", {"LICENSE": MIT, "index.js": GPL_CODE}, license="MIT"),
        "right": server.publish("right", "1.0.0", license="ISC"),
    }


def edit(root, pattern, replacement=""):
    file = root / "licences.lock"
    text, count = re.subn(pattern, replacement, file.read_text(), flags=re.DOTALL)
    assert count
    file.write_text(text)


def commit(root):
    for command in (["init"], ["add", "."], ["commit", "--message=base"]):
        git(root, *command)


def version_1(name, checksum, licence, files=""):
    declares = f'[{{ kind = "field", value = "{licence}", in = "package.json" }}]'
    entry = f'ecosystem = "npm"\nname = "{name}"\nversion = "1.0.0"\ndeclares = {declares}\nfiles = [{files}]\n'
    return {"licences.lock": f'version = 1\n[[package]]\n{entry}checksum = "{checksum}"\n'}


@pytest.mark.parametrize(
    ("pattern", "replacement", "said"),
    [
        ('"ISC"', '"MIT"', "right 1.0.0: `declares` differs"),
        ('licence = "MIT"', 'licence = "ISC"', "left 1.0.0: `files` differs"),
        (r"ships = \[.*?\n\]\n", "", "left 1.0.0: `ships` differs"),
        (r"ships = \[.*?\n\]\ninspected = 2\n", "", "left 1.0.0: `inspected` has been removed"),
        (r"(copyright|ships) = \[.*?\n\]\n(inspected = 2\n)?", "", "left 1.0.0: its entry is not inspected"),
    ],
)
def test_an_edit_is_named_and_nothing_is_written(pattern, replacement, said, tmp_path, releases):
    fetch(npm_project(tmp_path, releases), "--texts" if "inspected" not in pattern else "--all")
    assert fetch(tmp_path, "--verify") == "Verified 2 in licences.lock.\n"
    edit(tmp_path, pattern, replacement)
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    assert said in fetch(tmp_path, "--verify", status=1)
    assert before == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}


def test_a_failed_download_is_no_difference_and_no_pass(tmp_path, server, releases):
    fetch(npm_project(tmp_path, releases))
    server.fail_always(releases["left"].path, Fault.NOT_FOUND)
    assert "left 1.0.0: the server answered 404" in fetch(tmp_path, "--verify", status=2)


def test_with_a_base_only_what_is_new_is_downloaded(tmp_path):
    with NpmRegistry() as server:
        releases = {name: server.publish(name, "1.0.0", license="ISC") for name in ("old", "new")}
        fetch(npm_project(tmp_path, {"old": releases["old"]}))
        commit(tmp_path)
        fetch(npm_project(tmp_path, releases))
        server.requests.clear()
        fetch(tmp_path, "--verify", "--base=HEAD")
        assert [request.path for request in server.requests] == [releases["new"].path]
        assert "neither a git revision" in fetch(tmp_path, "--verify", "--base=nothing", status=2)
        edit(tmp_path, r'\[\[package\]\]\necosystem = "npm"\nname = "old".*')
        assert "old 1.0.0: its entry has been removed" in fetch(tmp_path, "--verify", "--base=HEAD", status=1)


def test_an_entry_that_was_planted_unused_is_verified_when_it_comes_into_use(tmp_path):
    with NpmRegistry() as server:
        left = server.publish("left", "1.0.0", license="GPL-3.0-only")
        commit(write(npm_project(tmp_path, {}), version_1("left", left.checksum, "MIT")))
        assert "nothing here uses them: 1" in fetch(tmp_path, "--verify")
        fetch(npm_project(tmp_path, {"left": left}), "--verify", "--base=HEAD", status=1)


def test_an_entry_that_no_download_stands_behind_is_a_difference(tmp_path, releases):
    fetch(npm_project(tmp_path, releases))
    write(tmp_path, {"licencegate.toml": 'first-party = ["left"]'})
    assert "left 1.0.0: its entry cannot be verified" in fetch(tmp_path, "--verify", status=1)


def test_an_honest_entry_of_version_1_passes_and_a_failure_to_renew_it_is_said(tmp_path, server, releases):
    files = '{ path = "LICENSE", role = "own", licence = "MIT" }'
    write(npm_project(tmp_path, releases), version_1("left", releases["left"].checksum, "MIT", files))
    assert "version 1" in fetch(tmp_path, "--verify")
    server.fail_always(releases["left"].path, Fault.NOT_FOUND)
    assert "left 1.0.0: its entry is kept, but could not be renewed" in fetch(tmp_path, status=2)


def test_a_bundled_dependency_is_verified_with_its_tarball(tmp_path, registry):
    inner = {"node_modules/outer/node_modules/inner": {"version": "2.0.0", "inBundle": True}}
    fetch(npm_project(tmp_path, bundle(registry, "outer"), more=inner))
    commit(tmp_path)
    fetch(tmp_path, "--verify")
    edit(tmp_path, "GPL-3.0", "MIT")
    assert "inner 2.0.0" in fetch(tmp_path, "--verify", "--base=HEAD", status=1)
    assert not any("inner" in request.path for request in registry.requests)


@pytest.mark.parametrize("has_hashes", [True, False])
def test_another_platforms_wheel_is_no_difference_and_a_dropped_requirement_is(has_hashes, tmp_path, index):
    theirs = index.publish("left", "1.0", ["License-Expression: ISC", "Requires-Dist: x"], tag="cp27-cp27m-win32")
    fetch(write(tmp_path, {"requirements.txt": "left==1.0"}))
    ours = index.publish("left", "1.0", ["License-Expression: MIT"])
    hashes = f" --hash={ours.checksum} --hash={theirs.checksum}" if has_hashes else ""
    fetch(write(tmp_path, {"requirements.txt": f"left==1.0{hashes}"}), "--verify")
    edit(tmp_path, r"requires = \[.*?\]\n")
    assert "`requires` differs" in fetch(tmp_path, "--verify", status=1)


def test_go_imports_are_verified(tmp_path, proxy):
    modules = {"lib": {"lib.go": source("lib", "deep")}, "deep": PLAIN}
    project(tmp_path, proxy, modules, {"main.go": source("main", "lib")})
    fetch(tmp_path)
    fetch(tmp_path, "--verify")
    edit(tmp_path, r'\["example.test/deep"\]', "[]")
    assert "example.test/lib v1.0.0: `imports` differs" in fetch(tmp_path, "--verify", status=1)


def test_a_folders_licence_cannot_be_moved_in_an_entry_of_version_1(tmp_path, proxy):
    modules = {"lib": {"b/b.go": source("b"), "b/COPYING": full_text("GPL-3.0")}}
    project(tmp_path, proxy, modules, {"main.go": source("main", "lib/b")})
    fetch(tmp_path)
    edit(tmp_path, r"(copyright|ships) = \[.*?\n\]\n|inspected = 2\n")
    edit(tmp_path, "version = 3", "version = 1")
    fetch(tmp_path, "--verify")
    edit(tmp_path, "b/COPYING", "c/COPYING")
    assert "`files` differs" in fetch(tmp_path, "--verify", status=1)


def test_what_only_the_floor_discovers_is_fetched_kept_and_verified(tmp_path, releases):
    floor_file = {"floor.toml": 'extends = "default"'}
    app, floor = tmp_path / "app", f"--floor={write(tmp_path, floor_file) / 'floor.toml'}"
    npm_project(app / "hidden", {"left": releases["left"]})
    write(npm_project(app, {"right": releases["right"]}), {"licencegate.toml": 'exclude = ["hidden"]'})
    fetch(app, floor)
    assert recorded(app) == ["left", "right"]
    edit(app, '"MIT"', '"ISC"')
    fetch(app, "--verify", floor, status=1)
