"""A POM with its parents, its active profiles, its properties and the BOMs that it imports."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.pom import NO_SECRET, REFERENCE, Coordinates, Dependency, Pom, PomSection, Profile
from licencegate.ecosystems.maven.profiles import Machine
from licencegate.ecosystems.maven.store import ArtifactStore
from licencegate.errors import GateError

_LONGEST_VALUE = 500


class Located(NamedTuple):
    pom: Pom
    folder: str | None = None
    """Only for one that is source code."""


class _Generation(NamedTuple):
    """One POM of a lineage, with its active profiles put in."""

    active: list[Profile]
    section: PomSection


class Model:
    """`lineage` begins with the POM itself. What it lacks to be whole is in `absent`."""

    def __init__(self, models: "Models", lineage: list[Located], absent: Coordinates | None) -> None:
        self._models = models
        self._absent_parent = absent
        self._expanded: dict[str, str | None] = {}
        self.lineage = [one.pom for one in lineage]
        self.pom, self.folder = lineage[0]
        self._generations = [models.generation(pom, self.folder) for pom in self.lineage]
        self.active = self._generations[0].active
        self._sections = [one.section for one in self._generations]
        self.modules = self._sections[0].modules

    def is_the_same_in(self, other: "Models") -> bool:
        """Whether another JDK leaves it as it is."""
        for pom, (ours, _) in zip(self.lineage, self._generations, strict=True):
            theirs = other.generation(pom, None).active
            switched = [one for one in (*ours, *theirs) if (one in ours) != (one in theirs)] if ours != theirs else ()
            if any(self._models.machine.can_change_a_graph(one, is_ours=False) for one in switched):
                return False
        return all(other.find(wanted) is bom for wanted, bom in self.imports.items())

    def asks_the_same_as(self, other: "Model | None") -> bool:
        if other is None or other is self:
            return other is self
        return (self.passed_on, self.relocation, self.absent) == (other.passed_on, other.relocation, other.absent)

    @cached_property
    def _properties(self) -> dict[str, str]:
        return {name: value for section in reversed(self._sections) for name, value in section.properties.items()}

    def declared_property(self, name: str) -> str:
        return self.expand(self._properties.get(name, ""))

    @cached_property
    def _fields(self) -> dict[str, str]:
        found = {"packaging": "jar", **self.pom.fields}
        return found | dict(zip(("groupId", "artifactId", "version"), self.pom.coordinates, strict=True))

    def expand(self, text: str) -> str:
        """A reference to a property that is not set stays as it is."""
        if "${" not in text:
            return text
        # Most are one property, which is known by now.
        known = self._expanded.get(text[2:-1]) if text[:2] == "${" and text[-1] == "}" else None
        if known and len(known) <= _LONGEST_VALUE:
            return known
        left = _LONGEST_VALUE

        def replace(reference: re.Match[str]) -> str:
            nonlocal left
            value = self._value(reference[1])
            if (left := left - len(value)) < 0:
                raise GateError(f"the properties of {self.pom.source} expand to over {_LONGEST_VALUE:,} characters")
            return value

        return REFERENCE.sub(replace, text)

    def _value(self, name: str) -> str:
        if name not in self._expanded:
            self._expanded[name] = None
            written = self._written(name)
            try:
                self._expanded[name] = f"${{{name}}}" if written is None else self.expand(written)
            except RecursionError:
                raise GateError(f"the properties of {self.pom.source} are nested too deeply") from None
        if (value := self._expanded[name]) is None:
            raise GateError(f"the properties of {self.pom.source} are a cycle: ${{{name[:80]}}} needs itself")
        return value

    def _written(self, name: str) -> str | None:
        prefix, _, field = name.partition(".")
        if prefix in ("project", "pom") and field in self._fields:
            return self._fields[field]
        if name in ("basedir", "project.basedir") and self.folder is not None:
            return "."
        machine = self._models.machine
        machine.properties_used.add(name)
        outside = self._models.overrides.get(name) if self.folder is not None else None
        if outside is None and name in self._properties:
            return self._properties[name]
        outside = machine.settings.value(name) if outside is None else outside
        if outside is None:
            return machine.facts.get(name, self._fields.get(name))
        # A POM can name any variable, and a version is printed and sent to registries.
        return outside if NO_SECRET.fullmatch(outside) or machine.settings.committed.get(name) == outside else None

    def _expanded_all(self, written: Iterable[Dependency]) -> list[Dependency]:
        found = []
        for one in written:
            if "${" in "".join((*one[:-1], *one.exclusions)):
                parts = [self.expand(part) if "${" in part else part for part in one[:-1]]
                one = Dependency._make((*parts, tuple(map(self.expand, one.exclusions))))
            found.append(one)
        return found

    @cached_property
    def coordinates(self) -> Coordinates:
        return Coordinates(*map(self.expand, self.pom.coordinates))

    @cached_property
    def relocation(self) -> Coordinates | None:
        moved = (self.expand(self.pom.relocation.get(key, "")) for key in ("groupId", "artifactId", "version"))
        return Coordinates(*moved) if self.pom.relocation else None

    @cached_property
    def _own_management(self) -> list[Dependency]:
        return self._expanded_all(_inherited(section.managed for section in self._sections))

    @cached_property
    def imports(self) -> "dict[Coordinates, Model | None]":
        has_any = any(one.type != "jar" for section in self._sections for one in section.managed)
        wanted = [one.coordinates for one in self._own_management if _is_import(one)] if has_any else []
        return self._models.imported(self, wanted)

    @cached_property
    def absent(self) -> tuple[Coordinates, ...]:
        """The parents and BOMs that are not here."""
        if self._absent_parent:
            return (self._absent_parent,)
        found = (one for wanted, model in self.imports.items() for one in (model.absent if model else [wanted]))
        return tuple(dict.fromkeys(found))

    @cached_property
    def management(self) -> dict[tuple[str, ...], Dependency]:
        """Its own entries beat imported ones, and an earlier import beats a later one."""
        found: dict[tuple[str, ...], Dependency] = {}
        for bom in reversed(self.imports.values()):
            found |= bom.management if bom else {}
        own = [one for one in self._own_management if not _is_import(one)]
        # Of two entries with one key the first counts, but importing a BOM makes it the last.
        return found | {one.key: one for one in (own if self.imports else reversed(own))}

    @cached_property
    def dependencies(self) -> list[Dependency]:
        written = self._expanded_all(_inherited(section.dependencies for section in self._sections))
        return [_managed(one, self.management.get(one.key)) for one in written]

    @cached_property
    def passed_on(self) -> list[Dependency]:
        # Where there is none, a long list of managed versions need not be worked out.
        has_any = any(one.is_passed_on for section in self._sections for one in section.dependencies)
        return [one for one in self.dependencies if one.is_passed_on] if has_any else []

    @property
    def repositories(self) -> list[dict[str, str]]:
        found = (one for section in self._sections for one in section.repositories)
        return [{key: self.expand(value) for key, value in one.items()} for one in found]


def _is_import(entry: Dependency) -> bool:
    return entry.scope == "import" and entry.type == "pom"


def _managed(own: Dependency, managed: Dependency | None) -> Dependency:
    managed = managed or own
    return own._replace(
        version=own.version or managed.version,
        scope=own.scope or managed.scope or "compile",
        system_path=own.system_path or managed.system_path,
        exclusions=own.exclusions or managed.exclusions,
    )


def _with_profiles(section: PomSection, profiles: list[Profile]) -> PomSection:
    every = [section, *(profile.section for profile in profiles)]
    managed = section.managed
    if any(one.managed for one in every[1:]):
        managed = tuple({entry.key: entry for one in every for entry in one.managed}.values())
    return PomSection(
        {name: value for one in every for name, value in one.properties.items()} if profiles else section.properties,
        tuple({entry.key: entry for one in every for entry in one.dependencies}.values()),
        managed,
        tuple(dict.fromkeys(module for one in every for module in one.modules)),
        tuple(repository for one in reversed(every) for repository in one.repositories),
    )


def _inherited(generations: Iterable[tuple[Dependency, ...]]) -> Iterable[Dependency]:
    """A child's entries come first, and each replaces its parent's whole."""
    found: Iterable[Dependency] = ()
    for own in reversed(list(generations)):
        if found:
            merged = {one.key: one for one in own}
            for one in found:
                merged.setdefault(one.key, one)
            found = merged.values()
        else:
            found = own
    return found


class Models:
    """Every model of one resolution."""

    def __init__(self, store: ArtifactStore, machine: Machine, earlier: "Models | None" = None) -> None:
        """`earlier` is the same build under another JDK, with which most models are shared."""
        self.store = store
        self._earlier = earlier._published if earlier else {}
        self._generations: dict[int, tuple[Pom, _Generation]] = {}
        self.machine = machine
        if earlier:
            machine.properties_used = earlier.machine.properties_used
        self.members: dict[Coordinates, Model] = {}
        """The build's own modules, which come before anything that is published."""
        self.parent_in_source: Callable[[Located], Located | None] = lambda child: None
        self._published: dict[Coordinates, Model | None] = {}
        self._parents: dict[Coordinates, Located | None] = {}
        self._importing: list[Model] = []
        settings = machine.settings
        self.users_profiles = [
            profile for one in settings.profiles for profile in machine.active([one], {}, None, is_ours=True)
        ]
        properties = (profile.section.properties for profile in self.users_profiles)
        self.overrides: Mapping[str, str] = {k: v for one in (*properties, settings.user) for k, v in one.items()}
        """They beat the properties of the project, though not those of its dependencies."""

    def find(self, wanted: Coordinates) -> Model | None:
        if wanted in self.members:
            return self.members[wanted]
        if wanted not in self._published:
            known = self._earlier.get(wanted)
            if not (known and known.is_the_same_in(self)):
                pom = self.store.pom(wanted)
                known = self.build(Located(pom)) if pom else None
            self._published[wanted] = known
        return self._published[wanted]

    def asks_the_same_as(self, other: "Models") -> bool:
        """Whether each published POM that the other has met leads to the same dependencies here."""
        met = list(other._published.items())
        try:
            return all(one.asks_the_same_as(self.find(wanted)) for wanted, one in met if one)
        except GateError:
            return False

    def generation(self, pom: Pom, folder: str | None) -> _Generation:
        """`folder` is that of the project which is being built, if it is source code."""
        if folder is None and id(pom) in self._generations:
            return self._generations[id(pom)][1]
        active = self.machine.active(pom.profiles, pom.section.properties, folder, folder is not None)
        found = _Generation(active, _with_profiles(pom.section, active))
        # Hundreds of packages share a parent. The POMs that jars carry are not kept.
        if folder is None and "!/" not in pom.source:
            self._generations[id(pom)] = pom, found
        return found

    def build(self, start: Located) -> Model:
        lineage, absent = [start], None
        while not absent and (wanted := lineage[-1].pom.parent):
            parent = self.parent_in_source(lineage[-1]) or self._published_parent(wanted)
            if parent is None:
                absent = wanted
            elif len(lineage) > limits.NESTING or any(parent.pom.source == one.pom.source for one in lineage):
                raise GateError(
                    f"the parents of {start.pom.source} are a cycle, or have no end: {wanted} is one of them"
                )
            else:
                lineage.append(parent)
        return Model(self, lineage, absent)

    def _published_parent(self, wanted: Coordinates) -> Located | None:
        if wanted not in self._parents:
            newest = self.versions(wanted)[-1:]
            pom = self.store.pom(wanted._replace(version=newest[0])) if newest else None
            self._parents[wanted] = Located(pom) if pom else None
        return self._parents[wanted]

    def imported(self, importer: Model, wanted: list[Coordinates]) -> dict[Coordinates, Model | None]:
        if importer in self._importing or len(self._importing) > limits.NESTING:
            raise GateError(f"the BOMs that {importer.pom.source} imports are a cycle, or have no end")
        self._importing.append(importer)
        try:
            found = {one: self.find(one) for one in wanted}
            for bom in filter(None, found.values()):
                # Its own imports are followed now, while a cycle can be seen.
                _ = bom.absent
            return found
        finally:
            self._importing.pop()

    def versions(self, wanted: Coordinates) -> list[str]:
        """Those that a written version can stand for, oldest first. For a range, Maven's list of them must be here."""
        written = wanted.version
        if not versions.is_open(written):
            return [versions.pinned(written) or written] if written and "${" not in "".join(wanted) else []
        own = (one.version for one in self.members if one[:2] == wanted[:2])
        return versions.within(written, {*self.store.versions(wanted), *own})
