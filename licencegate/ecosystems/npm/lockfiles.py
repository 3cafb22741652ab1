"""The lockfile formats. A reader is imported only when its file is there."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.errors import GateError
from licencegate.files.parsing import shape_of, text_of
from licencegate.files.tree import join


class Format(NamedTuple):
    file: str
    reader: str
    install: str
    relock: str
    mark: str = ""
    """A pattern that tells it from a later row with the same file name."""


_PNPM = Format("pnpm-lock.yaml", "pnpm_lock", "pnpm install --frozen-lockfile", "pnpm install")
FORMATS = (
    Format("npm-shrinkwrap.json", "package_lock", "npm ci", "npm install"),
    Format("package-lock.json", "package_lock", "npm ci", "npm install"),
    _PNPM,
    Format("yarn.lock", "yarn_berry", "yarn install --immutable", "yarn install", '__metadata"?:'),
    Format("yarn.lock", "yarn_classic", "yarn install --frozen-lockfile", "yarn install"),
    Format("bun.lock", "bun_lock", "bun install --frozen-lockfile", "bun install"),
)


def read_lockfiles(workspace: Workspace) -> dict[str, Format]:
    """Add every lockfile in the folder to the graph, and give each one's path and format."""
    site = workspace.site
    listing = site.listing()
    if (binary := listing.file("bun.lockb")) and not listing.file("bun.lock"):
        convert = site.command("bun install --save-text-lockfile --frozen-lockfile --lockfile-only")
        raise GateError(f"{join(site.folder, binary)} is binary and cannot be read; convert it: {convert}")
    found: dict[str, Format] = {}
    for row in FORMATS:
        name = listing.file(row.file)
        if name and (file := join(site.folder, name)) not in found and _read(workspace, row, file):
            found[file] = row
    # With `sharedWorkspaceLockfile` off, each member of a pnpm workspace has a lockfile of its own.
    members = [entry.folder or "" for _, entry in workspace.graph.members()]
    for folder in members if listing.file("pnpm-workspace.yaml") else ():
        name = site.tree.listing(folder).file(_PNPM.file)
        if name and folder != site.folder and folder not in workspace.resolved:
            _read(workspace, _PNPM, file := join(folder, name))
            found[file] = _PNPM
    return found


def _read(workspace: Workspace, row: Format, file: str) -> bool:
    """False if the file is of another format with the same name."""
    content = workspace.site.listed(file)
    if not re.search(row.mark, text_of(content)):
        return False
    read: Callable[[bytes, str, Workspace], None] = import_module(f"{__package__}.{row.reader}").read
    with shape_of(file):
        read(content, file, workspace)
    workspace.lockfiles.append(file)
    return True
