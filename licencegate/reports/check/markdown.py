"""The report as a pull-request comment or a job summary."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from licencegate.model import Component, Package, Report
from licencegate.reports import wording
from licencegate.reports.escaping import markdown as escape
from licencegate.reports.escaping import uri
from licencegate.reports.terminal import paragraphs

_MOST_CHARACTERS = 7800
"""In a section. A review has up to eight, and a comment on GitHub holds 65,536 characters."""


class Hyperlink(NamedTuple):
    text: str
    address: str | None


Cell = str | Hyperlink | None
ABOUT = ("Package", "Licence", "Category", "Copyright")


def about(package: Package) -> tuple[Cell, ...]:
    """The cells for the columns in ABOUT."""
    return Hyperlink(package.label, package.url), package.licence, package.category, wording.copyrights(package)


def cell(content: Cell) -> str:
    if not isinstance(content, Hyperlink):
        return escape(content or "")
    return f"[{escape(content.text)}]({uri(content.address)})" if content.address else escape(content.text)


def render(report: Report, *, every_package: bool = False) -> str:
    blocks = [
        f"## Licence check {wording.headline(report).rstrip('.').lower()}",
        escape(wording.totals(report)),
        problem_table("Problems", report),
        bullets("Warnings", list(map(wording.brief, report.warnings))),
        table("Licences in use", ("Component", "Judged", "Licences"), [_usage(found) for found in report.components]),
    ]
    if every_package:
        rows = [(*about(p), p.verdict, wording.where(component, p)) for component, p in report]
        blocks.append(table("Packages", (*ABOUT, "Verdict", "Component"), rows, whole=True))
    return paragraphs(blocks)


def _usage(component: Component) -> tuple[str, str, str]:
    used = Counter(p.elected or p.licence or "not known" for p in component.packages if p.verdict != "skipped")
    listed = ", ".join(f"{licence} ({number:,})" for licence, number in used.most_common())
    return wording.component_label(component), f"{used.total():,}", listed


def problem_table(title: str, rows: Iterable[tuple[Component, Package]]) -> str:
    cells: list[tuple[Cell, ...]] = []
    for group in wording.grouped_problems(rows):
        component, first = group[0]
        verdict = first.verdict if first.fails else f"{first.verdict} (only a warning)"
        if len(group) > 1:
            place = wording.component_label(component)
            *facts, advice = wording.group_explanation(group)
            why = f"{'; '.join(facts)}. {advice}"
            cells.append((verdict, wording.some_labels(group), " AND ".join(first.offending), place, why))
        else:
            why = f"{wording.cause(first)}; {wording.chain(first)}. {wording.advice(first)}"
            cells.append(
                (verdict, Hyperlink(first.label, first.url), first.licence, wording.where(component, first), why)
            )
    return table(title, ("Verdict", "Package", "Licence", "Component", "Why, and what to do"), cells)


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[Cell]], *, whole: bool = False) -> str:
    lines = [f"| {' | '.join(map(cell, row))} |" for row in rows]
    return _section(title, f"| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|\n", lines, whole=whole)


def bullets(title: str, items: Sequence[str]) -> str:
    return _section(title, "", [f"- {escape(item)}" for item in items])


def _section(title: str, opening: str, lines: list[str], *, whole: bool = False) -> str:
    shown = len(lines) if whole else bisect(list(accumulate(len(line) + 1 for line in lines)), _MOST_CHARACTERS)
    rest = f"\n\nAnd {len(lines) - shown:,} more, which the JSON format lists." if shown < len(lines) else ""
    return f"### {title}\n\n{opening}" + "\n".join(lines[:shown]) + rest if lines else ""
