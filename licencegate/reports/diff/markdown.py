"""The review as a pull-request comment."""

from licencegate.reports import wording
from licencegate.reports.check.markdown import ABOUT, Link, about, bullets, problem_table, table
from licencegate.reports.diff import wording as diff_wording
from licencegate.reports.escaping import markdown as escape
from licencegate.review.changes import Review


def render(review: Review) -> str:
    gate = [(c.subject, c.change, "loosens the gate" if c.loosens else "") for c in review.gate_changes]
    direct = [
        (*about(c.package), c.package.verdict, diff_wording.reason(c), diff_wording.drags_in(c))
        for c in review.changes
        if c.newly_direct
    ]
    added = [
        (*about(c.package), c.package.verdict, wording.where(c.component, c.package)) for c in review.of_kind("added")
    ]
    changed = [
        (
            Link(c.package.name, c.package.url),
            diff_wording.what_changed(c),
            c.package.category,
            c.package.verdict,
            wording.where(c.component, c.package),
        )
        for c in review.of_kind("changed")
    ]
    removed = [
        (Link(c.package.label, c.package.url), c.package.licence, wording.where(c.component, c.package))
        for c in review.of_kind("removed")
    ]
    blocks = [
        f"## Licence review {diff_wording.headline(review).rstrip('.').lower()}",
        escape(diff_wording.totals(review)),
        table("Changes to the gate itself", ("Where", "Change", "Effect"), gate),
        problem_table("New problems", review.new_problems),
        table("New direct dependencies", (*ABOUT, "Verdict", "Reason", "Drags in"), direct),
        table("Added", (*ABOUT, "Verdict", "Component"), added),
        table("Changed", ("Package", "Change", "Category", "Verdict", "Component"), changed),
        table("Removed", ("Package", "Licence", "Component"), removed),
        table("Inside these packages", ("Package", "Finding"), diff_wording.inside(review)),
        bullets("Warnings", list(map(wording.brief, review.warnings))),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
