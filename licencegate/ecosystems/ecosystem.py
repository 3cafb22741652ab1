"""What the rest of the gate knows about an ecosystem. Each ecosystem's folder has one subclass, in `plugin.py`."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias
from urllib.parse import quote

from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.interface import Loose, Site, Survey
from licencegate.ecosystems.witness import Witness
from licencegate.files.tree import Listing, Tree
from licencegate.host import Host
from licencegate.licences.dossier import Document
from licencegate.model import Package

if TYPE_CHECKING:
    from licencegate.ecosystems.fetcher import Fetcher

FetcherClass: TypeAlias = "type[Fetcher]"
Mark = Literal["lockfile", "manifest", "unsupported"]


class Runtime(NamedTuple):
    """Code that a toolchain puts into every program."""

    name: str
    purl_name: str
    licence: str
    url: str
    texts: tuple[Document, ...]


class Ecosystem:
    """Every run loads every plug-in, so a subclass imports its survey and its fetcher only when asked for them."""

    name = title = purl_type = ""
    markers: tuple[tuple[Mark, str], ...] = ()
    """Patterns for the names of the files that make a folder a component."""
    install_folders: tuple[str, ...] = ()
    """Folders that hold other people's packages. Discovery does not enter them."""
    links_statically = False
    """Its dependencies are compiled into the product, so the LGPL on shipped code binds all of it."""
    guesses_platforms = False
    """Where its lockfile names no platforms, it takes any optional package to be possibly another platform's."""
    goes_first = False
    """Much of its work is a survey, which the cores cannot share. One that came last would leave them idle."""
    takes_the_rest = False
    """Its one component is at the top, and is surveyed last, for what no other accounts for. Its names are paths."""
    configured_by: str | None = None
    """A policy key that makes a component's folder one of its components, with no marker file."""
    file_kind: str | None = None
    """The kind of single file that can be judged in place of a folder, if there is one."""
    databases: tuple[str, ...] = ()
    """For the system of an image, the folders in which its package managers keep their records."""

    def survey(self, site: Site) -> Survey:
        raise NotImplementedError

    def survey_file(self, site: Site, path: str) -> Survey:
        """Required where there is a `file_kind`."""
        raise NotImplementedError

    def installs(self, tree: Tree, paths: Sequence[str]) -> Iterable[tuple[str, str]]:
        """Among a built product's files, each that shows an installed package, after the folder to survey for it."""
        return ()

    def survey_installed(self, site: Site) -> Survey:
        """Of such a folder. Only the packages that are on disk will count."""
        return self.survey(site)

    def survey_built(self, site: Site, loose: Loose) -> Iterable[tuple[str, Survey]]:
        """Of each program or archive in a built product that records its packages, after its path."""
        return ()

    def unaccounted(self, tree: Tree, paths: Sequence[str]) -> Iterable[tuple[str, str]]:
        """Among a built product's files that no package owns, one of each that looks like a package, with why."""
        return ()

    def fetcher(self) -> "FetcherClass | None":
        return None

    def witness(self, site: Site) -> Witness | None:
        return None

    def is_its_file(self, start: bytes) -> bool:
        """Whether a file that begins like this is of its `file_kind`."""
        return False

    def further_mark(self, tree: Tree, folder: str, listing: Listing) -> Mark | None:
        """What marks a component besides one file's name, such as a folder of installed packages."""
        return None

    def installed_in(self, listing: Listing) -> Collection[str]:
        """If the folder is an environment, those of its subfolders that an installer fills."""
        return ()

    def copied_into(self, tree: Tree, vendor: str, beside: Listing) -> Collection[str]:
        """The folders of the packages that its package manager lists in a vendor folder."""
        return ()

    def is_vendored(self, listing: Listing) -> bool:
        """Whether the folder is one package that its package manager copied into the repository."""
        return False

    def settle(self, tree: Tree, found: dict[str, bool]) -> dict[str, bool]:
        """The last word on its candidates: each folder, with whether it stands alone."""
        return found

    def normalise(self, name: str) -> str:
        """A package's name as the report spells it."""
        return name

    def same_version(self, one: str, other: str) -> bool:
        return one == other

    def purl(self, name: str, version: str | None) -> str:
        return purl(self.purl_type, name, version)

    def address(self, name: str) -> str | None:
        """A package's source, where its name says that."""
        return None

    def archives_in_use(self, archives: list[PinnedFile]) -> list[PinnedFile]:
        """Of those that a lockfile pins for one package, the ones that an SBOM describes."""
        return archives

    def runtime(self, host: Host) -> Runtime | None:
        return None

    def gap_in_base(self, path: str, absent: Sequence[Package]) -> str | None:
        """A warning for `diff`, if scopes cannot be compared while these packages of the base are not on disk."""
        return None


def purl(kind: str, name: str, version: str | None) -> str:
    return f"pkg:{kind}/{quote(name, errors='replace')}" + (
        f"@{quote(version, '', errors='replace')}" if version else ""
    )
