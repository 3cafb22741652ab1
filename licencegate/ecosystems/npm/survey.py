"""An npm component: what its lockfiles hold, what its manifests require, and what is installed."""

from collections.abc import Iterable

from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.npm.copies import Copy, open_copy
from licencegate.ecosystems.npm.imports import ship_imported
from licencegate.ecosystems.npm.installed import Installed
from licencegate.ecosystems.npm.linking import Linker, Release
from licencegate.ecosystems.npm.lockfiles import read_lockfiles
from licencegate.ecosystems.npm.manifest import declarations, split_at_sign
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.ecosystems.walk import Item
from licencegate.evidence.records import Record
from licencegate.files.tree import join, leads_out
from licencegate.licences.dossier import Declaration, Dossier


class NpmSurvey(Survey):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._workspace = workspace = Workspace(site, self.graph)
        self._lockfiles = read_lockfiles(workspace)
        readers = {row.reader for row in self._lockfiles.values()}
        folders = {entry.folder: None for entry in self.graph.values() if entry.folder is not None}
        self._installed = installed = Installed(
            site, [entry.folder or "" for _, entry in self.graph.members()], folders
        )
        linker = Linker(workspace, installed, has_lockfile=bool(readers))
        self._copies, self._keys = linker.copies, linker.keys
        self._bundled_records: dict[Release, Record] = {}

        manifest, content = workspace.manifest(site.folder)
        self.places = [*self._lockfiles, *([manifest] if content else [])]
        if installed.copies:
            self.places.append(join(site.folder, "node_modules"))
        zipped = self._open_yarn_cache(workspace) if "yarn_berry" in readers else []
        linker.index(zipped)
        linker.add_manifests()
        self.covers = workspace.covered()
        present = installed.reachable if site.is_work_tree else self._bundles(installed)
        linker.add_installed([*present, *zipped], bundles_are_locked=readers == {"package_lock"})
        self._add_recorded_bundles()
        ship_imported(workspace)
        self.settle_folders(self._declared)
        self.unread = workspace.unread
        # A `package.json` that only says `"type": "module"` describes no project.
        self.is_component = bool(readers or "name" in content or len(self.graph) > 1 or not site.folder)

    def _declared(self, folder: str) -> tuple[Declaration, ...]:
        file, manifest = self._workspace.manifest(folder)
        return declarations(manifest, file)

    def _open_yarn_cache(self, workspace: Workspace) -> list[Copy]:
        from licencegate.ecosystems.npm.yarn_cache import YarnCache

        cache = YarnCache(self.site, workspace.yarn_settings)
        found: list[Copy] = []
        for (name, version), keys in self._keys.items():
            if (name, version) not in self._copies:
                entry = self.graph[keys[0]]
                has_address = "@npm:" not in keys[0] and any(archive.url for archive in entry.archives)
                from_registry = not entry.unpublished and not has_address
                reference = keys[0].removeprefix(f"{entry.file}:{name}@") if entry.commit else None
                copies = cache.unpack(name, version, from_registry=from_registry, reference=reference)
                for copy in copies[:1]:
                    copy.version = version
                found += copies
        self.places += cache.places
        return found

    def _bundles(self, installed: Installed) -> list[Copy]:
        """The locked packages that bundle others, and what they bundle, which a lockfile may leave out."""
        found = [copy for copy in installed.copies if copy.bundles and (copy.name, copy.version) in self._keys]
        return [*found, *(inner for copy in found for inner in copy.bundled())]

    def _add_recorded_bundles(self) -> None:
        """With nothing installed, only a parent's record knows of the dependencies in its tarball."""
        for entry in list(self.graph.values()):
            record = None if (entry.name, entry.version) in self._copies else self.site.recorded("npm", [entry])
            for name, version in map(split_at_sign, record.requires if record else ()):
                if record and (inner := self.site.records.find("npm", name, version, [record.checksum])):
                    self._bundled_records[name, version] = inner
                key = self._keys.get((name, version), [f"bundled:{name}@{version}"])[0]
                self.graph.setdefault(key, Entry(name, version, entry.file, locked=False))
                entry.edges.append(Edge(key))

    def own_evidence(self, item: Item) -> list[Dossier]:
        return self.evidence(item, with_files=False)

    def evidence(self, item: Item, *, with_files: bool = True) -> list[Dossier]:
        dossiers = self._evidence(list(item.entries.values()), with_files=with_files)
        parents = [self._workspace.inner[key] for key in item.entries if key in self._workspace.inner]
        if not parents or any(one.declarations or one.documents for one in dossiers):
            return dossiers
        # A folder in a package's tarball that says nothing of its licence is under the package's.
        outer = self._evidence([self.graph[parents[0]]], with_files=False)
        own = [tuple(found for found in one.documents if found.role in ("own", "named", "readme")) for one in outer]
        return [Dossier(one.declarations, texts) for one, texts in zip(outer, own, strict=True)]

    def _stale_commit(self, entries: Iterable[Entry]) -> str | None:
        """A commit that is locked, where the installed copy is from somewhere else."""
        for entry in entries:
            copies = self._copies.get((entry.name, entry.version), ()) if entry.commit else ()
            if copies and not any(self._installed.is_from(copy, entry.commit or "") for copy in copies):
                return entry.commit
        return None

    def why_missing(self, item: Item) -> str | None:
        commit = self._stale_commit(item.entries.values())
        return f"the installed copy is not from the commit {commit[:12]}" if commit else super().why_missing(item)

    def _evidence(self, entries: list[Entry], *, with_files: bool) -> list[Dossier]:
        release = name, _ = entries[0].name, entries[0].version
        if self._stale_commit(entries):
            return []
        locked = next((entry.declarations for entry in entries if entry.declarations), ())
        copies = list(self._copies.get(release, ()))
        folders = dict.fromkeys(entry.folder for entry in entries if entry.folder is not None)
        if any(self.origins.is_absent(folder) and not leads_out(folder) for folder in folders):
            return []
        for folder in folders:
            copies += filter(None, [open_copy(self.site.tree.at(folder), name)])
            locked = locked or self._declared(folder)
        if copies:
            dossiers = [copy.dossier(locked, with_files=with_files) for copy in copies]
            for folder in folders:
                dossiers = [self.origins.with_licence_above(dossier, folder) for dossier in dossiers]
            for copy in copies:
                copy.place.tree.release()
            return dossiers
        if record := self.site.recorded("npm", entries) or self._bundled_records.get(release):
            recorded = record.cited()
            return [recorded._replace(declarations=recorded.declarations or locked)]
        # A pointer to a file is no evidence without the file.
        is_pointer = any(found.value.lower().startswith("see licen") for found in locked)
        return [Dossier(locked)] if locked and not is_pointer else []

    def is_on_disk(self, item: Item) -> bool:
        return (item.name, item.version) in self._copies or item.first.folder is not None

    def remedy(self, item: Item) -> str:
        row = self._lockfiles.get(item.first.file)
        if row and item.first.locked:
            return self.site.command(row.install)
        return self.site.command(next((row.relock for row in self._lockfiles.values()), "npm install"))
