"""`pylock.toml` (PEP 751). Pipenv writes files that `packaging.pylock` rejects, so it is read directly."""

from typing import Any

from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.python import markers
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.file_lists import Archives, load_lock
from licencegate.ecosystems.python.lists import scope_of_group, scope_of_name
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.files.parsing import array, dig, string, table, unknown_version
from licencegate.files.tree import join


def read(content: bytes, file: str, builder: Builder) -> None:
    lock = load_lock(content, file)
    version = lock.get("lock-version")
    if str(version).partition(".")[0] != "1":
        raise unknown_version(file, version)
    builder.runs_on(string(lock.get("requires-python", "")))
    defaults = {python_name(name) for name in array(lock.get("default-groups")) if scope_of_name(name) == "runtime"}
    is_dev_file = scope_of_name(file.rpartition("/")[2]) == "dev"
    for item in map(table, array(lock.get("packages"))):
        marker = string(item.get("marker", ""))
        shipped = [
            (kind, name)
            for kind, name in markers.selections(marker)
            if (name in defaults and kind != "extras")
            or (builder.extra_scope if kind == "extras" else scope_of_group)(name) == "runtime"
        ]
        builder.add_locked(
            file,
            item["name"],
            item.get("version"),
            location=_location(item),
            archives=Archives(file, item.get("wheels"), _archives, item.get("sdist"), item.get("archive")),
            sources=PipSources((string(item["index"]),)) if item.get("index") else None,
            floor="runtime" if markers.can_hold(marker, shipped) and not is_dev_file else "dev",
            marker=marker,
        )


def _location(item: dict[str, Any]) -> str | None:
    if "vcs" in item:
        return f"git+#{dig(item, 'vcs').get('commit-id')}"
    folder = dig(item, "directory")
    return join(string(folder["path"]), string(folder.get("subdirectory", ""))) if folder else None


def _archives(item: dict[str, Any]) -> list[PinnedFile]:
    address = item.get("url") or item.get("path")
    checksums: list[str | None] = [f"{name}:{digest}" for name, digest in dig(item, "hashes").items()]
    return [PinnedFile(address, checksum, item.get("name", "")) for checksum in checksums or [None]]
