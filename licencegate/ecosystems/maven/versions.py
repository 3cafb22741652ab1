"""Maven's order of versions, and its ranges."""

import re
from collections.abc import Collection
from functools import cmp_to_key
from itertools import groupby, zip_longest

_TOKEN = re.compile(r"\d{1,100}|[^\d._-]+")
_QUALIFIERS = {"alpha": -5, "beta": -4, "milestone": -3, "cr": -2, "rc": -2, "snapshot": -1, "sp": 1}
_QUALIFIERS |= dict.fromkeys(("ga", "final", "release"), 0)
_SHORT = {"a": "alpha", "b": "beta", "m": "milestone"}
_ANY_OTHER_WORD = 2
_NEWEST = ("LATEST", "RELEASE")
_ZERO = (0, "")
_INTERVAL = re.compile(r"([\[(])([^\[\](),]*)(?:(,)([^\[\](),]*))?([\])])")


def _runs(version: str) -> list[list[tuple[int, str]]]:
    """Numbers and words in turn, beginning with numbers. Each run is padded with zeros when it is compared."""
    text = re.sub(r"(?<![a-z])[abm](?=\d)", lambda letter: _SHORT[letter[0]], version.lower())
    runs: list[list[tuple[int, str]]] = [] if text[:1].isdecimal() else [[]]
    for is_number, run in groupby(_TOKEN.findall(text), str.isdecimal):
        runs.append([(int(token), "") if is_number else _word(token) for token in run])
    return runs


def _word(word: str) -> tuple[int, str]:
    return (_QUALIFIERS[word], "") if word in _QUALIFIERS else (_ANY_OTHER_WORD, word)


def compare(one: str, other: str) -> int:
    for ours, theirs in zip_longest(_runs(one), _runs(other), fillvalue=()):
        for left, right in zip_longest(ours, theirs, fillvalue=_ZERO):
            if left != right:
                return -1 if left < right else 1
    return 0


def is_range(written: str) -> bool:
    return written.startswith(("[", "("))


def pinned(written: str) -> str | None:
    """The version of a range such as `[1.2]`."""
    found = _INTERVAL.fullmatch(written)
    return found[2].strip() if found and not found[3] and "*" not in written else None


def is_open(written: str) -> bool:
    """Whether it takes a list of the published versions to know which it means."""
    return written in _NEWEST or (is_range(written) and not pinned(written))


def within(written: str, known: Collection[str]) -> list[str]:
    """The known versions that an open one can stand for, oldest first."""
    ordered = sorted(sorted(known), key=cmp_to_key(compare))
    if written in _NEWEST:
        return [one for one in ordered if written == "LATEST" or not one.endswith("SNAPSHOT")][-1:]
    return [one for one in ordered if admits(written, one)]


def admits(ranges: str, version: str) -> bool:
    return any(_within(version, *interval) for interval in _INTERVAL.findall(ranges.replace(" ", "")))


def _within(version: str, opening: str, low: str, comma: str, high: str, closing: str) -> bool:
    if not comma:
        return f"{version}.".startswith(low[:-1]) if low.endswith(".*") else compare(version, low) == 0
    is_above = not low or compare(version, low) >= (0 if opening == "[" else 1)
    return is_above and (not high or compare(high, version) >= (0 if closing == "]" else 1))
