"""A merged report as JSON, with one row a line."""

from collections.abc import Iterable

from licencegate.model import SCHEMA
from licencegate.reports.check.json import dump
from licencegate.review.merging import Merged


def render(merged: Merged) -> str:
    lists: dict[str, Iterable[object]] = {
        "repositories": (repository._asdict() for repository in merged.repositories),
        "licences": (
            dict(zip(("category", "licence", "packages", "repositories"), row, strict=True)) for row in merged.licences
        ),
        "exceptions": (exception._asdict() for exception in merged.exceptions),
        "packages": (
            use._asdict() | {"ships": [{"name": a, "licence": b} for a, b in use.ships], "repositories": users}
            for use, users in merged.uses.items()
        ),
    }
    # Row by row, since a million packages would take gigabytes as one document.
    parts = (
        f'"{key}": [\n' + ",\n".join(dump(row, indent=None)[:-1] for row in rows) + "\n]" for key, rows in lists.items()
    )
    return f'{{"schema": {SCHEMA}, "passed": {str(merged.passed).lower()},\n' + ",\n".join(parts) + "}\n"
