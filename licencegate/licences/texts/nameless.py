"""Decides what terms with no SPDX id come to, beside whatever else the file holds."""

from bisect import bisect
from dataclasses import replace

from licencegate.licences import spdx
from licencegate.licences.expression import Term, terms
from licencegate.licences.texts.claims import Claim

_RIDER, _PROPRIETARY, _DEDICATION = Term(spdx.RESTRICTION), Term(spdx.PROPRIETARY), Term(spdx.PUBLIC_DOMAIN)
_NEAR = 600


def with_nameless(claims: list[Claim], nameless: list[Claim]) -> list[Claim]:
    """`nameless` holds the dedications to the public domain and the sentences that sound like a licence."""
    licences = [claim for claim in claims if claim.kind != "restriction"]
    found = _beside_licences(claims, licences, nameless) if licences else _alone(claims, nameless)
    return sorted(found, key=lambda claim: claim.start)


def _beside_licences(claims: list[Claim], licences: list[Claim], nameless: list[Claim]) -> list[Claim]:
    ids = [term.licence for claim in licences for term in terms(claim.expression)]
    if all(licence.startswith(spdx.SOURCE_AVAILABLE) for licence in ids):
        # Such a licence restricts use itself, so a summary of it is no rider.
        return [c for c in claims if c.kind != "restriction" or c.expression not in (_RIDER, _PROPRIETARY)]
    found = [
        replace(c, expression=_RIDER) if c.kind == "restriction" and c.expression == _PROPRIETARY else c for c in claims
    ]
    # Terms that come right after a notice are the licence that it names, and no further one.
    named = sorted(claim.end for claim in licences if claim.kind != "text")
    unnamed = (c for c in nameless if c.conditional and bisect(named, c.start - _NEAR) == bisect(named, c.start))
    return [*found, *unnamed, *(claim for claim in nameless if claim.limits_use)]


def _alone(riders: list[Claim], nameless: list[Claim]) -> list[Claim]:
    dedications = [claim for claim in nameless if claim.expression == _DEDICATION]
    if dedications or not riders:
        return [*(dedications or sorted(nameless, key=lambda claim: not claim.limits_use))[:1], *riders]
    if all(claim.expression != _RIDER for claim in riders):
        return riders
    name = spdx.PROPRIETARY if any(claim.expression == _PROPRIETARY for claim in riders) else spdx.UNKNOWN_TERMS
    places = [place for claim in (*riders, *nameless) for place in (claim.start, claim.end)]
    return [Claim(Term(name), "text", min(places), max(places), exact=False, limits_use=True)]
