"""The report as JUnit XML: a suite for each component, and a case for each package."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from licencegate.model import Report
from licencegate.reports import wording
from licencegate.reports.escaping import printable

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    top = Element("testsuites", name="licencegate")
    for component in report.components:
        suite = SubElement(top, "testsuite", name=(name := printable(wording.component_label(component))))
        for package in component.packages:
            case = SubElement(suite, "testcase", classname=name, name=printable(package.label))
            if package.is_problem:
                failure = {"type": package.verdict, "message": printable(wording.title(package))}
                detail = SubElement(case, "failure", failure) if package.fails else SubElement(case, "system-out")
                detail.text = "\n".join(map(printable, wording.explanation(package)))
            elif package.verdict == "skipped":
                SubElement(case, "skipped", message=printable(package.reason))
    if report.unread:
        suite = SubElement(top, "testsuite", name="unread")
        for project in report.unread:
            case = SubElement(suite, "testcase", classname="unread", name=printable(wording.unread_name(project)))
            SubElement(case, "failure" if project.fails else "skipped", message=printable(project.reason))
    for one in (top, *top):
        one.attrib |= {key: str(len(one.findall(f".//{tag}"))) for key, tag in _COUNTED.items()}
    indent(top)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(top, "unicode")}\n'
