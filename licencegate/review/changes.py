"""Two reports, compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, NamedTuple

from licencegate.model import Component, Package, Report

Row = tuple[Component, Package]


class GateChange(NamedTuple):
    """A change to the policy, or to an existing entry of `licences.lock`."""

    subject: str
    change: str
    loosens: bool


@dataclass(frozen=True)
class Change:
    kind: Literal["added", "removed", "changed"]
    component: Component
    package: Package
    before: Package | None = None
    new_problem: bool = False
    """It fails, and did not fail in this way before."""
    newly_direct: bool = False
    drags_in: tuple[Package, ...] = ()

    @property
    def needs_reason(self) -> bool:
        return self.newly_direct and self.component.requires_reasons and not self.package.why


@dataclass(frozen=True)
class Review:
    base: str
    changes: tuple[Change, ...]
    gate_changes: tuple[GateChange, ...]
    old_problems: int
    warnings: tuple[str, ...]
    folder: str = ""

    def of_kind(self, kind: str) -> list[Change]:
        return [change for change in self.changes if change.kind == kind]

    @property
    def new_problems(self) -> list[Row]:
        return [(change.component, change.package) for change in self.changes if change.new_problem]

    @property
    def passed(self) -> bool:
        return not any(change.new_problem or change.needs_reason for change in self.changes)


def compare(base: Report, head: Report) -> list[Change]:
    old, new = _by_name(base), _by_name(head)
    # A component that was moved takes its old problems with it.
    paths = {(component.path, component.ecosystem) for component in head.components}
    moved = {package.purl: package for c, package in base if (c.path, c.ecosystem) not in paths}
    known = {(component.path, component.ecosystem) for component in base.components}
    changes = []
    for key in sorted(old.keys() | new.keys()):
        was_direct = any(package.direct for _, package in old.get(key, ()))
        for earlier, later in _pairs(old.get(key, []), new.get(key, [])):
            if later is None:
                assert earlier is not None
                changes.append(Change("removed", *earlier))
                continue
            before, package = earlier and earlier[1], later[1]
            origin = before or (None if key[:2] in known else moved.get(package.purl))
            is_new = package.fails and not _failed_alike(origin, package)
            is_newly_direct = package.direct and not (was_direct or (origin and origin.direct))
            if before is None or is_new or is_newly_direct or _differs(before, package):
                changes.append(Change("changed" if before else "added", *later, before, is_new, is_newly_direct))
    return _with_what_they_drag_in(changes)


def _by_name(report: Report) -> dict[tuple[str, str, str], list[Row]]:
    found: dict[tuple[str, str, str], list[Row]] = {}
    for component, package in report:
        found.setdefault((component.path, component.ecosystem, package.name), []).append((component, package))
    return found


def _pairs(old: list[Row], new: list[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """A version is paired with itself, and the rest from the newest down."""
    kept = {row[1].version: row for row in old}
    yield from ((kept[row[1].version], row) for row in new if row[1].version in kept)
    shared = kept.keys() & {row[1].version for row in new}

    def rest(rows: list[Row]) -> list[Row]:
        left = [row for row in rows if row[1].version not in shared]
        return sorted(left, key=lambda row: [n.zfill(20) for n in re.findall(r"\d+", row[1].version or "")])[::-1]

    yield from zip_longest(rest(old), rest(new))


def _differs(before: Package, after: Package) -> bool:
    is_relicensed = bool(before.licence and after.licence and before.licence != after.licence)
    return before.version != after.version or before.scope != after.scope or is_relicensed


def _failed_alike(before: Package | None, after: Package) -> bool:
    if before is None or not before.fails:
        return False
    if "missing" in (before.verdict, after.verdict):
        # With no evidence for one side, only the very same version is known to be the same problem.
        return before.version == after.version
    return before.verdict == after.verdict and set(after.offending) <= set(before.offending)


def _with_what_they_drag_in(changes: list[Change]) -> list[Change]:
    children: dict[tuple[str, str], list[Package]] = {}
    for change in changes:
        if change.kind == "added" or (change.before and change.before.scope != change.package.scope):
            for parent in change.package.required_by:
                children.setdefault((change.component.path, parent), []).append(change.package)
    for at, change in enumerate(changes):
        if change.newly_direct:
            found, pending = {change.package.purl: change.package}, [change.package]
            while pending:
                below = children.get((change.component.path, pending.pop().purl), ())
                fresh = [package for package in below if package.purl not in found]
                found |= {package.purl: package for package in fresh}
                pending += fresh
            changes[at] = replace(change, drags_in=tuple(sorted(list(found.values())[1:], key=lambda p: p.label)))
    return changes
