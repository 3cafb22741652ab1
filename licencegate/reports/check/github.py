"""The report as GitHub Actions annotations, on the line that brings each problem in."""

from collections.abc import Iterable, Iterator

from licencegate.files.tree import join
from licencegate.model import Component, Location, Package, Report, Unread
from licencegate.reports import wording
from licencegate.reports.escaping import printable


def render(report: Report) -> str:
    lines = list(problem_annotations(report, report.folder))
    lines += unread_annotations(report.unread, report.folder)
    lines += (annotation("warning", "Licences", [warning]) for warning in report.warnings)
    return "\n".join([*lines, printable(f"{wording.headline(report)} {wording.totals(report)}")]) + "\n"


def problem_annotations(rows: Iterable[tuple[Component, Package]], folder: str) -> Iterator[str]:
    for group in wording.grouped_problems(rows):
        first = group[0][1]
        title, lines = wording.title(first), wording.group_explanation(group)
        if len(group) > 1:
            title = f"{wording.count(len(group), 'package')} are {first.verdict}"
            lines.insert(0, wording.some_labels(group))
        yield annotation("error" if first.fails else "warning", title, lines, first.location, folder)


def unread_annotations(projects: Iterable[Unread], folder: str) -> Iterator[str]:
    for project in (project for project in projects if project.fails):
        title = f"{wording.unread_name(project)} was not read"
        yield annotation("error", title, wording.unread_explanation(project), Location(project.file), folder)


def annotation(level: str, title: str, lines: Iterable[str], location: Location | None = None, folder: str = "") -> str:
    properties = {"file": join(folder, location.file), "line": str(location.line or 1)} if location else {}
    properties["title"] = title
    written = ",".join(f"{k}={_data(value).replace(':', '%3A').replace(',', '%2C')}" for k, value in properties.items())
    return f"::{level} {written}::{'%0A'.join(map(_data, lines))}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")
