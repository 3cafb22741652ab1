"""Finds the words in a comment that grant a licence, before anything is known of what they grant it to."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from licencegate.licences import spdx, tables
from licencegate.licences.budget import Budget
from licencegate.licences.mentions import Mention, addressed, mentions, stem_of
from licencegate.licences.sentences import URL, Sentence, sentence, sentences
from licencegate.licences.tables import compiled
from licencegate.licences.tidying import tidy

GRAMMAR = "evidence/shipped/grammar.toml"
pattern = partial(tables.pattern, file=GRAMMAR)
_LONGEST_LEAD_IN = 70
"""Characters between "licensed under" and the name of the licence."""
_LONGEST_LIST = 1200


class Clause(NamedTuple):
    """Such as "licensed under the GPL or the MIT licence"."""

    said: Sentence
    licences: list[str]
    before: str
    after: str
    is_standard: bool = False
    """It is the notice that the GNU licences ask authors to use."""


def prose_of(comment: str) -> list[Sentence]:
    """Its sentences, without SPDX tags. One that opens a list takes in the items."""
    text = tidy(comment).replace("GPLed", "GPL licensed")
    # These are the comment marks that cutting it into sentences would leave.
    for mark in ("(*", "*)", "<?php", "\n@ ", " //\n", " ;\n", " %\n", " !\n", " --\n"):
        text = text.replace(mark, "\n" if "\n" in mark else " ")
    text = compiled(r"(?<=[a-z])-\n\W*(?=[a-z]+ )").sub("", text) if "-\n" in text else text
    text = compiled(r"(?i)SPDX-License-Identifier:.*").sub("\n", text) if "-License-" in text else text
    text = pattern("opens_a_sentence").sub("\n\n", text)
    prose: list[Sentence] = []
    is_open = False
    for said in sentences(text, 0, len(text), Budget()):
        if is_open and len(prose[-1].plain) < _LONGEST_LIST and _is_an_item(said):
            prose[-1] = sentence(f"{prose[-1].written}, {said.written}")
        else:
            prose.append(said)
            is_open = said.plain.endswith((":", "under", " the", "either", " or"))
    return prose


def _is_an_item(said: Sentence) -> bool:
    named = mentions(said)
    return said.words == {"or"} or bool(named and pattern("list_mark").fullmatch(said.plain, 0, named[0].start))


def clauses_in(said: Sentence, is_signed: bool) -> Iterator[Clause]:
    """`is_signed` is whether the sentence stands by a copyright line, where the bare name of a licence is a grant."""
    text, done = said.plain, 0
    for named in _lists(said):
        start, after = named[0].start, text[named[-1].end :]
        licences = [name.licence for name in named]
        notice = spdx.is_gnu(stem_of(licences[0])) and pattern("standard_notice").search(text, done, start)
        if notice and not any(pattern(name).search(text, notice.end(), start) for name in ("condition", "apart")):
            yield Clause(said, licences, text[: notice.start()], after, is_standard=True)
        elif cues := list(pattern("cue").finditer(text, done, start)):
            before, lead_in = text[: cues[-1].start()], text[cues[-1].end() : start]
            is_near = len(lead_in) <= _LONGEST_LEAD_IN or pattern("this_code").search(before)
            if is_near and not pattern("comparison").search(lead_in) and not after.startswith("compatib", 1):
                yield Clause(said, licences, before, after)
        elif moved := pattern("moved_to").search(text, 0, start):
            yield Clause(said, licences, text[: moved.start()], after)
        elif pattern("cue_after").match(after) or (is_signed and _stands_alone(text[:start], after)):
            yield Clause(said, licences, text[:start], after)
        done = named[-1].end


def _stands_alone(before: str, after: str) -> bool:
    return bool(pattern("alone_before").search(before[-4:]) and pattern("alone_after").match(after))


def _lists(said: Sentence) -> Iterator[list[Mention]]:
    """The licences that a sentence names, in runs that are each one list. An address stands in for a name."""
    named = list(mentions(said))
    if not named and URL in said.plain and (address := next(filter(None, map(addressed, said.urls)), None)):
        named = [Mention(address, at := said.plain.index(URL), at + len(URL))]
    run = named[:1]
    for one, following in pairwise(named):
        between = re.sub(r"\([^()]*\)", " ", said.plain[one.end : following.start])
        is_branch = " or " in between and not following.ambiguous and not pattern("remark").search(between)
        if not (
            is_branch or (pattern("in_a_list").fullmatch(between) and (between.strip() or not following.ambiguous))
        ):
            yield run
            run = []
        run.append(following)
    if run:
        yield run
