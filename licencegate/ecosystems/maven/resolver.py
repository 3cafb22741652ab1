"""One module's dependencies, chosen as Maven 3 chooses them: the nearest version that every range admits."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from licencegate import limits
from licencegate.ecosystems.graph import too_many
from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.models import Model, Models
from licencegate.ecosystems.maven.pom import Dependency
from licencegate.errors import GateError

Slot = tuple[str, ...]

_SCOPES = ("compile", "runtime", "provided", "test", "system")
"""Of the scopes in which something is needed, it gets the first."""
_HOLDS_ITS_DEPENDENCIES = ("war", "ear", "rar", "par")
_MOST_PASSES = 30


@dataclass(eq=False, slots=True)
class Node:
    """The version that won its slot."""

    dependency: Dependency
    model: Model | None
    """None if its POM is not here, or its version cannot be told."""
    exclusions: frozenset[str] = frozenset()
    children: list["Node"] = field(default_factory=list)
    scope: str = ""
    fault: str = ""
    """Why it has no version."""


@dataclass(slots=True)
class _Request:
    """A dependency as one winner asks for it, after management and relocation."""

    parent: Node
    dependency: Dependency
    range: str
    """Empty where the version is only a wish."""
    has_managed_scope: bool
    is_settled: bool = True
    """False if no version is known for it."""


def resolve(models: Models, project: Model) -> Node:
    """The module itself, whose children are its direct dependencies.

    A range or a relocation far down can overturn a nearer choice, so the walk is repeated until it learns nothing new.
    """
    managed = {one.slot: one for one in project.management.values()}
    ranges: dict[Slot, set[str]] = {}
    moved: dict[Slot, Slot] = {}
    for _ in range(_MOST_PASSES):
        walk = _Walk(models, project, managed, ranges, moved)
        if walk.is_stable():
            return walk.finish()
        ranges, moved = walk.ranges_met(), walk.moves_met
    raise GateError(f"the version ranges below {project.pom.source} overturn each other without end; pin one of them")


class _Walk:
    def __init__(
        self,
        models: Models,
        project: Model,
        managed: dict[tuple[str, str, str, str], Dependency],
        ranges: dict[Slot, set[str]],
        moved: dict[Slot, Slot],
    ) -> None:
        self._models = models
        self._managed = managed
        self._ranges = ranges
        self._moved = moved
        self.moves_met = dict(moved)
        self._root = Node(Dependency(*project.coordinates), project)
        self._requests: dict[Slot, list[_Request]] = {}
        self._winners: dict[Slot, Node] = {}
        pending = deque([self._root])
        while pending:
            if len(self._winners) > limits.ENTRIES:
                raise too_many(project.pom.source)
            pending += self._expand(pending.popleft())

    def is_stable(self) -> bool:
        return self.moves_met == self._moved and self.ranges_met() == self._ranges

    def ranges_met(self) -> dict[Slot, set[str]]:
        met = {slot: {one.range for one in requests if one.range} for slot, requests in self._requests.items()}
        return {slot: ranges for slot, ranges in met.items() if ranges}

    def _expand(self, parent: Node) -> Iterator[Node]:
        """Those of its dependencies that win. Between two requests of one parent, the higher version does."""
        best: dict[Slot, Dependency] = {}
        for request in (one for written in self._passed_on(parent) for one in self._requested(parent, written)):
            wanted = request.dependency
            slot = _end_of(wanted.slot, self._moved)
            self._requests.setdefault(slot, []).append(request)
            if slot in self._winners or not request.is_settled:
                continue
            is_admitted = all(versions.admits(one, wanted.version) for one in self._ranges.get(slot, ()))
            if is_admitted and (slot not in best or versions.compare(wanted.version, best[slot].version) > 0):
                best.pop(slot, None)
                best[slot] = wanted
        for slot, wanted in best.items():
            model = None if wanted.system_path else self._models.find(wanted.coordinates)
            self._winners[slot] = node = Node(wanted, model, parent.exclusions.union(wanted.exclusions))
            yield node

    def _passed_on(self, parent: Node) -> list[Dependency]:
        if parent.model is None or parent.dependency.type in _HOLDS_ITS_DEPENDENCIES:
            return []
        if parent is self._root:
            return parent.model.dependencies
        return [one for one in parent.model.dependencies if is_passed_on(one)]

    def _requested(self, parent: Node, wanted: Dependency, moves: int = 0, keep: bool = False) -> Iterator[_Request]:
        """`keep` is for a relocation that changes only the version, which management must not change back."""
        if _is_excluded(wanted, parent.exclusions):
            return
        managed = self._managed.get(wanted.slot)
        is_direct = parent is self._root
        if managed:
            wanted = wanted._replace(exclusions=wanted.exclusions + managed.exclusions)
        if managed and not is_direct:
            wanted = wanted._replace(
                version=wanted.version if keep else managed.version or wanted.version,
                scope=managed.scope or wanted.scope,
                system_path=managed.system_path if managed.scope else wanted.system_path,
            )
        hard = wanted.version if versions.is_range(wanted.version) else ""
        has_managed_scope = bool(managed and managed.scope)
        offered = self._models.versions(wanted.coordinates)
        if not offered:
            yield _Request(parent, wanted, hard, has_managed_scope, is_settled=False)
        for version in offered:
            one = wanted if version == wanted.version else wanted._replace(version=version)
            target = self._relocated(one)
            if target is None:
                yield _Request(parent, one, hard, has_managed_scope)
            elif moves > limits.NESTING:
                raise GateError(f"the relocations of {one.coordinates} are a cycle")
            else:
                yield from self._requested(parent, target, moves + 1, keep=target[:2] == one[:2])
                # Maven looks no further in a range than its first version that has moved.
                return

    def _relocated(self, wanted: Dependency) -> Dependency | None:
        model = None if wanted.system_path else self._models.find(wanted.coordinates)
        if model is None or model.relocation is None:
            return None
        group, artifact, version = (new or old for new, old in zip(model.relocation, wanted.coordinates, strict=True))
        target = wanted._replace(group=group, artifact=artifact, version=version)
        # The old name and the new are one slot from here on.
        old, new = (_end_of(one.slot, self.moves_met) for one in (wanted, target))
        if old != new:
            self.moves_met[old] = new
        return None if target == wanted else target

    def finish(self) -> Node:
        for slot, requests in self._requests.items():
            unsettled = next((one for one in requests if not one.is_settled), None)
            # A range that was not listed could overturn the winner only by leaving it out.
            if slot not in self._winners:
                self._winners[slot] = Node(
                    (unsettled or requests[0]).dependency, None, fault=self._fault(slot, unsettled)
                )
            for parent in dict.fromkeys(one.parent for one in requests):
                parent.children.append(self._winners[slot])
        self._settle_scopes()
        return self._root

    def _fault(self, slot: Slot, unsettled: _Request | None) -> str:
        if unsettled is None:
            return f"no version of it is within all of {', '.join(sorted(self._ranges[slot]))}"
        wanted = unsettled.dependency
        if "${" in (written := ":".join(wanted.coordinates)):
            return f"{written} names a property that is not set; define it in the POM, or with -D in .mvn/maven.config"
        return (
            f"no list of its versions is here that has one within {wanted.version}"
            if wanted.version
            else "no POM here gives its version"
        )

    def _settle_scopes(self) -> None:
        """A direct dependency has the scope that it states, and any other the widest in which a winner needs it."""
        needs: dict[Node, list[Slot]] = {}
        for slot, requests in self._requests.items():
            for request in requests:
                needs.setdefault(request.parent, []).append(slot)
        pending = deque(needs.get(self._root, ()))
        while pending:
            node, requests = self._winners[slot := pending.popleft()], self._requests[slot]
            if node.dependency.scope == "system":
                scope = "system"
            elif requests[0].parent is self._root:
                scope = requests[0].dependency.scope
            else:
                scope = min((_derived(one) for one in requests if one.parent.scope), key=_rank)
            if scope != node.scope:
                node.scope = scope
                pending += needs.get(node, ())


def is_passed_on(dependency: Dependency) -> bool:
    """Whether whoever depends on its package gets it too."""
    return dependency.scope not in ("test", "provided") and dependency.optional.lower() != "true"


def _rank(scope: str) -> int:
    return _SCOPES.index(scope) if scope in _SCOPES else 1


def _derived(request: _Request) -> str:
    own, above = request.dependency.scope, request.parent.scope
    if request.has_managed_scope or own in ("system", "test") or above == "compile":
        return own
    return "provided" if above in ("system", "provided") else "test" if above == "test" else "runtime"


def _is_excluded(wanted: Dependency, exclusions: frozenset[str]) -> bool:
    group, artifact = wanted[:2]
    return bool(exclusions) and not exclusions.isdisjoint((f"{group}:{artifact}", f"{group}:*", f"*:{artifact}", "*:*"))


def _end_of(slot: Slot, moved: dict[Slot, Slot]) -> Slot:
    while slot in moved:
        slot = moved[slot]
    return slot
