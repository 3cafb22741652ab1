"""A merged report as CSV: a row for each repository, each exception, and each package in each repository."""

from collections.abc import Iterator

from licencegate.reports.check.csv import sheet
from licencegate.review.merging import Merged


def render(merged: Merged) -> str:
    return sheet("row,repository,name,version,ecosystem,licence,category,verdict,expires,reason", _rows(merged))


def _rows(merged: Merged) -> Iterator[tuple[str | None, ...]]:
    for one in merged.repositories:
        yield "repository", one.name, *[""] * 5, "passed" if one.passed else "failed", "", ""
    for found in merged.exceptions:
        yield "exception", found.repository, found.package, "", "", found.licence, "", "", found.expires, found.reason
    yield from (("package", user, *use, "", "") for use, users in merged.uses.items() for user in users)
