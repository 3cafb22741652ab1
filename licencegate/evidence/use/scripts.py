"""What JavaScript, style sheets and package.json load."""

import contextlib
import os
import posixpath
import re
from collections.abc import Iterator

from licencegate.errors import GateError
from licencegate.evidence.listing import PackageFiles
from licencegate.files.parsing import load_json, strings_in
from licencegate.files.tree import join, resolve

_REST = rb"""([\w@./ +\x80-\xff-]{0,300}+)(\$\{|\*|["'`]\s*\+)?"""
"""Of a path from the script's own folder, and then the sign that more is added to it at run time."""
# Each begins with a literal, which the regular expression engine finds quickly in a large file.
_DOTTED = re.compile(rb"""(\.)/(?:(?<=["'`(!]\./)|(?<=["'`(!]\.\./))""" + _REST)
_FROM_HERE = re.compile(rb"""__dirname(?:\s*[,+]\s*["'`]|\})/?""" + _REST)
_ENTRY_KEYS = ("bin", "module", "browser", "exports", "imports", "unpkg", "jsdelivr", "svelte", "style", "sass")
_OLDER_KEYS = ("react-native", "jsnext:main", "umd:main", "es2015", "esnext")
_ENDINGS = (
    ".js",
    ".mjs",
    ".cjs",
    ".jsx",
    ".ts",
    ".mts",
    ".cts",
    ".tsx",
    ".node",
    ".wasm",
    ".vue",
    ".css",
    ".scss",
    ".less",
)


def required(files: PackageFiles, path: str, content: bytes) -> Iterator[str]:
    """By a relative path."""
    for written, is_open in set(_relative_paths(content)):
        target = resolve(posixpath.dirname(path), os.fsdecode(written))
        if is_open:
            yield from files.brought_by(f"{target}/".lstrip("/") if written.endswith(b"/") else target)
        else:
            yield from module_at(files, target)


def _relative_paths(content: bytes) -> Iterator[tuple[bytes, bool]]:
    for match in _DOTTED.finditer(content):
        yield match[1] * (content[match.start() - 1] == ord(".")) + b"./" + match[2], bool(match[3])
    yield from ((written, bool(more)) for written, more in _FROM_HERE.findall(content) if written)


def entry_points(files: PackageFiles, path: str) -> Iterator[str]:
    """Those of a package.json."""
    manifest, folder = {}, posixpath.dirname(path)
    with contextlib.suppress(GateError):  # Test data and templates hold broken ones.
        manifest = load_json(files.text(path), path)
    folders = manifest.get("directories")
    commands = folders.get("bin") if isinstance(folders, dict) else None
    entries = [manifest.get("main") or "index", commands, *map(manifest.get, _ENTRY_KEYS + _OLDER_KEYS)]
    for written in strings_in(entries):
        start, is_open, _ = written.removeprefix("./").partition("*")
        yield from files.brought_by(join(folder, start)) if is_open else module_at(files, resolve(folder, start))


def module_at(files: PackageFiles, path: str) -> list[str]:
    """As Node and bundlers resolve it. A folder with no index is named for all that it holds."""
    stem = re.sub(r"\.[cm]?js$", "", path)
    folder, name = posixpath.split(path)
    named = [*(stem + end for end in _ENDINGS), join(folder, f"_{name}.scss")]
    inside = [join(path, name) for name in ("package.json", *(f"index{end}" for end in _ENDINGS))]
    for tried in ([path], named, inside):
        if found := [one for one in tried if one in files.forms]:
            return found
    return list(files.brought_by(f"{path}/")) if path else []
