"""The source that the files of CMake, make and Meson name."""

import os
import posixpath
import re
from collections.abc import Iterator

from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.files.tree import join, resolve

_BUILD_FILE = re.compile(r"(?:^|/)(?:CMakeLists\.txt|(?:M|m|GNUm)akefile(?:\.am)?|meson\.build)$|\.cmake$")
_NO_LIBRARY = re.compile(rb"#.*|(?i:executable)\s*\([^)]*|EXTRA_DIST(?:\\\r?\n|.)*")
_TOP_FILES = ("CMakeLists.txt", "Makefile", "makefile", "GNUmakefile", "Makefile.am", "configure", "meson.build")
_SUBFOLDER = re.compile(rb"""(?i)add_subdirectory\s*\(\s*"?(?:\$\{\w+\}/)?([\w./+-]+)""")
_SOURCE_FOLDER = re.compile(rb"""(?i)aux_source_directory\s*\(\s*"?(?:\$\{\w+\}/)?([\w./+-]+)""")
_PATH = re.compile(rb"([})]/)?([\w./*+-]++)")


def has_build_file(files: PackageFiles, folder: str) -> bool:
    return any(join(folder, name) in files.forms for name in _TOP_FILES)


def built_in(files: PackageFiles, folder: str) -> Iterator[str]:
    """What may go into a library, though it lies among tools or outside the folder. Every condition counts."""
    folders = [folder]
    for top in folders:
        for project in filter(_BUILD_FILE.search, files.below(top)):
            if file_names.spare(project[len(top) :], "data") not in ("test", "example", "docs"):
                content = _NO_LIBRARY.sub(b"", files.text(project))
                yield from _named(files, project, content, folder)
                added = (resolve(posixpath.dirname(project), os.fsdecode(one)) for one in _SUBFOLDER.findall(content))
                outside = {one for one in added if not any(f"{one}/".startswith(top and f"{top}/") for top in folders)}
                folders += sorted(one for one in outside if not file_names.spare(f"{one}/a.c", "c"))
    yield from (path for top in folders[1:] for path in files.brought_by(f"{top}/"))


def _named(files: PackageFiles, project: str, content: bytes, folder: str) -> Iterator[str]:
    """A pattern counts among tools only where the project builds a library."""
    globs = {(bool(after), os.fsdecode(written)) for after, written in _PATH.findall(content)}
    globs |= {(False, f"{os.fsdecode(written)}/*.c") for written in _SOURCE_FOLDER.findall(content)}
    globs |= {(after, glob[:-1] + end) for after, glob in globs if glob.endswith(".o") for end in ("c", "cc", "cpp")}
    has_library = b"add_library" in content.lower()
    for after_variable, glob in (row for row in globs if row[1].lower().endswith(file_names.ENDINGS["compiled"])):
        for start in {posixpath.dirname(project), *[folder] * after_variable}:
            path = resolve(start, glob)
            named = files.matching(path) if "*" in path else [path] * (path in files.forms)
            # Here `*` crosses folders, which it does not in most build files.
            near = (one for one in named if has_library and one.count("/") == path.count("/"))
            meant = {path, *near}
            yield from (one for one in named if _is_for_library(one, is_by_name=one in meant))


def _is_for_library(path: str, *, is_by_name: bool) -> bool:
    """Tests and examples are built too, and so is the option parser of a tool."""
    is_tool = file_names.spare(posixpath.basename(path), "c") == "tool"
    return not is_tool and file_names.spare(path, "c") in (None, "tool" if is_by_name else None)
