"""Reads the grants in prose: tags, notices, headings and addresses."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from licencegate.licences import spdx
from licencegate.licences.budget import Budget
from licencegate.licences.dossier import DOCUMENTATION
from licencegate.licences.expression import Expression, Term, all_of, any_of, parse, substitute, terms
from licencegate.licences.mentions import OR_LATER, UNSETTLED, Mention, mentions, stem_of
from licencegate.licences.names import normalise
from licencegate.licences.sentences import LICENCE_FILE, PATH, Sentence
from licencegate.licences.tables import pattern, vocabulary, wordings
from licencegate.licences.texts.claims import Claim, OpenChoice

_ITEM = " \u00a6 "
_TAG = re.compile(
    r"SPDX-Licen[cs]e-Identifier:\s*(\({0,2}[\w.+-]+\)*(?: +(?:AND|OR|WITH|and|or|with) +\({0,2}[\w.+-]+\)*){0,40})",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]{2,160}\)|<[^<>]{0,160}>")
_OR = re.compile(r"(?<!and/)\bor\b|^\W*[/|]\W*$")
_OFFER_WORDS, _PART_WORDS = vocabulary("offers"), vocabulary("parts")
_LOOK_BACK = 160
_LONGEST_LIST = 12


class NamingSentence(NamedTuple):
    """A sentence, joined with the items of any list that it opens."""

    said: Sentence
    named: tuple[Mention, ...]


def statements(prose: Iterable[Sentence], budget: Budget) -> list[NamingSentence]:
    found: list[NamingSentence] = []
    items = 0
    for said in prose:
        statement = NamingSentence(said, mentions(said))
        budget.spend(150 * len(statement.named))
        if found and items < _LONGEST_LIST and _continues(found[-1], statement, items):
            found[-1] = _joined(found[-1], statement)
            items += 1
        else:
            found.append(statement)
            items = 0
    return found


def _continues(opener: NamingSentence, item: NamingSentence, items: int) -> bool:
    text, named = item.said.plain, item.named
    if not named:
        return bool(opener.named and pattern("ends_a_list").match(text))
    if (
        item.said.after_rule
        or "spdx" in item.said.words
        or (named[0].start > 28 and not text.startswith(("or ", "or,")))
        or (pattern("grants").search(text, 0, named[0].start) and "terms of" not in text[:28])
    ):
        return False
    before = opener.said.plain
    if items and stem_of(named[0].licence) in {stem_of(mention.licence) for mention in opener.named}:
        return False
    if "files" in opener.said.words and opener.named:
        return False
    first = before.partition(_ITEM)[0]
    wants_branches = len(opener.named) < 2 + items and pattern("choice").search(OR_LATER.sub("", first))
    return bool(
        (wants_branches or pattern("opens_a_list").search(first[-12:]))
        and (pattern("grants").search(first) or "licenses" in first or (wants_branches and first.endswith(":")))
    )


def _joined(opener: NamingSentence, item: NamingSentence) -> NamingSentence:
    first, second = opener.said, item.said
    shift = len(first.plain) + len(_ITEM)
    said = first._replace(
        end=second.end,
        written=f"{first.written} {second.written}",
        plain=first.plain + _ITEM + second.plain,
        words=first.words | second.words,
        urls=first.urls + second.urls,
    )
    return NamingSentence(
        said, (*opener.named, *(m._replace(start=m.start + shift, end=m.end + shift) for m in item.named))
    )


def grant(statement: NamingSentence, is_whole_file: bool) -> Claim | None:
    """What a statement grants, by a tag or in words."""
    tagged = _tag(statement.said)
    if tagged is None:
        return _notice(statement, is_whole_file)
    stems = {stem_of(term.licence) for term in terms(tagged.expression)}
    others = [m for m in statement.named if m.licence.startswith(spdx.GNU) and stem_of(m.licence) not in stems]
    if beside := _notice(statement._replace(named=tuple(others)), is_whole_file):
        tagged.expression = all_of([tagged.expression, beside.expression])
    return tagged


def _tag(said: Sentence) -> Claim | None:
    match = _TAG.search(said.written) if "spdx" in said.words else None
    if not match:
        return None
    licence = normalise(match[1].rstrip(".-")) or Term(spdx.UNKNOWN_TERMS)
    return Claim(substitute(licence, _known), "tag", said.start, said.end)


def _known(term: Term) -> Expression:
    licence = term.licence if spdx.is_identified(term.licence) else spdx.UNKNOWN_TERMS
    if spdx.is_unknown_addition(term.exception):
        return all_of([Term(licence), Term(spdx.UNKNOWN_TERMS)])
    return Term(licence, term.exception)


def _notice(statement: NamingSentence, is_whole_file: bool) -> Claim | None:
    """What a statement grants, if it does more than mention licences."""
    said = statement.said
    if not statement.named or not (found := _meaning(said.plain, said.words, statement.named, is_whole_file)):
        return None
    expression, heading, scoped = found
    paired = len(statement.named) == 2 and bool(wordings("customary_pairs").first(said.plain, said.words))
    return Claim(expression, "notice", said.start, said.end, heading=heading, scoped=scoped, paired=paired)


@lru_cache(maxsize=2048)
def _meaning(
    text: str, words: frozenset[str], mentioned: tuple[Mention, ...], is_whole_file: bool
) -> tuple[Expression, bool, bool] | None:
    """The licence, whether it is only a heading, and whether it is only about certain files."""
    if wordings("not_a_grant").first(text, words):
        return None
    named = [mention for mention in mentioned if not _is_denied(text, mention)]
    granted = _granted(text, named)
    may_head = bool(named) and (not granted or (text[0], text[-1]) == ("(", ")"))
    heading = may_head and _is_heading(text, named) and (is_whole_file or not _is_project(text, named))
    listed = _without_repeats(named if heading else granted)
    groups = _grouped(text, listed)
    # A commercial licence is usually an advertisement, and counts only as a branch or on its own line.
    if not re.match(r"licens\w+:|.{0,60}\b(?:under|subject to) (?:an? |the )?(?:commercial|proprietary)", text):
        groups = [group for group in groups if group != [spdx.PROPRIETARY]]
    if not groups:
        return None
    expression = all_of(any_of(map(parse, group)) for group in groups)
    scoped = bool(pattern("scopes").search(text, max(0, listed[0].start - 2 * _LOOK_BACK), listed[0].start))
    return expression, heading, scoped


def _is_denied(text: str, mention: Mention) -> bool:
    lead_in = text[max(0, mention.start - _LOOK_BACK) : mention.start]
    is_denied = pattern("denial_words").search(lead_in) and pattern("denies").search(lead_in)
    return bool(is_denied or pattern("denies_after").match(text, mention.end))


def _between(text: str, first: Mention, second: Mention) -> str:
    return _BRACKETS.sub(" ", text[first.end : second.start])


def _is_list(between: str) -> bool:
    return len(between) < 200 and not pattern("connective").sub("", between)


def _is_granted(text: str, mention: Mention, named: list[Mention]) -> bool:
    def before(reach: int) -> tuple[str, int, int]:
        return text, max(0, mention.start - reach), mention.start

    cues = list(pattern("grants").finditer(*before(2 * _LOOK_BACK)))
    follows = pattern("grants_after").match(text, mention.end)
    if text.find(_ITEM, *before(32)[1:]) >= 0:
        return True
    if mention.ambiguous:
        is_next_to_cue = cues and pattern("nothing_between").fullmatch(text, cues[-1].end(), mention.start)
        return bool(is_next_to_cue or (follows and mention.licence == "MIT"))
    if cues or follows or pattern("introduces").search(*before(40)):
        return True
    return (
        mention.licence.startswith(spdx.GNU)
        and not mention.licence.endswith(UNSETTLED)
        and not pattern("discusses").search(text, max(0, mention.start - _LOOK_BACK), mention.end + _LOOK_BACK)
        and not _is_heading(text, named)
    )


def _granted(text: str, named: list[Mention]) -> list[Mention]:
    """The names that are granted, and those that stand in a list with one."""
    granted = [_is_granted(text, mention, named) for mention in named]
    linked = [_is_list(_between(text, first, second)) for first, second in pairwise(named)]
    for at, link in enumerate(linked):
        granted[at + 1] |= link and granted[at]
    for at, link in reversed(list(enumerate(linked))):
        granted[at] |= link and granted[at + 1]
    return [mention for mention, is_granted in zip(named, granted, strict=True) if is_granted]


def _is_heading(text: str, named: list[Mention]) -> bool:
    if len(text) > 240:
        return False
    before = text[: named[0].start]
    if before.endswith((": ", " (", " - ")) and len(before.split()) <= 4 and "copyright" not in before:
        before = ""
    between = " ".join(text[first.end : second.start] for first, second in pairwise(named))
    rest = f"{before} {between} {pattern('byline').sub('', _BRACKETS.sub('', text[named[-1].end :]))}"
    return not pattern("heading_filler").sub("", rest)


def _is_project(text: str, named: list[Mention]) -> bool:
    """A bare "zlib" or "Apache" in a longer file heads the part about that project."""
    return all(m.ambiguous and m.licence not in ("MIT", "ISC", "BSD?") for m in named) and "license" not in text


def _without_repeats(named: list[Mention]) -> list[Mention]:
    """Drops a second name for the same licence, as in `GNU General Public License version 2 ("GPL")`."""
    kept: list[Mention] = []
    for mention in named:
        last = kept[-1] if kept else None
        if last and stem_of(last.licence) == stem_of(mention.licence) and mention.start - last.end < 40:
            if mention.licence.endswith(UNSETTLED) or spdx.only(mention.licence) == spdx.only(last.licence):
                kept[-1] = last._replace(end=mention.end)
                continue
            if last.licence.endswith(UNSETTLED):
                kept[-1] = mention._replace(start=last.start)
                continue
        kept.append(mention)
    return kept


def _grouped(text: str, named: list[Mention]) -> list[list[str]]:
    """The licences in runs that are each a choice. In doubt, a licence stands alone."""
    if len(named) < 2:
        return [[mention.licence] for mention in named]
    refused = bool(pattern("no_choice").search(text))
    offered = bool(pattern("choice").search(OR_LATER.sub("", text)))
    groups = [[named[-1].licence]]
    is_choice = False
    for first, second in reversed(list(pairwise(named))):
        between = OR_LATER.sub("", _between(text, first, second)).replace(" license", "")
        says_or, is_list = bool(_OR.search(between)), _is_list(between)
        if offered:
            is_choice = is_list or _ITEM in between or (says_or and not pattern("separates").search(between))
        else:
            is_choice = is_list and (says_or or (is_choice and between.strip(" the") in (",", _ITEM.strip())))
        if is_choice and not refused:
            groups[-1].append(first.licence)
        else:
            groups.append([first.licence])
    return [group[::-1] for group in reversed(groups)]


def before_the_promise(statement: NamingSentence) -> NamingSentence | None:
    """The present grant in a sentence such as "it is under the GPL, and will become MIT in 2030"."""
    promise, _ = next(wordings("future").matches(statement.said.plain, statement.said.words))
    named = tuple(mention for mention in statement.named if mention.end <= promise.start())
    is_present = named and (len(named) < len(statement.named) or promise[0].startswith("will"))
    return statement._replace(named=named) if is_present else None


def part_named(said: Sentence) -> str | None:
    """The part of the package that a sentence is about, if it opens with one."""
    match = pattern("for_a_part").match(said.written) if PATH in said.plain or said.words & _PART_WORDS else None
    if not match or (
        match["path"] and not (PATH in said.plain or said.words & {"folder", "directory", "subdirectory"})
    ):
        return None
    return match["path"] or DOCUMENTATION


def speaks_of_dual_licensing(said: Sentence) -> bool:
    return (
        "dual" in said.words
        and bool(pattern("dual").search(said.plain))
        and not pattern("no_choice").search(said.plain)
    )


def offer(said: Sentence) -> OpenChoice | None:
    text = said.plain
    if "licens" not in text and LICENCE_FILE not in text:
        return None
    match = None if _OFFER_WORDS.isdisjoint(said.words) else pattern("offers").search(text)
    if not match or pattern("no_choice").search(text) or wordings("not_a_grant").first(text, said.words):
        return None
    if pattern("scopes").search(text, max(0, match.start() - _LOOK_BACK), match.start()) or "commercial" in said.words:
        return None
    return OpenChoice(said.start, said.end, 3 if said.words & {"three", "tri", "triple"} else 2, LICENCE_FILE in text)
