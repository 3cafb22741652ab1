"""A folder on the disk as a machine of its own: as in an archive, no link leads out of it."""

import os
from collections.abc import Sequence

from licencegate.files.disk import DiskTree
from licencegate.files.indexed import IndexedTree
from licencegate.files.tree import Opened, Statuses, join

_OF_THE_KERNEL = ("proc", "sys", "dev")


class RootedTree(IndexedTree):
    def __init__(self, root: str) -> None:
        self._disk = DiskTree(root)
        self.closed: dict[str, str] = {}
        """The folders that could not be listed, each with the reason."""
        files, links, folders = set(), [], [""]
        for folder in folders:
            for entry in self._entries(folder):
                path = join(folder, entry.name)
                if entry.is_symlink():
                    links.append(path)
                elif entry.is_file():
                    files.add(path)
                elif entry.is_dir() and path not in _OF_THE_KERNEL:
                    folders.append(path)
        super().__init__(files.union(links), links, folders[1:])

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(f"{self._disk.root}/{folder}"))
        except OSError as error:
            self.closed[folder] = error.strerror or ""
            return []

    def _open(self, path: str) -> Opened:
        if path in self.links:
            return Opened.of(os.fsencode(self._disk.target(path) or ""))
        return self._disk.open(path) or Opened.of(b"")

    def describe(self, path: str) -> str:
        return self._disk.describe(path.lstrip("/"))

    def stamp(self, folder: str, names: Sequence[str], started: float, statuses: Statuses | None = None) -> str:
        return self._disk.stamp(folder, names, started)
