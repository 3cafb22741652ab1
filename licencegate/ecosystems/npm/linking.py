"""Completing the graph from what manifests require and what is installed."""

import re
from collections.abc import Iterable

from licencegate.ecosystems.graph import Edge, Entry, project_key
from licencegate.ecosystems.npm.copies import Copy, open_copy
from licencegate.ecosystems.npm.installed import Installed
from licencegate.ecosystems.npm.manifest import NO_VERSION, Requirement, clean_version, local_path, repository_in
from licencegate.ecosystems.npm.workspace import Resolved, Workspace
from licencegate.files.tree import join

Release = tuple[str, str | None]


class Linker:
    def __init__(self, workspace: Workspace, installed: Installed, *, has_lockfile: bool) -> None:
        self._workspace = workspace
        self._graph = workspace.graph
        self._installed = installed
        self._has_lockfile = has_lockfile
        self._unfollowed: list[tuple[str, Copy]] = []
        self.copies: dict[Release, list[Copy]] = {}
        self.index(installed.copies)
        self._complete_entries()
        self.keys: dict[Release, list[str]] = {}
        """The entries of each package that is no source folder."""
        for key, entry in self._graph.items():
            if entry.folder is None:
                self.keys.setdefault((entry.name, entry.version), []).append(key)

    def index(self, copies: Iterable[Copy]) -> None:
        for copy in copies:
            self.copies.setdefault((copy.name, copy.version), []).append(copy)

    def _complete_entries(self) -> None:
        """For a folder, a git repository or an archive, a lockfile may lack the version or the package's own name."""
        locked = {(entry.name, entry.version) for entry in self._graph.values()}
        unlocked = [copy for copy in self._installed.copies if (copy.name, copy.version) not in locked]
        by_label = {label: copy for copy in unlocked for label in (copy.name, copy.installed_as)}
        links = {name: folder for folder, name in self._installed.linked_folders.items()}
        for entry in self._graph.values():
            if entry.folder is None and entry.version is None:
                entry.folder = links.get(entry.name) if entry.unpublished else None
            if entry.folder is not None:
                entry.version = clean_version(self._workspace.manifest(entry.folder)[1].get("version")) or entry.version
                continue
            copy = None if (entry.name, entry.version) in self.copies else by_label.get(entry.name)
            is_that_version = copy and entry.version == (copy.version or NO_VERSION) and not _is_release(entry)
            if copy and (entry.version is None or is_that_version):
                entry.name, entry.version = copy.name, copy.version

    def add_manifests(self) -> None:
        """A lockfile can be behind its manifests, or absent."""
        workspace, graph = self._workspace, self._graph
        for key, entry in list(graph.items()):
            # A lockfile does not follow a `link:`.
            if entry.folder is not None and not entry.edges and key != project_key(entry.folder):
                entry.edges.append(Edge(workspace.project(entry.folder, name=entry.name)))
                graph[project_key(entry.folder)].name = entry.name
        known = {entry.folder for entry in graph.values()}
        strays = {
            f: n for f, n in self._installed.linked_folders.items() if f not in known and workspace.site.is_work_tree
        }
        pending = [key for key, entry in graph.items() if entry.folder is not None and key == project_key(entry.folder)]
        pending += [workspace.project(folder, name=name) for folder, name in strays.items()]
        done: set[str] = set()
        while pending:
            project = graph[pending.pop()]
            if project.folder is not None and project.folder not in done:
                done.add(project.folder)
                pending += self._add_manifest(project, project.folder)
        for folder in strays:
            graph[project_key(folder)].locked = True

    def _add_manifest(self, project: Entry, folder: str) -> list[str]:
        """Gives the keys of what the lockfiles do not resolve."""
        workspace = self._workspace
        resolved = workspace.resolved.get(folder, {})
        added = []
        for wanted in workspace.requirements(folder):
            if (wanted.peer and self._has_lockfile) or workspace.overrides.removes(
                project, wanted, workspace.lockfiles
            ):
                continue
            earlier = resolved.get(wanted.label, ())
            same = [found.edge for found in earlier if self._is_same_source(project, wanted, found)]
            locked = [edge for edge in same if self._fits(project, wanted, self._graph[edge.target])]
            # The manifest may have moved it to a wider scope since it was locked.
            project.edges += [edge._replace(scope=wanted.scope) for edge in locked if edge.scope != wanted.scope]
            if not locked and (target := self._find(project, folder, wanted, has_moved=bool(earlier and not same))):
                # A lockfile lists the packages of every platform, so one that it lacks is missing here too.
                project.edges.append(Edge(target, wanted.scope, self._has_lockfile or workspace.surely_here(wanted)))
                added.append(target)
        return added

    def _is_same_source(self, project: Entry, wanted: Requirement, found: Resolved) -> bool:
        """False if the manifest has moved to or from a git repository, or to another revision of it."""
        workspace = self._workspace
        if workspace.overrides.for_direct(project, wanted, workspace.lockfiles):
            return True
        repository, commit = repository_in(wanted.range), self._graph[found.edge.target].commit
        if repository and commit and re.fullmatch(r"[0-9a-f]{40}", repository[1]):
            return repository[1].startswith(commit)
        return found.range is None or repository == repository_in(found.range)

    def _fits(self, project: Entry, wanted: Requirement, entry: Entry) -> bool:
        if entry.folder is not None:
            # A manifest that has moved to another folder is ahead of its lockfile too.
            path = local_path(wanted.range)
            is_forced = wanted.label in self._workspace.overrides
            return is_forced or path is None or self._workspace.path(path, project.folder) == entry.folder
        forced = self._workspace.overrides.for_direct(project, wanted, self._workspace.lockfiles)
        return any(one.admits(entry) for one in forced) or (
            wanted.admits(entry.name, entry.version) and (entry.unpublished or not local_path(wanted.range))
        )

    def _find(self, project: Entry, folder: str, wanted: Requirement, *, has_moved: bool) -> str | None:
        """The entry for a requirement that no lockfile resolves. If it `has_moved`, the install is stale too."""
        workspace = self._workspace
        name = wanted.real[0]
        if path := local_path(wanted.range.removeprefix("workspace:")):
            return workspace.project(workspace.path(path, folder), name=name)
        copy = None if has_moved else self._installed.resolve(folder, wanted.label)
        if copy and self._fits(project, wanted, Entry(copy.name, copy.version, project.file, unpublished=True)):
            return self._entry_of(copy, project.file)
        if (member := workspace.member_for(wanted)) or wanted.peer:
            return member
        # A linked folder installs its own dependencies, so its pinned version is not demanded here.
        is_pinned = project.kind == "member" or not self._has_lockfile
        return workspace.unlocked(wanted, wanted.pinned if is_pinned else None, project.file)

    def _entry_of(self, copy: Copy, file: str, *, stray: bool = False) -> str:
        release = copy.name, copy.version
        if copy not in self.copies.setdefault(release, []):
            self.copies[release].append(copy)
        if release not in self.keys:
            key = f"installed:{copy.name}@{copy.version}"
            self._graph[key] = Entry(copy.name, copy.version, file, locked=stray, stray=stray)
            self.keys[release] = [key]
            self._unfollowed.append((key, copy))
        return self.keys[release][0]

    def add_installed(self, copies: list[Copy], *, bundles_are_locked: bool) -> None:
        """What is installed and not locked takes its scope from whatever needs it."""
        graph = self._graph
        # Some managers install a `file:` folder by copying it.
        for key, entry in graph.items():
            if entry.folder is not None and entry.kind != "member" and self._is_copied(entry.folder, entry):
                self.keys.setdefault((entry.name, entry.version), [key])
        self._follow()
        unlocked = dict.fromkeys(copy for copy in copies if (copy.name, copy.version) not in self.keys)
        for copy in unlocked:
            self._entry_of(copy, join(copy.place.name, "package.json"), stray=True)
        if unlocked:
            self._explain(copies, unlocked)
        for copy in copies:
            for inner in copy.bundled():
                if inner in unlocked or not bundles_are_locked:
                    # It came in its parent's tarball, so the lockfile does account for it.
                    target = self._entry_of(inner, join(inner.place.name, "package.json"))
                    graph[target].stray = False
                    self._connect(copy, target)
        self._follow()

    def _is_copied(self, folder: str, entry: Entry) -> bool:
        """Whether all that is installed under a source folder's name and version could have come from there."""
        copies = self.copies.get((entry.name, entry.version), ())
        source = open_copy(self._workspace.site.disk.at(folder), entry.name) if copies else None
        return all(source and copy.could_be_from(source) for copy in copies)

    def _explain(self, copies: list[Copy], unlocked: dict[Copy, None]) -> None:
        """Add the edges that lead to the copies that are not locked."""
        labels = {label for copy in unlocked for label in (copy.name, copy.installed_as)}
        for copy in copies:
            needed = (self._resolve(copy, wanted) for wanted in copy.requirements() if wanted.label in labels)
            for child in (*copy.nested, *needed):
                if child and child in unlocked:
                    self._connect(copy, self._entry_of(child, ""))
        for _, member in list(self._graph.members()):
            for wanted in self._workspace.requirements(folder := member.folder or ""):
                found = self._installed.resolve(folder, wanted.label) if wanted.label in labels else None
                if found and found in unlocked:
                    member.edges.append(Edge(self._entry_of(found, ""), wanted.scope))

    def _connect(self, copy: Copy, target: str) -> None:
        for key in self.keys[copy.name, copy.version]:
            self._graph[key].edges.append(Edge(target))

    def _resolve(self, copy: Copy, wanted: Requirement) -> Copy | None:
        return (
            self._installed.resolve(copy.place.path, wanted.label)
            if copy.place.tree is self._workspace.site.disk
            else None
        )

    def _follow(self) -> None:
        while self._unfollowed:
            key, copy = self._unfollowed.pop()
            entry = self._graph[key]
            for wanted in copy.requirements():
                if found := self._resolve(copy, wanted):
                    entry.edges.append(Edge(target := self._entry_of(found, entry.file)))
                    if local_path(wanted.range):
                        self._workspace.inner[target] = key
                elif not (wanted.peer or entry.stray or self._workspace.member_for(wanted)):
                    target = self._workspace.unlocked(wanted, wanted.pinned, entry.file)
                    entry.edges.append(Edge(target, here=not wanted.optional))


def _is_release(entry: Entry) -> bool:
    """Whether it comes from a registry, which names each archive after its package and version."""
    file = f"{entry.name.rpartition('/')[2]}-{entry.version}.tgz"
    return not (entry.unpublished or entry.commit) and all(
        file in archive.url for archive in entry.archives if archive.url
    )
