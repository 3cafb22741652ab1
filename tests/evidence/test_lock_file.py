"""`licences.lock`: when an entry counts, how the file is written, and how it is read."""

import os
from pathlib import Path

import pytest

from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.errors import GateError
from licencegate.evidence.record_writing import render_records
from licencegate.evidence.records import load_records
from licencegate.files.disk import DiskTree
from tests.support.fetching import fetch, npm_project, recorded
from tests.support.registries.npm import NpmRegistry
from tests.support.repository import gate, npm_app, packages, write

pytestmark = pytest.mark.usefixtures("no_tools")

# Never edit it: teams have committed files like it, and every later release must read them.
VERSION_1 = (Path(__file__).parent / "version-1.licences.lock").read_text()
PROJECT = {
    "requirements.txt": f"wheel-one==1.0 --hash=sha256:{'1' * 64}\n",
    "package.json": {"dependencies": {"outer": "1.0.0", "pointer": "1.0.0"}},
    "package-lock.json": {
        "lockfileVersion": 3,
        "packages": {
            "": {"dependencies": {"outer": "1.0.0", "pointer": "1.0.0"}},
            "node_modules/outer": {"version": "1.0.0", "integrity": "sha512-outer"},
            "node_modules/pointer": {"version": "1.0.0", "integrity": "sha512-pointer"},
        },
    },
    "go.mod": "module example.test/app\ngo 1.24\nrequire example.test/lib v1.0.0\nrequire example.test/deep v1.0.0\n",
    "go.sum": "example.test/lib v1.0.0 h1:lib\nexample.test/deep v1.0.0 h1:deep\n",
    "main.go": "package main\n",
    "main_test.go": 'package main\nimport "example.test/lib/used"\n',
}


@pytest.fixture
def server():
    with NpmRegistry() as server:
        yield server


@pytest.mark.parametrize("saved", [VERSION_1, "\ufeff" + VERSION_1.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_version_1_is_read(saved, tmp_path):
    found = packages(write(tmp_path, {**PROJECT, "licences.lock": saved}))
    assert {name: (one.licence, one.scope) for name, one in found.items()} == {
        "example.test/deep": ("MIT OR Apache-2.0", "test"),
        "example.test/lib": ("MIT AND ISC", "test"),
        "inner": ("GPL-3.0-only", "runtime"),
        "outer": ("MIT AND LicenseRef-Commons-Clause", "runtime"),
        "pointer": (None, "runtime"),
        "wheel-one": ("BSD-3-Clause", "runtime"),
    }
    assert {one.licence for one in found["wheel-one"].bundled} == {"Zlib", "LGPL-2.1-only", "Apache-2.0"}


def test_what_is_read_is_written_back_the_same(tmp_path):
    records = load_records(DiskTree(str(write(tmp_path, {"licences.lock": VERSION_1}))), ECOSYSTEMS)
    assert render_records(reversed(list(records))) == VERSION_1.replace("version = 1\n", "version = 3\n")


def cut_before(text):
    return VERSION_1[: VERSION_1.index(text)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "does not say which version"),
        (VERSION_1.replace("version = 1\n", "version = 4\nnovelty = 1\n"), "version 4"),
        (cut_before('role = "own"'), "is not valid TOML"),
        (cut_before('files = [\n    { path = "LICENSE", role = "own", licence = "MIT AND Lic'), "is cut short"),
        (VERSION_1 + "<<<<<<< ours\n", "merge conflict"),
        (VERSION_1.replace("requires = ", "require = "), 'unknown key "require"'),
        (VERSION_1.replace('licence = "ISC"', 'license = "ISC"'), 'unknown key "license"'),
        (VERSION_1.replace('licence = "ISC"', 'licence = "ISC AND ("'), "does not have the shape"),
        (VERSION_1.replace('"subfolder"', '"cellar"'), '"cellar" is not one of'),
        (VERSION_1 + VERSION_1.partition("version = 1\n")[2].replace("GPL-3.0-only", "MIT"), "two entries that differ"),
    ],
    ids=lambda value: value if len(value) < 40 else "file",
)
def test_a_damaged_file_is_refused(content, message, tmp_path):
    with pytest.raises(GateError, match=f"^licences.lock .*{message}"):
        packages(write(tmp_path, {**PROJECT, "licences.lock": content}))


def test_fetch_leaves_a_file_from_the_future_alone(tmp_path):
    write(tmp_path, {**PROJECT, "licences.lock": "version = 4\n"})
    assert len(fetch(tmp_path, status=2).splitlines()) == 1
    assert (tmp_path / "licences.lock").read_text() == "version = 4\n"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("outer", "sha512-outer", "sha512-other"),
        ("wheel-one", "1" * 64, "2" * 64),
        ("example.test/lib", "h1:lib", "h1:other"),
        ("outer", '"1.0.0"', '"1.0.1"'),
        ("wheel-one", '"1.0"', '"1.1"'),
        ("example.test/lib", '"v1.0.0"', '"v1.0.1"'),
    ],
)
def test_an_entry_counts_only_for_its_own_version_and_checksum(name, old, new, tmp_path):
    write(tmp_path, {**PROJECT, "licences.lock": VERSION_1.replace(old, new)})
    assert packages(tmp_path)[name].verdict == "missing"


def test_what_is_on_disk_is_fetched_only_with_all_and_outranks_the_record(tmp_path, server):
    write(tmp_path, npm_app({"left": "GPL-3.0-only"}))
    npm_project(tmp_path, {"left": server.publish("left", "1.0.0", license="MIT")})
    fetch(tmp_path)
    assert not (tmp_path / "licences.lock").exists()
    fetch(tmp_path, "--all")
    assert (recorded(tmp_path), packages(tmp_path)["left"].licence) == (["left"], "GPL-3.0-only")


def test_the_file_is_sorted_and_replaced_whole_and_only_for_a_change(tmp_path, server):
    releases = {name: server.publish(name, "1.0.0", license="MIT") for name in ("b", "@scope/c", "a")}
    file = tmp_path / "licences.lock"
    fetch(npm_project(tmp_path, {"b": releases["b"]}))
    os.link(file, tmp_path / "first")
    fetch(npm_project(tmp_path, releases))
    assert recorded(tmp_path) == ["@scope/c", "a", "b"]
    assert (tmp_path / "first").read_text().count("[[package]]") == 1
    written = file.stat().st_ino, len(server.requests)
    assert fetch(tmp_path, "--all") == "Recorded 0; licences.lock holds 3.\n"
    assert (file.stat().st_ino, len(server.requests)) == written


def test_an_entry_goes_with_its_package_unless_only_a_component_was_fetched(tmp_path, server):
    releases = {name: server.publish(name, "1.0.0", license="MIT") for name in ("a", "b")}
    fetch(npm_project(tmp_path, releases))
    npm_project(tmp_path, {"a": releases["a"]})
    fetch(tmp_path, "--component", "root")
    assert recorded(tmp_path) == ["a", "b"]
    fetch(tmp_path)
    assert recorded(tmp_path) == ["a"]


def test_odd_characters_survive(tmp_path, server):
    odd = 'Terms "\\ \x7f \x00 \u2028 \ud800'
    fetch(npm_project(tmp_path, {"left": server.publish("left", "1.0.0", license=odd)}))
    assert gate("check", tmp_path).returncode == 1
    assert packages(tmp_path)["left"].verdict == "unknown"
