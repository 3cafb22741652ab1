"""The sentences that several formats share. They are plain text, which each format escapes for itself."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator

from licencegate.model import PROBLEMS, SCOPES, Component, Package, Report

ARROW = " → "
_NAMED = 8


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def problems(rows: Iterable[tuple[Component, Package]]) -> list[tuple[Component, Package]]:
    """Failures first, and the gravest first among them."""
    found = [(component, package) for component, package in rows if package.verdict in PROBLEMS]
    return sorted(found, key=lambda row: (not row[1].fails, PROBLEMS.index(row[1].verdict)))


def grouped_problems(rows: Iterable[tuple[Component, Package]]) -> list[list[tuple[Component, Package]]]:
    """Each problem by itself, except that a component's missing packages with one remedy are together."""
    groups: dict[object, list[tuple[Component, Package]]] = {}
    for at, (component, package) in enumerate(problems(rows)):
        key = (component.path, component.ecosystem, package.remedy) if package.verdict == "missing" else at
        groups.setdefault(key, []).append((component, package))
    return list(groups.values())


def some_labels(group: list[tuple[Component, Package]]) -> str:
    rest = len(group) - _NAMED
    return ", ".join(package.label for _, package in group[:_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def headline(report: Report) -> str:
    failing = Counter(package.verdict for package in report.failures)
    listed = ", ".join(f"{failing[verdict]:,} {verdict}" for verdict in PROBLEMS if failing[verdict])
    return f"Failed: {listed}." if listed else "Passed."


def totals(report: Report) -> str:
    """How many were judged and how many skipped, and why."""
    summary = report.summary
    whole, skipped = sum(summary.values()), summary.pop("skipped")
    causes = Counter(
        package.scope if package.scope not in component.scopes else "other platforms"
        for component, package in report
        if package.verdict == "skipped"
    )
    verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in summary.items() if number)
    reasons = ", ".join(f"{causes[cause]:,} {cause}" for cause in (*SCOPES, "other platforms") if causes[cause])
    return (
        f"{count(whole, 'package')} in {count(len(report.components), 'component')}: "
        f"{whole - skipped:,} judged{f' ({verdicts})' if verdicts else ''}, "
        f"{skipped:,} skipped{f' ({reasons})' if reasons else ''}."
    )


def where(component: Component, package: Package) -> str:
    return f"{component.name} ({component.ecosystem}, {package.scope})"


def chain(package: Package) -> str:
    return "via " + ARROW.join(package.via) if len(package.via) > 1 else origin(package)


def origin(package: Package) -> str:
    file = package.location.file if package.location else "the project"
    if package.stray:
        return "installed, and in no lockfile or manifest"
    return f"a direct dependency, in {file}" if package.direct else f"listed in {file}"


def short_source(source: str) -> str:
    """Without the folders that every package in an environment shares."""
    return source.rpartition("-packages/")[2]


def basis(package: Package) -> str | None:
    """Where the licence was read."""
    if clarified := [found.source for found in package.evidence if found.kind == "clarification"]:
        return f"stated by {clarified[0]}"
    declared = next((short_source(found.source) for found in package.evidence if found.kind == "declared"), None)
    files = [found for found in package.evidence if found.kind in ("file", "readme") and " licence" not in found.value]
    folder = declared.rpartition("/")[0] + "/" if declared and "/" in declared else ""
    names = [short_source(found.source).removeprefix(folder) for found in files]
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    if declared and files and package.conflict:
        return f"its declaration in {declared} conflicts with {listed}, so both apply"
    if declared:
        return f"declared in {declared}" + (f", checked against {listed}" if files else "")
    return f"read from {listed}" if files else None


def evidence_lines(package: Package) -> Iterator[str]:
    """Everything that was read, each with its file."""
    verbs = {
        "declared": "declares",
        "file": "reads as",
        "readme": "reads as",
        "clarification": "states",
        "fault": "shows:",
    }
    for found in package.evidence:
        yield f"{found.source} {verbs[found.kind]} {found.value}" + ("" if found.exact else " (reworded)")
    if package.conflict:
        yield "these conflict, so all of them apply"
    for inner in package.bundled:
        yield f"{inner.source} bundles {inner.licence}" + (f" ({inner.component})" if inner.component else "")


def advice(package: Package) -> str:
    """What to do about a problem."""
    if package.remedy:
        return f"Run: {package.remedy}"
    why = f"licencegate why {shlex.quote(package.name)}"
    if package.verdict == "unknown":
        return f"Read its terms, then record a clarification: {why} prints one to paste."
    if package.verdict == "unlisted":
        return f"Add the licence to also-allow, or record an exception: {why} prints one to paste."
    return f"Remove it, or record an exception: {why} prints one to paste."


def cause(package: Package) -> str:
    """The reason, without the command that `advice` gives."""
    return package.reason.removesuffix(f"; run: {package.remedy}")


def explanation(package: Package) -> Iterator[str]:
    """Why, on what evidence, through which dependency, and what to do."""
    yield from filter(None, (cause(package), basis(package), chain(package), advice(package)))


def title(package: Package) -> str:
    return f"{package.label} is {package.verdict}" + (f": {package.licence}" if package.licence else "")
