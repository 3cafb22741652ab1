"""`licences.lock`: the evidence that `fetch` recorded for packages that are not on disk."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from licencegate.errors import GateError
from licencegate.evidence import texts
from licencegate.evidence.about import web_address
from licencegate.files.parsing import array, load_toml, shape_of, string, table, unknown_version
from licencegate.files.tree import Tree, join
from licencegate.licences.dossier import (
    About,
    Declaration,
    DeclarationKind,
    Document,
    Dossier,
    Finding,
    Inspection,
    KeptText,
    Part,
    Passage,
    Reading,
    Role,
)
from licencegate.licences.expression import parse
from licencegate.model import UNREAD, Bundled, BundledKind, Evidence, Linking

FILE = "licences.lock"
VERSION = 3
_READABLE_VERSIONS = (1, 2, 3)
"""Each version only adds keys. An entry of version 1 is one whose package was not inspected."""
INSPECTION = 2
"""The first kind went by the names of files, and the second goes by their use."""
WHOLE = "."
UNKNOWN_REQUIREMENTS = "?"
"""Among a record's requirements, it stands for those that an sdist works out only when it is built."""
CITED = f"{FILE}: "
_SHIPS_KEYS = (
    "kind",
    "licence",
    "in",
    "line",
    "component",
    "components",
    "system",
    "linking",
    "note",
    "needs",
    "folder",
    *("lines", "digest", "text"),
)


class Record(NamedTuple):
    """One version of one package. Sources in its dossier are paths inside the package."""

    ecosystem: str
    name: str
    version: str
    checksum: str
    dossier: Dossier
    requires: tuple[str, ...] = ()
    """Dependencies that a lockfile may omit: a wheel's `Requires-Dist`, or those bundled in an npm tarball."""
    imports: Mapping[str, tuple[str, ...] | None] = {}
    """What each Go folder that the walk looked in imports from outside the standard library; None for no package."""
    shipped: Mapping[str, Inspection] | None = None
    """What inspection found, under WHOLE or under each folder that can be used by itself. None if it was not done."""
    manifest: tuple[dict[str, Any], ...] = ()
    """What its ecosystem needs of its manifest to tell scopes, in rows that only that ecosystem reads."""
    inspected_as: int = INSPECTION
    """Which kind of inspection made `shipped`, or 0 for none."""

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.ecosystem, self.name, self.version, self.checksum

    def cited(self, folders: Collection[str] = (WHOLE,)) -> Dossier:
        """The dossier for a user of these folders, with sources that say where it is from."""
        found = ((self.shipped or {}).get(folder or WHOLE, Inspection()) for folder in folders)
        inspection = Inspection.of_all(found).under(CITED)

        def cite(declarations: tuple[Declaration, ...]) -> tuple[Declaration, ...]:
            return tuple(found._replace(source=CITED + found.source) for found in declarations)

        about = self.dossier.about
        kept = about.texts and tuple(text._replace(source=CITED + text.source) for text in about.texts)
        return Dossier(
            cite(self.dossier.declarations),
            tuple(found._replace(source=CITED + found.source) for found in self.dossier.documents),
            tuple(Part(part.name, cite(part.declarations)) for part in self.dossier.parts),
            tuple((CITED + source, fault) for source, fault in self.dossier.faults),
            inspection=None if self.shipped is None else inspection,
            about=about._replace(texts=kept),
            recorded=True,
            outdated=self.inspected_as < INSPECTION,
        )


class Records:
    def __init__(self, records: Iterable[Record] = ()) -> None:
        self._by_version: dict[tuple[str, str, str | None], dict[str, Record]] = {}
        for record in records:
            self._by_version.setdefault(record.key[:3], {})[record.checksum] = record

    def __iter__(self) -> Iterator[Record]:
        return (record for found in self._by_version.values() for record in found.values())

    def find(self, ecosystem: str, name: str, version: str | None, checksums: Collection[str]) -> Record | None:
        """An entry counts only for its own version and, where the lockfile has checksums, for one of those."""
        found = self._by_version.get((ecosystem, name, version), {})
        return next((record for checksum, record in found.items() if not checksums or checksum in checksums), None)


def load_records(tree: Tree, ecosystems: Collection[str], file: str = FILE) -> Records:
    content = tree.read(file)
    if content is None:
        return Records()
    data = load_toml(content, file)
    if data.get("version") not in _READABLE_VERSIONS:
        raise unknown_version(file, data.get("version"))
    with shape_of(file):
        records: dict[tuple[str, ...], Record] = {}
        for item in array(_only(data, "version", "package").get("package")):
            record = _record(item, texts_folder(file))
            _choice(record.ecosystem, tuple(ecosystems))
            if records.setdefault(record.key, record) != record:
                raise ValueError(f"{record.name} {record.version} has two entries that differ; remove both")
        return Records(records.values())


def texts_folder(file: str) -> str:
    """Where `fetch --texts` keeps the texts for this `licences.lock`."""
    return join(file.rpartition("/")[0], texts.FOLDER)


def _only(value: object, *keys: str) -> dict[str, Any]:
    """Refuses an unknown key, since a misspelt one could be hiding a licence."""
    found = table(value)
    for key in found:
        if key not in keys:
            raise ValueError(f'unknown key "{key[:40]}"')
    return found


def _choice(value: Any, words: tuple[Any, ...]) -> Any:
    if value not in words:
        raise ValueError(f'"{value}" is not one of {", ".join(words)}')
    return value


def _expression(value: object) -> str:
    try:
        parse(string(value))
    except GateError as error:
        raise ValueError(error) from error
    return string(value)


def _declarations(items: object) -> tuple[Declaration, ...]:
    return tuple(
        Declaration(_choice(item["kind"], get_args(DeclarationKind)), string(item["value"]), string(item["in"]))
        for item in array(items)
    )


def _document(value: object) -> Document:
    item = _only(value, "path", "role", "licence", "choice", "findings", "unexplained")
    licence = _expression(item["licence"]) if "licence" in item else None
    plain = [{"licence": licence}] if licence else []
    findings = tuple(
        Finding(
            _expression(found["licence"]),
            "restriction" if found.get("restriction") else "text",
            0,
            0,
            exact=not found.get("reworded"),
            third_party=bool(found.get("third-party")),
            component=string(found["component"]) if "component" in found else None,
            closed=bool(found.get("closed")),
        )
        for found in array(item.get("findings")) or plain
    )
    passages = tuple(map(_passage, array(item.get("unexplained"))))
    reading = Reading(licence, findings, bool(item.get("choice")), passages)
    return Document(_choice(item["role"], get_args(Role)), string(item["path"]), b"", reading)


def _passage(item: dict[str, Any]) -> Passage:
    first, last = map(int, item["lines"])
    return Passage(first, last, string(item["digest"]), string(item["text"]), not item.get("remark"))


def _about(item: dict[str, Any], folder: str) -> About:
    kept = []
    for text in (_only(value, "in", "file", "pasted") for value in array(item.get("texts"))):
        if not texts.NAME.fullmatch(string(text["file"])):
            raise ValueError(f'"{text["file"][:40]}" is not the name of a kept text')
        kept.append(KeptText(string(text["in"]), join(folder, text["file"]), bool(text.get("pasted"))))
    return About(
        web_address(item.get("url")),
        string(item["supplier"]) if "supplier" in item else None,
        tuple(map(string, array(item.get("copyright")))),
        tuple(kept) if "texts" in item else None,
    )


def _record(value: object, folder_of_texts: str) -> Record:
    item = _only(
        value,
        *Record._fields[:4],
        "declares",
        "bundles",
        "faults",
        "requires",
        "manifest",
        "files",
        "imports",
        "inspected",
        "ships",
        *("url", "supplier", "copyright", "texts"),
    )
    dossier = Dossier(
        _declarations(item.get("declares")),
        tuple(map(_document, array(item.get("files")))),
        tuple(Part(string(part["name"]), _declarations(part["declares"])) for part in array(item.get("bundles"))),
        tuple((string(fault["in"]), string(fault["fault"])) for fault in array(item.get("faults"))),
        about=_about(item, folder_of_texts),
    )
    return Record(
        string(item["ecosystem"]),
        string(item["name"]),
        string(item["version"]),
        string(item["checksum"]),
        dossier,
        tuple(map(string, array(item.get("requires")))),
        {
            folder: None if paths is False else tuple(map(string, array(paths)))
            for folder, paths in table(item.get("imports")).items()
        },
        _shipped(array(item.get("ships"))) if item.get("inspected") or "ships" in item else None,
        tuple(map(table, array(item.get("manifest")))),
        int(item.get("inspected") or "ships" in item),
    )


def _shipped(items: list[Any]) -> dict[str, Inspection]:
    found: dict[str, list[Inspection]] = {}
    for item in (_only(value, *_SHIPS_KEYS) for value in items):
        found.setdefault(string(item.get("folder", WHOLE)), []).append(_ships(item))
    return {folder: Inspection.of_all(parts) for folder, parts in found.items()}


def _ships(item: dict[str, Any]) -> Inspection:
    source, note = string(item["in"]), string(item.get("note", ""))
    match _choice(item["kind"], (*get_args(BundledKind), "unidentified", "unread", "set-aside", "unexplained")):
        case "unidentified":
            return Inspection(unidentified=(source,))
        case "set-aside":
            return Inspection(set_aside=(Evidence("set-aside", source, note),))
        case "unexplained":
            return Inspection(unexplained=(_passage(item).found_in(source),))
        case "unread":
            entry = Bundled(UNREAD, source, kind="code", note="it was past a limit; run: licencegate fetch")
        case kind:
            entry = _bundled(item, Bundled(_expression(item["licence"]), source, kind=kind, note=note))
    return Inspection((entry,))


def _bundled(item: dict[str, Any], entry: Bundled) -> Bundled:
    if "component" in item:
        # As version 2 wrote it, which did not know of system libraries.
        from licencegate.evidence.shipped.libraries import native

        library = native().called(string(item["component"]))
        item = {**item, "components": [item["component"]], "system": library and library.system}
    return replace(
        entry,
        components=tuple(map(string, array(item.get("components")))),
        line=int(item.get("line", 0)) or None,
        system=bool(item.get("system")),
        linking=_choice(item["linking"], get_args(Linking)) if "linking" in item else None,
        needs=tuple(tuple(map(string, array(way))) for way in array(item.get("needs"))),
    )
