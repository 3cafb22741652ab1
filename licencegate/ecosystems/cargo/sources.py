"""Finding a locked crate on disk: vendored, unpacked, in its archive or in a git checkout."""

import contextlib
import hashlib
import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain

from licencegate.ecosystems.cargo.config import DEFAULT, Config
from licencegate.ecosystems.cargo.crate import Crate, open_crate
from licencegate.ecosystems.cargo.lockfile import Id
from licencegate.ecosystems.cargo.manifest import FILE, Manifests
from licencegate.ecosystems.interface import Site
from licencegate.errors import GateError
from licencegate.files.archives import open_archive
from licencegate.files.disk import DiskTree
from licencegate.files.tree import Place, Tree, join, leads_out, resolve

_SHOWN_COMMIT = 7
_SHORTEST_COMMIT = 4
"""A checkout is named as `core.abbrev` says, and this is the least that git allows."""


def index_path(name: str) -> str:
    """The folder of a crate in a registry's index."""
    return {1: "1", 2: "2", 3: f"3/{name[0]}"}.get(len(name)) or f"{name[:2]}/{name[2:4]}"


class CrateSources:
    def __init__(self, site: Site, config: Config) -> None:
        self._site = site
        self._config = config
        self._home = DiskTree(config.home)
        self._stand_in = cache(config.stand_in)
        self._checkouts: dict[str, dict[tuple[str, str], Crate]] = {}
        self._folders_by_name = cache(_folders_by_name)
        self.places: dict[str, None] = {}

    def find(self, crate: Id, checksum: str | None) -> Crate | None:
        if found := self._in_stand_in(self._stand_in(crate.source), crate, checksum):
            return found
        if found := self._in_checkout(crate) if crate.is_from_git else self._in_registry(crate, checksum):
            self.places[self._site.inside(self._config.home) or "CARGO_HOME"] = None
            return found
        # A git index that no configuration names can only be the default registry's, at another address.
        is_unnamed = crate.source.startswith("registry+") and self._config.may_be("", crate.source)
        return self._in_stand_in(self._config.replacement(DEFAULT), crate, checksum) if is_unnamed else None

    def _in_stand_in(self, source: dict[str, str], crate: Id, checksum: str | None) -> Crate | None:
        folder, found = source.get("directory"), None
        if folder is not None:
            found = self._in_vendor(folder, crate, checksum)
        elif checksum and (folder := source.get("local-registry")) is not None:
            file = self._site.disk.at(f"{folder}/{crate.name}-{crate.version}.crate")
            found = _in_archive(file, crate) if _digest(file) == checksum else None
        if found:
            self.places[folder or ""] = None
        return found

    def _in_vendor(self, vendor: str, crate: Id, checksum: str | None) -> Crate | None:
        # An earlier revision has its own vendor folder only if that is committed.
        trees = dict.fromkeys((self._site.tree, self._site.disk))
        usual = ((tree, join(vendor, name)) for tree in trees for name in (f"{crate.name}-{crate.version}", crate.name))
        renamed = (
            (tree, folder) for tree in trees for folder in self._folders_by_name(tree, vendor).get(crate.name, ())
        )
        for tree, folder in chain(usual, renamed):
            if found := open_crate(tree, folder, crate.name, crate.version):
                sums = tree.read(join(folder, ".cargo-checksum.json")) or b""
                stated = re.search(rb'"package"\s*:\s*(?:"(\w+)"|null)', sums)
                if not (stated and (checksum or crate.is_from_git)) or (stated[1] or b"").decode() == (checksum or ""):
                    return found
        return None

    @cached_property
    def _registries(self) -> list[str]:
        """The names of their folders: a host, and a hash that differs between releases of Cargo."""
        return sorted({name for part in ("src", "cache") for name in self._home.listing(f"registry/{part}").folders})

    def _in_registry(self, crate: Id, checksum: str | None) -> Crate | None:
        release = f"{crate.name}-{crate.version}"
        for registry in self._registries:
            archive = self._home.at(f"registry/cache/{registry}/{release}.crate")
            unpacked = DiskTree(self._home.absolute(f"registry/src/{registry}"))
            # Cargo fills this file last, so one that is empty marks a folder that it had not finished.
            is_whole = unpacked.read(f"{release}/.cargo-ok") != b""
            found = open_crate(unpacked, release, crate.name, crate.version) if is_whole else None
            if found and self._serves(registry, crate, checksum, archive):
                return found
            digest = _digest(archive)
            if digest and (digest == checksum or (not checksum and _may_serve(registry, crate.source))):
                return _in_archive(archive, crate)
        return None

    def _serves(self, registry: str, crate: Id, checksum: str | None, archive: Place) -> bool:
        """Two registries can hold different crates under one name and version. Hashing the archive is the slow way."""
        if checksum:
            name = crate.name.lower()
            listed = self._home.read(f"registry/index/{registry}/.cache/{index_path(name)}/{name}") or b""
            if listed.rfind(f'"{checksum}"'.encode()) >= 0:
                return True
            if digest := _digest(archive):
                return digest == checksum
        return _may_serve(registry, crate.source)

    def _in_checkout(self, crate: Id) -> Crate | None:
        commit = crate.source.partition("#")[2]
        if commit not in self._checkouts:
            self._checkouts[commit] = {}
            for repository in self._home.listing("git/checkouts").folders:
                for short in self._home.listing(f"git/checkouts/{repository}").folders:
                    if len(short) >= _SHORTEST_COMMIT and commit.startswith(short):
                        tree = DiskTree(self._home.absolute(f"git/checkouts/{repository}/{short}"))
                        label = f"{repository.rpartition('-')[0]}@{commit[:_SHOWN_COMMIT]}"
                        for found in _crates_in(tree.at("", label)):
                            self._checkouts[commit].setdefault((found.manifest.name, found.manifest.version), found)
        return self._checkouts[commit].get((crate.name, crate.version))


def _in_archive(file: Place, crate: Id) -> Crate | None:
    release = f"{crate.name}-{crate.version}"
    tree = open_archive(file.called(f"{release}.crate")).tree
    found = open_crate(tree, release, crate.name, crate.version)
    tree.release()
    return found


def _may_serve(registry: str, source: str) -> bool:
    """With no checksum to go by. A git index may be served from another host, as the default registry's is."""
    host = re.search(r"//(?:[^/]*@)?([^/:]*)", source)
    return not source.startswith("sparse+") or bool(host and registry.rpartition("-")[0] == host[1])


def _digest(place: Place) -> str | None:
    if (file := place.open()) is None:
        return None
    digest = hashlib.sha256()
    with contextlib.closing(file):
        for piece in file.pieces():
            digest.update(piece)
    return digest.hexdigest()


def _folders_by_name(tree: Tree, vendor: str) -> dict[str, list[str]]:
    """Cargo reads every folder of a vendor folder that is not hidden, whatever it is called."""
    manifests = Manifests(tree.at(""), lambda *_: None)
    found: dict[str, list[str]] = {}
    for folder in (join(vendor, name) for name in tree.listing(vendor).folders if not name.startswith(".")):
        if manifest := manifests.package(folder):
            found.setdefault(manifest.name, []).append(folder)
    return found


def _crates_in(root: Place) -> Iterator[Crate]:
    """In the order in which Cargo meets them, since it takes the first of a name and version."""
    manifests = Manifests(root, lambda *parts: None if leads_out(path := resolve(*parts)) else path)
    seen: set[str] = set()
    for top in _crate_folders(root.tree):
        pending = [top]
        while pending:
            # Like Cargo, pass over a broken manifest: a repository may hold templates and test data.
            with contextlib.suppress(GateError):
                if (folder := pending.pop()) not in seen and (manifest := manifests.package(folder)):
                    seen.add(folder)
                    yield Crate(root, "", manifest, published=False)
                    pending += [one.folder for one in reversed(manifest.outline.requirements) if one.folder is not None]


def _crate_folders(tree: Tree) -> Iterator[str]:
    """Depth first. Cargo looks in a hidden folder, a submodule or `target` only where a manifest's path leads there."""
    pending = [""]
    while pending:
        files, folders, links = tree.listing(folder := pending.pop())
        if not (folder and ".git" in (*files, *folders)):
            yield from [folder] if FILE in files else []
            skipped = (*links, *(["target"] if FILE in files else []))
            pending += [join(folder, name) for name in reversed(folders) if name[0] != "." and name not in skipped]
