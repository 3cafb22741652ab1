"""The whole-text patterns of licenseclassifier. No other module knows that library.

Its public matcher takes a millisecond a kilobyte and does not say what a wildcard swallowed, so the patterns are read
from its private file. That is why its release is pinned.
"""

import json
import os
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from zlib_ng import zlib_ng

from licencegate.errors import GateError
from licencegate.licences.texts.folding import fold


class Run(NamedTuple):
    """Words that must appear, and how the pattern writes them."""

    words: list[str]
    written: str

    def shouted(self) -> list[bool]:
        """Which words are in capitals, as patterns write a disclaimer."""
        text, count = self.written, len(self.words)
        if text.isupper() or count > 400 or not any(map(str.isupper, text.splitlines())):
            return [text.isupper()] * count
        shouted = [line.isupper() for line in text.splitlines() for _ in fold(line)]
        return shouted[:count] if len(shouted) >= count else [False] * count


class Branches(NamedTuple):
    """Alternative wordings, of which one is empty if the part is optional."""

    options: list["Pattern"]
    heads: frozenset[str] | None
    """The words that a wording can start with, unless one starts with something less plain."""


Pattern = list[Run | Branches | int]
"""An integer is a wildcard for up to that many words."""

_COMMENT = re.compile(r"//\*\*.*?\*\*//", re.DOTALL)
_OPERATOR = re.compile(r"(\(\((?!\()|\)\)|\|\||\?\?|__\d+__|<[A-Za-z][^<>@:()|_]*>)")
_NOTICE_WORDS = 250
_FULL_TEXT_WORDS = 600
_BLOCK = 1 << 15
MISMATCH = "the installed licenseclassifier is not the release that licencegate was built for; reinstall licencegate"


@cache
def _packed() -> bytes:
    spec = find_spec("licenseclassifier")
    try:
        with open(
            os.path.join(os.path.dirname((spec and spec.origin) or ""), "_engine", "licenses.json.gz"), "rb"
        ) as file:
            return file.read()
    except OSError as error:
        raise GateError(MISMATCH) from error


def checksum() -> str:
    """Identifies the installed patterns: a gzip file ends with the CRC and the size of its content."""
    return _packed()[-8:].hex()


def sources() -> Iterator[tuple[str, bytes]]:
    """Each pattern's name, and its source as JSON. A second pattern of one name has `#` appended."""
    packed = _packed()
    # Unpacked no further than is asked for, and not parsed: the whole list would take a tenth of a second.
    unpacker, rest, seen = zlib_ng.decompressobj(wbits=31), b"", set()
    for at in range(0, len(packed), _BLOCK):
        *rows, rest = (rest + unpacker.decompress(packed[at : at + _BLOCK])).split(b',"url":')
        for row in rows:
            head, _, source = row.partition(b',"lre":')
            if len(source) > len('""'):
                name = head.rpartition(b'{"id":"')[2].partition(b'"')[0].decode()
                yield name + "#" * (name in seen), source
                seen.add(name)


def _source(name: str) -> str:
    if name not in _unpacked:
        for found, source in _unread():
            _unpacked[found] = source
            if found == name:
                break
        else:
            _unread.cache_clear()
            raise GateError(MISMATCH)
    return str(json.loads(_unpacked[name]))


_unpacked: dict[str, bytes] = {}
_unread = cache(sources)


@cache
def pattern(name: str) -> Pattern:
    """The full text of a licence. Short notices that the library accepts in its place are left to `notices`."""
    return _without_notices(_parse(_source(name)))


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
                return [*parts[:at], *(full[0] if len(full) == 1 else [_branches(full)]), *parts[at + 1 :]]
    return parts


def _parse(source: str) -> Pattern:
    groups: list[list[Pattern]] = [[[]]]
    for at, token in enumerate(_OPERATOR.split(_COMMENT.sub(" ", source))):
        current = groups[-1][-1]
        if at % 2 == 0:
            if (run := _run(token)).words:
                current.append(run)
        elif token == "((":
            groups.append([[]])
        elif token == "||":
            groups[-1].append([])
        elif token == "))":
            if len(groups) > 1:
                options = groups.pop()
                groups[-1][-1].append(_branches(options))
        elif token == "??":
            _make_optional(current)
        else:
            current.append(len(token.split()) + 2 if token[0] == "<" else int(token.strip("_")))
    return groups[0][0] if len(groups[0]) == 1 else [_branches(groups[0])]


def _branches(options: list[Pattern]) -> Branches:
    firsts = [option[0] for option in options if option]
    heads = [first.words[0] for first in firsts if isinstance(first, Run)]
    return Branches(options, frozenset(heads) if len(heads) == len(firsts) else None)


@cache
def _run(text: str) -> Run:
    return Run(fold(text), text)


def _make_optional(parts: Pattern) -> None:
    last = parts[-1] if parts else None
    if isinstance(last, Branches):
        last.options.append([])
    elif isinstance(last, Run):
        head, tail = Run(last.words[:-1], last.written), Run(last.words[-1:], last.words[-1])
        parts[-1:] = [head, _branches([[tail], []])] if head.words else [_branches([[tail], []])]
