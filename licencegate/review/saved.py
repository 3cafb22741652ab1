"""Reading a saved JSON report back."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from licencegate import limits, model
from licencegate.errors import GateError
from licencegate.evidence.about import web_address
from licencegate.files.parsing import array, load_json, shape_of, string, unknown_version
from licencegate.files.tree import DiskTree
from licencegate.model import SCOPES, VERDICTS, Bundled, Component, Evidence, Location, Package, Report, Setting, Unread
from licencegate.scan.folder_rules import is_under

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
        policy, floor = (tuple(map(_setting, array(document.get(key)))) for key in ("policy", "floor"))
        # What fails is worked out again, as far as the recorded policy shows it, and not taken on the report's word.
        warned = {verdict for one in (*policy, *floor) if one.key == "warn" for verdict in one.values}
        unread_fails = any(
            {one.values for one in side if one.key == "unread"} == {("fail",)} for side in (policy, floor)
        )
        components = tuple(
            Component(
                string(item["name"]),
                string(item["path"]),
                string(item["ecosystem"]),
                tuple(_package(package, item["ecosystem"], warned) for package in array(item["packages"])),
                _strings(item.get("places")),
                tuple(scope for scope in SCOPES if scope in item.get("scopes", ("runtime", "test"))),
                bool(item.get("requires_reasons")),
            )
            for item in array(document["components"])
        )
        unread = tuple(
            Unread(string(item["path"]), string(item["file"]), fails=unread_fails or bool(item.get("fails")))
            for item in array(document.get("unread"))
        )
        narrowed = (
            _strings(document["narrowed_by"]) if "narrowed_by" in document else _absent(policy, components, unread)
        )
        report = Report(components, _strings(document.get("warnings")), policy, unread=unread, floor=floor)
        if document.get("summary", report.summary) != report.summary:
            raise GateError(f"{name} has been edited: its summary is not that of its packages")
        # A listing that was narrowed may not show what failed.
        hidden = int(report.passed and document["passed"] is not True)
        return replace(report, failures_left_out=hidden, narrowed_by=narrowed)


def _absent(policy: Sequence[Setting], components: Sequence[Component], unread: Sequence[Unread]) -> tuple[str, ...]:
    """A report of 0.1.0 does not say that it was narrowed, but its policy may name a component that it lacks."""
    paths = [*(one.path for one in components), *(one.path for one in unread)]
    named = (one.values[0].rpartition(" (")[0] or one.values[0] for one in policy if one.key == "path")
    return ("--component",) * any(top != "." and not any(is_under(path, top) for path in paths) for top in named)


def _setting(item: dict[str, Any]) -> Setting:
    return Setting(item["component"] and string(item["component"]), string(item["key"]), _strings(item["values"]))


def _strings(value: object) -> tuple[str, ...]:
    return tuple(map(string, array(value)))


def _bundled(item: dict[str, Any]) -> Bundled:
    """Reports of 0.1.0 have only `component`, and the earliest have no `kind`."""
    names = _strings(item.get("components") or ([item["component"]] if item.get("component") else []))
    kind: Any = item["kind"] if item.get("kind") in get_args(model.BundledKind) else "paper"
    return Bundled(string(item["licence"]), string(item["source"]), names, kind, paths=_strings(item.get("paths")))


def _package(item: dict[str, Any], ecosystem: str, warned: set[str]) -> Package:
    location, own = item.get("location"), item.get("unclarified")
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
        fails=item["verdict"] in model.PROBLEMS and bool(item.get("fails", True) or item["verdict"] not in warned),
        unclarified=model.Unclarified(own["licence"], own["verdict"], bool(own["fails"])) if own else None,
        location=Location(location["file"], location["line"]) if location else None,
        ecosystem=string(item.get("ecosystem", ecosystem)),
        category=item["category"] if item.get("category") in model.CATEGORIES else "unknown",
        url=web_address(item.get("url")),
        **fields,
    )
