"""A report is used again only while nothing that its scan looked at has changed."""

import builtins
import io
import os
import pickle
import random
import shutil
import sys

import pytest

from licencegate import audit, scan
from licencegate.files import watching
from licencegate.host import Host
from licencegate.model import Remark
from licencegate.scan import memory, stages
from licencegate.scan.cache import CacheFile
from licencegate.scan.repository import open_repository
from tests.licences.texts.samples import full_text
from tests.review.sample import three_parts
from tests.support.repository import SITE, distribution, gate, git, npm_app, under, write

GPL_HEADER = "// You can redistribute this file under the GNU Affero General Public License, version 3.\n"
RECORDED = {f"{SITE}/requests/api.py": "", f"{SITE}/requests-1.0.dist-info/RECORD": "requests/api.py,,\n"}
EDITS = [
    {"licencegate.toml": 'also-deny = ["MIT"]'},
    {"web/node_modules/jszip/lib/deep/index.js": GPL_HEADER},
    {"web/node_modules/jszip/lib/deep/new.js": GPL_HEADER},
    {"web/node_modules/added/package.json": {"name": "added", "version": "1.0.0"}},
    {f"api/{SITE}/requests/api.py": GPL_HEADER.replace("//", "#")},
    under("api", distribution("added", "1.0", "License: GPLv3")),
    {"server/main.go": "package main\n\nfunc main() {}\n"},
    {"server/vendor/example.test/router/code.go": f"{GPL_HEADER}package code\n"},
    {"server/vendor/example.test/retired/LICENSE": full_text("GPL-3.0")},
    {"docs/deep/ivy.xml": ""},
    under("docs/deep", npm_app({"one": "GPL-3.0-only"})),
]


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "cache").mkdir()
    files = {"web/node_modules/jszip/lib/deep/index.js": "", "docs/deep/page.md": "", **under("api", RECORDED)}
    return write(three_parts(tmp_path / "repository"), files)


def without_scanning(root, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(stages, "scan_repository")
        return audit(root)


def test_an_unchanged_repository_is_not_scanned_again(root, monkeypatch):
    first = audit(root)
    git(root, "branch", "another")
    assert without_scanning(root, monkeypatch) == first == audit(root, cache=False)


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: next(iter(edit)))
def test_every_edit_is_noticed_by_the_command_and_its_workers(root, edit):
    before = gate(root, "--format", "json").stdout
    after = gate(write(root, edit), "--format", "json").stdout
    assert before != after == gate(root, "--format", "json", "--no-cache").stdout


def test_no_run_of_edits_and_removals_leaves_a_stale_report(root):
    chance = random.Random(7)
    for _ in range(25):
        edit = chance.choice(EDITS)
        if chance.random() < 0.3 and (path := root / next(iter(edit))).exists():
            path.unlink()
        else:
            write(root, edit)
        assert audit(root) == audit(root, cache=False)


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(root):
    file = root / "web/node_modules/jszip/package.json"
    audit(root)
    status = file.stat()
    file.write_text(file.read_text().replace("MIT", "BAD"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert file.stat().st_size == status.st_size and audit(root) == audit(root, cache=False)
    assert "jszip" in [package.name for package in audit(root).failures]


def test_a_variable_that_the_scan_read_counts_and_another_does_not(root, tmp_path, monkeypatch):
    shutil.move(root / "api/.venv", tmp_path / "elsewhere")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "elsewhere"))
    installed = audit(root)
    monkeypatch.setenv("BUILD_NUMBER", "2")
    assert without_scanning(root, monkeypatch) == installed
    monkeypatch.delenv("VIRTUAL_ENV")
    assert audit(root) != installed


def test_a_cache_file_cannot_run_code(root, tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    expected = audit(root)
    [file] = (tmp_path / "cache/licencegate").glob("report-*")
    planted = CacheFile(str(file.parent), file.name.rpartition("-")[0], 2)
    planted.write(body := pickle.dumps(Planted()))
    assert planted.read() == body and file.read_bytes().endswith(body)
    assert audit(root) == expected and not (tmp_path / "ran").exists()


def test_every_path_that_a_scan_touches_is_noted(root, monkeypatch):
    """The system's own functions say what was touched."""
    touched, options, host = set(), scan.Options(str(root)), Host.current()

    def spy(function):
        def spying(path=".", *arguments, **options):
            if isinstance(path, str) and "dir_fd" not in options:
                touched.add(os.path.normpath(path))
            return function(path, *arguments, **options)

        return spying

    with monkeypatch.context() as patch, watching.watching() as seen:
        for module, name in [(builtins, "open"), *((os, name) for name in ("open", "stat", "scandir", "listdir"))]:
            patch.setattr(module, name, spy(getattr(module, name)))
        stages.scan_repository(open_repository(options, host), options)
    groups = (joined.split("\0") for joined in seen)
    noted = {os.path.normpath(top + name) for top, *names in groups for name in names or [""]}
    inside = {path for path in touched if path.startswith(f"{root}/") and not path.endswith("/.git")}
    assert len(inside) > 30 and inside - noted == set()


def test_a_large_report_is_kept_by_the_time_that_the_command_ends(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    files = {f"node_modules/a/{number:0200}.js": "" for number in range(2500)}
    root = write(tmp_path / "app", npm_app({"a": "MIT"}) | files)
    if (root / "package.json").stat().st_ctime_ns % 10**9 == 0:
        pytest.skip("this file system's times are too coarse for a fresh file to be cached")
    assert gate(root).returncode == 0
    assert len(list((tmp_path / "cache/licencegate").glob("report-*"))) == 1
    assert gate(write(root, {max(files): GPL_HEADER})).returncode == 1


def test_an_empty_floor_is_not_the_same_question_as_none(root):
    assert (gate(root).returncode, gate(root, "--floor=").returncode) == (1, 2)


def test_on_windows_an_edit_that_keeps_the_times_and_size_is_seen(tmp_path, monkeypatch):
    file = write(tmp_path, {"a.js": "// MIT"}) / "a.js"
    status = file.stat()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        # The ctime of Windows is the time of creation.
        patch.setattr(os, "stat", lambda _: status)
        before = watching.stamp("", [str(file)])
        file.write_text("// GPL")
        after = watching.stamp("", [str(file)])
    assert before != after


def test_a_remembered_warning_keeps_its_short_form():
    remark = Remark("every name")
    remark.brief = "some"
    restored = memory._Unpickler(io.BytesIO(pickle.dumps(remark))).load()
    assert (restored, restored.brief) == ("every name", "some")
