"""Which ids exist, and how they are related."""

import re
from functools import cache
from typing import NamedTuple

PUBLIC_DOMAIN = "LicenseRef-Public-Domain"
PROPRIETARY = "LicenseRef-Proprietary"
UNKNOWN_TERMS = "LicenseRef-Unknown-Terms"
RESTRICTION = "LicenseRef-Restriction"
COMMONS_CLAUSE = "LicenseRef-Commons-Clause"
REF = "LicenseRef-"
LINKING = "AdditionRef-linking-exception"
"""An exception for programs that link the code, in words that have no SPDX id."""
GNU = ("GPL", "LGPL", "AGPL")

SOURCE_AVAILABLE = (
    "CC-BY-NC",
    "CC-BY-ND",
    "BUSL",
    "Elastic",
    "SSPL",
    "PolyForm",
    "FSL",
    "Hippocratic",
    "SUL",
    "NCGL",
    "BSD-3-Clause-No-",
    "ASWF-",
    "C-UDA",
    "CPOL",
)
"""Id prefixes of the listed licences that limit who may use the work, or what for."""

FAMILIES: dict[str, tuple[str, ...]] = {
    "GPL": ("GPL-1.0-only", "GPL-2.0-only", "GPL-3.0-only"),
    "LGPL": ("LGPL-2.0-only", "LGPL-2.1-only", "LGPL-3.0-only"),
    "AGPL": ("AGPL-1.0-only", "AGPL-3.0-only"),
    "BSD": ("0BSD", "BSD-1-Clause", "BSD-2-Clause", "BSD-3-Clause"),
    "AFL": ("AFL-1.1", "AFL-1.2", "AFL-2.0", "AFL-2.1", "AFL-3.0"),
    "Apache": ("Apache-1.1", "Apache-2.0"),
    "APSL": ("APSL-1.0", "APSL-1.1", "APSL-1.2", "APSL-2.0"),
    "Artistic": ("Artistic-1.0", "Artistic-1.0-Perl", "Artistic-1.0-cl8", "Artistic-2.0"),
    "CC-BY": ("CC-BY-2.0", "CC-BY-2.5", "CC-BY-3.0", "CC-BY-4.0"),
    "CC-BY-SA": ("CC-BY-SA-2.0", "CC-BY-SA-2.5", "CC-BY-SA-3.0", "CC-BY-SA-4.0"),
    "CDDL": ("CDDL-1.0", "CDDL-1.1"),
    "EFL": ("EFL-1.0", "EFL-2.0"),
    "EPL": ("EPL-1.0", "EPL-2.0"),
    "EUPL": ("EUPL-1.0", "EUPL-1.1", "EUPL-1.2"),
    "GFDL": ("GFDL-1.1-only", "GFDL-1.2-only", "GFDL-1.3-only"),
    "MPL": ("MPL-1.0", "MPL-1.1", "MPL-2.0"),
    "NPL": ("NPL-1.0", "NPL-1.1"),
    "OFL": ("OFL-1.0", "OFL-1.1"),
    "OSL": ("OSL-1.0", "OSL-1.1", "OSL-2.0", "OSL-2.1", "OSL-3.0"),
    "ZPL": ("ZPL-2.0", "ZPL-2.1"),
}
"""What a name without a version may mean. Such a name is written `LicenseRef-<family>`."""

_GNU = re.compile(r"(?:[AL]?GPL|GFDL)-\d\.\d(?:-(?:no-)?invariants)?", re.IGNORECASE)
_VERSIONED = re.compile(r"(.+?)-(\d+(?:\.\d+)*)([a-z]?)((?:-.+)?)")

_REPLACED = {
    "bsd-2-clause-freebsd": "BSD-2-Clause-Views",
    "bsd-2-clause-netbsd": "BSD-2-Clause",
    "bzip2-1.0.5": "bzip2-1.0.6",
    "nunit": "zlib-acknowledgement",
    "standardml-nj": "SMLNJ",
}
"""Deprecated ids that became another id."""

SPLIT = {
    "ecos-2.0": ("GPL-2.0-or-later", "eCos-exception-2.0"),
    "gpl-2.0-with-autoconf-exception": ("GPL-2.0-only", "Autoconf-exception-2.0"),
    "gpl-2.0-with-bison-exception": ("GPL-2.0-only", "Bison-exception-2.2"),
    "gpl-2.0-with-classpath-exception": ("GPL-2.0-only", "Classpath-exception-2.0"),
    "gpl-2.0-with-font-exception": ("GPL-2.0-only", "Font-exception-2.0"),
    "gpl-2.0-with-gcc-exception": ("GPL-2.0-only", "GCC-exception-2.0"),
    "gpl-3.0-with-autoconf-exception": ("GPL-3.0-only", "Autoconf-exception-3.0"),
    "gpl-3.0-with-gcc-exception": ("GPL-3.0-only", "GCC-exception-3.1"),
    "wxwindows": ("LGPL-2.0-or-later", "WxWindows-exception-3.1"),
}
"""Deprecated ids that became a licence with an exception."""


class _Index(NamedTuple):
    licences: dict[str, str]
    categories: dict[str, str]


@cache
def _index() -> _Index:
    from license_expression import get_license_index

    index = _Index({}, {})
    for row in get_license_index():
        key = row.get("spdx_license_key")
        if key and not key.startswith(REF) and not row.get("is_exception"):
            index.licences[key.lower()], index.categories[key] = key, row.get("category")
    return index


def listed(folded: str) -> str | None:
    """The id with this spelling in lower case. A GNU licence with a bare version is `-only`."""
    return _index().licences.get(f"{folded}-only") or _index().licences.get(folded)


def scancode_category(licence: str) -> str | None:
    return _index().categories.get(licence)


def _newer(expression: str) -> str | None:
    """packaging follows the SPDX list more closely than license-expression does."""
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    try:
        return canonicalize_license_expression(expression)
    except InvalidLicenseExpression:
        return None


@cache
def licence_id(word: str) -> str | None:
    """The current id for an SPDX id in any letter case, with its `+` if it has one."""
    bare = word.removesuffix("+")
    later = bare != word
    folded = bare.lower()
    if not re.fullmatch(r"[a-z0-9.-]+", folded) or folded in SPLIT or folded.startswith(REF.lower()):
        return None
    if _GNU.fullmatch(bare):
        return licence_id(bare + ("-or-later" if later else "-only"))
    found = _REPLACED.get(folded) or listed(folded) or _newer(bare)
    return or_later(found) if found and later else found


@cache
def exception_id(word: str) -> str | None:
    """The id of an SPDX exception, from any letter case."""
    if not re.fullmatch(r"[A-Za-z0-9.-]+", word):
        return None
    found = _newer(f"MIT WITH {word}")
    return found.removeprefix("MIT WITH ") if found else None


def known_ids() -> list[str]:
    """Names to suggest for a misspelt one."""
    return [*_index().licences.values(), *FAMILIES]


def or_later(licence: str) -> str:
    """The grant of this version or any later one."""
    if is_or_later(licence):
        return licence
    return licence.removesuffix("-only") + "-or-later" if licence.endswith("-only") else licence + "+"


def is_or_later(licence: str) -> bool:
    return licence.endswith(("+", "-or-later"))


def only(licence: str) -> str:
    """The version that an or-later grant starts from."""
    if licence.endswith("-or-later"):
        return licence.removesuffix("-or-later") + "-only"
    return licence.removesuffix("+")


@cache
def versions(licence: str) -> tuple[str, ...]:
    """The single versions that a grant offers, oldest first."""
    first = only(licence)
    parts = _VERSIONED.fullmatch(first)
    if not parts or not is_or_later(licence):
        return (first,)

    def order(match: re.Match[str]) -> tuple[list[int], str]:
        return [int(number) for number in match[2].split(".")], match[3]

    others = filter(None, map(_VERSIONED.fullmatch, _index().licences.values()))
    later = [m for m in others if (m[1], m[4]) == (parts[1], parts[4]) and order(m) > order(parts)]
    return (first, *(match[0] for match in sorted(later, key=order)))


def family_members(licence: str) -> tuple[str, ...]:
    """What a vague `LicenseRef-BSD` may mean; nothing for any other id."""
    return FAMILIES.get(licence.removeprefix(REF), ()) if licence.startswith(REF) else ()


def is_identified(licence: str) -> bool:
    return not licence.startswith(REF) or licence in (PUBLIC_DOMAIN, PROPRIETARY) or bool(family_members(licence))


def is_closed(licence: str) -> bool:
    """Whether these terms are known not to be open source."""
    return licence.startswith(SOURCE_AVAILABLE) or licence in (PROPRIETARY, RESTRICTION, COMMONS_CLAUSE)


def family_of(licence: str) -> str:
    """GPL, LGPL or AGPL for any version of one; the id itself for another licence."""
    family, _, version = licence.removeprefix(REF).partition("-")
    return family if family in GNU and version[:1] in "123" else licence


def is_gnu(licence: str) -> bool:
    return family_of(licence) in GNU


def is_unknown_addition(exception: str | None) -> bool:
    return exception is not None and exception.startswith("AdditionRef-") and exception != LINKING
