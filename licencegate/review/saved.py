"""Reading a saved JSON report back."""

import os
from dataclasses import replace
from typing import Any, get_args

from licencegate import limits, model
from licencegate.errors import GateError
from licencegate.evidence.about import web_address
from licencegate.files.parsing import array, load_json, shape_of, string, unknown_version
from licencegate.files.tree import DiskTree
from licencegate.model import SCOPES, VERDICTS, Bundled, Component, Evidence, Location, Package, Report, Setting, Unread

_LARGEST = 4 * limits.FILE_BYTES
_OPTIONAL_TEXTS = ("version", "licence", "elected", "rule", "remedy", "why")


def load_report(name: str) -> Report:
    """Only the fields that every report has are required."""
    content = DiskTree("").read(os.path.abspath(name), _LARGEST)
    if content is None:
        raise GateError(f"there is no saved report {name}")
    document = load_json(content, name)
    if document.get("schema") != model.SCHEMA:
        raise unknown_version(name, document.get("schema"))
    if "components" not in document:
        raise GateError(f"{name} is not a report that check or list saved")
    with shape_of(name):
        components = tuple(
            Component(
                string(item["name"]),
                string(item["path"]),
                string(item["ecosystem"]),
                tuple(_package(package, item["ecosystem"]) for package in array(item["packages"])),
                _strings(item.get("places")),
                tuple(scope for scope in SCOPES if scope in item.get("scopes", ("runtime", "test"))),
                bool(item.get("requires_reasons")),
            )
            for item in array(document["components"])
        )
        unread = tuple(
            Unread(string(item["path"]), string(item["file"]), fails=bool(item.get("fails")))
            for item in array(document.get("unread"))
        )
        policy, floor = (tuple(map(_setting, array(document.get(key)))) for key in ("policy", "floor"))
        report = Report(components, _strings(document.get("warnings")), policy, unread=unread, floor=floor)
        # A listing that was narrowed may not show what failed.
        return replace(report, failures_left_out=int(report.passed and document["passed"] is not True))


def _setting(item: dict[str, Any]) -> Setting:
    return Setting(item["component"] and string(item["component"]), string(item["key"]), _strings(item["values"]))


def _strings(value: object) -> tuple[str, ...]:
    return tuple(map(string, array(value)))


def _bundled(item: dict[str, Any]) -> Bundled:
    """Reports of 0.1.0 have only `component`, and the earliest have no `kind`."""
    names = _strings(item.get("components") or ([item["component"]] if item.get("component") else []))
    kind: Any = item["kind"] if item.get("kind") in get_args(model.BundledKind) else "paper"
    return Bundled(string(item["licence"]), string(item["source"]), names, kind, paths=_strings(item.get("paths")))


def _package(item: dict[str, Any], ecosystem: str) -> Package:
    location = item.get("location")
    fields: dict[str, Any] = {key: string(item[key]) for key in ("name", "purl", "reason")}
    fields |= {key: None if item.get(key) is None else string(item[key]) for key in _OPTIONAL_TEXTS}
    fields |= {key: _strings(item.get(key)) for key in ("via", "offending", "required_by")}
    fields |= {key: bool(item.get(key)) for key in ("direct", "conflict", "stray")}
    return Package(
        scope=SCOPES[SCOPES.index(item["scope"])],
        verdict=VERDICTS[VERDICTS.index(item["verdict"])],
        evidence=tuple(Evidence(e["kind"], e["source"], e["value"], e.get("exact", True)) for e in item["evidence"]),
        bundled=tuple(map(_bundled, item["bundled"])),
        unexplained=tuple(
            model.Unexplained(one["source"], tuple(one["lines"]), string(one["digest"]), one.get("text", ""))
            for one in array(item.get("unexplained"))
        ),
        fails=bool(item.get("fails", item["verdict"] in model.PROBLEMS)),
        location=Location(location["file"], location["line"]) if location else None,
        ecosystem=string(item.get("ecosystem", ecosystem)),
        category=item["category"] if item.get("category") in model.CATEGORIES else "unknown",
        url=web_address(item.get("url")),
        **fields,
    )
