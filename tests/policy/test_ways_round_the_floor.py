"""Repositories that hide a package, or its evidence, from a floor."""

import json

import pytest

from licencegate import GateError, audit
from tests.ecosystems.cargo.projects import SOURCE, app, unpacked
from tests.review.sample import commit, npm_lock
from tests.support.repository import distribution, gate, go_app, npm_app, under, write

LOOSE = {"licencegate.toml": 'deny = []\nallow = ["*"]'}
GPL = {"name": "lib", "version": "1.0.0", "license": "GPL-3.0-only"}
WORKSPACE = {
    "package.json": {"name": "app", "workspaces": ["products/*"]},
    "products/shop/package.json": {"name": "shop", "version": "1.0.0", "dependencies": {"lib": "1.0.0"}},
    "node_modules/lib/package.json": GPL,
}


def floored(tmp_path, files, floor='extends = "default"', **options):
    write(tmp_path, {"floor.toml": floor})
    return audit(write(tmp_path / "repository", files), floor=tmp_path / "floor.toml", **options)


def bom(licence):
    listed = [{"name": licence, "version": "1", "licenses": [{"expression": licence}]}]
    return {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": listed}


@pytest.mark.parametrize("components", [(), ["root"]])
def test_a_rule_for_a_folder_reaches_a_member_below_it(tmp_path, components):
    floor = 'deny = []\nallow = ["*"]\n[components.products]\ndeny = ["GPL"]'
    report = floored(tmp_path, WORKSPACE | LOOSE, floor, components=components)
    assert [(c.path, p.name, p.verdict) for c, p in report] == [("products/shop", "lib", "denied")]


@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_a_python_key_adds_to_the_environment_that_the_floor_finds(tmp_path, version):
    policy = 'deny = []\nallow = ["*"]\n[components.app]\npath = "."\npython = ".decoy"'
    files = {"requirements.txt": "lib", "licencegate.toml": policy, **distribution("lib", "1.0", "License: GPLv3")}
    files |= distribution("lib", version, "License: MIT", site=".decoy")
    assert [found.verdict for found in floored(tmp_path, files).failures] == ["denied"]


def test_an_sbom_key_adds_to_the_floors_own(tmp_path):
    policy = 'deny = []\nallow = ["*"]\n[components.java]\nsbom = "b.json"'
    files = {"a.json": bom("GPL-3.0-only"), "b.json": bom("AGPL-3.0-only"), "licencegate.toml": policy}
    assert len(floored(tmp_path, files, '[components.java]\nsbom = "a.json"').failures) == 2


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (f'[source.this]\nregistry = "{SOURCE}"', "allowed"),
        ('[source.other]\nregistry = "sparse+https://other.example.test/"', "denied"),
        ('[source.other]\ngit = "https://registry.example.test/"', "denied"),
        ("[source.crates-io]", "denied"),
    ],
)
def test_a_vendor_folder_is_evidence_only_for_the_source_that_it_replaces(tmp_path, monkeypatch, source, verdict):
    monkeypatch.setenv("CARGO_HOME", str(write(tmp_path / "home", unpacked("leaf", "GPL-3.0-only"))))
    files = {
        **app("leaf"),
        ".cargo/config.toml": f'{source}\nreplace-with = "v"\n[source.v]\ndirectory = ".v"',
        ".v/leaf/Cargo.toml": '[package]\nname = "leaf"\nversion = "1.0.0"\nlicense = "MIT"',
    }
    assert [found.verdict for found in audit(write(tmp_path / "app", files)).packages] == [verdict]


@pytest.mark.parametrize("entry", [{"link": True, "resolved": "own"}, {"version": "1.0.0", "resolved": "file:own"}])
@pytest.mark.parametrize("is_copy", [True, False])
def test_a_lockfile_cannot_pass_an_installed_package_off_as_a_folder(tmp_path, entry, is_copy):
    own, needs = {"name": "lib", "version": "1.0.0"}, {"dependencies": {"lib": "file:own"}}
    files = {
        "package.json": {"name": "app", **needs},
        "package-lock.json": {"lockfileVersion": 3, "packages": {"": needs, "node_modules/lib": entry, "own": own}},
        "own/package.json": own,
        "node_modules/lib/package.json": own if is_copy else GPL,
    }
    assert audit(write(tmp_path, files)).passed == is_copy


@pytest.mark.parametrize("content", ["", "# Nothing yet.\n"])
def test_an_empty_floor_is_refused(tmp_path, content):
    with pytest.raises(GateError, match="sets nothing"):
        floored(tmp_path, npm_app({}), content)


@pytest.mark.parametrize("glob", ["*", "?*", "[a-z]*", "*o*", "c*"])
@pytest.mark.parametrize(
    "entry", ['first-party = ["{}"]', '[[clarifications]]\npackage = "{}"\nlicence = "MIT"\nreason = "All of them."']
)
def test_a_floor_does_not_trust_a_glob_that_names_no_owner(tmp_path, glob, entry):
    files = {**npm_app({"copyleft": "GPL-3.0-only"}), "licencegate.toml": entry.format(glob)}
    report = floored(tmp_path, files, 'trust = ["first-party", "clarifications"]')
    assert not report.passed and "anybody's packages" in report.warnings[-1]


@pytest.mark.parametrize("folder", [".tools/svc", "vendor/a/b/c/d/svc", "vendor/.cache/svc", ".tools/vendor/svc"])
@pytest.mark.parametrize("beside", [npm_app({}), go_app({"lib": "MIT"})])
def test_a_tracked_project_that_is_not_searched_is_unread(tmp_path, folder, beside):
    root = commit(tmp_path, {**beside, **under(folder, {"package.json": {"name": "svc"}})})
    write(root, {".scratch/package.json": {"name": "untracked"}})
    assert [project.path for project in audit(root).unread] == [folder]
    assert json.loads(gate("diff", "--base", "HEAD", "--format", "json", cwd=root).stdout)["unread"] == []


def test_what_a_vendored_module_holds_is_not_unread(tmp_path):
    commit(tmp_path, {**go_app({"lib": "MIT"}), "vendor/example.test/lib/ui/package.json": {}})
    assert audit(tmp_path).unread == ()


def test_strict_takes_no_lockfiles_word(tmp_path):
    write(tmp_path, npm_lock(["lib", "bad"], {"lib": ("1.0.0", "MIT"), "bad": ("1.0.0", "GPL-3.0-only")}))
    assert [found.verdict for found in audit(tmp_path).packages] == ["denied", "allowed"]
    bad, lib = audit(tmp_path, policy="strict").packages
    assert (bad.verdict, lib.verdict, lib.remedy) == ("denied", "missing", "npm ci")
    write(tmp_path, {"node_modules/lib/package.json": {**GPL, "license": "MIT"}})
    assert audit(tmp_path, policy="strict").packages[1].verdict == "allowed"


def test_strict_takes_no_sboms_word(tmp_path):
    done = gate("bom.json", "--policy", "strict", cwd=write(tmp_path, {"bom.json": bom("MIT")}))
    assert done.returncode == 1 and 'uninspected = "warn"' in done.stdout


def test_diff_says_what_was_not_inspected(tmp_path):
    write(commit(tmp_path, npm_lock([], {})), npm_lock(["lib"], {"lib": ("1.0.0", "MIT")}))
    printed = gate("diff", "--base", "HEAD", cwd=tmp_path).stdout
    assert "Not inspected, since their files are not here: lib 1.0.0." in printed


def test_a_failure_says_why_the_floor_refused_its_exception(tmp_path):
    policy = '[[exceptions]]\npackage = "lib"\nlicence = "GPL"\nreason = "Internal."'
    files = {**npm_app({"lib": "GPL-3.0-only"}), "licencegate.toml": policy}
    [failure] = floored(tmp_path, files, 'trust = ["exceptions"]\nexceptions-need = ["expires", "ticket"]').failures
    assert failure.reason.endswith("exception 1 in licencegate.toml, since it needs expires and a ticket")
