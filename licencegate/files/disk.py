"""The tree that the disk backs."""

import errno
import os
import stat
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from licencegate.errors import GateError
from licencegate.files import watching
from licencegate.files.tree import DANGLING, Listing, Opened, Statuses, Tree, join
from licencegate.files.watching import note

_ABSENT = (FileNotFoundError, NotADirectoryError)
_LOOP = "a loop of symbolic links"
_SMALL_BYTES = 120 << 10
# Opening a pipe must not wait for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read_at(descriptor: int, at: int, size: int) -> bytes:
    if hasattr(os, "pread"):  # Forked workers share a descriptor's offset. Windows has neither.
        return os.pread(descriptor, size, at)
    os.lseek(descriptor, at, os.SEEK_SET)
    return os.read(descriptor, size)


class DiskTree(Tree):
    def __init__(self, root: str) -> None:
        self.root = root

    def absolute(self, path: str) -> str:
        """Every look at the disk begins here, so this is where it is noted."""
        return note(self._absolute(path))

    def _absolute(self, path: str) -> str:
        return path if path[:1] == "/" or (path[1:2] == ":" and os.path.isabs(path)) else f"{self.root}/{path}"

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

    def small_files(
        self, folder: str, names: Sequence[str], statuses: Statuses | None = None
    ) -> Iterator[bytes | None]:
        """They are not noted, since their reader stamps all such files together."""
        top = self._prefix(folder)
        for name in names:
            content = status = None
            try:
                descriptor = os.open(top + name, _OPEN_FLAGS)
                try:
                    status = None if statuses is None else os.fstat(descriptor)
                    if not status or status.st_size < _SMALL_BYTES:
                        content = os.read(descriptor, _SMALL_BYTES)
                finally:
                    os.close(descriptor)
            except (OSError, ValueError):
                pass
            if statuses is not None:
                statuses.append(status and watching.summary(status))
            yield None if content is None or len(content) == _SMALL_BYTES else content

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
        what = "a pipe or a device, not a file" if os.path.exists(name) else _LOOP if _loops(name) else DANGLING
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

    def stamp(self, folder: str, names: Sequence[str], started: float, statuses: Statuses | None = None) -> str:
        top = self._prefix(folder)
        found = watching.stamp(top, names, started, statuses or ())
        watching.note_all({"\0".join([top, *names]): found} if names else {})
        return found

    def _prefix(self, folder: str) -> str:
        return f"{self._absolute(folder).rstrip('/')}/"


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
