"""Reading licence texts once each, and remembering the result between runs."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import Any

from licencegate.dossier import Finding, Reading
from licencegate.errors import GateError
from licencegate.files.parsing import text_of
from licencegate.files.tree import DiskTree
from licencegate.files.writing import write_atomically

Progress = Callable[[str, int, int], None]
"""Told what is being done, and how much of how much."""

_MOST_ENTRIES = 20_000


class Readings:
    """`folder` holds the cache; with None nothing is kept. A cache that cannot be used is the same as none."""

    def __init__(self, folder: str | None, workers: int = 1, progress: Progress | None = None) -> None:
        self._workers = workers
        self._progress = progress
        self._known: dict[bytes, Reading] = {}
        self._file = folder and os.path.join(folder, f"readings-{_matcher_version()}.json")
        self._stored: dict[str, Any] | None = None

    def __call__(self, content: bytes) -> Reading:
        if content not in self._known:
            self.prepare([content])
        return self._known[content]

    def prepare(self, contents: Iterable[bytes]) -> None:
        """Read many at once, which is much faster than one by one."""
        unread = [content for content in dict.fromkeys(contents) if content not in self._known]
        if self._file and unread:
            if self._stored is None:
                self._stored = _load(self._file)
            for content in unread:
                if found := self._stored.get(_digest(content)):
                    self._known[content] = Reading(found[0], tuple(Finding(*row) for row in found[1]), found[2])
            unread = [content for content in unread if content not in self._known]
        if unread:
            fresh = dict(zip(unread, self._read(unread), strict=True))
            self._known |= fresh
            if self._file:
                _save(self._file, {_digest(content): reading for content, reading in fresh.items()})

    def _read(self, contents: list[bytes]) -> list[Reading]:
        from licencegate.licences.texts import read_texts

        done = 0

        def tick() -> None:
            nonlocal done
            done += 1
            if self._progress:
                self._progress("Reading licence files", done, len(contents))

        return read_texts([text_of(content) for content in contents], self._workers, tick)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _matcher_version() -> str:
    """Changes with the code that reads texts, and with the libraries that it stands on."""
    package = DiskTree(os.path.dirname(__file__))
    paths = ["dossier.py", "readings.py"]
    folders = ["licences"]
    for folder in folders:
        listing = package.listing(folder)
        paths += [f"{folder}/{name}" for name in listing.files]
        folders += [f"{folder}/{name}" for name in listing.folders if name != "__pycache__"]
    specs = map(find_spec, ("licenseclassifier", "license_expression", "packaging"))
    paths += [spec.origin for spec in specs if spec and spec.origin]
    return _digest(b"".join(package.read(path) or b"" for path in paths))[:16]


def _load(file: str) -> dict[str, Any]:
    """The first line is a digest of the rest, so that a damaged cache is never believed."""
    with contextlib.suppress(GateError):
        digest, _, body = (DiskTree("").read(file) or b"").partition(b"\n")
        if digest == _digest(body).encode():
            entries: dict[str, Any] = json.loads(body)
            return entries
    return {}


def _save(file: str, fresh: dict[str, Reading]) -> None:
    # Loaded again, since another run may have added to it meanwhile.
    entries = list((_load(file) | fresh).items())[-_MOST_ENTRIES:]
    body = json.dumps(dict(entries), separators=(",", ":")).encode()
    with contextlib.suppress(GateError, OSError):
        os.makedirs(os.path.dirname(file), exist_ok=True)
        if os.path.isfile(file) or not os.path.exists(file):
            write_atomically(file, _digest(body).encode() + b"\n" + body)
