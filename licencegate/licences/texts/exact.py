"""Finds the texts that follow a licence's pattern word for word."""

from collections import deque
from collections.abc import Container, Iterable
from operator import eq
from typing import NamedTuple

from licencegate.licences.budget import Budget
from licencegate.licences.texts.index import IndexRow, index
from licencegate.licences.texts.library import Branches, Pattern, Run, pattern
from licencegate.licences.texts.matches import Edit, Match

_SHORT_REACH = 640
_FEW = 2
_REMEMBERED = 12

_Trail = tuple[int, int, int, int, "_Trail"] | None
"""What wildcards have swallowed, latest first: words in all, start, end, room, and the trail before."""
_Reached = dict[int, _Trail]


class _Attempt(NamedTuple):
    """The result of trying a pattern at one place, kept for the next text that has the same words."""

    looked_at: int
    words: list[str]
    """Those that were looked at; fewer if the text ended."""
    length: int
    """Of the match; 0 if there is none."""
    edits: tuple[Edit, ...]
    steps: int


_attempts: dict[str, deque[_Attempt]] = {}


def exact_matches(words: list[str], budget: Budget) -> list[Match]:
    """The leftmost, longest matches, with no overlap."""
    by_opening = index().by_opening
    vocabulary = set(words)
    possible: dict[tuple[str, str], list[IndexRow]] = {}
    found: list[Match] = []
    at, last = 0, len(words) - 1
    while at < last:
        seconds = by_opening.get(words[at])
        if seconds and (entries := seconds.get(words[at + 1])):
            opening = words[at], words[at + 1]
            if opening not in possible:
                possible[opening] = [entry for entry in entries if vocabulary.issuperset(entry.rare_words)]
            budget.spend(1)
            if possible[opening] and (match := _match_at(possible[opening], words, at, budget)):
                found.append(match)
                at = match.end
                continue
        at += 1
    return found


def _match_at(entries: list[IndexRow], words: list[str], start: int, budget: Budget) -> Match | None:
    budget.spend(len(entries))
    entries = [entry for entry in entries if entry.size <= len(words) - start]
    if len(words) > _SHORT_REACH and len(entries) > _FEW:
        nearby = set(words[start : start + _SHORT_REACH])
        budget.spend(_SHORT_REACH // 32)
        entries = [entry for entry in entries if entry.size > _SHORT_REACH // 3 or nearby.issuperset(entry.rare_words)]
    return longest([(entry.name, entry.licence) for entry in entries], words, start, budget)


def longest(candidates: Iterable[tuple[str, str]], words: list[str], start: int, budget: Budget) -> Match | None:
    """The longest match from `start` on. Each candidate is the name of a pattern, and its licence."""
    best, found = None, ""
    for name, licence in candidates:
        attempt = _recall(name, words, start) or _attempt(name, words, start)
        budget.spend(_REMEMBERED // 2 + attempt.steps)
        if attempt.length > (best.length if best else 0):
            best, found = attempt, licence
    if best is None:
        return None
    edits = tuple(Edit(edit.start + start, edit.end + start, edit.room) for edit in best.edits)
    return Match(found, start, start + best.length, edits)


def _recall(name: str, words: list[str], start: int) -> _Attempt | None:
    for attempt in _attempts.get(name, ()):
        last = len(attempt.words) - 1
        if (
            start + last < len(words)
            and words[start + last] == attempt.words[last]
            and words[start : start + attempt.looked_at] == attempt.words
        ):
            return attempt
    return None


def _attempt(name: str, words: list[str], start: int) -> _Attempt:
    walk = _Walk(words, start)
    reached = walk.follow(pattern(name), {start: None})
    end = max((end for end, trail in reached.items() if not trail or trail[2] != end), default=start)
    edits, trail = [], reached.get(end)
    while trail:
        edits.append(Edit(trail[1] - start, trail[2] - start, trail[3]))
        trail = trail[4]
    looked_at = walk.furthest + 1 - start
    attempt = _Attempt(looked_at, words[start : start + looked_at], end - start, tuple(edits[::-1]), walk.steps)
    _attempts.setdefault(name, deque(maxlen=_REMEMBERED)).appendleft(attempt)
    return attempt


class _Walk:
    """One pattern's way through a text."""

    def __init__(self, words: list[str], start: int) -> None:
        self._words = words
        self.steps = 0
        self.furthest = start
        """The last word that was compared. The attempt holds for any text that is the same up to there."""

    def follow(self, parts: Pattern, reached: _Reached) -> _Reached:
        """Every place where `parts` can end, given the places where they can start."""
        for number, part in enumerate(parts, 1):
            self.steps += len(reached)
            if isinstance(part, Run):
                reached = self._past_run(part.words, reached)
            elif isinstance(part, int):
                reached = self._past_wildcard(part, _heads(parts[number]) if number < len(parts) else None, reached)
            else:
                reached = self._past_branches(part, reached)
            if not reached:
                break
        return reached

    def _past_run(self, run: list[str], reached: _Reached) -> _Reached:
        after: _Reached = {}
        for at in reached:
            here = self._words[at : at + len(run)]
            if here == run:
                after[at + len(run)] = reached[at]
                last = at + len(run) - 1
            else:
                last = at + [*map(eq, here, run), False].index(False) if here[:1] == run[:1] else at
            if last > self.furthest:
                self.furthest = last
        return after

    def _past_wildcard(self, room: int, wanted: Container[str] | None, reached: _Reached) -> _Reached:
        self.steps += len(reached) * room // 4
        self.furthest = max(self.furthest, max(reached) + room)
        after: _Reached = {}
        for at in sorted(reached):
            trail = after[at] = reached[at]
            swallowed = _swallowed(trail)
            for end, word in enumerate(self._words[at + 1 : at + room + 1], at + 1):
                if wanted is None or word in wanted:
                    after[end] = (swallowed + end - at, at, end, room, trail)
        return after

    def _past_branches(self, part: Branches, reached: _Reached) -> _Reached:
        words = self._words
        if (last := max(reached)) > self.furthest:
            self.furthest = last
        upcoming = words[last : last + 1] if len(reached) == 1 else [words[at] for at in reached if at < len(words)]
        if part.heads is not None and part.heads.isdisjoint(upcoming):
            return {} if all(part.options) else reached
        after: _Reached = {}
        for option in part.options:
            if option and isinstance(head := option[0], Run) and head.words[0] not in upcoming:
                continue
            for at, trail in (self.follow(option, reached) if option else reached).items():
                if at not in after or _swallowed(trail) < _swallowed(after[at]):
                    after[at] = trail
        return after


def _heads(part: Run | Branches | int) -> Container[str] | None:
    """The words of which one must come first, where that is easily told."""
    if isinstance(part, Run):
        return part.words[:1]
    return part.heads if isinstance(part, Branches) and all(part.options) else None


def _swallowed(trail: _Trail) -> int:
    return trail[0] if trail else 0
