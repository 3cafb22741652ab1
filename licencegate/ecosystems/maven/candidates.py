"""Every version that anything below a module asks for, as Maven collects them before it chooses any."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems.graph import too_many
from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.models import Model, Models
from licencegate.ecosystems.maven.pom import Dependency
from licencegate.errors import GateError

Slot = tuple[str, ...]

_HOLDS_ITS_DEPENDENCIES = ("war", "ear", "rar", "par")


class Request(NamedTuple):
    """One version of a dependency, after management and relocation."""

    dependency: Dependency
    slot: Slot
    model: Model | None = None
    range: str = ""
    """Empty where the version is only a wish."""
    has_managed_scope: bool = False
    former_slots: tuple[Slot, ...] = ()
    is_settled: bool = True
    """False if no version is known for it."""
    error: GateError | None = None
    """Why its POM cannot be read, which matters only if it wins."""


@dataclass(eq=False, slots=True)
class Contender:
    request: Request
    below: list["Contender"] = field(default_factory=list)
    """The same list for a release with the same exclusions, and in a cycle that of the slot's version further up."""


class _Offer(NamedTuple):
    request: Request
    moved_to: Dependency | None = None
    passed: tuple[Slot, ...] = ()
    """The slots on the way to `moved_to`."""


def collect(models: Models, project: Model) -> list[Contender]:
    """Those for the module's direct dependencies."""
    top: list[Contender] = []
    collector = _Collector(models, project)
    for wanted in project.dependencies:
        collector.add(top, wanted, frozenset())
    return top


class _Collector:
    def __init__(self, models: Models, project: Model) -> None:
        self._models = models
        self._source = project.pom.source
        self._managed = {key if one.type == "jar" else one.slot: one for key, one in project.management.items()}
        self._offers: dict[tuple[Dependency, bool, bool], list[_Offer]] = {}
        self._lists: dict[tuple[object, ...], list[Contender]] = {}
        self._above: dict[Slot, list[Contender]] = {}

    def add(
        self,
        siblings: list[Contender],
        wanted: Dependency,
        exclusions: frozenset[str],
        former: tuple[Slot, ...] = (),
        keep: bool = False,
    ) -> None:
        """`keep` is for a relocation that changes only the version, which management must not change back."""
        if exclusions and _is_excluded(wanted, exclusions):
            return
        key = wanted, not self._above, keep
        if key not in self._offers:
            self._offers[key] = list(self._offered(*key))
        for offered, moved_to, passed in self._offers[key]:
            request = offered._replace(former_slots=former) if former else offered
            if request.slot in self._above:
                siblings.append(Contender(request, self._above[request.slot]))
            elif moved_to is None:
                siblings.append(Contender(request, self._below(request, exclusions)))
            else:
                if len(former) > limits.NESTING:
                    raise GateError(f"the relocations of {wanted.coordinates} are a cycle")
                if not self._above or moved_to.is_passed_on:
                    self.add(siblings, moved_to, exclusions, former + passed, moved_to[:2] == wanted[:2])
                # Maven looks no further in a range than its first version that has moved.
                return

    def _below(self, request: Request, exclusions: frozenset[str]) -> list[Contender]:
        wanted = request.dependency
        needs = request.model.passed_on if request.model and wanted.type not in _HOLDS_ITS_DEPENDENCIES else ()
        if not needs:
            return []
        exclusions = exclusions.union(wanted.exclusions) if wanted.exclusions else exclusions
        key = request.slot, wanted.version, exclusions
        if key not in self._lists:
            if len(self._lists) > limits.ENTRIES:
                raise too_many(self._source)
            found = self._lists[key] = self._above[request.slot] = []
            for one in needs:
                self.add(found, one, exclusions)
            del self._above[request.slot]
        return self._lists[key]

    def _offered(self, wanted: Dependency, is_direct: bool, keep: bool) -> Iterator[_Offer]:
        managed = self._managed.get(wanted.slot)
        if managed and managed.exclusions:
            wanted = wanted._replace(exclusions=wanted.exclusions + managed.exclusions)
        if managed and not is_direct and (managed.scope or managed.version != wanted.version):
            wanted = wanted._replace(
                version=wanted.version if keep else managed.version or wanted.version,
                scope=managed.scope or wanted.scope,
                system_path=managed.system_path if managed.scope else wanted.system_path,
            )
        hard = wanted.version if versions.is_range(wanted.version) else ""
        has_managed_scope = bool(managed and managed.scope)
        known = self._models.versions(wanted.coordinates)
        if not known:
            yield _Offer(Request(wanted, wanted.slot, None, hard, is_settled=False))
        for version in known:
            one = wanted if version == wanted.version else wanted._replace(version=version)
            try:
                one, model, passed = self._followed(one)
            except GateError as error:
                yield _Offer(Request(one, one.slot, None, hard, has_managed_scope, error=error))
            else:
                yield _Offer(Request(one, one.slot, model, hard, has_managed_scope), one if passed else None, passed)

    def _followed(self, wanted: Dependency) -> tuple[Dependency, Model | None, tuple[Slot, ...]]:
        """The end of its relocations, with that POM read whole, and the slots on the way."""
        passed: tuple[Slot, ...] = ()
        while (model := None if wanted.system_path else self._models.find(wanted.coordinates)) and model.relocation:
            group, artifact, version = (new or old for new, old in zip(model.relocation, wanted[:3], strict=True))
            moved = wanted._replace(group=group, artifact=artifact, version=version)
            if moved == wanted:
                break
            if len(passed) > limits.NESTING:
                raise GateError(f"the relocations of {wanted.coordinates} are a cycle")
            wanted, passed = moved, (*passed, wanted.slot)
        _ = model and model.passed_on
        return wanted, model, passed


def _is_excluded(wanted: Dependency, exclusions: frozenset[str]) -> bool:
    group, artifact = wanted[:2]
    return not exclusions.isdisjoint((f"{group}:{artifact}", f"{group}:*", f"*:{artifact}", "*:*"))
