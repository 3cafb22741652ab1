"""The sentences that the formats of a review share."""

from collections.abc import Iterator

from licencegate.model import Package, some
from licencegate.reports.wording import ARROW, count, not_read, shipped_lines
from licencegate.review.changes import Change, Review

_NAMED = 12


def headline(review: Review) -> str:
    unexplained = sum(change.needs_reason for change in review.changes)
    parts = [count(len(review.new_problems), "new problem")] if review.new_problems else []
    parts += [f"{count(unexplained, 'reason')} lacking"] if unexplained else []
    unread = sum(project.fails for project in review.unread)
    parts += [f"{unread:,} unread"] if unread else []
    return f"Failed: {', '.join(parts)}." if parts else "Passed."


def totals(review: Review) -> str:
    counts = ", ".join(f"{len(review.of_kind(kind)):,} {kind}" for kind in ("added", "changed", "removed"))
    old = f" Not counted: {count(review.old_problems, 'older problem')}." if review.old_problems else ""
    loosened = sum(change.loosens for change in review.gate_changes)
    gate = f" The gate is loosened in {count(loosened, 'place')}." if loosened else ""
    unread = f" {not_read(review.unread)}" if review.unread else ""
    new = (change.package for change in review.changes if change.kind != "removed")
    if uninspected := [p.label for p in new if not p.inspected and p.verdict not in ("skipped", "missing")]:
        unread += f" Not inspected, since their files are not here: {some(uninspected)}."
    branch, dots, _ = review.base.partition("...")
    return f"Since {'leaving ' * bool(dots)}{branch}: {counts}.{gate}{old}{unread}"


def reason(change: Change) -> str:
    if change.package.why:
        return change.package.why
    return "none given, and the policy requires one in [reasons]" if change.needs_reason else "none given"


def drags_in(change: Change) -> str:
    return some((f"{p.label} ({p.licence or p.verdict})" for p in change.drags_in), _NAMED) or "nothing new"


def inside(review: Review) -> list[tuple[str, str]]:
    """For each package that the change adds or alters, what is in it that needs a look."""
    packages = (change.package for change in review.changes if change.kind != "removed")
    return [(p.label, line) for p in packages if p.verdict != "skipped" for line in shipped_lines(p)]


def what_changed(change: Change) -> str:
    return "; ".join(_differences(change))


def _differences(change: Change) -> Iterator[str]:
    before, after = change.before, change.package
    assert before is not None
    if before.version != after.version:
        yield f"{before.version or 'any version'}{ARROW}{after.version or 'any version'}"
    yield from filter(None, [_licence_change(before, after)])
    if before.scope != after.scope:
        yield f"{before.scope}{ARROW}{after.scope}"
    elif before.version == after.version and before.verdict != after.verdict:
        yield f"{before.verdict}{ARROW}{after.verdict}"
    if change.newly_direct:
        yield "now a direct dependency"


def _licence_change(before: Package, after: Package) -> str | None:
    was, now = before.unclarified, after.unclarified
    if now and now.verdict != "missing" and before.version != after.version:
        if not was or was.verdict == "missing":
            return f"clarified as {after.licence}; its own licence is {now.licence or 'unknown'}"
        if was.licence != now.licence:
            return (
                f"relicensed {was.licence or 'unknown'}{ARROW}{now.licence or 'unknown'}; clarified as {after.licence}"
            )
    if _lacks_evidence(before):
        return f"{after.licence} (no evidence here of the earlier licence)" if after.licence else "licence not known"
    if _lacks_evidence(after):
        return f"was {before.licence or 'unknown'} (no evidence here of its licence now)"
    if before.licence != after.licence:
        return f"relicensed {before.licence or 'unknown'}{ARROW}{after.licence or 'unknown'}"
    return f"still {after.licence}" if before.version != after.version and after.licence else None


def _lacks_evidence(package: Package) -> bool:
    return package.licence is None and not package.evidence and package.verdict != "unknown"
