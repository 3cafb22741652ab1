"""An npm component's own folders, and the graph that its lockfile readers fill."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from licencegate.ecosystems.graph import Edge, Entry, Graph, project_key
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.npm import LOCKFILE
from licencegate.ecosystems.npm.manifest import Requirement, local_path, requirements, split_at_sign, split_registry
from licencegate.ecosystems.npm.overrides import Overrides
from licencegate.ecosystems.ranges import rules_out
from licencegate.files import globs
from licencegate.files.parsing import array, dig, load_yaml, shape_of, string, table
from licencegate.files.tree import join, resolve

_LOCKFILE = re.compile(LOCKFILE, re.IGNORECASE)
_MANIFESTS = ("package.json", "package.yaml", "package.json5")
_CPUS = {
    "x86_64": "x64",
    "amd64": "x64",
    "aarch64": "arm64",
    "i386": "ia32",
    "i686": "ia32",
    "x86": "ia32",
    "armv6l": "arm",
    "armv7l": "arm",
    "ppc64le": "ppc64",
    "loongarch64": "loong64",
}


class Resolved(NamedTuple):
    edge: Edge
    range: str | None
    """What the manifest asked for when it was locked, if the lockfile says."""


class Workspace:
    def __init__(self, site: Site, graph: Graph) -> None:
        self.site = site
        self.graph = graph
        self.resolved: dict[str, dict[str, list[Resolved]]] = {}
        """For each project folder, the edges that the lockfiles give for each name that it requires."""
        self.lockfiles: list[str] = []
        self.bundled: set[str] = set()
        """The keys of the entries whose versions their parent's tarball fixes."""
        self.inner: dict[str, str] = {}
        """For the key of a package that is a folder in another's tarball, the key of that other."""
        self.unread: list[tuple[str, str]] = []
        self._manifests: dict[str, tuple[str, dict[str, Any]]] = {}
        host = site.host
        self._platform = {
            "os": host.platform if host.platform == "win32" else host.platform.rstrip("0123456789"),
            "cpu": _CPUS.get(host.machine.lower(), host.machine.lower()),
            "libc": "musl" if host.musl else "glibc",
        }
        # Build tools keep their caches in `node_modules`, so the folder alone shows nothing.
        modules = site.disk.listing(join(site.folder, "node_modules")).folders
        self.is_installed = any(not name.startswith(".") or name == ".bun" for name in modules)
        self._catalogs: dict[tuple[str, str], str] = {}
        self.overrides = Overrides(self.manifest(site.folder)[1], self.from_catalog)
        patterns = self._read_settings(site.listing().file("pnpm-workspace.yaml"))
        keys = [self.project(folder, member=True) for folder in (site.folder, *self._member_folders(patterns))]
        self._members = {graph[key].name: key for key in keys}

    def _read_settings(self, pnpm_file: str | None) -> list[str]:
        file, root = self.manifest(self.site.folder)
        with shape_of(file):
            listed = root.get("workspaces")
            patterns = list(map(string, array(listed.get("packages") if isinstance(listed, dict) else listed)))
            self._add_catalogs(root)
            self._add_catalogs(listed if isinstance(listed, dict) else {})
        with shape_of(join(self.site.folder, ".yarnrc.yml")):
            self._add_catalogs(self.yarn_settings)
        if pnpm_file:
            file = join(self.site.folder, pnpm_file)
            with shape_of(file):
                for settings in load_yaml(self.site.tree.read(file) or b"", file):
                    patterns += map(string, array(settings.get("packages") or None))
                    self._add_catalogs(settings)
                    self.overrides.add_flat("pnpm", table(settings.get("overrides") or None))
        with shape_of(self.manifest(self.site.folder)[0]):
            self.overrides.add_manifest()
        return patterns

    @cached_property
    def yarn_settings(self) -> dict[str, Any]:
        file = join(self.site.folder, ".yarnrc.yml")
        content = self.site.tree.read(file)
        return next(iter(load_yaml(content, file)), {}) if content else {}

    def _add_catalogs(self, settings: dict[str, Any]) -> None:
        for catalog, ranges in (("default", settings.get("catalog")), *dig(settings, "catalogs").items()):
            self._catalogs |= {(catalog, label): string(wanted) for label, wanted in table(ranges).items()}

    def from_catalog(self, wanted: Requirement) -> Requirement:
        """With the range that a `catalog:` stands for."""
        if not wanted.range.startswith("catalog:"):
            return wanted
        catalog = wanted.range.removeprefix("catalog:") or "default"
        return wanted._replace(range=self._catalogs.get((catalog, wanted.label), wanted.range))

    def member_for(self, wanted: Requirement) -> str | None:
        """The key of the member that meets a requirement. A registry's package may share a member's name."""
        if wanted.range.startswith("workspace:"):
            alias = split_at_sign(wanted.range.removeprefix("workspace:"))
            return self._members.get(alias[0] if alias[1] else wanted.label)
        key = self._members.get(wanted.label)
        if key is None or wanted.label in self.overrides:
            return key
        is_root = self.graph[key].folder == self.site.folder
        is_elsewhere = is_root or ":" in wanted.range or rules_out(wanted.range, self.graph[key].version)
        return None if is_elsewhere else key

    def _member_folders(self, patterns: list[str]) -> Iterator[str]:
        tree, top = self.site.tree, self.site.folder
        folders = globs.expand(tree, top, patterns)
        return (folder for folder in folders if folder != top and any(map(tree.listing(folder).file, _MANIFESTS)))

    def covered(self) -> set[str]:
        """The members whose lockfiles, if they have any, this survey has read."""

        def is_read(folder: str) -> bool:
            names = filter(_LOCKFILE.fullmatch, self.site.tree.listing(folder).files)
            return all(join(folder, name) in self.lockfiles for name in names)

        return set(filter(is_read, (entry.folder or "" for _, entry in self.graph.members())))

    def manifest(self, folder: str) -> tuple[str, dict[str, Any]]:
        """The path and content of a folder's `package.json`, or pnpm's `package.yaml`; empty where there is none."""
        if folder not in self._manifests:
            listing = self.site.listing() if folder == self.site.folder else self.site.tree.listing(folder)
            name = next(filter(None, map(listing.file, _MANIFESTS)), _MANIFESTS[0])
            file = join(folder, name)
            content: dict[str, Any] = {}
            if name.lower().endswith(".yaml"):
                content = next(iter(load_yaml(self.site.listed(file), file)), {})
            elif name.lower().endswith(".json5"):
                self.unread.append((file, "JSON5 is not read"))
            elif name in listing.files:
                content = self.site.json(file)
            self._manifests[folder] = file, content
        return self._manifests[folder]

    def requirements(self, folder: str) -> list[Requirement]:
        """What a project's own manifest asks for. Only a member's dev dependencies are installed for this one."""
        file, manifest = self.manifest(folder)
        with shape_of(file):
            is_member = self.graph[project_key(folder)].kind == "member"
            return list(map(self.from_catalog, requirements(manifest, with_dev=is_member)))

    def path(self, relative: str, start: str | None = None) -> str:
        return resolve(self.site.folder if start is None else start, relative)

    def project(self, folder: str, *, member: bool = False, name: str | None = None) -> str:
        """The key of a folder of source code."""
        key = project_key(folder)
        if key not in self.graph:
            file, manifest = self.manifest(folder)
            own, version = manifest.get("name"), manifest.get("version")
            name = own if isinstance(own, str) and own else string(name or folder or ".")
            version = version if isinstance(version, str) else None
            self.graph[key] = Entry(name, version, file, folder=folder, locked=False, unpublished=True)
        if member:
            self.graph[key].kind = "member"
        return key

    def connect(self, source: str, wanted: Requirement, target: str | None, file: str, *, here: bool = True) -> None:
        """Adds a lockfile's edge. A target that it lacks becomes a missing package, unless it is an unmet peer."""
        entry = self.graph[source]
        is_project = entry.folder is not None and source == project_key(entry.folder)
        if target is None:
            if wanted.peer or (is_project and self.manifest(entry.folder or "")[1]):
                return
            target, here = self.graph.wanted(wanted.real[0], None, file), not wanted.optional
        elif entry.folder is None and wanted.range.startswith("file:") and local_path(wanted.range):
            if not target.startswith(project_key("")):
                self.inner[target], self.graph[target].folder = source, None
        elif wanted.label in self.overrides and not wanted.peer and target not in self.bundled:
            self._add_unmet_override(entry, wanted, self.graph[target], file)
        edge = Edge(target, wanted.scope, here)
        entry.edges.append(edge)
        if is_project:
            found = Resolved(edge, self.from_catalog(wanted).range or None)
            self.resolved.setdefault(entry.folder or "", {}).setdefault(wanted.label, []).append(found)

    def _add_unmet_override(self, parent: Entry, wanted: Requirement, locked: Entry, file: str) -> None:
        """The next install will replace a version that was locked before an override was written."""
        # Overrides need not reach a linked folder's dependencies, nor in Yarn 1 the root's own.
        is_yarns_root = parent.folder == self.site.folder and file.lower().endswith("yarn.lock")
        is_linked = parent.folder is not None and parent.kind != "member"
        forced = self.overrides.unmet(parent, wanted, locked, file)
        if forced and locked.folder is None and not (is_yarns_root or is_linked):
            key = self.unlocked(forced, forced.pinned, self.manifest(self.site.folder)[0])
            parent.edges.append(Edge(key, wanted.scope, locked.here))

    def unlocked(self, wanted: Requirement, version: str | None, file: str) -> str:
        """The key of a package that no lockfile has and that is not installed."""
        key = self.graph.wanted(wanted.real[0], version, file)
        if registry := split_registry(wanted.range)[0]:
            self.graph[key].index += (registry,)
        return key

    def surely_here(self, wanted: Requirement) -> bool:
        """Some lockfiles record no platforms. Then an optional package that is not installed is another platform's."""
        return not (wanted.optional and self.is_installed)

    def fits(self, item: dict[str, Any]) -> bool:
        """Whether `os`, `cpu` and `libc` admit this machine."""
        for key, own in self._platform.items():
            if value := item.get(key):
                names = [value] if isinstance(value, str) else list(map(string, array(value)))
                positive = [name for name in names if not name.startswith("!")]
                if f"!{own}" in names or (positive and own not in positive and "any" not in positive):
                    return False
        return True
