"""Tells whether a sentence is harmless paperwork: a notice, a title, a credit, a pointer or a disclaimer.

Every word of it has to be accounted for, as a name or as one of the words of its kind.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from licencegate.licences.mentions import NAMES
from licencegate.licences.sentences import Sentence
from licencegate.licences.tables import vocabulary, wordings
from licencegate.licences.texts.folding import fold

STANDARD = os.path.join(os.path.dirname(__file__), "standard_sentences.txt")
HOLDER = "Copyright 2000 X"
"""Stands in for a plain copyright line."""

_VERBS, LOADED = vocabulary("verbs"), vocabulary("loaded")
_BEFORE_A_NAME, _AFTER_A_NAME = vocabulary("before_a_name"), vocabulary("after_a_name")
_PHRASES, _TERMS = wordings("set_phrases"), wordings("plain_worded_terms")
_REMARKS, _BINDING = wordings("remarks"), (LOADED | vocabulary("binding")) - {"you", "your"}
_TITLE = re.compile(r"[\w.@/-]+ -{1,2} \w")
_PART = re.compile(r"^(?!.*://)(?:(?:[^/]*/){3}|[^:]+:[^:]+:(?:\w+:)?\d)")
_PAPERWORK = vocabulary("verbs", "common", "credits")
_KINDS = (
    (re.compile(r"warrant|liab|\bas is\b|responsib|own risk"), _PAPERWORK | vocabulary("disclaimers")),
    (re.compile(r"endorse|promote|advertising|(?:notices?|disclaimer)\b"), vocabulary("verbs", "common", "conditions")),
)
"""The sign of each kind of clause, and the words that it may use."""

_SUBJECT = re.compile(
    r"licen[sc]|copyright|\(c\)|©|rights reserved|author|contribut|\bsee\b|\bby\b|\bfrom\b|based on|\bfork|"
    r"part of|project lead|public domain|under the$|\bown|bundle|includes|appl(?:y|ies) to|derivative|contains|"
    r"except according to|trademarks? of|://|@|\b(?:19|20)\d\d\b"
)
"""A whole sentence has to be about one of these. A title or a list of names need not."""

_ADDRESS = re.compile(
    r"\]\([^()\s]*\)|(?<![\w.+-])[\w.+-]*(?:://|@|www\.|mailto:)[^\s<>]+|<[^<>]{0,30}\bat\b[^<>]{0,30}>|&#?\w{2,8};"
)
_SIGN_OF_ADDRESS = re.compile(r"[/@<&\]]|www")
_TOKEN = re.compile(r"([\W_]*+)([^\W_]+(?:[-./_*+]+[^\W_]+)*/?)")
"""A word, with what separates it from the one before."""
_HOLDERS = re.compile(r"(?i)copyright|\(c\)|©|^\W*(?:by|authors?)\b")
_YEAR = re.compile(r"0$|(?:19|20)\d\d")
"""Or the 0 that stands for an address."""
_PROPER_NAME = re.compile(r"[A-Z]+[a-z]")
_LONG_SENTENCE = 8
_ALSO_NAMES = ("May", "Nor", "Per", "You")
_LETTERS = re.compile(r"[^\W\d_]+")
_ONLY_LETTERS = bytes(byte if chr(byte).isalpha() else 32 for byte in range(256))
_LIKE_A_PATH = re.compile(r"\w\.\w|_|/.*/|^/|/$")
_DIGIT = re.compile(r"\d")
_YEAR_OR_VERSION = re.compile(
    r"(?i)(?=[\dv])(?:\b(?:19|20)\d\d(?:-\d\d)*\b|\b(?:version |v)\d[\d.]*|(?<![$€£\d.])\d+(?:\.\d+)+)"
)
_COPYRIGHT_LINE = re.compile(r"Copyright (?=[(©\dA-Z])(.{1,160})(?=\n(?:\s*\n|Copyright |All rights))")
_HOLDER_WORDS = frozenset(["c", "and", "the", "other", "contributors", "authors", "present", "rights", "reserved"])
_NO_HOLDER = NAMES.triggers | LOADED | _VERBS | {"under", "domain", "party", "from", "commons", "spdx"}
_SHORT_FILE = 12_000
_LONGEST_NAME = 24
_SPARE_NAMES = 2
"""How many words of a sentence may be taken for names because of their place alone."""


def _letters(text: str) -> list[str]:
    """Its runs of letters. The table is several times quicker than the pattern."""
    return text.encode().translate(_ONLY_LETTERS).decode().split() if text.isascii() else _LETTERS.findall(text)


def digest(text: str) -> str:
    """The same for a text whose spacing, punctuation, years or version numbers have changed."""
    text = " ".join(text.split())
    words = fold(_YEAR_OR_VERSION.sub(" ", text) if _DIGIT.search(text) else text)
    return hashlib.sha256("".join(words).encode()).hexdigest()[:12]


@cache
def _standard() -> frozenset[str]:
    with open(STANDARD, encoding="ascii") as file:
        return frozenset(word for line in file for word in line.partition("#")[0].split())


@lru_cache(maxsize=4096)
def is_standard(written: str) -> bool:
    """Whether it is a sentence of a well-known preface or appendix, such as the history in CPython's licence."""
    return sentence_digest(written) in _standard()


def sentence_digest(written: str) -> str:
    """Projects put their own names into a standard sentence, so those are left out of a long one."""
    words = _without_addresses(written).split()
    kept = [word for word in words if word != "0" and (word.lower() in LOADED or not _PROPER_NAME.match(word))]
    return digest(" ".join(kept if sum(map(str.islower, kept)) >= _LONG_SENTENCE else words))


def _without_addresses(text: str) -> str:
    return _ADDRESS.sub(" 0 ", text) if _SIGN_OF_ADDRESS.search(text) else text


def without_holders(text: str) -> str:
    """A short text with one stand-in for each line that names a copyright holder and says nothing else."""

    def stand_in(line: re.Match[str]) -> str:
        written = _letters(_without_addresses(line[1]))
        has_only_names = not line[1].isupper() and all(w[0].isupper() or w in _HOLDER_WORDS for w in written)
        is_plain = has_only_names and _NO_HOLDER.isdisjoint(map(str.lower, written)) and "icen" not in line[1].lower()
        return HOLDER if is_plain else line[0]

    return _COPYRIGHT_LINE.sub(stand_in, text.rstrip()) if len(text) < _SHORT_FILE else text


@lru_cache(maxsize=4096)
def is_paperwork(written: str, known: frozenset[str]) -> bool:
    """`known` holds the words of the licences' names in the sentence."""
    text = " ".join(_without_addresses(written).replace("icenc", "icens").replace("ICENC", "ICENS").split())
    lower = text.lower()
    words = frozenset(_letters(lower))
    if _TERMS.first(lower, words):
        return False
    if len(lower) == len(text):
        for match, _ in _PHRASES.matches(lower, words):
            text = text[: match.start()] + "0".center(len(match[0])) + text[match.end() :]
    is_whole = not _VERBS.isdisjoint(words) or (written.endswith((".", "!")) and not written.istitle())
    is_whole &= not written.endswith(":")
    has_a_subject = known or not words or not is_whole or _SUBJECT.search(written.lower())
    if has_a_subject and not any(strange_words(text, _PAPERWORK, known)):
        return True
    return any(sign.search(lower) and not any(strange_words(text, own, known)) for sign, own in _KINDS)


def is_remark(said: Sentence) -> bool:
    """Whether a sentence that nothing explains plainly sets no terms: a title, thanks, history or a list of parts."""
    kinds = [match for match, _ in _REMARKS.matches(said.plain, said.words)]
    if not kinds and not _is_title(said) and not _is_list(said):
        return False
    rest = said.plain
    for match in kinds:
        rest = rest.replace(match[0], " ")
    return _BINDING.isdisjoint(_letters(rest)) and not _TERMS.first(rest, said.words)


def _is_title(said: Sentence) -> bool:
    """Such as "knob - A parser of dates"."""
    return said.words.isdisjoint(_VERBS | {"use", "license", "licensed"}) and bool(_TITLE.match(said.plain))


def _is_list(said: Sentence) -> bool:
    """Of paths or of coordinates such as `org.example:knob:1.2`, after one name at most."""
    tokens = said.written.split()
    is_all_parts = bool(tokens) and all(map(_PART.search, tokens[1:] or tokens))
    return is_all_parts and _BINDING.isdisjoint(_letters(said.written.lower()))


def strange_words(text: str, usual: frozenset[str], known: frozenset[str], previous: str = "the") -> Iterator[str]:
    """The words that are neither usual, nor known, nor names. `previous` is the word before the text."""
    words = set(_letters(text.lower()))
    verbs = words & _VERBS
    # Where every word has a capital, a capital no longer marks a name.
    is_shouted = text.isupper() or (bool(verbs) and text.istitle())
    doubtful = words.difference(usual, known)
    if not is_shouted and LOADED.isdisjoint(doubtful) and doubtful.isdisjoint(_letters(text)):
        return
    tokens = _TOKEN.findall(text)
    lists_holders = not verbs and bool(_HOLDERS.search(text))
    spare = _SPARE_NAMES
    for (gap, token), (after, following) in pairwise([*tokens, (text[-2:].strip("."), "")]):
        word = token.lower()
        parts = [] if word in usual else [p for p in _letters(word) if p not in usual and p not in known]
        if parts and not _LIKE_A_PATH.search(gap[-1:] + word) and not (token in _ALSO_NAMES and gap):
            if not LOADED.isdisjoint(parts):
                yield word
            elif token.isalpha() and len(word) > 1 - (not word.isascii()) and (word == token or is_shouted):
                follows_a_holder = _YEAR.match(previous) or not (previous.isdigit() or gap.strip(" ([<`\"':©"))
                has_a_names_place = (
                    previous in _BEFORE_A_NAME
                    or following.lower() in _AFTER_A_NAME
                    or (lists_holders and follows_a_holder)
                    or gap[-1:] + after[:1] in ("()", "``")
                    or (after.startswith(",") and not verbs and not text.endswith("."))
                    or (is_shouted and not verbs and not text.endswith("."))
                )
                spare -= 1
                if not has_a_names_place or spare < 0 or len(word) > (_LONGEST_NAME if word.isascii() else 4):
                    yield word
        previous = word
