"""Prose, cut into sentences and spelt one way."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from licencegate.licences.budget import Budget

URL, PATH, LICENCE_FILE = "_url_", "_path_", "_file_"
"""What stands in `Sentence.plain` for things whose spelling must not be taken for a licence's name."""


class Sentence(NamedTuple):
    start: int
    end: int
    written: str
    """On one line, without comment marks."""
    plain: str
    """In lower case, without quotes and emphasis, and with the American "license"."""
    words: frozenset[str]
    """The runs of letters in `plain`, to tell quickly which rules can't apply."""
    urls: tuple[str, ...] = ()
    after_rule: bool = False
    """It follows a horizontal rule, or is a Markdown heading."""


_Spellings = tuple[str, str, frozenset[str], tuple[str, ...]]

_MARGIN = " '\"\t\r\f*#/;%!|>=~+_-.\\\u2022\u2500\u2501\u2550"
_RULE = re.compile(r"[-=*_~#\u2500\u2501\u2550](?:[-=*_~#\u2500\u2501\u2550]{2}|(?<==) = =|(?<=^#)#{0,3} [^#]{1,60}$)")
_OPENS_A_LINE = re.compile(
    r"Copyright (?:\([Cc]\)|©|\d)|© ?\d|\([Cc]\) \d|[A-Z][A-Za-z -]{1,24}: |SPDX-|Or\b|Alternatively"
)
_RUNS_ON = re.compile(r"(?i)(?:,|\b(?:the|an?|of|and|or|under|by|to|in|for|is|are|be|not|no|may|with|gnu|public))$")
_IS_PROSE = re.compile(r"\b(?:is|are|be|under|may|must|you|the|of|or|to|with)\b")
_CONTINUES = re.compile(r"(?i)v(?:ersion)?\W{0,2}\d|licen[cs]e(?!d|:)|(?:general )?public|\(")
_FULL_STOP = re.compile(
    r"[.!?](?=[\"') ])(?<!\b[vA-Z]\.)(?<!\b[Vv]er\.)(?<!\b[ei]\.[ge]\.)(?<!\bInc\.)[\"')]? +(?=[^a-z (])(?!Version \d)"
)
# Only real tag names, so that "<not for resale>" is still read.
HTML = re.compile(
    r"</?(?:[abipsu]|h[1-6r]|br|[uod]l|li|d[dt]|em|tt|t[rdh]|div|span|pre|code|strong|font|su[bp]|table|tbody|center|"
    r"blockquote|html|head|body|title|meta|o:p|small|big)(?:\s+[\w:-]+=[^<>]{0,400}+)?\s?/?>",
    re.IGNORECASE,
)
_XML_TAG = re.compile(r"</?[a-z]{2,20}/?>")
_BADGE = re.compile(r"\[?!\[[^\[\]]{0,100}+\][(\[][^\s()\[\]]{0,400}+[)\]](?:\]\([^()]{0,400}+\))?")
_URL = re.compile(
    r"(?:https?://|ftp://|magnet:\?|\bwww\.|\bcommon-licenses/|"
    r"\b(?:opensource|creativecommons|gnu|apache)\.org/)[^\s<>()\[\]\"'`]+"
)
_SIGNS_OF_URL = ("://", "www.", ".org/", "-licenses/", "magnet:")
_LICENCE_FILE = re.compile(
    r"\b(?:(?:LICEN[CS]E|COPYING)[-._](?!\d)[\w.+-]{0,40}\w|[Ll]icen[cs]e[-._][\w.-]{0,40}\.(?:txt|md)|"
    r"[A-Z][\w.]{1,12}[-_.]LICEN[CS]E(?:\.\w+)?|[\w+-][\w.+-]{0,40}\.(?:txt|TXT|md|rst|html))\b"
)
_SIGN_OF_FILE = re.compile(r"\.(?:txt|TXT|md|rst|html)|LICEN|COPYING")
_FILE_NAME = re.compile(r"[\w*-][\w.*-]{0,60}\.(?:[ch]|cc|cpp|hpp|py|go|js|ts|rs|java|css|sh|m4|pl|pm|el)\b\W*")
_SLASHED_NAMES = re.compile(
    r"\W*(?:(?:[al]?gpl|mit|bsd|mpl|apache|x11|isc|zlib|libpng|expat|cddl|epl|asl|artistic|unlicense|cc0|boost|and|or|"
    r"illinois|ncsa|attribution|share|proprietary|confidential|new|revised|modified|simplified|source|free|gnu|linux|"
    r"license|v?\d)[^/]{0,16}(?:/|$)){2,}"
)
_MARKS = bytes.maketrans(b'"*`\\', b"    ")
_ACCENTED = re.compile("[\u00df-\u024f]")
_ONLY_LETTERS = bytes(byte if byte in b"abcdefghijklmnopqrstuvwxyz" else 32 for byte in range(256))
_SHORT_LINE = 48
_LONGEST_SENTENCE = 3000


def sentences(text: str, start: int, end: int, budget: Budget) -> Iterator[Sentence]:
    after_rule = False
    for block in text[start:end].split("\n\n"):
        found, ends_in_rule, steps = _read_block(block)
        budget.spend(steps)
        for first, last, spellings, follows_rule in found:
            yield Sentence(start + first, start + last, *spellings, follows_rule or after_rule)
            after_rule = False
        after_rule |= ends_in_rule
        start += len(block) + 2


@lru_cache(maxsize=4096)
def _read_block(block: str) -> tuple[list[tuple[int, int, _Spellings, bool]], bool, int]:
    """The sentences between two empty lines, whether a horizontal rule ends them, and the steps that it took."""
    budget = Budget()
    budget.spend(5 * block.count("\n") + 10)
    paragraphs, ends_in_rule = _paragraphs(block)
    found = []
    for lines, after_rule in paragraphs:
        joined = " ".join([line for _, line in lines])
        stops = _stops(joined)
        budget.spend(len(joined) + 40 * (len(stops) + 1))
        number = line_start = 0
        for first, last in pairwise([0, *stops, len(joined)]):
            places = []
            for at in (first, first + len(joined[first:last].rstrip())):
                while number + 1 < len(lines) and at > line_start + len(lines[number][1]):
                    line_start += len(lines[number][1]) + 1
                    number += 1
                places.append(lines[number][0] + at - line_start)
            found.append((places[0], places[1], _spellings(joined[first:last]), after_rule and not first))
    return found, ends_in_rule, budget.spent


def _stops(paragraph: str) -> list[int]:
    """Where sentences end. One that never does is cut, which bounds the work of every rule."""
    ends = [stop.end() for stop in _FULL_STOP.finditer(paragraph)]
    if len(paragraph) <= _LONGEST_SENTENCE:
        return ends
    spans = zip([0, *ends], [*ends, len(paragraph)], strict=True)
    return [at for first, last in spans for at in range(first, last, _LONGEST_SENTENCE)][1:]


def _paragraphs(block: str) -> tuple[list[tuple[list[tuple[int, str]], bool]], bool]:
    """Lines that run on from one another, each with its offset; and whether a horizontal rule is left over."""
    found = []
    start = 0
    lines: list[tuple[int, str]] = []
    after_rule = False
    for whole in block.split("\n"):
        line = whole.lstrip(_MARGIN)
        offset = start + len(whole) - len(line)
        start += len(whole) + 1
        line = line.rstrip().removesuffix("*/").removesuffix('\\n"').rstrip(" \t*#|")
        if lines and (not line or _breaks(lines[-1][1], line, len(lines) == 1)):
            found.append((lines, after_rule))
            lines, after_rule = [], False
        if not lines and _RULE.search(whole):
            after_rule = True
        if line:
            lines.append((offset, line))
    if lines:
        return [*found, (lines, after_rule)], False
    return found, after_rule


def _breaks(previous: str, line: str, is_second: bool) -> bool:
    if _OPENS_A_LINE.match(line):
        return True
    if previous.isupper() and line.isupper() and " " in previous:
        return False
    is_heading = is_second and len(previous) < _SHORT_LINE and not _IS_PROSE.search(previous)
    stands_alone = is_heading or _OPENS_A_LINE.match(previous)
    return bool(
        stands_alone and line[0].isupper() and not _RUNS_ON.search(previous[-9:]) and not _CONTINUES.match(line)
    )


def sentence(written: str) -> Sentence:
    return Sentence(0, 0, *_spellings(written))


@lru_cache(maxsize=4096)
def _spellings(written: str) -> _Spellings:
    if "<" in written:
        written = _XML_TAG.sub(" ", HTML.sub(" ", written).replace("<license>", "License: "))
    if "![" in written:
        written = _BADGE.sub(" ", written)
    text, urls = written, []
    if any(map(text.__contains__, _SIGNS_OF_URL)):
        urls = _URL.findall(text)
        text = _URL.sub(" \0 ", text)
    if _SIGN_OF_FILE.search(text):
        text = _LICENCE_FILE.sub("\x01", text)
    text = text.encode(errors="replace").translate(_MARKS).decode().lower()
    if not text.isascii():
        text = _ACCENTED.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], text.replace("ß", "ss"))
    tokens = text.replace("licenc", "licens").split()
    if "/" in text or "." in text[:-1]:
        tokens = [PATH if ("/" in token or "." in token[:-1]) and _is_path(token) else token for token in tokens]
    plain = " ".join(tokens)
    if "_" in plain:
        plain = " ".join(token if token == PATH else token.strip("_").replace("_", "-") for token in plain.split())
    plain = plain.replace("\0", URL).replace("\x01", LICENCE_FILE)
    return (
        written.strip(),
        plain,
        frozenset(plain.encode(errors="replace").translate(_ONLY_LETTERS).decode().split()),
        tuple(urls),
    )


def _is_path(token: str) -> bool:
    if "\x01" in token:
        return False
    if "/" in token:
        return len(token) > 1 and not (len(token) < 60 and _SLASHED_NAMES.fullmatch(token))
    return bool(_FILE_NAME.fullmatch(token.lstrip("([")))
