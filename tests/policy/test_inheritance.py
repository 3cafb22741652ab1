"""Several policies at once: `extends` lists, categories, and a repository's policy seen from a subfolder."""

import pytest

from licencegate import GateError, audit
from tests.review.sample import commit
from tests.support.repository import npm_app, under, write

ONE = npm_app({"one": "ISC"})
EXCEPTION = '[[exceptions]]\npackage = "one"\nlicence = "ISC"\nreason = "Agreed."\n'
DENY = 'also-deny = ["ISC"]\n'


def verdicts(root, **options):
    return [package.verdict for package in audit(root, **options).packages]


@pytest.mark.parametrize("order", ['"company.toml", "web-runtime"', '"web-runtime", "company.toml"'])
def test_a_company_file_and_a_preset_combine(tmp_path, order):
    policies = {"company.toml": DENY, "licencegate.toml": f"extends = [{order}]"}
    write(tmp_path, {**npm_app({"a": "ISC", "b": "Zlib", "c": "MIT", "d": "GPL-3.0-only"}), **policies})
    assert verdicts(tmp_path) == ["denied", "unlisted", "allowed", "denied"]


@pytest.mark.parametrize(("own", "verdict"), [("", "denied"), ("deny = []", "allowed")])
def test_only_a_components_own_deny_lifts_the_files(tmp_path, own, verdict):
    policy = f'{DENY}[components.web]\nextends = "web-runtime"\n{own}'
    assert verdicts(write(tmp_path, {**under("web", ONE), "licencegate.toml": policy})) == [verdict]


@pytest.mark.parametrize(
    ("licence", "category"),
    [
        ("CC0-1.0", "public-domain"),
        ("Public Domain", "public-domain"),
        ("BSD", "permissive"),
        ("MIT OR GPL-3.0-only", "permissive"),
        ("MIT AND EPL-2.0", "weak-copyleft"),
        ("LGPL-2.1-or-later", "weak-copyleft"),
        ("GPL-2.0-only WITH Classpath-exception-2.0", "weak-copyleft"),
        ("GPL", "strong-copyleft"),
        ("AGPL-3.0-or-later", "network-copyleft"),
        ("BUSL-1.1", "not-open"),
        ("UNLICENSED", "not-open"),
        ("Frobnicate", "unknown"),
        (None, "unknown"),
    ],
)
def test_a_packages_category(tmp_path, licence, category):
    assert audit(write(tmp_path, npm_app({"one": licence}))).packages[0].category == category


def test_categories_stand_in_the_lists(tmp_path):
    licences = ["BSD-4-Clause", "EPL-2.0", "LGPL-3.0-only", "BUSL-1.1", "OSL-3.0", "Frobnicate"]
    policy = 'allow = ["Permissive", "weak-copyleft"]\nalso-deny = ["not-open"]'
    write(tmp_path, {**npm_app(dict(zip("abcdef", licences, strict=True))), "licencegate.toml": policy})
    assert verdicts(tmp_path) == ["allowed", "allowed", "denied", "denied", "unlisted", "unknown"]
    with pytest.raises(GateError, match="cannot be allowed"):
        audit(write(tmp_path, {"licencegate.toml": 'allow = ["unknown"]'}))


@pytest.mark.parametrize(
    ("policy", "verdict"),
    [
        (DENY, "denied"),
        (f'[components.edge]\npath = "services/edge"\n{DENY}', "denied"),
        (f"[components.services]\n{DENY}", "denied"),
        (f"[components.web]\n{DENY}", "allowed"),
        (f'{DENY}[components.root]\npath = "."\ndeny = []', "denied"),
        (f'{DENY}{EXCEPTION}component = "services/edge"', "excepted"),
        (f'{DENY}{EXCEPTION}component = "."', "denied"),
        (f'{DENY}{EXCEPTION}component = "root"', "denied"),
    ],
)
def test_a_subfolder_gets_the_verdict_that_the_whole_repository_gives_it(tmp_path, policy, verdict):
    commit(
        tmp_path,
        {**npm_app({}), **under("web", npm_app({})), **under("services/edge", ONE), "licencegate.toml": policy},
    )
    assert verdicts(tmp_path / "services/edge") == verdicts(tmp_path) == [verdict]


def test_from_a_subfolder_paths_keep_their_meaning_and_nothing_is_called_idle(tmp_path):
    policy = f'exclude = ["services/old"]\n{EXCEPTION.replace("one", "other")}'
    commit(tmp_path, {**under("services/old", ONE), **under("services/new", ONE), "licencegate.toml": policy})
    report = audit(tmp_path / "services")
    assert ([component.path for component in report.components], report.warnings) == (["new"], ())


def test_a_policy_outside_the_work_tree_is_not_used(tmp_path):
    commit(write(tmp_path, {"licencegate.toml": DENY}) / "repository", under("web", ONE))
    assert verdicts(tmp_path / "repository/web") == ["allowed"]


def test_a_subfolder_uses_the_records_beside_the_policy(tmp_path):
    record = 'ecosystem = "python"\nname = "lib"\nversion = "1.0"\nchecksum = "sha256:0"\n'
    lock = f'version = 1\n[[package]]\n{record}declares = [{{ kind = "field", value = "MIT", in = "METADATA" }}]'
    commit(tmp_path, {"api/requirements.txt": "lib==1.0", "licencegate.toml": "", "licences.lock": lock})
    assert verdicts(tmp_path / "api") == ["allowed"]


@pytest.mark.parametrize(("workspaces", "verdict"), [([], "denied"), (["b"], "allowed")])
def test_a_subfolder_has_the_rules_of_the_project_above_only_as_its_member(tmp_path, workspaces, verdict):
    files = {"tools/package.json": {"name": "tools", "workspaces": workspaces}, **under("tools/b", ONE)}
    del files["tools/b/package-lock.json"]
    commit(tmp_path, {**files, "licencegate.toml": f"{DENY}[components.tools]\ndeny = []"})
    assert verdicts(tmp_path / "tools/b") == verdicts(tmp_path) == [verdict]


def test_naming_the_policy_that_a_subfolder_has_anyway_changes_nothing(tmp_path):
    commit(tmp_path, {**under("web", ONE), "licencegate.toml": f"[components.web]\n{DENY}"})
    assert verdicts(tmp_path / "web", policy=tmp_path / "licencegate.toml") == ["denied"]


@pytest.mark.parametrize("working_folder", [".", "repository"])
def test_a_single_file_has_the_rules_of_its_folder(tmp_path, monkeypatch, working_folder):
    component = {"name": "a", "licenses": [{"expression": "ISC"}]}
    document = {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": [component]}
    root = commit(tmp_path / "repository", {"a/bom.json": document, "licencegate.toml": f"[components.a]\n{DENY}"})
    monkeypatch.chdir(tmp_path / working_folder)
    assert verdicts(root / "a/bom.json") == ["denied"]


def test_a_tables_name_is_not_also_a_path(tmp_path):
    policy = f'{DENY}{EXCEPTION}component = "svc"\n[components.svc]\npath = "a/svc"'
    write(tmp_path, {**under("a/svc", ONE), **under("svc", ONE), "licencegate.toml": policy})
    assert verdicts(tmp_path) == ["excepted", "denied"]


def test_a_components_extends_does_not_lift_a_denial_by_an_exact_pair(tmp_path):
    pair = "GPL-2.0-only WITH Classpath-exception-2.0"
    policies = {
        "other.toml": f'also-allow = ["{pair}"]',
        "licencegate.toml": '[components.web]\nextends = "other.toml"',
    }
    assert verdicts(write(tmp_path, {**under("web", npm_app({"one": pair})), **policies})) == ["denied"]


def test_one_file_in_a_list_does_not_lift_anothers_denial(tmp_path):
    policies = {
        "a.toml": DENY,
        "b.toml": 'deny = ["AGPL"]\nallow = ["*"]',
        "licencegate.toml": 'extends = ["a.toml", "b.toml"]',
    }
    assert verdicts(write(tmp_path, {**npm_app({"a": "ISC", "b": "GPL-3.0-only"}), **policies})) == [
        "denied",
        "allowed",
    ]


@pytest.mark.parametrize(("preset", "bundled"), [("web-runtime", "warn"), ("strict", "fail")])
def test_a_components_extends_keeps_what_it_does_not_set(tmp_path, preset, bundled):
    policy = f'unread = "fail"\nbundled = "warn"\n[components.web]\nextends = "{preset}"'
    report = audit(write(tmp_path, {**under("web", ONE), "web/ivy.xml": "", "licencegate.toml": policy}))
    assert not report.passed and [s.values for s in report.policy if s.key == "bundled"][-1] == (bundled,)
