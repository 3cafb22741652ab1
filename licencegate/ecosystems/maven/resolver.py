"""One module's dependencies, chosen as Maven 3 chooses them: the nearest version that every range admits."""

from dataclasses import dataclass, field

from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.candidates import Contender, Request, collect
from licencegate.ecosystems.maven.contests import Contest, Contests
from licencegate.ecosystems.maven.models import Model, Models
from licencegate.ecosystems.maven.pom import Dependency
from licencegate.errors import GateError

_SCOPES = ("compile", "runtime", "provided", "test", "system")
"""Of the scopes in which something is needed, it gets the first."""


@dataclass(eq=False, slots=True)
class Node:
    """The version that won its slot."""

    dependency: Dependency
    model: Model | None
    """None if its POM is not here, or its version cannot be told."""
    children: list["Node"] = field(default_factory=list)
    scope: str = ""
    fault: str = ""
    """Why it has no version."""


@dataclass(eq=False, slots=True)
class _Visit:
    """How one list of candidates is reached."""

    depth: int
    scopes: set[str] = field(default_factory=set)
    is_open: bool = False


_Entrants = dict[Contender, _Visit]


def resolve(models: Models, project: Model) -> Node:
    """The module itself, whose children are its direct dependencies."""
    try:
        return _Resolution(collect(models, project)).tree(Node(Dependency(*project.coordinates), project))
    except RecursionError:
        raise GateError(f"the dependencies of {project.pom.source} are nested too deeply") from None


class _Resolution:
    def __init__(self, top: list[Contender]) -> None:
        contests = Contests(top)
        self._top = top
        self._contest = contests.of
        self._winners: dict[Contest, Contender | None] = {}
        self._nodes: dict[Contender, Node] = {}
        # In a cycle, the way to a candidate can lead through others that have yet to win or lose.
        passable: set[Contest] = set()
        for contest in contests.in_order():
            passable |= contest.cycle
            entrants = self._entrants(contest, passable & contest.ancestors())
            self._winners[contest] = self._settle(entrants) if entrants else None
            passable.add(contest)

    def _entrants(self, contest: Contest, passable: set[Contest]) -> _Entrants:
        found: _Entrants = {}
        visits: dict[int, _Visit] = {}
        contest_of = self._contest

        def enter(siblings: list[Contender], depth: int, scope: str) -> None:
            visit = visits.get(id(siblings)) or visits.setdefault(id(siblings), _Visit(depth))
            visit.depth = min(visit.depth, depth)
            if visit.is_open or scope in visit.scopes:
                return
            visit.scopes.add(scope)
            visit.is_open = True
            for one in siblings:
                if (its := contest_of[one]) is contest:
                    found[one] = visit
                elif its in passable:
                    if (winner := self._winners.get(its)) is one:
                        enter(one.below, depth + 1, self._nodes[one].scope)
                    elif winner is None:
                        own = one.request.dependency.scope
                        enter(one.below, depth + 1, own if its in self._winners else _derived(one.request, scope))
            visit.is_open = False

        enter(self._top, 1, "compile")
        return found

    def _settle(self, entrants: _Entrants) -> Contender:
        ranges = {one.request.range for one in entrants if one.request.range}
        winner = _nearest(entrants, ranges)
        fault = ""
        if winner is None:
            # A range that was not listed could overturn a winner only by leaving it out.
            winner = min(entrants, key=lambda one: one.request.is_settled)
            winner.below, fault = [], _fault(winner.request, ranges)
        wanted = winner.request.dependency
        scope = "system" if wanted.scope == "system" else _scope(entrants)
        self._nodes[winner] = Node(wanted, None if fault else winner.request.model, [], scope, fault)
        return winner

    def tree(self, root: Node) -> Node:
        """Each node leads to all that it needs, even where another's request for that won."""
        kept = {one: None for one in self._top if self._standing_for(one) is one}
        pending = list(kept)
        for candidate in pending:
            request = candidate.request
            if request.error:
                raise request.error
            # After a cycle, Maven can leave a contest unsettled, and then all its candidates stay.
            if candidate not in self._nodes:
                fault = "" if request.is_settled else _fault(request, set())
                self._nodes[candidate] = Node(request.dependency, request.model, [], request.dependency.scope, fault)
            new = [one for one in candidate.below if one not in kept and self._standing_for(one) is one]
            kept |= dict.fromkeys(new)
            pending += new
        for node, below in ((root, self._top), *((self._nodes[one], one.below) for one in kept)):
            node.children = [self._nodes[one] for one in dict.fromkeys(map(self._standing_for, below)) if one in kept]
        return root

    def _standing_for(self, candidate: Contender) -> Contender:
        return self._winners[self._contest[candidate]] or candidate


def _nearest(entrants: _Entrants, ranges: set[str]) -> Contender | None:
    """Between two requests of one parent, the higher version wins."""
    best = None
    for one, visit in entrants.items():
        version = one.request.dependency.version
        if not one.request.is_settled or (ranges and not all(versions.admits(hard, version) for hard in ranges)):
            continue
        if (
            best is None
            or visit.depth < entrants[best].depth
            or (visit is entrants[best] and versions.compare(version, best.request.dependency.version) > 0)
        ):
            best = one
    return best


def _scope(entrants: _Entrants) -> str:
    """A direct dependency has the scope that it states, and any other the widest in which it is needed."""
    needed = set()
    for one, visit in entrants.items():
        if visit.depth == 1:
            return one.request.dependency.scope
        needed |= {_derived(one.request, above) for above in visit.scopes}
    return min(sorted(needed), key=lambda scope: _SCOPES.index(scope) if scope in _SCOPES else 1)


def _derived(request: Request, above: str) -> str:
    own = request.dependency.scope
    if request.has_managed_scope or own in ("system", "test") or above == "compile":
        return own
    return "provided" if above in ("system", "provided") else "test" if above == "test" else "runtime"


def _fault(request: Request, ranges: set[str]) -> str:
    if request.is_settled:
        return f"no version of it is within all of {', '.join(sorted(ranges))}"
    wanted = request.dependency
    if "${" in (written := ":".join(wanted.coordinates)):
        return f"{written} names a property that is not set; define it in the POM, or with -D in .mvn/maven.config"
    return (
        f"no list of its versions is here that has one within {wanted.version}"
        if wanted.version
        else "no POM here gives its version"
    )
