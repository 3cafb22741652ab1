"""Changes to the policy and to licences.lock."""

import pytest

from licencegate.evidence.record_writing import render_records
from licencegate.evidence.records import Record
from licencegate.licences.dossier import Declaration, Dossier
from tests.review.sample import commit, diff, new_problems
from tests.support.repository import gate, npm_app, write

EXCEPTION = '[[exceptions]]\npackage = "lib"\nlicence = "GPL"\nreason = "Never shipped."\n'
OWN_RULES = '[components.app]\npath = "."\nalso-allow = ["EPL-1.0"]\n'


def shown(review):
    return [(change["subject"], change["change"], change["loosens"]) for change in review["gate_changes"]]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", 'also-allow = ["EPL-2.0"]', ("allow", "adds EPL-2.0", True)),
        ("", 'deny = ["GPL", "AGPL"]', ("deny", "drops LGPL", True)),
        ("", 'also-deny = ["EPL-2.0"]', ("deny", "adds EPL-2.0", False)),
        ("", 'scopes = ["runtime"]', ("scopes", "drops test", True)),
        ("", 'first-party = ["lib"]', ("first-party", "adds lib", True)),
        ("", 'exclude = ["web"]', ("exclude", "adds web", True)),
        ("", 'bundled = "ignore"', ("bundled", "used → ignore", True)),
        ("require-reasons = true", "", ("require-reasons", "true → false", True)),
        ("", EXCEPTION, ("exceptions", "adds lib may use GPL: Never shipped.", True)),
        (OWN_RULES, OWN_RULES + 'warn = ["unknown"]', ("warn of app", "adds unknown", True)),
        (OWN_RULES, 'also-allow = ["EPL-2.0"]\n' + OWN_RULES, ("allow", "adds EPL-2.0", True)),
    ],
)
def test_a_change_to_the_policy_is_shown_once(tmp_path, before, after, expected):
    commit(tmp_path, {**npm_app({"lib": "MIT"}), "licencegate.toml": before})
    assert shown(diff(write(tmp_path, {"licencegate.toml": after}))) == [expected]


def test_dropping_an_exception_brings_the_problem_in(tmp_path):
    commit(tmp_path, {**npm_app({"lib": "GPL-3.0-only"}), "licencegate.toml": EXCEPTION})
    assert new_problems(diff(write(tmp_path, {"licencegate.toml": ""}))) == ["lib"]


def test_a_first_policy_holds_only_what_is_new(tmp_path):
    commit(tmp_path, npm_app({"old": "ISC"}))
    write(tmp_path, {**npm_app({"old": "ISC", "new": "ISC"}), "licencegate.toml": 'allow = ["MIT"]'})
    assert new_problems(diff(tmp_path)) == ["new"]


def recorded(licence):
    dossier = Dossier((Declaration("expression", licence, "METADATA"),))
    return render_records([Record("python", "lib", "1.0", "sha256:00", dossier)])


def test_an_edited_record_is_shown_first(tmp_path):
    commit(tmp_path, {"requirements.txt": "lib==1.0\n", "licences.lock": recorded("GPL-3.0-only")})
    text = gate("diff", "--base", "HEAD", cwd=write(tmp_path, {"licences.lock": recorded("MIT")})).stdout
    assert text.startswith("Changes to the gate itself\nloosens   licences.lock: lib 1.0: GPL-3.0-only → MIT\n")
    assert "The gate is loosened in 1 place." in text


def test_deleting_the_record_of_another_platforms_package_is_shown(tmp_path):
    commit(
        tmp_path, {"requirements.txt": 'lib==1.0; sys_platform == "aix"\n', "licences.lock": recorded("GPL-3.0-only")}
    )
    [(subject, change, loosens)] = shown(diff(write(tmp_path, {"licences.lock": render_records([])})))
    assert (subject, loosens) == ("licences.lock: lib 1.0", True)
    assert "GPL-3.0-only" in change


def test_a_broken_policy_in_the_base_does_not_hide_an_edited_record(tmp_path):
    files = {
        "requirements.txt": "lib==1.0\n",
        "licences.lock": recorded("GPL-3.0-only"),
        "licencegate.toml": "alow = 1",
    }
    commit(tmp_path, files)
    review = diff(write(tmp_path, {"licences.lock": recorded("MIT"), "licencegate.toml": ""}))
    assert shown(review) == [("licences.lock: lib 1.0", "GPL-3.0-only → MIT", True)]
    assert "a change to the policy is not shown" in review["warnings"][0]
