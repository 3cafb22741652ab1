"""The libraries in a native library, a program or wasm, known by the file's name and by its strings."""

import bz2
import lzma
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from licencegate.evidence.shipped import libraries, sections
from licencegate.evidence.shipped.bounds import PIECE_BYTES, Allowance, Exhausted
from licencegate.evidence.shipped.libraries import Library
from licencegate.evidence.shipped.search import OVERLAP, Search
from licencegate.evidence.shipped.statements import granted
from licencegate.files.tree import Opened

GZIP = b"\x1f\x8b"
_ZLIB = (b"x\x01", b"x\x5e", b"x\x9c", b"x\xda")
_BANNERS = (b"is free software", b"License GPLv", b"License AGPLv")
"""How a program that no table knows states its licence, in its help or its version."""
_WHOLE_TEXTS = (b"Everyone is permitted to copy and distribute verbatim", b"SPDX-License-Identifier")
"""A binary that holds these carries licences as data, so a banner in it may be anybody's."""
_BANNER_BYTES = 1500
_LEAST_COST = 4096
"""Searching a piece takes time even if it is tiny."""
_XZ_MEMORY = 70 << 20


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
    for start, size in sections.string_spans(file, head):
        for at in range(start, start + size, PIECE_BYTES):
            yield file.read(at, min(PIECE_BYTES, start + size - at))


def packed_binary(pieces: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first piece and all the pieces of what is compressed, if that is an executable or a tar file."""
    unpacked = unpack(pieces)
    first = next(unpacked, b"")
    is_wanted = sections.is_executable(first) or first[257:262] == b"ustar"
    return (first, chain([first], unpacked)) if is_wanted else (b"", iter(()))


def unpack(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Gzip, zlib, xz or bzip2, a piece at a time. Nothing for any other bytes."""
    first = next(pieces, b"")
    if first.startswith((GZIP, *_ZLIB)):
        yield from inflate(chain([first], pieces), zlib.MAX_WBITS | 32)
    elif first.startswith((b"\xfd7zXZ", b"BZh")):
        other = bz2.BZ2Decompressor() if first[0] == ord("B") else lzma.LZMADecompressor(memlimit=_XZ_MEMORY)
        try:
            for piece in chain([first], pieces):
                while not other.eof and (unpacked := other.decompress(piece, PIECE_BYTES)):
                    yield unpacked
                    piece = b""
                if other.eof:
                    return
        except (lzma.LZMAError, OSError) as error:
            raise Exhausted from error


def inflate(pieces: Iterable[bytes], window_bits: int) -> Iterator[bytes]:
    inflater = zlib.decompressobj(window_bits)
    try:
        for piece in pieces:
            while not inflater.eof and (unpacked := inflater.decompress(piece, PIECE_BYTES)):
                yield unpacked
                piece = inflater.unconsumed_tail
            if inflater.eof:
                return
    except zlib.error as error:
        raise Exhausted from error
