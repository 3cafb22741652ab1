"""Finds restrictions that are added beside or inside a licence."""

from licencegate.licences.texts import rider_table as table
from licencegate.licences.texts.harmless_table import HARMLESS, USUAL_CLAUSES
from licencegate.licences.texts.matches import Edit
from licencegate.licences.texts.rules import compiled
from licencegate.licences.texts.sentences import Sentence

_TELLING = (table.RIDERS.triggers | table.SENSITIVE | {"under"}) - {
    "no",
    "nor",
    "neither",
    "none",
    "not",
    "other",
    "t",
    "free",
    "have",
}
_CLAUSE_WORDS = 7
_SHORT_SENTENCE = 240


def is_telling(edit: Edit, words: list[str]) -> bool:
    """Whether an edit could hold a rider or a grant, and is not just a name or a typing error."""
    added = set(words[edit.start : edit.end]).difference(edit.passed_over)
    if "not" in added and (not edit.room or len(added) > 10):
        return True
    return not _TELLING.isdisjoint(added) or (len(added) - edit.room >= 4 and not table.OBLIGES.isdisjoint(added))


def rider(said: Sentence) -> str | None:
    """The `LicenseRef-` for what a sentence forbids."""
    if table.SENSITIVE.isdisjoint(said.words) and not table.RIDERS.first(said.plain, said.words):
        return None
    text = said.plain
    for match, _ in HARMLESS.matches(text, said.words):
        text = text[: match.start()] + "~" * len(match[0]) + text[match.end() :]
    return table.RIDERS.first(text, said.words) or (table.RESTRICTION if _limits_a_sensitive_use(text, said) else None)


def _limits_a_sensitive_use(text: str, said: Sentence) -> bool:
    return bool(
        len(text) < _SHORT_SENTENCE
        and not table.SENSITIVE.isdisjoint(compiled("[a-z]+").findall(text))
        and compiled(table.LIMITS).search(text)
        and compiled(table.ABOUT_USE).search(text)
        and not USUAL_CLAUSES.first(text, said.words)
    )


def is_condition(said: Sentence, in_long_text: bool) -> bool:
    """Whether a sentence put inside a licence asks something new, in words that no rule knows."""
    return (
        said.plain.count(" ") >= _CLAUSE_WORDS - 2
        and not table.OBLIGES.isdisjoint(said.words)
        and ((in_long_text and "you must" in said.plain) or not USUAL_CLAUSES.first(said.plain, said.words))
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
