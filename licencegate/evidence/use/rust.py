"""The modules that Rust code declares or includes, and the folders that it embeds."""

import os
import posixpath
import re
from collections.abc import Iterator

from licencegate.evidence.listing import PackageFiles
from licencegate.files.tree import resolve

MODULE = re.compile(rb"mod\s+(?:r#)?(\$?\w+)\s*;")
_FOLDERS = [
    re.compile(start + rb'\s*"(?:\$CARGO_MANIFEST_DIR/)?([^"\n]{1,300})"')
    for start in (rb"dir!\s*\(", rb"#\[\s*(?:folder|path)\s*=")
]
_INCLUDED = re.compile(rb'include!\s*\(\s*"([^"\n]{1,300})"')


def declared(files: PackageFiles, path: str, content: bytes) -> Iterator[str]:
    """A module may be declared in an inline one, so its file can be at any depth. A macro may name any."""
    below = files.below(here := posixpath.dirname(path))
    for name in map(os.fsdecode, MODULE.findall(content)):
        endings = (".rs",) if name[0] == "$" else (f"/{name}.rs", f"/{name}/mod.rs")
        yield from (found for found in below if f"/{found}".endswith(endings))
    yield from files.forms.keys() & {resolve(here, os.fsdecode(written)) for written in _INCLUDED.findall(content)}
    for written in (os.fsdecode(found) for pattern in _FOLDERS for found in pattern.findall(content)):
        for start in (here, f"/{path}".rpartition("/src/")[0][1:]):
            yield from files.brought_by(f"{resolve(start, written)}/")
