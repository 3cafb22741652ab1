"""Two reports, compared."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, NamedTuple

from licencegate.ecosystems.registry import ecosystem_of
from licencegate.model import SCOPES, Component, Package, Report, Unread

Row = tuple[Component, Package]
ChangeKind = Literal["added", "removed", "changed"]
_VERSION = re.compile(r"\d+(?:\.\d+)+")


class GateChange(NamedTuple):
    """A change to the policy, or to an existing entry of `licences.lock`."""

    subject: str
    change: str
    loosens: bool


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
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
    unread: tuple[Unread, ...] = ()
    """The projects that the change brings in, and that were not read."""

    def of_kind(self, kind: str) -> list[Change]:
        return [change for change in self.changes if change.kind == kind]

    @property
    def new_problems(self) -> list[Row]:
        return [(change.component, change.package) for change in self.changes if change.new_problem]

    @property
    def passed(self) -> bool:
        is_read = not any(project.fails for project in self.unread)
        return is_read and not any(change.new_problem or change.needs_reason for change in self.changes)


def compare(base: Report, head: Report) -> list[Change]:
    base = _as_renumbered(base, head)
    old, new = _by_name(base), _by_name(head)
    moved = _moved(base, head)
    unsure = gaps_in_base(base, head)
    changes = []
    for key in sorted(old.keys() | new.keys()):
        was_direct = any(package.direct for _, package in old.get(key, ()))
        for earlier, later in _pairs(old.get(key, []), new.get(key, [])):
            if later is None:
                assert earlier is not None
                changes.append(Change("removed", *earlier))
                continue
            before, component, package = earlier and earlier[1], *later
            origin = before or moved.get((key[0], package.purl))
            is_new = package.fails and not _failed_alike(origin, package)
            is_newly_direct = package.direct and not (was_direct or (origin and origin.direct))
            differs = _surely_differs if key[:2] in unsure else _differs
            if before and (relicensed := _relicensed_under_clarification(before, package)):
                package, is_new = relicensed, True
            if before is None or is_new or is_newly_direct or differs(before, package):
                kind: ChangeKind = "changed" if before else "added"
                changes.append(Change(kind, component, package, before, is_new, is_newly_direct))
    return _with_what_they_drag_in(changes)


def _as_renumbered(base: Report, head: Report) -> Report:
    """A component is the same one if only a version in its path has changed, as in `lib/python3.12`."""
    was, now = ({(c.path, c.ecosystem) for c in report.components} for report in (base, head))
    fresh = {(_VERSION.sub("", path), ecosystem): path for path, ecosystem in sorted(now - was)}
    paths = {key: fresh.pop((_VERSION.sub("", key[0]), key[1]), key[0]) for key in sorted(was - now)}
    components = (replace(one, path=paths.get((one.path, one.ecosystem), one.path)) for one in base.components)
    return replace(base, components=tuple(components))


def _relicensed_under_clarification(before: Package, after: Package) -> Package | None:
    """The package as it is judged without its clarification, if that was written for another licence and it fails."""
    was, now = before.unclarified, after.unclarified
    if not now or not now.fails or after.fails or now.verdict == "missing" or before.version == after.version:
        return None
    if not any(found.kind == "clarification" for found in before.evidence):
        return None
    # A package that names no licence is what a clarification is for, unless it is known to have named one.
    is_same = was.licence == now.licence if was and was.verdict != "missing" else now.verdict == "unknown"
    reason = f"a clarification says {after.licence}, but this version's own licence is {now.licence or 'not known'}"
    failing = replace(after, verdict=now.verdict, fails=True, elected=None, reason=reason, ground="relicensed")
    return None if is_same else failing


def gaps_in_base(base: Report, head: Report) -> dict[tuple[str, str], str]:
    """A warning for each component whose old scopes are unsure, because old versions of its packages are not here."""
    kept = {(component.path, package.purl) for component, package in head}
    present = {(component.path, component.ecosystem) for component in head.components}
    found = {}
    for one in base.components:
        absent = [p for p in one.packages if p.verdict == "missing" and p.version and (one.path, p.purl) not in kept]
        is_compared = absent and (one.path, one.ecosystem) in present
        if is_compared and (warning := ecosystem_of(one.ecosystem).gap_in_base(one.path, absent)):
            found[one.path, one.ecosystem] = warning
    return found


def _moved(base: Report, head: Report) -> dict[tuple[str, str], Package]:
    """By new path and purl. A component that is moved, or split from its workspace, takes its old problems along."""
    was, now = ({(c.path, c.ecosystem) for c in report.components} for report in (base, head))
    fresh = [component for component in head.components if (component.path, component.ecosystem) not in was]
    kept = {(component.path, package.purl) for component, package in head}
    moved: dict[tuple[str, str], Package] = {}
    for source in base.components:
        is_gone = (source.path, source.ecosystem) not in now
        for target in fresh:
            if is_gone or source.path == "." or target.path.startswith(f"{source.path}/"):
                moved |= {(target.path, p.purl): p for p in source.packages if (source.path, p.purl) not in kept}
    return moved


def _by_name(report: Report) -> dict[tuple[str, str, str], list[Row]]:
    found: dict[tuple[str, str, str], list[Row]] = {}
    for component, package in report:
        found.setdefault((component.path, component.ecosystem, package.name), []).append((component, package))
    return found


def _pairs(old: list[Row], new: list[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """A version is paired with itself, else with one of its major version, and the rest from the newest down."""
    if len(old) > 1 or len(new) > 1:
        old, new = (sorted(rows, key=_numbers, reverse=True) for rows in (old, new))
        likenesses: tuple[Callable[[Row], object], ...] = (lambda row: row[1].version, lambda row: _numbers(row)[:1])
        for likeness in likenesses:
            for later in list(new):
                at = next((at for at, earlier in enumerate(old) if likeness(earlier) == likeness(later)), None)
                if at is not None:
                    new = [row for row in new if row is not later]
                    yield old.pop(at), later
    yield from zip_longest(old, new)


def _numbers(row: Row) -> list[str]:
    return [number.zfill(20) for number in re.findall(r"\d+", row[1].version or "")]


def _differs(before: Package, after: Package) -> bool:
    is_relicensed = bool(before.licence and after.licence and before.licence != after.licence)
    return before.version != after.version or before.scope != after.scope or is_relicensed


def _surely_differs(before: Package, after: Package) -> bool:
    """For a base with a gap in its graph, where a scope or a licence can seem to change when it has not."""
    if before.version is None or before.version != after.version:
        return _differs(before, after)
    return after.direct and _is_widened(before, after)


def _is_widened(before: Package, after: Package) -> bool:
    return SCOPES.index(after.scope) < SCOPES.index(before.scope)


def _failed_alike(before: Package | None, after: Package) -> bool:
    if before is None or not before.fails or _is_widened(before, after):
        return False
    if "missing" in (before.verdict, after.verdict):
        # If one side has no evidence, it counts as the same problem only when the version is the same.
        return before.version == after.version
    # A saved report need not say which licences offend.
    is_no_worse = set(after.offending) <= set(before.offending) if before.offending else before.licence == after.licence
    has_new_passage = not {one.digest for one in after.unexplained} <= {one.digest for one in before.unexplained}
    return before.verdict == after.verdict and is_no_worse and not (has_new_passage and after.ground == "unexplained")


def _with_what_they_drag_in(changes: list[Change]) -> list[Change]:
    children: dict[tuple[str, str], list[Package]] = {}
    for change in changes:
        if change.kind == "added" or (change.before and change.before.scope != change.package.scope):
            for parent in change.package.required_by:
                children.setdefault((change.component.path, parent), []).append(change.package)
    # What another new direct dependency drags in is shown with that one. This also keeps a long chain linear.
    direct = {(change.component.path, change.package.purl) for change in changes if change.newly_direct}
    for at, change in enumerate(changes):
        if change.newly_direct:
            found, pending = {change.package.purl: change.package}, [change.package]
            while pending:
                below = children.get((change.component.path, pending.pop().purl), ())
                fresh = [package for package in below if package.purl not in found]
                found |= {package.purl: package for package in fresh}
                pending += (package for package in fresh if (change.component.path, package.purl) not in direct)
            changes[at] = replace(change, drags_in=tuple(sorted(list(found.values())[1:], key=lambda p: p.label)))
    return changes
