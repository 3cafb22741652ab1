"""Finds the texts that follow a licence's pattern word for word."""

from functools import lru_cache

from licencegate.licences.texts.index import Entry, index
from licencegate.licences.texts.library import Pattern, Run, pattern
from licencegate.licences.texts.matches import Budget, Edit, Match

_REMEMBERED_WORDS = 1800
_SHORT_REACH = 640

_Trail = tuple[int, int, int, int, "_Trail"] | None
"""What wildcards have swallowed, latest first: words in all, start, end, room, and the trail before."""


def exact_matches(words: list[str], budget: Budget) -> list[Match]:
    """The leftmost, longest matches, with no overlap."""
    by_opening = index().by_opening
    vocabulary = set(words)
    found: list[Match] = []
    at, last = 0, len(words) - 1
    while at < last:
        seconds = by_opening.get(words[at])
        if seconds and (entries := seconds.get(words[at + 1])):
            budget.spend(1 + len(entries) // 4)
            possible = [entry for entry in entries if vocabulary.issuperset(entry.rare_words)]
            if possible and (match := _match_at(possible, words, at, budget)):
                found.append(match)
                at = match.end
                continue
        at += 1
    return found


def _match_at(entries: list[Entry], words: list[str], start: int, budget: Budget) -> Match | None:
    if len(words) - start > _REMEMBERED_WORDS:
        nearby = set(words[start : start + _SHORT_REACH])
        budget.spend(_SHORT_REACH // 32)
        near = [entry for entry in entries if entry.size > _SHORT_REACH // 3 or nearby.issuperset(entry.rare_words)]
        return _longest(near, words, start, budget)
    match, steps = _match_ending(" ".join(words[start:]))
    budget.spend(steps)
    if match is None:
        return None
    edits = tuple(Edit(edit.start + start, edit.end + start, edit.room) for edit in match.edits)
    return Match(match.licence, start, match.end + start, edits)


@lru_cache(maxsize=512)
def _match_ending(ending: str) -> tuple[Match | None, int]:
    """Most files differ only above the licence, so the work on their endings is remembered, with what it cost."""
    words = ending.split()
    vocabulary = set(words)
    entries = [entry for entry in index().by_opening[words[0]][words[1]] if vocabulary.issuperset(entry.rare_words)]
    budget = Budget()
    return _longest(entries, words, 0, budget), budget.spent + len(words) // 8


def _longest(entries: list[Entry], words: list[str], start: int, budget: Budget) -> Match | None:
    best: tuple[int, str, _Trail] | None = None
    for entry in entries:
        if entry.size > len(words) - start:
            continue
        for end, trail in _follow(pattern(entry.name), words, {start: None}, budget).items():
            ends_in_wildcard = trail is not None and trail[2] == end
            if not ends_in_wildcard and (best is None or end > best[0]):
                best = end, entry.licence, trail
    if best is None:
        return None
    end, licence, trail = best
    edits = []
    while trail:
        edits.append(Edit(*trail[1:4]))
        trail = trail[4]
    return Match(licence, start, end, tuple(reversed(edits)))


def _follow(parts: Pattern, words: list[str], reached: dict[int, _Trail], budget: Budget) -> dict[int, _Trail]:
    """Every place where `parts` can end, given the places where they can start."""
    steps, limit = 2, len(words)
    for number, part in enumerate(parts, 1):
        after: dict[int, _Trail] = {}
        steps += 1 + len(reached) // 4
        if isinstance(part, Run):
            run = part.words
            first, length = run[0], len(run)
            for at, trail in reached.items():
                if at < limit and words[at] == first and words[at : at + length] == run:
                    after[at + length] = trail
        elif isinstance(part, int):
            following = parts[number] if number < len(parts) else None
            wanted = following.words[0] if isinstance(following, Run) else None
            for at in sorted(reached):
                trail = after[at] = reached[at]
                swallowed = trail[0] if trail else 0
                for end, word in enumerate(words[at + 1 : at + part + 1], at + 1):
                    if wanted is None or word == wanted:
                        after[end] = (swallowed + end - at, at, end, part, trail)
            steps += len(reached) * part // 4
        else:
            steps += len(part.options) // 2
            upcoming = [words[at] for at in reached if at < limit]
            for option in part.options:
                if option and isinstance(head := option[0], Run) and head.words[0] not in upcoming:
                    continue
                for at, trail in (_follow(option, words, reached, budget) if option else reached).items():
                    if at not in after or _swallowed(trail) < _swallowed(after[at]):
                        after[at] = trail
        reached = after
        if not reached:
            break
    budget.spend(steps)
    return reached


def _swallowed(trail: _Trail) -> int:
    return trail[0] if trail else 0
