"""The modules that a Go component builds with, each at its selected version and after replacement."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from licencegate.ecosystems.go import modfile
from licencegate.ecosystems.go.modfile import (
    LIST_BYTES,
    MOST_MODULES,
    ModFile,
    Target,
    Vendored,
    highest,
    version_order,
)
from licencegate.ecosystems.go.selection import Release, Selection, select
from licencegate.ecosystems.go.sources import Code, ModuleCache, ModuleSource, Recorded
from licencegate.ecosystems.graph import Entry, PinnedFile
from licencegate.ecosystems.interface import Site
from licencegate.errors import GateError
from licencegate.evidence.forks import Origins
from licencegate.files.tree import join, resolve

_LISTS_EVERY_MODULE = (1, 17)
_VENDOR_LISTS_EVERY_MODULE = (1, 14)


@dataclass(slots=True)
class Module:
    path: str
    """As source code imports it."""
    entry: Entry
    """The entries of its packages are copies of this one."""
    source: ModuleSource | None
    vendored: Vendored | None = None
    required: bool = True
    """False for one that only `go.sum` names."""
    unused: bool = False
    """`go mod vendor` found no use for it."""


def find_source(site: Site, cache: ModuleCache, entry: Entry) -> ModuleSource | None:
    """What is on disk outranks what was recorded."""
    if entry.version is None:
        return None
    if found := cache.source(entry.name, entry.version):
        return found
    checksums = [archive.checksum for archive in entry.archives if archive.checksum]
    record = site.records.find("go", entry.name, entry.version, checksums)
    return Recorded(record) if record else None


class BuildList:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.cache = ModuleCache(site)
        listing = site.tree.listing(site.folder)
        work = listing.file("go.work") if site.host.environ.get("GOWORK") != "off" else None
        self.work = self._read(site.folder, work) if work else None
        folders = [resolve(site.folder, use) for use in self.work.uses] if self.work else []
        # The module in this folder is read even if `go.work` omits it, since no other component would read it.
        if listing.file("go.mod"):
            folders.append(site.folder)
        self.mains = [self._main(folder) for folder in dict.fromkeys(folders)]
        self._origins = Origins(site.tree, site.folder, site.work_tree, folders)
        self._vendor_file = join(site.folder, "vendor/modules.txt")
        self._vendored = modfile.read_vendored(site.tree.read(self._vendor_file, LIST_BYTES) or b"", self._vendor_file)
        self.is_vendored = bool(self._vendored)
        self._sums: dict[tuple[str, str], str] = {}
        for file in (*(join(main.folder, "go.sum") for main in self.mains), join(site.folder, "go.work.sum")):
            self._sums |= modfile.read_sums(site.tree.read(file, LIST_BYTES) or b"", file)
        self._replaces = {
            key: target for file in (*self.mains, self.work) if file for key, target in file.replaces.items()
        }
        if self.work:
            # The workspace's replacement of a module beats a member's, whatever versions they name.
            overridden = {path for path, _ in self.work.replaces}
            self._replaces = {k: v for k, v in self._replaces.items() if k[0] not in overridden} | self.work.replaces
        self._excluded = {release for main in self.mains for release in main.excludes}
        self.stale: list[Module] = []
        """Vendored copies that `go.mod` has moved away from."""
        self.rivals: list[Module] = []
        """Before Go 1.17, the further versions of a module that may be the selected one."""
        self.modules = {module.path: module for module in islice(self._modules(), MOST_MODULES + 1)}
        if len(self.modules) > MOST_MODULES:
            raise GateError(f"{self.files[0]} brings in more than the limit of {MOST_MODULES:,} modules")

    @property
    def files(self) -> list[str]:
        files = [file.file for file in (self.work, *self.mains) if file]
        return [*files, self._vendor_file if self.is_vendored else self.cache.label]

    def _read(self, folder: str, name: str) -> ModFile:
        file = join(folder, name)
        return modfile.read_modfile(self._site.tree.read(file, modfile.MODFILE_BYTES) or b"", file, folder)

    def _main(self, folder: str) -> ModFile:
        name = self._site.tree.listing(folder).file("go.mod")
        if name is None:
            raise GateError(f"{join(self._site.folder, 'go.work')} uses {folder}, which has no go.mod")
        return self._read(folder, name)

    def _required(self, own: set[str], *, may_be_raised: bool) -> dict[str, tuple[str, str]]:
        """For each module's path, the highest version that a `go.mod` or the vendor folder gives, and that file."""
        required: dict[str, tuple[str, str]] = {}
        for main in self.mains:
            for path, version in main.requires.items():
                if (path, version) in self._excluded:
                    raise GateError(f"{main.file} requires {path} {version}, which is excluded; run: go mod tidy")
                if path not in required or highest(required[path][0], version) == version:
                    required[path] = version, main.file
        for path, vendored in self._vendored.items():
            version, file = required.setdefault(path, (vendored.version, self._vendor_file))
            if may_be_raised:
                required[path] = highest(version, vendored.version), file
        return {path: found for path, found in required.items() if path not in own}

    def _modules(self) -> Iterator[Module]:
        own = {main.module for main in self.mains}
        is_complete = all(main.go >= _LISTS_EVERY_MODULE for main in self.mains)
        lists_unused = all(main.go >= _VENDOR_LISTS_EVERY_MODULE for main in self.mains)
        required = self._required(own, may_be_raised=bool(self.work) or not is_complete)
        selection = None
        if not is_complete and not self.is_vendored:
            roots = (release for main in self.mains for release in main.requires.items() if release[0] not in own)
            selection = select(roots, self._requirements, self._excluded)
            required = {path: (selection.versions[path], file) for path, (_, file) in required.items()}
        direct = {path for main in self.mains for path in main.direct}
        for path, (version, file) in required.items():
            module = self._module(path, version, file)
            # An older `modules.txt` lists only the modules that supply a package.
            module.unused = self.is_vendored and not lists_unused and path not in direct and path not in self._vendored
            yield module
        if selection:
            yield from self._only_in_sums({*own, *required}, selection)

    def _requirements(self, path: str, version: str) -> list[Release] | None:
        target = self._target(path, version)
        if target.version is None:
            content = self._site.tree.read(join(target.path, "go.mod"), modfile.MODFILE_BYTES)
        else:
            content = self.cache.go_mod(target.path, target.version)
        return None if content is None else modfile.requirements_in(content, f"the go.mod of {path} {version}")

    def _only_in_sums(self, known: set[str], selection: Selection) -> Iterator[Module]:
        """go.sum also keeps versions that are no longer used, so it only says which may be the selected one."""
        listed: dict[str, list[str]] = {}
        targets = set(self._replaces.values())
        # A replaced module has no line of its own in go.sum; its replacement has.
        replaced = [
            (path, version or selection.versions.get(path, "v0.0.0"))
            for (path, version), target in self._replaces.items()
            if version is None or target.version is None or target in self._sums
        ]
        for path, version in dict.fromkeys((*self._sums, *replaced)):
            if path not in known and (path, version) not in targets:
                listed.setdefault(path, []).append(version)
        for path, versions in listed.items():
            if lowest := selection.versions.get(path):
                higher = [version for version in versions if version_order(version) >= version_order(lowest)]
                versions = [lowest] if selection.is_complete else higher or [lowest]
            file = join(self._site.folder, "go.sum")
            modules = [self._module(path, one, file) for one in sorted(versions, key=version_order, reverse=True)]
            # Where the selected one cannot be told, each that is here is judged.
            first, *others = [module for module in modules if module.source] or modules[:1]
            first.required = False
            self.rivals += others
            yield first

    def _target(self, path: str, version: str) -> Target:
        return self._replaces.get((path, version)) or self._replaces.get((path, None)) or Target(path, version)

    def _module(self, path: str, version: str, file: str) -> Module:
        site = self._site
        target = self._target(path, version)
        vendored = self._vendored.get(path)
        if target.version is None:
            entry = Entry(path, None, file, folder=target.path, unpublished=True)
            if self._origins.is_absent(target.path):
                return Module(path, entry, self._vendored_code(path) if vendored else None, vendored)
            if not self._origins.is_fork(target.path):
                entry.kind = "local"
            return Module(path, entry, Code(site.tree.at(target.path)), vendored)
        checksum = self._sums.get((target.path, target.version))
        entry = Entry(target.path, target.version, file, archives=(PinnedFile(None, checksum),))
        if vendored and (copy := vendored.target or Target(path, vendored.version)) != target:
            stale = Entry(copy.path if copy.version else path, copy.version, self._vendor_file)
            self.stale.append(Module(path, stale, self._vendored_code(path), vendored))
            vendored = None
        source = self._vendored_code(path) if vendored and vendored.packages else None
        return Module(path, entry, source or find_source(site, self.cache, entry), vendored)

    def _vendored_code(self, path: str) -> ModuleSource | None:
        folder = join(self._site.folder, f"vendor/{path}")
        return Code(self._site.tree.at(folder)) if any(self._site.tree.listing(folder)[:2]) else None
