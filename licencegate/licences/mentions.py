"""Finds the licences that a text names, with their versions. Declarations, licence files and comments all use it."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from licencegate.licences import spdx
from licencegate.licences.sentences import Sentence, sentence
from licencegate.licences.tables import WordingTable, compiled, data, pattern, rows, wordings

TABLE = "licences/names.toml"
UNSETTLED = "?"
"""Ends a name that has no version yet, such as `GPL?`."""


class Name(NamedTuple):
    stem: str
    """An id, or the part of one before its version."""
    ambiguous: bool = False
    """A project or an institution has this name too."""


def names_table(*tables: str) -> WordingTable[Name]:
    return WordingTable(
        (triggers, rf"(?<![a-z0-9])(?:{wording})(?![a-uw-z]|v[a-z])", Name(*name))
        for table in tables
        for triggers, wording, *name in rows(TABLE, table)
    )


NAMES = names_table("names")
EXCEPTIONS = wordings("exceptions", TABLE)
_ADDRESSES = rows(TABLE, "addresses")
_UNVERSIONED: dict[str, str] = data(TABLE)["unversioned"]
_KIN = {"PSF": ("Python-2", "PSF-"), "BSD": ("BSD-1", "BSD-2", "BSD-3", "BSD-4", "0BSD")}
"""Prefixes of the ids that can settle a name without a version, where that is not the name itself."""


class Mention(NamedTuple):
    licence: str
    start: int
    end: int
    ambiguous: bool = False


OR_LATER = pattern("or_later", TABLE)
_CALLED_A_LICENCE = pattern("called_a_licence", TABLE)
_ID = re.compile(r"(?<![\w.-])[a-z][a-z0-9]*(?:-[a-z0-9]+(?:\.\d+[a-z]?)*)+\+?")
_SPELT = {"two": "2", "three": "3", "2 1": "2.1"}
_MISNUMBERED = {"GPL-2.1": "LGPL-2.1-only", "LGPL-1": "LGPL-2.0-only", "AGPL-2": "AGPL-3.0-only"}


def mentions(said: Sentence) -> tuple[Mention, ...]:
    if "-" not in said.plain and NAMES.triggers.isdisjoint(said.words):
        return ()
    return _mentions(said.plain, said.words)


@lru_cache(maxsize=4096)
def _mentions(text: str, words: frozenset[str]) -> tuple[Mention, ...]:
    taken = bytearray(len(text))
    found: list[Mention] = []

    def add(mention: Mention) -> None:
        found.append(mention)
        taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)

    if "-" in text:
        for word in _ID.finditer(text):
            licence = spdx.listed(word[0].removesuffix("+").removesuffix("-or-later"))
            if licence and not (licence.endswith("-only") and word[0][-1].isdigit()):
                add(Mention(spdx.or_later(licence) if word[0].endswith(("+", "-later")) else licence, *word.span()))
    for match, name in NAMES.matches(text, words):
        if not taken[match.start()] and not taken[match.end() - 1]:
            add(_with_version(text, match, name))
    return tuple(sorted(found, key=lambda mention: mention.start))


@cache
def has_versions(stem: str) -> bool:
    return not (spdx.listed(stem.lower()) or " " in stem or stem.startswith(spdx.REF))


def numbered(stem: str, number: str) -> str | None:
    """The id of one version of a licence."""
    number = _SPELT.get(number, number)
    spellings = (number, f"{number}.0", f"{number}.0.0", ".".join(number), number.removesuffix(".0"))
    return next(filter(None, (spdx.listed(f"{stem}-{spelling}".lower()) for spelling in spellings)), None)


def _numbered(stem: str, number: str) -> str | None:
    """Prose may give a version that only a sister licence has."""
    return numbered(stem, number) or _MISNUMBERED.get(f"{stem}-{_SPELT.get(number, number).removesuffix('.0')}")


def _with_version(text: str, match: re.Match[str], name: Name) -> Mention:
    start, end = match.span()
    ambiguous = name.ambiguous and not _CALLED_A_LICENCE.match(text, end) and not match[0].endswith("license")
    if not has_versions(name.stem):
        return Mention(name.stem, start, end, ambiguous)
    licence, later = None, False
    if (after := pattern("version_after", TABLE).match(text, end)) and (licence := _numbered(name.stem, after[1])):
        end, later = after.end(), ">=" in after[0]
        ambiguous = ambiguous and not _CALLED_A_LICENCE.match(text, end) and name.stem != "Apache"
    elif before := pattern("version_before", TABLE).search(text, max(0, start - 80), start):
        licence, later = _numbered(name.stem, before[1]), bool(OR_LATER.search(before[2]))
        second = pattern("second_version", TABLE).match(before[2])
        if licence and second and (other := _numbered(name.stem, second[1])):
            return Mention(f"{licence} OR {other}", start, end)
    elif name.stem.endswith("GPL") and (shared := pattern("shared_version", TABLE).match(text, end)):
        licence = _numbered(name.stem, shared[1])
    elif name.stem.endswith("GPL") and (far := pattern("far_version", TABLE).match(text, end)):
        licence, end = _numbered(name.stem, far[1]), far.end()
    if licence is None:
        return Mention(name.stem + UNSETTLED, start, end, ambiguous)
    if more := pattern("later_after", TABLE).match(text, end):
        end, later = more.end(), True
    elif (second := pattern("second_version", TABLE).match(text, end)) and (other := _numbered(name.stem, second[1])):
        return Mention(f"{licence} OR {other}", start, second.end())
    return Mention(spdx.or_later(licence) if later and licence.endswith("-only") else licence, start, end, ambiguous)


@lru_cache(maxsize=1024)
def addressed(url: str) -> str | None:
    """The licence whose text is at an address."""
    folded = url.lower()[:300]
    if any(
        sign in folded for sign in ("licen", "creativecommons", "gpl", "copyleft", "mpl/", "epl", "edl", "wtfpl", "cc0")
    ):
        for address, name in _ADDRESSES:
            if match := compiled(address).search(folded):
                spelt = match.expand(name)
                named = mentions(sentence(spelt))
                return named[0].licence if named else spdx.listed(spelt)
    return None


@cache
def stem_of(licence: str) -> str:
    """What all the versions of a licence have in common."""
    return compiled(r"-\d.*|\?$").sub("", licence)


def settle(name: str, nearby: list[str]) -> str:
    """What a name without a version means, given the other licences in the file with the likeliest first."""
    stem = name.removesuffix(UNSETTLED)
    starts = _KIN.get(stem) or tuple(f"{stem}-{digit}" for digit in "12345")
    vague = spdx.REF + stem if stem in spdx.FAMILIES else spdx.UNKNOWN_TERMS
    return next((licence for licence in nearby if licence.startswith(starts)), _UNVERSIONED.get(stem, vague))
