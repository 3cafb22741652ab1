"""What `licences.lock` keeps of a crate's manifest: enough to resolve features as from the crate itself."""

from typing import Any

from licencegate.ecosystems.cargo.crate import Crate
from licencegate.ecosystems.cargo.features import ALL
from licencegate.ecosystems.cargo.manifest import Kind, Outline, Requirement
from licencegate.evidence.records import FILE, Record
from licencegate.files.parsing import array, shape_of, string

_BUILD = " (build)"
_KINDS: dict[str, Kind] = {"normal": "normal", "build": "build"}
_SOURCE = {"crate": "source"}
_MACRO = {"crate": "macro"}


def requires_of(outline: Outline) -> tuple[str, ...]:
    building = {one.name for one in outline.requirements if one.kind == "build"}
    kept = (one for one in outline.requirements if one.name in building and one.kind != "dev")
    return tuple(sorted({f"{one.name} {one.range}{_BUILD if one.kind == 'build' else ''}" for one in kept}))


def manifest_of(crate: Crate) -> tuple[dict[str, Any], ...]:
    outline = crate.manifest.outline
    kind = _MACRO if outline.is_macro else _SOURCE if crate.carries_source() else {"crate": "library"}
    dependencies = (
        {
            "dependency": one.key,
            "package": one.name != one.key and one.name,
            "version": one.range,
            "kind": one.kind,
            "target": one.target,
            "optional": one.optional,
            "features": sorted(one.features),
        }
        for one in outline.requirements
        if one.kind != "dev"
    )
    features = ({"feature": name, "enables": list(items)} for name, items in outline.features.items())
    rows: list[dict[str, Any]] = [kind, *dependencies, *features]
    return tuple({key: value for key, value in row.items() if value} for row in rows)


def recorded_outline(record: Record) -> Outline:
    """An entry of version 2 has no `manifest`. Its `requires` tell only which dependencies are for building."""
    if not record.manifest:
        return Outline(list(map(_required, record.requires)), {}, is_whole=False)
    with shape_of(FILE):
        features = {string(row["feature"]): _words(row.get("enables")) for row in record.manifest if "feature" in row}
        requirements = [_requirement(row) for row in record.manifest if "dependency" in row]
        return Outline(requirements, features, _MACRO in record.manifest)


def recorded_as_source(record: Record) -> bool:
    return _SOURCE in record.manifest


def _required(line: str) -> Requirement:
    name, _, versions = line.removesuffix(_BUILD).partition(" ")
    return Requirement(name, versions, "build" if line.endswith(_BUILD) else "normal", features=frozenset({ALL}))


def _requirement(row: dict[str, Any]) -> Requirement:
    return Requirement(
        string(row.get("package", row["dependency"])),
        string(row.get("version", "")),
        _KINDS[row["kind"]],
        string(row.get("target", "")),
        bool(row.get("optional")),
        features=frozenset(_words(row.get("features"))),
        key=string(row["dependency"]),
    )


def _words(value: object) -> list[str]:
    return list(map(string, array(value)))
