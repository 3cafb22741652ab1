"""Loads the tables of wordings from their TOML files. Only the rows that a sentence could match are ever compiled."""

import pkgutil
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, Generic, TypeVar

from licencegate.files.parsing import load_toml

WORDINGS = "licences/texts/wordings.toml"
Value = TypeVar("Value")
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}|(?:^|\n) {4}")


@cache
def compiled(wording: str) -> re.Pattern[str]:
    return re.compile(wording)


class WordingTable(Generic[Value]):
    """Each row is trigger words, of which every match holds one; a regular expression; and what a match means."""

    def __init__(self, rows: Iterable[tuple[str, str, Value]]) -> None:
        self._rows = list(rows)
        self._by_trigger: dict[str, list[int]] = {}
        for number, (triggers, _, _) in enumerate(self._rows):
            for word in triggers.split():
                self._by_trigger.setdefault(word, []).append(number)
        self.triggers = frozenset(self._by_trigger)
        self._first = lru_cache(maxsize=2048)(self._search)

    def matches(self, text: str, words: frozenset[str]) -> Iterator[tuple[re.Match[str], Value]]:
        """Every match, earlier rows first."""
        if self.triggers.isdisjoint(words):
            return
        for number in sorted({number for word in words & self.triggers for number in self._by_trigger[word]}):
            _, wording, value = self._rows[number]
            for match in compiled(wording).finditer(text):
                yield match, value

    def first(self, text: str, words: frozenset[str]) -> Value | None:
        if self.triggers.isdisjoint(words):
            return None
        return self._first(text, words)

    def _search(self, text: str, words: frozenset[str]) -> Value | None:
        return next((value for _, value in self.matches(text, words)), None)


@cache
def data(file: str) -> dict[str, Any]:
    """`file` is a path from the top of the package."""
    return load_toml(pkgutil.get_data("licencegate", file) or b"", file)


def expanded(file: str, cell: str) -> str:
    """With its fragments filled in and its line breaks taken out."""
    return _PLACEHOLDER.sub(lambda found: expanded(file, data(file)["fragments"][found[1]]) if found[1] else "", cell)


@cache
def pattern(name: str, file: str = WORDINGS) -> re.Pattern[str]:
    return re.compile(expanded(file, data(file)["patterns"][name]))


def rows(file: str, table: str) -> list[list[Any]]:
    return [[expanded(file, cell) if isinstance(cell, str) else cell for cell in row] for row in data(file)[table]]


@cache
def wordings(table: str, file: str = WORDINGS) -> WordingTable[list[Any]]:
    """What a match means is the rest of its row."""
    return WordingTable((triggers, wording, meaning or [True]) for triggers, wording, *meaning in rows(file, table))


def vocabulary(*lists: str) -> frozenset[str]:
    return frozenset(word for name in lists for word in data("licences/texts/vocabulary.toml")[name].split())
