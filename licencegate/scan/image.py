"""What an image holds: its system, then what installers put there, then programs, and last all that nothing owns."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from licencegate.ecosystems import foreign
from licencegate.ecosystems.interface import Loose, Rest, Site, Survey
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.ecosystems.walk import Item, inventory
from licencegate.errors import GateError
from licencegate.evidence import file_names
from licencegate.evidence.records import Records
from licencegate.evidence.shipped.sections import is_program
from licencegate.files import globs
from licencegate.files.image import Image
from licencegate.files.layers import Overlay
from licencegate.files.tree import join, resolve
from licencegate.licences.dossier import Dossier
from licencegate.model import Layer, Scope, Unread
from licencegate.scan.folder_rules import FolderRules
from licencegate.scan.options import Options

_MAY_BE_COMPILED = ("binary", "bare", "odd")
_NOT_SHIPPED = [f"/{name}/" for name in file_names.folders("absent")]


class ImageComponent(NamedTuple):
    """One component of an image."""

    folder: str
    ecosystem: str
    survey: Survey
    items: list[Item]
    deleted_by: Layer | None = None


class ImageScan:
    """`top` is the working folder, whose caches and records are evidence for compiled programs and nothing else."""

    def __init__(self, image: Image, top: Site, rest: Rest, folders: FolderRules, options: Options) -> None:
        self._image = image
        self._top = top
        self._rest = rest
        self._folders = folders
        self._progress = options.progress
        self._exclude = folders.rules("", "").exclude
        self._fetch = shlex.join(["licencegate", "fetch", *options.arguments])
        self._of_the_system: set[str] = set()
        self._ownerless: set[str] = set()
        self.has_found_any = False
        """Whether it has a package, or a program that records its packages, even if those are none."""
        self._unread = {folder: f"it cannot be listed: {why}" for folder, why in image.closed.items()}

    def unread(self) -> list[Unread]:
        """It is complete only after `parts` has run to its end."""
        rows = ((posixpath.dirname(file), file, why) for file, why in sorted(self._unread.items()))
        return [
            Unread(folder or ".", file, why, self._folders.rules(folder, "").unread == "fail")
            for folder, file, why in rows
            if not self._is_excluded(file)
        ]

    def _is_excluded(self, path: str) -> bool:
        return any(globs.matches(f"{pattern}/**", path) for pattern in self._exclude)

    def _is_read(self, part: ImageComponent) -> bool:
        is_chosen = part.ecosystem in self._folders.rules(part.folder, part.ecosystem).ecosystems
        return is_chosen or bool(ECOSYSTEMS[part.ecosystem].databases)

    def parts(self) -> Iterator[ImageComponent]:
        """One at a time, so that the evidence of only one is in memory."""
        final = self._image.tree
        present: set[tuple[str, str, str | None]] = set()
        for part in self._parts_in(final):
            self._unread.update(part.survey.unread)
            is_always_surveyed = ECOSYSTEMS[part.ecosystem].databases or ECOSYSTEMS[part.ecosystem].takes_the_rest
            self.has_found_any |= bool(part.items) or not is_always_surveyed
            present.update((part.ecosystem, item.name, item.version) for item in part.items)
            if part.items and self._is_read(part):
                yield part
            elif part.items:
                self._unread[_file_of(part.items[0])] = f"the policy's ecosystems leaves out {part.ecosystem}"
        for at, lost in final.lost.items():
            # Only some of a package's files may be gone, and those need not make sense by themselves.
            with suppress(GateError):
                for part in filter(self._is_read, self._parts_in(lost)):
                    absent = [one for one in part.items if (part.ecosystem, one.name, one.version) not in present]
                    left = [item for item in absent if self._is_left(part, item, lost)]
                    gone = [item for item in absent if item not in left]
                    yield from [part._replace(items=left)] * bool(left)
                    yield from [part._replace(items=gone, deleted_by=self._image.layers[at])] * bool(gone)

    def _is_left(self, part: ImageComponent, item: Item, lost: Overlay) -> bool:
        """Whether a later layer deleted only a package's metadata, and its code is still in the image."""
        copies = part.survey.evidence(item) if part.survey.is_on_disk(item) else ()
        code = {
            path for copy in copies for path in _files(lost, copy) if path.startswith(part.folder) and _is_code(path)
        }
        present, compiled = code & self._ownerless, {f"{path}c" for path in code} & self._ownerless
        # A stand-in may have taken its place, under the same names.
        same = sum(self._is_unchanged(path, lost.layer_of(_file_of(item))) for path in present)
        if is_left := bool(compiled) or 2 * same > len(present):
            for path in present | compiled:
                self._unread.pop(path, None)
        return is_left

    def _is_unchanged(self, path: str, since: int | None) -> bool:
        """A change of owner writes the same bytes again."""
        final = self._image.tree
        return final.layer_of(path) == since or any(final.is_same(path, old) for old in final.lost.values())

    def _parts_in(self, tree: Overlay) -> Iterator[ImageComponent]:
        paths = sorted(path for path in tree.files if path not in tree.links)
        host = replace(self._top.host, environ=self._image.environ, home="/root", platform="linux", real_platform=None)
        site = Site(tree, tree, "", host, Records(()), identify=self._top.identify)
        name, system = next((name, one) for name, one in ECOSYSTEMS.items() if one.databases)
        below = system.survey(replace(site, disk=self._image.tree, rest=self._rest._replace(files=lambda: paths)))
        self._of_the_system |= below.held
        yield self._part(tree, "", name, below)
        wanted = [path for path in paths if not self._is_excluded(path)] if self._exclude else paths
        unseen = set(wanted)
        yield from self._installed(tree, site, wanted, unseen)
        loose = [path for path in wanted if path in unseen and self._is_loose(tree, path)]
        yield from self._built(tree, [path for path in loose if not path.startswith(tuple(below.vendored))])

    def _is_loose(self, tree: Overlay, path: str) -> bool:
        if path in self._of_the_system or any(name in f"/{path}" for name in _NOT_SHIPPED):
            return False
        return tree is self._image.tree or not self._image.tree.is_same(path, tree)

    def _installed(self, tree: Overlay, site: Site, paths: Sequence[str], unseen: set[str]) -> Iterator[ImageComponent]:
        """The outermost folder first, since a package's files can hold what looks like another install."""
        marks: dict[tuple[str, str], list[str]] = {}
        for name, ecosystem in ECOSYSTEMS.items():
            for folder, file in ecosystem.installs(tree, paths):
                if not (file in self._of_the_system and file_names.spare(file, "data") == "test"):
                    marks.setdefault((folder, name), []).append(file)
        for done, (folder, name) in enumerate(sorted(marks, key=lambda key: (key[0].count("/") + bool(key[0]), key))):
            if self._progress:
                self._progress("Scanning what is installed", done, len(marks))
            if not unseen.isdisjoint(marks[folder, name]):
                survey = ECOSYSTEMS[name].survey_installed(replace(site, folder=folder))
                yield self._as_installed(tree, folder, name, _Gathered(survey), unseen)

    def _as_installed(
        self, tree: Overlay, folder: str, name: str, survey: "_Gathered", unseen: set[str]
    ) -> ImageComponent:
        """What a manifest only asks for is not in the image, and all that is there ships."""
        items, reported = [], set(survey.held)
        for item in inventory(survey.graph)[None]:
            copies = survey.evidence(item) if survey.is_on_disk(item) else []
            marks = [_mark(tree, copy, item) for copy in copies]
            reported.update(marks)
            marks = [mark for mark in marks if mark in unseen or mark not in tree.files]
            own = [mark for mark in marks if mark not in self._of_the_system]
            if marks:
                scope: Scope = "runtime" if own else "system"
                item.scope, item.here, item.scopes = scope, scope, dict.fromkeys(item.scopes, scope)
                item.required_in = (own or marks)[0]
                # Otherwise `fetch` would download it, from a registry that a file in the image names.
                item.first.unpublished = True
                items.append(item)
        unseen -= reported
        for copy in survey.copies():
            unseen.difference_update(_files(tree, copy))
        return self._part(tree, folder, name, survey, items)

    def _built(self, tree: Overlay, paths: list[str]) -> Iterator[ImageComponent]:
        likely = (tree.at(path) for path in paths if file_names.form_of(posixpath.basename(path)) in _MAY_BE_COMPILED)
        programs = list(filter(is_program, likely))
        loose = Loose(tree, paths, programs, self._image.command, self._image.working_folder)
        held: set[str] = set()
        for name, ecosystem in ECOSYSTEMS.items():
            for path, survey in ecosystem.survey_built(self._top, loose):
                held |= survey.held
                for entry in (entry for entry in survey.graph.values() if entry.version and not entry.unpublished):
                    entry.remedy = self._fetch
                yield self._part(tree, path, name, survey)
        paths = [path for path in paths if path not in held]
        if tree is self._image.tree:
            self._ownerless = set(paths)
            self._unread.update(foreign.installed(paths))
            self._unread.update(row for one in ECOSYSTEMS.values() for row in one.unaccounted(tree, paths))
        name, rest = next((name, one) for name, one in ECOSYSTEMS.items() if one.takes_the_rest)
        left = self._rest._replace(files=lambda: paths, programs={one.path for one in programs}, homes=self._homes())
        site = replace(self._top, tree=tree, rest=left)
        yield self._part(tree, "", name, rest.survey(site))

    def _homes(self) -> set[str]:
        tree, start = self._image.tree, f"/{self._image.working_folder}"
        named = (tree.real(resolve(start, word)) for word in re.findall(r"[\w@./+-]+", self._image.command))
        return {tree.real(start), *(posixpath.dirname(path) for path in named if path in tree.files)}

    def _part(
        self, tree: Overlay, folder: str, name: str, survey: Survey, items: list[Item] | None = None
    ) -> ImageComponent:
        items = inventory(survey.graph)[None] if items is None else items
        for item in items:
            at = tree.layer_of(_file_of(item))
            for entry in item.entries.values():
                entry.layer, entry.stray = Layer() if at is None else self._image.layers[at], False
        return ImageComponent(folder, name, survey, items)


class _Gathered(Survey):
    """A survey whose evidence is gathered once, though it is asked for to learn which files each package owns."""

    def __init__(self, survey: Survey) -> None:
        super().__init__(survey.site)
        self.graph, self.places, self.unread, self.held = survey.graph, survey.places, survey.unread, survey.held
        self._survey = survey
        self._known: dict[object, list[Dossier]] = {}

    def evidence(self, item: Item) -> list[Dossier]:
        if item.first.release not in self._known:
            self._known[item.first.release] = self._survey.evidence(item)
        return self._known[item.first.release]

    def copies(self) -> Iterator[Dossier]:
        """All that have been asked for."""
        return (copy for copies in self._known.values() for copy in copies)

    def purl(self, item: Item) -> str | None:
        return self._survey.purl(item)

    def is_on_disk(self, item: Item) -> bool:
        return self._survey.is_on_disk(item)

    def remedy(self, item: Item) -> str:
        return self._survey.remedy(item)


def _is_code(path: str) -> bool:
    return file_names.form_of(posixpath.basename(path)) in (*file_names.SOURCE, "binary")


def _file_of(item: Item) -> str:
    return (item.required_in or item.first.file).partition("!")[0]


def _files(tree: Overlay, copy: Dossier) -> Iterator[str]:
    if copy.contents and copy.contents.place.tree is tree:
        top = tree.real(copy.contents.place.path)
        yield from (resolve(top, path) if ".." in path else join(top, path) for path in copy.contents.paths)
    elif copy.contents:
        yield copy.contents.place.name.partition("/node_modules/")[0]


def _mark(tree: Overlay, copy: Dossier, item: Item) -> str:
    """A file that shows who installed a copy, and in which layer."""
    sources = (one.source for group in (copy.declarations, copy.documents) for one in group)
    named = [tree.real(source) for source in sources]
    return next(
        (path for files in (named, _files(tree, copy)) for path in files if path in tree.files), item.first.file
    )
