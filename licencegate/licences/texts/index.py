"""Which patterns are worth trying on a text. `scripts/build_text_index.py` writes the table."""

import json
import os
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from zlib import crc32

from licencegate.errors import GateError
from licencegate.licences.texts import library

TABLE = os.path.join(os.path.dirname(__file__), "index.json")
SHINGLE_WORDS = 4


class IndexRow(NamedTuple):
    name: str
    """The pattern's name in `library`."""
    licence: str
    size: int
    longest: int
    """No alignment covers more words than this."""
    rare_words: list[str]
    """Words that every match holds, and that few other patterns do."""
    openings: list[str]
    """The pairs of words that a match can start with."""
    shingles: list[int]
    """A sample of the text's `shingles`. The lowest are taken, so that similar texts have similar samples."""


class PatternIndex(NamedTuple):
    entries: list[IndexRow]
    by_opening: dict[str, dict[str, list[IndexRow]]]


def shingles(words: list[str]) -> Iterator[int]:
    """A number for each run of `SHINGLE_WORDS` words."""
    runs = zip(*(words[skip:] for skip in range(SHINGLE_WORDS)), strict=False)
    return map(crc32, map(str.encode, map(" ".join, runs)))


@cache
def index() -> PatternIndex:
    with open(TABLE, "rb") as file:
        built_for, *rows = json.load(file)
    if built_for != library.checksum():
        raise GateError(library.MISMATCH)
    found = PatternIndex(list(map(IndexRow._make, rows)), {})
    for entry in found.entries:
        for opening in entry.openings:
            first, second = opening.split()
            found.by_opening.setdefault(first, {}).setdefault(second, []).append(entry)
    return found


@cache
def by_shingle() -> dict[int, list[int]]:
    """The numbers of the entries that have each shingle."""
    found: dict[int, list[int]] = {}
    for number, entry in enumerate(index().entries):
        for value in entry.shingles:
            found.setdefault(value, []).append(number)
    return found
