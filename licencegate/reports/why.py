"""What `why` prints: one package, in full."""

from collections.abc import Iterator

from licencegate.errors import GateError, suggestion
from licencegate.model import PROBLEMS, Component, Package, Report
from licencegate.naming import python_name
from licencegate.reports import wording
from licencegate.reports.json_report import SCHEMA, dump, package_json
from licencegate.reports.snippets import snippet
from licencegate.reports.terminal import Terminal
from licencegate.reports.text import INDENT, colour_of

_MOST_CHAINS = 10

Row = tuple[Component, Package]


def find(report: Report, written: str) -> list[Row]:
    """By name, or NAME@VERSION, in any letter case."""
    name, version = written.strip(), ""
    for mark in ("==", "@"):
        if mark in name[1:]:
            name, _, version = name.rpartition(mark)
    named = [
        (component, package)
        for component, package in report
        if package.name.lower() == (python_name(name) if component.ecosystem == "python" else name.lower())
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
        {"component": c.name, "ecosystem": c.ecosystem, **package_json(p), "chains": chains(c, p)} for c, p in rows
    ]
    return dump({"schema": SCHEMA, "packages": packages})


def render_text(rows: list[Row], terminal: Terminal) -> str:
    return "\n\n".join("\n".join(_lines(component, package, terminal)) for component, package in rows) + "\n"


def _lines(component: Component, package: Package, terminal: Terminal) -> Iterator[str]:
    def section(label: str, items: list[str]) -> Iterator[str]:
        return (terminal.wrap(item, INDENT, "" if at else label, "dim") for at, item in enumerate(items))

    subject = f"{package.label}  {package.licence or ''}".strip()
    yield terminal.heading(package.verdict, colour_of(package), subject, wording.where(component, package), INDENT)
    yield from section("because", [wording.cause(package)])
    yield from section("rule", [package.rule] if package.rule else [])
    yield from section("elected", [package.elected] if package.elected else [])
    yield from section("reason", [package.why] if package.why else [])
    found = chains(component, package)
    routes = [wording.ARROW.join(chain) if len(chain) > 1 else wording.origin(package) for chain in found]
    rest = len(routes) - _MOST_CHAINS
    yield from section("via", routes[:_MOST_CHAINS] + [f"and {rest:,} more"] * (rest > 0))
    yield from section("evidence", list(wording.evidence_lines(package)) or ["none here"])
    if package.remedy:
        yield from section("run", [package.remedy])
    if package.verdict in PROBLEMS:
        opening = "Or, to state its licence yourself" if package.remedy else "To accept it"
        yield f"\n{opening}, complete this and add it to licencegate.toml:\n"
        yield from snippet(component, package)
