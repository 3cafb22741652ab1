"""The graph of a Python component, and the ways of adding to it that its readers share."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase

from licencegate.ecosystems.graph import Edge, Entry, Graph, PinnedFile, project_key
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python import markers
from licencegate.ecosystems.python.distribution import Distribution
from licencegate.ecosystems.python.environment import Environment, is_editable
from licencegate.ecosystems.python.lists import is_project
from licencegate.ecosystems.python.manifests import read_project
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.ecosystems.python.project import Project
from licencegate.ecosystems.python.requirement import ARCHIVES, Requirement, commit_in, named
from licencegate.files.addresses import file_path
from licencegate.files.parsing import string
from licencegate.files.tree import resolve
from licencegate.model import Scope


class Builder:
    """An extra is an entry of its own, keyed `KEY[extra]`, so that it is followed only where it is asked for."""

    def __init__(self, site: Site, graph: Graph, environment: Environment, root: Project, *, is_own: bool) -> None:
        self.site = site
        self.graph = graph
        self.environment = environment
        self._is_own = is_own
        self._python = environment.python
        self.runs_on(root.pythons)
        self.projects = {root.folder: root}
        self.by_name: dict[str, list[str]] = {}
        self.closed: set[str] = set()
        """The keys of the entries whose edges a lockfile gives in full, so that no metadata is read for them."""
        self.extra_names: dict[str, str] = {}
        """For the key of each extra, its name."""
        self.unfollowed: list[tuple[str, str | None]] = []
        """(key, extra) whose requirements have yet to be looked for."""
        self.root = self.project(root.folder, member=True)
        for folder in root.members:
            self.project(folder, member=True)

    def holds(self, marker: str) -> bool:
        return not marker or markers.holds(marker, self._python, self.environment.platform, self.site.host.machine)

    def runs_on(self, pythons: str) -> None:
        """If the environment is shared and its Python is unsupported, markers use the lowest supported one."""
        lowest = None if self._is_own else re.search(r"[>=~]=\s*(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?", pythons)
        if lowest and not Requirement("python", specifier=pythons).admits(self._python):
            self._python = ".".join(lowest.groups("0"))

    def installed_version(self, name: str) -> str | None:
        return next((copy.version for copy in self.environment.by_name.get(name, ())), None)

    def extra_scope(self, extra: str) -> Scope:
        """A glob in `extras` leaves the dev extras out, and a name does not."""
        name, site = python_name(extra), self.site
        is_matched = name not in site.dev_extras and any(fnmatchcase(name, pattern) for pattern in site.extras)
        return "runtime" if is_matched or name in site.extras else "dev"

    def folder_of(self, location: str | None, start: str | None = None) -> str | None:
        """The source folder that a path or an address names, from the top of the repository."""
        location, _, fragment = string(location or "").partition("#")
        if not location or location.lower().endswith(ARCHIVES):
            return None
        location = re.sub(r"^(?:file:///)?\$\{PROJECT_ROOT\}|^\{root:uri\}", ".", location)
        path = file_path(location) or location
        if re.match(r"[\w+]+://|git\+|\$\{", path):
            return None
        folder = resolve(self.site.folder if start is None else start, path)
        if inner := re.search(r"subdirectory=([^&]+)", fragment):
            folder = resolve(folder, inner[1])
        return self.site.relative(folder) if re.match(r"/|[A-Za-z]:", folder) else folder

    def project(self, folder: str, *, member: bool = False, name: str | None = None) -> str:
        """The key of a folder of source code."""
        key = project_key(folder)
        if key not in self.graph:
            found = self._read(folder)
            known = found.name or (name and python_name(name))
            version = found.version or (self.installed_version(known) if known and not member else None)
            label = known or folder or "."
            self.graph[key] = Entry(label, version, found.file, folder=folder, locked=False, unpublished=True)
            if known:
                self.by_name.setdefault(known, []).append(key)
            self.unfollowed.append((key, None))
        if member:
            self.graph[key].kind = "member"
        return key

    def _read(self, folder: str) -> Project:
        if folder not in self.projects:
            self.projects[folder] = read_project(self.site, folder)
        return self.projects[folder]

    def is_source(self, folder: str, copy: Distribution) -> bool:
        """Whether the folder that a copy was installed from still holds it. A build in stages may reuse a folder."""
        listing = self.site.tree.listing(folder)
        if is_editable(copy):
            return bool(listing.files)
        return is_project(listing) and self._read(folder).name in (None, copy.name)

    def add(self, key: str, entry: Entry, *, closed: bool = False) -> str:
        if key not in self.graph:
            self.graph[key] = entry
            self.by_name.setdefault(entry.name, []).append(key)
            self.unfollowed.append((key, None))
        if closed:
            self.closed.add(key)
        return key

    def add_locked(
        self,
        file: str,
        name: str,
        version: str | None,
        *,
        location: str | None = None,
        archives: Iterable[PinnedFile] = (),
        sources: PipSources | None = None,
        floor: Scope | None = None,
        marker: str = "",
        closed: bool = False,
    ) -> str:
        """One entry of a lockfile. `location` is a path, an address or `git+...`, where it is not from an index."""
        name, version = named(name), None if version is None else string(version)
        folder = self.folder_of(location)
        if folder is None:
            # Some lockfiles give a git dependency no version, and then only the install does.
            version = version or self.installed_version(name)
            unpublished = bool(location and re.match(r"(?:git|hg|svn|bzr)\+", location))
            entry = Entry(name, version, file, archives=archives, unpublished=unpublished, commit=commit_in(location))
            entry.index = () if sources is None else (sources,)
            key = self.add(f"{file}:{entry.name}@{version}:{floor}:{marker}", entry, closed=closed)
            entry.here = self.holds(marker)
        else:
            key = self.project(folder, name=name)
            self.closed.update([key] if closed else [])
            entry = self.graph[key]
            entry.version, entry.locked = self.projects[folder].version or version or entry.version, True
        entry.floor = floor if entry.floor != "runtime" else entry.floor
        return key

    def extra(self, key: str, extra: str, *, closed: bool = False) -> str:
        extra_key = f"{key}[{python_name(extra)}]"
        if extra_key not in self.graph:
            entry = self.graph[key]
            kind = "local" if entry.kind == "member" else entry.kind
            self.graph[extra_key] = replace(entry, kind=kind, edges=[Edge(key)], locked=False, floor=None)
            self.extra_names[extra_key] = python_name(extra)
            self.unfollowed.append((key, python_name(extra)))
        if closed:
            self.closed.add(extra_key)
        return extra_key

    def connect(self, source: str, target: str, wanted: Requirement, scope: Scope = "runtime") -> None:
        here = self.holds(wanted.marker)
        targets = (target, *(self.extra(target, extra) for extra in wanted.extras))
        self.graph[source].edges += [Edge(key, scope, here) for key in targets]

    def connect_within(self, file: str, source: str, wanted: Requirement) -> None:
        """Links a requirement to every entry of the same lockfile that fits its name and range."""
        keys = [k for k in self.by_name.get(wanted.name, ()) if self.graph[k].file == file or k.startswith("project:")]
        if len(keys) > 1:
            keys = [key for key in keys if wanted.admits(self.graph[key].version)] or keys
        # These lockfiles leave out what no supported Python needs.
        if not keys and self.holds(wanted.marker):
            keys = [self.graph.wanted(wanted.name, None, file)]
        for key in keys:
            self.connect(source, key, wanted)

    def one_version_here(self, file: str) -> None:
        """If a lockfile has several versions of a name and no markers, the installed one is taken for this Python's."""
        for name, keys in self.by_name.items():
            entries = [self.graph[key] for key in keys if self.graph[key].file == file]
            if len(entries) > 1:
                installed = {distribution.version for distribution in self.environment.by_name.get(name, ())}
                if any(entry.here and entry.version in installed for entry in entries):
                    for entry in entries:
                        entry.here = entry.version in installed
