"""dpkg's database, and the one file for each package that distroless images have in its place."""

import os
import re
from collections.abc import Iterator

from licencegate.ecosystems.system.packages import SystemPackage
from licencegate.ecosystems.system.stanzas import stanzas
from licencegate.errors import GateError
from licencegate.files.parsing import text_of
from licencegate.files.tree import Tree

_WITHOUT_FILES = ("not-installed", "config-files")


def read(tree: Tree, file: str) -> Iterator[SystemPackage]:
    for fields in stanzas(text_of(tree.read(file) or b"")):
        if fields.get("status", "").endswith(_WITHOUT_FILES):
            continue
        name, version, machine = fields.get("package"), fields.get("version"), fields.get("architecture", "")
        if not (name and version):
            raise GateError("one of its entries has no Package or no Version")
        source, _, source_version = fields.get("source", name).partition(" ")
        listed, files = _files(tree, file, name, machine)
        yield SystemPackage(
            *("deb", name, version, listed or file, files),
            texts=[f"usr/share/doc/{name}/copyright"],
            machine=machine,
            source=f"{source} {source_version.strip('() ') or version}",
            url=fields.get("homepage"),
            supplier=fields.get("maintainer", "").partition("<")[0].strip() or None,
        )


def _files(tree: Tree, file: str, name: str, machine: str) -> tuple[str | None, list[str]]:
    """The file that lists a package's files, and those."""
    lists = (f"var/lib/dpkg/info/{name}:{machine}.list", f"var/lib/dpkg/info/{name}.list", f"{file}.md5sums")
    for path in lists:
        if content := tree.read(path):
            return path, re.findall(r"(?m)^(?:[0-9a-f]{32} +)?(.+)", os.fsdecode(content))
    return None, []


def diverted(tree: Tree) -> list[str]:
    """Where dpkg has put a package's file, since another took its place."""
    return os.fsdecode(tree.read("var/lib/dpkg/diversions") or b"").splitlines()[1::3]
