"""A Go component: its modules, scoped by walking imports from its own source."""

from collections.abc import Iterator

from licencegate.ecosystems.go.imports import Imports, imports_of, is_remote
from licencegate.ecosystems.go.modfile import MOST_MODULES, ModFile
from licencegate.ecosystems.go.modules import BuildList, Module, find_source
from licencegate.ecosystems.go.sources import Code, ModuleSource
from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.files.tree import join
from licencegate.licences.dossier import Dossier
from licencegate.model import Scope

_MOST_IMPORTS = 200_000
_NOT_PACKAGES = ("testdata", "node_modules")
# The standard library's folders that have packages below them, any of which a module may be named after.
_STANDARD = """archive compress container crypto database debug encoding go hash html image index io log math mime net
os path regexp runtime sync testing text time unicode""".split()  # noqa: SIM905


class GoSurvey(Survey):
    """An entry is one imported package, keyed by its import path; `module:` entries stand for a whole module."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._list = BuildList(site)
        self.places = self._list.files
        lists = (file.removesuffix("modules.txt") for file in self.places if file.endswith("vendor/modules.txt"))
        self.vendored = {top + path for top in lists for path in self._list.modules}
        # Its own modules are here too, since an import can name a package that `./...` leaves out or that is absent.
        self._modules = self._list.modules | {
            main.module: Module(
                main.module,
                Entry(main.module, None, main.file, "local", main.folder),
                Code(site.tree.at(main.folder)),
            )
            for main in self._list.mains
        }
        self._packages: dict[str, tuple[Module, str]] = {}
        self._unrecorded: set[str] = set()
        self._resolved: dict[str, Edge | None] = {}
        self._looked_in: dict[str, set[str]] = {}
        self._unprovided = 0
        self._pending: list[str] = []
        self._gaps: set[str] = set()
        """Entries whose imports could not all be followed."""
        for main in self._list.mains:
            self._add_main(main)
        while self._pending:
            self._follow(self._pending.pop())
        self._add_unimported()
        self._add_rivals()
        # A member with a go.work of its own builds with that one too.
        self.covers = {main.folder for main in self._list.mains if not site.tree.listing(main.folder).file("go.work")}

    def _add_main(self, main: ModFile) -> None:
        root = self.graph[f"module:{main.module}"] = Entry(main.module, None, main.file, "member", main.folder)
        has_source = False
        for folder, imports in self._own_packages(main):
            has_source = True
            key = join(main.module, folder)
            self.graph[key] = Entry(main.module, None, main.file, "member", main.folder)
            self._link(key, imports)
        self._link(f"module:{main.module}", Imports(dict.fromkeys(main.tools, "dev"), understood=has_source))
        if not has_source:
            root.edges += [
                Edge(self._whole(self._list.modules[p])) for p in sorted(main.direct & {*self._list.modules})
            ]

    def _own_packages(self, main: ModFile) -> Iterator[tuple[str, Imports]]:
        """Those that `./...` matches."""
        ignored = {path.rstrip("/") for path in main.ignores}
        pending = [""]
        while pending:
            folder = pending.pop()
            listing = self.site.tree.listing(join(main.folder, folder))
            if folder and "go.mod" in listing.files:
                continue
            if imports := imports_of(self.site.tree, join(main.folder, folder), listing, main=True):
                yield folder, imports
            for name in () if folder.rpartition("/")[2] == "vendor" else reversed(listing.folders):
                path = join(folder, name)
                is_ignored = ignored and _is_ignored(path, ignored)
                if not (name.startswith((".", "_")) or name in _NOT_PACKAGES or name in listing.links or is_ignored):
                    pending.append(path)

    def _link(self, key: str, imports: Imports) -> None:
        entry, resolved = self.graph[key], self._resolved
        for path, scope in imports.paths.items():
            edge = resolved[path] if path in resolved else resolved.setdefault(path, self._resolve(path, entry.file))
            if edge:
                entry.edges.append(edge if scope == "runtime" else Edge(edge.target, scope))
        if not imports.understood:
            self._gaps.add(key)

    def _resolve(self, path: str, file: str) -> Edge | None:
        """The edge for an import.

        Go picks the longest module path that has the package. None for the standard library.
        """
        if len(self._resolved) > _MOST_IMPORTS:
            raise GateError(f"{file} leads to more than the limit of {_MOST_IMPORTS:,} imported packages")
        holder = None
        prefix = path
        while prefix:
            if module := self._modules.get(prefix):
                holder, source, folder = holder or module, module.source, path[len(prefix) + 1 :]
                self._looked_in.setdefault(prefix, set()).add(folder)
                if source is None or not source.knows(folder) or source.imports(folder) is not None:
                    holder = module
                    break
            prefix = prefix.rpartition("/")[0]
        else:
            if holder and path.partition("/")[0] in _STANDARD:
                return None
            self._unprovided += bool(holder or is_remote(path))
            if self._unprovided > MOST_MODULES:
                raise GateError(f"{file} has more than the limit of {MOST_MODULES:,} imports that no module provides")
        if holder:
            self._packages[path] = holder, path[len(holder.path) + 1 :]
            self._pending.append(path)
            return Edge(path)
        if not is_remote(path):
            return None
        key = self.graph.wanted(path, None, file)
        self.graph[key].remedy = self.site.command("go work sync" if self._list.work else "go mod tidy")
        self._gaps.add(key)
        return Edge(key)

    def _follow(self, key: str) -> None:
        if key in self.graph:
            return
        module, folder = self._packages[key]
        self.graph[key] = _copy(module.entry, locked=False)
        imports = module.source.imports(folder) if module.source else None
        self._link(key, imports or Imports({}, understood=False))
        if module.source and not module.source.knows(folder):
            self._unrecorded.add(key)

    def _whole(self, module: Module, key: str | None = None) -> str:
        key = key or f"module:{module.path}"
        self.graph.setdefault(key, _copy(module.entry, locked=True))
        self._packages[key] = module, ""
        return key

    def _add_unimported(self) -> None:
        """A module that the walk did not reach is dev. But a gap in the walk may hide an import of any module."""
        shipped, tested = (self._reach("runtime"), self._reach("runtime", "test")) if self._gaps else (set(), set())
        # Scopes are not widened for the base of a review, since that would make a new problem look old.
        unsure = self.site.is_work_tree and not self._gaps.isdisjoint(tested)
        hidden: Scope = "test" if self._gaps.isdisjoint(shipped) else "runtime"
        imported = {module.path for module, _ in self._packages.values()}
        wide = {self._packages[k][0].path for k in (shipped if hidden == "runtime" else tested) if k in self._packages}
        for module in self._list.modules.values():
            is_empty = module.vendored is not None and not module.vendored.packages
            if module.path not in imported:
                if not module.unused and (module.required or unsure):
                    self.graph[self._whole(module)].floor = "runtime" if unsure and not is_empty else "dev"
            elif unsure and module.path not in wide:
                self.graph[self._whole(module)].floor = hidden
        for module in self._list.stale:
            self._whole(module, f"stale:{module.path}")

    def _add_rivals(self) -> None:
        """Where the selected version is in doubt, each other candidate gets the same packages and scopes."""
        rivals: dict[str, list[Module]] = {}
        for module in self._list.rivals:
            rivals.setdefault(module.path, []).append(module)
        for key, (module, folder) in list(self._packages.items()) if rivals else ():
            for rival in rivals.get(module.path, ()):
                twin = f"{key}@{rival.entry.version}"
                self.graph[twin], self._packages[twin] = _copy(rival.entry, locked=False), (rival, folder)
                self.graph[key].edges.append(Edge(twin))

    def _reach(self, *scopes: Scope) -> set[str]:
        pending = [key for key, _ in self.graph.members()]
        seen = set(pending)
        while pending:
            fresh = {edge.target for edge in self.graph[pending.pop()].edges if edge.scope in scopes} - seen
            seen |= fresh
            pending += fresh
        return seen

    def folders_looked_in(self, item: Item) -> set[str]:
        """Every folder of the module that the walk asked about, or that is vendored."""
        keys = [key for key in item.entries if key in self._packages]
        asked = (self._looked_in.get(self._packages[key][0].path, ()) for key in keys)
        return {folder for key in keys for folder in self._folders(key)}.union(*asked)

    def _folders(self, key: str) -> list[str]:
        module, folder = self._packages[key]
        if key.startswith(("module:", "stale:")):
            return [path[len(module.path) + 1 :] for path in (module.vendored.packages if module.vendored else ())]
        return [folder]

    def source(self, item: Item) -> ModuleSource | None:
        keys = [key for key in item.entries if key in self._packages]
        return self._packages[keys[0]][0].source if keys else None

    def evidence(self, item: Item) -> list[Dossier]:
        source = self.source(item)
        if source is None or not self._unrecorded.isdisjoint(item.entries):
            return []
        # What only a tool imports does not change the licence of what ships.
        keys = [key for key, scope in item.scopes.items() if scope != "dev" or item.scope == "dev"]
        folders = [folder for key in keys for folder in self._folders(key)]
        dossier = source.dossier(folders)
        if self._list.is_vendored and not any(document.role == "own" for document in dossier.documents):
            # `go mod vendor` leaves out licence files whose names it does not know.
            fuller = find_source(self.site, self._list.cache, item.first)
            dossier = fuller.dossier(folders) if fuller else dossier
        if not folders and item.scope != "dev":
            dossier = _as_bundled(source.dossier(source.licensed_folders()))
        fork = item.first.folder
        return [dossier if fork is None else self.origins.with_licence_above(dossier, fork)]

    def is_on_disk(self, item: Item) -> bool:
        return isinstance(self.source(item), Code)

    def why_missing(self, item: Item) -> str | None:
        if unrecorded := sorted(self._unrecorded.intersection(item.entries)):
            return f"{unrecorded[0]} has been imported since licences.lock recorded the module"
        return super().why_missing(item)

    def remedy(self, item: Item) -> str:
        if not self._unrecorded.isdisjoint(item.entries):
            return "licencegate fetch"
        if item.first.folder is not None:
            return f"restore the folder {item.first.folder}, or change its replace line"
        vendor = "go work vendor" if self._list.work else "go mod vendor"
        return self.site.command(vendor if self._list.is_vendored else "go mod download")


def _is_ignored(folder: str, ignored: set[str]) -> bool:
    """An `ignore` line that does not begin with `./` holds at any depth."""
    parts = folder.split("/")
    return f"./{folder}" in ignored or any("/".join(parts[start:]) in ignored for start in range(len(parts)))


def _copy(entry: Entry, *, locked: bool) -> Entry:
    """Several times quicker than `dataclasses.replace`, and there is one for every package."""
    return Entry(
        entry.name, entry.version, entry.file, entry.kind, entry.folder,
        locked=locked, archives=entry.archives, unpublished=entry.unpublished,
    )  # fmt: skip


def _as_bundled(dossier: Dossier) -> Dossier:
    """For a module whose imported folders are not known: its subfolders' licences are listed as bundled."""
    documents = (d._replace(role="bundled") if d.role == "subfolder" else d for d in dossier.documents)
    return dossier._replace(documents=tuple(documents), contents=None, inspection=None)
