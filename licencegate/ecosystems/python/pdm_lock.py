"""`pdm.lock`."""

from typing import Any

from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.file_lists import Archives, load_lock
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.ecosystems.python.requirements_file import parse_line
from licencegate.files.parsing import array, dig, string, table, unknown_version


def read(content: bytes, file: str, builder: Builder) -> None:
    lock = load_lock(content, file)
    version = dig(lock, "metadata").get("lock_version")
    if str(version).partition(".")[0] not in ("2", "3", "4"):
        raise unknown_version(file, version)
    items = list(map(table, array(lock.get("package"))))
    keys: dict[tuple[str, object], str] = {}
    # One version repeats for each set of extras. The plain entry goes first, and the others hang from it.
    for item in sorted(items, key=lambda item: "extras" in item):
        release = python_name(item["name"]), item.get("version")
        if release not in keys:
            keys[release] = _add(item, dig(lock, "metadata", "files"), file, builder)
        elif "extras" not in item:
            builder.graph[keys[release]].here |= builder.holds(string(item.get("marker", "")))
    for item in items:
        key = keys[python_name(item["name"]), item.get("version")]
        for source in [builder.extra(key, extra, closed=True) for extra in array(item.get("extras"))] or [key]:
            for text in array(item.get("dependencies")):
                builder.connect_within(file, source, parse_line(text))
    builder.one_version_here(file)


def _add(item: dict[str, Any], old_files: dict[str, Any], file: str, builder: Builder) -> str:
    root = builder.projects[builder.site.folder]
    files = item.get("files", old_files.get(f"{item['name']} {item.get('version')}"))
    groups = list(map(python_name, array(item.get("groups"))))
    dev_groups = {name for name in root.groups if name != "default" and root.group_scope(name) == "dev"}
    is_dev = [builder.extra_scope(g) == "dev" if g in root.extras else g in dev_groups for g in groups]
    address = item.get("url") or item.get("path")

    def convert(one: dict[str, Any]) -> list[PinnedFile]:
        return [PinnedFile(one.get("url", address), one["hash"], one.get("file", ""))]

    return builder.add_locked(
        file,
        item["name"],
        item.get("version"),
        location=f"git+#{item.get('revision')}" if "git" in item else item.get("path"),
        archives=Archives(file, files, convert, address and not files and {"hash": None}),
        sources=PipSources(variables=True),
        floor=None if not groups else "dev" if all(is_dev) else "runtime" if "default" in groups else None,
        marker=string(item.get("marker", "")),
        closed=True,
    )
