"""The headers that C, C++ and assembly include."""

import os
import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from licencegate.evidence.listing import PackageFiles
from licencegate.files.tree import resolve

_resolve = lru_cache(maxsize=1 << 14)(resolve)
"""The files of a library all include the same few headers."""

# Each begins with a literal, which the regular expression engine finds quickly in a large file.
_DIRECTIVES = [re.compile(word + rb"""[ \t]*(["<'])([^">'\n]{1,300})[">']""") for word in (b"include", b"#import")]
_MACRO = re.compile(rb'define[ \t]+\w+[ \t]+(")([^"\n]{1,300}\.(?:[ch]|[ch]pp|cc|inc))"')
"""A file's name in a macro, for `#include NAME`."""
_COMMENT = re.compile(rb"[ \t]*(?://|(?:/\*|\* )(?!.*\*/))")


class Include(NamedTuple):
    name: str
    is_quoted: bool


def before(match: re.Match[bytes]) -> bytes:
    """What is on its line before it."""
    return match.string[max(match.start() - 200, 0) : match.start()].rpartition(b"\n")[2]


def written(source: bytes, *, in_comments: bool = False) -> list[Include]:
    matches = (match for pattern in (*_DIRECTIVES, _MACRO) for match in pattern.finditer(source))
    live = (match for match in matches if in_comments or not _COMMENT.match(before(match)))
    return list(dict.fromkeys(Include(os.fsdecode(one[2].replace(b"\\", b"/")), one[1] != b"<") for one in live))


def resolved(files: PackageFiles, here: str, include: Include, folders: Sequence[str]) -> list[str]:
    """From a file in the folder `here`.

    A quoted name that no known folder has may be in any, since not every compiler option can be seen.
    """
    name, is_quoted = include
    if not (namesakes := files.by_name.get(posixpath.basename(name))):
        return []
    if is_quoted and (beside := resolve(here, name)) in files.forms:
        return [beside]
    found = [one for folder in (*folders, "") if (one := _resolve(folder, name)) in files.forms]
    ending = "/" + _resolve("", name).replace("../", "")
    return found or [one for one in namesakes if (is_quoted or "/" in name) and f"/{one}".endswith(ending)]
