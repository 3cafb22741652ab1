"""The attribution file as plain text."""

from licencegate.reports.escaping import printable, printable_lines
from licencegate.reports.notices.content import GAPS, OPENING, STANDARD, TITLE, Entry, Notices

_RULE = "=" * 79


def render(notices: Notices) -> str:
    blocks = [TITLE, OPENING, *map(_entry, notices.entries)]
    if notices.gaps:
        blocks += [_heading(GAPS), "\n".join(printable(f"- {label}: {gap}") for label, gap in notices.gaps)]
    for text in notices.texts:
        blocks += [_heading(text.heading), *[STANDARD] * bool(text.standard), printable_lines(text.body)]
    return "\n\n".join(blocks) + "\n"


def _heading(words: str) -> str:
    return f"{_RULE}\n{printable(words)}\n{_RULE}"


def _entry(entry: Entry) -> str:
    references = ", ".join(text.reference for text in entry.texts) or "none here"
    lines = [*entry.facts, *filter(None, [entry.url]), f"Text: {references}"]
    return "\n  ".join(map(printable, [entry.label, *lines]))
