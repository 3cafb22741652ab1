"""The libraries in a native library, a program or wasm, known by the file's name and by its strings."""

from collections.abc import Iterable, Iterator
from functools import cache

from licencegate.evidence.shipped import libraries, sections
from licencegate.evidence.shipped.bounds import Allowance
from licencegate.evidence.shipped.libraries import Library
from licencegate.evidence.shipped.search import OVERLAP, Search
from licencegate.evidence.shipped.statements import granted
from licencegate.files.tree import Opened

_BANNERS = (b"is free software", b"License GPLv", b"License AGPLv")
"""How a program that no table knows states its licence, in its help or its version."""
_WHOLE_TEXTS = (b"Everyone is permitted to copy and distribute verbatim", b"SPDX-License-Identifier")
"""A binary that holds these carries licences as data, so a banner in it may be anybody's."""
_BANNER_BYTES = 1500
_LEAST_COST = 4096
"""Searching a piece takes time even if it is tiny."""


@cache
def _search() -> Search:
    return Search([*libraries.native().strings, *_BANNERS, *_WHOLE_TEXTS])


class Strings:
    """Collects the known strings of one file, which may come in many pieces."""

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._found: set[bytes] = set()
        self._banners: set[str] = set()

    def search(self, pieces: Iterable[bytes]) -> None:
        tail = b""
        for piece in pieces:
            self._allowance.spend(max(len(piece), _LEAST_COST))
            data = tail + piece
            for string, at in _search().first_hits(data).items():
                self._found.add(string)
                if string in _BANNERS:
                    self._read_banner(data, at)
            tail = data[-OVERLAP:]

    def _read_banner(self, data: bytes, at: int) -> None:
        start = data.rfind(b"\0", max(at - _BANNER_BYTES, 0), at)
        end = data.find(b"\0", at, at + _BANNER_BYTES)
        if start >= 0 and end >= 0:
            self._banners.update(str(licence) for licence, note in granted(data[start + 1 : end], True) if not note)

    def libraries(self, named: Library | None = None) -> list[Library]:
        return libraries.native().identify(self._found, named)

    def stated(self) -> list[str]:
        return sorted(self._banners) if self._found.isdisjoint(_WHOLE_TEXTS) else []


def pieces_of(file: Opened, head: bytes) -> Iterator[bytes]:
    """The parts of a binary that can hold strings."""
    return (piece for span in sections.string_spans(file, head) for piece in file.pieces(*span))
