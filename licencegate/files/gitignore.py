"""The patterns of `.gitignore` files."""

import re
from fnmatch import fnmatchcase, translate
from functools import lru_cache
from typing import NamedTuple

from licencegate.files import globs
from licencegate.files.parsing import text_of
from licencegate.files.tree import Tree, join


class Ignore(NamedTuple):
    pattern: str
    base: str
    ignores: bool


def read_ignores(tree: Tree, path: str, base: str) -> list[Ignore]:
    found = []
    for line in text_of(tree.read(path) or b"").splitlines():
        line = line.rstrip()
        pattern = line.removeprefix("!").rstrip("/").replace("\\", "")
        if pattern and not line.startswith("#"):
            # "build/**" ignores what is in the folder, which a later line may take back, and not the folder.
            pattern = pattern.removesuffix("/**") + "/*/**" if pattern.endswith("/**") else pattern
            found.append(Ignore(pattern if "/" in pattern else f"**/{pattern}", base, not line.startswith("!")))
    return found


def is_ignored(path: str, ignores: list[Ignore]) -> bool:
    name = path.rpartition("/")[2]
    for pattern, base, verdict in reversed(ignores):
        last = pattern.rpartition("/")[2]
        if fnmatchcase(name, last) and globs.matches(pattern, path[len(base) + 1 :] if base else path):
            return verdict
    return False


def ignored_among(folder: str, names: list[str], ignores: list[Ignore]) -> list[str]:
    may_be = _last_parts(tuple(ignores)).match
    return [name for name in names if may_be(name) and is_ignored(join(folder, name), ignores)] if ignores else []


@lru_cache(maxsize=64)
def _last_parts(ignores: tuple[Ignore, ...]) -> re.Pattern[str]:
    return re.compile("|".join(translate(one.pattern.rpartition("/")[2]) for one in ignores if one.ignores) or "$^")
