"""The `yarn.lock` of Yarn 2 and later."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from licencegate.ecosystems.graph import Entry, PinnedFile
from licencegate.ecosystems.npm.manifest import Requirement, clean_version, commit_in, local_path, split_at_sign
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.ecosystems.ranges import rules_out
from licencegate.files.parsing import dig, load_yaml, shape_of, string, table, unknown_version
from licencegate.files.tree import join

_VERSIONS = ("4", "5", "6", "7", "8", "9", "10")
CHECKSUM = "yarn:"
"""Marks a checksum of the zip that Yarn makes, which no download can be held to."""


def read(content: bytes, file: str, workspace: Workspace) -> None:
    (lock,) = load_yaml(content, file)
    version = table(lock.pop("__metadata")).get("version")
    if version not in _VERSIONS:
        raise unknown_version(file, version)
    by_name: dict[str, dict[str, str]] = {}
    items = []
    for descriptors, item in lock.items():
        key = _add(table(item), file, workspace)
        items.append((key, item))
        for descriptor in descriptors.split(","):
            name, written = split_at_sign(descriptor.strip())
            by_name.setdefault(name, {})[written.partition("::")[0]] = key
    resolutions = dig(workspace.manifest(workspace.site.folder)[1], "resolutions")
    extensions = _extensions(workspace)
    for key, item in items:
        entry = workspace.graph[key]
        added = [one for versions, one in extensions.get(entry.name, ()) if not rules_out(versions, entry.version)]
        for wanted in _requirements(item, entry, workspace):
            known = by_name.get(wanted.label, {})
            for target in _targets(wanted, _forced(resolutions, entry, wanted), known, workspace) or [None]:
                workspace.connect(key, wanted, target, file)
        for wanted in added:
            known = by_name.get(wanted.label, {})
            for target in _targets(wanted, _forced(resolutions, entry, wanted), known, workspace):
                workspace.connect(key, wanted, target, file)


def _extensions(workspace: Workspace) -> dict[str, list[tuple[str, Requirement]]]:
    """By package, the dependencies that `packageExtensions` gives to a range of its versions. No edge shows them."""
    found: dict[str, list[tuple[str, Requirement]]] = {}
    with shape_of(join(workspace.site.folder, ".yarnrc.yml")):
        for descriptor, extension in dig(workspace.yarn_settings, "packageExtensions").items():
            name, versions = split_at_sign(descriptor)
            for label, wanted in dig(table(extension), "dependencies").items():
                found.setdefault(name, []).append((versions, Requirement(label, string(wanted))))
    return found


def _forced(resolutions: dict[str, Any], parent: Entry, wanted: Requirement) -> object:
    """The range that `resolutions` puts in place of an edge's."""
    label, bare = wanted.label, wanted.range.removeprefix("npm:")
    parents = (f"{parent.name}@npm:{parent.version}/", f"{parent.name}@{parent.version}/", f"{parent.name}/", "")
    selectors = (start + end for start in parents for end in (f"{label}@npm:{bare}", f"{label}@{bare}", label))
    return (
        next((resolutions[selector] for selector in selectors if selector in resolutions), None)
        if resolutions
        else None
    )


def _add(item: dict[str, Any], file: str, workspace: Workspace) -> str:
    name, reference = split_at_sign(string(item["resolution"]))
    # A patched package is the package that it patches.
    is_patch = reference.startswith("patch:")
    while reference.startswith("patch:"):
        name, reference = split_at_sign(unquote(reference.removeprefix("patch:").partition("#")[0]))
    if reference.startswith("workspace:"):
        return workspace.project(workspace.path(reference.removeprefix("workspace:")), member=True, name=name)
    key = f"{file}:{name}@{reference}"
    if is_patch and key in workspace.graph:
        return key
    source, _, bound = reference.partition("::")
    folder = local_path(source.partition("#")[0])
    if folder is not None:
        parent = re.search(r"@workspace:([^&]*)", unquote(bound))
        folder = workspace.path(folder, workspace.path(parent[1] if parent else "."))
    checksum = CHECKSUM + string(item["checksum"]) if "checksum" in item and not is_patch else None
    is_address = source.startswith(("http:", "https:", "file:")) and "#commit=" not in source
    # A registry's tarball that is not at the usual address has its own in the resolution.
    archive = re.search(r"(?:^|&)__archiveUrl=([^&]+)", bound)
    address = source.partition("#")[0] if is_address else unquote(archive[1]) if archive else None
    workspace.graph[key] = Entry(
        name,
        clean_version(item["version"]),
        file,
        folder=folder,
        here=_holds(string(item.get("conditions", "")), workspace),
        archives=(PinnedFile(address, checksum),),
        unpublished=folder is not None or not (is_address or source.startswith("npm:")),
        commit=commit_in(source),
    )
    return key


def _holds(conditions: str, workspace: Workspace) -> bool:
    """Yarn writes `(os=darwin | os=linux) & cpu=x64 & !libc=musl`."""
    wanted: dict[str, list[str]] = {}
    for negation, key, value in re.findall(r"(!?)(os|cpu|libc)=([\w-]+)", conditions):
        wanted.setdefault(key, []).append(negation + value)
    return workspace.fits(wanted)


def _requirements(item: dict[str, Any], entry: Entry, workspace: Workspace) -> Iterator[Requirement]:
    """A member's entry merges its dev and runtime dependencies; only its manifest tells them apart."""
    own = workspace.requirements(entry.folder) if entry.kind == "member" and entry.folder is not None else []
    dev = {found.label for found in own if found.scope == "dev"}
    dev -= {found.label for found in own if found.scope == "runtime"}
    for label, wanted in table(item.get("dependencies")).items():
        optional = dig(item, "dependenciesMeta", label).get("optional") == "true"
        yield workspace.from_catalog(Requirement(label, string(wanted), "dev" if label in dev else "runtime", optional))


def _targets(wanted: Requirement, forced: object, known: dict[str, str], workspace: Workspace) -> list[str | None]:
    for written in (str(forced), wanted.range):
        if key := known.get(written) or known.get(f"npm:{written}"):
            return [key]
    # A plugin, or a selector not followed above, can change the entry's key and not the edge,
    # so any version that may fit is taken.
    keys = list(dict.fromkeys(known.values()))
    fitting = [key for key in keys if not rules_out(wanted.real[1], workspace.graph[key].version)]
    return [*(fitting or (keys if wanted.label in workspace.overrides else []))]
