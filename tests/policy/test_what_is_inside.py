"""What the policy and the reports make of unexplained passages and of shipped code."""

import json
import re
from pathlib import Path

import pytest

from licencegate import audit
from tests.licences.texts.samples import MIT, full_text
from tests.review.sample import commit, diff, new_problems
from tests.support.repository import gate, go_app, npm_app, packages, write

PASSAGE = "Our lighthouse keeper waves at passing ships."
ODD = {**npm_app({"odd": "MIT"}), "node_modules/odd/LICENSE": f"{MIT}\n{PASSAGE}\n"}
HEADER = "// This file is licensed under the GNU General Public License, version 3.\n"


def test_a_passage_warns_in_one_line_and_fails_when_asked(tmp_path):
    names = [f"odd{number}" for number in range(20)]
    write(
        tmp_path,
        npm_app(dict.fromkeys(names, "MIT"))
        | {f"node_modules/{n}/LICENSE": ODD["node_modules/odd/LICENSE"] for n in names},
    )
    [warning] = audit(tmp_path).warnings
    assert set(names) <= set(re.findall(r"\w+", warning)) and "and 12 more)" in gate(tmp_path).stdout
    assert {package.verdict for package in audit(tmp_path, policy="strict").packages} == {"unknown"}


def test_why_prints_the_passage_and_the_line_that_accepts_it(tmp_path):
    write(tmp_path, {**ODD, "licencegate.toml": 'unexplained = "fail"'})
    assert "add its digest to reviewed" in gate(tmp_path).stdout
    shown = gate("why", "odd", tmp_path).stdout
    assert PASSAGE in shown and "[[clarifications]]" not in shown
    report = audit(write(tmp_path, {"licencegate.toml": f'unexplained = "fail"\n{shown[shown.index("[[") :]}'}))
    assert report.passed and not report.warnings


@pytest.mark.parametrize(("file", "opening"), [("licencegate.toml", ""), ("pyproject.toml", "[tool.licencegate]\n")])
def test_what_several_runs_of_why_print_can_all_be_pasted(tmp_path, file, opening):
    policy = f'{opening}unexplained = "fail"\nreviewed = ["0123456789ab"]\n'
    files = npm_app({"copyleft": "GPL-3.0-only", "odd": "MIT", "odder": "MIT"}) | {file: policy}
    text = ODD["node_modules/odd/LICENSE"]
    files |= {
        "node_modules/odd/LICENSE": text,
        "node_modules/odder/LICENSE": text.replace(PASSAGE, f"Sometimes {PASSAGE}"),
    }
    write(tmp_path, files)
    assert len(audit(tmp_path).failures) == 3
    for name in ("copyleft", "odd", "odder"):
        shown = gate("why", name, tmp_path).stdout
        policy += shown[shown.index("[[") :].replace('reason = ""', 'reason = "Agreed."')
    assert audit(write(tmp_path, {file: policy})).passed


def test_identify_and_diff_show_the_passage(tmp_path):
    write(commit(tmp_path, npm_app({})), ODD)
    file = tmp_path / "node_modules/odd/LICENSE"
    [passage] = json.loads(gate("identify", file, "--format", "json").stdout)[0]["unexplained"]
    assert passage["digest"] == packages(tmp_path)["odd"].unexplained[0].digest
    assert PASSAGE in gate("identify", file).stdout and PASSAGE in gate("diff", "--base", "HEAD", cwd=tmp_path).stdout


def test_a_further_licence_that_is_only_unlisted_is_not_silent(tmp_path):
    files = {"node_modules/one/vendor/x/LICENSE": full_text("EPL-2.0"), "node_modules/one/vendor/x/x.js": "1;"}
    [warning] = audit(write(tmp_path, {**npm_app({"one": "MIT"}), **files})).warnings
    assert warning.startswith("one 1.0.0 in root ships EPL-2.0 code")


def test_an_upgrade_that_starts_to_ship_the_gpl_fails_the_review(tmp_path):
    commit(tmp_path, npm_app({"one": "MIT"}))
    write(tmp_path, {**npm_app({"one": "MIT"}, version="2.0.0"), "node_modules/one/index.js": f"\n\n{HEADER}"})
    assert new_problems(diff(tmp_path)) == ["one"]
    assert "node_modules/one/index.js:3" in gate(
        "diff", "--base", "HEAD", "--format", "markdown", cwd=tmp_path
    ).stdout.replace("\\", "")


def test_a_clarification_can_state_a_licence_that_no_file_shows(tmp_path):
    policy = '[[clarifications]]\npackage = "one"\nfiles = "vendor/**"\nlicence = "GPL-3.0-only"\nreason = "Copied."'
    one = packages(write(tmp_path, {**npm_app({"one": "MIT"}), "licencegate.toml": policy}))["one"]
    assert (one.licence, one.verdict) == ("MIT", "denied")


def test_a_catalogue_of_licences_is_not_the_modules_own(tmp_path):
    catalogue = {f"vendor/example.test/one/licenses/{number}.txt": full_text("GPL-3.0") for number in range(21)}
    assert packages(write(tmp_path, {**go_app({"one": "MIT"}), **catalogue}))["example.test/one"].licence == "MIT"


def test_an_entry_of_version_1_is_reported_as_not_inspected(tmp_path):
    lock = (Path(__file__).parent.parent / "evidence/version-1.licences.lock").read_text()
    report = audit(write(tmp_path, {"requirements.txt": "wheel-one==1.0", "licences.lock": lock}))
    assert not report.packages[0].inspected and any("was not inspected" in line for line in report.warnings)


def test_a_verdict_that_only_warns_does_not_hide_one_that_fails(tmp_path):
    files = {"node_modules/bare/index.js": HEADER, "node_modules/odd/LICENSE": ODD["node_modules/odd/LICENSE"]}
    write(tmp_path, {**npm_app({"bare": None, "odd": "MIT"}), **files})
    for policy, name in (
        ('warn = ["unknown"]', "bare"),
        ('warn = ["unlisted"]\nallow = []\nunexplained = "fail"', "odd"),
    ):
        assert packages(write(tmp_path, {"licencegate.toml": policy}))[name].fails


def test_a_glob_with_a_slash_starts_at_the_top_of_the_package(tmp_path):
    policy = '[[clarifications]]\npackage = "one"\nfiles = "vendor/**"\nlicence = "MIT"\nreason = "Relicensed."'
    write(tmp_path, {**npm_app({"one": "MIT"}), "node_modules/one/vendor/x.js": HEADER, "licencegate.toml": policy})
    assert audit(tmp_path).passed and not audit(write(tmp_path, {"node_modules/one/lib/vendor/y.js": HEADER})).passed


def test_a_second_passage_is_a_new_problem(tmp_path):
    gate("--format", "json=saved.json", cwd=write(tmp_path, {**ODD, "licencegate.toml": 'unexplained = "fail"'}))
    assert diff(tmp_path, "saved.json")["passed"]
    write(tmp_path, {"node_modules/odd/COPYING": f"{MIT}\nThe harbour pilot whistles at dawn each day.\n"})
    assert new_problems(diff(tmp_path, "saved.json")) == ["odd"]


def test_a_text_in_an_sbom_is_checked_against_its_name(tmp_path):
    licence = {"license": {"name": "MIT", "text": {"content": full_text("GPL-3.0")}}}
    document = {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": [{"name": "a", "licenses": [licence]}]}
    assert audit(write(tmp_path, {"bom.json": document}) / "bom.json").packages[0].verdict == "denied"


@pytest.mark.parametrize(("glob", "is_idle"), [("vendor/**", False), ("vender/**", True)])
def test_a_glob_that_matches_no_file_is_a_warning(tmp_path, glob, is_idle):
    policy = f'[[clarifications]]\npackage = "one"\nfiles = "{glob}"\nlicence = "MIT"\nreason = "Relicensed."'
    write(tmp_path, {**npm_app({"one": "MIT"}), "node_modules/one/vendor/x.js": "1;", "licencegate.toml": policy})
    warning = f"{glob} matches no file of one (clarification 1 in licencegate.toml)"
    assert audit(tmp_path).warnings == (warning,) * is_idle


def test_a_failure_leads_with_the_most_demanding_licence_that_no_choice_avoids(tmp_path):
    tags = {"a.js": "LGPL-2.1-only", "b.js": "LGPL-3.0-only OR AGPL-3.0-only", "c.js": "GPL-2.0-only"}
    files = {f"node_modules/odd/{name}": f"// SPDX-License-Identifier: {tag}\n" for name, tag in tags.items()}
    [package] = audit(write(tmp_path, npm_app({"odd": "MIT"}) | files)).failures
    assert package.reason.startswith("GPL is denied") and "c.js" in package.reason
    [package] = audit(write(tmp_path, npm_app({"odd": "LGPL-2.1-only"}))).failures
    assert package.reason == 'LGPL is denied by the preset "default"'
