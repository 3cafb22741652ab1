"""One crate's files, in a folder or in its archive, and the dossier that they give."""

import posixpath
import re
from itertools import chain
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems.cargo.manifest import FILE, Manifest, Manifests
from licencegate.ecosystems.cargo.use import CrateFiles
from licencegate.evidence.about import about
from licencegate.evidence.collector import Collector, licence_files
from licencegate.files.tree import Place, Tree, join, leads_out, resolve
from licencegate.licences.dossier import Declaration, Dossier

_NAMED_AS_SOURCE = re.compile(r".*[-_](?:src|sources?|vendored)")
_LIBRARY_FILE = re.compile(r".*\.(?:c|cc|cpp|cxx|mm?|s|asm|f|f90|cu|zig|go|a|lib|tgz|zip|tar(?:\.\w+)?)", re.IGNORECASE)
_NO_LIBRARY_THERE = re.compile(r"src|target|(?:test|bench|example|doc|fixture)(?:s|es)?(?:[-_]?data)?")


def is_named_as_source(name: str) -> bool:
    return bool(_NAMED_AS_SOURCE.fullmatch(name))


class Crate(NamedTuple):
    root: Place
    """Where the paths in its manifest start."""
    top: str
    """The folder whose licence files can speak for it: its own, or that of the checkout or fork that it is in."""
    manifest: Manifest
    published: bool = True

    def dossier(self) -> Dossier:
        manifest = self.manifest
        declared = [Declaration("expression", manifest.licence, manifest.licence_source)] if manifest.licence else []
        own = Collector(self.root / manifest.folder)
        listing = own.listing()
        paths = own.walk(listing) if self.published else _without_other_crates(own.walk(listing, skip=("target",)))
        whole = own if self.top == manifest.folder else Collector(self.root / self.top)
        inner = self._from_top(manifest.folder)
        if manifest.licence_file:
            path = self._from_top(manifest.licence_file)
            # Publishing copies a file from outside the crate into it.
            path = posixpath.basename(path) if self.published and leads_out(path) else path
            whole.follow_pointers([Declaration("field", f"SEE LICENSE IN {path}", manifest.file)])
        folder = inner
        while folder and not whole.has_own:
            whole.add_folder(folder, "own")
            folder = posixpath.dirname(folder)
        if not (inner and whole.has_own):
            whole.add_top(declared=bool(declared), listing=None if inner else listing)
        whole.add_bundled((join(inner, path), role) for path, role in licence_files(paths))
        dossier = whole.dossier(declared, files=CrateFiles(own.place, paths))
        self.root.tree.release()
        authors = manifest.authors if isinstance(manifest.authors, list) else ()
        return dossier._replace(about=about(manifest.addresses, authors))

    def carries_source(self) -> bool:
        """Whether it holds a library in another language for its dependents to build, as `openssl-src` does.

        A build tool can hold such files too: in `src` as a probe of the compiler, or for its own build script.
        """
        place = self.root / self.manifest.folder
        files, folders, _ = place.listing()
        if not is_named_as_source(self.manifest.name):
            if self.manifest.build or (self.manifest.build is None and "build.rs" in files):
                return False
            folders = [name for name in folders if not _NO_LIBRARY_THERE.fullmatch(name)]
        below = place.tree.walk([join(place.path, name) for name in folders], (".git",))
        found = any(map(_LIBRARY_FILE.fullmatch, chain(files, (name for _, names, _ in below for name in names))))
        place.tree.release()
        return found

    def _from_top(self, path: str) -> str:
        # Under one made-up folder, so that the working folder plays no part.
        deep = "/x" * limits.NESTING
        return resolve("", posixpath.relpath(f"{deep}/{path}", f"{deep}/{self.top}"))


def _without_other_crates(paths: list[str]) -> list[str]:
    others = tuple(path.removesuffix(FILE) for path in paths if path.endswith(f"/{FILE}"))
    return [path for path in paths if not path.startswith(others)]


def open_crate(tree: Tree, folder: str, name: str, version: str) -> Crate | None:
    """A crate as it is published or vendored, if that is what the folder holds."""
    manifest = Manifests(tree.at(""), lambda *_: None).package(folder)
    is_it = manifest and (manifest.name, manifest.version) == (name, version)
    return Crate(tree.at(""), folder, manifest) if manifest and is_it else None
