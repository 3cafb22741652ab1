"""The modules that Python code imports."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles

_IMPORT = re.compile(
    rb"(?:^|[:;])[ \t]*+(?:from[ \t]+([\w.]+)[ \t]+)?c?import[ \t(]++((?<=\()[^)]*+|(?:\\\r?\n|[^\n#;])*+)",
    re.MULTILINE,
)
_DOTTED = re.compile(rb"""["'](\.*[A-Za-z_][\w.]{0,200}+)(?=["'{%:])""")
"""A module's name in a string. One that ends in a dot is completed at run time."""
_OWN_PACKAGE = re.compile(rb"(?:import_module|__import__|iter_modules|walk_packages)\([^\n]*__(?:name|package|path)__")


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
        for name in set(_names(content, is_init=path.endswith("__init__.py"))):
            dots = len(name) - len(name.lstrip("."))
            parts = [*(package[: len(package) - dots + 1] if dots else ()), *name[dots:].split(".")]
            yield from self.of(parts)
            # A script finds the modules beside it.
            if not dots and not self.of(parts) and f"{'/'.join(package)}/__init__.py" not in self._files.forms:
                yield from self.of([*package, *parts])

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
    for origin, listed in _IMPORT.findall(content):
        above = os.fsdecode(origin if origin.endswith(b".") or not origin else origin + b".")
        for item in re.sub(rb"#.*|\\", b"", listed).split(b","):
            yield from (above + os.fsdecode(word) for word in item.split()[:1])
    for name in map(os.fsdecode, set(_DOTTED.findall(content))):
        # `__all__` and lazy loaders name a package's modules bare.
        yield from [name] if "." in name else [f".{name}"] * is_init
    if _OWN_PACKAGE.search(content):
        yield "."
