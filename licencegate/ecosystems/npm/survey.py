"""An npm component: what its lockfiles hold, what its manifests require, and what is installed."""

from collections.abc import Iterable

from licencegate.dossier import Dossier
from licencegate.ecosystems.graph import Edge, Entry, project_key
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.npm.copies import Copy, open_copy
from licencegate.ecosystems.npm.installed import Installed
from licencegate.ecosystems.npm.lockfiles import read_lockfiles
from licencegate.ecosystems.npm.manifest import Requirement, local_path, rules_out, split_at_sign
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.ecosystems.records import Record
from licencegate.ecosystems.walk import Item
from licencegate.files.tree import join, leads_out

Release = tuple[str, str | None]


class NpmSurvey(Survey):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._workspace = Workspace(site, self.graph)
        self._lockfiles = read_lockfiles(self._workspace)
        self.covers = {e.folder for e in self.graph.values() if e.folder is not None and (e.edges or e.first_party)}
        self._installed = Installed(site, [entry.folder for entry in self.graph.values() if entry.folder is not None])
        self._copies: dict[Release, list[Copy]] = {}
        self._index(self._installed.copies)
        self._name_unversioned()
        self._keys: dict[Release, list[str]] = {}
        for key, entry in self.graph.items():
            if entry.folder is None:
                self._keys.setdefault((entry.name, entry.version), []).append(key)
        self._unfollowed: list[tuple[str, Copy]] = []
        self._bundled_records: dict[Release, Record] = {}

        manifest, content = self._workspace.manifest(site.folder)
        self.places = [*self._lockfiles, *([manifest] if content else [])]
        if self._installed.copies:
            self.places.append(join(site.folder, "node_modules"))
        zipped = self._open_yarn_cache()
        self._add_manifests()
        self._add_unlocked([*(self._installed.reachable if site.strays_count else self._bundles()), *zipped])
        self._add_recorded_bundles()
        self.settle_folders()

    def _index(self, copies: Iterable[Copy]) -> None:
        for copy in copies:
            self._copies.setdefault((copy.name, copy.version), []).append(copy)

    def _name_unversioned(self) -> None:
        """Some lockfiles give no version for a git dependency, or for the target of an edge. The install does."""
        entries = [e for e in self.graph.values() if e.version is None and e.folder is None]
        locked = {(entry.name, entry.version) for entry in self.graph.values()} if entries else set()
        unlocked = {name: version for name, version in self._copies if (name, version) not in locked} if entries else {}
        for entry in entries:
            entry.version = unlocked.get(entry.name)

    def _open_yarn_cache(self) -> list[Copy]:
        if not any(row.reader == "yarn_berry" for row in self._lockfiles.values()):
            return []
        from licencegate.ecosystems.npm.yarn_cache import YarnCache

        cache = YarnCache(self.site)
        found: list[Copy] = []
        for (name, version), keys in self._keys.items():
            if (name, version) not in self._copies:
                entry = self.graph[keys[0]]
                from_registry = not entry.unpublished and not any(archive.url for archive in entry.archives)
                found += cache.unpack(name, version, from_registry=from_registry)
        self._index(found)
        self.places += cache.places
        return found

    def _add_manifests(self) -> None:
        """A lockfile can be behind its manifests, or absent."""
        workspace = self._workspace
        # A folder outside the repository is no component, so nothing else would look at what it needs.
        pending = [e.folder for e in self.graph.values() if e.kind == "member" or (e.folder and leads_out(e.folder))]
        done: set[str] = set()
        while pending:
            if (folder := pending.pop()) is None or folder in done or project_key(folder) not in self.graph:
                continue
            done.add(folder)
            project = self.graph[project_key(folder)]
            for wanted in workspace.requirements(folder):
                if self._is_locked(project, wanted) or not (target := self._find(project.file, folder, wanted)):
                    continue
                project.edges.append(Edge(target, wanted.scope, workspace.surely_here(wanted)))
                pending.append(self.graph[target].folder)
        self.covers |= done

    def _is_locked(self, project: Entry, wanted: Requirement) -> bool:
        targets = self._workspace.resolved.get(project.folder or "", {}).get(wanted.label, [])
        is_exempt = wanted.label in self._workspace.overridden
        fitting = [
            key
            for key in targets
            if is_exempt or self.graph[key].folder is not None or not rules_out(wanted.real[1], self.graph[key].version)
        ]
        if not wanted.peer:
            # The manifest may have moved it to a wider scope since it was locked.
            narrower = [edge for edge in project.edges if edge.target in fitting and edge.scope != wanted.scope]
            project.edges += [edge._replace(scope=wanted.scope) for edge in narrower]
        return bool(fitting) or (wanted.peer and bool(self._lockfiles))

    def _find(self, file: str, folder: str, wanted: Requirement) -> str | None:
        """The entry for a requirement that no lockfile resolves."""
        workspace = self._workspace
        name, versions = wanted.real
        if path := local_path(wanted.range):
            return workspace.project(workspace.path(path, folder), name=name)
        copy = self._installed.resolve(folder, wanted.label)
        if copy and not rules_out(versions, copy.version):
            return self._entry_of(copy, file)
        if (member := workspace.by_name.get(name)) is not None:
            return project_key(member)
        if wanted.peer:
            return None
        return self.graph.wanted(name, wanted.pinned, file)

    def _entry_of(self, copy: Copy, file: str, *, stray: bool = False) -> str:
        release = copy.name, copy.version
        if copy not in self._copies.setdefault(release, []):
            self._copies[release].append(copy)
        if release not in self._keys:
            key = f"installed:{copy.name}@{copy.version}"
            self.graph[key] = Entry(copy.name, copy.version, file, locked=stray, stray=stray)
            self._keys[release] = [key]
            self._unfollowed.append((key, copy))
        return self._keys[release][0]

    def _bundles(self) -> list[Copy]:
        """The locked packages that bundle others, and those others, which no revision's lockfile need list."""
        found = [copy for copy in self._installed.copies if copy.bundles and (copy.name, copy.version) in self._keys]
        return [*found, *(inner for copy in found for inner in copy.bundled())]

    def _add_unlocked(self, copies: list[Copy]) -> None:
        """What is installed and not locked takes its scope from whatever needs it."""
        self._follow()
        unlocked = {copy for copy in copies if (copy.name, copy.version) not in self._keys}
        names = {copy.name for copy in unlocked}
        for copy in copies:
            if copy in unlocked:
                self._entry_of(copy, join(copy.label, "package.json"), stray=True)
        for copy in copies if unlocked else ():
            needed = [found for found in copy.requirements() if found.real[0] in names]
            children = [*copy.nested, *(self._resolve(copy, found) for found in needed)]
            for key in self._keys[copy.name, copy.version]:
                self.graph[key].edges += [Edge(self._entry_of(c, "")) for c in children if c and c in unlocked]
            # A bundled dependency came in its parent's tarball, so the lockfile does account for it.
            for child in unlocked.intersection(copy.bundled()):
                self.graph[self._entry_of(child, "")].stray = False
        for folder, name in self._installed.linked_folders.items():
            known = any(entry.folder == folder for entry in self.graph.values())
            if not known and self.site.strays_count:
                self.graph[self._workspace.project(folder, name=name)].locked = True
        self._follow()

    def _resolve(self, copy: Copy, wanted: Requirement) -> Copy | None:
        return self._installed.resolve(copy.folder, wanted.label) if copy.tree is self.site.disk else None

    def _follow(self) -> None:
        while self._unfollowed:
            key, copy = self._unfollowed.pop()
            entry = self.graph[key]
            for wanted in copy.requirements():
                if found := self._resolve(copy, wanted):
                    entry.edges.append(Edge(self._entry_of(found, entry.file), "runtime"))
                elif not (wanted.peer or entry.stray or wanted.label in self._workspace.by_name):
                    target = self.graph.wanted(wanted.real[0], wanted.pinned, entry.file)
                    entry.edges.append(Edge(target, here=not wanted.optional))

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

    def evidence(self, item: Item) -> list[Dossier]:
        entries = list(item.entries.values())
        locked = next((entry.declarations for entry in entries if entry.declarations), ())
        copies = list(self._copies.get((item.name, item.version), ()))
        for folder in dict.fromkeys(entry.folder for entry in entries if entry.folder is not None):
            copies += filter(None, [open_copy(self.site.tree, folder, folder, item.name)])
        if copies:
            dossiers = [copy.dossier(locked) for copy in copies]
            for copy in copies:
                copy.tree.release()
            return dossiers
        if record := self.site.recorded("npm", entries) or self._bundled_records.get((item.name, item.version)):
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
