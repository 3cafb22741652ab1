"""A Python component: what its lockfiles hold, what its manifests require, and what is installed."""

import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from itertools import filterfalse
from typing import NamedTuple

from licencegate.ecosystems.ecosystem import purl
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.python import pipfile
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.conda import read_environment_file
from licencegate.ecosystems.python.distribution import Distribution
from licencegate.ecosystems.python.linking import Linker
from licencegate.ecosystems.python.lists import ENVIRONMENT_FILE, is_main_list, list_files, scope_of_name
from licencegate.ecosystems.python.locating import locate
from licencegate.ecosystems.python.manifests import read_project
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.project import Project
from licencegate.ecosystems.python.requirement import Requirement
from licencegate.ecosystems.python.requirements_file import Line, is_list, read_requirements
from licencegate.ecosystems.python.strays import TOOLS, add_conda, add_strays, conda_command, link_conda
from licencegate.ecosystems.walk import Item
from licencegate.evidence.collector import Collector
from licencegate.evidence.listing import PackageFiles
from licencegate.files.parsing import shape_of, text_of
from licencegate.files.tree import Listing, join, leads_out
from licencegate.licences.dossier import Declaration, Dossier
from licencegate.model import Offer, Scope


class Format(NamedTuple):
    file: str
    """A pattern for its name."""
    reader: str
    install: str


FORMATS = (
    Format(r"uv\.lock", "uv_lock", "uv sync --all-extras --all-packages"),
    Format(r"poetry\.lock", "poetry_lock", "poetry install --all-extras"),
    Format(r"pdm\.lock", "pdm_lock", "pdm install --group :all"),
    Format(r"pipfile\.lock", "pipfile", "pipenv install --dev"),
    Format(r"pylock.*\.toml", "pylock", "uv pip install --requirement {}"),
    Format(r".+\.py\.lock", "uv_lock", "licencegate fetch"),
)
_SURELY_PIPS = re.compile(r"requirements(?:/(?!readme))?[^/]*\.txt$", re.IGNORECASE)
"""A file with such a name is damaged if it cannot be read. Any other may be another tool's."""
_CONDA_LIST = re.compile(r"""dependencies["']?\s*+:(?:\s|#.*+)*+[-\[*&]""")
_NOT_SHIPPED = (".venv", "venv", ".tox", "node_modules")


class PythonSurvey(Survey):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        listing = site.listing()
        root = read_project(site, site.folder)
        environment, is_own = locate(site, root.name)
        self._builder = builder = Builder(site, self.graph, environment, root, is_own=is_own)
        self._commands: dict[str, str] = {}
        """For each lockfile and requirements file, what installs it."""
        self._included: set[str] = set()
        self._read_lockfiles(listing)
        self._has_lockfile = has_lockfile = bool(self._commands)
        lines = self._read_lists(listing)
        is_listed = any(scope == "runtime" and not line.requirement.url for line, scope in lines)
        self._linker = linker = Linker(builder, has_lockfile=has_lockfile, has_runtime_list=is_listed)
        conda_pins = self._read_conda_files(listing, lines)
        linker.add_lines(lines)
        self._read_pipfile(listing)
        # A project that has other lists and no conda environment is probably not installed from environment.yml.
        if not environment.conda and self._commands.keys() - conda_pins.keys():
            self._link_without_conda(conda_pins)
            conda_pins = {}
        linker.follow()
        if is_own and site.is_work_tree:
            add_strays(builder, linker)
        keys = add_conda(builder, everything=is_own and site.is_work_tree and site.reports_strays)
        for file, pins in conda_pins.items():
            link_conda(builder, keys, pins, linker.list_entry(file), scope_of_name(file))
        if root.has_pixi_table:
            self.unread.append((root.file, "its [tool.pixi] table is not read"))
        self.settle_folders(self._declared)
        self.is_component = bool(root.exists or self._commands or (is_own and not site.python) or len(self.graph) > 1)
        self.places = [*self._commands, *([root.file] if root.exists else []), environment.label]
        members = {entry.folder for _, entry in self.graph.members() if entry.folder}
        self.covers = set(filter(self._is_wholly_read, members - {site.folder}))
        self.environment = environment.root
        self._note_optional(root, {line.file for line, scope in lines if scope == "runtime"})

    def _note_optional(self, root: Project, lists: set[str]) -> None:
        extra_names = self._builder.extra_names
        edges = [
            edge for key, entry in self.graph.members() for edge in entry.edges if edge.target.startswith(f"{key}[")
        ]
        self.choices["extras"] = {extra_names[edge.target] for edge in edges}
        shipped = {edge.target: extra_names[edge.target] for edge in edges if edge.scope == "runtime"}
        self.optional = {key: Offer("extras", name, frozenset(shipped.values())) for key, name in shipped.items()}
        # A project's only list is not one to leave out, and nor is its main one.
        if root.exists or self._has_lockfile or len(lists) > 1:
            spare = sorted(file for file in lists - self._included if not is_main_list(file))
            self.optional |= {f"list:{file}": Offer("exclude", file) for file in spare if f"list:{file}" in self.graph}

    def offers(self, item: Item) -> list[Offer]:
        """The project may need a name, and yet not the version that one list pins beside the installed one."""
        lists = [
            self.optional.get(f"list:{file}") for key in item.entries for file in self._linker.pinned_by.get(key, ())
        ]
        is_other_version = self._builder.installed_version(item.name) and not self.is_on_disk(item)
        return list(filter(None, lists)) if is_other_version and lists and all(lists) else super().offers(item)

    def _is_wholly_read(self, member: str) -> bool:
        """Only a member's manifests are read. With a list or an environment of its own, it is a component too."""
        listing = self.site.tree.listing(member)
        lists = "|".join((ENVIRONMENT_FILE, "pipfile", r"\.?venv", *(row.file for row in FORMATS)))
        has_more = any(re.fullmatch(lists, name, re.IGNORECASE) for name in (*listing.files, *listing.folders))
        is_below = not leads_out(member) and f"{member}/".startswith(f"{self.site.folder}/".lstrip("/"))
        return is_below and not has_more and not list_files(self.site.tree, member, listing)

    def _read_lockfiles(self, listing: Listing) -> None:
        for row in FORMATS:
            for name in (name for name in listing.files if re.fullmatch(row.file, name, re.IGNORECASE)):
                file = join(self.site.folder, name)
                content = self.site.listed(file)
                read: Callable[[bytes, str, Builder], None] = import_module(f"{__package__}.{row.reader}").read
                with shape_of(file):
                    read(content, file, self._builder)
                self._commands[file] = row.install.format(shlex.quote(name))

    def _read_lists(self, listing: Listing) -> list[tuple[Line, Scope]]:
        """A line is as wide as the widest file that includes it."""
        site = self.site
        found: list[tuple[Line, Scope]] = []
        for file in filterfalse(site.is_excluded, list_files(site.tree, site.folder, listing)):
            if not _SURELY_PIPS.search(file) and not is_list(site.listed(file), file):
                self.unread.append((file, "it is named like a list of requirements, and is not in pip's format"))
                continue
            lines = read_requirements(site.tree, file)
            found += [(line, scope_of_name(file)) for line in lines]
            self._included.update(line.file for line in lines if line.file != file)
            command = "pip install --requirement " + shlex.quote(file.removeprefix(site.folder).lstrip("/"))
            self._commands = {line.file: command for line in lines} | self._commands | {file: command}
        return found

    def _read_conda_files(self, listing: Listing, lines: list[tuple[Line, Scope]]) -> dict[str, dict[str, str]]:
        """Add each file's `pip` list to the lines, and give its conda packages with their pins."""
        found = {}
        for name in (name for name in listing.files if re.fullmatch(ENVIRONMENT_FILE, name, re.IGNORECASE)):
            content = self.site.listed(file := join(self.site.folder, name))
            # Deployment settings have such names too, and may be templates that are not YAML.
            if _CONDA_LIST.search(text_of(content)):
                pins, texts = read_environment_file(content, file)
                listed = read_requirements(self.site.tree, file, "\n".join(texts))
                lines += [(line, scope_of_name(file)) for line in listed]
                if pins or texts:
                    found[file] = pins
                    self._commands[file] = conda_command(file)
        return found

    def _link_without_conda(self, files: dict[str, dict[str, str]]) -> None:
        """A conda package counts as the Python distribution of its name, if there is one. The rest are unread."""
        builder = self._builder
        listed = {one.name for project in builder.projects.values() for one in project.requires}
        for file, pins in files.items():
            names = [name for name in pins if name not in ("python", *TOOLS)]
            known = [n for n in names if n in listed or n in builder.by_name or n in builder.environment.by_name]
            for wanted in map(Requirement, known):
                for key in [] if wanted.name in listed else self._linker.find(wanted, file):
                    builder.connect(self._linker.list_entry(file), key, wanted, scope_of_name(file))
            if rest := [name for name in names if name not in known]:
                some = ", ".join(rest[:3]) + (", ..." if rest[3:] else "")
                self.unread.append((file, f"its conda packages ({some}) are judged only in a conda environment"))

    def _read_pipfile(self, listing: Listing) -> None:
        if name := listing.file("Pipfile"):
            file = join(self.site.folder, name)
            source = self._linker.list_entry(file)
            self._commands[file] = "pipenv install --dev"
            with shape_of(file):
                for wanted, scope in pipfile.requirements(self._builder, file):
                    for key in self._linker.find(wanted, file, scope):
                        self._builder.connect(source, key, wanted, scope)

    def own_evidence(self, item: Item) -> list[Dossier]:
        return self.evidence(item, with_parts=False)

    def evidence(self, item: Item, *, with_parts: bool = True) -> list[Dossier]:
        entry = item.first
        conda = self._builder.environment.conda
        if _is_conda(item):
            return [conda[python_name(item.name)].dossier]
        copies = [self._linker.installed(one) for one in item.entries.values()]
        copy = copies[0] if all(copies) else None
        if entry.folder is not None and not self.origins.is_absent(entry.folder):
            declared = self._builder.projects[entry.folder].declarations
            declared = declared or (copy.declarations if copy else ())
            collector = Collector(self.site.tree.at(entry.folder))
            collector.add_top(declared=bool(declared))
            collector.follow_pointers(declared)
            dossier = collector.dossier(
                declared, files=PackageFiles(collector.place, collector.walk(collector.listing(), _NOT_SHIPPED))
            )
            return [self.origins.with_licence_above(dossier, entry.folder)]
        # An absent folder outside the repository is often the build machine's, as in a freeze of a conda environment.
        if copy and (entry.folder is None or leads_out(entry.folder)):
            dossier = self._with_checkout(copy, copy.dossier(with_parts=with_parts))
            # Conda strips some distributions of their licence files, and keeps its own word for the licence.
            spare = (p.dossier.declarations for p in conda.values() if copy.info in p.distributions)
            return [dossier if dossier.declarations else dossier._replace(declarations=next(spare, ()))]
        record = self.site.recorded("python", list(item.entries.values()))
        return [record.cited()] if record else []

    def _declared(self, folder: str) -> tuple[Declaration, ...]:
        """In an image, where a folder may be anybody's, what was built from it speaks for a `setup.py`."""
        origins, site = self._builder.environment.source_folders.items(), self.site
        copies = (copy for copy, origin in origins if site.inside(origin) == folder)
        built = (copy.declarations for copy in copies if site.tree.layer_of(copy.source) is not None)
        return self._builder.projects[folder].declarations or next(built, ())

    def _with_checkout(self, copy: Distribution, dossier: Dossier) -> Dossier:
        """An editable install can leave its licence files at the top of its checkout, outside its metadata."""
        checkout = self._builder.environment.source_folders.get(copy)
        if checkout is None or any(document.role in ("own", "named") for document in dossier.documents):
            return dossier
        collector = Collector(self.site.disk.at(checkout, self.site.inside(checkout) or checkout.rpartition("/")[2]))
        collector.add_top(declared=bool(dossier.declarations))
        return dossier._replace(documents=(*collector.dossier().documents, *dossier.documents))

    def why_missing(self, item: Item) -> str | None:
        for entry in item.entries.values():
            if entry.commit and self._linker.installed(replace(entry, commit=None)):
                return f"the installed copy is not from the commit {entry.commit[:12]}"
        return super().why_missing(item)

    def purl(self, item: Item) -> str | None:
        return purl("conda", item.name, item.version) if _is_conda(item) else None

    def is_on_disk(self, item: Item) -> bool:
        is_local = _is_conda(item) or item.first.folder is not None
        return is_local or all(map(self._linker.installed, item.entries.values()))

    def remedy(self, item: Item) -> str:
        root, file = self._builder.projects[self.site.folder], item.first.file
        if file in self._commands:
            return self.site.command(self._commands[file])
        # A lockfile's tool installs the manifest too. A requirements file need not.
        is_the_projects = file == root.file and not self._has_lockfile
        if self._commands and not is_the_projects:
            return self.site.command(next(iter(self._commands.values())))
        return self.site.command(f"pip install {_installing(root, item.via[0] if item.via else item.name)}")


def _installing(project: Project, name: str) -> str:
    """pip's arguments for a project, with the extra or group that has this requirement if it is no plain one."""
    lists = {"--editable .": project.requires}
    lists |= {f"--editable {shlex.quote(f'.[{extra}]')}": found for extra, found in project.extras.items()}
    lists |= {f"--group {shlex.quote(group)}": found for group, found in project.groups.items()}
    return next((words for words, found in lists.items() if any(one.name == name for one in found)), "--editable .")


def _is_conda(item: Item) -> bool:
    return next(iter(item.entries)).startswith("conda:")
