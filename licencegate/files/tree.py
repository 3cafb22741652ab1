"""A folder that can be listed and read. Paths use `/`; the top is ""."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from licencegate import limits
from licencegate.errors import GateError

Statuses = list[tuple[int, ...] | None]
"""What a stamp is made of, for each of some files."""
DANGLING = "a link to a file that is not there"


class Listing(NamedTuple):
    files: list[str]
    folders: list[str]
    links: Collection[str] = ()
    """Those of the files and folders that are symbolic links."""

    def file(self, name: str) -> str | None:
        """The file of this name, in whatever letter case it was saved."""
        if name in self.files:
            return name
        return next((found for found in self.files if found.lower() == name.lower()), None)


class Opened(NamedTuple):
    """A file of any size, to be read a part at a time."""

    size: int
    read: Callable[[int, int], bytes]
    """Takes an offset and a size."""
    close: Callable[[], None] = lambda: None
    is_sequential: bool = False
    """Reading on is quick, and going back is slow."""

    @staticmethod
    def of(content: bytes) -> "Opened":
        return Opened(len(content), lambda at, size: content[at : at + size])

    def pieces(self, start: int = 0, size: int | None = None) -> Iterator[bytes]:
        end = self.size if size is None else start + size
        return (self.read(at, min(limits.MEBIBYTE, end - at)) for at in range(start, end, limits.MEBIBYTE))


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def resolve(folder: str, path: str) -> str:
    """A path that a file in `folder` names, as a path from the top."""
    path = path.replace("\\", "/")
    found = posixpath.normpath(posixpath.join(folder, path) if folder else path)
    return "" if found == "." else found


def leads_out(path: str) -> bool:
    """Whether a resolved path is outside the tree."""
    return path == ".." or path.startswith(("../", "/")) or path[1:2] == ":"


def followed(path: str, target_of: Callable[[str], str | None]) -> str:
    done: list[str] = []
    pending, links = path.split("/")[::-1], 0
    while pending:
        name = pending.pop()
        if name == "..":
            del done[-1:]
        elif name not in ("", "."):
            done.append(name)
            if links < limits.NESTING and (target := target_of("/".join(done))) is not None:
                done = [] if target.startswith("/") else done[:-1]
                pending += target.split("/")[::-1]
                links += 1
    return "/".join(done)


class TooLarge(GateError):
    """For a reader that can go on without it."""


class NoRoom(GateError):
    """The fault is this machine's, so it is never put down to a package."""


def too_large(name: str, limit: int) -> GateError:
    return TooLarge(f"{name} is larger than the limit of {limit // limits.MEBIBYTE} MiB")


class Tree(ABC):
    root = ""
    """Its top, as an absolute path begins with it. A tree that is not on the disk is a machine of its own."""
    earlier: Sequence["Tree"] = ()
    """In a tree that was made in steps, what each step deleted or replaced, the last step first."""

    @abstractmethod
    def listing(self, folder: str = "") -> Listing:
        """Sorted names; none for a folder that is not there."""

    @abstractmethod
    def open(self, path: str) -> Opened | None:
        """None where there is no ordinary file. The caller closes it."""

    @abstractmethod
    def target(self, path: str) -> str | None:
        """What a symbolic link holds. None for anything else."""

    @abstractmethod
    def describe(self, path: str) -> str:
        """How an error names it."""

    @property
    def behind(self) -> "Tree":
        """The tree that has the files, where this one only passes them on."""
        return self

    def at(self, path: str, name: str | None = None) -> "Place":
        return Place(self, path, path if name is None else name)

    def absolute(self, path: str) -> str:
        return path if path[:1] == "/" else f"{self.root}/{path}"

    def is_folder(self, path: str) -> bool:
        above, _, name = self.real(path).rpartition("/")
        return not name or name in self.listing(above).folders

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> bytes | None:
        """A whole file; None for one that is not there."""
        if (file := self.open(path) or self._absent(path)) is None:
            return None
        with closing(file):
            if file.size > limit:
                raise too_large(self.describe(path), limit)
            return file.read(0, file.size)

    def head(self, path: str, size: int) -> bytes:
        if (file := self.open(path) or self._absent(path)) is None:
            return b""
        with closing(file):
            return file.read(0, min(size, file.size))

    def small_files(
        self, folder: str, names: Sequence[str], statuses: Statuses | None = None
    ) -> Iterator[bytes | None]:
        """Each whole, if this tree has a way to read it that is quicker than `open`. It never raises.

        Whatever it adds to `statuses` saves `stamp` some work.
        """
        return (None for _ in names)

    def heads(self, folder: str, names: Sequence[str], size: int) -> list[bytes]:
        """The first bytes of several files of one folder."""
        return [self.head(join(folder, name), size) for name in names]

    def _absent(self, path: str) -> Opened | None:
        """Raises if something is there that cannot be read, since to pass over it could hide a package."""
        if self.target(path) is not None and not any(self.listing(path)[:2]):
            raise GateError(f"{self.describe(path)} is {DANGLING}")
        return None

    def walk(self, folders: list[str], skip: Collection[str]) -> Iterator[tuple[str, list[str], list[str]]]:
        """These folders and all below them, in no set order, each with its files and its links to folders."""
        pending = list(folders)
        while pending:
            files, below, links = self.listing(folder := pending.pop())
            yield folder, files, [name for name in below if name in links and name not in skip]
            pending += [join(folder, name) for name in below if name not in skip and name not in links]

    def is_link(self, path: str, top: str) -> bool:
        """Whether the path, or a folder between `top` and it, is a symbolic link."""
        while len(path) > len(top):
            if self.target(path) is not None:
                return True
            path = path.rpartition("/")[0]
        return False

    def real(self, path: str) -> str:
        """The path with its links followed. As under `chroot`, `/` is the top of the tree, and nothing is above it."""
        return followed(path, self.target)

    def layer_of(self, path: str) -> int | None:
        """In a tree that was made in steps, the one that wrote a file."""
        return None

    def rewritten(self, records: Collection[str]) -> Collection[str]:
        """In a tree that was made in steps, the files that a step changed without writing any of these records."""
        return ()

    def stamp(self, folder: str, names: Sequence[str], started: float, statuses: Statuses | None = None) -> str:
        """It changes if one of these files does. Empty where that cannot be told."""
        return ""

    def quickest_for(self, paths: Sequence[str]) -> "Tree":
        """Itself, or a tree that has the same files and is quicker to read."""
        return self

    @contextmanager
    def uncounted(self) -> Iterator[None]:
        """What is read meanwhile brings no limit any nearer."""
        yield

    def release(self) -> None:  # noqa: B027
        """Give up any open file, since a scan may meet thousands of archives. A later read opens it again."""


class Place(NamedTuple):
    """A file or folder in a tree."""

    tree: Tree
    path: str
    name: str
    """What a report calls it, which is the same on every machine."""

    def __truediv__(self, path: str) -> "Place":
        return Place(self.tree, join(self.path, path), join(self.name, path))

    def called(self, name: str) -> "Place":
        return Place(self.tree, self.path, name)

    def listing(self) -> Listing:
        return self.tree.listing(self.path)

    def read(self, limit: int = limits.FILE_BYTES) -> bytes | None:
        return self.tree.read(self.path, limit)

    def head(self, size: int) -> bytes:
        return self.tree.head(self.path, size)

    def open(self) -> Opened | None:
        return self.tree.open(self.path)
