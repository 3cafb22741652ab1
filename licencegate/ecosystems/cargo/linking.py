"""From a workspace and its lockfile to the graph.

The lockfile has all that any build could need, so each crate's own manifest is asked what this one does. A crate
that is no member has two entries. One leads to what is compiled into the product. The other, which members reach by a
dev edge, leads to all that the lockfile has for it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from urllib.parse import unquote

from licencegate.ecosystems.cargo.config import Config
from licencegate.ecosystems.cargo.crate import Crate
from licencegate.ecosystems.cargo.features import ALL, Dependency, Resolution, Unit
from licencegate.ecosystems.cargo.lockfile import Id, Locked, Lockfile
from licencegate.ecosystems.cargo.manifest import Manifest, Outline, Requirement, allows
from licencegate.ecosystems.cargo.targets import may_apply
from licencegate.ecosystems.cargo.workspace import Workspace
from licencegate.ecosystems.graph import Edge, Entry, Graph, PinnedFile
from licencegate.ecosystems.interface import Site
from licencegate.files.addresses import bare_address

RELOCK = "cargo fetch"
FIRST_LOCK = "cargo generate-lockfile && cargo fetch"


class Linker:
    def __init__(self, site: Site, workspace: Workspace, lock: Lockfile, config: Config) -> None:
        self._site = site
        self._workspace = workspace
        self._lock = lock
        self._config = config
        self._patches = list(workspace.patches(config))
        self._is_whole = workspace.root == site.folder
        self._by_name: dict[str, list[Id]] = {}
        for crate in lock.crates:
            self._by_name.setdefault(crate.name, []).append(crate)
        self.folders: dict[Id, Manifest] = {}
        self.forks: dict[Id, Crate] = {}
        self._roots: set[Id] = set()
        self._in_folder: dict[str, Id] = {}
        self._find_folders()
        self._outlines: dict[Id, Outline] = {}
        self._links: dict[Id, list[Dependency]] = {}

    def _find_folders(self) -> None:
        """Matches each crate in a folder with its entry in the lockfile. One that has none gets an id of its own."""
        workspace = self._workspace
        own = workspace.members if self._is_whole else [self._site.folder]
        patched = [patch.folder for patch in self._patches if patch.folder is not None and self._is_used(patch)]
        pending = [*own, *patched]
        for folder in pending:
            if folder in self._in_folder or not (manifest := workspace.manifests.package(folder)):
                continue
            crate = self._in_folder[folder] = self._place_of(manifest)
            self.folders[crate] = manifest
            if (top := workspace.fork_around(folder)) is not None:
                self.forks[crate] = Crate(self._site.tree.at(""), top, manifest, published=False)
            elif folder in own or (folder not in patched and workspace.has_no_project(folder)):
                # It is no component of its own, so its features and dev-dependencies count here, as a member's do.
                self._roots.add(crate)
            named = (one for one in manifest.outline.requirements if self._is_needed(crate, one))
            pending += [one.folder for one in named if one.folder is not None]

    def _is_used(self, patch: Requirement) -> bool:
        is_locked = any(not crate.source for crate in self._by_name.get(patch.name, ()))
        return is_locked or patch.name not in self._lock.unused_patches

    def _is_needed(self, crate: Id, requirement: Requirement) -> bool:
        """An optional dependency of a crate that is no member is locked only if something turns it on."""
        locked = self._lock.crates.get(crate, Locked()).dependencies
        is_on = not requirement.optional or any(one.name == requirement.name for one in locked)
        return crate in self._roots or (is_on and requirement.kind != "dev")

    def _place_of(self, manifest: Manifest) -> Id:
        free = [crate for crate in self._by_name.get(manifest.name, ()) if not (crate.source or crate in self.folders)]
        own = Id(manifest.name, manifest.version, "")
        if own in free or len(free) == 1:
            return own if own in free else free[0]
        return own._replace(source=f"path+{manifest.folder}")

    def link(
        self, graph: Graph, outline_of: Callable[[Id, Entry], Outline], carries_source: Callable[[Id], bool]
    ) -> dict[str, Id]:
        """Returns the crate of each key. `outline_of` answers for a crate from a registry or from git."""
        for crate in {**self.folders, **self._lock.crates}:
            entry, _ = (self._entry(crate, graph, building=building) for building in (False, True))
            manifest = self.folders.get(crate)
            self._outlines[crate] = manifest.outline if manifest else outline_of(crate, entry)
            self._links[crate] = list(self._links_of(crate))
        unlocked = {(crate, link): self._wanted(crate, link.requirement, graph) for crate, link in self._unlocked()}
        for crate, links in self._links.items():
            is_root = crate in self._roots
            for link in (link for link in links if link.target or is_root or (crate, link) in unlocked):
                key = self._key(link.target, True) if link.target else self._wanted(crate, link.requirement, graph)
                edge = Edge(key, "dev" if is_root else "runtime", self._is_here(link))
                graph[self._key(crate, True)].edges.append(edge)
        self._link_product(graph, unlocked, cache(carries_source))
        self._add_unlocked_patches(graph)
        return {self._key(crate, building): crate for crate in self._links for building in (False, True)}

    def _unlocked(self) -> Iterator[tuple[Id, Dependency]]:
        """The dependencies that the next build will add to the lockfile, since a manifest is ahead of it."""
        members = self._workspace.members if self._lock.crates else self._in_folder
        roots = {crate: [ALL] for crate in self._roots if self.folders[crate].folder in members}
        # A feature that is only assumed to be on does not show that the lockfile is out of date.
        known = {
            crate: [link for link in links if ALL not in link.requirement.features]
            for crate, links in self._links.items()
        }
        resolution = Resolution(self._outlines, known, roots, is_unified=True)
        for unit in dict.fromkeys((*map(Unit, self.folders), *resolution.units())):
            yield from ((unit.crate, link) for link in resolution.active(unit) if not link.target)

    def _link_product(
        self, graph: Graph, unlocked: dict[tuple[Id, Dependency], str], carries_source: Callable[[Id], bool]
    ) -> None:
        roots = {crate: self._shipped_features(crate) for crate in self._links if crate in self._roots}
        resolution = Resolution(self._outlines, self._links, roots, is_unified=self._workspace.unifies_features)

        def entry_of(unit: Unit) -> str:
            entry = graph[key := self._key(unit.crate, False)]
            if self._outlines[unit.crate].is_whole:
                entry.features = resolution.features(unit).union(entry.features or ())
            return key

        for unit in resolution.built_into():
            edges = graph[entry_of(unit)].edges
            for link in resolution.active(unit):
                target, kind = resolution.target(unit, link), link.requirement.kind
                keys = []
                if kind == "normal":
                    keys = [entry_of(target) if target else unlocked.get((unit.crate, link))]
                elif kind == "build" and target and not unit.for_host:
                    keys = [entry_of(one) for one in resolution.built_into([target]) if carries_source(one.crate)]
                edges += [Edge(key, here=self._is_here(link)) for key in keys if key]

    def own_features(self) -> set[str]:
        named = ((crate.name, name) for crate in self._roots for name in ("default", *self._outlines[crate].features))
        return {spelling for member, name in named for spelling in (name, f"{member}/{name}")}

    def _shipped_features(self, crate: Id) -> list[str]:
        """As on Cargo's command line, `name` is any member's feature and `member/name` is one member's."""
        patterns = [pattern.removeprefix(f"{crate.name}/") for pattern in self._site.features]
        return [name for name in self._outlines[crate].features if any(fnmatchcase(name, one) for one in patterns)]

    def _key(self, crate: Id, building: bool) -> str:
        return f"building {crate}" if building and crate not in self._roots else str(crate)

    def _entry(self, crate: Id, graph: Graph, *, building: bool) -> Entry:
        if (key := self._key(crate, building)) in graph:
            return graph[key]
        manifest, checksum = self.folders.get(crate), self._lock.crates.get(crate, Locked()).checksum
        entry = graph[key] = Entry(crate.name, crate.version, self._workspace.lockfile or "")
        entry.locked = building and self._is_whole
        entry.archives = (PinnedFile(None, f"sha256:{checksum}"),) if checksum else ()
        entry.index = (crate.source,)
        entry.unpublished = not crate.source.startswith(("registry+", "sparse+"))
        if manifest:
            entry.version, entry.file, entry.folder = manifest.version, manifest.file, manifest.folder
            entry.kind = "member" if crate in self._roots else "package" if crate in self.forks else "local"
        elif not crate.source:
            entry.remedy = f"git submodule update --init, or else: {self._site.command(RELOCK)}"
        return entry

    def _links_of(self, crate: Id) -> Iterator[Dependency]:
        is_in_folder = crate in self.folders
        locked = self._lock.crates.get(crate, Locked()).dependencies
        by_name: dict[str, list[Id]] = {}
        for target in locked:
            by_name.setdefault(target.name, []).append(target)
        unexplained = dict.fromkeys(locked)
        for one in self._outlines[crate].requirements:
            if one.kind == "dev" and not is_in_folder:
                continue
            targets = [target for target in by_name.get(one.name, ()) if allows(one.range, self._version(target))]
            for target in targets:
                unexplained.pop(target, None)
                yield Dependency(one, target)
            # A manifest in the repository may have moved to another source.
            if not any(self._meets(target, one) or not is_in_folder for target in targets):
                candidates = (*self._by_name.get(one.name, ()), *self.folders) if is_in_folder else ()
                yield Dependency(one, next((found for found in candidates if self._meets(found, one)), None))
        # A locked dependency that no manifest explains counts as shipped on every platform, with all features.
        for target in unexplained:
            yield Dependency(Requirement(target.name, "", "normal", features=frozenset({ALL})), target)

    def _version(self, crate: Id) -> str:
        return self.folders[crate].version if crate in self.folders else crate.version

    def _wanted(self, crate: Id, requirement: Requirement, graph: Graph) -> str:
        manifest, workspace = self.folders.get(crate), self._workspace
        key = graph.wanted(requirement.name, None, manifest.file if manifest else workspace.lockfile or "")
        if manifest and requirement.folder is not None:
            graph[key].remedy = "git submodule update --init"
        elif manifest and workspace.lockfile is None:
            folder = self._site.folder if manifest.folder in workspace.members else manifest.folder
            graph[key].remedy = replace(self._site, folder=folder).command(FIRST_LOCK)
        return key

    def _meets(self, crate: Id, requirement: Requirement) -> bool:
        if crate.name != requirement.name:
            return False
        if requirement.folder is not None:
            return crate == self._in_folder.get(requirement.folder) or not (crate.source or crate in self.folders)
        is_patched = any(patch.name == crate.name and patch != requirement for patch in self._patches)
        if requirement.git and not is_patched:
            is_right_source = crate.is_from_git and _repository(crate.source) == _repository(requirement.git)
            is_right_source &= _is_at(crate.source, requirement.revision)
        else:
            is_right_source = is_patched or self._config.may_be(requirement.registry, crate.source)
        return is_right_source and allows(requirement.range, crate.version)

    def _add_unlocked_patches(self, graph: Graph) -> None:
        """The next build will use a patch that the lockfile has not heard of."""
        for patch in self._patches if self._is_whole and self._lock.crates else ():
            is_here = any(self._meets(crate, patch) for crate in (*self._by_name.get(patch.name, ()), *self.folders))
            if not is_here and patch.name not in self._lock.unused_patches:
                file = self._workspace.manifests.document(self._workspace.root)[0]
                graph[graph.wanted(patch.name, None, file)].locked = True

    def _is_here(self, link: Dependency) -> bool:
        return may_apply(link.requirement.target, self._site.host.platform, self._site.host.machine)


def _repository(address: str) -> str:
    return re.sub(r"\.git$", "", bare_address(address).lower())


def _is_at(source: str, revision: str) -> bool:
    locked = unquote(source.partition("#")[0].partition("?")[2])
    # Old lockfiles do not tell the branch `master` from the default one.
    return locked == revision or {locked, revision} == {"", "branch=master"}
