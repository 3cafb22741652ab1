"""Which licences are near enough to stand for one another."""

import re
from functools import cache

from licencegate.licences import spdx

_TWINS = (
    {"MIT", "MIT-0", "X11"},
    {*spdx.FAMILIES["BSD"], "BSD-2-Clause-Views", "BSD-2-Clause-first-lines"},
    {"PSF-2.0", "Python-2.0", "Python-2.0.1", "CNRI-Python"},
    {"HPND", "HPND-sell-variant", "MIT-CMU"},
    {"MPL-2.0", "MPL-2.0-no-copyleft-exception"},
    {"OFL-1.1", "OFL-1.1-RFN", "OFL-1.1-no-RFN"},
    {"Artistic-1.0", "Artistic-1.0-Perl", "Artistic-1.0-cl8"},
    {"ZPL-2.0", "ZPL-2.1"},
    {"LGPL-2.0-only", "LGPL-2.1-only"},
)
"""Licences with nearly the same terms: a text of one bears out a declaration of another."""
_NAMESAKES = (
    ("BSD", "0BSD"),
    ("MIT", "X11", "ISC", "HPND", "0BSD"),
    ("PSF", "Python", "CNRI"),
    ("Artistic",),
    ("libpng", "Libpng"),
)
"""Id prefixes of licences that authors put under one title, though their terms may differ."""
_DEDICATIONS = {"Unlicense", "CC0-1.0", "CC-PDDC", "CC-PDM-1.0", "blessing"}
_LIKENESS = re.compile(r"LicenseRef-.*-(?:like|style|derived|based|ish|compatible)\b.*", re.IGNORECASE)


@cache
def is_vague(licence: str) -> bool:
    """Whether a licence text could say more exactly what this name means."""
    return bool(spdx.family_members(licence) or licence == spdx.PUBLIC_DOMAIN or _LIKENESS.fullmatch(licence))


def settles(found: str, vague: str) -> bool:
    """Whether `found` is a licence that the vague name can have meant."""
    if found.startswith(spdx.REF):
        return False
    if vague == spdx.PUBLIC_DOMAIN:
        return found in _DEDICATIONS
    if members := spdx.family_members(vague):
        # The BSD family leaves out the variants with further conditions, yet a bare "BSD" can mean them.
        return found in members or found.startswith(vague.removeprefix(spdx.REF) + "-")
    return bool(_LIKENESS.fullmatch(vague))


def same(one: str, other: str) -> bool:
    """Whether two names are one licence, give or take a near twin."""
    one, other = spdx.only(one), spdx.only(other)
    return (
        one == other
        or any(one in twins and other in twins for twins in _TWINS)
        or settles(one, other)
        or settles(other, one)
    )


def share_a_name(title: str, text: str) -> bool:
    return any(title.startswith(prefixes) and text.startswith(prefixes) for prefixes in _NAMESAKES)


@cache
def supports(found: str, declared: str) -> bool:
    """Whether a text of `found` bears out a declaration."""
    if same(found, declared) or spdx.only(found) in spdx.versions(declared):
        return True
    if found == spdx.UNKNOWN_TERMS:
        # A vendor's own terms are what "proprietary" stands for.
        return declared == spdx.PROPRIETARY
    text, name = spdx.family_of(found), spdx.family_of(declared)
    return text == name or (text, name) == ("GPL", "LGPL") or (found.startswith("GFDL") and "GFDL" in declared)
