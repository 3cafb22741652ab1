"""Decides what terms with no SPDX id come to, beside whatever else the file holds."""

from bisect import bisect_right
from dataclasses import replace

from licencegate.licences import spdx
from licencegate.licences.expression import Term, terms
from licencegate.licences.texts.claims import Claim
from licencegate.licences.texts.name_table import UNKNOWN_TERMS
from licencegate.licences.texts.rider_table import RESTRICTION, SELF_RESTRICTING

_RIDER, _PROPRIETARY, _DEDICATION = Term(RESTRICTION), Term(spdx.PROPRIETARY), Term(spdx.PUBLIC_DOMAIN)
_NEAR = 600


def with_nameless(claims: list[Claim], nameless: list[Claim]) -> list[Claim]:
    """`nameless` holds the dedications to the public domain and the sentences that sound like a licence."""
    licences = [claim for claim in claims if claim.kind != "restriction"]
    found = _beside_licences(claims, licences, nameless) if licences else _alone(claims, nameless)
    return sorted(found, key=lambda claim: claim.start)


def _beside_licences(claims: list[Claim], licences: list[Claim], nameless: list[Claim]) -> list[Claim]:
    if all(term.licence.startswith(SELF_RESTRICTING) for claim in licences for term in terms(claim.expression)):
        return [
            claim for claim in claims if claim.kind != "restriction" or claim.expression not in (_RIDER, _PROPRIETARY)
        ]
    found = [
        replace(c, expression=_RIDER) if c.kind == "restriction" and c.expression == _PROPRIETARY else c for c in claims
    ]
    starts = [claim.start for claim in licences]
    last_end = -_NEAR
    for claim in nameless:
        at = bisect_right(starts, claim.start)
        is_named = at and licences[at - 1].kind != "text" and claim.start - licences[at - 1].end < _NEAR
        if claim.conditional and not is_named and claim.start - last_end >= _NEAR:
            found.append(claim)
            last_end = claim.end
    return found


def _alone(riders: list[Claim], nameless: list[Claim]) -> list[Claim]:
    dedications = [claim for claim in nameless if claim.expression == _DEDICATION]
    if dedications or not riders:
        return [*(dedications or nameless)[:1], *riders]
    if all(claim.expression != _RIDER for claim in riders):
        return riders
    name = spdx.PROPRIETARY if any(claim.expression == _PROPRIETARY for claim in riders) else UNKNOWN_TERMS
    places = [place for claim in (*riders, *nameless) for place in (claim.start, claim.end)]
    return [Claim(Term(name), "text", min(places), max(places), exact=False)]
