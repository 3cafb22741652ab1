"""The report for a person at a terminal, or reading a log."""

from collections.abc import Iterable, Iterator

from licencegate.model import PROBLEMS, Component, Package, Report, Unread
from licencegate.reports import wording
from licencegate.reports.terminal import PLAIN, Terminal

INDENT = 10


def render(report: Report, terminal: Terminal = PLAIN, *, every_package: bool = False, problems: bool = True) -> str:
    blocks = [_listing(component, terminal) for component in report.components] if every_package else []
    # Problems come last, where they are still on the screen.
    blocks += warning_blocks(report.warnings, terminal)
    if problems:
        blocks += unread_blocks(report.unread, terminal)
        blocks += problem_blocks(report, terminal)
    blocks.append(closing(wording.headline(report), wording.totals(report), report.passed, terminal))
    return "\n\n".join(blocks) + "\n"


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


def problem_blocks(rows: Iterable[tuple[Component, Package]], terminal: Terminal) -> Iterator[str]:
    """Failures come last, next to the verdict."""
    for group in sorted(wording.grouped_problems(rows), key=lambda group: group[0][1].fails):
        yield _problem(*group[0], terminal) if len(group) == 1 else _several(group, terminal)


def _problem(component: Component, package: Package, terminal: Terminal) -> str:
    subject = f"{package.label}  {package.licence or ''}".strip()
    lines = [terminal.heading(package.verdict, colour_of(package), subject, wording.where(component, package), INDENT)]
    lines += (terminal.wrap(line, INDENT, whole=[wording.command(package)]) for line in wording.explanation(package))
    return "\n".join(lines + _only_a_warning(package, terminal))


def _only_a_warning(package: Package, terminal: Terminal) -> list[str]:
    return [] if package.fails else [terminal.wrap(f"Only a warning: the policy's warn has {package.verdict}.", INDENT)]


def _several(group: list[tuple[Component, Package]], terminal: Terminal) -> str:
    component, first = group[0]
    subject = f"{wording.count(len(group), 'package')}  {' AND '.join(first.offending)}".strip()
    place = f"{component.name} ({component.ecosystem})" if first.remedy else wording.where(component, first)
    lines = [terminal.heading(first.verdict, colour_of(first), subject, place, INDENT)]
    lines.append(terminal.wrap(wording.some_labels(group), INDENT, whole=[package.label for _, package in group]))
    lines += (terminal.wrap(line, INDENT, whole=[wording.command(first)]) for line in wording.group_explanation(group))
    return "\n".join(lines + _only_a_warning(first, terminal))


def _listing(component: Component, terminal: Terminal) -> str:
    packages = component.packages
    title = f"{component.name} ({component.ecosystem}): {wording.count(len(packages), 'package')}"
    rows = [(package.verdict, package.scope, package.label, package.licence or "-") for package in packages]
    return "\n".join(
        [
            terminal.paint(terminal.wrap(title), "bold"),
            terminal.paint(terminal.wrap(f"from {', '.join(component.places)}", 2), "dim"),
            *terminal.table(rows, [colour_of(package) for package in packages]),
        ]
    )
