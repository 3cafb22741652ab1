"""Reading a saved JSON report back."""

import os
from collections import Counter
from typing import Any, get_args

from licencegate import limits, model
from licencegate.errors import GateError
from licencegate.evidence.about import web_address
from licencegate.files.disk import DiskTree
from licencegate.files.parsing import array, load_json, shape_of, string, unknown_version
from licencegate.model import SCOPES, VERDICTS, Bundled, Component, Evidence, Location, Package, Report, Setting, Unread
from licencegate.scan.folder_rules import is_under

_LARGEST = 4 * limits.FILE_BYTES
_OPTIONAL_TEXTS = ("version", "licence", "elected", "rule", "remedy", "why")


class Saved:
    """What fails in it is worked out again, as far as its recorded policy shows, and not taken on its word.

    Only the fields that every report has are required.
    """

    def __init__(self, name: str) -> None:
        self._name, self._document = name, (document := _document(name))
        with shape_of(name):
            self.policy, self.floor = (tuple(map(_setting, array(document.get(key)))) for key in ("policy", "floor"))
            self._warned = {word for one in (*self.policy, *self.floor) if one.key == "warn" for word in one.values}
            self.unread = tuple(map(self._unread, array(document.get("unread"))))
            self.packages = [(p, c["ecosystem"]) for c in array(document["components"]) for p in array(c["packages"])]
            """Each as it is written, with its component's ecosystem. `merge` may have a million to read."""
            counts = Counter(package["verdict"] for package, _ in self.packages)
            self.summary = {verdict: counts[verdict] for verdict in VERDICTS}
            self.narrowed_by = _strings(document["narrowed_by"]) if "narrowed_by" in document else self._lacking()
            failures = [*(one.fails for one in self.unread), *(self._fails(package) for package, _ in self.packages)]
            self.passed = document["passed"] is True and not any(failures)
        if document.get("summary", self.summary) != self.summary:
            raise GateError(f"{name} has been edited: its summary is not that of its packages")

    def report(self) -> Report:
        with shape_of(self._name):
            components = tuple(map(self._component, self._document["components"]))
            return Report(components, _strings(self._document.get("warnings")), self.policy, unread=self.unread)

    def _component(self, item: dict[str, Any]) -> Component:
        name, path, ecosystem = (string(item[key]) for key in ("name", "path", "ecosystem"))
        packages = tuple(_package(package, ecosystem, self._fails(package)) for package in item["packages"])
        scopes = tuple(scope for scope in SCOPES if scope in item.get("scopes", ("runtime", "test")))
        places, requires_reasons = _strings(item.get("places")), bool(item.get("requires_reasons"))
        return Component(name, path, ecosystem, packages, places, scopes, requires_reasons)

    def _fails(self, package: dict[str, Any]) -> bool:
        verdict = package["verdict"]
        if package.get("scope") == "system":
            return bool(verdict == "denied")
        return verdict in model.PROBLEMS and bool(package.get("fails", True) or verdict not in self._warned)

    def _unread(self, item: dict[str, Any]) -> Unread:
        said = ({one.values for one in side if one.key == "unread"} for side in (self.policy, self.floor))
        fails = item.get("fails") or any(values == {("fail",)} for values in said)
        return Unread(string(item["path"]), string(item["file"]), fails=bool(fails))

    def _lacking(self) -> tuple[str, ...]:
        """A report of 0.1.0 does not say that it was narrowed, but its policy may name a component that it lacks."""
        paths = [*(one["path"] for one in self._document["components"]), *(one.path for one in self.unread)]
        named = (one.values[0].rpartition(" (")[0] or one.values[0] for one in self.policy if one.key == "path")
        return ("--component",) * any(top != "." and not any(is_under(path, top) for path in paths) for top in named)


def _document(name: str) -> dict[str, Any]:
    content = DiskTree("").read(os.path.abspath(name), _LARGEST)
    if content is None:
        raise GateError(f"there is no saved report {name}")
    document = load_json(content, name)
    if document.get("schema") != model.SCHEMA:
        raise unknown_version(name, document.get("schema"))
    if "components" not in document:
        raise GateError(f"{name} is not a report that check or list saved")
    return document


def _setting(item: dict[str, Any]) -> Setting:
    return Setting(item["component"] and string(item["component"]), string(item["key"]), _strings(item["values"]))


def _strings(value: object) -> tuple[str, ...]:
    return tuple(map(string, array(value)))


def bundled_of(item: dict[str, Any]) -> Bundled:
    """Reports of 0.1.0 have only `component`, and the earliest have no `kind`."""
    names = _strings(item.get("components") or ([item["component"]] if item.get("component") else []))
    kind: Any = item["kind"] if item.get("kind") in get_args(model.BundledKind) else "paper"
    return Bundled(string(item["licence"]), string(item["source"]), names, kind, paths=_strings(item.get("paths")))


def _package(item: dict[str, Any], ecosystem: str, fails: bool) -> Package:
    location, own = item.get("location"), item.get("unclarified")
    fields: dict[str, Any] = {key: string(item[key]) for key in ("name", "purl", "reason")}
    fields |= {key: None if item.get(key) is None else string(item[key]) for key in _OPTIONAL_TEXTS}
    fields |= {key: _strings(item.get(key)) for key in ("via", "offending", "required_by")}
    fields |= {key: bool(item.get(key)) for key in ("direct", "conflict", "stray")}
    return Package(
        scope=SCOPES[SCOPES.index(item["scope"])],
        verdict=VERDICTS[VERDICTS.index(item["verdict"])],
        evidence=tuple(Evidence(e["kind"], e["source"], e["value"], e.get("exact", True)) for e in item["evidence"]),
        bundled=tuple(map(bundled_of, item["bundled"])),
        unexplained=tuple(
            model.Unexplained(
                one["source"],
                tuple(one["lines"]),
                string(one["digest"]),
                one.get("text", ""),
                one.get("may_set_terms") is not False,
            )
            for one in array(item.get("unexplained"))
        ),
        fails=fails,
        unclarified=model.Unclarified(own["licence"], own["verdict"], bool(own["fails"])) if own else None,
        location=Location(location["file"], location["line"]) if location else None,
        ecosystem=string(item.get("ecosystem", ecosystem)),
        category=item["category"] if item.get("category") in model.CATEGORIES else "unknown",
        url=web_address(item.get("url")),
        **fields,
    )
