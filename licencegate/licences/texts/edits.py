"""Tells whether the words added to a licence, or put in the room that it leaves for a name, say anything new."""

import re
from difflib import get_close_matches

from licencegate.licences.tables import vocabulary
from licencegate.licences.texts.explaining import LOADED, strange_words
from licencegate.licences.texts.folding import Folded, fold
from licencegate.licences.texts.matches import Edit

_COMMON = vocabulary("verbs", "common")
_HARMLESS = (_COMMON | vocabulary("credits", "conditions", "disclaimers")) - LOADED
_AROUND_A_NAME = _HARMLESS | {"nor", "may", "shall"}
_IN_A_DISCLAIMER = _HARMLESS | vocabulary("disclaimers")
_LIST_MARK = re.compile(r"[a-z]|\d+|[ivx]+")
_A_CLAUSE = 8
"""More added words than this are judged as a sentence."""
_SAME_SENSE = {"must": "shall", "shall": "must"}


def is_trifle(text: str) -> bool:
    """Whether it is only a few common words, as where an edit runs on into the licence's next sentence."""
    words = fold(text)
    return len(words) <= 4 and (_COMMON | {"provided"}).issuperset(words)


def is_harmless(edit: Edit, folded: Folded) -> bool:
    """Whether it holds only names, typing errors and words that permissive licences use."""
    added = folded.words[edit.start : edit.end]
    if len(added) - edit.room > _A_CLAUSE and not edit.in_disclaimer:
        return False
    usual = _IN_A_DISCLAIMER if edit.in_disclaimer else _AROUND_A_NAME if edit.room > 1 else _HARMLESS
    if folded.words[edit.end : edit.end + 3] == ["used", "to", "endorse"]:
        usual |= {"must", "not"}
    if (
        usual.issuperset(added)
        or (len(added) == 1 and _LIST_MARK.fullmatch(added[0]))
        or "".join(added) in "".join(edit.passed_over)
    ):
        return True
    own = frozenset(edit.passed_over).union(_SAME_SENSE.get(word, word) for word in edit.dropped)
    text = folded.text[folded.start_of(edit.start) : folded.end_of(edit.end - 1)]
    if edit.room > 1 and (folded.words[edit.start - 1] == "copyright" or added[0].isdigit()):
        text = f"(c) {text}"
    strange = strange_words(text, usual, own, "the" if edit.room > 1 else folded.words[edit.start - 1])
    return all(word not in LOADED and get_close_matches(word, edit.passed_over[:50], 1, 0.75) for word in strange)
