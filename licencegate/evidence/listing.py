"""A package's files, listed once. An ecosystem's subclass says which of them are in use."""

import posixpath
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

from licencegate.evidence import file_names
from licencegate.evidence.file_names import Form, Spare
from licencegate.evidence.shipped import bounds
from licencegate.files.contents import Contents
from licencegate.files.tree import Opened, Tree

Features = frozenset[str]


class Start(NamedTuple):
    """A file that a manifest or a build script names, or a folder in which the C compiler looks for headers."""

    path: str
    named_by: str
    needs: Features = frozenset()
    """The features that have to be on for that."""


class PackageFiles(Contents):
    usual_use = "nothing shows that it is unused"
    """Why a file is in use when no chain of references leads to it."""
    is_all_loaded = True
    """False where a file in use may be only an option, which the package's own entry points never load."""
    is_linked_in = False
    """Its source is compiled into the product."""
    is_one_work = True
    """False where a library is news even if it is under the same licence as the rest."""
    named_by_manifest: Collection[str] = ()
    """Files that are read whatever their names say."""

    def premises(self) -> str:
        """All that its rules rest on besides its files: its class, and what that was made with."""
        kind = type(self)
        given = (name for name in vars(self) if not isinstance(getattr(kind, name, None), cached_property))
        return repr([kind.__name__, *(vars(self)[name] for name in given if name not in ("place", "paths"))])

    def moved_to(self, tree: Tree) -> Self:
        """The same files, at the top of another tree."""
        moved = copy(self)
        moved.place = tree.at("", self.place.name)
        return moved

    def form(self, path: str) -> Form:
        return file_names.form_of(path[path.rfind("/") + 1 :])

    def spare(self, path: str) -> Spare | None:
        """Why it is presumed not to be in use. A start, or a reference from a file in use, overrules that."""
        return file_names.spare(path, self.form(path))

    def needs(self, path: str) -> Features:
        """The features without which a file that is presumed to be in use is not."""
        return frozenset()

    def starts(self) -> Iterable[Start]:
        return ()

    @cached_property
    def forms(self) -> dict[str, Form]:
        usual, data = file_names.USUAL_FORMS.get, file_names.ENDINGS["data"]
        return {
            path: "data" if path.endswith(data) else usual(path[path.rfind(".") :]) or self.form(path)
            for path in self.in_order
        }

    def of_form(self, *forms: Form) -> list[str]:
        return [path for path, form in self.forms.items() if form in forms]

    def open(self, path: str) -> Opened | None:
        return (self.place / path).open()

    def text(self, path: str) -> bytes:
        """Nothing for what is no text file."""
        if (file := self.open(path)) is None:
            return b""
        with closing(file):
            is_binary = self.form(path) != "script" and b"\0" in file.read(0, 256)
            return b"" if is_binary else file.read(0, min(file.size, bounds.SOURCE_BYTES))

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.forms:
            found.setdefault(path[path.rfind("/") + 1 :], []).append(path)
        return found

    @cached_property
    def in_order(self) -> list[str]:
        return list(dict.fromkeys(sorted(self.paths)))

    def starting_with(self, start: str) -> list[str]:
        paths = self.in_order
        return paths[bisect_left(paths, start) : bisect_left(paths, f"{start}\U0010ffff")]

    def below(self, folder: str) -> list[str]:
        return self.starting_with(folder and f"{folder}/")

    def directly_in(self, folder: str) -> list[str]:
        return [path for path in self.below(folder) if posixpath.dirname(path) == folder]

    def brought_by(self, start: str) -> Iterator[str]:
        """What naming the start of a path brings in: all that begins so, but for its own tests, docs and the like."""
        above = start.rfind("/") + 1
        return (path for path in self.starting_with(start) if not file_names.spare(path[above:], self.forms[path]))

    def matching(self, glob: str) -> list[str]:
        """Here `*` crosses folders."""
        parts = glob.split("*")
        fitting = (path for path in self.starting_with(parts[0]) if path.endswith(parts[-1]))
        return [path for path in fitting if all(part in path for part in parts)]
