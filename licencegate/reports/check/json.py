"""The report as JSON."""

import json
from collections.abc import Callable
from functools import lru_cache
from json.encoder import encode_basestring_ascii as quoted
from operator import add, attrgetter
from typing import Any

from licencegate.model import SCHEMA, Package, Report

_PACKAGE_FIELDS = """name version purl scope direct licence elected verdict fails reason rule remedy offending why via
required_by stray location conflict evidence bundled ecosystem category url unexplained inspected
unidentified unread_files decided_by""".split()  # noqa: SIM905
_OF_PACKAGE = attrgetter(*_PACKAGE_FIELDS)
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


_CONTAINERS = (dict, list, tuple)
_SCALARS: dict[type, Callable[[Any], str]] = {
    str: quoted,
    bool: ("false", "true").__getitem__,
    type(None): {None: "null"}.__getitem__,
    int: repr,
}


def dump(document: object, indent: int | None = 2) -> str:
    """ASCII, so that nothing in it can act on a terminal; `##` is spelt out, since CI logs take commands after it."""
    text = _indented(document, "\n", " " * indent) if indent else json.dumps(document)
    return text.replace("##", "\\u0023\\u0023").replace("\x7f", "\\u007f") + "\n"


def _indented(value: object, margin: str, step: str) -> str:
    """Before Python 3.14, `json` takes three times as long to indent, while the other cores are idle."""
    if not (isinstance(value, _CONTAINERS) and value):
        return "[]" if value in ((), []) else json.dumps(value)
    inner, scalar = margin + step, _SCALARS.get
    values = value.values() if isinstance(value, dict) else value
    items = [write(one) if (write := scalar(type(one))) else _indented(one, inner, step) for one in values]
    if isinstance(value, dict):
        return f"{{{inner}{f',{inner}'.join(map(add, _labels(tuple(value)), items))}{margin}}}"
    return f"[{inner}{f',{inner}'.join(items)}{margin}]"


@lru_cache
def _labels(keys: tuple[str, ...]) -> list[str]:
    return [f"{quoted(key)}: " for key in keys]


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
    found = dict(zip(_PACKAGE_FIELDS, _OF_PACKAGE(package), strict=True))
    found |= {name: [vars(record) for record in found[name]] for name in ("evidence", "unexplained")}
    found["bundled"] = [{name: getattr(entry, name) for name in _BUNDLED_FIELDS} for entry in package.bundled]
    if package.layer:
        found |= {
            "layer": vars(package.layer) if package.layer.number else None,
            "source_package": package.source_package,
        }
    records = {"location": package.location, "unclarified": package.unclarified}
    return found | {name: record and vars(record) for name, record in records.items()}
