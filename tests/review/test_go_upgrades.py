"""An upgrade where the module cache, as in CI, holds only the new version."""

import os

import pytest

from tests.licences.texts.samples import BSD_3, MIT, full_text
from tests.review.sample import commit, diff, new_problems
from tests.support.repository import under, write


def source(*imports, package="code"):
    return f"package {package}\n" + "".join(f'import _ "example.test/{name}"\n' for name in imports)


def app(version, ships=("kit",)):
    versions = {"kit": version, "inner": "v1.0.0", "copyleft": "v1.0.0"}
    requires = "".join(f"require example.test/{name} {found}\n" for name, found in versions.items())
    go_mod = f"module example.test/app\ngo 1.24\ntool example.test/copyleft\n{requires}"
    return {"go.mod": go_mod, "main.go": source(*ships, package="main")}


@pytest.fixture
def root(tmp_path, monkeypatch):
    modules = {
        **under("kit@v1.1.0", {"LICENSE": MIT, "code.go": source("inner/part")}),
        **under("inner@v1.0.0", {"LICENSE": MIT, "part/LICENSE": BSD_3, "part/code.go": source()}),
        **under("copyleft@v1.0.0", {"LICENSE": full_text("GPL-3.0"), "code.go": source()}),
    }
    monkeypatch.setenv("GOMODCACHE", os.fspath(write(tmp_path / "cache", under("example.test", modules))))
    return tmp_path / "app"


def test_only_the_upgrade_is_shown_with_the_command_that_tells_the_rest(root):
    review = diff(write(commit(root, app("v1.0.0")), app("v1.1.0")))
    assert (review["passed"], [entry["name"] for entry in review["changed"]]) == (True, ["example.test/kit"])
    assert review["warnings"][0].endswith("run: go mod download example.test/kit@v1.0.0")


def test_an_old_problem_that_the_program_imports_itself_stays_old(root):
    ships = ("kit", "copyleft")
    review = diff(write(commit(root, app("v1.0.0", ships)), app("v1.1.0", ships)))
    assert (review["passed"], review["old_problems"]) == (True, 1)


def test_an_upgrade_does_not_hide_a_tool_that_starts_to_ship(root):
    review = diff(write(commit(root, app("v1.0.0")), app("v1.1.0", ("kit", "copyleft"))))
    assert new_problems(review) == ["example.test/copyleft"]
