"""The report as JUnit XML: a suite for each component, and a case for each package."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from licencegate.model import PROBLEMS, Package, Report, Unread
from licencegate.reports import wording
from licencegate.reports.escaping import printable


def render(report: Report) -> str:
    top = Element("testsuites", {"name": "licencegate", **_counts(report.packages)})
    for component in report.components:
        name = printable(f"{component.name} ({component.ecosystem})")
        suite = SubElement(top, "testsuite", {"name": name, **_counts(component.packages)})
        for package in component.packages:
            case = SubElement(suite, "testcase", classname=name, name=printable(package.label))
            if package.verdict in PROBLEMS:
                failure = {"type": package.verdict, "message": printable(wording.title(package))}
                detail = SubElement(case, "failure", failure) if package.fails else SubElement(case, "system-out")
                detail.text = "\n".join(map(printable, wording.explanation(package)))
            elif package.verdict == "skipped":
                SubElement(case, "skipped", message=printable(package.reason))
    if report.unread:
        _add_unread(top, report.unread)
    indent(top)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(top, "unicode")}\n'


def _add_unread(top: Element, projects: tuple[Unread, ...]) -> None:
    failures = sum(project.fails for project in projects)
    counts = {"tests": len(projects), "failures": failures, "errors": 0, "skipped": len(projects) - failures}
    suite = SubElement(top, "testsuite", {"name": "unread", **{key: str(number) for key, number in counts.items()}})
    top.attrib |= {key: str(int(top.attrib[key]) + number) for key, number in counts.items()}
    for project in projects:
        case = SubElement(suite, "testcase", classname="unread", name=printable(wording.unread_name(project)))
        SubElement(case, "failure" if project.fails else "skipped", message=printable(project.reason))


def _counts(packages: tuple[Package, ...]) -> dict[str, str]:
    return {
        "tests": str(len(packages)),
        "failures": str(sum(package.fails for package in packages)),
        "errors": "0",
        "skipped": str(sum(package.verdict == "skipped" for package in packages)),
    }
