"""A Go component: its modules, scoped by walking imports from its own source."""

from collections.abc import Iterator
from dataclasses import replace

from licencegate.dossier import Dossier
from licencegate.ecosystems.go.imports import imports_of, is_source
from licencegate.ecosystems.go.modfile import ModFile
from licencegate.ecosystems.go.modules import BuildList, Module, find_source
from licencegate.ecosystems.go.sources import Code, Recorded, Source
from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item
from licencegate.files.tree import Listing, join
from licencegate.model import Scope

_NOT_PACKAGES = ("testdata", "vendor", "node_modules")


class GoSurvey(Survey):
    """An entry is one imported package, keyed by its import path; `module:` entries stand for a whole module."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._list = BuildList(site)
        self.places = self._list.files
        # Through these an import reaches a package that `./...` leaves out, or shows that one is not generated yet.
        self._modules = self._list.modules | {
            main.module: Module(
                main.module,
                Entry(main.module, None, main.file, "local", main.folder),
                Code(site.tree, main.folder, main.folder),
            )
            for main in self._list.mains
        }
        self._packages: dict[str, tuple[Module, str]] = {}
        self._unrecorded: set[str] = set()
        self._resolved: dict[str, str | None] = {}
        self._pending: list[str] = []
        self._gaps: set[str] = set()
        """Entries whose imports could not all be followed."""
        for main in self._list.mains:
            self._add_main(main)
        while self._pending:
            self._follow(self._pending.pop())
        self._add_unimported()
        self.covers = {main.folder for main in self._list.mains} | {
            module.entry.folder for module in self._list.modules.values() if module.entry.folder is not None
        }

    def _add_main(self, main: ModFile) -> None:
        root = self.graph[f"module:{main.module}"] = Entry(main.module, None, main.file, "member", main.folder)
        has_source = False
        for folder, listing in self._source_folders(main):
            has_source = True
            key = join(main.module, folder)
            self.graph[key] = replace(root, edges=[])
            imports = imports_of(self.site.tree, join(main.folder, folder), listing, main=True)
            self._link(key, imports.paths, main)
            if not imports.understood:
                self._gaps.add(key)
        self._link(f"module:{main.module}", dict.fromkeys(main.tools, "dev"), main)
        if not has_source:
            self._gaps.add(f"module:{main.module}")
            root.edges += [
                Edge(self._whole(self._list.modules[p])) for p in sorted(main.direct & {*self._list.modules})
            ]

    def _source_folders(self, main: ModFile) -> Iterator[tuple[str, Listing]]:
        pending = [""]
        while pending:
            folder = pending.pop()
            listing = self.site.tree.listing(join(main.folder, folder))
            if folder and "go.mod" in listing.files:
                continue
            if any(map(is_source, listing.files)):
                yield folder, listing
            for name in reversed(listing.folders):
                path = join(folder, name)
                is_ignored = any(
                    f"./{path}" == ignored.rstrip("/") or f"/{path}".endswith(f"/{ignored.rstrip('/')}")
                    for ignored in main.ignores
                )
                if not (name.startswith((".", "_")) or name in _NOT_PACKAGES or name in listing.links or is_ignored):
                    pending.append(path)

    def _link(self, key: str, paths: dict[str, Scope], main: ModFile | None = None) -> None:
        for path, scope in paths.items():
            if path not in self._resolved:
                self._resolved[path] = self._resolve(path)
            target = self._resolved[path]
            if target is None and "." in path.partition("/")[0] and not path.startswith("."):
                self._gaps.add(key)
                if main:
                    target = self.graph.wanted(path, None, main.file)
                    self.graph[target].remedy = self.site.command("go mod tidy")
            if target is not None:
                self.graph[key].edges.append(Edge(target, scope))

    def _resolve(self, path: str) -> str | None:
        """The entry for an import: in the module with the longest path that has the package."""
        holders = []
        prefix = path
        while prefix:
            if prefix in self._modules:
                holders.append(self._modules[prefix])
            prefix = prefix.rpartition("/")[0]
        if not holders:
            return None
        providers = (m for m in holders if m.source is None or m.source.imports(path[len(m.path) + 1 :]) is not None)
        module = next(providers, holders[0])
        self._packages[path] = module, path[len(module.path) + 1 :]
        self._pending.append(path)
        return path

    def _follow(self, key: str) -> None:
        if key in self.graph:
            return
        module, folder = self._packages[key]
        self.graph[key] = replace(module.entry, edges=[], locked=False)
        imports = module.source.imports(folder) if module.source else None
        if imports is None or not imports.understood:
            self._gaps.add(key)
        if imports is not None:
            self._link(key, imports.paths)
        elif isinstance(module.source, Recorded):
            self._unrecorded.add(key)

    def _whole(self, module: Module, key: str | None = None) -> str:
        key = key or f"module:{module.path}"
        self.graph.setdefault(key, replace(module.entry, edges=[]))
        self._packages[key] = module, ""
        return key

    def _add_unimported(self) -> None:
        """A module that the walk did not reach is dev, unless a gap in the walk may hide its importer."""
        unsure = self._gap_in_judged_code()
        imported = {module.path for module, _ in self._packages.values()}
        for module in self._list.modules.values():
            is_empty = module.vendored is not None and not module.vendored.packages
            if module.path not in imported and not module.unused and (module.required or unsure):
                self.graph[self._whole(module)].floor = "runtime" if unsure and not is_empty else "dev"
        for module in self._list.stale:
            self._whole(module, f"stale:{module.path}")

    def _gap_in_judged_code(self) -> bool:
        pending = [key for key, _ in self.graph.members()]
        seen = set(pending)
        while pending and self._gaps:
            key = pending.pop()
            if key in self._gaps:
                return True
            fresh = {edge.target for edge in self.graph[key].edges if edge.scope != "dev"} - seen
            seen |= fresh
            pending += fresh
        return False

    def absorbs(self) -> set[str]:
        """A member's own go.sum does not make it a second component."""
        return super().absorbs() | {main.folder for main in self._list.mains}

    def imported_folders(self, item: Item) -> list[str]:
        """Every folder of the module that the walk reached, or that is vendored where there is no walk."""
        return sorted({folder for key in item.entries for folder in self._folders(key)})

    def _folders(self, key: str) -> list[str]:
        module, folder = self._packages[key]
        if key.startswith(("module:", "stale:")):
            return [path[len(module.path) + 1 :] for path in (module.vendored.packages if module.vendored else ())]
        return [folder]

    def source(self, item: Item) -> Source | None:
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
            dossier = as_bundled(source.dossier(source.licensed_folders()))
        return [dossier]

    def is_on_disk(self, item: Item) -> bool:
        return isinstance(self.source(item), Code)

    def remedy(self, item: Item) -> str:
        if not self._unrecorded.isdisjoint(item.entries):
            return "licencegate fetch"
        if item.first.folder is not None:
            return f"restore the folder {item.first.folder}, or change its replace line"
        vendor = "go work vendor" if self._list.work else "go mod vendor"
        return self.site.command(vendor if self._list.is_vendored else "go mod download")


def as_bundled(dossier: Dossier) -> Dossier:
    """Where it cannot be told which folders are imported, their licences are shown and not lost."""
    documents = (d._replace(role="bundled") if d.role == "subfolder" else d for d in dossier.documents)
    return dossier._replace(documents=tuple(documents))
