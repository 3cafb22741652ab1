"""The folders of a Cargo project: its members, its patches, and the forks among its path dependencies."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial

from licencegate.ecosystems.cargo.config import Config, place
from licencegate.ecosystems.cargo.manifest import Manifests, Requirement
from licencegate.ecosystems.interface import Site
from licencegate.errors import GateError
from licencegate.evidence.forks import Origins
from licencegate.files import globs
from licencegate.files.parsing import dig, shape_of, table
from licencegate.files.tree import join
from licencegate.licences.dossier import Declaration

LOCKFILE = "Cargo.lock"


class Workspace:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.manifests = Manifests(site.tree.at(""), partial(place, site))
        self.warnings: list[str] = []
        file, document = self.manifests.document(site.folder)
        if document is not None and not (self.manifests.package(site.folder) or "workspace" in document):
            raise GateError(f"{file} has neither [package] nor [workspace]; is it empty or cut short?")
        root = self.manifests.root_of(site.folder)
        self.members = [] if root is None else self._members(root)
        if root is None or site.folder not in (root, *self.members):
            root, self.members, self.warnings = site.folder, self._members(site.folder), []
        self.root = root
        """It is above the site where only a part of a workspace is scanned."""
        self._origins = Origins(site.tree, site.folder, site.work_tree, self.members)
        self.lockfile = self.lockfile_in(root) or self.lockfile_in(site.folder)

    @property
    def unifies_features(self) -> bool:
        """Whether it has resolver 1. That is the default before the 2021 edition, and with no package at the root."""
        file, document = self.manifests.document(self.root)
        root = self.manifests.package(self.root)
        with shape_of(file):
            named = (dig(document or {}, heading).get("resolver") for heading in ("workspace", "package"))
            return next(filter(None, named), "2" if root and (root.edition or "") >= "2021" else "1") == "1"

    def lockfile_in(self, folder: str) -> str | None:
        name = self._site.tree.listing(folder).file(LOCKFILE)
        return name and join(folder, name)

    def _members(self, root: str) -> list[str]:
        """Those that are listed, and those inside the workspace that a member names by path, unless they are forks."""
        manifests = self.manifests
        folders = [root]
        for pattern in manifests.paths(root, "members"):
            matched = [place(self._site, "", path) for path in globs.expand(self._site.tree, root, [pattern], ())]
            if not any(mark in pattern for mark in "*?[") and not all(manifests.document(f)[1] for f in matched):
                self.warnings.append(f"{manifests.document(root)[0]} lists the member {pattern}, which is not there")
            folders += [folder for folder in matched if not manifests.excludes(root, folder)]
        origins = Origins(self._site.tree, root, self._site.work_tree, list(folders))
        own = self._shared_licence(root, folders)
        found: dict[str, None] = {}
        for folder in folders:
            if folder not in found and (manifest := manifests.package(folder)):
                found[folder] = None
                named = (one.folder for one in manifest.outline.requirements if one.folder is not None)
                inside = [f for f in named if manifests.package(f) and manifests.root_of(f) == root]
                folders += [
                    f for f in inside if origins.is_outside(f) or not origins.is_fork(f, self._declared(f), own)
                ]
        return list(found)

    def patches(self, config: Config) -> Iterator[Requirement]:
        """What `[patch]` and `[replace]` put in the place of other crates."""
        file, document = self.manifests.document(self.root)
        with shape_of(file):
            replaced = {
                key.rpartition("#")[2].replace("@", ":"): v for key, v in dig(document or {}, "replace").items()
            }
            own = [(file, self.root, dig(document or {}, "patch")), (file, self.root, {"": replaced})]
        for origin, folder, sources in (*own, *config.patches):
            with shape_of(origin):
                for key, value in (item for source in sources.values() for item in table(source).items()):
                    yield self.manifests.requirement(folder, key.partition(":")[0], value)

    def fork_around(self, folder: str) -> str | None:
        """The top of somebody else's repository that the folder is, or lies in. None if it is first-party."""
        if folder in self.members:
            return None
        own = self._shared_licence(self._site.folder, self.members)
        if not self._origins.is_fork(folder, self._declared(folder), own):
            return None
        if self._origins.is_outside(folder):
            root = self.manifests.root_of(folder)
            return root if root and f"{folder}/".startswith(f"{root}/") and root.strip("./") else folder
        return self._origins.licensed(folder) or folder

    def _declared(self, folder: str) -> list[Declaration]:
        manifest = self.manifests.package(folder)
        if manifest and manifest.licence:
            return [Declaration("field", manifest.licence, manifest.file)]
        if manifest and manifest.licence_file:
            path = posixpath.relpath(manifest.licence_file, folder or ".")
            return [Declaration("field", f"SEE LICENSE IN {path}", manifest.file)]
        return []

    def _shared_licence(self, root: str, members: Sequence[str]) -> list[Declaration]:
        """The licence that all members declare, or else the root's."""
        declared = [found for member in members for found in self._declared(member)]
        return declared if len({found.value for found in declared}) == 1 else self._declared(root)

    def has_no_project(self, folder: str) -> bool:
        """Whether a crate that is named by path has no lockfile and is in no workspace."""
        is_above = not folder or f"{self._site.folder}/".startswith(f"{folder}/")
        return not (is_above or self.lockfile_in(folder)) and self.manifests.root_of(folder) is None
