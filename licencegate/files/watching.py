"""Noting every path that a scan looks at, so that its report can be used again until one of them changes.

`DiskTree` notes what it touches. Code that asks the disk anything else uses the functions here, and not `os.path`.
"""

import hashlib
import marshal
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import compress, zip_longest
from operator import attrgetter, not_
from typing import TypeVar

from xxhash import xxh3_128_hexdigest

Seen = dict[str, str | None]
"""A path, with None; or a folder and the files in it that `stamp` has dealt with, joined by NUL, with their stamp."""
Answer = TypeVar("Answer")
_Summary = tuple[int, ...]
summary: Callable[[os.stat_result], _Summary] = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino")

_SECOND = 10**9
_COARSEST_CLOCK = 2 * _SECOND
_seen: ContextVar[Seen | None] = ContextVar("seen", default=None)


@contextmanager
def watching() -> Iterator[Seen]:
    seen: Seen = {}
    token = _seen.set(seen)
    try:
        yield seen
    finally:
        _seen.reset(token)


def is_watching() -> bool:
    return _seen.get() is not None


def note(path: str) -> str:
    if (seen := _seen.get()) is not None:
        seen.setdefault(path)
    return path


def note_all(found: Seen) -> None:
    if (seen := _seen.get()) is not None:
        seen |= {paths: stamped for paths, stamped in found.items() if stamped is not None or paths not in seen}


def never_again() -> None:
    """The result rests on something that no stamp shows, so it is not to be used again."""
    note_all({"": ""})


def stamp(top: str, names: Sequence[str], started: float | None = None, known: Iterable[_Summary | None] = ()) -> str:
    """A digest of each file's size, times and inode, as in git's index. No package or commit can set a ctime.

    `top` comes before each name. It is empty if a file changed after the scan `started`, since it then may not
    stand for what the scan read. `known` has the `summary` of each file that was open, which is quicker to get.
    """
    known = () if sys.platform == "win32" else known
    stamps = [found or _stamp(top + name) for name, found in zip_longest(names, known)]
    if started is not None:
        # A file that vanished during the scan shows only in the folder that held it.
        gone = {os.path.dirname(top + name) for name in compress(names, map(not_, stamps))}
        changed = max([(0,), *stamps, *map(_holder, gone)])[0]
        # Where times are whole seconds, a file written just now can be written again and look the same.
        if changed >= started * _SECOND - (0 if changed % _SECOND else _COARSEST_CLOCK):
            return ""
    # Later versions of marshal's format write the same values in more than one way.
    return xxh3_128_hexdigest(marshal.dumps(stamps, 2))


def _stamp(path: str) -> _Summary:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    if sys.platform == "win32":
        # There the ctime is when a file was made, so no time shows an edit that restored the mtime.
        return max(status.st_ctime_ns, status.st_mtime_ns), _content_digest(path)
    return summary(status)


def _content_digest(path: str) -> int:
    with suppress(OSError):
        if os.path.isdir(path):
            return int.from_bytes(hashlib.sha256(ascii(sorted(os.listdir(path))).encode()).digest())
        if os.path.isfile(path):
            with open(path, "rb") as stream:
                return int.from_bytes(hashlib.file_digest(stream, "sha256").digest())
    return 0


def _holder(folder: str) -> _Summary:
    found = _stamp(folder)
    return found if found or folder == os.path.dirname(folder) else _holder(os.path.dirname(folder))


def _noting(ask: Callable[[str], Answer]) -> Callable[[str], Answer]:
    return lambda path: ask(note(path))


exists = _noting(os.path.exists)
is_file = _noting(os.path.isfile)
is_folder = _noting(os.path.isdir)
real_path = _noting(os.path.realpath)
