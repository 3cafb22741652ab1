"""Yarn's zip cache, which is all that a Plug'n'Play install has."""

import hashlib
import os
import re
from typing import Any

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.npm.copies import Copy, unpack
from licencegate.ecosystems.npm.manifest import NO_VERSION
from licencegate.files.archives import open_archive
from licencegate.files.tree import Place

_ZIP = re.compile(r"(.+?)-[0-9a-f]{10}(?:-[0-9a-z]+)?\.zip")


class YarnCache:
    def __init__(self, site: Site, settings: dict[str, Any]) -> None:
        self.places: dict[str, None] = {}
        """The caches in which something was found."""
        self._zips: dict[str, list[tuple[Place, str]]] = {}
        for folder, label in _folders(site, settings):
            inside = site.inside(folder)
            cache = site.disk.at(folder, inside or "")
            for name in cache.listing().files:
                if match := _ZIP.fullmatch(name):
                    self._zips.setdefault(match[1], []).append((cache / name, inside or label))

    def unpack(self, name: str, version: str | None, *, from_registry: bool, reference: str | None) -> list[Copy]:
        """The package and what it bundles; nothing if the cache lacks it. A git dependency has a `reference`."""
        slug = name.replace("/", "-")
        if from_registry:
            stems = [f"{slug}-npm-{version}", f"{slug}-patch"]
        else:
            # The name is followed by the protocol, which for git has many spellings.
            stems = [stem for stem in self._zips if stem.startswith(f"{slug}-") and "-npm-" not in stem[len(slug) :]]
        for file, cache in (found for stem in stems for found in self._zips.get(stem, ())):
            if (
                reference
                and f"-{_locator_hash(name, reference)}" not in file.name
                and f"{slug}-patch-" not in file.name
            ):
                continue
            archive = open_archive(file).called(file.name)
            copies = unpack(archive / f"node_modules/{name}", name)
            archive.tree.release()
            if copies and version in (copies[0].version, copies[0].version or NO_VERSION):
                self.places[cache] = None
                return copies
        return []


def _locator_hash(name: str, reference: str) -> str:
    """The ten digits by which Yarn tells the zips of one package apart."""
    identity = hashlib.sha512(os.fsencode(name.removeprefix("@").replace("/", ""))).hexdigest()
    return hashlib.sha512(os.fsencode(identity + reference)).hexdigest()[:10]


def _folders(site: Site, settings: dict[str, Any]) -> list[tuple[str, str]]:
    host = site.host
    project = site.disk.absolute(site.folder)
    local = host.environ.get("YARN_CACHE_FOLDER") or settings.get("cacheFolder") or ".yarn/cache"
    if named := host.environ.get("YARN_GLOBAL_FOLDER") or settings.get("globalFolder"):
        shared = os.path.join(project, str(named))
    elif host.platform == "win32":
        shared = os.path.join(host.data_home, "Yarn", "Berry")
    elif data := host.environ.get("XDG_DATA_HOME"):
        shared = os.path.join(data, "yarn", "berry")
    else:
        shared = os.path.join(host.home, ".yarn", "berry")
    return [
        (os.path.normpath(os.path.join(project, str(local))), "Yarn's cache folder"),
        (os.path.normpath(os.path.join(shared, "cache")), "Yarn's global cache"),
    ]
