"""The report as CSV: one row for each package."""

import csv
import io

from licencegate.model import Report
from licencegate.reports import wording
from licencegate.reports.escaping import spreadsheet

_COLUMNS = (
    "component,ecosystem,name,version,scope,direct,licence,elected,verdict,reason,via,bundled,purl,"
    "url,category,copyright"
)


def render(report: Report) -> str:
    stream = io.StringIO()
    # Quoting every cell keeps a semicolon from starting a new one where that is the spreadsheet's separator.
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    stream.write(f"{_COLUMNS}\r\n")
    for component, package in report:
        bundled = "; ".join(dict.fromkeys(found.licence for found in package.bundled))
        row = (
            *(component.name, component.ecosystem, package.name, package.version, package.scope),
            *(str(package.direct).lower(), package.licence, package.elected, package.verdict, package.reason),
            *(" > ".join(package.via), bundled, package.purl),
            *(package.url, package.category, wording.copyrights(package)),
        )
        writer.writerow(spreadsheet(cell or "") for cell in row)
    return stream.getvalue()
