"""Tells whether a sentence plainly limits the user.

This need not catch every wording: a limit that it misses is reported as unexplained.
"""

import re

from licencegate.licences.sentences import Sentence
from licencegate.licences.spdx import RESTRICTION
from licencegate.licences.tables import wordings
from licencegate.licences.texts.matches import Edit

_NAMED_LIMITS, _LIMITS = wordings("named_limits"), wordings("limits")
_HARMLESS, _USUAL_DUTIES = wordings("harmless"), wordings("usual_duties")
_REVERSING = re.compile(
    r"not?|non|never|only|solely|except|excluding|restricted|prohibited|noncommercial|nonprofit|personal|educational|"
    r"academic|evaluation|internal|revocable"
)
_FEW_WORDS = 14
_OBLIGES = re.compile(
    r"\b(?:must|shall|may not be \w+ed|(?:you|users?|licensees?) may not|may only|agrees? (?:to|that|not))\b"
)


def restriction(said: Sentence) -> str | None:
    """The `LicenseRef-` for what a sentence forbids."""
    if not (_NAMED_LIMITS.first(said.plain, said.words) or _LIMITS.first(said.plain, said.words)):
        return None
    text = said.plain
    for match, _ in _HARMLESS.matches(text, said.words):
        text = text[: match.start()] + "~" * len(match[0]) + text[match.end() :]
    if named := _NAMED_LIMITS.first(text, said.words):
        return str(named[0])
    return RESTRICTION if _LIMITS.first(text, said.words) else None


def obliges(said: Sentence, in_long_text: bool = False) -> bool:
    """Whether it sets a duty. A long licence has many of its own, so there it has to address the user."""
    if in_long_text:
        return "you must" in said.plain
    return bool(_OBLIGES.search(said.plain)) and not _USUAL_DUTIES.first(said.plain, said.words)


def reverses(edit: Edit, words: list[str]) -> bool:
    """Whether a few words put into a licence's own sentence turn a permission into a limit."""
    added = set(words[edit.start : edit.end])
    if edit.in_disclaimer or edit.room > 1 or len(added) >= _FEW_WORDS:
        return False
    # "Not limited to", "non-infringement" and "not advised" belong to disclaimers.
    if not {"limited", "infringement", "advised"}.isdisjoint(words[edit.start : edit.end + 1]):
        return False
    if "with" in added and ("without" in edit.dropped or "restriction" in words[edit.start : edit.end + 1]):
        return True
    return any(map(_REVERSING.fullmatch, added.difference(edit.passed_over, ("not", "no") * (len(added) > 6))))
