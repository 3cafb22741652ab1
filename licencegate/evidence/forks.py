"""Telling a folder of the repository's own code from a copy of somebody else's."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from licencegate import limits
from licencegate.evidence import file_names
from licencegate.evidence.collector import Collector
from licencegate.files.parsing import text_of
from licencegate.files.tree import Tree, join, leads_out, resolve
from licencegate.licences import categories, kinship, spdx
from licencegate.licences.declarations import meaning
from licencegate.licences.dossier import Declaration, Dossier, Reading
from licencegate.licences.expression import Expression, parse, terms

_INSTALLED = file_names.folders("installed")
_LEFTOVERS = file_names.folders("installed", "absent")
_UNDEMANDING = ("public-domain", "permissive", "unknown")


class Origins:
    """Whose code is in the folders that one component names by path. All paths are from the scanned folder."""

    def __init__(self, tree: Tree, component: str, work_tree: str, members: Collection[str] = ()) -> None:
        self._tree = tree
        self._work_tree = work_tree
        self._members = members
        self._above = list(self._upwards(component))
        """The component's folder and those that hold it. Their licence files are the repository's."""

    def is_absent(self, folder: str) -> bool:
        """Whether it holds no code, as when a submodule is not checked out."""
        files, folders, _ = self._tree.listing(folder)
        filled = (name for name in folders if any(self._tree.listing(join(folder, name))[:2]))
        names = chain((name for name in files if file_names.role_of(name) != "readme"), filled)
        return all(name.startswith(".") or name in _LEFTOVERS for name in names)

    def is_fork(self, folder: str, declared: Sequence[Declaration] = (), own: Sequence[Declaration] = ()) -> bool:
        """`declared` is what the folder's manifest says of its licence, and `own` what the component's says."""
        if folder in self._members or folder in self._above:
            return False
        if self.is_outside(folder) or not _INSTALLED.isdisjoint(folder.split("/")):
            return True
        holder = self.licensed(folder)
        if holder is not None:
            return not set(map(_folded, self._texts(holder))) <= set(map(_folded, self._own_texts))
        collector = Collector(self._tree.at(folder))
        collector.follow_pointers(declared)
        pointed_to = (Declaration("field", text_of(one.content), one.source) for one in collector.dossier().documents)
        return self._demands_more([*declared, *pointed_to], own)

    def with_licence_above(self, dossier: Dossier, folder: str) -> Dossier:
        """A part of a fork that has no licence file is under the nearest one above it."""
        holder = self.licensed(folder)
        if holder is None or holder == folder:
            return dossier
        collector = Collector(self._tree.at(holder))
        collector.add_top(declared=bool(dossier.declarations))
        above = collector.dossier()
        return dossier._replace(documents=above.documents + dossier.documents, faults=above.faults + dossier.faults)

    def is_outside(self, folder: str) -> bool:
        is_absolute = leads_out(folder) and not folder.startswith("..")
        return is_absolute or folder.split("/").count("..") > self._work_tree.count("..")

    def _upwards(self, folder: str) -> Iterator[str]:
        """The folder and those that hold it, up to the top of the work tree."""
        while not self.is_outside(folder):
            yield folder
            folder = resolve(folder, "..")

    def licensed(self, folder: str) -> str | None:
        """The nearest folder with a licence file, from this one up to the repository's own folders."""
        for holder in self._upwards(folder):
            if holder in self._members or holder in self._above:
                break
            if self._texts(holder):
                return holder
        return None

    def _texts(self, folder: str, *, only_own: bool = False) -> list[bytes]:
        """Beside a licence file, `LICENSES/` also holds other people's texts, which `only_own` leaves out."""
        listing = self._tree.listing(folder)
        paths = [name for name in listing.files if file_names.role_of(name) == "own"]
        for name in () if only_own and paths else filter(file_names.is_licence_folder, listing.folders):
            inner = self._tree.listing(join(folder, name)).files
            paths += [f"{name}/{file}" for file in inner if file_names.role_in_licence_folder(file)]
        return [self._tree.read(join(folder, path), limits.LICENCE_FILE_BYTES) or b"" for path in paths]

    @cached_property
    def _own_texts(self) -> list[bytes]:
        return [text for folder in self._above for text in self._texts(folder, only_own=True)]

    def _demands_more(self, declared: Sequence[Declaration], own: Sequence[Declaration]) -> bool:
        """Whether it declares copyleft or closed terms that the repository is not under.

        A permissive or private declaration shows nothing, since templates put one into first-party manifests.
        """
        theirs = [
            licence
            for licence in _licences(meaning(one, _reading) for one in declared)
            if licence != spdx.PROPRIETARY and categories.of_licence(licence) not in _UNDEMANDING
        ]
        if not theirs:
            return False
        in_files = (parse(reading.licence) for reading in map(_reading, self._own_texts) if reading.licence)
        ours = _licences([*(meaning(one, _reading) for one in own), *in_files])
        return not all(any(kinship.supports(mine, licence) for mine in ours) for licence in theirs)


def _reading(content: bytes) -> Reading:
    # Few repositories need it, and the reader takes 50 ms to import.
    from licencegate.licences.texts import read_texts

    return read_texts([text_of(content)])[0]


def _licences(expressions: Iterable[Expression | None]) -> list[str]:
    return [term.licence for expression in expressions if expression for term in terms(expression)]


def _folded(content: bytes) -> str:
    """Without spacing, letter case or years, in which copies of one file drift apart."""
    return re.sub(r"\W+|\b(?:19|20)\d\d\b", "", text_of(content).lower())
