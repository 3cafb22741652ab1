"""Where a module's code is: a folder, the module cache, one of its zips, or what `fetch` recorded."""

import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Collection

from licencegate.ecosystems.go.compiled import CompiledFiles, ModuleFiles, with_ancestors
from licencegate.ecosystems.go.imports import Imports, imports_of
from licencegate.ecosystems.go.modfile import MODFILE_BYTES
from licencegate.ecosystems.interface import Site
from licencegate.evidence.collector import Collector, licence_files
from licencegate.evidence.file_names import is_licence_folder
from licencegate.evidence.records import Record
from licencegate.files import watching
from licencegate.files.disk import DiskTree
from licencegate.files.parsing import text_of
from licencegate.files.tree import Listing, Place, Tree, join, leads_out, resolve
from licencegate.licences.dossier import Dossier

UNREAD = "?"
"""Among a recorded folder's imports, it stands for those of a file that could not be parsed."""


class ModuleSource(ABC):
    """Folders are paths inside the module; its top is ""."""

    @abstractmethod
    def imports(self, folder: str) -> Imports | None:
        """None where the module has no such package."""

    def knows(self, folder: str) -> bool:
        """Whether it can tell if the folder is a package."""
        return True

    @abstractmethod
    def dossier(self, folders: Collection[str]) -> Dossier:
        """The evidence for the module when these folders are imported."""

    @abstractmethod
    def licensed_folders(self) -> list[str]:
        """Every folder below the top that has a licence file of its own."""


class Code(ModuleSource):
    def __init__(self, place: Place, top: Listing | None = None) -> None:
        self._place = place
        self._listings: dict[str, Listing] = {"": top} if top else {}
        self._imports: dict[str, Imports | None] = {}

    def _listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = (self._place / folder).listing()
        return self._listings[folder]

    def go_mod(self) -> bytes:
        content = (self._place / "go.mod").read(MODFILE_BYTES)
        self._place.tree.release()
        return content or b""

    def imports(self, folder: str) -> Imports | None:
        if folder not in self._imports:
            path = join(self._place.path, folder)
            self._imports[folder] = imports_of(self._place.tree, path, self._listing(folder), main=False)
            self._place.tree.release()
        return self._imports[folder]

    def dossier(self, folders: Collection[str]) -> Dossier:
        collector = Collector(self._place)
        collector.add_top(declared=False, listing=_without_code(self._listing("")))
        for folder in with_ancestors(folders):
            collector.add_folder(folder, "subfolder", _without_code(self._listing(folder)))
        compiled = CompiledFiles(self._place, self._listing)
        packages = ((folder, self.imports(folder)) for folder in sorted(folders))
        paths = (
            path for folder, found in packages if found for path in compiled.of(folder, found.paths, found.left_out)
        )
        contents = ModuleFiles(self._place, list(dict.fromkeys(paths)))
        # No import leads to the licence files beside what is included or embedded.
        collector.add_bundled(licence_files(contents.paths))
        self._place.tree.release()
        return collector.dossier(files=contents)

    def licensed_folders(self) -> list[str]:
        paths = Collector(self._place).walk(self._listing(""), ("vendor",))
        return sorted({posixpath.dirname(path) for path, role in licence_files(paths) if role == "own"})


def _without_code(listing: Listing) -> Listing:
    return listing._replace(files=[name for name in listing.files if name[-3:] != ".go"])


class Recorded(ModuleSource):
    def __init__(self, record: Record) -> None:
        self._record = record

    def imports(self, folder: str) -> Imports | None:
        paths = self._record.imports.get(folder or ".")
        return None if paths is None else Imports(dict.fromkeys(paths, "runtime"), UNREAD not in paths)

    def knows(self, folder: str) -> bool:
        return (folder or ".") in self._record.imports

    def dossier(self, folders: Collection[str]) -> Dossier:
        used = {"", *with_ancestors(folders)}
        dossier = self._record.dossier
        used.update(filter(is_licence_folder, (posixpath.dirname(d.source) for d in dossier.documents)))
        documents = [d for d in dossier.documents if posixpath.dirname(d.source) in used]
        return self._record._replace(dossier=dossier._replace(documents=tuple(documents))).cited(folders)

    def licensed_folders(self) -> list[str]:
        return sorted({posixpath.dirname(d.source) for d in self._record.dossier.documents if d.role == "subfolder"})


def escape(text: str) -> str:
    """The cache's spelling of a path or version, which is safe where file names ignore case."""
    return text if text.islower() else re.sub("[A-Z]", lambda match: "!" + match[0].lower(), text)


class ModuleCache:
    def __init__(self, site: Site) -> None:
        root, self.label = _locate(site)
        self._disks = [DiskTree(folder) for folder in (site.downloads, root) if folder]
        self._known: dict[tuple[str, str], Code | None] = site.shared.setdefault(("go", root), {})

    def source(self, path: str, version: str) -> Code | None:
        if (path, version) not in self._known:
            found = (open_module(disk, path, version) for disk in self._disks)
            self._known[path, version] = next(filter(None, found), None)
        return self._known[path, version]

    def go_mod(self, path: str, version: str) -> bytes | None:
        """Go keeps this even for a version whose code it has not downloaded. A module that has none gives no bytes."""
        file = f"cache/download/{escape(path)}/@v/{escape(version)}.mod"
        for disk in self._disks if resolve("", file) == file else ():
            if (content := disk.read(file, MODFILE_BYTES)) is not None:
                return content
        code = self.source(path, version)
        return code.go_mod() if code else None


def open_module(cache: Tree, path: str, version: str, name: str | None = None) -> Code | None:
    """From its folder, or else its zip."""
    folder = f"{escape(path)}@{escape(version)}"
    if resolve("", folder) != folder or leads_out(folder):
        return None
    unpacked, downloads = cache.at(folder, name), cache.at(f"cache/download/{escape(path)}/@v")
    listing, files = unpacked.listing(), downloads.listing().files
    # `go` leaves a .partial file beside a module that it has not finished unpacking.
    if any(listing[:2]) and f"{escape(version)}.partial" not in files:
        return Code(unpacked, listing)
    if f"{escape(version)}.zip" not in files:
        return None
    from licencegate.files.archives import open_archive

    return Code((open_archive(downloads / f"{escape(version)}.zip") / f"{path}@{version}").called(unpacked.name))


def _locate(site: Site) -> tuple[str, str]:
    """The folder that `go` would use, and a name for it that is the same on every machine."""
    host = site.host
    settings = {}
    file = host.environ.get("GOENV") or os.path.join(host.config_home, "go", "env")
    if file != "off" and watching.is_file(file):
        lines = text_of(DiskTree("").read(os.path.abspath(file)) or b"").splitlines()
        settings = {name.strip(): value.strip() for name, _, value in (line.partition("=") for line in lines)}
    if cache := host.environ.get("GOMODCACHE") or settings.get("GOMODCACHE"):
        root, label = cache, "$GOMODCACHE"
    elif paths := host.environ.get("GOPATH") or settings.get("GOPATH"):
        root, label = os.path.join(paths.split(os.pathsep)[0], "pkg", "mod"), "$GOPATH/pkg/mod"
    else:
        root, label = os.path.join(host.home, "go", "pkg", "mod"), "~/go/pkg/mod"
    root = os.path.abspath(root)
    return root, site.inside(root) or label
