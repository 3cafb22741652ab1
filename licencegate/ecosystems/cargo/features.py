"""Which features and optional dependencies are on, by the rules of Cargo's feature resolver."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from licencegate.ecosystems.cargo.lockfile import Id
from licencegate.ecosystems.cargo.manifest import Outline, Requirement

ALL = "*"
"""Asks for every feature of a crate."""
_ITSELF = ""
"""Asks for a crate with no feature."""


class Dependency(NamedTuple):
    requirement: Requirement
    target: Id | None
    """None where the lockfile has no crate for it."""


class Unit(NamedTuple):
    """From resolver 2, a crate that the product uses and that a macro or build script uses has two sets of features."""

    crate: Id
    for_host: bool = False


Request = tuple[Unit, str]
"""The text is an item of a `[features]` list: `name`, `dep:name`, `name/feature` or `name?/feature`."""


class Resolution:
    def __init__(
        self,
        outlines: Mapping[Id, Outline],
        links: Mapping[Id, Sequence[Dependency]],
        roots: Mapping[Id, Iterable[str]],
        *,
        is_unified: bool,
    ) -> None:
        """`roots` has the features that are asked of each. `is_unified` is resolver 1, where dev builds count too."""
        self._outlines, self._links, self._roots, self._is_unified = outlines, links, roots, is_unified
        self._on: dict[Unit, set[str]] = {}
        # Cargo also resolves a macro that is a member as if it were a library.
        pending = [
            (unit, item)
            for crate, asked in roots.items()
            for unit in (Unit(crate), self._unit(crate))
            for item in (_ITSELF, *asked)
        ]
        while pending:
            unit, item = pending.pop()
            if item not in (on := self._on.setdefault(unit, set())):
                on.add(item)
                pending += self._consequences(unit, item)

    def _unit(self, crate: Id, for_host: bool = False) -> Unit:
        return Unit(crate, not self._is_unified and (for_host or self._outlines[crate].is_macro))

    def target(self, unit: Unit, link: Dependency) -> Unit | None:
        return link.target and self._unit(link.target, unit.for_host or link.requirement.kind == "build")

    def _consequences(self, unit: Unit, item: str) -> Iterator[Request]:
        features = self._outlines[unit.crate].features
        if item == ALL:
            yield from ((unit, name) for name in features)
        elif item == _ITSELF:
            yield from self._start(unit, (link for link in self.active(unit) if not link.requirement.optional))
        elif item.startswith("dep:"):
            yield from self._start(unit, self._named(unit, key := item.removeprefix("dep:")))
            for waiting in [one for one in self._on[unit] if one.startswith(f"{key}?/")]:
                yield from self._consequences(unit, waiting)
        elif "/" in item:
            yield from self._pass_on(unit, *item.split("/", 1))
        else:
            yield from ((unit, listed) for listed in features.get(item, ()))

    def _start(self, unit: Unit, links: Iterable[Dependency]) -> Iterator[Request]:
        for link in links:
            if target := self.target(unit, link):
                yield from ((target, item) for item in (_ITSELF, *link.requirement.features))

    def _pass_on(self, unit: Unit, key: str, feature: str) -> Iterator[Request]:
        """`key/feature` turns an optional dependency on. `key?/feature` waits until something else does."""
        is_weak, key = key.endswith("?"), key.removesuffix("?")
        for link in self._named(unit, key):
            if link.requirement.optional and not is_weak:
                yield from ((unit, f"dep:{key}"), (unit, key))
            if (target := self.target(unit, link)) and (not is_weak or self._is_on(unit, link)):
                yield target, feature

    def _named(self, unit: Unit, key: str) -> list[Dependency]:
        return [link for link in self._links[unit.crate] if link.requirement.key == key and self._counts(unit, link)]

    def _counts(self, unit: Unit, link: Dependency) -> bool:
        return link.requirement.kind != "dev" or (self._is_unified and unit.crate in self._roots)

    def _is_on(self, unit: Unit, link: Dependency) -> bool:
        return not link.requirement.optional or f"dep:{link.requirement.key}" in self._on.get(unit, ())

    def active(self, unit: Unit) -> list[Dependency]:
        return [link for link in self._links[unit.crate] if self._counts(unit, link) and self._is_on(unit, link)]

    def built_into(self, start: Iterable[Unit] | None = None) -> list[Unit]:
        """These units, by default the roots, and all that they reach through normal dependencies."""
        found = list(map(self._unit, self._roots) if start is None else start)
        seen = set(found)
        for unit in found:
            for link in self.active(unit):
                if link.requirement.kind == "normal" and (target := self.target(unit, link)) and target not in seen:
                    seen.add(target)
                    found.append(target)
        return found

    def units(self) -> Iterable[Unit]:
        return self._on.keys()

    def features(self, unit: Unit) -> frozenset[str]:
        return frozenset(self._on[unit] & self._outlines[unit.crate].features.keys())


def feature_key(name: str) -> str:
    """A feature's name as its `CARGO_FEATURE_` variable has it too."""
    return name.lower().replace("_", "-")
