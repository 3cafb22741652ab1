"""Judging a repository by a policy that is not its own: a company's floor, or the base revision's."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from licencegate.files.tree import join
from licencegate.policy.entries import Override
from licencegate.policy.keys import Borrowed, Policy, Rules, field_of

_SHORTEST_STEM = 3
_EVERYBODYS = ("github.com/", "gitlab.com/", "bitbucket.org/", "golang.org/", "gopkg.in/", "com.", "org.", "net.")
"""How the names of many owners' packages begin."""


def as_floor(floor: Policy, own: Policy) -> list[Policy]:
    """The floor, with what it trusts of the repository's policy, and looking for evidence where that says.

    If that names any place, there is a second: the floor, looking where it would by itself.
    """
    # The floor's paths start at the top of the work tree, which may be above the folder of the repository's policy.
    start = floor.prefix.removesuffix(own.prefix).rstrip("/")

    def trusting(rules: Rules, theirs: Rules) -> Rules:
        counted = replace(
            theirs,
            exceptions=tuple(entry for entry in theirs.exceptions if not _lacks(entry, floor.rules)),
            clarifications=tuple(entry for entry in theirs.clarifications if not _is_too_wide(entry.package)),
            first_party=tuple(pattern for pattern in theirs.first_party if not _is_too_wide(pattern)),
            exclude=tuple(join(start, path) for path in theirs.exclude),
        )
        fields = map(field_of, floor.rules.trust)
        changes: dict[str, Any] = {name: (*getattr(rules, name), *getattr(counted, name)) for name in fields}
        return replace(rules, **changes)

    # Otherwise a repository could lift a folder's rules from what is below it, by putting a manifest there.
    outer = replace(floor, sections=tuple(replace(section, reaches_below=True) for section in floor.sections))
    found = [_laid_over(outer, own, lambda rules, theirs: _with_places(trusting(rules, theirs), theirs, rules))]
    if any(section.rules.python or section.rules.sbom for section in own.sections):
        found.append(replace(_laid_over(outer, own, trusting), only_adds=True))
    return found


def as_judge_of(base: Policy, head: Policy) -> Policy:
    """The base's policy, for judging a change. Reasons loosen nothing, so the change may bring its own."""
    return _laid_over(base, head, lambda rules, theirs: _with_places(rules, rules, theirs))


def _with_places(rules: Rules, first: Rules, second: Rules) -> Rules:
    return replace(rules, python=first.python or second.python, sbom=first.sbom or second.sbom)


def refused_exceptions(floor: Policy, own: Policy) -> dict[Override, str]:
    """Each of the repository's exceptions that the floor does not count, with why."""
    written = (entry for rules in _every_rules(own) for entry in rules.exceptions)
    if "exceptions" not in floor.rules.trust:
        return dict.fromkeys(written, "it trusts none")
    return {entry: f"it needs {lacking}" for entry in written if (lacking := _lacks(entry, floor.rules))}


def uncounted(floor: Policy, own: Policy) -> Iterator[str]:
    """A warning for each entry that the floor turns down, though it trusts its kind."""
    trust, wide = floor.rules.trust, "it could match anybody's packages"
    for entry, why in refused_exceptions(floor, own).items() if "exceptions" in trust else ():
        yield f"the floor does not count the exception for {entry.package} ({entry.origin}): {why}"
    for rules in _every_rules(own):
        for pattern in filter(_is_too_wide, rules.first_party if "first-party" in trust else ()):
            yield f"the floor does not count {pattern} as first-party: {wide}"
        for entry in rules.clarifications if "clarifications" in trust else ():
            if _is_too_wide(entry.package):
                yield f"the floor does not count the clarification for {entry.package} ({entry.origin}): {wide}"


def _every_rules(policy: Policy) -> list[Rules]:
    return [policy.rules, *(section.rules for section in policy.sections)]


def _is_too_wide(pattern: str) -> bool:
    """A glob has to begin with something that tells an owner, such as `@acme/` or `acme-`."""
    stem, *rest = re.split(r"[*?[]", pattern.lower())
    return bool(rest) and (len(stem) < _SHORTEST_STEM or any(start.startswith(stem) for start in _EVERYBODYS))


def _lacks(entry: Override, floor: Rules) -> str:
    wanted = {
        "expires": entry.expires is None and "expires",
        "approved-by": entry.approved_by is None and "approved-by",
        "ticket": entry.ticket is None and "a ticket",
        "one-package": any(mark in entry.package for mark in "*?[") and "to name one package",
    }
    return " and ".join(str(wanted[need]) for need in floor.exceptions_need if wanted[need])


def _laid_over(outer: Policy, own: Policy, trusting: Callable[[Rules, Rules], Rules]) -> Policy:
    """`outer` decides. From `own` come only its components' names, its reasons, and what `trusting` takes."""
    combined: dict[tuple[int, int], Rules] = {}

    def combine(ours: Rules, theirs: Rules) -> Rules:
        """The same pair gives the same object, since components with one set of rules are told by that."""
        if (id(ours), id(theirs)) not in combined:
            reasons = {**ours.reasons, **theirs.reasons}
            combined[id(ours), id(theirs)] = replace(trusting(ours, theirs), reasons=reasons)
        return combined[id(ours), id(theirs)]

    # These sections name the components and steer discovery. A folder's rules are looked up in the two policies.
    sections = (
        *(replace(one, rules=combine(outer.rules, one.rules), optional=True) for one in own.sections),
        *(replace(one, rules=combine(one.rules, own.rules), optional=True) for one in outer.sections),
    )
    rules, files = combine(outer.rules, own.rules), outer.files | own.files
    return Policy(rules, sections, outer.file, files, outer.prefix, own.folder, Borrowed(outer, own, combine))
