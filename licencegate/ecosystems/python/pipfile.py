"""`Pipfile.lock`, which has no edges, and the `Pipfile` beside it."""

from collections.abc import Iterator

from licencegate.ecosystems.graph import Edge, PinnedFile
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.lists import scope_of_name
from licencegate.ecosystems.python.pip_options import PipSources, braced
from licencegate.ecosystems.python.requirement import Requirement, from_table
from licencegate.files.parsing import array, dig, load_json, string, table, unknown_version
from licencegate.model import Scope

_NOT_CATEGORIES = ("source", "requires", "scripts", "pipenv", "pipfile")


def read(content: bytes, file: str, builder: Builder) -> None:
    lock = load_json(content, file)
    version = dig(lock, "_meta").get("pipfile-spec")
    if version != 6:
        raise unknown_version(file, version)
    if python := dig(lock, "_meta", "requires").get("python_version"):
        builder.runs_on(f"=={python}.*")
    indexes = {source.get("name"): source.get("url") for source in array(dig(lock, "_meta").get("sources"))}
    for category, items in lock.items():
        for name, item in table(items).items() if category != "_meta" else ():
            (wanted,) = from_table(name, table(item))
            index = indexes.get(item.get("index"), next(iter(indexes.values()), None))
            places = (braced(string(index)),) if index and not wanted.url else ()
            is_lost = "index" in item and item["index"] not in indexes
            key = builder.add_locked(
                file,
                name,
                wanted.pinned,
                location=wanted.url,
                archives=[PinnedFile(wanted.url, checksum) for checksum in array(item.get("hashes")) or [None]],
                sources=PipSources(places, variables=True, unread=is_lost),
                floor=scope_of_name(category),
                marker=wanted.marker,
            )
            builder.graph[key].edges += [Edge(builder.extra(key, extra)) for extra in wanted.extras]


def requirements(builder: Builder, file: str) -> Iterator[tuple[Requirement, Scope]]:
    """What a `Pipfile` asks for."""
    for category, items in builder.site.toml(file).items():
        for name, value in table(items).items() if category not in _NOT_CATEGORIES else ():
            yield from ((wanted, scope_of_name(category)) for wanted in from_table(name, value))
