"""A Cargo component: its workspace, its lockfile, and each crate's files."""

from collections.abc import Collection

from licencegate.ecosystems.cargo import lockfile
from licencegate.ecosystems.cargo.config import Config
from licencegate.ecosystems.cargo.crate import is_named_as_source
from licencegate.ecosystems.cargo.features import feature_key
from licencegate.ecosystems.cargo.linking import FIRST_LOCK, RELOCK, Linker
from licencegate.ecosystems.cargo.lockfile import Id, Lockfile
from licencegate.ecosystems.cargo.manifest import FILE, Outline, UnfilledManifest
from licencegate.ecosystems.cargo.recording import recorded_as_source, recorded_outline
from licencegate.ecosystems.cargo.sources import CrateSources
from licencegate.ecosystems.cargo.workspace import LOCKFILE, Workspace
from licencegate.ecosystems.graph import Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item
from licencegate.evidence.records import Record
from licencegate.files.tree import join, leads_out
from licencegate.licences.dossier import Dossier


class CargoSurvey(Survey):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        try:
            workspace, config = Workspace(site), Config(site)
        except UnfilledManifest:
            listing = site.tree.listing(site.folder)
            if not site.folder or listing.file(LOCKFILE):
                raise
            self.is_component = False
            self.unread = [(join(site.folder, listing.file(FILE) or FILE), "it is a template, or a part of one")]
            return
        file = workspace.lockfile
        self._lock = lockfile.read(site.listed(file), file) if file else Lockfile({}, set())
        self._sources = CrateSources(site, config)
        linker = Linker(site, workspace, self._lock, config)
        self._crates = dict(linker.forks)
        self._records: dict[Id, Record] = {}
        self._ids = linker.link(self.graph, self._outline, self._carries_source)

        manifest, document = workspace.manifests.document(site.folder)
        self.places = [*filter(None, [file, manifest if document else None]), *self._sources.places]
        self.warnings += workspace.warnings
        self.choices["features"] = linker.own_features()
        reason = "its paths replace crates with folders, which are not read; use [patch]"
        self.unread = [(name, reason) for name in config.with_paths if not leads_out(name)]
        if not file and any(entry.version is None for entry in self.graph.values()):
            self.warnings.append(f"{manifest} has no Cargo.lock; run: {site.command(FIRST_LOCK)}")
        # Cargo ignores a lockfile that is left in a member's folder.
        if workspace.root == site.folder:
            self.covers = {entry.folder for _, entry in self.graph.members() if entry.folder is not None}

    def _outline(self, crate: Id, entry: Entry) -> Outline:
        if crate.source and (found := self._sources.find(crate, self._lock.crates[crate].checksum)):
            self._crates[crate] = found
            return found.manifest.outline
        if record := self.site.recorded("cargo", [entry]):
            self._records[crate] = record
            return recorded_outline(record)
        return Outline((), {}, is_whole=False)

    def _carries_source(self, crate: Id) -> bool:
        if crate in self._crates:
            return self._crates[crate].carries_source()
        record = self._records.get(crate)
        return recorded_as_source(record) if record and record.manifest else is_named_as_source(crate.name)

    def evidence(self, item: Item) -> list[Dossier]:
        """One version can come from two sources at once, and needs evidence for both."""
        copies = dict.fromkeys(map(self._ids.get, item.entries))
        dossiers = [
            self._crates[crate].dossier() if crate in self._crates else self._records[crate].cited()
            for crate in copies
            if crate and (crate in self._crates or crate in self._records)
        ]
        return dossiers if len(dossiers) == len(copies) else []

    def features(self, item: Item) -> Collection[str] | None:
        own = [entry.features for key, entry in item.entries.items() if item.scopes[key] == item.scope]
        return None if None in own else {feature_key(name) for features in own for name in features or ()}

    def is_on_disk(self, item: Item) -> bool:
        return all(self._ids.get(key) in self._crates for key in item.entries)

    def remedy(self, item: Item) -> str:
        return self.site.command(RELOCK)
