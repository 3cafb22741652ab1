"""An npm component's own folders, and the graph that its lockfile readers fill."""

import re
from collections.abc import Iterator
from typing import Any

from licencegate.ecosystems.graph import Edge, Entry, Graph, project_key
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.npm.manifest import Requirement, requirements
from licencegate.files import globs
from licencegate.files.parsing import array, dig, load_yaml, shape_of, string, table
from licencegate.files.tree import join, resolve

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


class Workspace:
    def __init__(self, site: Site, graph: Graph) -> None:
        self.site = site
        self.graph = graph
        self.resolved: dict[str, dict[str, list[str]]] = {}
        """For each project folder, the entries that the lockfiles give for each name that it requires."""
        self._manifests: dict[str, tuple[str, dict[str, Any]]] = {}
        listing = site.tree.listing(site.folder)
        host = site.host
        self._platform = {
            "os": host.platform if host.platform == "win32" else host.platform.rstrip("0123456789"),
            "cpu": _CPUS.get(host.machine.lower(), host.machine.lower()),
            "libc": "musl" if host.musl else "glibc",
        }
        on_disk = site.disk.listing(site.folder)
        self.is_installed = "node_modules" in on_disk.folders or ".pnp.cjs" in on_disk.files
        self.overridden: set[str] = set()
        """Names whose locked version need not fit the range that a manifest asks for."""
        patterns = self._read_settings(listing.file("pnpm-workspace.yaml"))
        self.by_name: dict[str, str] = {}
        """The members' folders."""
        for folder in (site.folder, *self._member_folders(patterns)):
            self.by_name[self.graph[self.project(folder, member=True)].name] = folder

    def _read_settings(self, pnpm_file: str | None) -> list[str]:
        file, root = self.manifest(self.site.folder)
        with shape_of(file):
            listed = root.get("workspaces")
            patterns = list(map(string, array(listed.get("packages") if isinstance(listed, dict) else listed)))
            selectors = [*dig(root, "resolutions"), *dig(root, "overrides"), *dig(root, "pnpm", "overrides")]
        if pnpm_file:
            file = join(self.site.folder, pnpm_file)
            with shape_of(file):
                for settings in load_yaml(self.site.tree.read(file) or b"", file):
                    patterns += map(string, array(settings.get("packages") or None))
                    selectors += table(settings.get("overrides"))
        for selector in selectors:
            self.overridden.update(re.findall(r"(?:@[\w.-]+/)?[\w.-]+", selector))
        return patterns

    def _member_folders(self, patterns: list[str]) -> Iterator[str]:
        tree, top = self.site.tree, self.site.folder
        folders = globs.expand(tree, top, patterns, skip=("node_modules",))
        return (folder for folder in folders if folder != top and tree.listing(folder).file("package.json"))

    def manifest(self, folder: str) -> tuple[str, dict[str, Any]]:
        """The path and content of a folder's `package.json`; empty where there is none."""
        if folder not in self._manifests:
            file = join(folder, self.site.tree.listing(folder).file("package.json") or "package.json")
            self._manifests[folder] = file, self.site.json(file)
        return self._manifests[folder]

    def requirements(self, folder: str) -> list[Requirement]:
        """What a project's own manifest asks for. Only a member's dev dependencies are installed for this one."""
        file, manifest = self.manifest(folder)
        with shape_of(file):
            return list(requirements(manifest, with_dev=self.graph[project_key(folder)].kind == "member"))

    def path(self, relative: str, start: str | None = None) -> str:
        return resolve(self.site.folder if start is None else start, relative)

    def project(self, folder: str, *, member: bool = False, name: str | None = None) -> str:
        """The key of a folder of source code."""
        key = project_key(folder)
        if key not in self.graph:
            file, manifest = self.manifest(folder)
            own, version = manifest.get("name"), manifest.get("version")
            name = own if isinstance(own, str) and own else name or folder or "."
            version = version if isinstance(version, str) else None
            self.graph[key] = Entry(name, version, file, folder=folder, locked=False, unpublished=True)
        if member:
            self.graph[key].kind = "member"
        return key

    def connect(self, source: str, wanted: Requirement, target: str | None, file: str, *, here: bool = True) -> None:
        """An edge from a lockfile. One without a target still shows, unless it is a peer that nobody supplies."""
        entry = self.graph[source]
        is_project = entry.folder is not None and source == project_key(entry.folder)
        if target is None:
            if wanted.peer or (is_project and self.manifest(entry.folder or "")[1]):
                return
            target, here = self.graph.wanted(wanted.real[0], None, file), not wanted.optional
        elif is_project:
            self.resolved.setdefault(entry.folder or "", {}).setdefault(wanted.label, []).append(target)
        entry.edges.append(Edge(target, wanted.scope, here))

    def surely_here(self, wanted: Requirement) -> bool:
        """Some lockfiles record no platforms. There, an optional package that the install left out is another's."""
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
