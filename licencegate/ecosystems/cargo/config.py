"""Cargo's configuration: where it keeps crates, and which sources stand in for others."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from licencegate.ecosystems.agreement import NamedRegistry
from licencegate.ecosystems.interface import Site
from licencegate.files.parsing import array, dig, load_toml, shape_of, string, table
from licencegate.files.tree import join, leads_out

DEFAULT = "crates-io"
"""What a configuration calls the default registry."""
_DEFAULT_SOURCE = re.compile(r"registry\+https://[^/]+/rust-lang/[^/]+-index")
_FOLDER_KEYS = ("directory", "local-registry")


def place(site: Site, folder: str, written: str) -> str:
    """A path written in a folder, from the top of the repository. It has one spelling even if it goes out and back."""
    return site.relative(os.path.normpath(os.path.join(site.disk.root, folder, written.replace("\\", "/"))))


def is_default(source: str) -> bool:
    return bool(_DEFAULT_SOURCE.fullmatch(source))


def _plain(index: str | None) -> str:
    """An index's address, as far as it tells one from another."""
    return (index or "").removeprefix("registry+").rstrip("/").removesuffix(".git")


def _defines(keys: dict[str, str], source: str) -> bool:
    """Whether a `[source]` table is the one for a lockfile's source."""
    address, _, query = source.removeprefix("git+").partition("#")[0].partition("?")
    reference = "&".join(f"{key}={keys[key]}" for key in ("branch", "tag", "rev") if key in keys)
    written = keys.get("git" if source.startswith("git+") else "registry", "")
    return _plain(written) == _plain(address) and reference == unquote(query)


def _with_included(site: Site, file: str, seen: set[str]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """A file beats those that it includes, and the last of those beats the first."""
    pending = [file]
    while pending:
        file = pending.pop()
        content = None if file in seen else (site.disk if leads_out(file) else site.tree).read(file)
        if content is not None:
            seen.add(file)
            settings = load_toml(content, file)
            yield file, place(site, file, "../.."), settings
            with shape_of(file):
                paths = (one["path"] if isinstance(one, dict) else one for one in array(settings.get("include")))
                pending += [place(site, os.path.dirname(file), string(path)) for path in paths]


class Config:
    def __init__(self, site: Site) -> None:
        self._environ = site.host.environ
        self.home = os.path.abspath(site.host.folder("CARGO_HOME", ".cargo"))
        self.sources: dict[str, dict[str, str]] = {}
        """The `[source]` tables by name. A folder in one is a path from the top of the repository."""
        self.registries: dict[str, str] = {}
        """The address of each one's index."""
        self.patches: list[tuple[str, str, dict[str, Any]]] = []
        """Each `[patch]` table, after its file and the folder that its paths start from."""
        self.with_paths: list[str] = []
        """The files whose `paths` put folders in the place of crates, of which the lockfile shows nothing."""
        self._stated: dict[tuple[str, str, str], list[NamedRegistry]] = {}
        """By table, name and key, the value in each file. The fields above have only the nearest."""
        for file, folder, settings in reversed(list(self._files(site))):
            self.with_paths += [file] if settings.get("paths") else []
            with shape_of(file):
                for name, keys in dig(settings, "source").items():
                    for key, value in table(keys).items():
                        written = place(site, folder, string(value)) if key in _FOLDER_KEYS else string(value)
                        self.sources.setdefault(name, {})[key] = self._note(("source", name, key), written, file)
                for name, keys in dig(settings, "registries").items():
                    if "index" in keys:
                        self.registries[name] = self._note(("registries", name, "index"), string(keys["index"]), file)
                self.patches.append((file, folder, dig(settings, "patch")))

    def _note(self, key: tuple[str, str, str], value: str, file: str) -> str:
        self._stated.setdefault(key, []).append(NamedRegistry(value, f"{'.'.join(key)} in {file}"))
        return value

    def _files(self, site: Site) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """The nearest first."""
        seen: set[str] = set()
        for home in (*(join(folder, ".cargo") for folder in site.upwards()), self.home):
            names = (list(_with_included(site, f"{home}/{name}", seen)) for name in ("config", "config.toml"))
            yield from next(filter(None, names), ())

    def stand_in(self, source: str) -> dict[str, str]:
        """The table of the source that replaces a lockfile's source in the end; empty if none does."""
        names = [DEFAULT] if is_default(source) else []
        names += (name for name, keys in self.sources.items() if _defines(keys, source))
        return next(filter(None, map(self.replacement, names)), {})

    def replacement(self, name: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for _ in self.sources:
            name = self.sources.get(name, {}).get("replace-with", "")
            found = self.sources.get(name, found)
        return found

    def may_be(self, registry: str, source: str) -> bool:
        """Whether the registry that a manifest names, "" for the default one, may be a lockfile's source."""
        if not source.startswith(("registry+", "sparse+")):
            return False
        if is_default(source):
            return registry in ("", DEFAULT)
        known = ((name, one.address) for name in (registry, *self.registries) for one in self.indexes(name))
        names = [name for name, index in known if _plain(index) == _plain(source)]
        return registry in names or not (names or self.indexes(registry))

    def indexes(self, registry: str) -> list[NamedRegistry]:
        """What a variable and the files give as the address of a named registry."""
        variable = f"CARGO_REGISTRIES_{registry.upper().replace('-', '_')}_INDEX"
        named = [NamedRegistry(index, variable)] if (index := self._environ.get(variable)) else []
        return [*named, *self._stated.get(("registries", registry, "index"), ())]

    def mirrors(self, source: str) -> list[NamedRegistry]:
        """Every index that some `replace-with` puts in the place of a lockfile's source."""
        names = [DEFAULT] if is_default(source) else [n for n, keys in self.sources.items() if _defines(keys, source)]
        found: list[NamedRegistry] = []
        for name in names:
            for target in (one.address or "" for one in self._stated.get(("source", name, "replace-with"), ())):
                names += [] if target in names else [target]
                if "replace-with" not in self.sources.get(target, {}):
                    found += [*self._stated.get(("source", target, "registry"), ()), *self.indexes(target)]
        return found
