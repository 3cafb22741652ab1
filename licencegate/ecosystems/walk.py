"""The one graph walk: each package's scope, and how it got here."""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from licencegate import limits
from licencegate.ecosystems.graph import Entry, Graph, Release
from licencegate.model import SCOPES, Scope

Chain = tuple[str, ...]
Reached = dict[str, tuple[Scope, Chain]]
_UNSEEN = (None, ())


@dataclass(slots=True)
class Item:
    """One version of one third-party package."""

    name: str
    version: str | None
    scope: Scope
    via: Chain
    entries: dict[str, Entry] = field(default_factory=dict)
    """Those in its own scope come first."""
    scopes: dict[str, Scope] = field(default_factory=dict)
    here: Scope | None = None
    """The widest scope in which this platform needs it."""
    direct: bool = False
    required_in: str | None = None
    """For a direct dependency, the manifest that names it."""
    parents: set[Release] = field(default_factory=set)

    @property
    def first(self) -> Entry:
        return next(iter(self.entries.values()))

    @property
    def stray(self) -> bool:
        return all(entry.stray for entry in self.entries.values())

    @property
    def checksums(self) -> set[str]:
        return {found.checksum for entry in self.entries.values() for found in entry.archives if found.checksum}


def inventory(
    graph: Graph, separate: Collection[str] = (), ships: Callable[[str | None, Entry], bool] = lambda *_: False
) -> dict[str | None, list[Item]]:
    """The packages of each member whose folder is in `separate`, and under None those of the rest.

    `ships` says of a package in such a folder that it is runtime, though the graph does not.
    """
    roots: dict[str | None, list[str]] = {None: []}
    for key, entry in graph.members():
        roots.setdefault(entry.folder if entry.folder in separate else None, []).append(key)
    reached = _walk(graph, [key for keys in roots.values() for key in keys], [])
    seeds = _seeds(graph, reached)
    found = {}
    for folder, keys in roots.items():
        starts = seeds if folder is None else []
        own = reached if len(roots) == 1 and not seeds else _walk(graph, keys, starts)
        if named := [key for key, (scope, _) in own.items() if scope != "runtime" and ships(folder, graph[key])]:
            starts = [*starts, *((key, SCOPES[0]) for key in named)]
            own = _walk(graph, keys, starts)
        found[folder] = _items(graph, keys, starts, own)
    return found


def only_through(graph: Graph, optional: Collection[str]) -> dict[str, list[str]]:
    """Each entry that is runtime only by way of these entries, with those of them that lead to it."""
    if not optional:
        return {}
    members = [key for key, _ in graph.members()]
    needed: Reached = dict.fromkeys(optional, ("runtime", ()))
    _spread(graph, [(key, ()) for key in members], "runtime", needed, here_only=False)
    found: dict[str, list[str]] = {}
    for start in optional:
        reached: Reached = {key: value for key, value in needed.items() if key not in optional}
        known = len(reached)
        _spread(graph, [(start, ())], "runtime", reached, here_only=False)
        for key in list(reached)[known:]:
            found.setdefault(key, []).append(start)
    return found


def needed_through(graph: Graph, items: Iterable[Item], folder: str) -> dict[str, Scope]:
    """The names of those items that the code in a folder pulls in, each with its widest scope in the component."""
    reached: Reached = {}
    starts = [(key, ()) for key, entry in graph.items() if entry.folder == folder]
    _spread(graph, starts, "runtime", reached, here_only=False)
    found = [item for item in items if not reached.keys().isdisjoint(item.entries)]
    return {item.name: item.scope for item in sorted(found, key=lambda item: -SCOPES.index(item.scope))}


def _wider(one: Scope, other: Scope) -> bool:
    return SCOPES.index(one) < SCOPES.index(other)


def _seeds(graph: Graph, reached: Reached) -> list[tuple[str, Scope]]:
    """Locked entries that no edge reaches become starting points, so that a gap in the edges hides no package."""

    def is_unexplained(key: str) -> bool:
        floor = graph[key].floor
        return key not in reached or bool(floor and _wider(floor, reached[key][0]))

    left = [key for key, entry in graph.items() if entry.locked and entry.kind != "member" and is_unexplained(key)]
    targets = {edge.target for e in graph.values() if not e.first_party for edge in e.edges} if left else set()

    def turn(key: str) -> tuple[int, bool]:
        """Wider scopes go first. So does an entry that nothing requires, since others may be reached through it."""
        floor = graph[key].floor
        return (SCOPES.index(floor) if floor else len(SCOPES) if key in targets else 0), key in targets

    seeds: list[tuple[str, Scope]] = []
    for key in filter(is_unexplained, sorted(left, key=turn)):
        seeds.append((key, scope := graph[key].floor or "runtime"))
        _spread(graph, [(key, ())], scope, reached, here_only=False)
    return seeds


def _walk(graph: Graph, roots: list[str], seeds: list[tuple[str, Scope]], *, here_only: bool = False) -> Reached:
    reached: Reached = dict.fromkeys(roots, ("runtime", ()))
    for scope in SCOPES:
        edges = (edge for key in roots for edge in graph[key].edges if edge.scope == scope)
        _spread(graph, [(edge.target, ()) for edge in edges if edge.here or not here_only], scope, reached, here_only)
        _spread(graph, [(key, ()) for key, seeded in seeds if seeded == scope], scope, reached, here_only)
    return reached


def _spread(graph: Graph, start: Iterable[tuple[str, Chain]], scope: Scope, reached: Reached, here_only: bool) -> None:
    """Breadth first, for the shortest chain. Steps that add no name to the chain go to the front of the queue."""
    queue = deque(start)
    settled = SCOPES[: SCOPES.index(scope) + 1]
    while queue:
        key, chain = queue.popleft()
        entry = graph[key]
        if reached.get(key, _UNSEEN)[0] in settled or (here_only and not entry.here):
            continue
        if not entry.first_party and chain[-1:] != (entry.name,):
            chain = (*chain[: limits.NESTING], entry.name)
        reached[key] = scope, chain
        for target, edge_scope, here in entry.edges:
            if edge_scope == "runtime" and (here or not here_only) and reached.get(target, _UNSEEN)[0] not in settled:
                if entry.first_party or graph[target].name == entry.name:
                    queue.appendleft((target, chain))
                else:
                    queue.append((target, chain))


def _items(graph: Graph, roots: list[str], seeds: list[tuple[str, Scope]], reached: Reached) -> list[Item]:
    is_all_here = all(entry.here and all(edge.here for edge in entry.edges) for entry in graph.values())
    needed_here = reached if is_all_here else _walk(graph, roots, seeds, here_only=True)
    items: dict[Release, Item] = {}
    by_key: dict[str, Item] = {}
    seeded = {key for key, _ in seeds}
    for key, (scope, chain) in reached.items():
        entry = graph[key]
        if entry.first_party:
            continue
        item = items.get(entry.release)
        if item is None:
            item = items[entry.release] = Item(entry.name, entry.version, scope, chain)
        elif scope == item.scope and 0 < len(chain) < len(item.via) and key not in seeded:
            item.via = chain
        by_key[key] = item
        item.entries[key], item.scopes[key] = entry, scope
        if key in needed_here and (item.here is None or _wider(needed_here[key][0], item.here)):
            item.here = needed_here[key][0]
    members = set(roots)
    for key in reached:
        entry = graph[key]
        for edge in entry.edges:
            if (child := by_key.get(edge.target)) and (edge.scope == "runtime" or key in members):
                if entry.first_party:
                    child.direct, child.required_in = True, child.required_in or entry.file
                elif child is not by_key[key]:
                    child.parents.add(entry.release)
    return sorted(items.values(), key=lambda item: (item.name, item.version or ""))
