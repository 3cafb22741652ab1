"""Finding and reading the base."""

import json
import subprocess

import pytest

from tests.review.sample import commit, diff, new_problems, npm_lock, python_app
from tests.support.repository import gate, git, npm_app, under, write

GPL = "GPL-3.0-only"


def test_a_subfolder_of_the_git_repository(tmp_path):
    commit(tmp_path, under("apps/web", npm_app({"old": GPL})))
    write(tmp_path, under("apps/web", npm_app({"old": GPL, "new": GPL})) | under("apps/fresh", npm_app({"lib": GPL})))
    assert new_problems(diff(tmp_path, "HEAD", "apps/web")) == ["new"]
    assert new_problems(diff(tmp_path / "apps/web")) == ["new"]
    assert new_problems(diff(tmp_path, "HEAD", "apps/fresh")) == ["lib"]


def test_files_above_the_folder_are_of_the_base_too(tmp_path):
    app = {**python_app({"old": "MIT", "new": GPL}), "requirements.txt": "-r ../../common.txt\n"}
    app["licencegate.toml"] = 'extends = "../../shared.toml"\n'
    commit(tmp_path, {**under("apps/api", app), "common.txt": "old==1.0\n", "shared.toml": ""})
    write(tmp_path, {"common.txt": "old==1.0\nnew==1.0\n", "shared.toml": 'also-allow = ["EPL-2.0"]\n'})
    review = diff(tmp_path, "HEAD", "apps/api")
    assert new_problems(review) == ["new"]
    assert review["gate_changes"] == [{"subject": "allow", "change": "adds EPL-2.0", "loosens": True}]


def test_a_submodule_is_read_at_the_commit_that_the_base_had(tmp_path):
    inner = commit(tmp_path / "inner", npm_lock(["old"], {"old": ("1.0.0", GPL)}))
    top = commit(tmp_path / "top")
    git(top, "submodule", "--quiet", "add", str(inner), "web")
    commit(top)
    commit(top / "web", npm_lock(["old", "new"], {"old": ("1.0.0", GPL), "new": ("1.0.0", GPL)}))
    assert new_problems(diff(top)) == ["new"]


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    root = commit(tmp_path_factory.mktemp("remote"), npm_lock([], {}))
    git(root, "tag", "--annotate", "v1.0", "--message", "A release")
    git(commit(root), "branch", "plan")
    git(commit(root), "switch", "--quiet", "plan")
    return commit(root, npm_lock(["lib"], {"lib": ("1.0.0", GPL)}))


@pytest.mark.parametrize(
    "base", ["origin/main", "origin/main...", "main", "HEAD~1", "plan~1", "v1.0", "{:.40}", "{:.10}"]
)
def test_the_command_for_a_shallow_clone_mends_it(remote, tmp_path, base):
    base = base.format(git(remote, "rev-parse", "main"))
    git(tmp_path, "clone", "--quiet", "--depth=1", remote.as_uri(), "a clone")
    done = gate("diff", "a clone", "--base", base, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    subprocess.run(done.stderr.partition("run: ")[2], shell=True, check=True, cwd=tmp_path, capture_output=True)
    assert new_problems(diff(tmp_path, base, "a clone")) == ["lib"]


@pytest.mark.parametrize("options", [["--single-branch"], ["--depth=1", "--no-single-branch"]])
def test_the_command_for_a_lacking_branch_or_fork_point_mends_it(remote, tmp_path, options):
    git(tmp_path, "clone", "--quiet", *options, remote.as_uri(), ".")
    command = gate("diff", "--base", "origin/main...", cwd=tmp_path).stderr.partition("run: ")[2]
    subprocess.run(command, shell=True, check=True, cwd=tmp_path, capture_output=True)
    assert new_problems(diff(tmp_path, "origin/main...")) == ["lib"]


def test_a_saved_report_needs_no_git_and_knows_the_old_licence(tmp_path):
    gate("list", "--format", "json", "--output", "base.json", cwd=write(tmp_path, npm_app({"lib": GPL})))
    write(tmp_path, {**npm_app({"lib": GPL}, version="2.0.0"), "licencegate.toml": 'warn = ["unknown"]\n'})
    review = diff(tmp_path, "base.json")
    assert (review["passed"], review["changed"][0]["before"]["licence"]) == (True, GPL)
    assert [change["change"] for change in review["gate_changes"]] == ["adds unknown"]


def test_a_saved_report_with_only_the_basic_fields(tmp_path):
    report = json.loads(gate("--format", "json", cwd=write(tmp_path, npm_app({"lib": GPL}))).stdout)
    del report["policy"], report["components"][0]["packages"][0]["offending"]
    review = diff(write(tmp_path, {"base.json": report}), "base.json")
    assert review["passed"]
    assert "does not record its policy" in review["warnings"][0]


def test_a_file_named_like_the_revision_is_not_the_base(tmp_path):
    write(commit(tmp_path, npm_app({})), npm_app({"lib": GPL}))
    gate("--format", "json", "--output", "main", cwd=tmp_path)
    assert new_problems(diff(tmp_path, "main")) == ["lib"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--base", "nowhere"], "neither a git revision nor a saved report"),
        (["--base=--help"], "neither a git revision nor a saved report"),
        (["--base", ""], "--base is empty"),
        (["--base", "absent.json"], "there is no saved report absent.json"),
        (["--base", "package.json"], "package.json does not say which version"),
        (["--base", "HEAD~1"], "in the base: package-lock.json"),
        (["--base", "HEAD", "package.json"], "its base must be a saved report"),
    ],
)
def test_a_base_that_cannot_be_used(tmp_path, arguments, message):
    commit(tmp_path, {**npm_app({}), "package-lock.json": "{"})
    done = gate("diff", *arguments, cwd=commit(tmp_path, npm_app({})))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_outside_git_the_error_has_its_words(tmp_path):
    done = gate("diff", "--base", "main", cwd=write(tmp_path, npm_app({})))
    assert done.returncode == 2
    assert "cannot read main from git" in done.stderr


@pytest.mark.parametrize("is_named_in_base", [True, False])
def test_diff_says_when_the_base_has_no_sbom(tmp_path, is_named_in_base):
    policy = {"licencegate.toml": '[components.java]\nsbom = "bom.json"'}
    commit(tmp_path, {**npm_app({}), **(policy if is_named_in_base else {})})
    listed = [{"name": "a", "version": "1", "licenses": [{"expression": "MIT"}]}]
    write(tmp_path, {**policy, "bom.json": {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": listed}})
    assert "the base has no bom.json, so all its packages count as added" in diff(tmp_path)["warnings"]
    assert diff(commit(tmp_path))["warnings"] == []
