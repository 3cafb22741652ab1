"""A text as a list of words, with case, accents, punctuation and markup folded away."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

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
# Only real tag names, so that "<not for resale>" is still read.
HTML = re.compile(
    r"</?(?:[abipsu]|h[1-6r]|br|[uod]l|li|d[dt]|em|tt|t[rdh]|div|span|pre|code|strong|font|su[bp]|table|tbody|center|"
    r"blockquote|html|head|body|title|meta|o:p|small|big)(?:\s+[\w:-]+=[^<>]{0,400}+)?\s?/?>",
    re.IGNORECASE,
)
_MARKUP = (
    ("<", HTML),
    ("&", re.compile(r"&(?:#\w{1,6}|[a-zA-Z]{2,8});")),
    ("](", re.compile(r"\]\((?:http|mailto:|#)[^\s()]{0,300}+\)")),
    ("{#", re.compile(r"\{#[\w.-]{1,80}+\}")),
)
_CHUNK = re.compile(r".{1,200}\S*", re.DOTALL)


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


class Folded:
    """The words of a text, and the way back from a word to its place."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Offsets are kept for chunks and not for words, because few words are ever looked up.
        self._chunks: list[str] = _CHUNK.findall(_flatten(text))
        self._offsets = [0, *accumulate(map(len, self._chunks))]
        self._counts = [0]
        words: list[str] = []
        for chunk in self._chunks:
            words += chunk.split()
            self._counts.append(len(words))
        self.words: list[str] = list(map(_SAME_WORD.get, words, words))

    def start_of(self, word: int) -> int:
        if word >= len(self.words):
            return len(self.text)
        chunk = bisect_right(self._counts, word) - 1
        rest = self._chunks[chunk].split(None, word - self._counts[chunk])[-1]
        return self._offsets[chunk + 1] - len(rest)

    def end_of(self, word: int) -> int:
        if word < 0:
            return 0
        chunk = bisect_right(self._counts, word) - 1
        rest = self._chunks[chunk].split(None, word - self._counts[chunk])[-1]
        return self._offsets[chunk + 1] - len(rest) + len(rest.split(None, 1)[0])
