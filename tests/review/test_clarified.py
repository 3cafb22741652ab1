"""A clarification with no version, and an upgrade under it."""

import pytest

from tests.review.sample import commit, diff, new_problems, npm_lock
from tests.support.repository import gate, npm_app, write

POLICY = '[[clarifications]]\npackage = "lib"\nlicence = "MIT"\nreason = "Its README says so."\n'


def lock(version, licence):
    return npm_lock(["lib"], {"lib": (version, licence)})


@pytest.mark.parametrize("base", ["HEAD", "saved.json"])
@pytest.mark.parametrize(("licence", "problems"), [("AGPL-3.0-only", ["lib"]), ("Frobnicate", ["lib"]), ("ISC", [])])
def test_a_relicensing_shows_through_it(tmp_path, base, licence, problems):
    commit(tmp_path, {**lock("1.0.0", "BSD-4-Clause"), "licencegate.toml": POLICY})
    gate("--format", "json=saved.json", cwd=tmp_path)
    review = diff(write(tmp_path, lock("2.0.0", licence)), base)
    assert (new_problems(review), review["old_problems"]) == (problems, 0)
    assert "relicensed BSD-4-Clause → " in gate("diff", "--base", base, cwd=tmp_path).stdout


def test_the_same_declaration_passes(tmp_path):
    commit(tmp_path, {**lock("1.0.0", "BSD-4-Clause"), "licencegate.toml": POLICY})
    assert diff(write(tmp_path, lock("2.0.0", "BSD-4-Clause")))["passed"]


@pytest.mark.parametrize(("version", "passed"), [("2.0.0", True), ("*", False)])
def test_a_clarification_of_the_new_version_settles_it(tmp_path, version, passed):
    commit(tmp_path, {**lock("1.0.0", "BSD-4-Clause"), "licencegate.toml": POLICY})
    write(tmp_path, {**lock("2.0.0", "AGPL-3.0-only"), "licencegate.toml": f'{POLICY}version = "{version}"'})
    assert diff(tmp_path)["passed"] == passed


@pytest.mark.parametrize(("licence", "passed"), [(None, True), ("AGPL-3.0-only", False)])
def test_with_no_evidence_of_the_old_version_only_a_named_licence_fails(tmp_path, licence, passed):
    commit(tmp_path, {**npm_app({"lib": None}), "licencegate.toml": POLICY})
    assert diff(write(tmp_path, npm_app({"lib": licence}, version="2.0.0")))["passed"] == passed
