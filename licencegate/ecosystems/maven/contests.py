"""Which candidates compete, and the order in which Maven settles that: what needs a package comes before it."""

from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from licencegate.ecosystems.maven.candidates import Contender, Slot


@dataclass(eq=False, slots=True)
class Contest:
    """For one place on the class path: a slot, and those that relocations join to it."""

    number: int
    slots: frozenset[Slot]
    depth: int = 0
    below: dict["Contest", None] = field(default_factory=dict)
    above: set["Contest"] = field(default_factory=set)
    cycle: set["Contest"] = field(default_factory=set)
    """Those with which Maven finds it in a cycle."""

    def lift(self, depth: int) -> None:
        self.depth = depth
        for one in self.below:
            if depth + 1 < one.depth:
                one.lift(depth + 1)

    def ancestors(self) -> set["Contest"]:
        found, pending = set(self.above), list(self.above)
        for one in pending:
            pending += one.above - found
            found |= one.above
        return found

    def below_in_order(self) -> list["Contest"]:
        """Maven keeps them in a Java hash set, by number. In a cycle, that order can decide a scope."""
        buckets = 16
        while len(self.below) > buckets * 3 // 4:
            buckets *= 2
        return sorted(self.below, key=lambda one: one.number % buckets)


class Contests:
    def __init__(self, top: list[Contender]) -> None:
        self._by_slot: dict[Slot, Contest] = {}
        self.of: dict[Contender, Contest] = {}
        self._count = 0
        self._join(top, set(), set())
        self._met: list[Contest] = []
        self._link(top, None, 1, set(), {})

    def _join(self, siblings: list[Contender], seen: set[Contender], done: set[int]) -> None:
        for one in siblings:
            if one in seen:
                continue
            seen.add(one)
            slot, former = one.request.slot, one.request.former_slots
            if slot not in self._by_slot or (former and not self._by_slot[slot].slots.issuperset(former)):
                joined = (self._by_slot[key].slots if key in self._by_slot else (key,) for key in (slot, *former))
                contest = Contest(self._count, frozenset().union(*joined))
                self._by_slot |= dict.fromkeys(contest.slots, contest)
                self._count += 1
            if one.below and id(one.below) not in done:
                self._join(one.below, seen, done)
        done.add(id(siblings))

    def _link(
        self, siblings: list[Contender], parent: Contest | None, depth: int, seen: set[Contender], done: dict[int, int]
    ) -> None:
        """`done` has the least depth at which each list was gone through."""
        for one in siblings:
            contest = self.of[one] = self._by_slot[one.request.slot]
            if not contest.depth:
                self._met.append(contest)
            if not 0 < contest.depth <= depth:
                contest.lift(depth)
            if parent:
                parent.below[contest] = None
                contest.above.add(parent)
            if one.below and one not in seen:
                seen.add(one)
                if done.get(id(one.below), depth + 2) > depth + 1:
                    self._link(one.below, contest, depth + 1, seen, done)
        done[id(siblings)] = depth

    def in_order(self) -> list[Contest]:
        """Where a cycle leaves none whose parents are all settled, the nearest goes first."""
        waiting = {one: len(one.above) for one in self._met if one.above}
        ready = sorted((one for one in self._met if not one.above), key=attrgetter("depth"))
        found: list[Contest] = []
        has_cycle = False
        while ready or waiting:
            if not ready:
                has_cycle = True
                ready.append(min(waiting, key=lambda one: (one.depth, waiting[one])))
                del waiting[ready[0]]
            found.append(ready.pop(0))
            for one in filter(waiting.__contains__, found[-1].below_in_order()):
                waiting[one] -= 1
                if not waiting[one]:
                    del waiting[one]
                    insort(ready, one, key=attrgetter("depth"))
        if has_cycle:
            _mark_cycles(self._met, [], set())
        return found


def _mark_cycles(contests: Iterable[Contest], path: list[Contest], seen: set[Contest]) -> None:
    for one in contests:
        if one in path:
            cycle = path[path.index(one) :]
            for member in cycle:
                member.cycle.update(cycle)
        elif one not in seen:
            seen.add(one)
            _mark_cycles(one.below_in_order(), [*path, one], seen)
