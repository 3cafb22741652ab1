"""Whether a licence found in a package asks for anything more than the package's own."""

from collections.abc import Callable
from functools import cache

from licencegate.licences import categories, kinship, spdx
from licencegate.licences.expression import Expression, Group, Term, is_choice, parse, terms
from licencegate.licences.mentions import UNSETTLED, settle


@cache
def is_mild(name: str) -> bool:
    """Whether a comment that names this licence is not worth reporting. The name may lack its version."""
    licence = settle(name, []) if name.endswith(UNSETTLED) else name
    if name.startswith(("Artistic", "LicenseRef-Artistic", "Ruby", "CC-BY", "GFDL")):
        return not spdx.is_closed(name)
    return categories.demands_little(parse(licence))


def can_fail(licence: str) -> bool:
    return all(spdx.is_gnu(term.licence) or spdx.is_closed(term.licence) for term in terms(parse(licence)))


def has_permissive_branch(licence: Expression) -> bool:
    """Whether it is a choice that leaves a way round its copyleft."""
    ids = [part.licence for part in licence.parts if isinstance(part, Term)] if isinstance(licence, Group) else []
    return is_choice(licence) and any(map(spdx.is_gnu, ids)) and any(map(is_mild, ids))


def repeats(licence: Expression, own: Expression | None) -> bool:
    """For a header. In a package that offers a choice, a header often names just one branch."""
    return own is not None and _is_met(licence, lambda term: any(_covers(mine, term) for mine in terms(own)))


def is_owed(licence: Expression, own: Expression | None) -> bool:
    """For somebody else's library. Every way through the package's own licence has to meet it."""
    if isinstance(own, Group):
        return (all if own.operator == "OR" else any)(is_owed(licence, part) for part in own.parts)
    return own is not None and _is_met(licence, lambda term: _covers(own, term))


def _is_met(licence: Expression, is_covered: Callable[[Term], bool]) -> bool:
    if isinstance(licence, Group):
        return (any if licence.operator == "OR" else all)(_is_met(part, is_covered) for part in licence.parts)
    return is_covered(licence)


def _covers(own: Term, found: Term) -> bool:
    if spdx.is_closed(found.licence):
        # A vendor's own terms have no id to compare.
        return own.licence == found.licence or own.licence == spdx.PROPRIETARY or not spdx.is_identified(own.licence)
    return spdx.family_of(own.licence) == spdx.family_of(found.licence) or kinship.same(own.licence, found.licence)
