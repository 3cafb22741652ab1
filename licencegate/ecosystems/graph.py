"""What every lockfile reader produces: entries and edges."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.addresses import name_for
from licencegate.licences.dossier import Declaration
from licencegate.model import Layer, Scope

Release = tuple[str, str | None, str]
"""The name, version and ecosystem. Entries that share them are one package."""


class Edge(NamedTuple):
    target: str
    scope: Scope = "runtime"
    """An edge of any other scope is followed only from a member: a dependency's dev tools are not installed."""
    here: bool = True
    """False when it is only for another platform or Python version."""


class PinnedFile(NamedTuple):
    """A file that a lockfile pins. `fetch` downloads it, and a recorded entry must match its checksum."""

    url: str | None
    checksum: str | None
    file: str = ""


@dataclass(slots=True)
class Entry:
    """A node. Several can share a name and version: install paths, Python extras, the packages of a Go module."""

    name: str
    version: str | None
    file: str
    """The lockfile or manifest that it comes from."""
    kind: Literal["package", "member", "local"] = "package"
    """The walk starts at members. Neither they nor the first-party `local` folders are reported."""
    folder: str | None = None
    """For source code in a folder: its path from the top of the repository."""
    edges: list[Edge] = field(default_factory=list)
    locked: bool = True
    """It is reported even if no edge reaches it."""
    floor: Scope | None = None
    """The scope that the lockfile gives it. The walk may widen it, and never narrows it."""
    here: bool = True
    stray: bool = False
    declarations: tuple[Declaration, ...] = ()
    archives: Iterable[PinnedFile] = ()
    index: tuple[Any, ...] = ()
    """Where its package manager looks for it, in the form that its ecosystem's fetcher takes."""
    unpublished: bool = False
    """It comes from git or the like, so a registry's release of this version says nothing about it."""
    commit: str | None = None
    """The git commit that it is pinned to. An installed copy of another commit is no evidence for it."""
    features: frozenset[str] | None = None
    """Those that are on where it is built into the product. None where that is not known, so that all count."""
    imported_by: str | None = None
    """For one that is listed as dev, a file of the project's that imports it into the product."""
    remedy: str | None = None
    layer: Layer | None = None
    source_package: str | None = None
    ecosystem: str = ""
    """Only where it is not the component's, as in an SBOM."""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name and isinstance(self.version, str | None)):
            raise TypeError("a package has no name, or a version that is not a string")
        if self.version and "://" in self.version:
            self.version = name_for(self.version)

    @property
    def release(self) -> Release:
        return self.name, self.version, self.ecosystem

    @property
    def first_party(self) -> bool:
        return self.kind in ("member", "local")


class Graph(dict[str, Entry]):
    """Entries by a key of the reader's choosing."""

    def __setitem__(self, key: str, entry: Entry) -> None:
        if len(self) >= limits.ENTRIES:
            raise too_many(entry.file)
        super().__setitem__(key, entry)

    def members(self) -> Iterator[tuple[str, Entry]]:
        return ((key, entry) for key, entry in self.items() if entry.kind == "member")

    def wanted(self, name: str, version: str | None, file: str) -> str:
        """The key of a package that something needs and no lockfile has."""
        key = f"wanted:{name}@{version}"
        if key not in self:
            self[key] = Entry(name, version, file, locked=False)
        return key


def too_many(file: str) -> GateError:
    return GateError(f"{file} brings its component past the limit of {limits.ENTRIES:,} entries")


def project_key(folder: str) -> str:
    return f"project:{folder}"
