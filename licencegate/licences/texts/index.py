"""Which patterns are worth trying on a text. `scripts/build_text_index.py` writes the table."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

TABLE = Path(__file__).with_name("index.json")
SHINGLE_WORDS = 4


class Entry(NamedTuple):
    name: str
    """The pattern's name in `library`."""
    licence: str
    size: int
    rare_words: list[str]
    """Words that every match holds, and that few other patterns do."""
    openings: list[str]
    """The pairs of words that a match can start with."""
    shingles: list[int]
    """A sample of the text's `shingle`s. The lowest are taken, so that similar texts have similar samples."""


class Index(NamedTuple):
    entries: list[Entry]
    by_opening: dict[str, dict[str, list[Entry]]]
    by_shingle: dict[int, list[int]]


def shingle(words: Sequence[str]) -> int:
    return crc32(" ".join(words).encode())


@cache
def index() -> Index:
    found = Index([Entry(*row) for row in json.loads(TABLE.read_bytes())], {}, {})
    for number, entry in enumerate(found.entries):
        for opening in entry.openings:
            first, second = opening.split()
            found.by_opening.setdefault(first, {}).setdefault(second, []).append(entry)
        for value in entry.shingles:
            found.by_shingle.setdefault(value, []).append(number)
    return found
