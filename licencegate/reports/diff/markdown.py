"""The review as a pull-request comment."""

from licencegate.reports import wording
from licencegate.reports.check.markdown import ABOUT, Cell, Hyperlink, about, bullets, problem_table, table
from licencegate.reports.diff import wording as diff_wording
from licencegate.reports.escaping import markdown as escape
from licencegate.reports.terminal import paragraphs
from licencegate.review.changes import Change, Review


def render(review: Review) -> str:
    gate = [(c.subject, c.change, "loosens the gate" if c.loosens else "") for c in review.gate_changes]
    direct = [
        (*about(c.package), c.package.verdict, diff_wording.reason(c), diff_wording.drags_in(c))
        for c in sorted(review.changes, key=lambda change: not change.needs_reason)
        if c.newly_direct
    ]
    added, changed, removed = (list(map(_row, review.of_kind(kind))) for kind in ("added", "changed", "removed"))
    blocks = [
        f"## Licence review {diff_wording.headline(review).rstrip('.').lower()}",
        escape(diff_wording.totals(review)),
        problem_table("New problems", review.new_problems),
        table("Changes to the gate itself", ("Where", "Change", "Effect"), gate),
        table("New direct dependencies", (*ABOUT, "Verdict", "Reason", "Drags in"), direct),
        table("Inside these packages", ("Package", "Finding"), diff_wording.inside(review)),
        bullets("Warnings", list(map(wording.brief, review.warnings))),
        table("Added", (*ABOUT, "Verdict", "Component"), added),
        table("Changed", ("Package", "Change", "Category", "Verdict", "Component"), changed),
        table("Removed", ("Package", "Licence", "Component"), removed),
    ]
    return paragraphs(blocks)


def _row(change: Change) -> tuple[Cell, ...]:
    package, place = change.package, wording.where(change.component, change.package)
    if change.kind == "changed":
        what = diff_wording.what_changed(change)
        return Hyperlink(package.name, package.url), what, package.category, package.verdict, place
    return (*about(package), package.verdict, place) if change.kind == "added" else (*about(package)[:2], place)
