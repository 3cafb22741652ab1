"""`uv.lock`."""

from typing import Any

from licencegate.ecosystems.graph import Edge, PinnedFile
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.file_lists import Archives, load_lock
from licencegate.ecosystems.python.lists import scope_of_group
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.ecosystems.python.requirement import Requirement, extra_names
from licencegate.errors import GateError
from licencegate.files.parsing import array, dig, string, table, unknown_version
from licencegate.files.tree import resolve
from licencegate.model import Scope

_FOLDERS = ("editable", "virtual", "directory")
_FORKED = ("version", "source")
"""What an edge adds when a name is locked more than once."""


def read(content: bytes, file: str, builder: Builder) -> None:
    lock = load_lock(content, file)
    if lock.get("version") != 1:
        raise unknown_version(file, lock.get("version"))
    builder.runs_on(string(lock.get("requires-python", "")))
    members = set(map(python_name, array(dig(lock, "manifest").get("members"))))
    by_name: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    for item in map(table, array(lock.get("package", lock.get("distribution")))):
        by_name.setdefault(python_name(item["name"]), []).append((_add(item, members, file, builder), item))

    def connect(source: str, edges: object, scope: Scope = "runtime") -> None:
        for edge in array(edges):
            name = python_name(edge["name"])
            if name not in by_name:
                raise GateError(f"{file} needs {name} and has no entry for it; is it cut short?")
            wanted = Requirement(name, extra_names(array(edge.get("extra"))), marker=string(edge.get("marker", "")))
            matching = [k for k, item in by_name[name] if all(edge.get(f, item.get(f)) == item.get(f) for f in _FORKED)]
            for key in matching or [key for key, _ in by_name[name]]:
                builder.connect(source, key, wanted, scope)

    for key, item in (found for items in by_name.values() for found in items):
        connect(key, item.get("dependencies"))
        for extra, edges in dig(item, "optional-dependencies").items():
            connect(builder.extra(key, extra, closed=True), edges)
            if builder.graph[key].kind == "member":
                builder.graph[key].edges.append(Edge(builder.extra(key, extra), builder.extra_scope(extra)))
        for group, edges in (dig(item, "dev-dependencies") | dig(item, "dependency-groups")).items():
            # A group is installed only for a member, and never for what depends on a folder.
            connect(key, edges, scope_of_group(group) if builder.graph[key].kind == "member" else "dev")
    # A root without a [project] table, and a script, have no entry. Their requirements are not resolved edges.
    manifest = dig(lock, "manifest")
    lists: list[tuple[object, Scope]] = [
        (edges, scope_of_group(group)) for group, edges in dig(manifest, "dependency-groups").items()
    ]
    for edges, scope in (*lists, (manifest.get("requirements"), "runtime")):
        # uv writes no entry for a requirement whose marker excludes every supported Python.
        needed = [edge for edge in array(edges) if python_name(edge["name"]) in by_name or "marker" not in edge]
        connect(builder.root, [{**edge, "extra": edge.get("extras")} for edge in needed], scope)


def _add(item: dict[str, Any], members: set[str], file: str, builder: Builder) -> str:
    source = table(item["source"])
    folder = next((source[kind] for kind in _FOLDERS if kind in source), None)
    address = source.get("url") or source.get("path")
    registry = string(source.get("registry", ""))

    def convert(one: dict[str, Any]) -> list[PinnedFile]:
        # The registry of a `find-links` folder is its path, and its files' paths start there.
        in_folder = resolve(registry, string(one["path"])) if registry and "path" in one else None
        return [PinnedFile(one.get("url") or address or in_folder, one.get("hash"), one.get("filename", ""))]

    archives = Archives(file, item.get("wheels"), convert, item.get("sdist"))
    sources = PipSources((registry,)) if "://" in registry else PipSources(no_index=True)
    location = folder or (f"git+{source['git']}" if "git" in source else None)
    version = item.get("version") if folder else item["version"]
    key = builder.add_locked(
        file, item["name"], version, location=location, archives=archives, sources=sources, closed=True
    )
    if folder and python_name(item["name"]) in members:
        builder.graph[key].kind = "member"
    return key
