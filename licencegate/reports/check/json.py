"""The report as JSON."""

import json
from typing import Any

from licencegate.model import SCHEMA, Package, Report

_PACKAGE_FIELDS = """name version purl scope direct licence elected verdict fails reason rule remedy offending why via
required_by stray location conflict evidence bundled ecosystem category url unexplained inspected
unidentified unread_files decided_by""".split()  # noqa: SIM905
_BUNDLED_FIELDS = (
    "licence",
    "source",
    "component",
    "components",
    "kind",
    "line",
    "files",
    "paths",
    "effect",
    "system",
    "linking",
    "note",
)


def dump(document: object, indent: int | None = 2) -> str:
    """ASCII, so that nothing in it can act on a terminal; `##` is spelt out, since CI logs take commands after it."""
    return json.dumps(document, indent=indent).replace("##", "\\u0023\\u0023").replace("\x7f", "\\u007f") + "\n"


def render(report: Report) -> str:
    return dump(
        {
            "schema": SCHEMA,
            "passed": report.passed,
            "narrowed_by": report.narrowed_by,
            "summary": report.summary,
            "warnings": report.warnings,
            "components": [
                {
                    "name": component.name,
                    "path": component.path,
                    "ecosystem": component.ecosystem,
                    "scopes": component.scopes,
                    "requires_reasons": component.requires_reasons,
                    "places": component.places,
                    "packages": [package_json(package) for package in component.packages],
                }
                for component in report.components
            ],
            "policy": [vars(setting) for setting in report.policy],
            "floor": [vars(setting) for setting in report.floor],
            "dockerfiles": report.dockerfiles,
            "unread": [vars(project) for project in report.unread],
        }
    )


def package_json(package: Package) -> dict[str, Any]:
    """The records inside a package are written field by field."""
    found = {name: getattr(package, name) for name in _PACKAGE_FIELDS}
    found |= {name: [vars(record) for record in found[name]] for name in ("evidence", "unexplained")}
    found["bundled"] = [{name: getattr(entry, name) for name in _BUNDLED_FIELDS} for entry in package.bundled]
    if package.layer:
        found |= {
            "layer": vars(package.layer) if package.layer.number else None,
            "source_package": package.source_package,
        }
    records = {"location": package.location, "unclarified": package.unclarified}
    return found | {name: record and vars(record) for name, record in records.items()}
