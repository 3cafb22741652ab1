"""A company's floor over real git repositories, each of which tries another way to loosen it."""

import json
import subprocess
import sys

import pytest

from licencegate import audit
from tests.review.sample import commit, diff, new_problems
from tests.support.repository import distribution, gate, git, npm_app, under, write

COPYLEFT = under("web", npm_app({"fine": "MIT", "copyleft": "GPL-3.0-only"}))
CLEAN = {**npm_app({}), **under("web", npm_app({"fine": "MIT"})), "licencegate.toml": ""}
EXCEPTION = '[[exceptions]]\npackage = "copyleft"\nlicence = "GPL"\nreason = "Never distributed."\n'
CLARIFICATION = '[[clarifications]]\npackage = "copyleft"\nlicence = "MIT"\nreason = "Surely."\n'
PLAIN = 'extends = "default"'
LOOSENINGS = {
    "lists": 'deny = []\nallow = ["*"]',
    "exceptions": EXCEPTION.replace('"copyleft"', '"*"'),
    "clarifications": CLARIFICATION,
    "first-party": 'first-party = ["copy*"]',
    "exclude": 'exclude = ["web"]',
    "scopes": 'scopes = ["test"]',
    "ecosystems": '[components.web]\necosystems = ["go"]',
    "component": '[components.web]\ndeny = []\nwarn = ["unlisted"]',
}


@pytest.fixture
def floor(tmp_path):
    return write(tmp_path / "company", {"floor.toml": PLAIN}) / "floor.toml"


@pytest.mark.parametrize("way", LOOSENINGS)
def test_each_way_of_loosening_passes_alone_and_is_stopped(tmp_path, floor, way):
    root = write(commit(tmp_path / "repository", CLEAN), {**COPYLEFT, "licencegate.toml": LOOSENINGS[way]})
    assert audit(root).passed and diff(root)["passed"]
    [failure] = audit(root, floor=floor).failures
    assert (failure.name, failure.decided_by) == ("copyleft", "floor")
    assert failure.reason.startswith("under the floor ../company/floor.toml, GPL is denied")
    assert new_problems(diff(root, "HEAD", "--floor", floor)) == ["copyleft"]
    review = diff(root, "HEAD", "--policy-from", "base")
    assert new_problems(review) == ["copyleft"] and any(change["loosens"] for change in review["gate_changes"])


@pytest.mark.parametrize("key", ["exceptions", "clarifications", "first-party", "exclude"])
def test_a_floor_counts_only_what_it_trusts(tmp_path, floor, key):
    floor.write_text(f'trust = ["{key}"]')
    root = write(tmp_path / "repository", {**CLEAN, **COPYLEFT})
    passing = [
        way for way, text in LOOSENINGS.items() if audit(write(root, {"licencegate.toml": text}), floor=floor).passed
    ]
    assert passing == [key]


@pytest.mark.parametrize(
    ("need", "line"),
    [("expires", "expires = 2999-01-01"), ("approved-by", 'approved-by = "Legal"'), ("ticket", 'ticket = "L-1"')],
)
def test_a_floor_can_ask_more_of_an_exception(tmp_path, floor, need, line):
    floor.write_text(f'trust = ["exceptions"]\nexceptions-need = ["{need}", "one-package"]')
    root = write(tmp_path / "repository", COPYLEFT)
    assert audit(write(root, {"licencegate.toml": EXCEPTION + line}), floor=floor).passed
    for policy, lack in ((EXCEPTION, need), (EXCEPTION.replace('"copyleft"', '"copy*"') + line, "one package")):
        report = audit(write(root, {"licencegate.toml": policy}), floor=floor)
        assert not report.passed and lack in report.warnings[-1]


def test_the_repository_may_be_stricter_and_the_floors_idle_entries_are_quiet(tmp_path, floor):
    floor.write_text(f'{EXCEPTION}[components.gone]\nalso-deny = ["ISC"]')
    root = write(tmp_path / "repository", {**CLEAN, "licencegate.toml": 'also-deny = ["MIT"]'})
    report = audit(root, floor=floor)
    assert report.warnings == () and report.failures[0].reason.startswith("under the repository's policy, MIT")


def test_a_floor_finds_packages_where_the_repository_installs_them(tmp_path, floor):
    files = {"requirements.txt": "lib", **distribution("lib", "1.0", "License: MIT", site="libs")}
    root = write(
        tmp_path / "repository", {**files, "licencegate.toml": '[components.app]\npath = "."\npython = "libs"'}
    )
    assert [(c.name, p.verdict) for c, p in audit(root, floor=floor)] == [("app", "allowed")]


def test_a_floor_that_is_not_there_is_never_a_pass(tmp_path):
    done = gate(write(tmp_path, CLEAN), "--floor", "company.toml")
    assert (done.returncode, done.stderr) == (
        2,
        'licencegate: the floor "company.toml" is neither a file nor a preset\n',
    )


def test_a_loosening_counts_once_it_is_merged_and_a_change_brings_its_own_reasons(tmp_path):
    root = commit(tmp_path, {**CLEAN, "licencegate.toml": "require-reasons = true"})
    loosened = f"require-reasons = true\n{EXCEPTION}"
    assert diff(write(root, {"licencegate.toml": loosened}), "HEAD", "--policy-from", "base")["passed"]
    write(commit(root), {**COPYLEFT, "licencegate.toml": f'{loosened}[reasons]\ncopyleft = "Needed."'})
    assert diff(root, "HEAD", "--policy-from", "base")["passed"]


@pytest.mark.parametrize("options", [[], ["--policy", "licencegate.toml"]])
def test_a_first_policy_cannot_approve_itself(tmp_path, options):
    commit(tmp_path, npm_app({}))
    git(write(tmp_path, {**COPYLEFT, "licencegate.toml": LOOSENINGS["lists"]}), "add", "--all")
    assert new_problems(diff(tmp_path, "HEAD", "--policy-from", "base", *options)) == ["copyleft"]


def test_a_floor_that_is_kept_in_the_repository_is_the_bases(tmp_path):
    commit(tmp_path, {**CLEAN, "licencegate.toml": LOOSENINGS["lists"], "floor.toml": PLAIN})
    write(tmp_path, {**COPYLEFT, "floor.toml": LOOSENINGS["lists"]})
    assert new_problems(diff(tmp_path, "HEAD", "--policy-from", "base", "--floor", "floor.toml")) == ["copyleft"]


def test_a_saved_report_has_no_policy_to_judge_by(tmp_path):
    gate("--format", "json=saved.json", cwd=write(tmp_path, CLEAN))
    assert gate("diff", "--base", "saved.json", "--policy-from", "base", cwd=tmp_path).returncode == 2


def test_a_new_record_that_decides_a_verdict_is_shown(tmp_path):
    record = 'ecosystem = "python"\nname = "lib"\nversion = "1.0"\nchecksum = "sha256:0"\n'
    lock = f'version = 1\n[[package]]\n{record}declares = [{{ kind = "field", value = "MIT", in = "METADATA" }}]'
    write(commit(tmp_path, CLEAN), {"requirements.txt": "lib==1.0", "licences.lock": lock})
    change = {"subject": "licences.lock: lib 1.0", "change": "a new entry says MIT, so it is allowed", "loosens": False}
    assert diff(tmp_path)["gate_changes"] == [change]


def test_pytest_takes_a_floor_and_fails_on_an_unread_project(pytester, floor):
    floor.write_text('unread = "fail"')
    write(pytester.path, {**COPYLEFT, "licencegate.toml": LOOSENINGS["lists"], "billing/ivy.xml": ""})
    pytester.runpytest("--licences").assert_outcomes(passed=1)
    pytester.runpytest("--licences", f"--licences-floor={floor}").assert_outcomes(failed=2)


def test_the_report_records_the_floor(tmp_path):
    report = json.loads(gate(write(tmp_path, CLEAN), "--floor", "strict", "--format", "json").stdout)
    assert {"component": None, "key": "bundled", "values": ["fail"]} in report["floor"]


def sbom(*licences):
    components = [
        {"name": "a", "version": str(at), "purl": "pkg:generic/a", "licenses": [{"expression": licence}]}
        for at, licence in enumerate(licences)
    ]
    return {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": components}


def test_a_change_cannot_take_an_exception_by_naming_a_component(tmp_path):
    policy = f'{EXCEPTION}component = "tools"\n'
    commit(tmp_path, {**CLEAN, "licencegate.toml": policy})
    write(tmp_path, {**COPYLEFT, "licencegate.toml": f'{policy}[components.tools]\npath = "web"'})
    assert diff(tmp_path)["passed"] and new_problems(diff(tmp_path, "HEAD", "--policy-from", "base")) == ["copyleft"]


def test_a_floors_exception_holds_whatever_the_repository_calls_the_folder(tmp_path, floor):
    floor.write_text(f'{EXCEPTION}component = "site"\n[components.site]\npath = "web"')
    policy = f'{LOOSENINGS["lists"]}\n[components.other]\npath = "web"'
    assert audit(write(tmp_path / "repository", {**COPYLEFT, "licencegate.toml": policy}), floor=floor).passed


@pytest.mark.parametrize("folder", ["", "services", "services/web"])
@pytest.mark.parametrize(
    "files", [{}, under("services", npm_app({})), {"licencegate.toml": '[components.x]\npath = "services/web"'}]
)
def test_a_floors_rules_for_a_folder_reach_all_below_it_from_wherever_it_is_run(tmp_path, floor, folder, files):
    floor.write_text('[components.services]\nalso-deny = ["MIT"]')
    root = commit(tmp_path / "repository", {**under("services/web", npm_app({"fine": "MIT"})), **files})
    assert [package.name for package in audit(root / folder, floor=floor).failures] == ["fine"]


def test_a_change_cannot_drop_its_sbom(tmp_path):
    policy = 'unread = "fail"\n[components.java]\nsbom = "java/bom.json"'
    commit(tmp_path, {**CLEAN, "java/ivy.xml": "", "java/bom.json": sbom("MIT"), "licencegate.toml": policy})
    write(tmp_path, {"java/bom.json": sbom("GPL-3.0-only"), "licencegate.toml": ""})
    assert new_problems(diff(tmp_path, "HEAD", "--policy-from", "base")) == ["a"]
    (tmp_path / "java/bom.json").unlink()
    assert not diff(tmp_path, "HEAD", "--policy-from", "base")["passed"]
    (tmp_path / "java/ivy.xml").unlink()
    assert diff(tmp_path, "HEAD", "--policy-from", "base")["passed"]


def test_a_floor_reads_its_own_sbom_and_keeps_versions_that_share_a_purl(tmp_path, floor):
    floor.write_text('[components.java]\nsbom = "java/bom.json"')
    root = write(tmp_path / "repository", {**CLEAN, "java/bom.json": sbom("GPL-3.0-only", "MIT")})
    assert [package.label for package in audit(root, floor=floor).failures] == ["a 0"]


def test_the_base_may_extend_a_file_that_ci_checks_out(tmp_path):
    commit(tmp_path, {**CLEAN, "licencegate.toml": 'extends = ".company/policy.toml"'})
    write(tmp_path, {**COPYLEFT, ".company/policy.toml": EXCEPTION})
    assert diff(tmp_path, "HEAD", "--policy-from", "base")["passed"]
    git(tmp_path, "add", "--all")
    assert gate("diff", "--base", "HEAD", "--policy-from", "base", cwd=tmp_path).returncode == 2


def test_why_says_that_the_floor_decided(tmp_path):
    assert "add it to the floor:" in gate("why", "copyleft", "--floor", "default", cwd=write(tmp_path, COPYLEFT)).stdout


def test_a_change_cannot_point_a_project_at_other_evidence(tmp_path):
    commit(tmp_path, {"requirements.txt": "", "licencegate.toml": ""})
    installed = {
        **distribution("lib", "1.0", "License: GPLv3"),
        **distribution("lib", "1.0", "License: MIT", site=".fake"),
    }
    policy = '[components.app]\npath = "."\npython = ".fake"'
    write(tmp_path, {"requirements.txt": "lib==1.0", "licencegate.toml": policy, **installed})
    assert new_problems(diff(tmp_path, "HEAD", "--policy-from", "base")) == ["lib"]


def test_diff_lists_an_edit_of_a_floor_that_is_in_the_repository(tmp_path):
    root = write(commit(tmp_path, {**CLEAN, "floor.toml": 'unread = "fail"'}), {"floor.toml": 'unread = "warn"'})
    changes = diff(root, "HEAD", "--floor", "floor.toml")["gate_changes"]
    assert changes == [{"subject": "the floor's unread", "change": "fail → warn", "loosens": True}]


def test_an_unused_record_cannot_make_a_new_problem_look_old(tmp_path):
    record = 'ecosystem = "python"\nname = "lib"\nversion = "1.0"\nchecksum = "sha256:0"\n'
    lock = f'version = 1\n[[package]]\n{record}declares = [{{ kind = "field", value = "GPLv3", in = "METADATA" }}]'
    commit(tmp_path, {"requirements.txt": "lib==1.0"})
    write(
        tmp_path, {"requirements.txt": "lib==2.0", "licences.lock": lock} | distribution("lib", "2.0", "License: GPLv3")
    )
    assert new_problems(diff(tmp_path)) == ["lib"]


def test_a_change_cannot_swap_the_evidence_from_a_folder_above_a_project(tmp_path):
    commit(tmp_path, {"svc/api/requirements.txt": "", "licencegate.toml": ""})
    files = under("svc/api", {"requirements.txt": "lib==1.0", **distribution("lib", "1.0", "License: GPLv3")})
    files |= distribution("lib", "1.0", "License: MIT", site=".fake")
    write(tmp_path, files | {"licencegate.toml": '[components.svc]\npython = ".fake"'})
    assert new_problems(diff(tmp_path, "HEAD", "--policy-from", "base")) == ["lib"]


def test_the_floors_own_environment_beats_the_repositorys(tmp_path, floor):
    floor.write_text('[components.app]\npath = "."\npython = ".venv"')
    files = distribution("lib", "1.0", "License: GPLv3") | distribution("lib", "1.0", "License: MIT", site=".fake")
    files |= {"requirements.txt": "lib==1.0", "licencegate.toml": '[components.app]\npath = "."\npython = ".fake"'}
    assert not audit(write(tmp_path / "repository", files), floor=floor).passed


def test_a_project_that_becomes_a_link_is_newly_unread(tmp_path):
    root = commit(tmp_path, CLEAN | {"licencegate.toml": 'unread = "fail"'})
    (root / "web").rename(root / ".web")
    (root / "web").symlink_to(".web")
    assert not diff(root)["passed"]


def test_a_floor_that_is_named_through_a_link_is_still_the_bases(tmp_path):
    root = commit(tmp_path / "repository", CLEAN | {"floor.toml": PLAIN, "licencegate.toml": LOOSENINGS["lists"]})
    write(root, COPYLEFT | {"floor.toml": LOOSENINGS["lists"]})
    (tmp_path / "link").symlink_to(root)
    review = diff(root, "HEAD", "--policy-from", "base", "--floor", tmp_path / "link/floor.toml")
    assert new_problems(review) == ["copyleft"]


def test_a_folder_that_only_claims_to_be_vendored_is_unread(tmp_path):
    write(tmp_path, CLEAN | COPYLEFT | {"web/Cargo.toml": "", "web/.cargo-checksum.json": ""})
    assert [project.path for project in audit(tmp_path).unread] == ["web"]


def test_an_empty_submodule_is_unread_from_a_subfolder_too(tmp_path):
    root = commit(tmp_path, CLEAN | {".gitmodules": '[submodule "sub"]\npath = web/sub\n'})
    (root / "web/sub").mkdir()
    assert [project.path for project in audit(root / "web").unread] == ["sub"]


def test_a_floor_is_a_second_judging_of_one_scan(tmp_path, floor):
    root = write(tmp_path / "repository", {**COPYLEFT, "web/node_modules/fine/index.js": "", "licencegate.toml": ""})
    assert opened(root, "web/node_modules/fine/index.js", "check", "--floor", floor) == 1
    assert opened(root, "web/package-lock.json", "check", "--floor", floor) == opened(root, "web/package-lock.json")


def test_diff_inspects_what_both_revisions_use_once(tmp_path):
    root = commit(tmp_path, {**CLEAN, "web/node_modules/fine/index.js": ""})
    assert opened(root, "web/node_modules/fine/index.js", "diff", "--base", "HEAD", "--policy-from", "base") == 1


def opened(root, file, *arguments):
    """How often a run with no cache opens a file."""
    script = (
        "import sys; from licencegate.cli import run; "
        f"is_it = lambda event, given: event == 'open' and str(given[0]).endswith({file!r}); "
        "sys.addaudithook(lambda *seen: is_it(*seen) and print('OPENED', file=sys.stderr)); "
        "run()"
    )
    command = [sys.executable, "-c", script, *map(str, arguments), "--no-cache"]
    return subprocess.run(command, cwd=root, capture_output=True, text=True).stderr.count("OPENED")
