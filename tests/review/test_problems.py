"""Which problems a change brings in, and which it only inherits."""

import pytest

from tests.review.sample import commit, diff, new_problems, npm_lock, python_app, three_parts
from tests.support.repository import SITE, distribution, gate, git, go_app, npm_app, under, write

GPL = "GPL-3.0-only"


def test_an_old_problem_does_not_fail(tmp_path):
    review = diff(three_parts(tmp_path))
    assert (review["passed"], review["old_problems"]) == (True, 1)
    assert review["added"] == review["changed"] == review["removed"] == review["gate_changes"] == []


@pytest.mark.parametrize(
    ("before", "after", "passes"),
    [
        ("MIT", GPL, False),
        (GPL, GPL, True),
        (GPL, "AGPL-3.0-only", False),
        (GPL, f"{GPL} AND EPL-2.0", False),
        (GPL, "MIT", True),
    ],
)
def test_an_upgrade_fails_if_it_is_worse(tmp_path, before, after, passes):
    commit(tmp_path, npm_lock(["lib"], {"lib": ("1.0.0", before)}))
    review = diff(write(tmp_path, npm_lock(["lib"], {"lib": ("2.0.0", after)})))
    assert review["passed"] == passes
    assert review["changed"][0]["before"] == {"version": "1.0.0", "licence": before, "scope": "runtime"}


def test_an_upgrade_with_no_evidence_for_the_old_version_fails_and_says_so(tmp_path):
    commit(tmp_path, {"requirements.txt": "lib==0.9\n"})
    done = gate("diff", "--base", "HEAD", cwd=write(tmp_path, python_app({"lib": GPL})))
    assert done.returncode == 1
    assert "no evidence here of the earlier licence" in done.stdout


def test_an_upgrade_that_is_not_installed_is_missing_and_not_relicensed(tmp_path):
    commit(tmp_path, python_app({"lib": "MIT"}))
    done = gate("diff", "--base", "HEAD", cwd=write(tmp_path, {"requirements.txt": "lib==2.0\n"}))
    assert done.returncode == 1
    assert "was MIT (no evidence here of its licence now)" in done.stdout


def test_of_several_versions_each_is_compared_with_its_own_major(tmp_path):
    commit(
        tmp_path,
        npm_lock(
            ["lib", "old"],
            {"lib": ("2.0.0", "MIT"), "old": ("1.0.0", "MIT", "lib"), "old/node_modules/lib": ("1.0.0", GPL)},
        ),
    )
    review = diff(write(tmp_path, npm_lock(["old"], {"old": ("1.0.0", "MIT", "lib"), "lib": ("1.1.0", GPL)})))
    assert review["passed"]
    assert [entry["version"] for entry in review["removed"]] == ["2.0.0"]


def test_a_failing_test_module_that_starts_to_ship_fails(tmp_path):
    app = go_app({"lib": "GPL-3.0"})
    commit(tmp_path, {**app, "main_test.go": app["main.go"], "main.go": "package main\n"})
    review = diff(write(tmp_path, app))
    assert (new_problems(review), review["changed"][0]["before"]["scope"]) == (["example.test/lib"], "test")


def test_a_new_component_is_judged_even_for_a_package_that_fails_elsewhere(tmp_path):
    commit(tmp_path, npm_app({"lib": GPL}))
    assert new_problems(diff(write(tmp_path, under("second", npm_app({"lib": GPL}))))) == ["lib"]


def test_a_deleted_component_is_listed_and_excuses_no_other(tmp_path):
    commit(tmp_path, {**npm_app({}), **under("demo", npm_app({"lib": GPL}))})
    review = diff(commit(tmp_path, npm_app({"lib": GPL}), remove=["demo"]), "HEAD~1")
    assert [(entry["component"], entry["name"]) for entry in review["removed"]] == [("demo", "lib")]
    assert new_problems(review) == ["lib"]


@pytest.mark.parametrize("selection", [(), ("--component", "site")])
def test_a_moved_component_takes_its_problems_along(tmp_path, selection):
    def layout(folder):
        policy = f'require-reasons = true\n[components.site]\npath = "{folder}"\n'
        return {"licencegate.toml": policy, **under(folder, npm_app({"lib": GPL}))}

    commit(tmp_path, layout("web"))
    review = diff(commit(tmp_path, layout("apps/web"), remove=["web"]), "HEAD~1", *selection)
    assert (review["passed"], review["old_problems"]) == (True, 1)


def test_a_workspace_member_that_gets_its_own_rules_keeps_its_old_problems(tmp_path):
    root, member = {"name": "app", "workspaces": ["part"]}, {"name": "part", "dependencies": {"lib": "1.0.0"}}
    locked = {
        "node_modules/part": {"link": True, "resolved": "part"},
        "node_modules/lib": {"version": "1.0.0", "license": GPL},
    }
    lock = {"lockfileVersion": 3, "packages": {"": root, "part": member, **locked}}
    commit(
        tmp_path, {"package.json": root, "part/package.json": member, "package-lock.json": lock, "licencegate.toml": ""}
    )
    review = diff(write(tmp_path, {"licencegate.toml": '[components.part]\nscopes = ["runtime"]\n'}))
    assert (review["passed"], [entry["component"] for entry in review["added"]]) == (True, ["part"])


def test_component_narrows_both_sides(tmp_path):
    write(three_parts(tmp_path), under("web", npm_app({"lib": GPL})))
    review = diff(tmp_path, "HEAD", "--component", "api")
    assert (review["passed"], review["removed"]) == (True, [])
    assert new_problems(diff(tmp_path, "HEAD", "--component", "web")) == ["lib"]


def test_a_stray_is_a_warning_and_a_removed_package_may_still_be_installed(tmp_path):
    commit(tmp_path, python_app({"kept": "MIT", "dropped": GPL}))
    review = diff(write(tmp_path, {"requirements.txt": "kept==1.0\n"}))
    assert (review["passed"], [entry["name"] for entry in review["removed"]]) == (True, ["dropped"])
    assert "dropped 1.0 (installed, and in no lockfile)" in review["warnings"][0]


def test_the_environment_that_the_base_named_may_be_gone(tmp_path):
    policy = '[components.app]\npath = "."\npython = "{}"\n'
    commit(tmp_path, {"requirements.txt": "lib==1.0\n", "licencegate.toml": policy.format("old-env")})
    write(
        tmp_path, {"licencegate.toml": policy.format(SITE), **distribution("lib", "1.0", f"License-Expression: {GPL}")}
    )
    assert diff(tmp_path)["old_problems"] == 1


def test_reasons_are_required_only_of_what_is_newly_direct(tmp_path):
    locked = {"old": ("1.0.0", "MIT", "inner"), "inner": ("1.0.0", "MIT")}
    commit(tmp_path, {**npm_lock(["old"], locked), "licencegate.toml": "require-reasons = true\n"})
    write(
        tmp_path,
        npm_lock(["old", "inner", "new"], {**locked, "new": ("1.0.0", "MIT", "extra"), "extra": ("1.0.0", "ISC")}),
    )
    review = diff(tmp_path)
    lacking = [entry["name"] for entry in (*review["added"], *review["changed"]) if entry["needs_reason"]]
    assert (review["passed"], lacking) == (False, ["new", "inner"])
    write(tmp_path, {"licencegate.toml": 'require-reasons = true\n[reasons]\nnew = "Parses."\ninner = "Formats."\n'})
    assert diff(tmp_path)["passed"]


def test_three_dots_leave_out_what_happened_on_the_base_branch_since(tmp_path):
    git(commit(tmp_path, npm_app({"lib": GPL})), "branch", "plan")
    git(commit(tmp_path, npm_app({})), "switch", "--quiet", "plan")
    assert new_problems(diff(tmp_path, "main")) == ["lib"]
    assert diff(tmp_path, "main...")["passed"]
    assert diff(tmp_path, "main...HEAD")["passed"]
