"""The versions that a project forces on its dependencies: `overrides`, `resolutions` and pnpm's overrides."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from licencegate import limits
from licencegate.ecosystems.graph import Entry
from licencegate.ecosystems.npm.manifest import Requirement, local_path, repository_in, split_at_sign
from licencegate.ecosystems.ranges import may_overlap
from licencegate.files.parsing import dig, string

_OBEYS = {
    "overrides": ("package-lock.json", "npm-shrinkwrap.json", "bun.lock"),
    "resolutions": ("yarn.lock", "pnpm-lock.yaml", "bun.lock"),
    "pnpm": ("pnpm-lock.yaml",),
}
"""For each field, the lockfiles of the managers that obey it."""
_YARN_STEP = re.compile(r"(?:@[^/]*/)?[^/]+")
_PNPM_STEP = re.compile(r"(?<=[^ |@])>")
_REMOVED = "-"


class VersionOverride(NamedTuple):
    field: str
    parent: str | None
    """The package under which it holds, if not everywhere."""
    selected: str
    """The requested versions that it replaces; empty for all."""
    forced: Requirement
    is_exact: bool
    """`parent` and `selected` are all that narrows it."""

    def surely_replaces(self, parent: Entry, locked: Entry, lockfile: str) -> bool:
        if self.parent is None and not self.selected:
            return True
        # Yarn's releases disagree on what a narrower one matches, and Bun ignores it.
        is_obeyed = self.is_exact and not lockfile.lower().endswith(("yarn.lock", "bun.lock"))
        is_selected = Requirement(locked.name, self.selected).admits(locked.name, locked.version)
        return is_obeyed and is_selected and self.parent in (None, parent.name)

    def admits(self, entry: Entry) -> bool:
        is_from_elsewhere = entry.unpublished or entry.commit is not None
        is_wrong_source = repository_in(self.forced.range) and not is_from_elsewhere
        if local_path(self.forced.range) and entry.folder is None:
            return False
        return self.forced.admits(entry.name, entry.version) and not is_wrong_source


class Overrides:
    def __init__(self, root: dict[str, Any], from_catalog: Callable[[Requirement], Requirement]) -> None:
        self._root = root
        self._from_catalog = from_catalog
        self._by_label: dict[str, list[VersionOverride]] = {}

    def __contains__(self, label: str) -> bool:
        return label in self._by_label

    def add_manifest(self) -> None:
        self._add_nested(dig(self._root, "overrides"), ())
        self.add_flat("resolutions", dig(self._root, "resolutions"))
        # From version 11, pnpm reads its settings only from pnpm-workspace.yaml.
        if not re.match(r"pnpm@(?:1[1-9]|[2-9]\d)\.", str(self._root.get("packageManager"))):
            self.add_flat("pnpm", dig(self._root, "pnpm", "overrides"))

    def add_flat(self, field: str, table: dict[str, Any]) -> None:
        """A selector is `parent>name` for pnpm, and `parent/name` or `**/name` for Yarn."""
        for selector, forced in table.items():
            steps = _PNPM_STEP.split(selector)
            steps = steps if len(steps) > 1 else [step for step in _YARN_STEP.findall(selector) if step != "**"]
            if steps:
                self._add(field, steps, string(forced))

    def _add_nested(self, table: dict[str, Any], parents: tuple[str, ...]) -> None:
        for selector, value in table.items():
            steps = parents if selector == "." else (*parents, selector)
            if isinstance(value, dict) and len(parents) < limits.NESTING:
                self._add_nested(value, steps)
            elif steps:
                self._add("overrides", list(steps), string(value))

    def _add(self, field: str, steps: list[str], forced: str) -> None:
        label, selected = split_at_sign(steps[-1])
        if forced.startswith("$"):
            # It stands for the range that the root asks of that package.
            groups = (dig(self._root, group) for group in ("dependencies", "devDependencies", "optionalDependencies"))
            forced = next((string(group[forced[1:]]) for group in groups if forced[1:] in group), "*")
        parent = split_at_sign(steps[-2])[0] if len(steps) > 1 else None
        wanted, is_exact = self._from_catalog(Requirement(label, forced)), steps[:-1] in ([], [parent])
        found = VersionOverride(field, parent, selected.removeprefix("npm:"), wanted, is_exact)
        self._by_label.setdefault(label, []).append(found)

    def _obeyed(self, label: str, lockfiles: Collection[str]) -> list[VersionOverride]:
        """With no lockfile the manager is not known, so every field counts."""
        names = {file.rpartition("/")[2].lower() for file in lockfiles}
        return [one for one in self._by_label.get(label, ()) if not names or not names.isdisjoint(_OBEYS[one.field])]

    def for_direct(self, project: Entry, wanted: Requirement, lockfiles: Collection[str]) -> list[VersionOverride]:
        """Those that may take the place of a range in a project's own manifest."""
        return [
            one
            for one in (self._obeyed(wanted.label, lockfiles) if wanted.label in self else ())
            if one.parent in (None, project.name) and may_overlap(one.selected, wanted.real[1])
        ]

    def removes(self, project: Entry, wanted: Requirement, lockfiles: Collection[str]) -> bool:
        return any(one.forced.range == _REMOVED for one in self.for_direct(project, wanted, lockfiles))

    def unmet(self, parent: Entry, wanted: Requirement, locked: Entry, lockfile: str) -> Requirement | None:
        """What an override asks for, if the lockfile has a version that no override allows."""
        found = [one for one in self._obeyed(wanted.label, [lockfile]) if may_overlap(one.selected, wanted.real[1])]
        if any(one.admits(locked) for one in found):
            return None
        return next((one.forced for one in found if one.surely_replaces(parent, locked, lockfile)), None)
