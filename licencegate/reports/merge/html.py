"""A merged report as one self-contained page."""

from licencegate.model import PROBLEMS
from licencegate.reports.merge import tables
from licencegate.reports.merge.tables import Table
from licencegate.reports.page import page, text
from licencegate.review.merging import Merged

_TONES = {"passed": "good", "allowed": "good", "skipped": "faint", "excepted": "careful", "never": "careful"}
_TONES |= dict.fromkeys(("failed", tables.REFUSED, *PROBLEMS), "bad")
_SEARCH = """<form>
<input type="search" name="search" placeholder="Search packages, licences and repositories" aria-label="Search">
<output name="shown" class="faint"></output>
</form>"""


def render(merged: Merged) -> str:
    headline = tables.headline(merged)
    parts = [
        '<p class="faint">Dependency licences</p>',
        f'<h1 class="{"good" if merged.passed else "bad"}">{headline}</h1>',
        f"<p>{tables.totals(merged)}</p>",
        *map(_table, tables.overview(merged)),
        _table(tables.packages(merged, every=True), _SEARCH),
    ]
    return page(f"Dependency licences: {headline}", "\n".join(parts))


def _table(table: Table, form: str = "") -> str:
    rows = "".join(
        f'<tr><td class="{_tone(first)}">{text(first)} <td>{" <td>".join(map(text, rest))}\n'
        for first, *rest in table.rows
    )
    head = "".join(f"<th>{column}" for column in table.columns)
    return (
        f'<h2>{table.title}</h2>\n{form}<table class="plain"><thead><tr>{head}</thead>\n<tbody>\n{rows}</tbody></table>'
    )


def _tone(cell: str) -> str:
    return "bad" if cell.endswith("(ended)") else _TONES.get(cell, "")
