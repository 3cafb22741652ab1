"""The report for a person at a terminal, or reading a log."""

from collections.abc import Iterable, Iterator

from licencegate.model import PROBLEMS, Component, Package, Report, Unread
from licencegate.reports import wording
from licencegate.reports.terminal import PLAIN, Terminal, paragraphs
from licencegate.reports.wording import Row

INDENT = 10


def render(report: Report, terminal: Terminal = PLAIN, *, every_package: bool = False, problems: bool = True) -> str:
    blocks = [_listing(component, terminal) for component in report.components] if every_package else []
    # Problems come last, where they are still on the screen.
    blocks += warning_blocks(report.warnings, terminal)
    if problems:
        blocks += unread_blocks(report.unread, terminal)
        blocks += problem_blocks(report, terminal)
    blocks.append(closing(wording.headline(report), wording.totals(report), report.passed, terminal))
    return paragraphs(blocks)


def closing(headline: str, detail: str, passed: bool, terminal: Terminal) -> str:
    word = headline.split()[0]
    text = terminal.wrap(f"{headline} {detail}")
    if "\n" in text:
        text = f"{terminal.wrap(headline)}\n{terminal.wrap(detail)}"
    return terminal.paint(word, "green" if passed else "red") + text[len(word) :]


def warning_blocks(warnings: Iterable[str], terminal: Terminal) -> Iterator[str]:
    for warning in map(wording.brief, warnings):
        text = wording.short_source(warning) if terminal.width else warning
        yield terminal.wrap(text, INDENT, "warning", "yellow", whole=[text.partition("run: ")[2]])


def unread_blocks(projects: Iterable[Unread], terminal: Terminal) -> Iterator[str]:
    """Only those that fail. The summary names the rest."""
    for project in (project for project in projects if project.fails):
        lines = (terminal.wrap(line, INDENT) for line in wording.unread_explanation(project))
        yield "\n".join([terminal.wrap(wording.unread_name(project), INDENT, "unread", "red"), *lines])


def colour_of(package: Package) -> str:
    if package.verdict in PROBLEMS:
        return "red" if package.fails else "yellow"
    return {"allowed": "green", "excepted": "yellow"}.get(package.verdict, "dim")


def problem_blocks(rows: Iterable[Row], terminal: Terminal) -> Iterator[str]:
    """Failures come last, next to the verdict."""
    for group in sorted(wording.grouped_problems(rows), key=lambda group: group[0][1].fails):
        component, first = group[0]
        if len(group) == 1:
            lines = [package_heading(component, first, terminal)]
        else:
            subject = f"{wording.count(len(group), 'package')}  {' AND '.join(first.offending)}".strip()
            place = wording.component_label(component) if first.remedy else wording.where(component, first)
            lines = [terminal.heading(first.verdict, colour_of(first), subject, place, INDENT)]
            lines.append(terminal.wrap(wording.some_labels(group), INDENT, whole=[p.label for _, p in group]))
        told = wording.group_explanation(group)
        told += [] if first.fails else [f"Only a warning: the policy's warn has {first.verdict}."]
        yield "\n".join(lines + [terminal.wrap(line, INDENT, whole=[wording.command(first)]) for line in told])


def package_heading(
    component: Component, package: Package, terminal: Terminal, label: str = "", colour: str = ""
) -> str:
    """Its `label` is its verdict, if none is given."""
    subject, place = f"{package.label}  {package.licence or ''}".strip(), wording.where(component, package)
    return terminal.heading(label or package.verdict, colour or colour_of(package), subject, place, INDENT)


def _listing(component: Component, terminal: Terminal) -> str:
    packages = component.packages
    rows = [(package.verdict, package.scope, package.label, package.licence or "-") for package in packages]
    places = terminal.paint(terminal.wrap(f"from {', '.join(component.places)}", 2), "dim")
    title = f"{wording.component_label(component)}: {wording.count(len(packages), 'package')}"
    return terminal.titled(title, [places, *terminal.table(rows, list(map(colour_of, packages)))])
