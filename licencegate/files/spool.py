"""An archive's bytes, to be read in any order, however they are stored."""

import os
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import IO

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files import watching
from licencegate.files.disk import read_at
from licencegate.files.tree import NoRoom, Opened, Place, too_large

_LEAST_COST = 4096
"""Even an empty piece takes time."""


class ByteBudget:
    """What an archive, and all those inside it, may unpack to."""

    def __init__(self, name: str, size: int) -> None:
        self._name = name
        self._limit = limits.UNPACKED_BYTES + limits.UNPACKED_RATIO * size
        self.spent = 0

    def spend(self, size: int) -> None:
        self.spent += max(size, _LEAST_COST)
        if self.spent > self._limit:
            raise too_large(f"what {self._name} unpacks to", self._limit)


class Stored:
    """A file as it lies in its tree. It is opened when it is read, and again after `release`."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._file: Opened | None = None

    @property
    def file(self) -> Opened:
        if self._file is None:
            self._file = self._place.open()
            if self._file is None:
                self._place.read()  # It says so if that is a pipe, or a link to nothing.
                raise GateError(f"{self._place.name} is not there")
            self._close = weakref.finalize(self, self._file.close)
        return self._file

    def read(self, at: int, size: int) -> bytes:
        return self.file.read(at, max(min(size, self.file.size - at), 0))

    def size(self) -> int:
        return self.file.size

    def pieces(self) -> Iterator[bytes]:
        """From a file of their own, which `release` does not close."""
        with closing(file := self._place.open() or self.file):
            yield from file.pieces()

    def release(self) -> None:
        if self._file:
            self._close()
            self._file = None


class Spool:
    """Bytes that can be made only from start to end. As many as were asked for lie in a file with no name."""

    def __init__(self, make: Callable[[], Iterator[bytes]], budget: ByteBudget) -> None:
        self._make = make
        self._budget = budget
        self._kept: IO[bytes] | None = None
        self._rest: Iterator[bytes] | None = None
        self._filled = self._process = 0

    def _fill(self, wanted: float) -> IO[bytes]:
        try:
            # A forked worker may read what its parent has kept, but the two cannot both add to it.
            if self._kept is None or (self._rest and wanted > self._filled and self._process != os.getpid()):
                self._kept = tempfile.TemporaryFile()  # noqa: SIM115
                self._close = weakref.finalize(self, self._kept.close)
                self._rest, self._filled, self._process = self._make(), 0, os.getpid()
            while self._rest and self._filled < wanted:
                if (piece := next(self._rest, None)) is None:
                    self._rest = None
                else:
                    self._budget.spend(len(piece))
                    self._kept.seek(self._filled)
                    self._kept.write(piece)
                    self._kept.flush()
                    self._filled += len(piece)
        except GateError:
            self.release()
            raise
        except OSError as error:
            with suppress(OSError):  # Closing tries to write the rest again.
                self.release()
            watching.never_again()
            raise NoRoom(f"cannot unpack an archive into a temporary file: {error.strerror}; check TMPDIR") from error
        return self._kept

    def read(self, at: int, size: int) -> bytes:
        return read_at(self._fill(at + size).fileno(), at, max(min(size, self._filled - at), 0))

    def size(self) -> int:
        self._fill(float("inf"))
        return self._filled

    def release(self) -> None:
        if self._kept:
            self._kept = self._rest = None
            self._close()


class Stream:
    """The file object that `zipfile` and `tarfile` want."""

    def __init__(self, content: Stored | Spool, name: str) -> None:
        self._content = content
        self._name = name
        self._at = 0

    def read(self, size: int = -1, /) -> bytes:
        # Both read an index or a header whole, at whatever size it claims.
        if size > limits.FILE_BYTES:
            raise too_large(f"the index of {self._name}", limits.FILE_BYTES)
        found = self._content.read(self._at, limits.FILE_BYTES if size < 0 else size)
        self._at += len(found)
        return found

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        at = offset + (self._content.size() if whence == os.SEEK_END else self._at if whence else 0)
        if at < 0:
            raise OSError("an offset lies before the start")
        self._at = at
        return at

    def tell(self) -> int:
        return self._at

    def seekable(self) -> bool:
        return True
