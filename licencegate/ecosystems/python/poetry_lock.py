"""`poetry.lock`, versions 1.0 to 2.1."""

from collections import Counter
from typing import Any

from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.python import markers
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.file_lists import Archives, load_lock
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.ecosystems.python.requirement import from_table, parse_requirement, python_marker
from licencegate.files.parsing import array, dig, string, table, unknown_version
from licencegate.files.tree import join
from licencegate.model import Scope


def read(content: bytes, file: str, builder: Builder) -> None:
    lock = load_lock(content, file)
    metadata = dig(lock, "metadata")
    version = metadata.get("lock-version", "1.0" if "content-hash" in metadata else None)
    if version not in ("1.0", "1.1", "2.0", "2.1"):
        raise unknown_version(file, version)
    old_files = {python_name(name): files for name, files in dig(metadata, "files").items()}
    items = list(map(table, array(lock.get("package"))))
    counts = Counter(python_name(item["name"]) for item in items)
    # "main" includes what is behind a dev extra, which only the walk can tell from the rest.
    has_dev_extras = "dev" in map(builder.extra_scope, builder.projects[builder.site.folder].extras)
    main: Scope | None = None if has_dev_extras else "runtime"
    keys = [_add(item, old_files, file, builder, main, forked=counts[python_name(item["name"])] > 1) for item in items]
    for key, item in zip(keys, items, strict=True):
        _connect(key, item, file, builder)
    builder.one_version_here(file)


def _connect(key: str, item: dict[str, Any], file: str, builder: Builder) -> None:
    extras = {
        python_name(extra): {parse_requirement(text).name for text in array(texts)}
        for extra, texts in dig(item, "extras").items()
    }
    for extra in extras:
        builder.extra(key, extra, closed=True)
    for name, value in dig(item, "dependencies").items():
        for written in value if isinstance(value, list) else [value]:
            (wanted,) = from_table(name, written)
            behind = [extra for _, extra in markers.selections(wanted.marker)]
            if isinstance(written, dict) and written.get("optional"):
                behind = behind or [extra for extra, names in extras.items() if wanted.name in names]
            elif behind and markers.can_hold(wanted.marker):
                behind = []
            for source in [builder.extra(key, extra, closed=True) for extra in behind] or [key]:
                builder.connect_within(file, source, wanted)


def _add(
    item: dict[str, Any], old_files: dict[str, Any], file: str, builder: Builder, main: Scope | None, *, forked: bool
) -> str:
    source = dig(item, "source")
    kind = source.get("type")
    address = source.get("url") if kind in ("file", "url") else None
    files = item.get("files", old_files.get(python_name(item["name"])))
    groups = list(map(string, array(item.get("groups")) or ([item["category"]] if "category" in item else [])))
    written = item.get("markers", "")
    # A group without a marker needs the package everywhere.
    by_group = [written.get(group, "") for group in groups] if isinstance(written, dict) else [string(written)]
    marker = " or ".join(f"({one})" for one in by_group) if all(by_group) else ""
    pythons = python_marker(item.get("python-versions", "*")) if forked else ""
    commit = source.get("resolved_reference") or source.get("reference")
    is_shipped = "runtime" in map(builder.projects[builder.site.folder].group_scope, groups)
    return builder.add_locked(
        file,
        item["name"],
        item["version"],
        location=join(source["url"], source.get("subdirectory", ""))
        if kind == "directory"
        else f"git+#{commit}"
        if kind == "git"
        else None,
        archives=Archives(file, files, lambda one: [PinnedFile(address, one["hash"], one["file"])]),
        sources=None if address else PipSources((string(source["url"]) if kind == "legacy" else "",)),
        floor="runtime" if is_shipped else main if "main" in groups else "dev" if groups else None,
        marker=" and ".join(f"({one})" for one in (marker, pythons) if one),
        closed=True,
    )
