"""A tree whose names are all known at the start, as those of an archive or a commit are."""

import os
import sys
from abc import abstractmethod
from collections.abc import Collection, Iterable
from contextlib import closing
from functools import cached_property

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.tree import Listing, Opened, Tree, join

_LONGEST_LINK = 4096


class IndexedTree(Tree):
    def __init__(self, files: Collection[str], links: Iterable[str] = (), folders: Iterable[str] = ()) -> None:
        """`links` are among `files`, and each holds its target. Only an empty folder has to be in `folders`."""
        self.files = files
        self.folders = list(folders)
        self.links: dict[str, str | None] = dict.fromkeys(links)

    @cached_property
    def _listings(self) -> dict[str, Listing]:
        """Made late, since an image's layer is never listed by itself."""
        found = {"": Listing([], [])}
        for path in sorted(self.files):
            folder, _, name = path.rpartition("/")
            _folder(found, folder).files.append(sys.intern(name))
        for path in self.folders:
            _folder(found, path)
        for listing in found.values():
            listing.folders.sort()
        return found

    @abstractmethod
    def _open(self, path: str) -> Opened:
        """One of its files, and for a link the link itself."""

    def listing(self, folder: str = "") -> Listing:
        folder = folder if folder in self._listings else self.real(folder)
        files, folders, _ = self._listings.get(folder) or Listing([], [])
        links = {name for name in files if join(folder, name) in self.links} if self.links else ()
        if to_folders := {name for name in links if self.real(join(folder, name)) in self._listings}:
            return Listing([name for name in files if name not in to_folders], sorted({*folders, *to_folders}), links)
        return Listing(files, folders, links)

    def open(self, path: str) -> Opened | None:
        path = path if path in self.files and path not in self.links else self.real(path)
        return self._open(path) if path in self.files and path not in self.links else None

    def target(self, path: str) -> str | None:
        if path in self.links and self.links[path] is None:
            with closing(self._open(path)) as link:
                self.links[path] = os.fsdecode(link.read(0, min(link.size, _LONGEST_LINK)))
        return self.links.get(path)


def _folder(listings: dict[str, Listing], path: str) -> Listing:
    if path not in listings:
        if path.count("/") >= limits.NESTING:
            raise GateError(f"{path[:80]} is nested more than {limits.NESTING} folders deep")
        parent, _, name = path.rpartition("/")
        _folder(listings, parent).folders.append(name)
        listings[path] = Listing([], [])
    return listings[path]
