"""What git tracks, read from its index, so that a verdict does not depend on whether `git` can be run."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files import watching
from licencegate.files.disk import DiskTree
from licencegate.files.tree import Tree, resolve

_DISK = DiskTree("")
_STAT_BYTES = 40
_EXTENDED, _SKIP_WORK_TREE = 0x4000, 0x4000
_LARGEST = 1024 * limits.MEBIBYTE


def depth_in_work_tree(root: str) -> int:
    """How many folders below the top of its git work tree a folder is; 0 outside any."""
    names = root.rstrip("/").split("/")
    tops = (depth for depth in range(len(names)) if os.path.exists("/".join([*names[: len(names) - depth], ".git"])))
    return next(tops, 0)


class GitIndex:
    """Paths are from `root`, which may be below the top of the work tree. Outside git nothing is tracked."""

    def __init__(self, root: str) -> None:
        self._root = root

    @cached_property
    def files(self) -> dict[str, bool]:
        """Each tracked path, with whether a sparse checkout leaves it out. A folder left out whole ends in `/`."""
        names = self._root.split("/")
        depth = len(names) - depth_in_work_tree(self._root)
        top, prefix = "/".join(names[:depth]), "".join(f"{name}/" for name in names[depth:])
        # In a submodule or a second work tree, `.git` is a file that names the real folder.
        pointer = b"" if os.path.isdir(f"{top}/.git") else _DISK.read(f"{top}/.git") or b""
        git = resolve(top, os.fsdecode(pointer).removeprefix("gitdir:").strip() or ".git")
        # Every git command changes that folder, so only the index files in it count as something that the scan saw.
        with watching.watching():
            names = _DISK.listing(git).files
        settings = _DISK.read(resolve(git, os.fsdecode(_DISK.read(f"{git}/commondir") or b".").strip()) + "/config")
        hash_bytes = 32 if re.search(rb"(?i)objectformat\s*=\s*sha256", settings or b"") else 20
        found: dict[str, bool] = {}
        for name in (*(name for name in names if name.startswith("sharedindex.")), "index"):
            try:
                index = _DISK.read(f"{git}/{name}", _LARGEST)
                found |= dict(() if index is None else _entries(index, hash_bytes))
            except (ValueError, IndexError):
                raise GateError(f"git's index {git}/{name} is damaged, so what git tracks is not known") from None
        return {path[len(prefix) :]: is_left_out for path, is_left_out in found.items() if path.startswith(prefix)}

    def tracks(self, path: str) -> bool:
        """Also for a path above `root`. A file in a submodule is tracked if the submodule is."""
        top = resolve(self._root, "../" * depth_in_work_tree(self._root))
        files = self.files if top == self._root else GitIndex(top).files
        names = resolve(self._root, path).removeprefix(f"{top}/").split("/")
        return any("/".join(names[:count]) in files for count in range(1, len(names) + 1))

    @cached_property
    def folders(self) -> set[str]:
        """Those that hold a tracked file, at any depth."""
        found = {path.rpartition("/")[0] for path in self.files}
        for folder in list(found):
            while (folder := folder.rpartition("/")[0]) not in found:
                found.add(folder)
        return found


def index_of(tree: Tree) -> GitIndex | None:
    """None for a tree in which everything counts as tracked, such as a git revision."""
    return GitIndex(tree.root) if isinstance(tree, DiskTree) else None


def _entries(index: bytes, hash_bytes: int) -> Iterator[tuple[str, bool]]:
    """The layout is in git's manual page gitformat-index."""
    version, count = int.from_bytes(index[4:8]), int.from_bytes(index[8:12])
    if index[:4] != b"DIRC" or version not in (2, 3, 4):
        raise ValueError
    at, path = 12, b""
    for _ in range(count):
        start, at = at, at + _STAT_BYTES + hash_bytes + 2
        is_left_out = False
        if int.from_bytes(index[at - 2 : at]) & _EXTENDED:
            is_left_out, at = bool(int.from_bytes(index[at : at + 2]) & _SKIP_WORK_TREE), at + 2
        shared = b""
        if version == 4:
            # A path begins with how many bytes to drop from the end of the path before it.
            dropped = index[at] & 0x7F
            while index[at] & 0x80:
                at += 1
                dropped = (dropped + 1) << 7 | index[at] & 0x7F
            shared, at = path[: len(path) - dropped], at + 1
        end = index.index(b"\0", at)
        path = shared + index[at:end]
        at = end + 1 if version == 4 else start + (end - start + 8) // 8 * 8
        yield os.fsdecode(path), is_left_out
