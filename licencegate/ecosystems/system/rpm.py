"""rpm's SQLite database, in which each package is one binary header."""

import os
import sqlite3
import struct
import tempfile
from collections.abc import Iterator
from contextlib import closing

from licencegate.ecosystems.system.packages import SystemPackage
from licencegate.errors import GateError
from licencegate.files.tree import Tree

_NAME, _VERSION, _RELEASE, _EPOCH, _VENDOR, _LICENCE, _URL, _MACHINE = 1000, 1001, 1002, 1003, 1011, 1014, 1020, 1022
_FILE_FLAGS, _SOURCE, _FOLDER_OF_FILE, _FILES, _FOLDERS = 1037, 1044, 1116, 1117, 1118
_IS_LICENCE = 1 << 7
_IS_PLAIN_TABLE = "SELECT 1 FROM sqlite_master WHERE name = 'Packages' AND type = 'table' AND rootpage > 0"


class _Header:
    def __init__(self, blob: bytes) -> None:
        count, size = struct.unpack_from(">II", blob)
        start = 8 + 16 * count
        if start + size > len(blob):
            raise ValueError("a header is cut short")
        self._places = {tag: (at, items) for tag, _, at, items in struct.iter_unpack(">IIII", blob[8:start])}
        self._data = blob[start:]

    def strings(self, tag: int) -> list[str]:
        at, items = self._places.get(tag, (0, 0))
        return list(map(os.fsdecode, self._data[at:].split(b"\0", items)[:items])) if items else []

    def text(self, tag: int) -> str:
        return "".join(self.strings(tag)[:1])

    def numbers(self, tag: int) -> tuple[int, ...]:
        at, items = self._places.get(tag, (0, 0))
        return struct.unpack_from(f">{items}I", self._data, at)


def read(tree: Tree, file: str) -> Iterator[SystemPackage]:
    """From a copy, with the log in which SQLite may still hold the last changes."""
    try:
        with tempfile.TemporaryDirectory(prefix="licencegate-") as folder:
            for ending in ("", "-wal"):
                _copy(tree, file + ending, f"{folder}/rpm{ending}")
            with closing(sqlite3.connect(f"{folder}/rpm")) as database:
                if not database.execute(_IS_PLAIN_TABLE).fetchone():
                    raise GateError("it has no table of packages")
                found = [_package(_Header(blob), file) for (blob,) in database.execute("SELECT blob FROM Packages")]
    except (sqlite3.Error, struct.error, OSError, ValueError, TypeError, IndexError) as error:
        raise GateError(str(error)) from error
    # rpm keeps each key that it trusts as a package with no files.
    return (one for one in found if one.name != "gpg-pubkey")


def _copy(tree: Tree, path: str, target: str) -> None:
    if file := tree.open(path):
        with closing(file), open(target, "wb") as stream:
            stream.writelines(file.pieces())


def _package(header: _Header, file: str) -> SystemPackage:
    if not header.text(_NAME):
        raise ValueError("a header has no name")
    folders, names = header.strings(_FOLDERS), header.strings(_FILES)
    files = [folders[at] + name for at, name in zip(header.numbers(_FOLDER_OF_FILE), names, strict=True)]
    version = "-".join(filter(None, (header.text(_VERSION), header.text(_RELEASE))))
    epoch = "".join(f"{number}:" for number in header.numbers(_EPOCH) if number)
    source, *numbers = header.text(_SOURCE).removesuffix(".rpm").rpartition(".")[0].rsplit("-", 2)
    return SystemPackage(
        *("rpm", header.text(_NAME), epoch + version, file, files, header.text(_LICENCE)),
        texts=[path for path, flags in zip(files, header.numbers(_FILE_FLAGS), strict=False) if flags & _IS_LICENCE],
        machine=header.text(_MACHINE),
        source=f"{source} {'-'.join(numbers)}" if source else None,
        url=header.text(_URL),
        supplier=header.text(_VENDOR) or None,
    )
