"""What `why` prints: one package, in full."""

from collections.abc import Iterator

from licencegate.ecosystems.registry import ecosystem_of
from licencegate.errors import GateError, suggestion
from licencegate.model import SCHEMA, Component, Package, Report
from licencegate.reports import wording
from licencegate.reports.check.json import dump, package_json
from licencegate.reports.check.text import INDENT, package_heading
from licencegate.reports.escaping import toml_string
from licencegate.reports.snippets import snippet
from licencegate.reports.terminal import Terminal, paragraphs
from licencegate.reports.wording import Row

_OF_THE_FLOOR = (
    "The floor decided. An entry in this repository's policy counts only if the floor's trust names its kind, "
    "and it has what the floor's exceptions-need asks for."
)
_MOST_CHAINS = 10
_LONG_FOLDER = 30


def find(report: Report, written: str) -> list[Row]:
    """By name, or NAME@VERSION, in any letter case."""
    # A name that was copied from a Markdown report has a word joiner after its `@`.
    name, version = written.replace("\u2060", "").strip(), ""
    for mark in ("==", "@"):
        if mark in name[1:]:
            name, _, version = name.rpartition(mark)
    named = [
        (component, package)
        for component, package in report
        if package.name.lower() == ecosystem_of(package.ecosystem).normalise(name).lower()
    ]
    if not named:
        known = sorted({package.name for package in report.packages})
        longer = next((f'; did you mean "{found}"?' for found in known if name.lower() in found.lower().split("/")), "")
        raise GateError(f'no component has a package "{name}"{longer or suggestion(name, known)}')
    found = [
        row for row in named if not version or (row[1].version or "").removeprefix("v") == version.removeprefix("v")
    ]
    if not found:
        raise GateError(f"{name} is here at {', '.join(str(package.version) for _, package in named)}, not {version}")
    return found


def chains(component: Component, package: Package) -> list[tuple[str, ...]]:
    """The shortest, and then the shortest through each other package that needs it."""
    parents = [found for found in component.packages if found.purl in package.required_by]
    others = sorted((*parent.via, package.name) for parent in parents if package.name not in parent.via)
    return list(dict.fromkeys([package.via, *[(package.name,)] * package.direct, *sorted(others, key=len)]))


def render_json(rows: list[Row]) -> str:
    packages = [
        {"component": c.name, "ecosystem": c.ecosystem, **package_json(p), "chains": chains(c, p)}
        | ({"imported_by": p.imported_by} if p.imported_by else {})
        for c, p in rows
    ]
    return dump({"schema": SCHEMA, "packages": packages})


def render_text(rows: list[Row], terminal: Terminal, policy_file: str | None = None) -> str:
    blocks = []
    for component, package in rows:
        blocks.append("\n".join(_lines(component, package, terminal)))
        file = policy_file or "licencegate.toml"
        if package.unexplained:
            digests = ", ".join(toml_string(found.digest) for found in package.unexplained)
            blocks.append(terminal.wrap(f"Once you have read what nothing explains, add this to {file}:"))
            blocks.append(f"[[{_table(file)}also-reviewed]]  # {toml_string(package.name)}\ndigests = [{digests}]")
        if package.is_problem and package.decided_by == "floor" and not package.remedy:
            blocks.append(terminal.wrap(_OF_THE_FLOOR))
            file = "the floor"
        if package.is_problem and package.ground != "unexplained":
            opening = "Or, to state its licence yourself" if package.remedy else "To accept it"
            blocks.append(terminal.wrap(f"{opening}, complete this and add it to {file}:"))
            blocks.append("\n".join(snippet(_family(component, package), _table(file))))
    return paragraphs(blocks)


def _table(file: str) -> str:
    return "tool.licencegate." if file.lower().endswith("pyproject.toml") else ""


def _family(component: Component, package: Package) -> list[Row]:
    if package.verdict == "missing":
        return [(component, package)]
    groups = wording.grouped_problems((component, other) for other in component.packages)
    return next(group for group in groups if any(member is package for _, member in group))


def _evidence(package: Package, terminal: Terminal) -> list[str]:
    """On a terminal, a long folder that the files share is named once."""
    lines = list(wording.evidence_lines(package))
    first = next((found.source for found in package.evidence if "/" in found.source), "")
    folder = first.rpartition("/")[0] + "/"
    site = first.removesuffix(wording.short_source(first))
    if not terminal.width or len(folder) < _LONG_FOLDER:
        return lines or ["none here"]
    inside = [line.removeprefix(folder) for line in lines if line.startswith(folder)]
    outside = [line.removeprefix(site) for line in lines if not line.startswith(folder)]
    beside = (
        [f"in {site}"] if site and any(line.startswith(site) for line in lines if not line.startswith(folder)) else []
    )
    return [f"in {folder}", *inside, *beside, *outside]


def _lines(component: Component, package: Package, terminal: Terminal) -> Iterator[str]:
    def section(label: str, items: list[str]) -> Iterator[str]:
        return (terminal.wrap(item, INDENT, "" if at else label, "dim") for at, item in enumerate(items))

    yield package_heading(component, package, terminal)
    yield from section("because", [wording.cause(package)])
    yield from section("rule", [package.rule] if package.rule else [])
    yield from section("elected", [package.elected] if package.elected and " OR " in (package.licence or "") else [])
    yield from section("reason", [package.why] if package.why else [])
    yield from section("category", [package.category] if package.licence else [])
    yield from section("project", [package.url] if package.url else [])
    yield from section("holders", list(package.attribution.copyrights))
    found = chains(component, package)
    routes = [wording.ARROW.join(chain) if len(chain) > 1 else wording.origin(package) for chain in found]
    rest = len(routes) - _MOST_CHAINS
    yield from section("via", routes[:_MOST_CHAINS] + [f"and {rest:,} more"] * (rest > 0))
    yield from section("layer", wording.layer_lines([package]))
    yield from section("source", [package.source_package] if package.source_package else [])
    starts = {chain[0] for chain in found if len(chain) > 1}
    imported = [one for one in component.packages if one.imported_by and one.name in starts]
    yield from section("ships", [f"{one.name} is listed as dev, and {one.imported_by} imports it" for one in imported])
    yield from section("evidence", _evidence(package, terminal))
    if package.remedy:
        yield terminal.wrap(wording.command(package), INDENT, "run", "dim", whole=[wording.command(package)])
