"""Results that are kept between runs. A cache that cannot be read or written is the same as none."""

import contextlib
import hashlib
import json
import os
from functools import cache
from importlib.util import find_spec
from itertools import zip_longest
from typing import Any

from xxhash import xxh3_128_hexdigest as _checksum

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.disk import DiskTree
from licencegate.files.watching import watching
from licencegate.files.writing import write_atomically

_MOST_ENTRIES = 50_000
_MOST_STORES = 40
_LARGEST = 256 * limits.MEBIBYTE
_LIBRARIES = ("licenseclassifier", "license_expression", "packaging", "tomli", "yaml")


class CacheFile:
    """Its first line is a checksum of the rest, so that a damaged one is never believed."""

    def __init__(self, folder: str, name: str, most: int) -> None:
        """The `most` newest files whose names begin with the same word are kept."""
        self._folder = folder
        self._kind = name.partition("-")[0]
        self._path = os.path.join(folder, f"{name}-{_code_version()}")
        self._most = most

    def read(self) -> bytes | None:
        # The cache is not something that the scan depends on, so looking at it is not noted.
        with watching(), contextlib.suppress(GateError):
            expected, _, body = (DiskTree("").read(self._path, _LARGEST) or b"").partition(b"\n")
            if expected == _checksum(body).encode():
                return body
        return None

    def write(self, body: bytes) -> None:
        with contextlib.suppress(GateError, OSError):
            os.makedirs(self._folder, exist_ok=True)
            if os.path.isfile(self._path) or not os.path.exists(self._path):
                write_atomically(self._path, _checksum(body).encode() + b"\n" + body)
            paths = [one.path for one in os.scandir(self._folder) if one.name.startswith(f"{self._kind}-")]
            for old in sorted(paths, key=os.path.getmtime)[: -self._most]:
                os.unlink(old)


class Store:
    """One file of JSON values by key. With no `folder`, nothing is kept."""

    def __init__(self, folder: str | None, name: str) -> None:
        self._file = CacheFile(folder, name, _MOST_STORES) if folder else None
        self.is_kept = folder is not None
        """Whether a later scan will look at what is added."""
        self.entries = self._load()
        self.new: dict[str, Any] = {}

    def _load(self) -> dict[str, Any]:
        entries: dict[str, Any] = json.loads((self._file and self._file.read()) or b"{}")
        return entries

    def take_new(self) -> dict[str, Any]:
        """What was added since the last call. A worker hands it to the process that saves."""
        new, self.new = self.new, {}
        self.entries |= new
        return new

    def save(self, new: dict[str, Any]) -> None:
        self.entries |= new
        if self._file and new:
            # Loaded again, since another run may have added to it meanwhile.
            entries = list((self._load() | new).items())[-_MOST_ENTRIES:]
            self._file.write(json.dumps(dict(entries), separators=(",", ":")).encode())


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


@cache
def _code_version() -> str:
    """Changes with licencegate's own code and tables, and with the libraries under them."""
    package = DiskTree(os.path.dirname(os.path.dirname(__file__)))
    with watching():
        paths = sorted(
            f"{folder}/{name}" for folder, names, _ in package.walk(["."], ("__pycache__",)) for name in names
        )
        libraries = [spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
        contents = zip_longest([*paths, *libraries], package.small_files("", paths))
        return _checksum(b"".join(small or package.read(path) or b"" for path, small in contents))[:16]
