"""Completing the graph from what manifests and installed metadata require."""

from contextlib import suppress

from licencegate.ecosystems.graph import Archive, Edge, Entry, project_key
from licencegate.ecosystems.python import markers
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.distribution import Distribution
from licencegate.ecosystems.python.project import Project
from licencegate.ecosystems.python.requirement import Requirement, parse_requirement, without_secrets
from licencegate.ecosystems.python.requirements_file import Line
from licencegate.model import Scope
from licencegate.naming import python_name, same_python_version


class Linker:
    def __init__(self, builder: Builder, *, has_lockfile: bool, has_lists: bool) -> None:
        self._builder = builder
        self._graph = builder.graph
        self._has_lockfile = has_lockfile
        self._has_lists = has_lists
        self._overridden = builder.projects[builder.site.folder].overridden

    def installed(self, name: str, version: str | None) -> Distribution | None:
        """An installed copy is evidence only for its own version."""
        for copy in self._builder.environment.by_name.get(name, ()):
            if copy.version == version or (version and copy.version and same_python_version(version, copy.version)):
                return copy
        return None

    def add_lines(self, lines: list[tuple[Line, Scope]]) -> None:
        """The lines of every requirements file. Pins go first, so that a loose line can mean one of them."""
        builder = self._builder
        pins: dict[int, str] = {}
        for at, (line, _) in enumerate(lines):
            wanted = line.requirement
            if wanted.pinned and builder.folder_of(wanted.url) is None:
                archives = tuple(Archive(wanted.url, checksum) for checksum in line.hashes or [None])
                entry = Entry(
                    wanted.name, wanted.pinned, line.file, archives=archives, index=line.indexes, locked=False
                )
                same = [k for k in builder.by_name.get(wanted.name, ()) if _is_version(self._graph[k], wanted.pinned)]
                if same and line.hashes and not any(found.checksum for found in self._graph[same[0]].archives):
                    self._graph[same[0]].archives = archives
                pins[at] = same[0] if same else builder.add(f"{line.file}:{wanted.name}@{wanted.pinned}", entry)
        pinned_in = {(lines[at][0].file, lines[at][0].requirement.name): key for at, key in pins.items()}
        for at, (line, scope) in enumerate(lines):
            wanted = line.requirement
            via = [python_name(name) for name in line.via if name and not name.startswith("-c")]
            parents = [key for name in via if (key := pinned_in.get((line.file, name)))]
            if at in pins and via and len(parents) >= len(via):
                # A compiled file says that only other packages need it, so it is no direct dependency.
                entry = self._graph[pins[at]]
                if scope == "runtime" or not entry.locked:
                    entry.locked, entry.floor = True, scope
                for parent in parents:
                    builder.connect(parent, pins[at], wanted)
            else:
                source = self.list_entry(line.file)
                for key in [pins[at]] if at in pins else self.find(wanted, line.file, scope):
                    builder.connect(source, key, wanted, scope)

    def list_entry(self, file: str) -> str:
        """A member that stands for a file of requirements, so that a package is traced to that file."""
        key = f"list:{file}"
        self._graph.setdefault(key, Entry(file, None, file, "member", self._builder.site.folder))
        return key

    def find(self, wanted: Requirement, file: str, scope: Scope = "runtime", start: str | None = None) -> list[str]:
        """The entries that a manifest's requirement means: locked ones, else the installed one, else a missing one."""
        builder = self._builder
        folder = builder.folder_of(wanted.url, start)
        if folder is not None:
            return [builder.project(folder, name=wanted.name)]
        keys = builder.by_name.get(wanted.name, [])
        if sources := [key for key in keys if self._graph[key].folder is not None]:
            return sources
        fitting = [key for key in keys if wanted.name in self._overridden or wanted.admits(self._graph[key].version)]
        if fitting:
            return [key for key in fitting if self._graph[key].floor in (None, scope)] or fitting
        return [self._unlocked(wanted, file)]

    def _unlocked(self, wanted: Requirement, file: str) -> str:
        environment = self._builder.environment
        name = wanted.name or self._name_behind(wanted.url or "")
        copies = (copy for copy in environment.by_name.get(name, ()) if wanted.admits(copy.version))
        version = next((copy.version for copy in copies), wanted.pinned)
        entry = Entry(name, version, file, locked=False, unpublished=wanted.url is not None)
        return self._builder.add(f"unlocked:{name}@{version}", entry)

    def _name_behind(self, address: str) -> str:
        """An address with no name is the distribution that says it was installed from there."""
        bare = without_secrets(address).split("+", 1)[-1]
        head, _, tail = bare.rpartition("/")
        bare = f"{head}/{tail.partition('@')[0]}"
        for copies in self._builder.environment.by_name.values():
            if f'"{bare}"'.encode() in (copies[0].read(f"{copies[0].info}/direct_url.json") or b""):
                return copies[0].name
        return bare

    def follow(self) -> None:
        """Look for the requirements of every entry that has not had its turn."""
        builder = self._builder
        while builder.unfollowed:
            key, extra = builder.unfollowed.pop()
            entry = self._graph[key]
            source = key if extra is None else builder.extra(key, extra)
            if entry.folder is not None and (entry.kind == "member" or source not in builder.closed):
                self._follow_project(builder.projects[entry.folder], source, extra)
            elif source not in builder.closed:
                self._follow_metadata(entry, source, extra)

    def _follow_project(self, project: Project, source: str, extra: str | None) -> None:
        builder = self._builder
        key = project_key(project.folder)
        entry = self._graph[key]
        is_member = entry.kind == "member"
        self._require(project, source, project.requires if extra is None else project.extras.get(extra, []), "runtime")
        if is_member and extra is None:
            self._require(project, source, project.dev, "dev")
            entry.edges += [Edge(builder.extra(key, name), builder.extra_scope(name)) for name in project.extras]
        if source in builder.closed or not (project.is_computed or (not is_member and not project.exists)):
            return
        if copies := builder.environment.by_name.get(entry.name):
            self._follow_metadata(Entry(entry.name, copies[0].version, entry.file), source, extra)
        elif extra is None and project.is_computed and not (is_member and (self._has_lockfile or self._has_lists)):
            gap = self._graph.wanted(f"what {project.file} requires", None, project.file)
            self._graph[gap].remedy = builder.site.command("pip install --editable .")
            entry.edges.append(Edge(gap))

    def _require(self, project: Project, source: str, requirements: list[Requirement], scope: Scope) -> None:
        edges = self._graph[source].edges
        linked = [(self._graph[edge.target], edge) for edge in edges if edge.scope in (scope, "runtime")]
        names = {entry.name for entry, _ in linked}
        for wanted in requirements:
            same = [(e, edge) for e, edge in linked if e.name == wanted.name] if wanted.name in names else []
            is_free = wanted.name in self._overridden
            fitting = [edge for e, edge in same if is_free or e.folder is not None or wanted.admits(e.version)]
            if fitting and all(any(edge.target.endswith(f"[{x}]") for edge in fitting) for x in wanted.extras):
                continue
            for key in self.find(wanted, project.file, scope, project.folder):
                self._builder.connect(source, key, wanted, scope)

    def requirements_of(self, entry: Entry, extra: str | None) -> list[Requirement]:
        copy = self.installed(entry.name, entry.version)
        record = None if copy else self._builder.site.recorded("python", [entry])
        found = []
        for text in copy.requires() if copy else record.requires if record else ():
            # pip passes over what it cannot parse in old metadata.
            with suppress(ValueError):
                wanted = parse_requirement(text)
                always = not markers.selections(wanted.marker) or markers.can_hold(wanted.marker)
                if always if extra is None else not always and markers.can_hold(wanted.marker, [("extras", extra)]):
                    found.append(wanted._replace(url=None))
        return found

    def _follow_metadata(self, entry: Entry, source: str, extra: str | None) -> None:
        builder = self._builder
        for wanted in self.requirements_of(entry, extra):
            keys = builder.by_name.get(wanted.name, [])
            # What is pinned is what gets installed, whatever a dependency would prefer.
            near = [key for key in keys if self._graph[key].floor == entry.floor] or keys
            if len(near) > 1:
                near = [key for key in near if self._graph[key].file == entry.file] or near
            if not near and (builder.holds(wanted.marker) or not self._has_lockfile) and not entry.stray:
                is_installed = wanted.name in builder.environment.by_name
                near = [self._unlocked(wanted._replace(specifier="") if is_installed else wanted, entry.file)]
            for key in near:
                builder.connect(source, key, wanted)


def _is_version(entry: Entry, version: str) -> bool:
    return entry.folder is None and entry.version is not None and same_python_version(entry.version, version)
