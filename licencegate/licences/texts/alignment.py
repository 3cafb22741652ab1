"""A word-by-word comparison of a text with one licence, in linear time."""

from bisect import bisect_left
from collections import Counter
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, takewhile
from operator import eq
from typing import NamedTuple

from licencegate.licences.budget import Budget
from licencegate.licences.texts.library import Pattern, Run, pattern, size
from licencegate.licences.texts.matches import Edit

DISCLAIMER_WEIGHT = 0.15
"""A disclaimer is often cut or swapped for another, and the licence stays what it was."""

_LONGEST_INSERTION = 160
_INSERTION_COST = 0.4
_OMISSION_COST = 0.15
_STRIDE = 24


class Template:
    """A pattern laid out flat, with its alternative wordings one after another."""

    def __init__(self, words: list[str], weights: list[float], rooms: list[int]) -> None:
        self.words = words
        self.weights = weights
        """How much each word counts when it is missing; nothing for an optional one."""
        self.rooms = rooms
        """For a wildcard, whose word is empty, how many words it stands for."""
        self.weight_before = [0.0, *accumulate(weights)]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.words)

    @cached_property
    def places(self) -> dict[tuple[str, str, str], list[int]]:
        found: dict[tuple[str, str, str], list[int]] = {}
        for at, triple in enumerate(zip(self.words, self.words[1:], self.words[2:], strict=False)):
            found.setdefault(triple, []).append(at)
        return found


class Alignment(NamedTuple):
    start: int
    end: int
    matched: int
    coverage: float
    """The share of the licence that is there."""
    missing: float
    added: int
    edits: tuple[Edit, ...]


class _Block(NamedTuple):
    text: int
    template: int
    length: int


def lay_out(parts: Pattern, required: bool = True) -> list[tuple[str, float, int]]:
    """The word, weight and room of each place in a pattern."""
    flat: list[tuple[str, float, int]] = []
    for part in parts:
        if isinstance(part, int):
            flat.append(("", 0, part))
        elif isinstance(part, Run):
            flat += [
                (word, required * (DISCLAIMER_WEIGHT if shouted else 1), 0)
                for word, shouted in zip(part.words, part.shouted(), strict=True)
            ]
        else:
            # Of whole clauses that are alternatives, the first is the usual one and stands for them all.
            is_clause = required and min(map(size, part.options)) > 8
            for number, option in enumerate(part.options):
                flat += lay_out(option, required and (len(part.options) == 1 or (is_clause and number == 0)))
    return flat


@lru_cache(maxsize=96)
def templates(name: str) -> tuple[Template, Template]:
    """A licence's template, forwards and backwards."""
    flat = lay_out(pattern(name))
    words, weights, rooms = [f[0] for f in flat], [f[1] for f in flat], [f[2] for f in flat]
    return Template(words, weights, rooms), Template(words[::-1], weights[::-1], rooms[::-1])


def align(name: str, words: list[str], near: int, low: int, high: int, budget: Budget) -> Alignment | None:
    """How `words[low:high]` follows a licence, outwards from some of the licence's words at `near`."""
    forwards, backwards = templates(name)
    count = len(forwards.words)
    reach = count * 2 + _LONGEST_INSERTION
    budget.spend(count // 2)
    # Wording that the licence has twice could be paired with the wrong place, so a word that it has once is preferred.
    triples = [(at, (words[at], words[at + 1], words[at + 2])) for at in range(near, min(near + 40, high - 2))]
    unique = [(at, triple) for at, triple in triples if len(forwards.places.get(triple, ())) == 1]
    if not unique:
        return None
    seed, triple = min(unique, key=lambda found: min(map(forwards.counts.__getitem__, found[1])))
    place = forwards.places[triple][0]
    before = _extend(words[max(low, seed - reach) : seed][::-1], backwards, count - place, budget)
    after = _extend(words[seed : min(high, seed + reach)], forwards, place, budget)
    blocks = [_Block(seed - b.text - b.length, count - b.template - b.length, b.length) for b in reversed(before)]
    blocks += [_Block(seed + b.text, b.template, b.length) for b in after]
    return _summarise(blocks, forwards) if blocks else None


def _extend(words: list[str], template: Template, place: int, budget: Budget) -> list[_Block]:
    """Stretches of equal words, up to the point where the alignment scores best."""
    own, count, limit = template.words, len(template.words), len(words)
    blocks: list[_Block] = []
    at = keep = 0
    score = best = 0.0
    while True:
        length = _common_length(words, at, own, place)
        if length:
            blocks.append(_Block(at, place, length))
            at, place, score = at + length, place + length, score + length
            if score > best:
                best, keep = score, len(blocks)
        resumed = _resume(words, at, template, place, budget) if at < limit and place < count else None
        if resumed is None or score < best - 80:
            return blocks[:keep]
        added = max(0, resumed[0] - at - sum(template.rooms[place : resumed[1]]) // 2)
        omitted = template.weight_before[resumed[1]] - template.weight_before[place]
        score -= added * _INSERTION_COST + omitted * _OMISSION_COST + 2 * (added + omitted > 5)
        at, place = resumed


def _common_length(words: list[str], at: int, own: list[str], place: int) -> int:
    length = 0
    while True:
        same = [*map(eq, words[at : at + _STRIDE], own[place : place + _STRIDE]), False].index(False)
        length += same
        if same < _STRIDE:
            return length
        at, place = at + same, place + same


def _resume(words: list[str], at: int, template: Template, place: int, budget: Budget) -> tuple[int, int] | None:
    """The cheapest place where text and template agree again."""
    own, weight_before = template.words, template.weight_before
    agreed, past_options = 0, None
    word, weights = words[at], template.weights
    for ahead in range(place + 1, len(own)):
        if weights[ahead - 1]:
            break
        if own[ahead] == word:
            run = sum(takewhile(bool, map(str.__eq__, words[at : at + 4], own[ahead : ahead + 4])))
            merit = 2 * run + bool(template.weights[ahead]) - (ahead - place > 8 and not template.weights[ahead]) * 3
            if merit > agreed:
                agreed, past_options = merit, ahead
    if past_options is not None:
        budget.spend(8)
        return at, past_options
    best: tuple[int, int] | None = None
    least = float(_LONGEST_INSERTION * 3)
    ahead_in_text = words[at : at + _LONGEST_INSERTION + 2]
    triples = zip(ahead_in_text, ahead_in_text[1:], ahead_in_text[2:], strict=False)
    added = 0
    for added, places in enumerate(map(template.places.get, triples)):
        if added >= least:
            break
        if places and places[-1] >= place:
            ahead = places[bisect_left(places, place)]
            cost = added + weight_before[ahead] - weight_before[place] + (ahead - place) / 8
            if cost < least:
                best, least = (at + added, ahead), cost
    budget.spend(8 + added // 2)
    return best


def _summarise(blocks: list[_Block], template: Template) -> Alignment:
    weight_before = template.weight_before
    present = sum(weight_before[b.template + b.length] - weight_before[b.template] for b in blocks)
    edits = []
    for before, after in pairwise(blocks):
        skipped = range(before.template + before.length, after.template)
        dropped = tuple(template.words[at] for at in skipped if template.weights[at])
        start = before.text + before.length
        if dropped or start < after.text:
            around = [w for w in template.weights[max(0, skipped.start - 4) : skipped.stop + 4] if w]
            in_disclaimer = bool(around) and max(around) < 1
            room, passed_over = sum(template.rooms[at] for at in skipped), tuple(template.words[at] for at in skipped)
            edits.append(Edit(start, after.text, room, dropped, passed_over, in_disclaimer))
    return Alignment(
        start=blocks[0].text,
        end=blocks[-1].text + blocks[-1].length,
        matched=sum(block.length for block in blocks),
        coverage=present / weight_before[-1],
        missing=weight_before[-1] - present,
        added=sum(max(0, edit.end - edit.start - edit.room) for edit in edits),
        edits=tuple(edits),
    )
