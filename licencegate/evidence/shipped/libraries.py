"""The tables of known libraries, and knowing one by its file's name or by its strings."""

import pkgutil
import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

_FILE_NAME = re.compile(r"(.+?)(?:\.(so|dylib|dll|a|lib|wasm|exe|bin)(?:\.\d\w*)*)?(?:\.(?:gz|xz|bz2|br))?")
_GRAFT_HASH = re.compile(r"[-.][0-9a-f]{8}(?:[0-9a-f]{24})?(?![0-9a-z])")
_VERSION = re.compile(r"[-.](\d{1,9}(?:\.\d{1,9})*)")
_BUILD_WORD = re.compile(
    r"[-_.](?:v?\d+[a-z]?|r\d+|linux\d*|darwin|mac(?:os)?|osx|win(?:dows)?\d*|android|musl|x86|x64|amd64|arm\w*|aarch64"
    r"|i[36]86|ia32|64bit|32bit|static|shared|universal)$|(?<=[a-z])\d+$"
)


class Library(NamedTuple):
    name: str
    licence: str
    file_names: tuple[str, ...]
    signs: tuple[tuple[bytes, ...], ...]
    """Each is strings that, together, only this library's own code holds."""
    record: str
    """Where the licence was checked."""
    address: str
    """The project's source or home page."""
    system: bool
    """It is the runtime of a compiler or C library, or a hardware maker's that is free to use and to pass on."""
    since: tuple[int, ...] = ()
    """For a row that gives a later licence, the least version that the file's name must show."""


class LibraryTable:
    def __init__(self, file: str) -> None:
        lines = (pkgutil.get_data(__name__, file) or b"").decode().splitlines()
        self._builds: dict[str, list[Library]] = {}
        """The rows of each library: its usual build, and then those under other terms."""
        for row in (_row(*line.split("\t")) for line in lines if not line.startswith("#")):
            builds = self._builds.setdefault(row.name, [])
            builds.append(row._replace(address=builds[0].address, system=builds[0].system) if builds else row)
        self.rows = [row for builds in self._builds.values() for row in builds]
        self._by_file = {name: row for row in self.rows for name in row.file_names}
        self._ported = {row.name.lower(): row for row in self.rows if row.signs and row.file_names}
        self._starts = tuple(sorted((name[:-1] for name in self._by_file if name.endswith("*")), key=len, reverse=True))
        self.strings = [string for row in self.rows for sign in row.signs for string in sign]

    def called(self, name: str) -> Library | None:
        """The library that has this name in reports."""
        return self._builds[name][0] if name in self._builds else None

    def named(self, file_name: str) -> Library | None:
        """The library that a file's name shows, as of the version in that name."""
        found = self._by_stem(file_name.lower())
        if found is None:
            return None
        digits = _VERSION.search(_GRAFT_HASH.sub("", file_name))
        version = tuple(map(int, digits[1].split("."))) if digits else ()
        return next((row for row in reversed(self._builds[found.name]) if () < row.since <= version), found)

    def _by_stem(self, file_name: str) -> Library | None:
        for stem in _stems(file_name):
            if ".wasm" in file_name and not stem.startswith("lib"):
                # Wasm is also named after what it handles, as a parser of Bash is.
                if stem in self._ported:
                    return self._ported[stem]
                continue
            start = next(filter(stem.startswith, self._starts)) if stem.startswith(self._starts) else ""
            if found := self._by_file.get(stem) or self._by_file.get(f"{start}*"):
                return found
        return None

    def identify(self, strings: Collection[bytes], named: Library | None = None) -> list[Library]:
        """The libraries in a file that holds these strings, each as the build that they show."""
        if not strings:
            return [named] if named else []

        def shows(row: Library) -> bool:
            return any(all(string in strings for string in sign) for sign in row.signs)

        return [
            next((row for row in reversed(builds) if row is named or shows(row)), usual)
            for usual, *builds in self._builds.values()
            if (named and named.name == usual.name) or shows(usual)
        ]


def _row(
    name: str, licence: str, files: str, strings: str, record: str, address: str = "", system: str = ""
) -> Library:
    signs = tuple(tuple(sign.encode().split(b" && ")) for sign in strings.split(" | ") if sign)
    names, _, version = files.partition(">=")
    since = tuple(map(int, version.split("."))) if version else ()
    return Library(name, licence, tuple(names.split()), signs, record, address, bool(system), since)


def is_extension_module(file_name: str) -> bool:
    """Such a file is often named after a library that it only links to."""
    return bool(re.search(r"\.(?:cpython-|pypy|abi3)|\.(?:pyd|node)$", file_name))


def _stems(file_name: str) -> Iterator[str]:
    """The name without what a build adds to it, longest first. A library's stem starts with `lib`."""
    parts = _FILE_NAME.fullmatch(file_name)
    if not parts or is_extension_module(file_name):
        return
    stem, hashes = _GRAFT_HASH.subn("", parts[1])
    if parts[2] in ("dll", "lib") and not stem.startswith("lib"):
        stem = "lib" + re.sub("^(?:cyg|msys-)", "", stem)
    if parts[2] in ("so", "dylib", "a") and not stem.startswith(("lib", "mod_")):
        return
    while True:
        yield stem
        shorter = _BUILD_WORD.sub("", stem, count=1)
        if shorter == stem and hashes and "-" in stem:
            # A project may put its own name before the hash, as in libgeos-fiona-d914d573.so.
            shorter, hashes = stem.rpartition("-")[0], 0
        if shorter == stem:
            return
        stem = shorter


@cache
def native() -> LibraryTable:
    return LibraryTable("libraries.tsv")


@cache
def scripts() -> LibraryTable:
    return LibraryTable("scripts.tsv")


def of_header(comment: bytes) -> Library | None:
    """The system library that a source file belongs to, by the strings in its header."""
    system = (row for row in native().rows if row.system)
    return next((row for row in system if any(all(s in comment for s in sign) for sign in row.signs)), None)
