"""`bun.lock`, versions 0 to 3."""

import re
from typing import Any

from licencegate.ecosystems.graph import Entry, PinnedFile
from licencegate.ecosystems.npm.manifest import clean_version, commit_in, local_path, requirements, split_at_sign
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.files.parsing import array, load_json, string, table, unknown_version

_NAME = re.compile(r"(?:@[^/]*/)?[^/]+")


def read(content: bytes, file: str, workspace: Workspace) -> None:
    lock = load_json(content, file, relaxed=True)
    if lock.get("lockfileVersion") not in (0, 1, 2, 3):
        raise unknown_version(file, lock.get("lockfileVersion"))
    nodes: list[tuple[str, str, dict[str, Any]]] = []
    """Key, install path and dependencies."""
    for folder, item in table(lock["workspaces"]).items():
        key = workspace.project(workspace.path(folder), member=True, name=table(item).get("name"))
        nodes.append((key, item.get("name", "") if folder else "", item))
    keys: dict[str, str] = {}
    for path, row in table(lock.get("packages")).items():
        name, reference = split_at_sign(string(array(row)[0]))
        if reference.startswith(("workspace:", "root:")):
            keys[path] = workspace.project(workspace.path(reference.partition(":")[2]), member=True, name=name)
            continue
        item = next((value for value in row if isinstance(value, dict)), {})
        keys[path] = f"{file}:{path}"
        workspace.graph[keys[path]] = _entry(name, reference, row, item, file, workspace)
        nodes.append((keys[path], path, item))
        if item.get("bundled"):
            workspace.bundled.add(keys[path])
    _connect(nodes, keys, file, workspace)


def _connect(
    nodes: list[tuple[str, str, dict[str, Any]]], keys: dict[str, str], file: str, workspace: Workspace
) -> None:
    members = {item.get("name"): item for key, _, item in nodes if workspace.graph[key].kind == "member"}
    for key, path, item in nodes:
        names = _NAME.findall(path)
        is_member = workspace.graph[key].kind == "member"
        needs = list(requirements(item, with_dev=is_member))
        # Bun installs the peers of a member for each other member that depends on it, as for any dependency.
        for used in [wanted for wanted in needs if is_member and wanted.label in members]:
            peers = requirements({"peerDependencies": members[used.label].get("peerDependencies")}, with_dev=False)
            optional = array(members[used.label].get("optionalPeers"))
            needs += [peer._replace(scope=used.scope) for peer in peers if peer.label not in optional]
        for wanted in needs:
            places = ("/".join([*names[:depth], wanted.label]) for depth in range(len(names), -1, -1))
            place = next((place for place in places if place in keys), None)
            # Bun locks the registry's version of a bundled dependency, and installs the one in the parent's tarball.
            here = not (keys.get(place or "") in workspace.bundled and workspace.is_installed)
            workspace.connect(key, wanted, keys[place] if place else None, file, here=here)


def _entry(name: str, reference: str, row: list[Any], item: dict[str, Any], file: str, workspace: Workspace) -> Entry:
    from_registry = reference[:1].isdigit()
    # Bun's `link:` names a globally linked package, not a folder.
    folder = None if reference.startswith("link:") else local_path(reference)
    is_archive = not from_registry and folder is None and not reference.startswith(("git", "link:"))
    checksum = row[-1] if isinstance(row[-1], str) and row[-1].startswith("sha") and len(row) > 1 else None
    return Entry(
        name,
        clean_version(reference) if from_registry else None,
        file,
        folder=None if folder is None else workspace.path(folder),
        here=workspace.fits(item),
        archives=(
            PinnedFile(reference if is_archive else (string(row[1]) or None) if from_registry else None, checksum),
        ),
        unpublished=not (from_registry or is_archive),
        commit=commit_in(reference),
    )
