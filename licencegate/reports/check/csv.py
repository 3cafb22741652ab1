"""The report as CSV: one row for each package."""

import csv
import io
from collections.abc import Iterable

from licencegate.model import Component, Package, Report
from licencegate.reports import wording
from licencegate.reports.escaping import spreadsheet

_COLUMNS = "component,ecosystem,name,version,scope,direct,licence,elected,verdict,reason,via,bundled,purl,url,category"


def render(report: Report) -> str:
    return sheet(f"{_COLUMNS},copyright", (_row(*row) for row in report))


def sheet(columns: str, rows: Iterable[Iterable[str | None]]) -> str:
    stream = io.StringIO()
    # Quoting every cell keeps a semicolon from starting a new one where that is the spreadsheet's separator.
    csv.writer(stream, quoting=csv.QUOTE_ALL).writerows([spreadsheet(cell or "") for cell in row] for row in rows)
    return f"{columns}\r\n{stream.getvalue()}"


def _row(component: Component, package: Package) -> Iterable[str | None]:
    yield from (component.name, component.ecosystem, package.name, package.version, package.scope)
    yield from (str(package.direct).lower(), package.licence, package.elected, package.verdict, package.reason)
    yield from (" > ".join(package.via), "; ".join(dict.fromkeys(found.licence for found in package.bundled)))
    yield from (package.purl, package.url, package.category, wording.copyrights(package))
