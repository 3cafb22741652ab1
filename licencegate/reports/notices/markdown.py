"""The attribution file as Markdown."""

import re

from licencegate.reports.check.markdown import Hyperlink, cell
from licencegate.reports.escaping import markdown as escape
from licencegate.reports.escaping import printable_lines
from licencegate.reports.notices.content import GAPS, OPENING, STANDARD, TITLE, Credit, Notices
from licencegate.reports.terminal import paragraphs


def render(notices: Notices) -> str:
    blocks = [f"# {TITLE}", OPENING, "## Packages", *map(_credit, notices.credits)]
    if notices.gaps:
        blocks += [f"## {GAPS}", "\n".join(f"- {escape(f'{label}: {gap}')}" for label, gap in notices.gaps)]
    blocks += ["## Texts"] if notices.texts else []
    for text in notices.texts:
        blocks += [f"### Text {text.number}", f"{escape(text.heading)}.", *[STANDARD] * bool(text.standard)]
        blocks.append(_fenced(printable_lines(text.body)))
    return paragraphs(blocks)


def _credit(credit: Credit) -> str:
    references = ", ".join(f"[{text.reference}](#text-{text.number})" for text in credit.texts) or "none here"
    lines = [*map(escape, credit.facts), f"Text: {references}"]
    return f"### {cell(Hyperlink(credit.label, credit.url))}\n\n" + "\n".join(f"- {line}" for line in lines)


def _fenced(body: str) -> str:
    """Only a fence as long as the opening one can close it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", body)), default=0))
    return f"{fence}text\n{body}\n{fence}"
