"""An expression against the lists. One pass over the tree: an AND is its worst part, and an OR its best."""

from collections.abc import Sequence
from typing import NamedTuple

from licencegate.licences import categories, spdx
from licencegate.licences.expression import Expression, Term, all_of, terms
from licencegate.model import Verdict
from licencegate.policy.entries import Listed, Override

_BEST_FIRST: tuple[Verdict, ...] = ("allowed", "excepted", "unlisted", "unknown", "denied")
_FAMILY_OF = {member: spdx.REF + family for family, members in spdx.FAMILIES.items() for member in members}


class Ruling(NamedTuple):
    """What was decided about one licence."""

    term: Term
    verdict: Verdict
    rule: Listed | Override | None = None
    position: int = 0
    """In `allow`."""


class Outcome(NamedTuple):
    verdict: Verdict
    way: tuple[Ruling, ...]
    """The best way through the expression."""

    @property
    def elected(self) -> Expression:
        return all_of(ruling.term for ruling in self.way)


def _rank(verdict: Verdict) -> int:
    return _BEST_FIRST.index(verdict)


def together(outcomes: Sequence[Outcome]) -> Outcome:
    """Of licences that all apply."""
    way = tuple(ruling for outcome in outcomes for ruling in outcome.way)
    return Outcome(max((outcome.verdict for outcome in outcomes), key=_rank), way)


class Lists:
    """`allow` and `deny`, indexed."""

    def __init__(self, allow: Sequence[Listed], deny: Sequence[Listed]) -> None:
        # An entry with no terms is a category or `*`.
        self._allowed_groups = {e.name: (at, e) for at, e in reversed(list(enumerate(allow))) if not e.terms}
        self._denied_groups = {entry.name: entry for entry in reversed(deny) if not entry.terms}
        self._allowed = {term: (at, entry) for at, entry in reversed(list(enumerate(allow))) for term in entry.terms}
        self._denied = {
            Term(licence, term.exception): entry
            for entry in reversed(deny)
            for term in entry.terms
            for licence in spdx.versions(term.licence)
        }
        self._outcomes: dict[Expression, Outcome] = {}

    def evaluate(self, expression: Expression, exceptions: Sequence[Override] = ()) -> Outcome:
        if exceptions:
            return self._evaluate(expression, exceptions)
        if expression not in self._outcomes:
            self._outcomes[expression] = self._evaluate(expression, ())
        return self._outcomes[expression]

    def denies(self, expression: Expression) -> bool:
        return self.evaluate(expression).verdict == "denied"

    def _evaluate(self, expression: Expression, exceptions: Sequence[Override]) -> Outcome:
        if isinstance(expression, Term):
            ruling = self._rule(expression)
            if ruling.verdict != "allowed" and (cover := next((e for e in exceptions if covers(e, expression)), None)):
                ruling = Ruling(expression, "excepted", cover)
            return Outcome(ruling.verdict, (ruling,))
        parts = [self._evaluate(part, exceptions) for part in expression.parts]
        if expression.operator == "AND":
            return together(parts)
        return min(parts, key=lambda p: (_rank(p.verdict), sorted((r.position for r in p.way), reverse=True)))

    def _rule(self, term: Term) -> Ruling:
        """An or-later grant is its best version, and a vague name the worst member of its family."""
        if members := spdx.family_members(term.licence):
            rulings = [self._version(Term(member, term.exception)) for member in members]
            ruling = max(rulings, key=lambda found: (_rank(found.verdict), found.position))
            if term in self._denied:
                return Ruling(term, "denied", self._denied[term])
            if ruling.verdict != "denied" and term in self._allowed:
                return self._allow(term, term)
            return ruling._replace(term=term)
        offered = spdx.versions(term.licence)
        rulings = [self._version(Term(version, term.exception)) for version in offered]
        if spdx.is_or_later(term.licence):
            # `allow` may name the grant itself, or a later grant that this one includes.
            for version, ruling in zip(offered, list(rulings), strict=True):
                grant = Term(spdx.or_later(version), term.exception)
                if term.exception and grant in self._allowed and Term(version, term.exception) not in self._denied:
                    rulings.append(self._allow(term, grant))
                elif ruling.verdict == "unlisted" and Term(grant.licence) in self._allowed:
                    rulings.append(self._allow(term, Term(grant.licence)))
        return min(rulings, key=lambda found: (_rank(found.verdict), found.position))._replace(term=term)

    def _version(self, term: Term) -> Ruling:
        if term.exception:
            if term in self._denied:
                return Ruling(term, "denied", self._denied[term])
            if term in self._allowed:
                return self._allow(term, term)
            if spdx.is_unknown_addition(term.exception):
                return Ruling(term, "unknown")
        bare = Term(term.licence)
        category = categories.of_licence(term.licence)
        if (
            denial := self._denied.get(bare)
            or self._denial_of_variant(term.licence)
            or self._denied_groups.get(category)
        ):
            return Ruling(term, "denied", denial)
        if bare in self._allowed:
            return self._allow(term, bare)
        star = None if term.licence.startswith(spdx.REF) else self._allowed_groups.get("*")
        if group := self._allowed_groups.get(category) or star:
            return Ruling(term, "allowed", group[1], group[0])
        return Ruling(term, "unlisted" if spdx.is_identified(term.licence) else "unknown")

    def _denial_of_variant(self, licence: str) -> Listed | None:
        """Denying a family denies its variants too, such as GFDL-1.3-no-invariants-only."""
        for member, family in _FAMILY_OF.items():
            if licence.startswith(member.removesuffix("-only") + "-") and family != "LicenseRef-BSD":
                return self._denied.get(Term(family))
        return None

    def _allow(self, term: Term, entry: Term) -> Ruling:
        position, rule = self._allowed[entry]
        return Ruling(term, "allowed", rule, position)

    def overruled(self, entry: Listed) -> Listed | None:
        """The `deny` entry that leaves an `allow` entry with no effect."""
        rulings = [self._rule(term) for term in sorted(entry.terms, key=str)]
        rule = rulings[0].rule if rulings and all(ruling.verdict == "denied" for ruling in rulings) else None
        return rule if isinstance(rule, Listed) else None


def covers(exception: Override, term: Term) -> bool:
    offered = {term.licence, *spdx.versions(term.licence)}
    for named in terms(exception.licence):
        # An exception for a licence says nothing of unidentified terms that are added to it.
        with_known_terms = named.exception is None and not spdx.is_unknown_addition(term.exception)
        if (named.exception == term.exception or with_known_terms) and offered & {
            named.licence,
            *spdx.versions(named.licence),
            *spdx.family_members(named.licence),
        }:
            return True
    return False
