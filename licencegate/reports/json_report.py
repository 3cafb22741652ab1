"""The report as JSON, and back again."""

import json
from typing import Any

from licencegate.files.parsing import array, load_json, shape_of, string, unknown_version
from licencegate.model import (
    ECOSYSTEMS,
    PROBLEMS,
    SCOPES,
    VERDICTS,
    Bundled,
    Component,
    Evidence,
    Location,
    Package,
    Report,
    Setting,
)

SCHEMA = 1


def dump(document: object) -> str:
    """ASCII, so that nothing in it can act on a terminal; `##` is spelt out, since CI logs take commands after it."""
    return json.dumps(document, indent=2).replace("##", "\\u0023\\u0023").replace("\x7f", "\\u007f") + "\n"


def render(report: Report) -> str:
    return dump(
        {
            "schema": SCHEMA,
            "passed": report.passed,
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
            "policy": [{"component": s.component, "key": s.key, "values": s.values} for s in report.policy],
        }
    )


def package_json(package: Package) -> dict[str, Any]:
    return {
        "name": package.name,
        "version": package.version,
        "purl": package.purl,
        "scope": package.scope,
        "direct": package.direct,
        "licence": package.licence,
        "elected": package.elected,
        "verdict": package.verdict,
        "fails": package.fails,
        "reason": package.reason,
        "rule": package.rule,
        "remedy": package.remedy,
        "offending": package.offending,
        "why": package.why,
        "via": package.via,
        "required_by": package.required_by,
        "stray": package.stray,
        "location": package.location and {"file": package.location.file, "line": package.location.line},
        "conflict": package.conflict,
        "evidence": [
            {"kind": e.kind, "source": e.source, "value": e.value, "exact": e.exact} for e in package.evidence
        ],
        "bundled": [{"licence": b.licence, "source": b.source, "component": b.component} for b in package.bundled],
    }


def load_report(content: bytes, name: str) -> Report:
    """A saved report. Only the fields that every report has are required."""
    document = load_json(content, name)
    if document.get("schema") != SCHEMA:
        raise unknown_version(name, document.get("schema"))
    with shape_of(name):
        components = tuple(
            Component(
                string(item["name"]),
                string(item["path"]),
                ECOSYSTEMS[ECOSYSTEMS.index(item["ecosystem"])],
                tuple(map(_package, array(item["packages"]))),
                _strings(item.get("places")),
                tuple(scope for scope in SCOPES if scope in item.get("scopes", ("runtime", "test"))),
                bool(item.get("requires_reasons")),
            )
            for item in array(document["components"])
        )
        policy = tuple(
            Setting(item["component"] and string(item["component"]), string(item["key"]), _strings(item["values"]))
            for item in array(document.get("policy"))
        )
        return Report(components, _strings(document.get("warnings")), policy)


def _strings(value: object) -> tuple[str, ...]:
    return tuple(map(string, array(value)))


def _package(item: dict[str, Any]) -> Package:
    def optional(key: str) -> str | None:
        return None if item.get(key) is None else string(item[key])

    location = item.get("location")
    return Package(
        name=string(item["name"]),
        version=optional("version"),
        purl=string(item["purl"]),
        scope=SCOPES[SCOPES.index(item["scope"])],
        direct=bool(item["direct"]),
        licence=optional("licence"),
        elected=optional("elected"),
        verdict=VERDICTS[VERDICTS.index(item["verdict"])],
        reason=string(item["reason"]),
        via=_strings(item["via"]),
        evidence=tuple(Evidence(e["kind"], e["source"], e["value"], e.get("exact", True)) for e in item["evidence"]),
        bundled=tuple(Bundled(b["licence"], b["source"], b.get("component")) for b in item["bundled"]),
        fails=bool(item.get("fails", item["verdict"] in PROBLEMS)),
        conflict=bool(item.get("conflict")),
        offending=_strings(item.get("offending")),
        rule=optional("rule"),
        remedy=optional("remedy"),
        why=optional("why"),
        required_by=_strings(item.get("required_by")),
        stray=bool(item.get("stray")),
        location=Location(location["file"], location["line"]) if location else None,
    )
