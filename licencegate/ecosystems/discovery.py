"""Finding the folders that hold components, and those that hold projects which will not be read."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fnmatch import translate
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems import foreign
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.errors import GateError
from licencegate.files import globs
from licencegate.files.git_index import depth_in_work_tree, index_of
from licencegate.files.gitignore import Ignore, ignored_among, is_ignored, read_ignores
from licencegate.files.parsing import text_of
from licencegate.files.tree import Listing, Tree, join, leads_out, resolve

_VENDOR = "vendor"
_NEVER_ENTERED = frozenset(name for one in ECOSYSTEMS.values() for name in one.install_folders) - {_VENDOR}
_MARKERS = [
    *((one.name, mark, pattern) for one in ECOSYSTEMS.values() for mark, pattern in one.markers),
    *((manager, "foreign", pattern) for manager, pattern in foreign.MANIFESTS.items()),
]
_MARKER = re.compile("|".join(f"({pattern})" for _, _, pattern in _MARKERS), re.IGNORECASE)
_DOCKERFILE = re.compile(r"(?:Docker|Container)file(?:[.-](?!.*dockerignore).+)?|.+\.(?:[Dd]ocker|[Cc]ontainer)file")
_SUBMODULE = re.compile(r'^\s*path\s*=\s*"?(.+?)"?\s*$', re.MULTILINE)
_FILL_VENDOR = ("Bundler", "Composer")
"""Managers that install into a vendor folder. Their projects are unread already."""
_LEVELS_BEHIND_A_LINK = 3


class Candidate(NamedTuple):
    folder: str
    ecosystem: str
    stands_alone: bool
    """It has a lockfile or an environment, so it is a component even inside another's workspace."""

    @property
    def depth(self) -> int:
        return self.folder.count("/") + bool(self.folder)


class Passed(NamedTuple):
    """Something that discovery met and will not read."""

    folder: str
    file: str
    reason: str
    manager: str = ""
    """Whose manifest the file is."""
    is_lockfile: bool = False
    """It is a lockfile of one of the gate's own ecosystems, in a format that the gate does not know."""
    could_be_for: frozenset[str] = frozenset()
    """For a folder that was not entered, the ecosystems that may have put it there as a package."""


class Discovery:
    """`named` folders are entered even if hidden. `exclude` is matched against each path with `prefix` before it."""

    def __init__(self, tree: Tree, exclude: Sequence[str], named: Iterable[str] = (), prefix: str = "") -> None:
        self._tree = tree
        self._prefix = prefix
        # The folder that was asked for is scanned even if the policy above it leaves it out.
        self._exclude = [pattern for pattern in exclude if not (prefix and globs.matches(f"{pattern}/**", prefix))]
        self._index = index_of(tree)
        self._found: dict[str, dict[str, bool]] = {name: {} for name in ECOSYSTEMS}
        self._links: list[str] = []
        self._hidden: list[str] = []
        self._vendors: list[str] = []
        depth = depth_in_work_tree(tree.root)
        # Outside git, nothing shows that what a `.gitignore` names is not part of the project.
        self._is_in_git = bool(depth) or any(".git" in names for names in tree.listing()[:2])
        self.passed: list[Passed] = []
        self.dockerfiles: list[str] = []
        self.files: dict[str, str] = {}
        """For each candidate's ecosystem and folder, one of its marker files."""
        self.entered: dict[str, Listing] = {}
        self.excluded: set[str] = set()
        """The folders and files that it met and left out."""
        names = (pattern.rpartition("/")[2] for pattern in self._exclude)
        self._may_be_excluded = re.compile("|".join(translate(name) for name in names if name != "**") or "(?!)")
        self._ignoring: dict[str, tuple[list[Ignore], bool]] = {}
        """For each folder that was entered, the patterns in force, and whether only tracked files count."""
        for start in ("", *named):
            self._walk(start)
        if depth:
            self._note_submodules("/".join([".."] * depth), "/".join(tree.root.split("/")[-depth:]))
        self._note_links()
        for top in self._hidden:
            self._note_projects(top, "hidden folders are not searched", self._tracks)
        for top in self._vendors:
            self._note_vendor(top)
        self._note_sparse_checkout()
        candidates = [
            Candidate(folder, name, stands_alone)
            for name, folders in self._found.items()
            for folder, stands_alone in ECOSYSTEMS[name].settle(tree, folders).items()
        ]
        self.candidates = sorted(candidates, key=lambda c: (not c.stands_alone, c.depth, c.folder))

    def is_excluded(self, folder: str) -> bool:
        path = join(self._prefix, folder)
        return bool(folder) and any(globs.matches(f"{pattern}/**", path) for pattern in self._exclude)

    def own_files(self, accounted: Collection[str]) -> list[str]:
        """The files that git tracks or does not ignore, outside what is installed, excluded or `accounted` for."""
        found: list[str] = []
        pending = [("", *self._ignoring[""])]
        for folder, ignores, tracked_only in pending:
            listing = self.entered.get(folder) or self._tree.listing(folder)
            if folder in self._ignoring:
                ignores, tracked_only = self._ignoring[folder]
            elif _is_vendored(listing) or folder.count("/") > limits.NESTING:
                continue
            elif ".gitignore" in listing.files and self._is_in_git:
                ignores = ignores + read_ignores(self._tree, join(folder, ".gitignore"), folder)
            above = folder and f"{folder}/"
            aside = listing.files if tracked_only else ignored_among(folder, listing.files, ignores)
            untracked = {name for name in aside if not self._tracks(above + name)}
            found += [above + name for name in listing.files if name not in untracked]
            for path, is_aside in self._kept(folder, listing, ignores, tracked_only):
                if path not in accounted and path.rpartition("/")[2] not in (*listing.links, ".git"):
                    pending.append((path, ignores, is_aside))
        # Folders were left out on the way, so only a pattern's last part can still match.
        last = re.compile(
            "|".join(translate(pattern.rpartition("/")[2]) for pattern in self._exclude if not pattern.endswith("**"))
            or "$^"
        )
        return [path for path in found if not (last.match(path, path.rfind("/") + 1) and self.is_excluded(path))]

    def _walk(self, start: str) -> None:
        """In a folder that git ignores, or that belongs to an environment, only what git tracks counts."""
        pending: list[tuple[str, list[Ignore], bool]] = [
            (start, read_ignores(self._tree, ".git/info/exclude", ""), False)
        ]
        while pending:
            folder, ignores, tracked_only = pending.pop()
            if folder in self.entered:
                continue
            if folder.count("/") > limits.NESTING:
                raise GateError(f"{folder[:80]}... is nested more than {limits.NESTING} folders deep")
            listing = self._tree.listing(folder)
            if folder != start and _is_vendored(listing):
                self._pass(folder, listing, "it is marked as vendored, and no project takes it from there")
                continue
            self.entered[folder] = listing = self._without_excluded(folder, listing)
            self._mark(folder, self._tracked(folder, listing) if tracked_only else listing)
            if ".gitignore" in listing.files and self._is_in_git:
                ignores = ignores + read_ignores(self._tree, join(folder, ".gitignore"), folder)
            self._ignoring[folder] = ignores, tracked_only
            below = self._to_enter(folder, listing, ignores, tracked_only)
            pending += ((path, ignores, is_aside) for path, is_aside in below)

    def _without_excluded(self, folder: str, listing: Listing) -> Listing:
        """A folder that has a section of its own is entered even if it is excluded, and then keeps all its files."""
        names = (*filter(self._may_be_excluded.match, listing.files), *listing.folders) if self._exclude else ()
        gone = {name for name in names if self.is_excluded(join(folder, name))}
        if not gone or self.is_excluded(folder):
            return listing
        self.excluded.update(join(folder, name) for name in gone)
        return listing._replace(files=[name for name in listing.files if name not in gone])

    def _to_enter(
        self, folder: str, listing: Listing, ignores: list[Ignore], tracked_only: bool
    ) -> Iterator[tuple[str, bool]]:
        """Each subfolder to search, with whether only tracked files count in it. The others are put by for later."""
        for path, is_aside in self._kept(folder, listing, ignores, tracked_only):
            name = path.rpartition("/")[2]
            is_hidden = name.startswith(".")
            if name in listing.links:
                self._links.append(path)
            elif is_hidden or name == _VENDOR:
                (self._hidden if is_hidden else self._vendors).append(path)
            else:
                yield path, is_aside

    def _kept(
        self, folder: str, listing: Listing, ignores: list[Ignore], tracked_only: bool
    ) -> Iterator[tuple[str, bool]]:
        """Each subfolder that is part of the repository, with whether only tracked files count in it."""
        installed = {name for one in ECOSYSTEMS.values() for name in one.installed_in(listing)}
        for name in listing.folders:
            path = join(folder, name)
            if name not in _NEVER_ENTERED and not self.is_excluded(path):
                is_aside = tracked_only or name.startswith(".") or name in installed or is_ignored(path, ignores)
                if not is_aside or self._tracks(path):
                    yield path, is_aside

    def _tracks(self, path: str) -> bool:
        return not self._index or path in self._index.folders or path in self._index.files

    def _tracked(self, folder: str, listing: Listing) -> Listing:
        if not self._index:
            return listing
        return Listing([name for name in listing.files if self._tracks(join(folder, name))], [])

    def _pass(self, folder: str, listing: Listing, reason: str) -> None:
        marks = _marks(listing)
        owners = frozenset(owner for owner, _ in marks)
        self.passed.append(Passed(folder, join(folder, next(iter(marks.values()))), reason, could_be_for=owners))

    def _mark(self, folder: str, listing: Listing) -> None:
        marks = _marks(listing)
        for name, ecosystem in ECOSYSTEMS.items():
            further = ecosystem.further_mark(self._tree, folder, listing)
            is_locked = (name, "lockfile") in marks or further == "lockfile"
            if is_locked or further or (name, "manifest") in marks:
                self._found[name][folder] = is_locked
                self.files[f"{name}:{folder}"] = marks.get((name, "manifest")) or marks.get((name, "lockfile"), "")
        for (manager, mark), file in marks.items():
            if mark == "foreign":
                self.passed.append(Passed(folder, join(folder, file), f"{manager} projects are not read", manager))
            elif mark == "unsupported":
                reason = "it is a lockfile that licencegate does not read"
                self.passed.append(Passed(folder, join(folder, file), reason, manager, is_lockfile=True))
        recipes = (name for name in listing.files if "erfile" in name and _DOCKERFILE.fullmatch(name))
        self.dockerfiles += (join(folder, name) for name in recipes)
        if ".gitmodules" in listing.files:
            self._note_submodules(folder)

    def _note_submodules(self, folder: str, scanned: str = "") -> None:
        """`scanned` is the scanned folder's path from `folder`, where that is above it."""
        file = join(folder, ".gitmodules")
        for written in _SUBMODULE.findall(text_of(self._tree.read(file) or b"")):
            path = resolve("", posixpath.relpath(written, scanned)) if scanned else resolve(folder, written)
            # A line can outlive its submodule, and then there is no folder either.
            above, _, name = path.rpartition("/")
            is_empty = name in self._tree.listing(above).folders and not any(self._tree.listing(path)[:2])
            if is_empty and not leads_out(path) and not self.is_excluded(path):
                self.passed.append(Passed(path, file, "it is a submodule that is not checked out"))

    def _note_projects(
        self, top: str, reason: str, is_wanted: Callable[[str], bool], levels: int = limits.NESTING
    ) -> None:
        """The outermost projects in a folder that is not entered. `is_wanted` chooses among its files and folders."""
        pending = [(top, levels)]
        for folder, left in pending:
            if folder in self.entered or self.is_excluded(folder) or not left:
                continue
            listing = self._tree.listing(folder)
            marked = Listing([n for n in listing.files if _MARKER.fullmatch(n) and is_wanted(join(folder, n))], [])
            if marked.files:
                self._pass(folder, marked, reason)
            else:
                for name in sorted(set(listing.folders) - _NEVER_ENTERED - {".git"}):
                    most = _LEVELS_BEHIND_A_LINK if name in listing.links else left
                    pending += [(path, min(left - 1, most))] if is_wanted(path := join(folder, name)) else []

    def _note_vendor(self, top: str) -> None:
        """Beside what a package manager put there, a vendor folder may hold a project of the repository's own."""
        beside = self.entered[posixpath.dirname(top)]
        modules = {folder for one in ECOSYSTEMS.values() for folder in one.copied_into(self._tree, top, beside)}
        if not any(owner in _FILL_VENDOR for owner, _ in _marks(beside)):
            self._note_projects(top, "vendor folders are not searched", lambda path: path not in modules)

    def _note_links(self) -> None:
        """Links are not followed. Most lead to a folder that is scanned under its own name."""
        scanned = {self._tree.real(folder) for folder in self.entered} if self._links else set()
        for link in self._links:
            if self._tree.real(link) not in scanned:
                self._note_projects(link, "links are not followed", lambda _: True, _LEVELS_BEHIND_A_LINK)

    def _note_sparse_checkout(self) -> None:
        files = self._index.files if self._index else {}
        for path in (path for path, is_left_out in files.items() if is_left_out):
            folder, _, name = path.rpartition("/")
            is_skipped = not _NEVER_ENTERED.isdisjoint(folder.split("/"))
            # The folder can carry the name, as in requirements/base.txt.
            is_marker = _MARKER.fullmatch(name) or _MARKER.fullmatch(path.replace("/", "-"))
            if (not name or is_marker) and not is_skipped and not self.is_excluded(folder):
                is_absent = name not in self._tree.listing(folder).files
                if is_absent and not any(found.folder == folder for found in self.passed[-1:]):
                    self.passed.append(Passed(folder, path, "the sparse checkout leaves it out"))


def _is_vendored(listing: Listing) -> bool:
    return any(one.is_vendored(listing) for one in ECOSYSTEMS.values())


def is_project(tree: Tree, folder: str) -> bool:
    return any(mark != "foreign" for _, mark in _marks(tree.listing(folder)))


def _marks(listing: Listing) -> dict[tuple[str, str], str]:
    """The first file of each kind of marker, by whose it is and its kind."""
    marks: dict[tuple[str, str], str] = {}
    for name in listing.files:
        if (match := _MARKER.fullmatch(name)) and match.lastindex:
            marks.setdefault(_MARKERS[match.lastindex - 1][:2], name)
    return marks
