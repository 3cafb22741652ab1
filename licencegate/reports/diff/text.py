"""The review for a person at a terminal."""

from licencegate.reports.check import text as check
from licencegate.reports.check.text import INDENT
from licencegate.reports.diff import wording as diff_wording
from licencegate.reports.terminal import PLAIN, Terminal, paragraphs
from licencegate.review.changes import Change, Review


def render(review: Review, terminal: Terminal = PLAIN) -> str:
    gate = [
        terminal.wrap(f"{one.subject}: {one.change}", INDENT, *(("loosens", "red") if one.loosens else ("other",)))
        for one in review.gate_changes
    ]
    # What needs action comes first, since the lists below it can run to hundreds of lines.
    blocks = [*check.problem_blocks(review.new_problems, terminal), *check.unread_blocks(review.unread, terminal)]
    blocks += (_new_dependency(change, terminal) for change in review.changes if change.needs_reason)
    blocks.append(terminal.titled("Changes to the gate itself", gate))
    inside = [terminal.wrap(f"{label}: {line}", INDENT) for label, line in diff_wording.inside(review)]
    blocks.append(terminal.titled("Inside these packages", inside))
    blocks += check.warning_blocks(review.warnings, terminal)
    blocks += (_new_dependency(c, terminal) for c in review.changes if c.newly_direct and not c.needs_reason)
    for kind in ("added", "changed", "removed"):
        lines = [_line(change, terminal) for change in review.of_kind(kind)]
        blocks.append(terminal.titled(f"{kind.title()} ({len(lines):,})", lines))
    blocks.append(check.closing(diff_wording.headline(review), diff_wording.totals(review), review.passed, terminal))
    return paragraphs(blocks)


def _new_dependency(change: Change, terminal: Terminal) -> str:
    heading = check.package_heading(change.component, change.package, terminal, "new", "red" * change.needs_reason)
    facts = f"reason: {diff_wording.reason(change)}", f"drags in {diff_wording.drags_in(change)}"
    return "\n".join([heading, *(terminal.wrap(fact, INDENT) for fact in facts)])


def _line(change: Change, terminal: Terminal) -> str:
    package = change.package
    place = f"[{change.component.name}, {package.scope}]"
    if change.before:
        text = f"{package.name}  {diff_wording.what_changed(change)}  {place}"
    else:
        text = "  ".join(filter(None, (package.label, package.licence, place)))
    if change.kind == "removed":
        return terminal.wrap(text, INDENT, whole=[place])
    line = terminal.wrap(text, INDENT, package.verdict, check.colour_of(package), whole=[place])
    is_news = package.licence and (change.before is None or change.before.licence != package.licence)
    facts = (package.category, package.url, *package.attribution.copyrights)
    return f"{line}\n{terminal.wrap('; '.join(filter(None, facts)), INDENT + 2)}" if is_news else line
