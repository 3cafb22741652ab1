"""The review for a person at a terminal."""

from licencegate.reports import wording
from licencegate.reports.check.text import INDENT, closing, colour_of, problem_blocks, unread_blocks, warning_blocks
from licencegate.reports.diff import wording as diff_wording
from licencegate.reports.terminal import PLAIN, Terminal
from licencegate.review.changes import Change, Review


def render(review: Review, terminal: Terminal = PLAIN) -> str:
    blocks = []
    if review.gate_changes:
        lines = [
            terminal.wrap(
                f"{found.subject}: {found.change}", INDENT, *(("loosens", "red") if found.loosens else ("other",))
            )
            for found in review.gate_changes
        ]
        blocks.append("\n".join([terminal.paint("Changes to the gate itself", "bold"), *lines]))
    blocks += (_new_dependency(change, terminal) for change in review.changes if change.newly_direct)
    for kind in ("added", "changed", "removed"):
        if changes := review.of_kind(kind):
            lines = [_line(change, terminal) for change in changes]
            blocks.append("\n".join([terminal.paint(f"{kind.title()} ({len(changes):,})", "bold"), *lines]))
    if found := [terminal.wrap(f"{label}: {line}", INDENT) for label, line in diff_wording.inside(review)]:
        blocks.append("\n".join([terminal.paint("Inside these packages", "bold"), *found]))
    blocks += warning_blocks(review.warnings, terminal)
    blocks += unread_blocks(review.unread, terminal)
    blocks += problem_blocks(review.new_problems, terminal)
    blocks.append(closing(diff_wording.headline(review), diff_wording.totals(review), review.passed, terminal))
    return "\n\n".join(blocks) + "\n"


def _new_dependency(change: Change, terminal: Terminal) -> str:
    package = change.package
    subject = f"{package.label}  {package.licence or ''}".strip()
    colour = "red" if change.needs_reason else colour_of(package)
    return "\n".join(
        [
            terminal.heading("new", colour, subject, wording.where(change.component, package), INDENT),
            terminal.wrap(f"reason: {diff_wording.reason(change)}", INDENT),
            terminal.wrap(f"drags in {diff_wording.drags_in(change)}", INDENT),
        ]
    )


def _line(change: Change, terminal: Terminal) -> str:
    package = change.package
    place = f"[{change.component.name}, {package.scope}]"
    if change.before:
        text = f"{package.name}  {diff_wording.what_changed(change)}  {place}"
    else:
        text = "  ".join(filter(None, (package.label, package.licence, place)))
    if change.kind == "removed":
        return terminal.wrap(text, INDENT, whole=[place])
    line = terminal.wrap(text, INDENT, package.verdict, colour_of(package), whole=[place])
    is_news = package.licence and (change.before is None or change.before.licence != package.licence)
    facts = (package.category, package.url, *package.papers.copyrights)
    return f"{line}\n{terminal.wrap('; '.join(filter(None, facts)), INDENT + 2)}" if is_news else line
