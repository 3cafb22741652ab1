"""Finds restrictions that are added beside or inside a licence."""

from licencegate.licences.texts import rider_table as table
from licencegate.licences.texts.demand_table import CLAUSE_BREAK, EXCUSED, FORCE
from licencegate.licences.texts.harmless_table import HARMLESS, USUAL_CLAUSES
from licencegate.licences.texts.matches import Edit
from licencegate.licences.texts.sentences import Sentence
from licencegate.licences.texts.suspect_table import SUSPECTS

_COMMON = {"no", "nor", "neither", "none", "not", "other", "t", "free", "have", "has", "may", "but", "out", "terms"}
_TELLING = (table.RIDERS.triggers | SUSPECTS.triggers | {"under"}) - _COMMON
_CLAUSE_WORDS = 7
_SHORT_SENTENCE, _LONG_SENTENCE = 240, 600


def is_telling(edit: Edit, words: list[str]) -> bool:
    """Whether an edit could hold a rider or a grant, and is not just a name or a typing error."""
    added = set(words[edit.start : edit.end]).difference(edit.passed_over)
    if "not" in added and (not edit.room or len(added) > 10):
        return True
    if not _TELLING.isdisjoint(added) or len(added) - edit.room >= 4 or not all(map(str.isascii, added)):
        return True
    # A short clause fits in the room that is left for a name.
    return bool(FORCE.first(" ".join(words[edit.start : edit.end]), frozenset(added)))


def rider(said: Sentence, is_suspect: bool) -> str | None:
    """The `LicenseRef-` for what a sentence forbids. Less is asked of one that `is_suspect` for where it stands."""
    is_suspect = is_suspect and len(said.plain) < _SHORT_SENTENCE and bool(SUSPECTS.first(said.plain, said.words))
    if not (is_suspect or table.RIDERS.first(said.plain, said.words)):
        return None
    text = _without_harmless(said)
    is_suspect = is_suspect and bool(SUSPECTS.first(text, said.words)) and not USUAL_CLAUSES.first(text, said.words)
    return table.RIDERS.first(text, said.words) or (table.RESTRICTION if is_suspect else None)


def _without_harmless(said: Sentence) -> str:
    text = said.plain
    for match, _ in HARMLESS.matches(text, said.words):
        text = text[: match.start()] + "~" * len(match[0]) + text[match.end() :]
    return text


def is_demand(said: Sentence) -> bool:
    """Whether it binds or excludes the user, and is no clause that is known to be harmless."""
    if len(said.plain) > _LONG_SENTENCE or not FORCE.first(said.plain, said.words):
        return False
    return any(
        FORCE.first(_without_harmless(said._replace(plain=clause)), said.words)
        and not (USUAL_CLAUSES.first(clause, said.words) or EXCUSED.first(clause, said.words))
        for clause in CLAUSE_BREAK.split(said.plain)
    )


def is_condition(said: Sentence, in_long_text: bool) -> bool:
    """Whether a sentence put inside a licence asks something new, in words that no rule knows."""
    if in_long_text and "you must" in said.plain:
        return True
    return (
        said.plain.count(" ") >= _CLAUSE_WORDS - 2
        and bool(table.DEMANDS.search(_without_harmless(said)))
        and not USUAL_CLAUSES.first(said.plain, said.words)
    )


def reverses(edit: Edit, words: list[str]) -> bool:
    """Whether a change of a few words turns a permission into a limit."""
    added = set(words[edit.start : edit.end])
    if edit.in_disclaimer or edit.room > 1 or len(added) >= 2 * _CLAUSE_WORDS:
        return False
    if len(added) >= _CLAUSE_WORDS:
        added -= table.OBLIGES
    if (
        words[edit.end] in ("infringement", "advised")
        or words[edit.end : edit.end + 2] == ["limited", "to"]
        or added & {"limited", "infringement"}
    ):
        return False
    if "with" in added and ("without" in edit.dropped or "restriction" in words[edit.start : edit.end + 1]):
        return True
    return bool((added - set(edit.passed_over)) & table.REVERSES)
