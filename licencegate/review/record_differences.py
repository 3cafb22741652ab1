"""How an entry of `licences.lock` differs from the one that a fresh download gives."""

from typing import Any

from licencegate.evidence.record_writing import render_records
from licencegate.evidence.records import FILE, INSPECTION, UNKNOWN_REQUIREMENTS, Record
from licencegate.files.parsing import load_toml
from licencegate.licences import categories, spdx
from licencegate.licences.conclusion import conclude
from licencegate.licences.dossier import About, Reading
from licencegate.licences.expression import parse, terms

_SHOWN = 120


def difference(claimed: Record, fresh: Record) -> str | None:
    """Only in what a verdict can depend on: not in the address, supplier, copyright lines or kept texts."""
    if claimed.inspected_as >= INSPECTION:
        ours, theirs = _facts(claimed), _facts(fresh)
    else:
        # An earlier release wrote no manifest, and then every feature counts.
        fresh = fresh._replace(manifest=fresh.manifest if claimed.manifest else ())
        if claimed.shipped is None and any(found.kind == "reviewed" for found in fresh.dossier.declarations):
            # Version 1 had no reviewed clarifications, so only its requirements can be compared.
            fresh = fresh._replace(dossier=claimed.dossier)
        ours, theirs = _earlier_facts(claimed), _earlier_facts(fresh)
    for key in {**theirs, **ours}:
        said, found = ours.get(key, []), theirs.get(key, [])
        if said != found:
            extra, lacking = ([line for line in a if line not in b] for a, b in ((said, found), (found, said)))
            sides = (("the entry has", extra), ("the package has", lacking))
            described = [f"{side} {lines[0][:_SHOWN]}" for side, lines in sides if lines]
            return f"`{key}` differs: {', and '.join(described) or 'its lines are reordered or repeated'}"
    return None


def demands(record: Record) -> set[tuple[str, str]]:
    """The families of licence that can fail the package for what it ships, each with the folder that it is in."""
    return {
        (folder, spdx.family_of(term.licence))
        for folder, inspection in (record.shipped or {}).items()
        for entry in inspection.bundled
        if entry.kind in ("code", "library")
        and not entry.system
        and (record.inspected_as >= INSPECTION or not entry.needs)
        for term in terms(parse(entry.licence))
        if categories.binds_the_package(term, links_statically=True)
    }


def _facts(record: Record) -> dict[str, list[str]]:
    """The lines under each key, as the file would have them."""
    bare = record._replace(dossier=record.dossier._replace(about=About()))
    (entry,) = load_toml(render_records([bare]).encode(), FILE)["package"]
    entry["imports"] = [{folder: paths} for folder, paths in entry.get("imports", {}).items()]
    return {key: list(map(_line, value)) for key, value in entry.items() if isinstance(value, list)}


def _line(value: Any) -> str:
    if isinstance(value, dict):
        return "(" + ", ".join(f"{key} {_line(item)}" for key, item in value.items()) + ")"
    return f"[{', '.join(map(_line, value))}]" if isinstance(value, list) else repr(value)


def _earlier_facts(record: Record) -> dict[str, list[str]]:
    """The release that wrote it read texts less closely, so its files count by the licences that they lead to."""
    facts = _facts(record._replace(requires=tuple(one for one in record.requires if one != UNKNOWN_REQUIREMENTS)))
    conclusion = conclude([record.dossier], lambda _: Reading(None))
    in_folders = (
        f"{found.source}: {found.recorded.licence}"
        for found in record.dossier.documents
        if found.role == "subfolder" and found.recorded and found.recorded.licence
    )
    return {
        "licence": [str(conclusion.licence)],
        **{key: facts.get(key, []) for key in ("declares", "requires", "imports", "manifest")},
        # A Go folder's licence counts only where the folder is imported, so its path matters too.
        "files": sorted({*(found.licence for found in conclusion.bundled), *in_folders}),
    }
