"""From a workspace and its lockfile to the graph.

The lockfile does not say which dependencies are only for building, so each crate's own manifest is asked. A crate
that is no member has two entries. One leads to what is compiled into the product. The other, which members reach by a
dev edge, leads to all that building it takes.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from licencegate.ecosystems.cargo.config import DEFAULT, is_default
from licencegate.ecosystems.cargo.crate import Crate
from licencegate.ecosystems.cargo.lockfile import Id, Locked, Lockfile
from licencegate.ecosystems.cargo.manifest import Manifest, Requirement
from licencegate.ecosystems.cargo.ranges import allows
from licencegate.ecosystems.cargo.targets import may_apply
from licencegate.ecosystems.cargo.workspace import Workspace
from licencegate.ecosystems.graph import Archive, Edge, Entry, Graph
from licencegate.ecosystems.interface import Site
from licencegate.files.addresses import bare_address

RELOCK = "cargo fetch"
FIRST_LOCK = "cargo generate-lockfile && cargo fetch"


class Linker:
    def __init__(self, site: Site, workspace: Workspace, lock: Lockfile, patches: Sequence[Requirement]) -> None:
        self._site = site
        self._workspace = workspace
        self._lock = lock
        self._patches = patches
        self._is_whole = workspace.root == site.folder
        self._by_name: dict[str, list[Id]] = {}
        for crate in lock.crates:
            self._by_name.setdefault(crate.name, []).append(crate)
        self.folders: dict[Id, Manifest] = {}
        self.forks: dict[Id, Crate] = {}
        self._roots: set[Id] = set()
        self._in_folder: dict[str, Id] = {}
        self._find_folders()
        self._features: dict[Id, set[str]] = {}
        """What the members turn on in each crate."""
        for member in self._roots:
            locked = set(lock.crates.get(member, Locked()).dependencies)
            for one in self.folders[member].requirements:
                for target in locked.intersection(self._by_name.get(one.name, ())):
                    if self._meets(target, one):
                        self._features.setdefault(target, set()).update(one.features)

    def _find_folders(self) -> None:
        """Gives each crate in a folder its place in the lockfile, or one beside it."""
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
                # Alone it would be a component, so it is read as widely as a member.
                self._roots.add(crate)
            named = (one for one in manifest.requirements if self._is_needed(crate, one))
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

    def link(self, graph: Graph, requirements_of: Callable[[Id, Entry], Sequence[Requirement]]) -> dict[str, Id]:
        """Returns the crate of each key. `requirements_of` answers for a crate from a registry or from git."""
        crates = [*{**self.folders, **self._lock.crates}]
        for crate in crates:
            entries = [self._entry(crate, graph, building=False), self._entry(crate, graph, building=True)]
            manifest = self.folders.get(crate)
            requirements = manifest.requirements if manifest else requirements_of(crate, entries[0])
            if not manifest:
                requirements = [one for one in requirements if one.kind != "dev"]
            product, build = entries
            for target, reasons in self._dependencies(crate, requirements, graph):
                keys = [target] * 2 if isinstance(target, str) else [self._key(target, False), self._key(target, True)]
                # With no manifest to say otherwise, it is part of the product everywhere.
                shipped = [one for one in reasons if one.kind == "normal"]
                if shipped or not reasons:
                    product.edges.append(Edge(keys[0], here=self._is_here(shipped)))
                build.edges.append(Edge(keys[1], "dev" if crate in self._roots else "runtime", self._is_here(reasons)))
        self._add_unlocked_patches(graph)
        return {self._key(crate, building): crate for crate in crates for building in (False, True)}

    def _key(self, crate: Id, building: bool) -> str:
        return f"building {crate}" if building and crate not in self._roots else str(crate)

    def _entry(self, crate: Id, graph: Graph, *, building: bool) -> Entry:
        if (key := self._key(crate, building)) in graph:
            return graph[key]
        manifest, checksum = self.folders.get(crate), self._lock.crates.get(crate, Locked()).checksum
        entry = graph[key] = Entry(crate.name, crate.version, self._workspace.lockfile or "")
        entry.locked = building and self._is_whole
        entry.archives = (Archive(None, f"sha256:{checksum}"),) if checksum else ()
        entry.index = (crate.source,)
        entry.unpublished = not crate.source.startswith(("registry+", "sparse+"))
        if manifest:
            entry.version, entry.file, entry.folder = manifest.version, manifest.file, manifest.folder
            entry.kind = "member" if crate in self._roots else "package" if crate in self.forks else "local"
        elif not crate.source:
            entry.remedy = f"git submodule update --init, or else: {self._site.command(RELOCK)}"
        return entry

    def _dependencies(
        self, crate: Id, requirements: Sequence[Requirement], graph: Graph
    ) -> Iterator[tuple[Id | str, list[Requirement]]]:
        """Each one with the requirements that it answers. One that is not locked is the key of its entry."""
        locked = self._lock.crates.get(crate, Locked()).dependencies
        by_name: dict[str, list[Requirement]] = {}
        for one in requirements:
            by_name.setdefault(one.name, []).append(one)
        for target in locked:
            version = self.folders[target].version if target in self.folders else target.version
            yield target, [one for one in by_name.get(target.name, ()) if allows(one.range, version)]
        # A manifest in the repository may be ahead of the lockfile, in its dependencies or in their features.
        names = {target.name for target in locked}
        for one in requirements:
            if crate in self.folders and self._is_needed(crate, one):
                if not any(self._meets(target, one) for target in locked):
                    yield self._stand_in(one, self.folders[crate], graph), [one]
            elif not one.enabled_by.isdisjoint(self._features.get(crate, ())) and one.name not in names:
                yield graph.wanted(one.name, None, self._workspace.lockfile or ""), [one]

    def _stand_in(self, requirement: Requirement, manifest: Manifest, graph: Graph) -> Id | str:
        candidates = (*self._by_name.get(requirement.name, ()), *self.folders)
        if found := next((crate for crate in candidates if self._meets(crate, requirement)), None):
            return found
        key = graph.wanted(requirement.name, None, manifest.file)
        if requirement.folder is not None:
            graph[key].remedy = "git submodule update --init"
        elif self._workspace.lockfile is None or manifest.folder not in self._workspace.members:
            folder = self._site.folder if manifest.folder in self._workspace.members else manifest.folder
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
            has_moved = requirement.registry not in ("", DEFAULT) and is_default(crate.source)
            is_right_source = is_patched or (crate.source.startswith(("registry+", "sparse+")) and not has_moved)
        return is_right_source and allows(requirement.range, crate.version)

    def _add_unlocked_patches(self, graph: Graph) -> None:
        """The next build will use a patch that the lockfile has not heard of."""
        for patch in self._patches if self._is_whole and self._lock.crates else ():
            is_here = any(self._meets(crate, patch) for crate in (*self._by_name.get(patch.name, ()), *self.folders))
            if not is_here and patch.name not in self._lock.unused_patches:
                file = self._workspace.manifests.document(self._workspace.root)[0]
                graph[graph.wanted(patch.name, None, file)].locked = True

    def _is_here(self, reasons: Sequence[Requirement]) -> bool:
        host = self._site.host
        return not reasons or any(may_apply(one.target, host.platform, host.machine) for one in reasons)


def _repository(address: str) -> str:
    return re.sub(r"\.git$", "", bare_address(address).lower())


def _is_at(source: str, revision: str) -> bool:
    locked = unquote(source.partition("#")[0].partition("?")[2])
    # Old lockfiles do not tell the branch `master` from the default one.
    return locked == revision or {locked, revision} == {"", "branch=master"}
