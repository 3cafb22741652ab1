"""What notices, SBOMs and links need beyond the verdicts. A plain check gathers none of it."""

import base64
import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from licencegate import limits
from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.registry import ecosystem_of
from licencegate.ecosystems.walk import Item
from licencegate.evidence.about import web_address
from licencegate.evidence.holders import authors_in, every_copyright
from licencegate.evidence.texts import TextFolder, copyrights_in, kept_texts, texts_in
from licencegate.files.disk import DiskTree
from licencegate.files.tree import too_large
from licencegate.licences import categories
from licencegate.licences.copyrights import holder
from licencegate.licences.dossier import Document, Dossier
from licencegate.model import SHIPPED, Attribution, Component, LicenceText, Package
from licencegate.scan.inventories import Inventory
from licencegate.scan.readings import Readings

_HEX_DIGITS = {"md5": 32, "sha1": 40, "sha256": 64, "sha384": 96, "sha512": 128}
_USUAL_FOLDERS = ("-", "packages", "source", "simple", "files", "download")
_HASHED_FOLDERS = re.compile(r"(?<=/packages)/[0-9a-f]{2}/[0-9a-f]{2}/[0-9a-f]{28,60}(?=/)")


def with_attribution(component: Component, one: Inventory, readings: Readings, folder: str | None) -> Component:
    """`folder` is for the texts, if they are wanted."""
    ecosystem = ecosystem_of(one.ecosystem)
    is_guess = ecosystem.guesses_platforms and all(entry.here for entry in one.survey.graph.values())
    rows = list(zip(component.packages, one.items, map(one.survey.evidence, one.items), strict=True))
    spool = _Spool(folder, readings) if folder else None
    texts = [_texts(one, copies) if spool and item.scope in SHIPPED else None for _, item, copies in rows]
    readings.prepare(text.content for found in texts for text in found or ())
    packages = []
    for (package, item, copies), found in zip(rows, texts, strict=True):
        is_here = item.here in SHIPPED or (is_guess and one.survey.is_on_disk(item))
        attribution = _attribution(one, item, copies)._replace(here=is_here, has_texts=found is not None)
        if spool and found is not None:
            attribution = attribution._replace(copyrights=every_copyright(copies[0], package.bundled))
            package = replace(package, documents=spool.put(found))
        packages.append(replace(package, attribution=attribution))
    component = replace(component, packages=tuple(packages), project=_project(one), runtime=_runtime(one, spool))
    if spool:
        spool.check_size()
    return component


class _Spool:
    def __init__(self, folder: str, readings: Readings) -> None:
        self._path = folder
        self._folder = TextFolder(DiskTree(folder), "")
        self._readings = readings
        self._known: dict[bytes, LicenceText] = {}

    def put(self, documents: Sequence[Document]) -> tuple[LicenceText, ...]:
        present = (found for found in documents if found.content.strip())
        return tuple(self._text(found.content)._replace(role=found.role) for found in present)

    def _text(self, content: bytes) -> LicenceText:
        if content not in self._known:
            findings = self._readings(content).findings
            whole = {found.licence for found in findings if found.kind in ("text", "restriction")}
            file = os.path.join(self._path, self._folder.put(content))
            self._known[content] = LicenceText("", file, frozenset(whole), frozenset(f.licence for f in findings))
        return self._known[content]

    def check_size(self) -> None:
        # Another worker's file may be half written, and about to be renamed.
        sizes = (file.stat().st_size for file in os.scandir(self._path) if file.name.endswith(".txt"))
        if self._known and sum(sizes) > limits.NOTICES_BYTES:
            raise too_large("the distinct licence text of the packages that ship", limits.NOTICES_BYTES)


def _texts(one: Inventory, copies: Sequence[Dossier]) -> list[Document] | None:
    """None where it cannot be told what texts the package has."""
    if any(copy.contents or any(found.recorded is None for found in copy.documents) for copy in copies):
        return [text for copy in copies for text in (*texts_in(copy), *authors_in(copy))]
    return kept_texts(copies[0], one.survey.site.tree) if copies else None


def _attribution(one: Inventory, item: Item, copies: Sequence[Dossier]) -> Attribution:
    dossier = copies[0] if copies else Dossier()
    copyrights = copyrights_in(dossier)
    locked = dict.fromkeys(archive for entry in item.entries.values() for archive in entry.archives)
    archives = ecosystem_of(one.ecosystem).archives_in_use(list(locked))
    names = (found.source.rpartition("/")[2].rpartition(": ")[2].lower() for found in dossier.documents)
    is_listed = dossier.contents is not None or dossier.inspection is not None or bool(dossier.documents)
    return Attribution(
        copyrights,
        supplier=dossier.about.supplier or next(map(holder, copyrights), None),
        download=next(filter(None, (_download(archive, item) for archive in archives)), None),
        hashes=tuple(dict.fromkeys(found for archive in archives for found in _hashes(archive.checksum or ""))),
        has_notice=any(name.startswith("notice") for name in names) if is_listed else None,
    )


def _download(archive: PinnedFile, item: Item) -> str | None:
    """Some registries take a token as a folder of the address, so one with any unusual folder is left out."""
    address = web_address(archive.url) if (archive.url or "").lower().startswith("http") else None
    folders = _HASHED_FOLDERS.sub("", unquote(address or "").lower()).split("/")[3:-1]
    own = {*item.name.lower().split("/"), item.name[:1].lower(), item.version}
    return address if own.union(_USUAL_FOLDERS).issuperset(folders) else None


def _hashes(checksum: str) -> Iterator[tuple[str, str]]:
    """From `sha256:HEX`, or from `sha512-BASE64` and `h1:BASE64`, which is a SHA-256."""
    for name, mark, value in re.findall(r"(?<!\S)(\w+)([:-])(\S+)", checksum):
        with contextlib.suppress(ValueError):
            digest = base64.b64decode(value, validate=True) if mark == "-" or name == "h1" else bytes.fromhex(value)
            algorithm = "sha256" if name == "h1" else name.lower()
            if _HEX_DIGITS.get(algorithm) == 2 * len(digest):
                yield algorithm, digest.hex()


def _project(one: Inventory) -> tuple[str, str | None] | None:
    """A member with no name of its own is called after its folder or its file."""
    members = (entry for _, entry in one.survey.graph.members() if (entry.folder or ".") == one.path)
    return next(((e.name, e.version) for e in members if e.name not in (".", e.file) and e.folder is not None), None)


def _runtime(one: Inventory, spool: _Spool | None) -> Package | None:
    ecosystem = ecosystem_of(one.ecosystem)
    runtime = ecosystem.runtime(one.survey.site.host)
    if runtime is None:
        return None
    return Package(
        *(runtime.name, None, ecosystem.purl(runtime.purl_name, None), "runtime", True),
        *(runtime.licence, runtime.licence, "skipped", "it is compiled into every program", ()),
        documents=spool.put(runtime.texts) if spool else (),
        category=categories.of_licence(runtime.licence),
        url=runtime.url,
        attribution=Attribution(copyrights_in(Dossier(documents=runtime.texts)), has_notice=False, has_texts=True),
    )
