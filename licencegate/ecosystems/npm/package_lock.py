"""`package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 4."""

from typing import Any

from licencegate.ecosystems.graph import Entry, PinnedFile
from licencegate.ecosystems.npm.manifest import (
    clean_version,
    commit_in,
    declarations,
    local_path,
    requirements,
    split_at_sign,
)
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.files.parsing import load_json, string, table, unknown_version
from licencegate.files.tree import join

_MODULES = "node_modules/"


def read(content: bytes, file: str, workspace: Workspace) -> None:
    lock = load_json(content, file)
    # A shrinkwrap from before npm 5 has no version.
    version = lock.get("lockfileVersion", 1 if "dependencies" in lock else None)
    if version not in (1, 2, 3, 4):
        raise unknown_version(file, version)
    is_nested = version == 1 or (version == 2 and "packages" not in lock)
    items = _flatten(lock) if is_nested else {path: table(item) for path, item in table(lock["packages"]).items()}
    items = {path: item for path, item in items.items() if not _is_stub(item)}
    keys = _add_all(items, file, workspace)
    for path, item in items.items():
        if item.get("link"):
            continue
        own = requirements(item, with_dev=workspace.graph[keys[path]].kind == "member")
        for wanted in workspace.requirements(workspace.site.folder) if is_nested and not path else own:
            place = _place(items, path, wanted.label)
            # Version 1 records no platforms.
            is_optional = bool(is_nested and place and items[place].get("optional"))
            here = workspace.surely_here(wanted._replace(optional=is_optional)) if is_nested else True
            workspace.connect(keys[path], wanted, keys[place] if place else None, file, here=here)


def _add_all(items: dict[str, dict[str, Any]], file: str, workspace: Workspace) -> dict[str, str]:
    """Gives the key of each path."""
    # A link can lead to a folder inside an installed package, which is then no folder of the project's.
    targets = {path: string(item.get("resolved", path)) for path, item in items.items() if item.get("link")}
    inward = {path: to for path, to in targets.items() if _MODULES in to and to in items and to not in targets}
    for path, target in inward.items():
        items[target] = {"name": path.rpartition(_MODULES)[2], **items[target]}
    keys = {path: _add(path, item, file, workspace) for path, item in items.items() if path not in inward}
    keys |= {path: keys[target] for path, target in inward.items()}
    fixed = tuple(f"{path}/" for path, item in items.items() if item.get("hasShrinkwrap"))
    workspace.bundled.update(
        keys[path]
        for path, item in items.items()
        if item.get("inBundle") or item.get("bundled") or path.startswith(fixed)
    )
    return keys


def _is_stub(item: dict[str, Any]) -> bool:
    """npm can leave an entry with nothing in it for an optional peer that it did not install."""
    return bool(item.get("peer") and item.get("optional")) and not item.keys() & {"version", "resolved", "link"}


def _add(path: str, item: dict[str, Any], file: str, workspace: Workspace) -> str:
    label = path.rpartition(_MODULES)[2]
    if item.get("link"):
        return workspace.project(workspace.path(string(item.get("resolved", path))), name=label)
    if f"/{_MODULES}" not in f"/{path}":
        return workspace.project(workspace.path(path), name=item.get("name"))
    key = f"{file}:{path}"
    address = string(item.get("resolved") or "")
    # With `install-links` a folder is copied, and locked as if it were a package.
    folder = local_path(address) if address.startswith("file:") else None
    workspace.graph[key] = Entry(
        item.get("name") or label,
        clean_version(item.get("version")),
        file,
        folder=None if folder is None else workspace.path(folder),
        floor="dev" if item.get("dev") is True else "runtime",
        here=workspace.fits(item),
        declarations=declarations(item, file),
        archives=(PinnedFile(address or None, string(item.get("integrity") or "") or None),),
        unpublished=folder is not None or address.startswith("git"),
        commit=commit_in(address),
    )
    return key


def _place(items: dict[str, dict[str, Any]], path: str, label: str) -> str | None:
    """Where Node finds a name from a folder."""
    while True:
        place = join(path, _MODULES + label)
        if place in items:
            return place
        if not path:
            return None
        path = path.rpartition("/")[0]


def _flatten(lock: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Version 1, in the shape of the later ones."""
    items: dict[str, dict[str, Any]] = {"": {}}
    pending = [("", lock)]
    while pending:
        parent, holder = pending.pop()
        for label, old in table(holder.get("dependencies")).items():
            path = join(parent, _MODULES + label)
            version = string(old.get("version", ""))
            item = items[path] = {**old, "dependencies": old["requires"] if old.get("requires") else None}
            if folder := local_path(version):
                items[path] = {"link": True, "resolved": folder}
                items[folder] = {"name": label, "dependencies": item["dependencies"]}
                path = folder
            elif version.startswith("npm:"):
                item["name"], item["version"] = split_at_sign(version.removeprefix("npm:"))
            elif not version[:1].isdigit():
                item["version"], item["resolved"] = None, version
            pending.append((path, old))
    return items
