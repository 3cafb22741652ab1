"""Policy entries that are ready to paste. What only a person can say is left empty, which a policy refuses."""

from collections.abc import Sequence

from licencegate.model import Component, Package
from licencegate.reports.escaping import toml_string


def snippet(group: Sequence[tuple[Component, Package]], table: str = "") -> list[str]:
    """For a package or a family: a clarification where the licence is not known, else an exception."""
    component, package = group[0]
    is_unknown = package.verdict in ("unknown", "missing")
    if len(group) == 1:
        name = toml_string(_literal(package.name))
    else:
        stem = package.name
        while not all(member.name.startswith(f"{stem}-") for _, member in group):
            stem = stem.rpartition("-")[0]
        name = f"{toml_string(_literal(stem) + '-*')}  # {len(group)} packages fail alike"
    kind = "clarifications" if is_unknown else "exceptions"
    lines = [f"[[{table}{kind}]]", f"package = {name}", f'ecosystem = "{component.ecosystem}"']
    if is_unknown:
        lines += [f"version = {toml_string(_literal(package.version))}"] if package.version else []
        lines += [f"files = {toml_string(_literal(package.deciding_file))}"] if package.deciding_file else []
        return [*lines, 'licence = ""  # its SPDX expression', 'reason = ""  # where you found it']
    return [*lines, f"licence = {toml_string(' AND '.join(package.offending))}", 'reason = ""  # why it is acceptable']


def _literal(text: str) -> str:
    """A glob that matches only this."""
    return "".join(f"[{mark}]" if mark in "*?[" else mark for mark in text)
