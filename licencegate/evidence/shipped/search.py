"""Searching bytes for many strings in one pass."""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from licencegate.evidence.shipped.bounds import PIECE_BYTES

OVERLAP = 128
"""Longer than any string searched for, so that none is lost between two pieces."""
_MOST_IN_ONE_PASS = 64
"""The library compares up to this many strings with many bytes at once, which is several times faster."""
_GROUPS = 16


class Search:
    """Of two strings that overlap in the text, only the first may be found. It is quickest if their starts are rare."""

    def __init__(self, strings: Iterable[bytes], *, is_large: bool = False) -> None:
        distinct = sorted(set(strings))
        passes = -(-len(distinct) // _MOST_IN_ONE_PASS)
        kind = Implementation.ContiguousNFA if is_large else Implementation.DFA
        self._passes = [
            (BytesAhoCorasick(some, MatchKind.LeftmostFirst, kind).find_matches_as_indexes, some)
            for some in ([distinct] if is_large else map(_dealt, _in_parts(distinct, passes)))
        ]

    def hits(self, data: bytes) -> Iterable[tuple[int, bytes]]:
        """Each offset with its string, in order."""
        return self._in_pieces(data) if len(data) > PIECE_BYTES else self._in(data)

    def _in(self, piece: bytes | memoryview) -> list[tuple[int, bytes]]:
        return sorted([(at, some[index]) for find, some in self._passes for index, at, _ in find(piece)])

    def _in_pieces(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """A large file can be nothing but hits."""
        for start in range(0, len(data), PIECE_BYTES):
            found = self._in(memoryview(data)[start : start + PIECE_BYTES + OVERLAP])
            yield from ((start + at, string) for at, string in found if at < PIECE_BYTES)

    def first_hits(self, data: bytes) -> dict[bytes, int]:
        found: dict[bytes, int] = {}
        for at, string in self.hits(data):
            found.setdefault(string, at)
        return found

    def tests(self) -> list[Callable[[bytes], object]]:
        """One of them gives something true for bytes that hold a string. They spare a hot loop all other calls."""
        return [find for find, _ in self._passes]


def _in_parts(strings: list[bytes], count: int) -> list[list[bytes]]:
    return [strings[at * len(strings) // count : (at + 1) * len(strings) // count] for at in range(count)]


def _dealt(strings: list[bytes]) -> list[bytes]:
    """The library deals strings into groups in turn. It has fewer false starts if those of a group begin alike."""
    groups = sorted(_in_parts(strings, _GROUPS), key=len, reverse=True)
    return [string for row in zip_longest(*groups) for string in row if string]
