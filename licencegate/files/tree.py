"""A folder that can be listed and read, and the one that the disk backs. Paths use `/`; the top is ""."""

import errno
import os
import posixpath
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files import watching
from licencegate.files.watching import note

_ABSENT = (FileNotFoundError, NotADirectoryError)
_DANGLING, _LOOP = "a link to a file that is not there", "a loop of symbolic links"
_SMALL_BYTES = 120 << 10
# Opening a pipe must not wait for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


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
        return Opened(len(content), lambda at, size: content[at:][:size])

    def pieces(self, start: int = 0, size: int | None = None) -> Iterator[bytes]:
        end = self.size if size is None else start + size
        return (self.read(at, min(limits.MEBIBYTE, end - at)) for at in range(start, end, limits.MEBIBYTE))


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def resolve(folder: str, path: str) -> str:
    """A path that a file in `folder` names, as a path from the top."""
    found = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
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


def too_large(name: str, limit: int) -> GateError:
    return GateError(f"{name} is larger than the limit of {limit // limits.MEBIBYTE} MiB")


def read_at(descriptor: int, at: int, size: int) -> bytes:
    if hasattr(os, "pread"):  # Forked workers share a descriptor's offset. Windows has neither.
        return os.pread(descriptor, size, at)
    os.lseek(descriptor, at, os.SEEK_SET)
    return os.read(descriptor, size)


class Tree(ABC):
    root = ""
    """Its top, as an absolute path begins with it. A tree that is not on the disk is a machine of its own."""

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

    def small_file(self, path: str) -> bytes | None:
        """A whole file, if this tree has a way to read it that is quicker than `open`. It never raises."""
        return None

    def heads(self, folder: str, names: Sequence[str], size: int) -> list[bytes]:
        """The first bytes of several files of one folder."""
        return [self.head(join(folder, name), size) for name in names]

    def _absent(self, path: str) -> Opened | None:
        """Raises if something is there that cannot be read, since to pass over it could hide a package."""
        if self.target(path) is not None and not any(self.listing(path)[:2]):
            raise GateError(f"{self.describe(path)} is {_DANGLING}")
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

    def rewritten(self, records: Collection[str]) -> Collection[str]:
        """In a tree that was made in steps, the files that a step changed without writing any of these records."""
        return ()

    def stamp(self, paths: Sequence[str], started: float) -> str:
        """It changes if one of these files does. Empty where that cannot be told."""
        return ""

    def quickest_for(self, paths: Sequence[str]) -> "Tree":
        """Itself, or a tree that has the same files and is quicker to read."""
        return self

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


class DiskTree(Tree):
    def __init__(self, root: str) -> None:
        self.root = root

    def absolute(self, path: str) -> str:
        """Every look at the disk begins here, so this is where it is noted."""
        is_absolute = path[:1] == "/" or (path[1:2] == ":" and os.path.isabs(path))
        return note(path if is_absolute else f"{self.root}/{path}")

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.absolute(path))

    def listing(self, folder: str = "") -> Listing:
        files: list[str] = []
        folders: list[str] = []
        links: list[str] = []
        try:
            with os.scandir(self.absolute(folder)) as entries:
                for entry in entries:
                    if entry.is_symlink():
                        links.append(entry.name)
                        note(entry.path)
                        (folders if _leads_to_folder(entry) else files).append(entry.name)
                    else:
                        (folders if entry.is_dir() else files).append(entry.name)
        except (*_ABSENT, ValueError):
            pass
        except OSError as error:
            raise _unreadable(error.filename or self.absolute(folder), error) from error
        files.sort()
        folders.sort()
        return Listing(files, folders, links)

    def walk(self, folders: list[str], skip: Collection[str]) -> Iterator[tuple[str, list[str], list[str]]]:
        """The hottest loop of a scan, since `node_modules` holds tens of thousands of files."""
        pending = list(folders)
        while pending:
            folder = pending.pop()
            try:
                entries = list(os.scandir(self.absolute(folder)))
            except OSError as error:
                raise _unreadable(self.absolute(folder), error) from error
            files = [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
            linked: list[str] = []
            for entry in entries if len(files) < len(entries) else ():
                if entry.is_symlink():
                    (linked if _leads_to_folder(entry) else files).append(entry.name)
                elif entry.is_dir() and entry.name not in skip:
                    pending.append(join(folder, entry.name))
            yield folder, files, linked and [name for name in linked if name not in skip]

    def small_file(self, path: str) -> bytes | None:
        """It is not noted, since its reader stamps all such files together."""
        try:
            descriptor = os.open(path if path[:1] == "/" else f"{self.root}/{path}", _OPEN_FLAGS)
        except (OSError, ValueError):
            return None
        try:
            content = os.read(descriptor, _SMALL_BYTES)
        except OSError:
            return None
        finally:
            os.close(descriptor)
        return content if len(content) < _SMALL_BYTES else None

    def heads(self, folder: str, names: Sequence[str], size: int) -> list[bytes]:
        """A third quicker than `head`, which is left to say what is wrong with a file that gives nothing."""
        top, found = self.absolute(folder), []
        for name in names:
            start = b""
            with suppress(OSError):
                descriptor = os.open(note(f"{top}/{name}"), _OPEN_FLAGS | getattr(os, "O_NOFOLLOW", 0))
                try:
                    start = os.read(descriptor, size)
                finally:
                    os.close(descriptor)
            found.append(start or self.head(join(folder, name), size))
        return found

    def _absent(self, path: str) -> Opened | None:
        if not os.path.lexists(name := self.absolute(path)) or os.path.isdir(name):
            return None
        what = "a pipe or a device, not a file" if os.path.exists(name) else _LOOP if _loops(name) else _DANGLING
        raise GateError(f"{self.describe(path)} is {what}")

    def open(self, path: str) -> Opened | None:
        name = self.absolute(path)

        def read(at: int, size: int) -> bytes:
            try:
                return read_at(descriptor, at, size)
            except OSError as error:
                raise _unreadable(name, error) from error

        try:
            descriptor = os.open(name, _OPEN_FLAGS)
        except (*_ABSENT, ValueError):
            return None
        except OSError as error:
            if error.errno in (errno.ENAMETOOLONG, errno.ELOOP, errno.ENXIO) or os.path.isdir(name):
                return None
            raise _unreadable(name, error) from error
        status = os.fstat(descriptor)
        if stat.S_ISREG(status.st_mode):
            return Opened(status.st_size, read, lambda: os.close(descriptor))
        os.close(descriptor)
        return None

    def target(self, path: str) -> str | None:
        name = self.absolute(path)
        return os.readlink(name) if os.path.islink(name) else None

    def describe(self, path: str) -> str:
        return os.path.normpath(self.absolute(path))

    def real(self, path: str) -> str:
        """An absolute path, since installers link to stores outside the repository."""
        return os.path.realpath(self.absolute(path)).replace(os.sep, "/")

    def stamp(self, paths: Sequence[str], started: float) -> str:
        files = [path if path[:1] == "/" or path[1:2] == ":" else f"{self.root}/{path}" for path in paths]
        found = watching.stamp(files, started)
        watching.note_all({"\0".join(files): found} if files else {})
        return found


def _loops(name: str) -> bool:
    return os.path.islink(os.path.realpath(name))


def _leads_to_folder(link: os.DirEntry[str]) -> bool:
    """A link that loops is listed as a file, so that it is an error only if something reads it."""
    try:
        return link.is_dir()
    except OSError as error:
        if error.errno == errno.ELOOP:
            return False
        raise


def _unreadable(name: str, error: OSError) -> GateError:
    return GateError(f"cannot read {os.path.normpath(name)}: {error.strerror}")
