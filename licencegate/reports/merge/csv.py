"""A merged report as CSV: a row for each repository, each exception, and each package in each repository."""

import csv
import io

from licencegate.reports.escaping import spreadsheet
from licencegate.review.merging import Merged

_COLUMNS = "row,repository,name,version,ecosystem,licence,category,verdict,expires,reason"


def render(merged: Merged) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    stream.write(f"{_COLUMNS}\r\n")
    names = {repository.name: spreadsheet(repository.name) for repository in merged.repositories}
    for one in merged.repositories:
        writer.writerow(("repository", names[one.name], *[""] * 5, "passed" if one.passed else "failed", "", ""))
    for found in merged.exceptions:
        row = ("exception", found.repository, found.package, "", "", found.licence, "", "", found.expires, found.reason)
        writer.writerow(spreadsheet(cell or "") for cell in row)
    for use, users in merged.uses.items():
        cells = list(map(spreadsheet, use))
        writer.writerows(("package", names[user], *cells, "", "") for user in users)
    return stream.getvalue()
