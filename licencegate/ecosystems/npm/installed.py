"""What is installed in `node_modules`: hoisted, linked into a store, or linked into a global one."""

import posixpath
from collections.abc import Iterable

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.npm.copies import Copy, open_copy, package_folders
from licencegate.files.tree import join, leads_out

_MODULES = "node_modules"
_STORES = (".pnpm", ".bun", ".store")
_RECORDS = (".package-lock.json", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml")


class Installed:
    """Folders are paths from the top of the repository, with links followed."""

    def __init__(self, site: Site, members: Iterable[str], others: Iterable[str]) -> None:
        """`others` are the members' path dependencies. Packages installed there supply evidence, and add no entries."""
        self._site = site
        self._disk = site.disk
        self._opened: dict[str, Copy | None] = {}
        self._scanned: set[str] = set()
        self._links: dict[str, str] = {}
        self.copies: list[Copy] = []
        for folder in members:
            self._scan(join(folder, _MODULES))
        self.reachable = list(self.copies)
        """The copies that code can import. `copies` also has what a store keeps of removed packages."""
        self.linked_folders = dict(self._links)
        """Source folders that code can import through a link, with the name that each is linked as."""
        for folder in others:
            self._scan(join(folder, _MODULES))
        modules = join(site.folder, _MODULES)
        for store in _STORES:
            for slot in self._disk.listing(f"{modules}/{store}").folders:
                self._scan(f"{modules}/{store}/{slot}/{_MODULES}")
                if store == ".store":
                    self._open(f"{modules}/{store}/{slot}/package", slot)

    def _scan(self, modules: str) -> None:
        pending: list[tuple[str, Copy | None]] = [(modules, None)]
        while pending:
            modules, parent = pending.pop()
            if modules in self._scanned:
                continue
            self._scanned.add(modules)
            for name, is_link in package_folders(self._disk, modules):
                folder = self._real(f"{modules}/{name}") if is_link else f"{modules}/{name}"
                is_new = folder not in self._opened
                if not (copy := self._open(folder, name)):
                    continue
                if parent and not is_link:
                    parent.nested.append(copy)
                if is_new and _MODULES in copy.listing.folders:
                    inner = f"{folder}/{_MODULES}"
                    pending.append((self._real(inner) if _MODULES in copy.listing.links else inner, copy))
                if is_link and (beside := _beside(folder)):
                    pending.append((beside, None))

    def _real(self, path: str) -> str:
        return self._site.relative(self._disk.absolute(self._disk.real(path)))

    def _open(self, folder: str, name: str) -> Copy | None:
        if folder not in self._opened:
            copy = None
            if _MODULES in folder.split("/"):
                label = folder[folder.rfind(_MODULES) :] if leads_out(folder) else folder
                copy = open_copy(self._disk.at(folder, label), name)
            else:
                self._links[folder] = name
            self._opened[folder] = copy
            if copy:
                self.copies.append(copy)
        return self._opened[folder]

    def is_from(self, copy: Copy, commit: str) -> bool:
        """False if the manager's own records of the install say nothing of this commit. With no records, it may be."""
        if copy.place.tree is not self._disk:
            return True
        if copy.resolved:
            return commit in str(copy.resolved)
        modules = copy.place.path[: copy.place.path.index(_MODULES)] if _MODULES in copy.place.path else ""
        folders = dict.fromkeys((join(self._site.folder, _MODULES), modules + _MODULES))
        files = [join(copy.place.path, ".bun-tag"), *(f"{folder}/{name}" for folder in folders for name in _RECORDS)]
        records = [content for file in files if (content := self._disk.read(file))]
        return not records or any(commit.encode() in content for content in records)

    def resolve(self, start: str, name: str) -> Copy | None:
        """The copy that Node would load from a folder, which may be above the repository."""
        if leads_out(posixpath.normpath(name)):
            return None
        folder, above = self._disk.real(start), None
        while folder != above:
            path = f"{folder.rstrip('/')}/{_MODULES}/{name}"
            if any(self._disk.listing(path)[:2]):
                return self._open(self._real(path), name)
            folder, above = posixpath.dirname(folder), folder
        return None


def _beside(folder: str) -> str | None:
    """In a store a package's dependencies are beside it, not inside it."""
    holder, found, _ = folder.rpartition(f"/{_MODULES}/")
    # A link into another project's plain `node_modules` does not bring all of that project's packages.
    is_store = any(f"/{store}/" in f"/{holder}/" for store in (*_STORES, "links"))
    return f"{holder}/{_MODULES}" if found and is_store else None
