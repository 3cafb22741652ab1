"""Finds the licences that a text names, with their versions. Declarations, licence files and comments all use it."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from licencegate.licences import spdx
from licencegate.licences.sentences import Sentence, sentence
from licencegate.licences.tables import WordingTable, compiled, data, rows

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
EXCEPTIONS = WordingTable((triggers, wording, ids) for triggers, wording, *ids in rows(TABLE, "exceptions"))
_ADDRESSES = rows(TABLE, "addresses")
_UNVERSIONED: dict[str, str] = data(TABLE)["unversioned"]
_KIN = {"PSF": ("Python-2", "PSF-"), "BSD": ("BSD-1", "BSD-2", "BSD-3", "BSD-4", "0BSD")}
"""Prefixes of the ids that can settle a name without a version, where that is not the name itself."""


class Mention(NamedTuple):
    licence: str
    start: int
    end: int
    ambiguous: bool = False


# "2 1" is 2.1 with its full stop lost. No other version is read so, as a second digit may number a clause.
_NUMBER = r"(2 1(?![.)] \w)|\d(?:\.?\d){0,2}[a-c]?|two|three)(?![\w]|\.\d|-bit|-clause)"
_ASIDE = r"(?:\((?:the )?[a-z ]{2,14}\)|\[\w*\]|\(\s?_url_\s?\))"
_PUBLISHER = r"(?:as )?published by (?:the )?(?:free software foundation|fsf)(?:'s|,? inc\.?)?(?: \(fsf\))?"
_VERSION_AFTER = (
    rf"(?:[- ]?licenses?)?(?:[ ,\]]{{0,2}}{_ASIDE})?(?:[ ,;]{{1,2}}{_PUBLISHER})?"
    rf"(?:[-\s,;:.(\]]{{0,4}}(?:either |only |in |under |using )?(?:versions?|ver\.?|v\.?|revision|>=) ?|"
    rf"[-\s,(]{{0,2}}){_NUMBER}"
)
_VERSION_BEFORE = rf"(?:version |\bv\.? ?){_NUMBER}(.{{0,56}}?) of (?:the )?$"
_FAR_VERSION = rf"(?:(?!licens|gpl).){{0,140}}?\bversion {_NUMBER}(?= of (?:the )?license|,? or \(?(?:at|any))"
_SHARED_VERSION = rf" (?:or|and) (?:the )?(?:gnu )?[al]?gpl,? version {_NUMBER}"
_OR_LATER = (
    r"(?:or|and)[-\s,(]{1,3}(?:at (?:your|the \w+'?s) (?:option|choice|discretion)[\s,)]{1,3})?(?:\(?any\)? |a |all )?"
    r"(?:later|newer|higher|greater|above|subsequent)\b(?: versions?)?"
)
_LATER_AFTER = (
    rf"\+|(?:[-\s,;(]{{1,3}}(?:of the (?:named )?license|dated \w+,? \d+|{_PUBLISHER}|license|\([^()]{{1,40}}\)))"
    rf"{{0,3}}[-\s,;(]{{1,3}}{_OR_LATER}"
)
OR_LATER = re.compile(_OR_LATER)
_SECOND_VERSION = rf"(?: of the license)?,? or,? (?:\(?at your option\)?,? )?(?:version |v)?{_NUMBER}"
_CALLED_A_LICENCE = re.compile(r"[\])]?(?:[- ](?:style|like|type|open[- ]source|software|based)\)?)?[- ]licens")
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
    if (after := compiled(_VERSION_AFTER).match(text, end)) and (licence := _numbered(name.stem, after[1])):
        end, later = after.end(), ">=" in after[0]
        ambiguous = ambiguous and not _CALLED_A_LICENCE.match(text, end) and name.stem != "Apache"
    elif before := compiled(_VERSION_BEFORE).search(text, max(0, start - 80), start):
        licence, later = _numbered(name.stem, before[1]), bool(OR_LATER.search(before[2]))
        second = compiled(_SECOND_VERSION).match(before[2])
        if licence and second and (other := _numbered(name.stem, second[1])):
            return Mention(f"{licence} OR {other}", start, end)
    elif name.stem.endswith("GPL") and (shared := compiled(_SHARED_VERSION).match(text, end)):
        licence = _numbered(name.stem, shared[1])
    elif name.stem.endswith("GPL") and (far := compiled(_FAR_VERSION).match(text, end)):
        licence, end = _numbered(name.stem, far[1]), far.end()
    if licence is None:
        return Mention(name.stem + UNSETTLED, start, end, ambiguous)
    if more := compiled(_LATER_AFTER).match(text, end):
        end, later = more.end(), True
    elif (second := compiled(_SECOND_VERSION).match(text, end)) and (other := _numbered(name.stem, second[1])):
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
