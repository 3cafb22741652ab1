"""A text as a list of words, with case, accents, punctuation and markup folded away."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from licencegate.licences.sentences import HTML

_SAME_WORD = {
    "are": "is",
    "them": "it",
    "they": "it",
    "these": "the",
    "this": "the",
    "those": "the",
    "copies": "copy",
    "https": "http",
    "licence": "license",
    "licences": "licenses",
    "licenced": "licensed",
    "acknowledgement": "acknowledgment",
}
_ASCII = bytes(byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32 for byte in range(256))
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_MARKUP = (
    ("<", HTML),
    ("&", re.compile(r"&(?:#\w{1,6}|[a-zA-Z]{2,8});")),
    ("](", re.compile(r"\]\((?:http|mailto:|#)[^\s()]{0,300}+\)")),
    ("{#", re.compile(r"\{#[\w.-]{1,80}+\}")),
)
_LONGEST_CHUNK = 2000
_PIECE = re.compile(r".{1,1000}\S*", re.DOTALL)


@lru_cache(maxsize=4096)
def _letter(character: str) -> str:
    if character == "©":
        return "c"
    return unicodedata.normalize("NFD", character.lower())[0] if character.isalnum() else " "


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _flatten(text: str) -> str:
    """Lower-case words and spaces, each character in its original place."""
    for sign, markup in _MARKUP:
        if sign in text:
            text = markup.sub(blank, text)
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: _letter(match[0]), text)
    return text.replace("(s)", "s  ").replace("(S)", "s  ").encode().translate(_ASCII).decode()


def fold(text: str) -> list[str]:
    words = _flatten(text).split()
    return list(map(_SAME_WORD.get, words, words))


@lru_cache(maxsize=8192)
def _folded_chunk(chunk: str) -> tuple[str, list[str]]:
    """Most paragraphs come again and again, in one bundle and in the next file."""
    flat = _flatten(chunk)
    words = flat.split()
    return flat, list(map(_SAME_WORD.get, words, words))


def _chunks(text: str) -> Iterator[str]:
    for paragraph in text.split("\n\n"):
        if len(paragraph) <= _LONGEST_CHUNK:
            yield paragraph + "  "
        else:
            yield from _PIECE.findall(_flatten(paragraph) + "  ")


class Folded:
    """The words of a text, and the way back from a word to its place."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Offsets are kept for chunks and not for words, because few words are ever looked up.
        self._chunks = list(map(_folded_chunk, _chunks(text)))
        self._offsets = [0, *accumulate([len(flat) for flat, _ in self._chunks])]
        self._counts = [0]
        self.words: list[str] = []
        for _, words in self._chunks:
            self.words += words
            self._counts.append(len(self.words))

    def start_of(self, word: int) -> int:
        return self._span(word)[0] if word < len(self.words) else len(self.text)

    def end_of(self, word: int) -> int:
        return self._span(word)[1] if word >= 0 else 0

    def _span(self, word: int) -> tuple[int, int]:
        chunk = bisect_right(self._counts, word) - 1
        flat = self._chunks[chunk][0]
        if word + 1 == self._counts[chunk + 1]:
            flat = flat.rstrip()
            return self._offsets[chunk] + flat.rfind(" ") + 1, self._offsets[chunk] + len(flat)
        rest = flat.split(None, word - self._counts[chunk])[-1]
        start = self._offsets[chunk + 1] - len(rest)
        return start, start + len(rest.split(None, 1)[0])
