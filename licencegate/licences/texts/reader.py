"""Reads one text: known licences first, then the prose around them, then what it all comes to."""

from licencegate.licences import spdx
from licencegate.licences.budget import Budget
from licencegate.licences.dossier import Finding, Passage, Reading
from licencegate.licences.expression import Expression, all_of, required_parts, terms
from licencegate.licences.texts.claims import Claim
from licencegate.licences.texts.combining import combine
from licencegate.licences.texts.exact import exact_matches
from licencegate.licences.texts.explaining import digest
from licencegate.licences.texts.folding import Folded
from licencegate.licences.texts.gathering import Gathered
from licencegate.licences.texts.reworded import with_reworded

_SAME_PASSAGE = 200
"""Leftover sentences that are fewer characters apart are reported as one passage."""
_LONGEST_QUOTE = 4000


def read_text(text: str) -> Reading:
    """`text` has been through `tidy`."""
    budget = Budget()
    folded = Folded(text)
    matches = with_reworded(folded.words, exact_matches(folded.words, budget), budget)
    found = Gathered(folded, matches, budget)
    claims, offers_choice = combine(found, budget)
    riders_last = sorted(claims, key=lambda claim: claim.kind == "restriction")
    licence = str(all_of(claim.expression for claim in riders_last)) if claims else None
    spans = _joined(found)
    lines = _lines(text, [*(span[:2] for span in spans), *((claim.start, claim.end) for claim in claims)])
    # Each required part has a finding of its own, so that it can be traced to its component.
    findings = (_finding(part, claim, lines) for claim in claims for part in required_parts(claim.expression))
    passages = (
        Passage(lines[start], lines[end], digest(text[start:end]), _quote(text[start:end]), may_set_terms)
        for start, end, may_set_terms in spans
    )
    return Reading(licence, tuple(dict.fromkeys(findings)), offers_choice, tuple(passages))


def _joined(found: Gathered) -> list[tuple[int, int, bool]]:
    """The start and end of each passage, and whether it may set terms."""
    joined: list[tuple[int, int, bool]] = []
    for start, end in sorted(found.leftovers):
        may_set_terms = (start, end) not in found.remarks
        if joined and start - joined[-1][1] < _SAME_PASSAGE:
            start, last_end, has_terms = joined.pop()
            end, may_set_terms = max(end, last_end), may_set_terms or has_terms
        joined.append((start, end, may_set_terms))
    return joined


def _lines(text: str, spans: list[tuple[int, int]]) -> dict[int, int]:
    """The line of each start and end."""
    lines, previous, line = {}, 0, 1
    for offset in sorted({offset for span in spans for offset in span}):
        line += text.count("\n", previous, offset)
        lines[offset], previous = line, offset
    return lines


def _finding(part: Expression, claim: Claim, lines: dict[int, int]) -> Finding:
    component = claim.component if claim.third_party else None
    is_closed = claim.kind != "restriction" and all(spdx.is_closed(term.licence) for term in terms(part))
    binds = (is_closed or claim.limits_use) and component is None
    first, last = lines[claim.start], lines[claim.end]
    return Finding(str(part), claim.kind, first, last, claim.exact, claim.third_party, component, binds)


def _quote(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + " ..."
