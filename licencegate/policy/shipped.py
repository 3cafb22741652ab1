"""What the policy's `bundled` makes of each further licence in a package."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from licencegate.files import globs
from licencegate.licences import categories, spdx
from licencegate.licences.expression import Expression, Term, parse, required_parts
from licencegate.model import PROBLEMS, UNREAD, Bundled, Effect
from licencegate.policy.entries import Override
from licencegate.policy.evaluation import Lists, Outcome

_EFFECTS: tuple[Effect, ...] = ("listed", "warns", "judged")


class Weighed(NamedTuple):
    bundled: tuple[Bundled, ...]
    outcomes: list[Outcome]
    """Of the licences that count as part of the package's own."""


class Scales(NamedTuple):
    mode: str
    lists: Lists
    links_statically: bool

    def weigh(self, entries: Iterable[Bundled], exceptions: Sequence[Override]) -> Weighed:
        bundled, outcomes = [], []
        for entry in entries:
            covering = [one for one in exceptions if not one.files or covers_file(one.files, entry.path)]
            effects: list[Effect] = ["listed"]
            for part in required_parts(parse(entry.licence)):
                effect, outcome = self._effect(entry, part), self.lists.evaluate(part, covering)
                outcomes += [outcome] * (effect == "judged")
                effects += [effect] * (outcome.verdict in PROBLEMS)
            bundled.append(replace(entry, effect=max(effects, key=_EFFECTS.index)))
        return Weighed(grouped(bundled), list(dict.fromkeys(outcomes)))

    def _effect(self, entry: Bundled, part: Expression) -> Effect:
        """What one part of its licence does, if no exception covers it."""
        if self.mode == "fail":
            return "judged"
        if self.mode == "ignore" or self.lists.evaluate(part).verdict == "allowed":
            return "listed"
        is_product = entry.kind in ("code", "library")
        if self.mode == "used":
            return self._if_used(entry, part) if is_product else self._if_not_found(entry, part)
        binds = entry.licence == UNREAD or categories.binds_the_package(part, links_statically=self.links_statically)
        return "judged" if self.mode == "strong" and is_product and binds else "warns"

    def _if_used(self, entry: Bundled, part: Expression) -> Effect:
        category = categories.of_expression(part)
        if entry.system:
            return "warns" if category == "not-open" else "listed"
        is_unknown = entry.licence in (UNREAD, spdx.UNKNOWN_TERMS)
        if is_unknown or self._binds(part):
            return "judged"
        return "listed" if category in ("public-domain", "permissive") else "warns"

    def _binds(self, part: Expression) -> bool:
        if not isinstance(part, Term):
            return (all if part.operator == "OR" else any)(map(self._binds, part.parts))
        is_denied = self.lists.evaluate(part).verdict == "denied" and part.exception is None
        return is_denied or categories.binds_the_package(part, links_statically=True)

    def _if_not_found(self, entry: Bundled, part: Expression) -> Effect:
        category = categories.of_expression(part)
        is_grave = self._binds(part) and (self.lists.evaluate(part).verdict == "denied" or category == "not-open")
        # A copyleft text that is given to no named part may be for the package's own code.
        is_loose = not entry.components and isinstance(part, Term) and not part.exception and "copyleft" in category
        return "warns" if entry.kind == "paper" and (is_grave or is_loose) else "listed"


def grouped(entries: Iterable[Bundled]) -> tuple[Bundled, ...]:
    """One entry for all the files that have the same finding. Of those in use, the first one's chain stands for all."""
    alike: dict[object, list[Bundled]] = {}
    for e in entries:
        reason = e.note if e.kind == "aside" or e.licence == UNREAD else None
        alike.setdefault((e.licence, e.kind, e.components, e.effect, e.system, e.linking, reason), []).append(e)
    return tuple(replace(same[0], paths=tuple(dict.fromkeys(e.source for e in same))) for same in alike.values())


def covers_file(glob: str, path: str) -> bool:
    """As in `.gitignore`, a glob with a slash starts at the top, and one without names a file or folder anywhere."""
    glob = glob.replace("!/", "/")
    return globs.matches(f"{glob}/**" if "/" in glob else f"**/{glob}/**", path.replace("!/", "/"))
