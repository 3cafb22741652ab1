"""The review as GitHub Actions annotations."""

from licencegate.reports.check.github import annotation, problem_annotations, unread_annotations
from licencegate.reports.diff import wording as diff_wording
from licencegate.reports.escaping import printable
from licencegate.review.changes import Review


def render(review: Review) -> str:
    lines = list(problem_annotations(review.new_problems, review.folder))
    lines += unread_annotations(review.unread, review.folder)
    for change in review.changes:
        if change.needs_reason:
            message = ["Say why it is needed, in the policy's [reasons]."]
            location = change.package.location
            lines.append(annotation("error", f"{change.package.name} has no reason", message, location, review.folder))
    loosened = (f"{change.subject}: {change.change}" for change in review.gate_changes if change.loosens)
    lines += (annotation("warning", "The licence gate is loosened", [line]) for line in loosened)
    lines += (annotation("warning", "Licences", [warning]) for warning in review.warnings)
    return "\n".join([*lines, printable(f"{diff_wording.headline(review)} {diff_wording.totals(review)}")]) + "\n"
