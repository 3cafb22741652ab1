"""The modules that Python code imports."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property

from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped.binaries import pieces_of
from licencegate.evidence.shipped.libraries import is_extension_module
from licencegate.evidence.shipped.search import Search

# Each of these two begins with a set of characters, which the engine skips to.
_IMPORT = re.compile(
    rb"[\n:;\r][ \t]*+(?:from[ \t]*([\w.]+)(?:[ \t]|\\\r?\n)*)?"
    rb"c?import(?:[ \t(]++|(?=\*))((?<=\()(?:[^)#]++|#.*+)*+|(?:\\\r?\n|[^\r\n#;])*+)"
)
_DOTTED = re.compile(
    rb"""["'}-](?:(?<=["'])(?:%s(?=\.)|\{\w*\}(?=\.))?|(?<=__name__\})|(?<=__package__\})|(?<=-)m )"""
    rb"""(\.*[A-Za-z_][\w.]{0,200}+)(?=["'{%:]| -)"""
)
"""A module's name in a string. One that ends in a dot is completed at run time."""
_LOADER = re.compile(rb"(?:import_module|__import__|iter_modules|walk_packages)\(\s*([^\n]*)")
_OWN_PACKAGE = re.compile(rb"""__(?:name|package)__(?:\}\.\{|\s*\+\s*["']\.["'])""")
"""The start of the name of any module in the same package."""
_NATIVE = re.compile(rb"(?<=\0)([\w.]{1,200}+)\0")
_SEARCH_PATH = re.compile(rb"sys\.path|__path__\.(?:append|insert|extend)|addsitedir")
_STRING = re.compile(rb"""["']\.*([\w.]+)["']""")


class Modules:
    def __init__(self, files: PackageFiles) -> None:
        self._files = files

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """A vendored module has two names, since its folder may be put on the search path."""
        found: dict[str, list[str]] = {}
        for path in self._files.of_form("py", "binary"):
            for spelling in {path, path.removeprefix("src/"), file_names.vendored_part(path) or path}:
                found.setdefault(_name_of(spelling), []).append(path)
        return found

    def imported(self, path: str, content: bytes) -> Iterator[str]:
        package = path.split("/")[:-1]
        if b"attach_stub" in content and f"{path}i" in self._files.forms:
            # Such a lazy loader imports what the module's type stub does.
            content += b"\n" + self._files.text(f"{path}i")
        roots, is_extended = list(self._roots(package, content)), b"__path__." in content
        for name in set(_names(content, is_init=path.endswith("__init__.py"))):
            dots = len(name) - len(name.lstrip("."))
            parts = [*(package[: len(package) - dots + 1] if dots else ()), *name[dots:].split(".")]
            yield from (found := self.of(parts))
            for root in roots if is_extended or not (dots or found) else ():
                yield from self.of([*root, *name[dots:].split(".")])

    def imported_natively(self, path: str) -> Iterator[str]:
        """An extension module holds the names of what it imports among its strings."""
        if not (self._tops and is_extension_module(path) and (file := self._files.open(path))):
            return
        with closing(file):
            for piece in pieces_of(file, file.read(0, 1024)):
                names = {found[1] for at, _ in self._tops.hits(piece) if (found := _NATIVE.match(piece, at))}
                yield from (one for name in sorted(names) for one in self.of(os.fsdecode(name).split(".")))

    @cached_property
    def _tops(self) -> Search | None:
        tops = {os.fsencode(path.partition("/")[0] + ".") for path in self._files.of_form("py") if "/" in path}
        return Search(tops) if tops else None

    def _roots(self, package: list[str], content: bytes) -> Iterator[list[str]]:
        """Where else it finds modules: in the folders above it that are no packages, and those on a search path."""
        above = [package[:count] for count in range(1, len(package) + 1)]
        yield from (root for root in above if "/".join([*root, "__init__.py"]) not in self._files.forms)
        for name in map(os.fsdecode, set(_STRING.findall(content))) if _SEARCH_PATH.search(content) else ():
            yield from ([*root, name] for root in above if self._files.below("/".join([*root, name])))

    def of(self, parts: list[str]) -> list[str]:
        """A module and the packages that hold it. With an empty last part, any module of that package."""
        aliased = (file_names.vendored_part("/".join(parts)) or "").split("/")
        names = (".".join(one[:count]) for one in (parts, aliased) for count in range(1, len(one) + 1))
        found = [path for name in names for path in self._by_name.get(name, ())]
        if len(parts) > 1 and not parts[-1]:
            found += self._files.brought_by("/".join(parts))
        return found


def _name_of(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return f"{folder}/{name.partition('.')[0]}".removesuffix("/__init__").strip("/").replace("/", ".")


def _names(content: bytes, *, is_init: bool) -> Iterator[str]:
    for origin, listed in _IMPORT.findall(b"\n" + content):
        above = os.fsdecode(origin if origin.endswith(b".") or not origin else origin + b".")
        for item in re.sub(rb"#.*|\\", b"", listed).split(b","):
            yield from (above + os.fsdecode(word) for word in item.split()[:1])
    for name in map(os.fsdecode, set(_DOTTED.findall(content))):
        # `__all__` and lazy loaders name a package's modules bare.
        yield from [name] if "." in name else [f".{name}"] * is_init
    for arguments in (calls := _LOADER.findall(content)):
        yield from _loaded(arguments)
    if calls and _OWN_PACKAGE.search(content):
        yield "."


def _loaded(arguments: bytes) -> Iterator[str]:
    """A loader may be given the parts of a name in several strings, with the package first or last."""
    parts = list(map(os.fsdecode, _STRING.findall(arguments)))
    yield from (".".join(parts), ".".join(parts[::-1])) if parts else ()
    if listed := re.match(rb"([\w.]+)\.__path__", arguments):
        yield from (os.fsdecode(listed[1]) + ".", f".{os.fsdecode(listed[1])}.")
    elif re.search(rb"__(?:name|package|path)__", arguments):
        yield "."
