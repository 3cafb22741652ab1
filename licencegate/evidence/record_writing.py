"""Writing `licences.lock`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from licencegate.evidence.records import VERSION, WHOLE, Record
from licencegate.licences.dossier import Declaration, Document, Inspection

_PREAMBLE = "# Written by `licencegate fetch`. Commit it, and review a change to an entry as you would a policy's."


def _ships(shipped: Mapping[str, Inspection]) -> Iterator[Mapping[str, object]]:
    for folder, one in sorted(shipped.items()):
        place = {} if folder == WHOLE else {"folder": folder}
        for e in one.bundled:
            yield {
                "kind": e.kind,
                "licence": e.licence,
                "in": e.source,
                "line": e.line,
                "components": list(e.components),
                "system": e.system,
                "linking": e.linking,
                "note": e.note or None,
                "needs": list(map(list, e.needs)),
                **place,
            }
        yield from ({"kind": "unidentified", "in": source, **place} for source in one.unidentified)
        yield from ({"kind": "set-aside", "in": e.source, "note": e.value, **place} for e in one.set_aside)
        for passage in one.unexplained:
            quoted = {"lines": [*passage.lines], "digest": passage.digest, "text": passage.text}
            yield {"kind": "unexplained", "in": passage.source, **quoted, **place}


def render_records(records: Iterable[Record]) -> str:
    """Sorted, with one fact a line. Every document must have its `recorded` reading."""
    blocks = [f"{_PREAMBLE}\nversion = {VERSION}\n"]
    for record in sorted(records, key=lambda found: found.key):
        lines = ["[[package]]"]
        lines += (f"{key} = {_toml(value)}" for key, value in zip(Record._fields, record.key[:3], strict=False))
        dossier, about = record.dossier, record.dossier.about
        lines += (
            f"{key} = {_toml(value)}" for key, value in (("url", about.url), ("supplier", about.supplier)) if value
        )
        lists: dict[str, list[Any]] = {
            "copyright": list(about.copyrights),
            "declares": _declared(dossier.declarations),
            "files": [_file(document) for document in dossier.documents],
            "bundles": [{"name": part.name, "declares": _declared(part.declarations)} for part in dossier.parts],
            "faults": [{"in": source, "fault": fault} for source, fault in dossier.faults],
            "ships": list(_ships(record.shipped or {})),
            "requires": list(record.requires),
            "manifest": list(record.manifest),
            "texts": [
                {"in": source, "file": file.rpartition("/")[2], "pasted": is_pasted}
                for source, file, is_pasted in about.texts or ()
            ],
        }
        for key, items in lists.items():
            if items:
                lines += [f"{key} = [", *(f"    {_toml(item)}," for item in items), "]"]
        if about.texts == ():
            lines.append("texts = []")
        if record.shipped is not None:
            lines.append(f"inspected = {record.inspected_as}")
        # It is required and comes last, so that an entry that is cut short cannot be taken for a whole one.
        lines.append(f"checksum = {_toml(record.checksum)}")
        if record.imports:
            lines.append("[package.imports]")
            for folder, paths in sorted(record.imports.items()):
                lines.append(f"{_toml(folder)} = {_toml(paths is not None and list(paths))}")
        blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks)


def _declared(declarations: tuple[Declaration, ...]) -> list[dict[str, str]]:
    return [{"kind": found.kind, "value": found.value, "in": found.source} for found in declarations]


def _file(document: Document) -> dict[str, object]:
    reading = document.recorded
    assert reading is not None
    findings = [
        {
            "licence": found.licence,
            "restriction": found.kind == "restriction",
            "reworded": not found.exact,
            "third-party": found.third_party,
            "component": found.component,
            "closed": found.closed,
        }
        for found in reading.findings
    ]
    distinct = list({_toml(found): found for found in findings}.values())
    plain = [_toml(found) for found in distinct] == [_toml({"licence": reading.licence})]
    return {
        "path": document.source,
        "role": document.role,
        "licence": reading.licence,
        "choice": reading.offers_choice,
        "findings": None if plain else distinct,
        "unexplained": [
            {"lines": [*found[:2]], "digest": found.digest, "text": found.text, "remark": not found.may_set_terms}
            for found in reading.unexplained
        ]
        or None,
    }


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items() if item or item == "") + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    text = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return text.encode("utf-8", "replace").decode()
