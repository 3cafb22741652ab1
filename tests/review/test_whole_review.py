"""One change to all three ecosystems, and every word of its review."""

import json
from pathlib import Path

import pytest

from tests.review.sample import changed_on_a_branch, diff, new_problems
from tests.support.repository import gate, git

EXPECTED = Path(__file__).with_name("expected")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return changed_on_a_branch(tmp_path_factory.mktemp("plan"))


def test_as_json(root):
    review = diff(root, "main")
    assert new_problems(review) == ["unidecode", "linter"]
    assert review == json.loads((EXPECTED / "review.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("name", "file"), [("markdown", "review.md"), ("text", "review.txt"), ("github", "github.txt")]
)
def test_as_words(root, name, file):
    done = gate("diff", "--base", "main", "--format", name, cwd=root)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout == (EXPECTED / file).read_text("utf-8")


def test_it_writes_nothing_in_the_repository(root):
    def state():
        return {path: path.stat().st_mtime_ns for path in root.rglob("*")}

    before = state()
    diff(root, "main")
    assert state() == before
    assert git(root, "branch", "--show-current") == "plan"


@pytest.mark.parametrize("name", ["text", "markdown", "github"])
def test_what_needs_action_comes_first(root, name):
    printed = gate("diff", "--base", "main", "--format", name, cwd=root).stdout
    assert printed.index("Remove it") < printed.index("loosens the gate" if name == "markdown" else "loosen")
