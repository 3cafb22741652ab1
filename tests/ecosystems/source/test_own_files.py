"""Other people's code that is committed to a repository."""

import json

import pytest

import licencegate
from tests.evidence.shipped.packages import ELF, notice
from tests.licences.texts.samples import MIT, full_text
from tests.support.packing import zipped
from tests.support.repository import gate, git, go_app, npm_app, write

GPL_HEADER, GPL = notice(mark="// "), full_text("GPL-3.0")
THEIRS = MIT.replace("The Example Authors", "Knob Ltd")
FOLDER = {"third_party/knob/COPYING": GPL, "third_party/knob/knob.c": ""}


def repository(root, files):
    git(write(root, {**npm_app({"a": "MIT"}), "LICENSE": MIT, ".gitignore": "node_modules\n", **files}), "init")
    return root


def found(root, files, **options):
    report = licencegate.audit(repository(root, files), **options)
    return {package.name: package.verdict for component, package in report if component.ecosystem == "source"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (FOLDER, {"third_party/knob": "denied"}),
        ({"engine/LICENSE": THEIRS, "engine/a.c": ""}, {"engine": "allowed"}),
        ({"engine/LICENSE": THEIRS, "engine/a.c": GPL_HEADER}, {"engine": "denied"}),
        (
            {"deps/LICENSE": THEIRS, "deps/a.c": "", "deps/b/COPYING": GPL, "deps/b/b.c": ""},
            {"deps": "allowed", "deps/b": "denied"},
        ),
        ({**FOLDER, "third_party/knob/setup.py": ""}, {"third_party/knob": "denied"}),
        ({"vendor/knob/a.js": "", "vendor/knob/bower.json": {"license": "GPL-3.0-only"}}, {"vendor/knob": "denied"}),
        ({"vendor/knob/a.c": "", "vendor/knob/LICENSES/GPL-3.0.txt": GPL}, {"vendor/knob": "denied"}),
        ({"contrib/knob/COPYING": GPL, "contrib/knob/a.c": ""}, {"contrib/knob": "denied"}),
        ({"src/pasted.js": GPL_HEADER}, {"src/pasted.js": "denied"}),
        ({"src/a.js": "// Licensed under the GPL v3 or a commercial license."}, {"src/a.js": "unlisted"}),
        (
            {"lib/libx264.so.164": ELF, "lib/libzstd.so.1": ELF},
            {"lib/libx264.so.164": "denied", "lib/libzstd.so.1": "allowed"},
        ),
        (
            {"static/chart.js": "/* Highcharts JS v9.0.0\n License: www.highcharts.com/license */"},
            {"static/chart.js": "unlisted"},
        ),
        ({"lib/knob.zip": zipped({"a.js": GPL_HEADER})}, {"lib/knob.zip": "denied"}),
        ({"examples/a.js": GPL_HEADER, "app.js": "import './examples/a.js'"}, {"examples/a.js": "denied"}),
        ({"COPYING": GPL, "a.js": notice("Affero General", "// ")}, {"a.js": "denied"}),
    ],
)
def test_what_is_a_package(tmp_path, files, expected):
    assert found(tmp_path, files) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"a.js": "// Copyright 2026 Example Ltd.\n// Unauthorized copying of this file is strictly prohibited."},
        {"a.js": "// SPDX-License-Identifier: MPL-2.0"},
        {"parser.c": "// SPDX-License-Identifier: GPL-3.0-or-later WITH Bison-exception-2.2"},
        {"LICENSE": GPL, "a.js": GPL_HEADER, "lib/COPYING": GPL, "lib/a.c": ""},
        {"sdk/LICENSE": MIT.replace("20", "19", 1), "sdk/a.c": ""},
        {"cli/package.json": {"name": "cli", "license": "GPL-3.0-only"}, "cli/COPYING": GPL, "cli/a.js": GPL_HEADER},
        {"tests/knob/COPYING": GPL, "tests/knob/a.c": GPL_HEADER, "jest.config.js": "roots('./tests/knob')"},
        {"fonts/COPYING": GPL, "fonts/a.ttf": ""},
        {".gitignore": "node_modules\nbuild/\n*.min.js\n", "build/a.js": GPL_HEADER, "a.min.js": GPL_HEADER},
        {"node_modules/a/index.js": GPL_HEADER},
        {"configure": f"#!/bin/sh\n{notice()}"},
    ],
)
def test_what_is_not(tmp_path, files):
    assert found(tmp_path, files) == {}


def test_a_file_that_git_ignores_counts_once_it_is_tracked(tmp_path):
    git(
        repository(tmp_path, {".gitignore": "*.js\nout\n", "a.js": GPL_HEADER, "out/b.js": GPL_HEADER}),
        "add",
        "-f",
        "a.js",
        "out",
    )
    assert set(found(tmp_path, {".gitignore": "*.js\nout\n"})) == {"a.js", "out/b.js"}


def test_what_another_component_accounts_for_is_not_judged_twice(tmp_path):
    assert found(tmp_path, {**go_app({"b": "GPL-3.0"}), "vendor/own/a.c": GPL_HEADER}) == {"vendor/own/a.c": "denied"}


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ('first-party = ["third_party"]', {"a.js": "denied"}),
        ('exclude = ["third_party", "*.js"]', {}),
        ('ecosystems = ["npm"]', {}),
        ('deny = []\nallow = ["*"]', {"third_party/knob": "allowed"}),
        (
            '[[exceptions]]\npackage = "a.js"\nlicence = "GPL"\nreason = "Ours."',
            {"a.js": "excepted", "third_party/knob": "denied"},
        ),
    ],
)
def test_the_policy_names_paths(tmp_path, policy, expected):
    assert found(tmp_path, {**FOLDER, "a.js": GPL_HEADER, "licencegate.toml": policy}) == expected


def test_a_floor_finds_what_the_policy_leaves_out(tmp_path):
    floor = write(tmp_path / "company", {"floor.toml": 'extends = "default"'}) / "floor.toml"
    files = {**FOLDER, "licencegate.toml": 'exclude = ["third_party"]'}
    assert found(tmp_path / "app", files, floor=floor) == {"third_party/knob": "denied"}


def test_a_repository_with_no_manifest_is_judged_by_what_it_vendors(tmp_path):
    done = gate("check", write(tmp_path, FOLDER))
    assert done.returncode == 1 and "first-party" in done.stdout


def test_an_archive_that_cannot_be_read_is_named(tmp_path):
    report = licencegate.audit(repository(tmp_path, {"lib/a.zip": "damaged", "tests/b.zip": "damaged"}))
    assert report.passed and [found.file for found in report.unread] == ["lib/a.zip"]


def test_diff_fails_only_on_what_the_change_commits(tmp_path):
    git(repository(tmp_path, {"old.js": GPL_HEADER, "gone.js": GPL_HEADER, "edited.js": ""}), "add", ".")
    git(tmp_path, "commit", "-m", "base")
    assert gate("diff", tmp_path, "--base", "HEAD").returncode == 0
    (write(tmp_path, {**FOLDER, "edited.js": GPL_HEADER}) / "gone.js").unlink()
    done = gate("diff", tmp_path, "--base", "HEAD", "--format", "json")
    names = [[package["name"] for package in json.loads(done.stdout)[key]] for key in ("added", "removed", "changed")]
    assert (done.returncode, names) == (1, [["edited.js", "third_party/knob"], ["gone.js"], []])


def test_a_release_s_paperwork_has_it(tmp_path):
    repository(tmp_path, {"engine/LICENSE": THEIRS, "engine/a.c": ""})
    assert "Knob Ltd" in gate("notices", tmp_path).stdout
    assert "engine" in gate("obligations", tmp_path).stdout
    assert "pkg:generic/engine" in gate("check", tmp_path, "--format", "cyclonedx").stdout
    assert "engine/LICENSE" in gate("why", "engine", tmp_path).stdout


def test_an_edit_is_noticed_through_the_caches(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    root = repository(tmp_path / "app", {"src/a.js": " " * len(GPL_HEADER)})
    assert licencegate.audit(root).passed
    assert not licencegate.audit(write(root, {"src/a.js": GPL_HEADER})).passed


def test_an_exclude_that_matches_only_a_pasted_file_is_not_idle(tmp_path):
    report = licencegate.audit(
        repository(tmp_path, {"src/a.js": GPL_HEADER, "licencegate.toml": 'exclude = ["src/a.js"]'})
    )
    assert (report.passed, report.warnings) == (True, ())


@pytest.mark.parametrize(
    "files",
    [
        {"LICENSE.ffmpeg": GPL},
        {"LICENSE": f"{MIT}\n\nThe files in lib are under this licence:\n\n{GPL}"},
        {"LICENSE": "", "licenses/knob.txt": GPL},
        {"src/README.md": "# Knob\n\n## License\n\nLicensed under the GNU General Public License v3.0.\n"},
    ],
)
def test_somebody_else_s_licence_does_not_become_the_repository_s(tmp_path, files):
    assert found(tmp_path, {"src/pasted.c": GPL_HEADER, **files}) == {"src/pasted.c": "denied"}


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("licences.txt", ["notices"]),
        ("licenses.html", ["notices", "--format", "html"]),
        ("licence-report.txt", ["check"]),
        ("licence-obligations.txt", ["obligations"]),
    ],
)
def test_what_the_gate_wrote_does_not_change_the_next_verdict(tmp_path, name, command):
    files = {**FOLDER, "a.c": notice("Lesser General", "// "), "engine/LICENSE": THEIRS, "engine/a.c": ""}
    before = found(tmp_path, files)
    assert len(before) == 3
    assert found(tmp_path, {name: gate(*command, tmp_path).stdout}) == before


@pytest.mark.parametrize(
    "files",
    [
        {"lib/knob/gpl-3.0.txt": GPL, "lib/knob/a.c": ""},
        {"lib/knob/LICENSE.knob": GPL, "lib/knob/a.c": ""},
        {"static/knob-LICENSE.txt": GPL, "static/knob.js": ""},
        {"deps/knob/COPYING": GPL, "deps/knob/knob.sh": ""},
        {"deps/knob/COPYING": GPL, "deps/knob/knob": ELF},
        {"deps/knob/LICENSE": "The recipient shall send Knob Ltd a postcard yearly.\n" * 9, "deps/knob/a.c": ""},
        {"3rd_party/knob/COPYING": GPL, "3rd_party/knob/setup.py": "", "3rd_party/knob/a.py": ""},
        {"src/main/java/com/example/Knob.java": GPL_HEADER},
        {"src/a.js": "import '@/demo/knob'", "src/demo/knob.js": GPL_HEADER},
        {"main.go": 'import "example.test/app/examples/knob"', "examples/knob/a.go": GPL_HEADER},
        {"src/lib.rs": "mod examples;", "src/examples/mod.rs": GPL_HEADER},
        {"api/app/__init__.py": "from app.demo import knob", "api/app/demo/knob.py": notice()},
        {"web/package.json": {"main": "examples/a.js"}, "web/examples/a.js": GPL_HEADER},
        {
            "deps/knob/LICENSE": THEIRS,
            "deps/knob/a.c": "",
            "deps/knob/examples/b.h": GPL_HEADER,
            "main.c": '#include "deps/knob/examples/b.h"',
        },
    ],
)
def test_other_layouts_fail_too(tmp_path, files):
    assert not licencegate.audit(repository(tmp_path, files)).passed


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[tool.poetry]\nname = "a"\nlicense = "GPL-3.0-only"', "a.py": notice()},
        {"cli/package.json": {"private": True, "license": "GPL-3.0-only"}, "cli/a.js": GPL_HEADER},
        {"e2e/a.js": GPL_HEADER, "App.Tests/A.cs": GPL_HEADER, "src/androidTest/A.java": GPL_HEADER},
        {"LICENSE": GPL, "lib/COPYING": full_text("GPL-2.0"), "lib/a.c": ""},
        {"tests/a.py": notice(), "noxfile.py": "run('tests/a.py')"},
        {"LICENSE": THEIRS, "sdk/LICENSE": THEIRS.replace("Knob Ltd", "KNOB, Limited"), "sdk/a.c": ""},
    ],
)
def test_the_company_s_own_code_in_other_layouts(tmp_path, files):
    assert found(tmp_path, files) == {}


def test_a_vendored_folder_s_scripts_are_presumed_unused(tmp_path):
    files = {"deps/knob/LICENSE": THEIRS, "deps/knob/a.c": "", "deps/knob/util/tables.sh": notice()}
    assert found(tmp_path, files) == {"deps/knob": "allowed"}
