"""A merged report as Markdown."""

from licencegate.reports.check.markdown import table
from licencegate.reports.merge import tables
from licencegate.reports.terminal import paragraphs
from licencegate.review.merging import Merged


def render(merged: Merged) -> str:
    shown = (*tables.overview(merged), tables.packages(merged, every=False))
    blocks = [
        f"## Licence checks {tables.headline(merged).rstrip('.').lower()}",
        tables.totals(merged),
        *(table(title, columns, list(rows), whole=True) for title, columns, rows in shown),
    ]
    return paragraphs(blocks)
