"""Whatever discovery meets, it scans or names."""

import json
import os
from xml.etree import ElementTree

import pytest

from licencegate import audit
from tests.review.sample import commit, diff
from tests.support.repository import gate, git, go_app, npm_app, under, write

APP = npm_app({"one": "MIT"})
SERVICE = go_app({"copyleft": "GPL-3.0"})
POM = {"billing/ivy.xml": "<project/>"}


def unread(root):
    return [(project.path, project.file) for project in audit(root).unread]


def paths(root):
    return [component.path for component in audit(root).components]


@pytest.mark.parametrize(
    "file", ["ivy.xml", "build.gradle.kts", "Gemfile", "composer.json", "App.CSPROJ", "pixi.toml", "Package.swift"]
)
def test_a_foreign_project_is_named_and_by_default_passes(tmp_path, file):
    write(tmp_path, {**APP, f"other/{file}": ""})
    assert unread(tmp_path) == [("other", f"other/{file}")] and audit(tmp_path).passed
    assert not audit(tmp_path, policy="strict").passed
    assert unread(write(tmp_path, {"licencegate.toml": 'exclude = ["other"]'})) == []


@pytest.mark.parametrize("name", ["text", "markdown", "github", "html", "sarif", "junit", "csv", "cyclonedx", "spdx"])
@pytest.mark.parametrize(("setting", "status"), [("warn", 0), ("fail", 1)])
def test_every_format_names_it(tmp_path, name, setting, status):
    write(tmp_path, {**APP, **POM, "licencegate.toml": f'unread = "{setting}"'})
    done = gate("--format", name, "--output", "out", cwd=tmp_path)
    report = (tmp_path / "out").read_text()
    assert done.returncode == status and "billing/ivy.xml" in report + done.stderr
    if name == "junit":
        assert ElementTree.fromstring(report).get("failures") == str(status)


def test_an_ecosystem_that_the_policy_leaves_out_is_unread(tmp_path):
    write(tmp_path, {**APP, **under("svc", SERVICE), "licencegate.toml": 'ecosystems = ["npm"]'})
    assert (paths(tmp_path), unread(tmp_path)) == (["."], [("svc", "svc/go.mod")])


def test_a_component_can_accept_its_unread_project(tmp_path):
    policy = 'unread = "fail"\n[components.billing]\nunread = "warn"'
    report = audit(write(tmp_path, {**APP, **POM, "licencegate.toml": policy}))
    assert report.passed and report.unread


@pytest.mark.parametrize(
    "options",
    [["--index-version", "2"], ["--index-version", "4"], ["--split-index"], ["--skip-worktree", "package.json"]],
)
@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_an_ignored_folder_counts_where_git_tracks_it(tmp_path, options, hashes, monkeypatch):
    write(tmp_path, {**APP, **under("hidden/svc", SERVICE), ".gitignore": "hidden/\n"})
    git(tmp_path, "init", "--quiet", f"--object-format={hashes}")
    git(tmp_path, "add", "--force", ".")
    git(tmp_path, "update-index", *options)
    write(tmp_path, under("hidden/built", SERVICE))
    monkeypatch.setenv("PATH", "")
    assert (paths(tmp_path), unread(tmp_path)) == ([".", "hidden/svc"], [])


def test_a_second_work_tree_has_its_own_index(tmp_path):
    root = commit(tmp_path / "first", {**APP, **under("svc", SERVICE)})
    git(root, "worktree", "add", "--quiet", tmp_path / "second")
    assert paths(write(tmp_path / "second", {".gitignore": "svc"})) == [".", "svc"]


def test_a_project_beside_a_pyvenv_cfg_is_scanned(tmp_path):
    write(tmp_path, {**under("svc", SERVICE), **under("svc/inner", APP), "svc/pyvenv.cfg": ""})
    assert paths(tmp_path) == ["svc", "svc/inner"]


def test_a_link_is_unread_unless_its_target_is_scanned(tmp_path):
    root = write(tmp_path / "repository", {**APP, **under("real", APP)})
    os.symlink(write(tmp_path / "elsewhere", under("api", SERVICE)), root / "linked")
    os.symlink("real", root / "alias")
    assert unread(root) == [("linked/api", "linked/api/go.mod")]


def test_a_submodule_that_is_not_checked_out(tmp_path):
    root = commit(tmp_path / "first", APP)
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", commit(tmp_path / "svc", SERVICE), "svc")
    assert (paths(commit(root)), unread(root)) == ([".", "svc"], [])
    git(tmp_path, "clone", "--quiet", root, "clone")
    assert unread(tmp_path / "clone") == [("svc", ".gitmodules")]


@pytest.mark.parametrize("option", ["--no-sparse-index", "--sparse-index"])
def test_a_sparse_checkout(tmp_path, option):
    commit(tmp_path, {**under("web", APP), **under("svc", SERVICE)})
    git(tmp_path, "sparse-checkout", "set", "--cone", option, "web")
    assert [path for path, _ in unread(tmp_path)] == ["svc"]


def test_a_vendor_folder_that_no_package_manager_filled(tmp_path):
    write(tmp_path, {**go_app({"one": "MIT"}), "vendor/example.test/one/package.json": {}})
    assert unread(tmp_path) == []
    write(tmp_path, under("services/vendor", APP))
    assert unread(tmp_path) == [("services/vendor", "services/vendor/package-lock.json")]


def test_a_policy_below_the_top_is_a_warning_until_it_is_used(tmp_path):
    write(tmp_path, {**under("web", APP), "web/licencegate.toml": 'also-deny = ["MIT"]'})
    [warning] = audit(tmp_path).warnings
    assert warning.startswith("the policy in web/licencegate.toml is not in force")
    report = audit(write(tmp_path, {"licencegate.toml": '[components.web]\nextends = "web/licencegate.toml"'}))
    assert (report.warnings, report.passed) == ((), False)


def test_diff_fails_only_on_the_unread_project_that_a_change_adds(tmp_path):
    commit(tmp_path, {**APP, **POM, "licencegate.toml": 'unread = "fail"'})
    assert diff(tmp_path)["passed"]
    review = diff(write(tmp_path, {"site/Gemfile": ""}))
    assert not review["passed"] and [project["path"] for project in review["unread"]] == ["site"]
    assert "Failed: 1 unread." in gate("diff", "--base", "HEAD", cwd=tmp_path).stdout


def test_a_package_for_another_platform_is_named(tmp_path):
    write(tmp_path, {"requirements.txt": 'elsewhere==1.0; sys_platform == "plan9"'})
    assert "Only for other platforms: elsewhere." in gate(tmp_path).stdout


def test_sarif_has_the_fingerprint_that_github_reads(tmp_path):
    def fingerprint(files):
        [result] = json.loads(gate(write(tmp_path, files), "--format", "sarif").stdout)["runs"][0]["results"]
        return result["locations"], result["partialFingerprints"]["primaryLocationLineHash"]

    before, after = fingerprint(npm_app({"z": "GPL-3.0"})), fingerprint(npm_app({"a": "MIT", "z": "GPL-3.0"}))
    assert before[0] != after[0] and before[1] == after[1]


def test_an_sbom_stands_in_only_for_the_project_in_its_folder_and_its_modules(tmp_path):
    document = {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": [{"name": "a"}]}
    files = {"bom.json": document, "core/ivy.xml": "", "site/Gemfile": ""}
    write(tmp_path, {**files, "licencegate.toml": '[components.all]\npath = "."\nsbom = "bom.json"'})
    assert [path for path, _ in unread(tmp_path)] == ["core", "site"]
    assert [path for path, _ in unread(write(tmp_path, {"ivy.xml": ""}))] == ["site"]


def test_a_package_managers_trace_alone_hides_nothing(tmp_path):
    write(
        tmp_path,
        {**under("svc", APP), "svc/.cargo-checksum.json": "", **under("vendor/x", APP), "vendor/modules.txt": ""},
    )
    assert (paths(tmp_path), [path for path, _ in unread(tmp_path)]) == (["svc"], ["vendor/x"])


def test_a_linked_folder_of_lists_is_read(tmp_path):
    write(tmp_path, {"requirements/base.txt": "a==1", ".lists/more.txt": "b==1"})
    os.symlink("../.lists", tmp_path / "requirements/prod")
    os.symlink(".", tmp_path / "requirements/again")
    assert [package.name for package in audit(tmp_path).packages] == ["a", "b"]


def test_a_project_behind_two_links_is_unread(tmp_path):
    write(tmp_path, {"requirements.txt": "", ".one/keep": "", ".two/requirements.txt": "a==1"})
    os.symlink(".one", tmp_path / "outer")
    os.symlink("../.two", tmp_path / ".one/inner")
    assert [project.path for project in audit(tmp_path).unread] == ["outer/inner"]


def test_a_folder_of_lists_that_a_sparse_checkout_leaves_out_is_unread(tmp_path):
    root = commit(tmp_path, {"requirements.txt": "", "svc/requirements/base.txt": "a==1"})
    git(root, "sparse-checkout", "set", "other")
    assert [project.file for project in audit(root).unread] == ["svc/requirements/base.txt"]


def test_dockerfiles_get_one_sentence_and_fail_nothing(tmp_path):
    names = ["Dockerfile", "ops/Containerfile.prod", "ops/web.Dockerfile"]
    others = ["Dockerfile.dockerignore", "dockerfile.go", "examples/Dockerfile"]
    write(
        tmp_path,
        {**APP, **dict.fromkeys(names + others, ""), "licencegate.toml": 'exclude = ["examples"]\nunread = "fail"'},
    )
    done = gate(tmp_path)
    assert done.returncode == 0 and f"Not judged: what is installed by {', '.join(names)};" in done.stdout
