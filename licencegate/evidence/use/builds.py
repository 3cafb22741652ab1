"""The source that the files of CMake, make and Meson name."""

import os
import posixpath
import re
from collections.abc import Iterator

from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.files.tree import resolve

_BUILD_FILE = re.compile(r"(?:^|/)(?:CMakeLists\.txt|Makefile(?:\.am)?|meson\.build)$|\.cmake$")
_NO_LIBRARY = re.compile(rb"#.*|(?i:executable)\s*\([^)]*|EXTRA_DIST(?:\\\r?\n|.)*")
_PATH = re.compile(rb"([})]/)?([\w./*+-]++)")


def built_in(files: PackageFiles, folder: str) -> Iterator[str]:
    """What may go into a library, though it lies among tools or outside the folder. Every condition counts."""
    for project in filter(_BUILD_FILE.search, files.below(folder)):
        if file_names.spare(project[len(folder) :], "data") in ("test", "example", "docs"):
            continue
        for after_variable, written in set(_PATH.findall(_NO_LIBRARY.sub(b"", files.text(project)))):
            if (glob := os.fsdecode(written)).lower().endswith(file_names.ENDINGS["compiled"]):
                for start in {posixpath.dirname(project), *[folder] * bool(after_variable)}:
                    path = resolve(start, glob)
                    named = files.matching(path) if "*" in path else [path] * (path in files.forms)
                    yield from (one for one in named if _is_for_library(one, is_by_name=one == path))


def _is_for_library(path: str, *, is_by_name: bool) -> bool:
    """Tests and examples are built too, and so is the option parser of a tool."""
    is_tool = file_names.spare(posixpath.basename(path), "c") == "tool"
    return not is_tool and file_names.spare(path, "c") in (None, "tool" if is_by_name else None)
