"""The review as JSON."""

from typing import Any

from licencegate.model import SCHEMA
from licencegate.reports.check.json import dump, package_json
from licencegate.review.changes import Change, Review


def render(review: Review) -> str:
    return dump(
        {
            "schema": SCHEMA,
            "passed": review.passed,
            "gate_changes": [change._asdict() for change in review.gate_changes],
            **{kind: [_entry(change) for change in review.of_kind(kind)] for kind in ("added", "removed", "changed")},
            "old_problems": review.old_problems,
            "warnings": review.warnings,
            "unread": [vars(project) for project in review.unread],
        }
    )


def _entry(change: Change) -> dict[str, Any]:
    entry = {
        "component": change.component.name,
        "ecosystem": change.component.ecosystem,
        **package_json(change.package),
        "new_problem": change.new_problem,
        "needs_reason": change.needs_reason,
        "drags_in": [package.purl for package in change.drags_in],
    }
    if before := change.before:
        entry["before"] = {"version": before.version, "licence": before.licence, "scope": before.scope}
    return entry
