"""The report as a pull-request comment or a job summary."""

from collections import Counter
from collections.abc import Iterable, Sequence

from licencegate.model import Component, Package, Report
from licencegate.reports import wording
from licencegate.reports.escaping import markdown as escape

_MOST_ROWS = 100
"""A comment on GitHub holds 65,536 characters."""


def render(report: Report, *, every_package: bool = False) -> str:
    blocks = [
        f"## Licences: {wording.headline(report).rstrip('.')}",
        escape(wording.totals(report)),
        problem_table("Problems", report),
        bullets("Warnings", report.warnings),
        table("Licences in use", ("Component", "Judged", "Licences"), [_usage(found) for found in report.components]),
    ]
    if every_package:
        rows = [(p.label, p.licence, p.verdict, wording.where(component, p)) for component, p in report]
        blocks.append(table("Packages", ("Package", "Licence", "Verdict", "Component"), rows, most=len(rows)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _usage(component: Component) -> tuple[str, str, str]:
    used = Counter(p.elected or p.licence or "not known" for p in component.packages if p.verdict != "skipped")
    listed = ", ".join(f"{licence} ({number:,})" for licence, number in used.most_common())
    return f"{component.name} ({component.ecosystem})", f"{used.total():,}", listed


def problem_table(title: str, rows: Iterable[tuple[Component, Package]]) -> str:
    cells: list[tuple[str | None, ...]] = []
    for group in wording.grouped_problems(rows):
        component, first = group[0]
        verdict = first.verdict if first.fails else f"{first.verdict} (only a warning)"
        if len(group) > 1:
            place = f"{component.name} ({component.ecosystem})"
            cells.append((verdict, wording.some_labels(group), None, place, wording.advice(first)))
        else:
            why = f"{wording.cause(first)}; {wording.chain(first)}. {wording.advice(first)}"
            cells.append((verdict, first.label, first.licence, wording.where(component, first), why))
    return table(title, ("Verdict", "Package", "Licence", "Component", "Why, and what to do"), cells)


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[str | None]], most: int = _MOST_ROWS) -> str:
    if not rows:
        return ""
    lines = [columns, ["---"] * len(columns), *([escape(cell or "") for cell in row] for row in rows[:most])]
    rest = f"\n\nAnd {len(rows) - most:,} more, which the JSON format lists." if len(rows) > most else ""
    return f"### {title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + rest


def bullets(title: str, items: Sequence[str]) -> str:
    return f"### {title}\n\n" + "\n".join(f"- {escape(item)}" for item in items) if items else ""
