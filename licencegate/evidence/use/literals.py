"""The files that the strings in a source file name. Only those that are presumed unused are looked for."""

import os
import posixpath
import re
from collections.abc import Iterator

from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped.search import Search
from licencegate.evidence.use.scripts import module_at

_PATH = re.compile(rb"""["']([\w@./\\+{}-]{1,300}+)(?=["'])|(?:\}|%s)(/[\w@./-]{1,300}+)""")
_UP_TO_FOLDER = re.compile(rb"""(?:["'`]|url\(|src=)(?:[\w@~#$][\w@.-]*+/|/){0,20}\Z""")
_FROM_FOLDER = re.compile(rb"""(?:[\w@./-]|["']\s*,\s*["'](?=[\w@./-]+["']\s*\))){1,300}+(?=["'`)>? ])""")
"""The last argument of `path.join` may be a string of its own."""
_ENDS_A_FOLDER = re.compile(rb"""[/.]?["'`]|[/.][*{$%]""")
_AS_A_FOLDER = re.compile(rb"""(?i)(?:(?:dir|folder|path|join|resolve|glob)\w*(?: ?= ?|\([^\n;]*)| / )["'`]\Z""")
_MARKERS = {"__init__.py", "setup.py"}
"""Code names these to tell what kind of folder it is looking at."""
_TEXT = (".txt", ".dat", *file_names.ENDINGS["text"])
_LOADS_ANY = re.compile(
    rb"""(?:import_module|__import__|\brequire|\bimport)\(\s*+(?!["'][^"'\n]*["']\s*[,)])"""
    rb"|\b(?:spec_from_file_location|SourceFileLoader|load_source|run_path|run_module|iter_modules)\(|\bexec\((?:open|compile)\("
)
"""Code that loads a module whose name is worked out as it runs."""


class Literals:
    def __init__(self, files: PackageFiles) -> None:
        self._files = files
        code = (path for path, form in files.forms.items() if form not in ("data", "font", "licence", "manifest"))
        spare = [path for path in code if files.spare(path)]
        self._above: dict[str, set[str]] = {}
        """For each name of a folder of tests, examples or the like, the folders that have one."""
        by_role = file_names.folders("test", "example", "docs", "tool")
        for names in {tuple(path.split("/")[:-1]) for path in spare}:
            for at in (at for at, name in enumerate(names) if name.lower() in by_role):
                self._above.setdefault(names[at], set()).add("/".join(names[:at]))
        self._names = _search({posixpath.basename(path) for path in spare})
        self._folders = _search(set(self._above))

    def named(self, path: str, content: bytes) -> Iterator[str]:
        if self._names and next(iter(self._names.hits(content)), None):
            yield from self._by_name(path, content)
        if self._folders and self._files.forms[path] in ("py", "script", "bare"):
            yield from self._listed(self._folders, path, content)
        if self._folders and self._files.forms[path] in ("script", "markup", "like c", "gofile"):
            for tail in set(_tails(self._folders, content)):
                for above in self._above.get(tail.partition("/")[0], ()):
                    yield from self._imported(path, posixpath.join(above, tail), is_one_word="/" not in tail)

    def _by_name(self, path: str, content: bytes) -> Iterator[str]:
        """A path may be put together from several strings, so it is enough that each folder on the way is in one."""
        names = set(re.split(r"[/\\]", os.fsdecode(b"/".join(map(b"".join, _PATH.findall(content))))))
        here = posixpath.dirname(f"/{path}")
        # A text that is only opened, and not imported, is data, such as a template for a licence header.
        for name in (name for name in (names - _MARKERS) & self._files.by_name.keys() if not name.endswith(_TEXT)):
            for found in self._files.by_name[name]:
                if names.issuperset(posixpath.relpath(f"/{found}", here).replace("../", "").split("/")):
                    yield found

    def _listed(self, folders: Search, path: str, content: bytes) -> Iterator[str]:
        """Code that loads modules by a computed name may load any in a folder of its own that it names."""
        names = {os.fsdecode(name) for at, name in folders.hits(content) if _is_a_folder(content, at, at + len(name))}
        for name in names if names and _LOADS_ANY.search(content) else ():
            for above in (above for above in self._above[name] if f"{path}/".startswith(above and f"{above}/")):
                yield from self._files.brought_by(posixpath.join(above, name, ""))

    def _imported(self, path: str, target: str, *, is_one_word: bool) -> list[str]:
        if self._files.forms[path] == "gofile":
            return [one for one in self._files.brought_by(f"{target}/") if posixpath.dirname(one) == target]
        found = [] if is_one_word else module_at(self._files, target)
        # Such a string may be a route or an address, so it never stands for a whole folder.
        return [one for one in found if not one.startswith(f"{target}/") or one.startswith(f"{target}/index.")]


def _is_a_folder(content: bytes, start: int, end: int) -> bool:
    """Whether this word is the last fixed part of a path in a string. Alone, "test" is more often a mode."""
    before = content[max(start - 60, 0) : start]
    is_in_a_path = before.endswith((b"/", b".")) or _AS_A_FOLDER.search(before) or content.startswith(b"/", end)
    return bool(is_in_a_path and before[-1:] in b"\"'`/." and _ENDS_A_FOLDER.match(content, end))


def _tails(folders: Search, content: bytes) -> Iterator[str]:
    """Of paths that begin with an alias, the package's own name or a module's, the part from such a folder on."""
    for at, _ in folders.hits(content):
        if content[at - 1 : at] in b"\"'`(=/" and (tail := _FROM_FOLDER.match(content, at)):
            is_word = b"/" not in tail[0] and b"," not in tail[0] and content[at - 1 : at] != b"/"
            if not is_word and _UP_TO_FOLDER.search(content, max(at - 200, 0), at):
                yield os.fsdecode(re.sub(rb"[\"']\s*,\s*[\"']", b"/", tail[0]))


def _search(names: set[str]) -> Search | None:
    return Search(map(os.fsencode, names), is_large=True) if names else None
