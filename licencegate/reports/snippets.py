"""Policy entries that are ready to paste. What only a person can say is left empty, which a policy refuses."""

from licencegate.model import Component, Package
from licencegate.reports.escaping import toml_string


def snippet(component: Component, package: Package) -> list[str]:
    """A clarification where the licence is not known, else an exception."""
    is_unknown = package.verdict in ("unknown", "missing")
    name = "".join(f"[{mark}]" if mark in "*?[" else mark for mark in package.name)
    lines = [f"[[{'clarifications' if is_unknown else 'exceptions'}]]", f"package = {toml_string(name)}"]
    lines.append(f'ecosystem = "{component.ecosystem}"')
    if is_unknown:
        lines += [f"version = {toml_string(package.version)}"] if package.version else []
        return [*lines, 'licence = ""  # its SPDX expression', 'reason = ""  # where you found it']
    return [*lines, f"licence = {toml_string(' AND '.join(package.offending))}", 'reason = ""  # why it is acceptable']
