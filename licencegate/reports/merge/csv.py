"""A merged report as CSV: a row for each repository, each exception, and each package in each repository."""

from collections.abc import Iterator

from licencegate.reports.check.csv import sheet
from licencegate.reports.merge.tables import shipped
from licencegate.review.merging import Merged


def render(merged: Merged) -> str:
    return sheet("row,repository,name,version,ecosystem,licence,category,verdict,expires,reason,ships", _rows(merged))


def _rows(merged: Merged) -> Iterator[tuple[str | None, ...]]:
    for one in merged.repositories:
        yield "repository", one.name, *[""] * 5, "passed" if one.passed else "failed", "", " ".join(one.narrowed_by), ""
    for found in merged.exceptions:
        facts = found.licence, "", "" if found.holds else "refused", found.expires, found.reason
        yield "exception", found.repository, found.package, "", "", *facts, ""
    for use, users in merged.uses.items():
        yield from (("package", user, *use[:-1], "", "", shipped(use)) for user in users)
