"""The sentences that several formats share. They are plain text, which each format escapes for itself."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator

from licencegate.model import PROBLEMS, SCOPES, Bundled, Component, Package, Remark, Report, Unread, some
from licencegate.reports import offers

Row = tuple[Component, Package]

ARROW = " → "
MEANINGS = {
    "allowed": "The policy allows the package's licence, or one of its choices.",
    "excepted": "The package would fail, and an exception in the policy covers it.",
    "skipped": "The package's scope is not judged, or it is only for another platform.",
    "denied": "Every way through the package's licence needs one that the policy denies.",
    "unlisted": "The package's licence is not one that the policy allows.",
    "unknown": "The package's licence cannot be identified.",
    "missing": "The package is locked or required, and there is no evidence of its licence.",
    "unread": "The project's dependencies were not judged, since the gate cannot read it.",
}
_NAMED = 8
_SMALLEST_FAMILY = 3
_STEM = re.compile(r"(@[^/]+/)?[^-/]+-")
_SITE = re.compile(r"[^\s;]*/(?:site|dist)-packages/")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def problems(rows: Iterable[Row]) -> list[Row]:
    """Failures first, and the gravest first among them."""
    found = [(component, package) for component, package in rows if package.is_problem]
    return sorted(found, key=lambda row: (not row[1].fails, PROBLEMS.index(row[1].verdict)))


def grouped_problems(rows: Iterable[Row]) -> list[list[Row]]:
    """Each problem by itself, except for missing packages with one remedy, and a family that fails for one reason."""
    groups: dict[object, list[Row]] = {}
    for at, (component, package) in enumerate(problems(rows)):
        key = component.path, component.ecosystem, _kinship(package) or at
        groups.setdefault(key, []).append((component, package))
    found = []
    for group in groups.values():
        is_one = group[0][1].verdict == "missing" or len({package.name for _, package in group}) >= _SMALLEST_FAMILY
        found += [group] if is_one else [[row] for row in group]
    return found


def _kinship(package: Package) -> object:
    """What a family shares. Its names have one stem and it comes through one dependency, as a library's builds do."""
    if package.verdict == "missing":
        return (package.remedy,)
    stem = _STEM.match(package.name)
    if stem and len(package.via) > 1 and package.verdict != "unknown":
        return stem[0], package.via[0], package.scope, package.verdict, package.reason, package.offending
    return None


def some_labels(group: list[Row]) -> str:
    labels = (package.label for _, package in group)
    return some(labels) if group[0][1].verdict == "missing" else ", ".join(labels)


def group_explanation(group: list[Row]) -> list[str]:
    """As `explanation`, for one package or several."""
    component, first = group[0]
    if len(group) == 1:
        return list(explanation(first))
    packages = [package for _, package in group]
    offered = [*layer_lines(packages), *offers.sentences(packages)]
    if first.verdict == "missing":
        # Where the ecosystem knows more than that, such as that a folder is empty, each reason is kept.
        particular = dict.fromkeys(cause(package) for _, package in group if package.ground != "absent")
        general = f"there is no evidence of their licences in {', '.join(component.places)}"
        is_general = any(package.ground == "absent" for _, package in group)
        return [*list(particular)[:_NAMED], *[general] * is_general, *offered, advice(first)]
    return [cause(first), f"all via {first.via[0]}", *offered, advice(first, first.via[0])]


def headline(report: Report) -> str:
    failing = Counter(package.verdict for package in report.failures)
    listed = [f"{failing[verdict]:,} {verdict}" for verdict in PROBLEMS if failing[verdict]]
    if report.failures_left_out:
        listed.append(f"{report.failures_left_out:,} not shown here")
    if unread := sum(project.fails for project in report.unread):
        listed.append(f"{unread:,} unread")
    return f"Failed: {', '.join(listed)}." if listed else "Passed."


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
    ) + "".join(f" {sentence}" for sentence in _gaps(report))


def _gaps(report: Report) -> Iterator[str]:
    """What the gate met and did not judge."""
    elsewhere = [p.name for c, p in report if p.verdict == "skipped" and p.scope == "runtime" and p.scope in c.scopes]
    if elsewhere:
        yield f"Only for other platforms: {some(elsewhere)}."
    judged = [
        package
        for package in report.packages
        if package.verdict not in ("skipped", "missing") and package.scope != "system"
    ]
    if uninspected := sum(not package.inspected for package in judged):
        yield f"Not inspected, since their files are not here: {count(uninspected, 'package')}."
    if libraries := sum(len(package.unidentified) for package in judged):
        yield f"Libraries that nothing identifies: {libraries:,}."
    if report.unread:
        yield not_read(report.unread)
    if report.dockerfiles:
        yield f"Not judged: what is installed by {some(report.dockerfiles, 3)}; licencegate can scan the saved image."


def not_read(projects: Iterable[Unread]) -> str:
    return f"Not read: {some(map(unread_name, projects))}."


def brief(warning: str) -> str:
    """The JSON report has every name."""
    return (isinstance(warning, Remark) and warning.brief) or warning


def unread_name(project: Unread) -> str:
    return project.file if project.path == "." or project.file.startswith(f"{project.path}/") else project.path


def unread_explanation(project: Unread) -> list[str]:
    return [project.reason, "Give its folder an sbom in the policy, make it readable, or add it to exclude."]


def component_label(component: Component) -> str:
    return f"{component.name} ({component.ecosystem})"


def where(component: Component, package: Package) -> str:
    return f"{component.name} ({component.ecosystem}, {package.scope})"


def copyrights(package: Package) -> str:
    return "; ".join(package.attribution.copyrights)


def chain(package: Package) -> str:
    return "via " + ARROW.join(package.via) if len(package.via) > 1 else origin(package)


def origin(package: Package) -> str:
    from licencegate.ecosystems.registry import ecosystem_of

    file = package.location.file if package.location else "the project"
    if package.layer and ecosystem_of(package.ecosystem).takes_the_rest:
        if re.search(r"/(?:\.cache|_cacache)/", f"/{package.name}"):
            return "in an installer's cache, which ships too; empty that in the instruction that fills it"
        return "in the image, where no package owns it; if it is your own, name its path in first-party"
    if package.layer:
        return f"found in /{file}"
    if ecosystem_of(package.ecosystem).takes_the_rest:
        return "committed to the repository; if it is your own, name its path in first-party"
    if package.imported_by:
        return f"a dev dependency in {file}, which ships since {package.imported_by} imports it"
    if package.stray:
        return "installed, and in no lockfile or manifest"
    return f"a direct dependency, in {file}" if package.direct else f"listed in {file}"


def layer_lines(packages: Iterable[Package]) -> list[str]:
    layers = dict.fromkeys(package.layer for package in packages if package.layer and package.layer.number)
    return [f"added by {layer}" + f": {layer.instruction}" * bool(layer.instruction) for layer in layers]


def short_source(text: str) -> str:
    """Without the folders that every package in an environment shares."""
    return _SITE.sub("", text) if "-packages/" in text else text


def basis(package: Package) -> str | None:
    """Where the licence was read."""
    if package.evidence and package.evidence[0].kind == "clarification":
        return f"stated by {package.evidence[0].source}"
    declared = next((short_source(found.source) for found in package.evidence if found.kind == "declared"), None)
    files = [
        found for found in package.evidence if found.kind in ("file", "readme") and found.value != found.NO_LICENCE
    ]
    folder = declared.rpartition("/")[0] + "/" if declared and "/" in declared else ""
    listed = some((short_source(found.source).removeprefix(folder) for found in files), 3)
    if declared and files and package.conflict:
        return f"its declaration in {declared} conflicts with {listed}, so both apply"
    if declared:
        return f"declared in {declared}" + (f", checked against {listed}" if files else "")
    return f"read from {listed}" if files else None


def evidence_lines(package: Package) -> Iterator[str]:
    """Everything that was read: one line a file."""
    verbs = {"declared": "declares", "clarification": "states", "fault": "shows:", "set-aside": "does not count as"}
    facts: dict[str, list[str]] = {}
    for found in package.evidence:
        fact = f"{verbs.get(found.kind, 'reads as')} {found.value}" + ("" if found.exact else " (reworded)")
        facts.setdefault(found.source, []).append(fact)
    yield from (f"{source} {'; '.join(found)}" for source, found in facts.items())
    if package.conflict:
        yield "the declaration and the files conflict, so both apply"
    for entry in package.bundled:
        yield _shipped_line(entry)
        if entry.note:
            yield f"{'not in use' if entry.kind == 'aside' else 'in use'}: {entry.note}"
        yield from _by_folder(entry.paths) if entry.files > 1 else ()
    yield from _passage_lines(package)
    yield from (f"nothing identifies the libraries in {line}" for line in _by_folder(package.unidentified))
    yield from (f"not read whole, in {line}" for line in _by_folder(package.unread_files))


def _by_folder(paths: Iterable[str]) -> list[str]:
    folders: dict[str, list[str]] = {}
    for folder, slash, name in (path.rpartition("/") for path in paths):
        folders.setdefault(folder + slash, []).append(name)
    return [f"{folder or './'}: {', '.join(names)}" for folder, names in folders.items()]


def shipped_lines(package: Package) -> Iterator[str]:
    """Its further licences that the policy does not allow, and its unexplained passages."""
    yield from (_shipped_line(found) for found in package.bundled if found.effect != "listed")
    yield from _passage_lines(package)


def _shipped_line(found: Bundled) -> str:
    remarks = {"listed": "", "warns": " (not allowed: a warning)", "judged": " (not allowed)"}
    return f"it {found}{' (a system library)' * found.system}{remarks[found.effect]}"


def _passage_lines(package: Package) -> Iterator[str]:
    for passage in package.unexplained:
        yield f'nothing explains {passage.source}, {line_range(*passage.lines)}: "{" ".join(passage.text.split())}"'


def line_range(first: int, last: int) -> str:
    return f"line {first}" if first == last else f"lines {first}-{last}"


def command(package: Package) -> str:
    """The command in its advice."""
    folder, *options = package.scanned_as or (".",)
    if not package.remedy:
        return shlex.join(["licencegate", "why", package.name, *[folder] * (folder != "."), *options])
    # A remedy is written for the scanned folder. For a single file it is written for the working folder.
    is_file = package.layer or (package.location and package.location.file == folder.rpartition("/")[2])
    return package.remedy if folder == "." or is_file else f"cd {shlex.quote(folder)} && {package.remedy}"


def advice(package: Package, removed: str = "it") -> str:
    """What to do about a problem. `removed` is what there is to remove."""
    why = command(package)
    if package.remedy:
        return f"Run: {why}"
    if package.ground == "uninspected":
        return 'An SBOM has no files to inspect. To take its word, give its component uninspected = "warn".'
    if package.ground == "relicensed":
        return "Read its terms. If the clarification still holds, give it this version."
    if package.decided_by == "floor":
        return f"Remove {removed}, or ask whoever keeps the floor: {why} shows the rule."
    if package.ground == "unexplained":
        return f"Read it, then add its digest to reviewed: {why} prints the entry to paste."
    if package.ground == "unread":
        return f"Read that file, then state its licence in a clarification: {why} prints one to paste."
    if package.verdict == "unknown":
        return f"Read its terms, then record a clarification: {why} prints one to paste."
    # To allow closed terms for one package's sake would allow them for all.
    if package.verdict == "unlisted" and "LicenseRef-Proprietary" not in package.offending:
        return f"Add the licence to also-allow, or record an exception: {why} prints one to paste."
    return f"Remove {removed}, or record an exception: {why} prints one to paste."


def cause(package: Package) -> str:
    """The reason, without the command that `advice` gives."""
    return package.reason.removesuffix(f"; run: {package.remedy}")


def explanation(package: Package) -> Iterator[str]:
    """Why, on what evidence, through which dependency, and what to do."""
    yield from filter(
        None,
        (
            cause(package),
            basis(package),
            chain(package),
            *layer_lines([package]),
            *offers.sentences([package]),
            advice(package),
        ),
    )


def title(package: Package) -> str:
    return f"{package.label} is {package.verdict}" + (f": {package.licence}" if package.licence else "")
