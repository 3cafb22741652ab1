"""Finds restrictions that are added beside or inside a licence."""

from licencegate.licences.texts import rider_table as table
from licencegate.licences.texts.matches import Edit
from licencegate.licences.texts.sentences import Sentence

_CLAUSE_WORDS = 7


def rider(said: Sentence) -> str | None:
    """The `LicenseRef-` for what a sentence forbids."""
    if not table.RIDERS.first(said.plain, said.words):
        return None
    text = said.plain
    for match, _ in table.HARMLESS.matches(text, said.words):
        text = text[: match.start()] + "~" * len(match[0]) + text[match.end() :]
    return table.RIDERS.first(text, said.words)


def is_condition(said: Sentence) -> bool:
    """Whether a sentence put inside a licence asks something new, in words that no rule knows."""
    return (
        said.plain.count(" ") >= _CLAUSE_WORDS - 2
        and not table.OBLIGES.isdisjoint(said.words)
        and not table.USUAL_CLAUSES.first(said.plain, said.words)
    )


def reverses(edit: Edit, words: list[str]) -> bool:
    """Whether a change of a few words turns a permission into a limit."""
    if edit.in_disclaimer or edit.room or edit.end - edit.start >= _CLAUSE_WORDS:
        return False
    added = set(words[edit.start : edit.end])
    if words[edit.end : edit.end + 2] == ["limited", "to"] or "limited" in added:
        return False
    if "without" in edit.dropped and "with" in added:
        return True
    return bool((added - set(edit.dropped)) & table.REVERSES)
