"""A merged report for a person at a terminal."""

from licencegate.model import PROBLEMS
from licencegate.reports.check.text import closing
from licencegate.reports.merge import tables
from licencegate.reports.terminal import PLAIN, Terminal, paragraphs
from licencegate.review.merging import Merged

_COLOURS = {"passed": "green", "allowed": "green", "excepted": "yellow", **dict.fromkeys(("failed", *PROBLEMS), "red")}


def render(merged: Merged, terminal: Terminal = PLAIN) -> str:
    blocks = []
    for title, columns, rows in (*tables.overview(merged), tables.packages(merged, every=False)):
        if listed := list(rows):
            lines = terminal.table([columns, *listed], ["dim", *(_COLOURS.get(row[0]) for row in listed)])
            blocks.append(terminal.titled(title, lines))
    if merged.is_filtered and not merged.uses:
        blocks.append("No repository has a package of that name.")
    blocks.append(closing(tables.headline(merged), tables.totals(merged), merged.passed, terminal))
    return paragraphs(blocks)
