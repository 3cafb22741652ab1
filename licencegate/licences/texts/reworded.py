"""Finds licences whose words have been changed, in what the exact matches leave over."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import compress

from licencegate.licences.budget import Budget
from licencegate.licences.texts.alignment import Alignment, align
from licencegate.licences.texts.index import SHINGLE_WORDS, IndexRow, by_shingle, index, shingles
from licencegate.licences.texts.matches import Match

USUAL = frozenset(
    {"MIT", "MIT-CMU", "X11", "ISC", "HPND", "HPND-sell-variant", "Zlib", "Unlicense", "PSF-2.0", "Python-2.0"}
    | {"BSD-2-Clause", "BSD-3-Clause", "BSD-4-Clause", "Apache-2.0", "Artistic-1.0", "Artistic-1.0-Perl"}
    | {"GPL-2.0", "GPL-3.0", "MPL-1.1", "MPL-2.0"}
)
"""Licences with many rare twins. A twin has to fit clearly better to be chosen."""

_ABRIDGES = {"IJG-short": "IJG"}
"""A reworded text is given the well-known id, not that of an abridgement."""

_USUAL_BONUS = 12
_SHORTEST_GAP = 24
_LONG = 450
_CANDIDATES = 8


def with_reworded(words: list[str], exact: list[Match], budget: Budget) -> list[Match]:
    """All the matches in order. A reworded licence replaces the exact matches that are only parts of it."""
    found: list[Match] = []
    ahead = exact[::-1]
    at = 0
    while at < len(words):
        end = ahead[-1].start if ahead else len(words)
        if end - at >= _SHORTEST_GAP:
            for match in sorted(_in_gap(words, at, end, found[-3:], ahead[-3:], budget), key=lambda m: m.start):
                while found and found[-1].end > match.start:
                    found.pop()
                while ahead and ahead[-1].start < match.end:
                    ahead.pop()
                found.append(match)
            if found and found[-1].end > end:
                at = found[-1].end
                continue
        if not ahead:
            break
        found.append(ahead.pop())
        at = found[-1].end
    return found


def _in_gap(
    words: list[str], start: int, end: int, before: list[Match], after: list[Match], budget: Budget
) -> Iterator[Match]:
    sampled = by_shingle()
    budget.spend(4 * (end - start))
    values = list(shingles(words[start:end]))
    hits = list(compress(enumerate(values, start), map(sampled.__contains__, values)))
    if not hits:
        return
    stretches = [(start, end)]
    while stretches:
        low, high = stretches.pop()
        inside = hits[bisect_left(hits, (low,)) : bisect_left(hits, (high - SHINGLE_WORDS + 1,))]
        neighbours = [*(before if low == start else ()), *(after if high == end else ())]
        if high - low >= _SHORTEST_GAP and (match := _best(words, inside, low, high, neighbours, budget)):
            yield match
            stretches += [(low, match.start), (match.end, high)]


def _candidates(hits: list[tuple[int, int]], budget: Budget) -> list[tuple[IndexRow, list[int]]]:
    """The likeliest licences, each with the places where its sampled shingles first appear."""
    table, sampled = index(), by_shingle()
    budget.spend(len(hits))
    seeds: dict[int, list[int]] = {}
    for value, at in {value: at for at, value in reversed(hits)}.items():
        for number in sampled[value]:
            seeds.setdefault(number, []).append(at)
    ranked = []
    for number, places in seeds.items():
        entry = table.entries[number]
        share = len(places) / len(entry.shingles)
        if share >= (0.2 if entry.name in USUAL else 0.35):
            ranked.append((-share - 0.3 * (entry.name in USUAL) - 0.2 * (entry.size > _LONG), number))
    return [(table.entries[number], sorted(seeds[number])) for _, number in sorted(ranked)[:_CANDIDATES]]


def _best(
    words: list[str], hits: list[tuple[int, int]], low: int, high: int, neighbours: list[Match], budget: Budget
) -> Match | None:
    best: tuple[float, IndexRow, Alignment] | None = None
    for entry, seeds in _candidates(hits, budget):
        if best and entry.longest + _USUAL_BONUS * (entry.name in USUAL) <= best[0]:
            continue
        parts = [match for match in neighbours if entry.size > _LONG and match.end - match.start < entry.size * 0.6]
        reach = min([low, *(m.start for m in parts)]), max([high, *(m.end for m in parts)])
        if reach[1] - reach[0] < entry.size * (0.65 if entry.size > _LONG else 0.3):
            continue
        tried = range(0)
        for seed in (seeds[len(seeds) // 2], seeds[0], seeds[-1]):
            found = None if seed in tried else align(entry.name, words, seed, *reach, budget)
            if found and (found.start < low or found.end > high) and not _swallows_whole(found, neighbours, parts):
                found = align(entry.name, words, seed, low, high, budget)
            if not found:
                continue
            tried = range(found.start, found.end)
            score = _merit(entry, found)
            if _is_enough(entry, found) and (best is None or score > best[0]):
                best = score, entry, found
    if best is None:
        return None
    _, entry, found = best
    return Match(
        _ABRIDGES.get(entry.licence, entry.licence),
        found.start,
        found.end,
        found.edits,
        exact=found.missing + found.added < 0.1,
    )


def _merit(entry: IndexRow, found: Alignment) -> float:
    in_wildcards = found.end - found.start - found.matched - found.added
    missing = 2 * found.missing
    if entry.size > _LONG:
        # A long licence is often copied without its preamble or appendix.
        missing = 2 * sum(len(edit.dropped) for edit in found.edits) + found.missing / 50
    elif entry.name not in USUAL:
        # A long insertion is a clause that this rare licence lacks, so it counts heavily against it.
        missing += 4 * max((e.end - e.start - e.room for e in found.edits if e.end - e.start - e.room > 15), default=0)
    return found.matched + 0.7 * in_wildcards - missing - found.added / 2 + _USUAL_BONUS * (entry.name in USUAL)


def _is_enough(entry: IndexRow, found: Alignment) -> bool:
    """A rare licence must fit closely, since most short texts are a little like one of them."""
    if entry.name in USUAL or entry.size > _LONG:
        return found.coverage >= 0.7 and found.added < found.matched
    return found.coverage >= (0.9 if found.matched < 45 else 0.78) and found.added < found.matched / 4


def _swallows_whole(found: Alignment, neighbours: list[Match], parts: list[Match]) -> bool:
    """Whether each exact match that it overlaps is really a part of it, and not another licence in its way."""
    for match in neighbours:
        shared = min(match.end, found.end) - max(match.start, found.start)
        foreign = sum(max(0, min(match.end, edit.end) - max(match.start, edit.start)) for edit in found.edits)
        if shared > 0 and (match not in parts or shared - foreign < (match.end - match.start) * 0.8):
            return False
    return True
