"""How demanding a licence is. The source is ScanCode's LicenseDB, which license-expression ships."""

import re
from functools import cache

from licencegate.licences import spdx
from licencegate.licences.expression import Expression, Term
from licencegate.model import CATEGORIES, Category

_FROM_SCANCODE: dict[str, Category] = {
    "Public Domain": "public-domain",
    "Permissive": "permissive",
    "Copyleft Limited": "weak-copyleft",
    "Copyleft": "strong-copyleft",
    "Commercial": "not-open",
    "Free Restricted": "not-open",
    "Non-Commercial": "not-open",
    "Proprietary Free": "not-open",
    "Source-available": "not-open",
}
# Tried first. ScanCode has no category for duties that hosting brings, and differs from the licence's text on a few.
_OURS: dict[Category, str] = {
    "public-domain": spdx.PUBLIC_DOMAIN,
    "permissive": "Qhull|HPND-export2?-US.*",
    "weak-copyleft": "CECILL-C|ErlPL-.*|SISSL.*|MPL-.*",
    "strong-copyleft": r"CECILL-[12].*",
    "network-copyleft": "(?:AGPL|APSL|CAL|CPAL|EUPL|NPOSL|OSL|Parity|RPL|RPSL|Watcom)-.*",
    "not-open": "JSON|Aladdin",
}
_NOT_ABOUT_LINKING = re.compile("openssl|stunnel|foss|gpl-cc|qt-gpl|asterisk|additionref", re.IGNORECASE)
"""Exceptions that free one named library, or only open-source programs, and not any program that links the code."""


@cache
def of_licence(licence: str) -> Category:
    """A vague name, such as `LicenseRef-BSD`, has the most demanding category in its family."""
    if members := spdx.family_members(licence):
        return max(map(of_licence, members), key=CATEGORIES.index)
    if spdx.is_closed(licence):
        return "not-open"
    ours = (category for category, pattern in _OURS.items() if re.fullmatch(pattern, licence))
    return next(ours, None) or _FROM_SCANCODE.get(spdx.scancode_category(spdx.only(licence)) or "", "unknown")


def of_expression(expression: Expression) -> Category:
    """The most demanding category of any licence in it."""
    if not isinstance(expression, Term):
        return max(map(of_expression, expression.parts), key=CATEGORIES.index)
    category = of_licence(expression.licence)
    return "weak-copyleft" if category == "strong-copyleft" and _frees_linking(expression) else category


def demands_little(expression: Expression) -> bool:
    return of_expression(expression) in ("public-domain", "permissive")


def binds_the_package(expression: Expression, *, links_statically: bool) -> bool:
    """Whether shipping code under this licence puts terms on the whole package, whichever way a choice is taken."""
    if not isinstance(expression, Term):
        parts = (binds_the_package(part, links_statically=links_statically) for part in expression.parts)
        return all(parts) if expression.operator == "OR" else any(parts)
    family = spdx.family_of(expression.licence)
    if family in ("GPL", "AGPL") or (family == "LGPL" and links_statically):
        return not _frees_linking(expression)
    return of_licence(expression.licence) == "not-open"


def _frees_linking(term: Term) -> bool:
    return term.exception == spdx.LINKING or not (term.exception is None or _NOT_ABOUT_LINKING.search(term.exception))
