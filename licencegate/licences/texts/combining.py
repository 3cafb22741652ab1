"""Turns the evidence in a file into what the file grants."""

from bisect import bisect_right
from dataclasses import replace
from itertools import takewhile

from licencegate.licences import kinship, spdx
from licencegate.licences.budget import Budget
from licencegate.licences.expression import Expression, Group, Term, any_of, is_choice, substitute, terms
from licencegate.licences.mentions import UNSETTLED, settle, stem_of
from licencegate.licences.texts.claims import Claim, OpenChoice
from licencegate.licences.texts.gathering import Gathered
from licencegate.licences.texts.nameless import with_nameless

PARTS = {
    "Python-2.0": ("PSF-2.0", "CNRI-Python", "CNRI-Python-GPL-Compatible", "HPND"),
    "OpenSSL": ("SSLeay-standalone", "OpenSSL-standalone"),
    "libpng-2.0": ("libpng-1.6.35", "Libpng"),
}
"""A licence, and the texts that are only parts of it when they come right after it."""

SPELT_OUT_BY = {"PSF-2.0": "Python-2.0", "Python-2.0": "PSF-2.0", "Artistic-1.0-Perl": "Artistic-1.0"}
"""A name, and the text that it means if the file holds that one."""

_NEAR = 400
_NEIGHBOURS = 16


def combine(found: Gathered, budget: Budget) -> tuple[list[Claim], bool]:
    """The final claims, and whether the file offers a choice among the package's own licences."""
    claims = _without_parts(found.claims)
    _settle_names(claims, found.mentioned, budget)
    _name_as_texts_do(claims)
    claims = _without_titles(claims)
    _add_exceptions(claims, found.exceptions, budget)
    _join_pairs(claims, found.dual_sections)
    claims = _join_alternatives(claims)
    points_away = [offer for offer in found.offers if not _take_up(offer, claims, budget)]
    sections: dict[int, list[Claim]] = {}
    for claim in claims:
        sections.setdefault(claim.section, []).append(claim)
    _spell_out(claims, sections, budget)
    claims = with_nameless([claim for claim in claims if not _is_base_of_lgpl(claim, sections, budget)], found.nameless)
    _keep_own_licence(claims, found.claims)
    own = [claim for claim in claims if not claim.third_party]
    offers_choice = any(is_choice(claim.expression) and not claim.scoped for claim in own) or any(
        offer.section == 0 and (offer.points_at_files or not own) for offer in points_away
    )
    return claims, offers_choice


def _keep_own_licence(claims: list[Claim], gathered: list[Claim]) -> None:
    """The first licence is the package's, even if only its title stood before a remark about other people's code."""
    first = next((claim for claim in claims if claim.kind != "restriction"), None)
    own = [claim for claim in gathered if claim.kind != "restriction" and not claim.third_party]
    if own and all(claim.heading for claim in own):
        first = next((claim for claim in claims if claim.kind == "text" and claim.component is None), first)
        first = first if all(c.heading for c in claims if first and c.start < first.start) else claims[0]
    if first and first.third_party and own:
        for claim in takewhile(lambda c: c is first or c.kind == "restriction", claims[claims.index(first) :]):
            claim.third_party = False


def _ids(claim: Claim) -> list[str]:
    return [term.licence for term in terms(claim.expression)]


def _without_parts(claims: list[Claim]) -> list[Claim]:
    kept: list[Claim] = []
    for claim in claims:
        last = kept[-1] if kept else None
        if (
            last
            and last.kind == "text" == claim.kind
            and str(claim.expression) in PARTS.get(str(last.expression), ())
            and claim.start - last.end < 2 * _NEAR
        ):
            last.end = claim.end
        else:
            kept.append(claim)
    return kept


def _settle_names(claims: list[Claim], mentioned: list[Claim], budget: Budget) -> None:
    """Gives each name without a version the one that the file gives elsewhere."""
    sources = [
        claim for claim in (*claims, *mentioned) if UNSETTLED not in str(claim.expression) or len(_ids(claim)) > 1
    ]
    sources.sort(key=lambda claim: claim.start)
    starts = [claim.start for claim in sources]
    # In a long list, the neighbours and one of each licence are enough to choose from.
    distinct = list({(claim.expression, claim.kind): claim for claim in reversed(sources)}.values())
    for claim in [claim for claim in claims if UNSETTLED in str(claim.expression)]:
        at = bisect_right(starts, claim.start)
        near = [*sources[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS], *distinct]
        budget.spend(3 * len(near))
        _settle(claim, near)


def _settle(claim: Claim, sources: list[Claim]) -> None:
    def remoteness(other: Claim) -> tuple[bool, bool, int]:
        return other.kind == "url", other.start < claim.start, abs(other.start - claim.start)

    def settled(term: Term) -> Term:
        return Term(settle(term.licence, nearby)) if term.licence.endswith(UNSETTLED) else term

    nearby = [licence for other in sorted(sources, key=remoteness) for licence in _ids(other)]
    claim.expression = substitute(claim.expression, settled)
    claim.exact = all(licence in nearby for licence in _ids(claim))


def _name_as_texts_do(claims: list[Claim]) -> None:
    texts = {str(claim.expression) for claim in claims if claim.kind == "text"}
    renamed = {name: Term(text) for name, text in SPELT_OUT_BY.items() if text in texts and name not in texts}
    for claim in claims if renamed else ():
        claim.expression = substitute(claim.expression, lambda term: renamed.get(term.licence, term))


def _is_title(claim: Claim, below: Claim) -> bool:
    if (claim.kind, below.kind) != ("notice", "text") or below.start - claim.end > _NEAR:
        return False
    name, text = str(claim.expression), str(below.expression)
    if name == text or " " in name:
        return name == text and claim.heading
    is_loose = name.startswith(("BSD", "LicenseRef-BSD")) and not claim.exact and "GPL" not in text
    return is_loose or (
        kinship.share_a_name(name, text) and (claim.heading or (claim.section == below.section and name != "MIT"))
    )


def _without_titles(claims: list[Claim]) -> list[Claim]:
    """A name just above a text is that text's title, and an address of a licence already found adds nothing."""
    stems = {stem_of(licence) for claim in claims if claim.kind != "url" for licence in _ids(claim)}
    kept: list[Claim] = []
    for claim in reversed(claims):
        if kept and _is_title(claim, kept[-1]):
            kept[-1].alternative |= claim.alternative
            kept[-1].scoped |= claim.scoped
        elif claim.kind != "url" or stem_of(str(claim.expression)) not in stems:
            kept.append(claim)
    return kept[::-1]


def _add_exceptions(claims: list[Claim], exceptions: list[tuple[int, str, str]], budget: Budget) -> None:
    """Each goes with the last licence before it that it fits, or else with a whole text just below it."""
    starts = [claim.start for claim in claims]
    for at, base, exception in exceptions:
        budget.spend(10)
        before = bisect_right(starts, at)
        below = [c for c in claims[before : before + 1] if c.kind == "text" and c.start - at < 2 * _NEAR]
        for claim in [*reversed(claims[max(0, before - 3) : before]), *below]:
            if any(licence.startswith(base) for licence in _ids(claim)):
                claim.expression = _with_exception(claim.expression, base, exception)
                break


def _with_exception(expression: Expression, base: str, exception: str) -> Expression:
    return substitute(
        expression,
        lambda term: Term(term.licence, term.exception or exception) if term.licence.startswith(base) else term,
    )


def _join_pairs(claims: list[Claim], dual_sections: set[int]) -> None:
    """The phrase "EPL and EDL" is a choice if its section speaks of dual licensing, or offers the two."""
    pairs = [claim for claim in claims if claim.paired]
    if not pairs:
        return
    offered = {(c.section, frozenset(_ids(c))) for c in claims if is_choice(c.expression) and not c.scoped}
    for claim in pairs:
        if claim.section in dual_sections or (claim.section, frozenset(_ids(claim))) in offered:
            claim.expression = any_of(terms(claim.expression))


def _join_alternatives(claims: list[Claim]) -> list[Claim]:
    kept: list[Claim] = []
    for claim in claims:
        last = kept[-1] if kept else None
        if (
            last
            and claim.alternative
            and not claim.scoped
            and last.kind != "restriction"
            and last.section == claim.section
        ):
            is_new = not set(_ids(last)).issuperset(_ids(claim))
            either = any_of([last.expression, claim.expression]) if is_new else last.expression
            kept[-1] = replace(last, expression=either, kind="notice", end=max(last.end, claim.end), heading=False)
        else:
            kept.append(claim)
    return kept


def _take_up(offer: OpenChoice, claims: list[Claim], budget: Budget) -> bool:
    """Turns "use either of these" into a choice between nearby claims. False if the file holds no branches for it."""
    budget.spend(len(claims))
    open_to_it = [c for c in claims if c.section == offer.section and c.kind != "restriction" and not c.scoped]
    if any(is_choice(claim.expression) for claim in open_to_it):
        return True
    before = [claim for claim in open_to_it if claim.end <= offer.start]
    if before and isinstance(listed := before[-1].expression, Group) and offer.start - before[-1].end < 2 * _NEAR:
        before[-1].expression, before[-1].end = any_of(listed.parts), offer.end
        return True
    for side in ([claim for claim in open_to_it if claim.end > offer.start], open_to_it):
        branches: dict[str, Expression] = {}
        for claim in side:
            if isinstance(claim.expression, Term):
                branches.setdefault(spdx.only(claim.expression.licence), claim.expression)
        if len(branches) >= 2 and (side is not open_to_it or len(branches) == offer.branches):
            either = any_of(list(branches.values())[: offer.branches])
            claims.append(
                replace(
                    side[0],
                    expression=either,
                    kind="notice",
                    start=offer.start,
                    end=offer.end,
                    exact=True,
                    heading=False,
                )
            )
            claims.sort(key=lambda claim: claim.start)
            return True
    return False


def _covers(grant: Claim, claim: Claim) -> bool:
    """Whether `claim` only repeats or spells out `grant`, or one of its branches."""
    if isinstance(claim.expression, Group) and not is_choice(claim.expression):
        return False
    offered = {spdx.only(licence) for licence in _ids(grant)}
    if not offered.issuperset(map(spdx.only, _ids(claim))):
        return False
    if is_choice(grant.expression):
        return not claim.scoped and not grant.scoped
    has_exception = any(term.exception for term in terms(grant.expression))
    says_less = claim.kind == "text" or claim.heading or not claim.exact or (has_exception and not claim.scoped)
    return says_less and isinstance(grant.expression, Term) and not any(t.exception for t in terms(claim.expression))


def _spell_out(claims: list[Claim], sections: dict[int, list[Claim]], budget: Budget) -> None:
    """Gives a bare text the choice, the "or later" or the exception that a notice in its section states."""
    grants = [
        replace(claim, scoped=claim.scoped and not (claim.third_party and sections[claim.section][0] is claim))
        for claim in claims
        if any(sign in str(claim.expression) for sign in (" OR ", " WITH ", "-or-later"))
    ]
    grants = list({(g.expression, g.section, g.scoped, g.third_party): g for g in grants}.values())
    grants.sort(
        key=lambda grant: (
            -len(_ids(grant)),
            " WITH " not in str(grant.expression),
            "later" not in str(grant.expression),
        )
    )
    for claim in claims if grants else ():
        budget.spend(4 * len(grants))
        # Bundles often gather their full texts at the end, under no component's name.
        is_loose = claim.kind == "text" and claim.third_party and claim.component is None
        for grant in grants:
            if (
                grant.section == claim.section or (is_loose and grant.third_party and not is_choice(grant.expression))
            ) and _covers(grant, claim):
                claim.expression = grant.expression
                break


def _is_base_of_lgpl(claim: Claim, sections: dict[int, list[Claim]], budget: Budget) -> bool:
    if claim.kind != "text" or claim.scoped or str(claim.expression) != "GPL-3.0-only":
        return False
    budget.spend(len(sections[claim.section]))
    return any(licence.startswith("LGPL-3") for other in sections[claim.section] for licence in _ids(other))
