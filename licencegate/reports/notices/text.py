"""The attribution file as plain text."""

from licencegate.reports.escaping import printable, printable_lines
from licencegate.reports.notices.content import GAPS, OPENING, STANDARD, TITLE, Credit, Notices
from licencegate.reports.terminal import Terminal, paragraphs

_RULE = "=" * 79


def render(notices: Notices, _: Terminal) -> str:
    blocks = [TITLE, OPENING, *map(_credit, notices.credits)]
    if notices.gaps:
        blocks += [_heading(GAPS), "\n".join(printable(f"- {label}: {gap}") for label, gap in notices.gaps)]
    for text in notices.texts:
        blocks += [_heading(text.heading), *[STANDARD] * bool(text.standard), printable_lines(text.body)]
    return paragraphs(blocks)


def _heading(words: str) -> str:
    return f"{_RULE}\n{printable(words)}\n{_RULE}"


def _credit(credit: Credit) -> str:
    references = ", ".join(text.reference for text in credit.texts) or "none here"
    lines = [*credit.facts, *filter(None, [credit.url]), f"Text: {references}"]
    return "\n  ".join(map(printable, [credit.label, *lines]))
