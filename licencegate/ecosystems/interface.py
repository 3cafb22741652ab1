"""What the scan gives an ecosystem, and what it gets back."""

import os
import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from licencegate.ecosystems.graph import Entry, Graph
from licencegate.ecosystems.walk import Item, only_through
from licencegate.errors import GateError
from licencegate.evidence.forks import Origins
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.records import Record, Records
from licencegate.files.git_index import depth_in_work_tree
from licencegate.files.parsing import load_json, load_toml
from licencegate.files.tree import Listing, Place, Tree, join, leads_out
from licencegate.host import Host
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Declaration, Dossier, Inspection
from licencegate.licences.expression import Expression
from licencegate.model import Offer


class Rest(NamedTuple):
    """What is left of a repository once its components are known, and the means to look into it."""

    files: Callable[[], list[str]]
    projects: Collection[str]
    """The folders of its components and their members, and of the projects that are not read."""
    denies: Callable[[Expression], bool]
    reading_of: ReadingOf
    inspect: Callable[[Sequence[PackageFiles], Expression | None], list[Inspection]]
    """Takes the licence that is no finding."""
    prepare: Callable[[Iterable[bytes]], None] = lambda texts: None
    """Reads many texts at once, ahead of `reading_of`."""
    programs: Collection[str] | None = None
    """Where the files are a built product and no repository, those of them that are compiled."""
    homes: Collection[str] = ()
    """The folders that such a product runs in or from."""


class Loose(NamedTuple):
    """The files of a built product that no installed package owns."""

    tree: Tree
    paths: Sequence[str]
    programs: Sequence[Place]
    command: str
    """What the product runs."""
    working_folder: str


@dataclass(frozen=True, slots=True)
class Site:
    """One folder to survey."""

    tree: Tree
    """The repository: on disk, or at a git revision."""
    disk: Tree
    """The repository as it is now, where things are installed. An absolute path is one on the same machine."""
    folder: str
    host: Host
    records: Records
    dev_extras: tuple[str, ...] = ()
    extras: tuple[str, ...] = ("*",)
    features: tuple[str, ...] = ("*",)
    """Names or globs of the project's own extras, and features, that ship."""
    excluded: frozenset[str] = frozenset()
    """The files and folders below this one that the policy leaves out."""
    searched: Mapping[str, Listing] = field(default_factory=dict, compare=False)
    """The folders that discovery entered, which are the repository's own."""
    python: str | None = None
    """The environment that `--python` or the policy names, as an absolute path."""
    reports_strays: bool = True
    """False where another component reports what that environment holds and nothing requires."""
    sbom: str | None = None
    """The document that the component's `sbom` key names, from the top of the repository."""
    identify: Callable[[str, str], tuple[str, str]] = lambda purl_type, name: (purl_type, name)
    """From a purl's type and a package's name to its ecosystem, and the name as that ecosystem spells it."""
    downloads: str | None = None
    """While `fetch` runs, the temporary folder in which its fetchers may keep what they download."""
    rest: Rest | None = None
    shared: dict[Any, Any] = field(default_factory=dict)
    """Work that the sites of one scan need not repeat."""

    @property
    def is_work_tree(self) -> bool:
        """False for an earlier revision. What is installed today does not show what that revision needed."""
        return self.tree is self.disk

    @property
    def work_tree(self) -> str:
        """The top of the git work tree, as a path from the scanned folder, such as "../.."."""
        return "/".join([".."] * depth_in_work_tree(self.disk.root))

    def listing(self) -> Listing:
        """Its folder, without the files that the policy leaves out."""
        listing = self.tree.listing(self.folder)
        return listing._replace(files=[name for name in listing.files if join(self.folder, name) not in self.excluded])

    def without(self, names: Iterable[str]) -> "Site":
        """With these files of its folder left out."""
        return replace(self, excluded=self.excluded.union(join(self.folder, name) for name in names))

    def is_excluded(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{one}/") for one in self.excluded)

    def upwards(self) -> list[str]:
        """Its folder and each above it, up to the root of the disk. Tools look there for their settings."""
        folders = [os.path.normpath(os.path.join(self.disk.root, self.folder))]
        while (above := os.path.dirname(folders[-1])) != folders[-1]:
            folders.append(above)
        return list(map(self.relative, folders))

    def listed(self, path: str) -> bytes:
        """The content of a file that is known to be in its folder."""
        content = self.tree.read(path)
        if content is None:
            raise GateError(f"{path} is a link to a file that is not there")
        return content

    def json(self, path: str) -> dict[str, Any]:
        content = self.tree.read(path)
        return {} if content is None else load_json(content, path)

    def toml(self, path: str) -> dict[str, Any]:
        return load_toml(self.tree.read(path) or b"", path)

    def recorded(self, ecosystem: str, entries: list[Entry]) -> Record | None:
        """What `fetch` recorded for the package that these entries lock."""
        name, version = entries[0].name, entries[0].version
        if not self.records.find(ecosystem, name, version, ()) or any(entry.unpublished for entry in entries):
            return None
        checksums = {archive.checksum for entry in entries for archive in entry.archives if archive.checksum}
        return self.records.find(ecosystem, name, version, checksums)

    def inside(self, absolute: str) -> str | None:
        """A path on disk as a path from the top of the repository; None if it is outside."""
        path = self.relative(absolute)
        return None if leads_out(path) else path

    def relative(self, absolute: str) -> str:
        if absolute.startswith(f"{self.disk.root}/") and ".." not in absolute:
            return absolute[len(self.disk.root) + 1 :].rstrip("/")
        try:
            path = os.path.relpath(absolute, self.disk.root or "/").replace(os.sep, "/")
        except ValueError:
            return absolute
        return "" if path == "." else path

    def command(self, command: str) -> str:
        """A command that has to run in this folder."""
        return f"cd {shlex.quote(self.folder)} && {command}" if self.folder else command


class Survey(ABC):
    """One component's graph, and the way to each package's evidence."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.graph = Graph()
        self.places: list[str] = []
        self.warnings: list[str] = []
        self.unread: list[tuple[str, str]] = []
        """The files that list dependencies and were not read, each with the reason."""
        self.is_component = True
        """False where the files that marked the folder turn out to describe no project."""
        self.covers: set[str] = set()
        """The members of its workspace whose files it has read in full. They are no components of their own."""
        self.stands_for: set[tuple[str, str]] = set()
        """The folder and ecosystem of each project that is not read, since this component speaks for it."""
        self.choices: dict[str, set[str]] = {}
        """For a policy key that chooses among the project's own names, such as `extras`, those names."""
        self.optional: dict[str, Offer] = {}
        """The entries of the graph that a policy key can leave out, such as an extra or a requirements file."""
        self.vendored: set[str] = set()
        """The folders in which its package manager keeps copies of packages, beside any that are among `places`."""
        self.held: set[str] = set()
        """In a built product, the files that it speaks for, beside those in its packages' dossiers."""
        self.environment: str | None = None
        """Where its packages are installed, if other components may be installed there too."""

    @cached_property
    def origins(self) -> Origins:
        members = {entry.folder for _, entry in self.graph.members() if entry.folder is not None}
        return Origins(self.site.tree, self.site.folder, self.site.work_tree, members)

    @cached_property
    def _through_optional(self) -> dict[str, list[str]]:
        return only_through(self.graph, self.optional)

    def offers(self, item: Item) -> list[Offer]:
        """What a policy could leave out to be rid of a package; nothing if the project needs it in any case."""
        ways = [self._through_optional.get(key) for key, scope in item.scopes.items() if scope == "runtime"]
        return [self.optional[key] for keys in ways for key in keys or ()] if all(ways) else []

    def settle_folders(self, declared: Callable[[str], Sequence[Declaration]]) -> None:
        """Source folders are first-party, but for forks and absent ones. `declared` gives a folder's declarations."""
        is_ours: dict[str, bool] = {}
        for entry in self.graph.values():
            if entry.kind == "package" and (folder := entry.folder) is not None:
                if folder not in is_ours:
                    is_absent = self.origins.is_absent(folder)
                    own = declared(self.site.folder)
                    is_ours[folder] = not (is_absent or self.origins.is_fork(folder, declared(folder), own))
                if is_ours[folder]:
                    entry.kind = "local"
                else:
                    # A fork's own files are its evidence, so it is missing only if they are absent.
                    entry.remedy = f"git submodule update --init, or restore the folder {folder}"

    def why_missing(self, item: Item) -> str | None:
        """Only where there is more to say than that it has no evidence here."""
        folder = item.first.folder
        is_absent = folder is not None and self.origins.is_absent(folder)
        return f"its folder {folder} is absent or empty" if is_absent else None

    def features(self, item: Item) -> Collection[str] | None:
        """Those that the package is built with, spelt as its inspection spells them. None if any may be on."""
        return None

    def purl(self, item: Item) -> str | None:
        """Only for a package whose purl does not follow from its ecosystem, name and version."""
        return None

    @abstractmethod
    def evidence(self, item: Item) -> list[Dossier]:
        """A dossier for each copy of the package; none if there is no evidence here."""

    def own_evidence(self, item: Item) -> list[Dossier]:
        """Enough for the licence of a package that is not judged. It may leave out what is in the subfolders."""
        return self.evidence(item)

    @abstractmethod
    def is_on_disk(self, item: Item) -> bool:
        """Whether its own files are here, and not just a lockfile's word or a record of them."""

    @abstractmethod
    def remedy(self, item: Item) -> str:
        """The command that puts a missing package's evidence here."""
