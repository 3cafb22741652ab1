"""Small packages on disk, inspected."""

from licencegate.ecosystems.go.compiled import ModuleFiles
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped.inspection import inspect
from licencegate.files.disk import DiskTree
from licencegate.licences.expression import parse
from licencegate.licences.texts import read_texts
from licencegate.model import UNREAD
from tests.support.repository import write

ELF = b"\x7fELF" + bytes(60)
WASM = b"\0asm\1\0\0\0"
X264 = b"\0CLZ test failed: x264 has been miscompiled!\0"
LAME = b"\0LAME %s version %s (%s)\0"


def notice(kind="General", mark="# "):
    lines = (
        "Copyright 2020 A. Author",
        "This program is free software: you can redistribute it and/or modify it under the",
        f"terms of the GNU {kind}",
        "Public License as published by the Free Software Foundation, either version 3 of",
        "the License, or (at your option) any later version.",
    )
    return "".join(f"{mark}{line}\n" for line in lines)


def inspect_tree(tree, folder, paths, paperwork=(), own="MIT", compiled=False):
    contents = (ModuleFiles if compiled else PackageFiles)(tree.at(folder, "pkg"), list(paths))
    return inspect(
        contents,
        paperwork,
        [entry.source for entry in paperwork],
        own and parse(own),
        lambda text: read_texts([text.decode()])[0],
    )


def inspected(root, files, **options):
    write(root, files)
    return inspect_tree(DiskTree(str(root)), "", files, **options)


def found(root, files, **options):
    return [(entry.kind, entry.licence, entry.component) for entry in inspected(root, files, **options).bundled]


def licences(root, files, **options):
    return [licence for _, licence, _ in found(root, files, **options)]


def unread(root, files):
    return [entry.source for entry in inspected(root, files).bundled if entry.licence == UNREAD]
