"""`licences.lock` and `licences.texts/` as release 0.1.0 wrote them. Never edit the files in version-2/."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.licences.texts.samples import MIT
from tests.support.fetching import entries, fetch, npm_project
from tests.support.registries.npm import NpmRegistry
from tests.support.repository import gate, git, packages

STORED = Path(__file__).with_name("version-2")
GPL_CODE = "// SPDX-License-Identifier: GPL-3.0-only\nmodule.exports = 1;\n"
RELEASES = {
    "plain": ({"LICENSE": MIT, "NOTICE": "Made with care at Plain Works.\n"}, {}),
    "open": ({"LICENSE": MIT, "index.js": GPL_CODE}, {}),
    "sly": ({"LICENSE": MIT, "examples/main.js": GPL_CODE}, {"main": "examples/main.js"}),
}


def published(server):
    return {
        name: server.publish(name, "1.0.0", files, license="MIT", **fields)
        for name, (files, fields) in RELEASES.items()
    }


@pytest.fixture
def root(tmp_path):
    """The entries get today's checksums, since another zlib may pack the same files in other bytes."""
    with NpmRegistry() as server:
        releases = published(server)
        shutil.copytree(STORED, npm_project(tmp_path, releases), dirs_exist_ok=True)
        checksums = (f'checksum = "{releases[name].checksum}"' for name in sorted(releases))
        lock = tmp_path / "licences.lock"
        lock.write_text(re.sub('checksum = ".*"', lambda _: next(checksums), lock.read_text()))
        yield tmp_path


def commit(root):
    for command in (["init"], ["add", "."], ["commit", "--message=base"]):
        git(root, *command)


def gate_changes(root):
    return json.loads(gate("diff", root, "--base=HEAD", "--format=json").stdout)["gate_changes"]


def test_verdicts_and_notices_come_from_what_was_stored(root):
    assert {name: one.verdict for name, one in packages(root).items() if name != "sly"} == {
        "open": "denied",
        "plain": "allowed",
    }
    assert "2 packages (plain, sly), so what is shipped was not inspected in full" in " ".join(
        gate("check", root).stdout.split()
    )
    assert "Made with care at Plain Works." in gate("notices", root).stdout


def test_verify_names_only_the_entry_that_lacks_code_in_use(root):
    said = fetch(root, "--verify", status=1)
    assert "sly 1.0.0: its entry is an earlier release's, and lacks GPL code" in said and "1 differed" in said


def test_fetch_renews_the_entries_and_that_loosens_nothing(root):
    commit(root)
    fetch(root)
    assert [entry["inspected"] for entry in entries(root)] == [2, 2, 2]
    assert packages(root)["sly"].verdict == "denied"
    assert gate_changes(root) == []
    fetch(root, "--verify", "--base=HEAD")


def test_an_entry_cannot_go_back_to_the_earlier_inspection(root):
    earlier = (root / "licences.lock").read_text()
    fetch(root)
    commit(root)
    (root / "licences.lock").write_text(earlier)
    assert "or lowered" in fetch(root, "--verify", "--base=HEAD", status=1)
    assert len(gate_changes(root)) == 3
