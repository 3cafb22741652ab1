"""Makes files that differ only in their copyright holder into one text, so that it is read once."""

import re

from licencegate.licences.texts.name_table import EXCEPTIONS, NAMES
from licencegate.licences.texts.rider_table import OBLIGES, REVERSES, RIDERS, SENSITIVE

_LINE = re.compile(r"Copyright:? (?:\([Cc]\)|©|\[?\d{4})[^\r\n]{0,120}(?=\r?\n[ \t]*\r?\n)")
_LETTERS = re.compile(r"[a-z]+")
_TELLING = frozenset(
    [
        "this",
        "is",
        "are",
        "you",
        "may",
        "use",
        "used",
        "license",
        "licence",
        "licensed",
        "licenced",
        "licenses",
        "domain",
        "permission",
        "under",
        "or",
        "spdx",
        "party",
        "from",
        "free",
        "software",
    ]
).union(RIDERS.triggers, NAMES.triggers, EXCEPTIONS.triggers, SENSITIVE, OBLIGES, REVERSES)
_SHORT_TEXT, _HEAD, _TAIL = 4000, 240, 900
"""A holder is named above a short licence, or in the notice that ends the Apache licence."""


def without_holder(text: str) -> str:
    """The text, line for line, with one stock holder. A line that might say anything more is left as it is."""
    if len(text) < _SHORT_TEXT:
        line = _LINE.search(text, 0, _HEAD)
    else:
        line = _LINE.search(text, len(text) - _TAIL) if "Apache" in text[-_TAIL:] else None
    if line is None or not _TELLING.isdisjoint(_LETTERS.findall(line[0].lower())):
        return text
    return f"{text[: line.start()]}Copyright (c) holder{text[line.end() :]}"
