"""Searching bytes for many strings in one pass."""

from collections.abc import Iterable, Iterator

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from licencegate.evidence.shipped.bounds import PIECE_BYTES

OVERLAP = 128
"""Longer than any string searched for, so that none is lost between two pieces."""


class Search:
    """Of two strings that overlap in the text, only the first is found. Up to 64 strings are several times faster."""

    def __init__(self, strings: Iterable[bytes], *, is_large: bool = False) -> None:
        self._strings = list(dict.fromkeys(strings))
        kind = Implementation.ContiguousNFA if is_large else Implementation.DFA
        self._automaton = BytesAhoCorasick(self._strings, MatchKind.LeftmostFirst, kind)

    def hits(self, data: bytes) -> Iterable[tuple[int, bytes]]:
        """Each offset with its string, in order."""
        if len(data) > PIECE_BYTES:
            return self._in_pieces(data)
        found = self._automaton.find_matches_as_indexes(data)
        return [(at, self._strings[index]) for index, at, _ in found] if found else ()

    def is_in(self, piece: bytes) -> bool:
        return bool(self._automaton.find_matches_as_indexes(piece))

    def _in_pieces(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """A large file can be nothing but hits."""
        for start in range(0, len(data), PIECE_BYTES):
            piece = memoryview(data)[start : start + PIECE_BYTES + OVERLAP]
            for index, at, _ in self._automaton.find_matches_as_indexes(piece):
                if at < PIECE_BYTES:
                    yield start + at, self._strings[index]

    def first_hits(self, data: bytes) -> dict[bytes, int]:
        found: dict[bytes, int] = {}
        for at, string in self.hits(data):
            found.setdefault(string, at)
        return found
