"""The whole-text patterns of licenseclassifier. No other module knows that library.

Its patterns are used and its matcher is not: that takes a millisecond a kilobyte, and does not say what a wildcard
swallowed.
"""

import json
import re
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from licencegate.errors import GateError
from licencegate.licences.texts.folding import fold


class Run(NamedTuple):
    """Words that must appear. A disclaimer, which patterns write in capitals, is `shouted`."""

    words: list[str]
    shouted: list[bool]


class Branches(NamedTuple):
    """Alternative wordings, of which one is empty if the part is optional."""

    options: list["Pattern"]


Pattern = list[Run | Branches | int]
"""An integer is a wildcard for up to that many words."""

_COMMENT = re.compile(r"//\*\*.*?\*\*//", re.DOTALL)
_OPERATOR = re.compile(r"(\(\((?!\()|\)\)|\|\||\?\?|__\d+__|<[A-Za-z][^<>@:()|_]*>)")
_NOTICE_WORDS = 250
_FULL_TEXT_WORDS = 600


@cache
def sources() -> dict[str, str]:
    """Each pattern's source by the library's name for it. A second pattern of one name has `#` appended."""
    spec = find_spec("licenseclassifier")
    try:
        packed = (Path((spec and spec.origin) or "").parent / "_engine" / "licenses.json.gz").read_bytes()
    except OSError as error:
        raise GateError("the licence patterns of licenseclassifier are missing; reinstall licencegate") from error
    found: dict[str, str] = {}
    for entry in json.loads(zlib.decompress(packed, wbits=31)):
        if entry.get("lre"):
            found[entry["id"] + "#" * (entry["id"] in found)] = entry["lre"]
    return found


@cache
def pattern(name: str) -> Pattern:
    """The full text of a licence. Short notices that the library accepts in its place are left to `notices`."""
    return _without_notices(_parse(sources().get(name, "")))


def size(parts: Pattern) -> int:
    """The fewest words that match."""
    return sum(
        len(part.words) if isinstance(part, Run) else min(map(size, part.options))
        for part in parts
        if not isinstance(part, int)
    )


def _without_notices(parts: Pattern) -> Pattern:
    if size(parts) > _NOTICE_WORDS:
        return parts
    for at, part in enumerate(parts):
        if isinstance(part, Branches) and all(part.options):
            full = [option for option in part.options if size(option) > _FULL_TEXT_WORDS]
            if full:
                return [*parts[:at], *(full[0] if len(full) == 1 else [Branches(full)]), *parts[at + 1 :]]
    return parts


def _parse(source: str) -> Pattern:
    groups: list[list[Pattern]] = [[[]]]
    for at, token in enumerate(_OPERATOR.split(_COMMENT.sub(" ", source))):
        current = groups[-1][-1]
        if at % 2 == 0:
            if run := _run(token):
                current.append(run)
        elif token == "((":
            groups.append([[]])
        elif token == "||":
            groups[-1].append([])
        elif token == "))":
            if len(groups) > 1:
                options = groups.pop()
                groups[-1][-1].append(Branches(options))
        elif token == "??":
            _make_optional(current)
        else:
            current.append(len(token.split()) + 2 if token[0] == "<" else int(token.strip("_")))
    return groups[0][0] if len(groups[0]) == 1 else [Branches(groups[0])]


def _run(text: str) -> Run | None:
    words = fold(text)
    if not words:
        return None
    if text.isupper():
        return Run(words, [True] * len(words))
    if len(words) > 400 or not any(map(str.isupper, text.splitlines())):
        return Run(words, [False] * len(words))
    shouted = [line.isupper() for line in text.splitlines() for _ in fold(line)]
    return Run(words, shouted if len(shouted) == len(words) else [False] * len(words))


def _make_optional(parts: Pattern) -> None:
    last = parts[-1] if parts else None
    if isinstance(last, Branches):
        last.options.append([])
    elif isinstance(last, Run):
        head, tail = Run(last.words[:-1], last.shouted[:-1]), Run(last.words[-1:], last.shouted[-1:])
        parts[-1:] = [head, Branches([[tail], []])] if head.words else [Branches([[tail], []])]
