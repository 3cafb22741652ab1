"""Completing the graph from what manifests and installed metadata require."""

from collections.abc import Sequence
from contextlib import suppress

from licencegate.ecosystems.graph import Edge, Entry, PinnedFile, project_key
from licencegate.ecosystems.python import markers
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.distribution import Distribution
from licencegate.ecosystems.python.names import python_name, same_python_version
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.ecosystems.python.project import Project
from licencegate.ecosystems.python.requirement import Requirement, commit_in, parse_requirement
from licencegate.ecosystems.python.requirements_file import Line
from licencegate.evidence.records import UNKNOWN_REQUIREMENTS
from licencegate.files.addresses import name_for
from licencegate.model import Scope


class Linker:
    def __init__(self, builder: Builder, *, has_lockfile: bool, has_runtime_list: bool) -> None:
        self._builder = builder
        self._graph = builder.graph
        self._has_lockfile = has_lockfile
        self._is_listed = has_lockfile or has_runtime_list
        self._overridden = builder.projects[builder.site.folder].overridden
        self._list_sources: tuple[PipSources, ...] = ()
        """Where the lists' own options send pip for what the listed packages require."""
        self._dev_folders: set[str] = set()
        """The keys of the folders that only dev lists name."""
        self.pinned_by: dict[str, set[str]] = {}
        """For the key of each version that runtime lists pin, those lists."""
        self._dev_pins: set[str] = set()
        """The keys of the versions that only dev lists and groups pin."""

    def installed(self, entry: Entry) -> Distribution | None:
        """An installed copy is evidence only for its own version and commit."""
        environment, version = self._builder.environment, entry.version
        for copy in environment.by_name.get(entry.name, ()):
            is_same = copy.version == version or same_python_version(version or "", copy.version or "")
            if is_same and (entry.commit is None or environment.is_from(copy, entry.commit)):
                return copy
        return None

    def add_lines(self, lines: list[tuple[Line, Scope]]) -> None:
        """The lines of every requirements file. Pins go first, so that a loose line can mean one of them."""
        pins = {at: key for at, (line, _) in enumerate(lines) if (key := self._pin(line))}
        self._note_pins([(key, *lines[at]) for at, key in pins.items()])
        named = [(scope, line.sources) for line, scope in lines if line.sources.names_a_place]
        shipped = [row for row in named if row[0] == "runtime"]
        self._list_sources = tuple(dict.fromkeys(sources._replace(variables=True) for _, sources in shipped or named))
        self._connect_lines(lines, pins)

    def _connect_lines(self, lines: list[tuple[Line, Scope]], pins: dict[int, str]) -> None:
        """`pins` has the key of each line that pins a version, by its position."""
        builder = self._builder
        pinned_in: dict[tuple[str, str], dict[str, bool]] = {}
        for at, key in pins.items():
            line = lines[at][0]
            pinned_in.setdefault((line.file, line.requirement.name), {})[key] = builder.holds(line.requirement.marker)
        for at, (line, scope) in enumerate(lines):
            wanted = line.requirement
            via = [pinned_in.get((line.file, python_name(n)), {}) for n in line.via if n and not n.startswith("-c")]
            parents = {key: is_here for versions in via for key, is_here in versions.items()}
            is_explained = all(via) and (any(parents.values()) or not builder.holds(wanted.marker))
            if at in pins and parents and is_explained:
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

    def _note_pins(self, pins: list[tuple[str, Line, Scope]]) -> None:
        """Lists can pin one version and name different places for it. The places of the runtime lists count."""
        for key, line, _ in (pin for pin in pins if pin[2] == "runtime"):
            self.pinned_by.setdefault(key, set()).add(line.file)
        self._dev_pins = {key for key, _, _ in pins if key not in self.pinned_by and not self._graph[key].locked}
        pins = [(key, line, scope) for key, line, scope in pins if scope == "runtime" or key not in self.pinned_by]
        # An included file is met twice: by itself, and with the options of the file that includes it.
        placed = {(key, line.file) for key, line, _ in pins if line.sources.names_a_place}
        for key, line, _ in pins:
            entry, sources = self._graph[key], line.sources._replace(variables=True)
            counts = sources.names_a_place or (key, line.file) not in placed
            if counts and not entry.locked and sources not in entry.index:
                entry.index += (sources,)

    def _pin(self, line: Line) -> str | None:
        """The key of the one version that a line asks for."""
        builder, wanted = self._builder, line.requirement
        version = wanted.pinned
        if not version or builder.folder_of(wanted.url) is not None:
            return None
        # `==2.0` is met by a local build such as `2.0+cpu`.
        if "+" in (installed := builder.installed_version(wanted.name) or "") and wanted.admits(installed):
            version = installed
        archives = tuple(PinnedFile(wanted.url, checksum) for checksum in line.hashes or [None])
        for key in builder.by_name.get(wanted.name, ()):
            if _is_version(entry := self._graph[key], version):
                if (line.hashes or wanted.url) and not any(found.checksum or found.url for found in entry.archives):
                    entry.archives = archives
                return key
        entry = Entry(wanted.name, version, line.file, archives=archives, locked=False)
        entry.commit, entry.unpublished = commit_in(wanted.url), (wanted.url or "").startswith("git+")
        return builder.add(f"{line.file}:{wanted.name}@{version}", entry)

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
            if scope == "runtime":
                self._dev_folders.discard(project_key(folder))
            elif project_key(folder) not in self._graph:
                self._dev_folders.add(project_key(folder))
            return [builder.project(folder, name=wanted.name)]
        if not wanted.name:
            names = builder.environment.installed_from(wanted.url or "") or [name_for(wanted.url or "") or file]
            return [self._unlocked(wanted._replace(name=name), file) for name in names]
        return self._find_by_name(wanted, file, scope)

    def _find_by_name(self, wanted: Requirement, file: str, scope: Scope) -> list[str]:
        keys = self._keys_of(wanted.name)
        if sources := [key for key in keys if self._graph[key].folder is not None]:
            return sources
        fitting = [key for key in keys if self._fits(wanted, self._graph[key])]
        if scope == "runtime":
            fitting = self._without_dev_pins(fitting, wanted)
        if fitting:
            return [key for key in fitting if self._graph[key].floor in (None, scope)] or fitting
        size, key = len(self._graph), self._unlocked(wanted, file)
        if scope == "dev" and wanted.pinned and len(self._graph) > size:
            self._dev_pins.add(key)
        return [key]

    def _without_dev_pins(self, keys: list[str], wanted: Requirement) -> list[str]:
        """A dev file may pin an old version to test against. It stands for the product's only if no other is known."""
        if self._dev_pins.isdisjoint(keys):
            return keys
        others = [key for key in keys if key not in self._dev_pins or self.installed(self._graph[key])]
        copies = self._builder.environment.by_name.get(wanted.name, ())
        return others if others or any(wanted.admits(copy.version) for copy in copies) else keys

    def _keys_of(self, name: str) -> list[str]:
        """If a release is installed under the name, a folder that only a dev list names is left out."""
        keys, environment = self._builder.by_name.get(name, []), self._builder.environment
        if self._dev_folders.isdisjoint(keys) or all(
            map(environment.is_from_a_folder, environment.by_name.get(name, ()))
        ):
            return keys
        return [key for key in keys if key not in self._dev_folders]

    def _unlocked(self, wanted: Requirement, file: str) -> str:
        environment, name = self._builder.environment, wanted.name
        copies = (copy for copy in environment.by_name.get(name, ()) if wanted.admits(copy.version))
        version = next((copy.version for copy in copies), wanted.pinned)
        entry = Entry(
            name, version, file, locked=False, unpublished=wanted.url is not None, commit=commit_in(wanted.url)
        )
        entry.index = self._list_sources
        return self._builder.add(f"unlocked:{name}@{version}#{entry.commit}", entry)

    def follow(self) -> None:
        """Add the requirements of each new entry, until there is none."""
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
        is_unknown = source not in builder.closed and (project.computed or not (is_member or project.exists))
        copies = builder.environment.by_name.get(entry.name, []) if is_unknown else []
        if is_member and extra is None:
            for group, requirements in project.groups.items():
                self._require(project, source, requirements, project.group_scope(group))
            built = [name for copy in copies[:1] for text in copy.requires() for _, name in markers.selections(text)]
            extras = dict.fromkeys([*project.extras, *built])
            entry.edges += [Edge(builder.extra(key, name), builder.extra_scope(name)) for name in extras]
        if copies:
            self._follow_metadata(Entry(entry.name, copies[0].version, entry.file), source, extra)
        elif is_unknown and extra is None and project.computed and not (is_member and self._is_listed):
            gap = self._graph.wanted(f"what {project.file} requires", None, project.file)
            self._graph[gap].remedy = builder.site.command("pip install --editable .")
            entry.edges.append(Edge(gap))

    def _require(self, project: Project, source: str, requirements: list[Requirement], scope: Scope) -> None:
        """Add the edges that the lockfiles lack."""
        builder = self._builder
        linked: dict[str, list[str]] = {}
        for edge in self._graph[source].edges:
            if edge.scope in (scope, "runtime"):
                linked.setdefault(self._graph[edge.target].name, []).append(edge.target)
        for wanted in requirements:
            fitting = [key for key in linked.get(wanted.name, ()) if self._fits(wanted, self._graph[key])]
            if not (fitting and set(wanted.extras) <= {builder.extra_names.get(key) for key in fitting}):
                for key in self.find(wanted, project.file, scope, project.folder):
                    builder.connect(source, key, wanted, scope)

    def _fits(self, wanted: Requirement, entry: Entry) -> bool:
        if entry.folder is not None or wanted.name in self._overridden:
            return True
        commit = commit_in(wanted.url)
        return wanted.admits(entry.version) and (commit is None or (entry.commit or "").startswith(commit))

    def _requires(self, entry: Entry) -> Sequence[str]:
        copy = self.installed(entry)
        record = None if copy else self._builder.site.recorded("python", [entry])
        return copy.requires() if copy else record.requires if record else ()

    def requirements_of(self, entry: Entry, extra: str | None) -> list[Requirement]:
        found = []
        for text in self._requires(entry):
            # pip passes over what it cannot parse in old metadata.
            with suppress(ValueError):
                wanted = parse_requirement(text)
                always = not markers.selections(wanted.marker) or markers.can_hold(wanted.marker)
                if always if extra is None else not always and markers.can_hold(wanted.marker, [("extras", extra)]):
                    found.append(wanted)
        return found

    def _follow_metadata(self, entry: Entry, source: str, extra: str | None) -> None:
        builder = self._builder
        # A lockfile, or a list with hashes, has every package that gets installed.
        may_need_more = not (entry.locked or self.installed(entry) or any(one.checksum for one in entry.archives))
        if may_need_more and extra is None and UNKNOWN_REQUIREMENTS in self._requires(entry):
            gap = self._graph.wanted(f"what {entry.name} requires", None, entry.file)
            self._graph[gap].remedy = builder.site.command(f"pip install {entry.name}=={entry.version}")
            self._graph[source].edges.append(Edge(gap))
        for wanted in self.requirements_of(entry, extra):
            keys = self._keys_of(wanted.name)
            keys = (
                keys if source in self._dev_pins and not self.installed(entry) else self._without_dev_pins(keys, wanted)
            )
            # The pinned version is installed even if it is outside the range that this package asks for.
            near = [key for key in keys if self._graph[key].floor == entry.floor] or keys
            if len(near) > 1:
                near = [key for key in near if self._graph[key].file == entry.file] or near
            if not near and (builder.holds(wanted.marker) or not self._has_lockfile) and not entry.stray:
                is_installed = wanted.name in builder.environment.by_name
                near = [self._unlocked(wanted._replace(specifier="", url=None) if is_installed else wanted, entry.file)]
            for key in near:
                builder.connect(source, key, wanted)


def _is_version(entry: Entry, version: str) -> bool:
    return entry.folder is None and entry.version is not None and same_python_version(entry.version, version)
