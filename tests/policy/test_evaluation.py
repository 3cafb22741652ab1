"""The evaluation of expressions, held to a truth table that shares no code with it."""

import itertools
import random

import pytest

from licencegate.licences.expression import terms
from licencegate.licences.names import normalise
from licencegate.policy import values
from licencegate.policy.evaluation import Lists

ALLOWED = ["MIT", "ISC", "Apache-2.0"]
DENIED = ["GPL-2.0-only", "AGPL-3.0-only"]
UNLISTED = ["EPL-2.0", "JSON"]
UNKNOWN = ["Frobnicate"]
NAMES = [*ALLOWED, *DENIED, *UNLISTED, *UNKNOWN]


def lists(allow, deny=()):
    return Lists(values.listed(list(allow), "here", star=True), values.listed(list(deny), "here", star=False))


def verdict(expression, allow, deny=()):
    return lists(allow, deny).evaluate(normalise(expression)).verdict


def random_words(chance, depth):
    """Brackets only now and then, so that precedence decides the rest."""
    if not depth or chance.random() < 0.2:
        return [chance.choice(NAMES)]
    words = [*random_words(chance, depth - 1), chance.choice(["AND", "OR"]), *random_words(chance, depth - 1)]
    return ["(", *words, ")"] if chance.random() < 0.5 else words


def ways_through(words):
    """Every set of licences that satisfies the expression, as Python's own `and` and `or` see it."""
    code = compile(" ".join(f"{w!r} in way" if w in NAMES else w.lower() for w in words), "expression", "eval")
    subsets = (set(way) for size in range(len(NAMES) + 1) for way in itertools.combinations(NAMES, size))
    return [way for way in subsets if eval(code, {"way": way})]


@pytest.mark.parametrize("seed", range(8))
def test_verdicts_agree_with_the_truth_table(seed):
    chance = random.Random(seed)
    judge = lists(ALLOWED, ["GPL", "AGPL"])
    seen = set()
    for _ in range(60):
        words = random_words(chance, 4)
        ways = ways_through(words)
        not_denied = [way for way in ways if way.isdisjoint(DENIED)]
        passing = [way for way in ways if way <= set(ALLOWED)]
        if passing:
            expected = "allowed"
        elif not not_denied:
            expected = "denied"
        else:
            expected = "unlisted" if any(way.isdisjoint(UNKNOWN) for way in not_denied) else "unknown"
        outcome = judge.evaluate(normalise(" ".join(words)))
        assert outcome.verdict == expected, words
        if passing:
            elected = {term.licence for term in terms(outcome.elected)}
            assert elected in passing, words
            assert max(map(ALLOWED.index, elected)) == min(max(map(ALLOWED.index, way)) for way in passing), words
        seen.add(expected)
    assert len(seen) >= 3


def test_the_branch_that_comes_first_in_allow_is_elected():
    assert str(lists(["ISC", "MIT"]).evaluate(normalise("MIT OR ISC")).elected) == "ISC"


@pytest.mark.parametrize(
    ("expression", "allow", "deny", "expected"),
    [
        ("LGPL-2.1-or-later", ["LGPL-3.0-only"], [], "allowed"),
        ("LGPL-3.0-or-later", ["LGPL-2.1-only"], [], "unlisted"),
        ("EPL-1.0+", ["EPL-2.0"], [], "allowed"),
        ("GPL-2.0-or-later", ["GPL-3.0-only"], ["GPL-2.0-only"], "allowed"),
        ("GPL-2.0-or-later", ["*"], ["GPL"], "denied"),
        ("GPL-3.0-only", ["*"], ["GPL-2.0-or-later"], "denied"),
        ("GPL-2.0-or-later", ["GPL-2.0-or-later"], [], "allowed"),
        ("GPL-2.0-only", ["GPL-2.0-or-later"], [], "unlisted"),
        ("GPL-2.0-or-later", ["GPL-2.0-or-later"], ["GPL"], "denied"),
        ("Apache-2.0 WITH LLVM-exception", ["Apache-2.0"], [], "allowed"),
        ("Apache-2.0", ["Apache-2.0 WITH LLVM-exception"], [], "unlisted"),
        ("MIT WITH No-Sale", ["MIT"], [], "unknown"),
        ("GPL-2.0+ WITH Bison-exception-2.2", ["GPL-2.0-or-later WITH Bison-exception-2.2"], ["GPL"], "allowed"),
        ("GPL-3.0-only WITH GCC-exception-3.1", ["GPL-3.0-only"], ["GPL"], "denied"),
        ("BSD", ["BSD"], [], "allowed"),
        ("BSD", ["BSD-3-Clause"], [], "unlisted"),
        ("BSD-4-Clause", ["BSD"], [], "unlisted"),
        ("LGPL", ["*"], ["LGPL-3.0-only"], "denied"),
        ("MPL-2.0-no-copyleft-exception", ["*"], ["MPL"], "denied"),
        ("BUSL-1.1", ["*"], [], "allowed"),
        ("UNLICENSED", ["*"], [], "unlisted"),
        ("Frobnicate", ["*"], [], "unknown"),
        ("LicenseRef-Acme", ["LicenseRef-Acme"], [], "allowed"),
    ],
)
def test_versions_exceptions_and_families(expression, allow, deny, expected):
    assert verdict(expression, allow, deny) == expected


def test_an_and_of_many_ors_is_not_multiplied_out():
    choices = " AND ".join(f"(MIT OR LicenseRef-{number})" for number in range(300))
    assert verdict(f"{choices} AND GPL-3.0-only", ["MIT"], ["GPL"]) == "denied"
