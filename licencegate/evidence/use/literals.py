"""The files that the strings in a source file name."""

import os
import posixpath
import re
from collections.abc import Iterator

from licencegate.evidence.listing import PackageFiles
from licencegate.files.tree import resolve

_PATH = re.compile(rb"""["']([\w@./\\+{}-]{1,300}+)(?=["'])|\}(/[\w@./-]{1,300}+)`""")
_REST = rb"""([\w@./ +-]{0,300}+)(\$\{|\*|["'`]\s*\+)?"""
"""Of a path from the script's own folder, and then the sign that more is added to it at run time."""
# Each begins with a literal, which the regular expression engine finds quickly in a large file.
_DOTTED = re.compile(rb"""(\.)/(?:(?<=["'`]\./)|(?<=["'`]\.\./))""" + _REST)
_FROM_HERE = re.compile(rb"""__dirname(?:\s*[,+]\s*["'`]|\})/?""" + _REST)
_ENDINGS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".node", ".wasm", ".vue", ".css", ".scss")


def named_files(files: PackageFiles, path: str, content: bytes) -> Iterator[str]:
    """A path may be put together from several strings, so it is enough that each folder on the way is in one."""
    names = set(re.split(r"[/\\]", os.fsdecode(b"/".join(map(b"".join, _PATH.findall(content))))))
    here = posixpath.dirname(f"/{path}")
    # A text that is only opened, and not imported, is data, such as a template for a licence header.
    for name in (name for name in names & files.by_name.keys() if not name.endswith(".txt")):
        for found in files.by_name[name]:
            if names.issuperset(posixpath.relpath(f"/{found}", here).replace("../", "").split("/")):
                yield found


def required(files: PackageFiles, path: str, content: bytes) -> Iterator[str]:
    """What a script or a style sheet loads by a relative path."""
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


def module_at(files: PackageFiles, path: str) -> list[str]:
    """As Node and bundlers resolve it. A folder with no index is named for all that it holds."""
    stem = path.removesuffix(".js")
    for tried in ([path], [stem + end for end in _ENDINGS], [f"{path}/index{end}".lstrip("/") for end in _ENDINGS]):
        if found := [one for one in tried if one in files.forms]:
            return found
    return list(files.brought_by(f"{path}/")) if path else []
