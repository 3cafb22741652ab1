"""Finding the folders that hold components."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files import globs
from licencegate.files.parsing import text_of
from licencegate.files.tree import Listing, Tree, join
from licencegate.model import Ecosystem

_NEVER_ENTERED = frozenset({"node_modules", "vendor", "testdata", "site-packages", "__pycache__", "__pypackages__"})

REQUIREMENTS_FILE = r"(?:.*[-_.])?requirements.*\.txt"
_LOCKFILES: dict[Ecosystem, str] = {
    "python": rf"(?:uv|poetry|pdm|pipfile)\.lock|pylock.*\.toml|.+\.py\.lock|{REQUIREMENTS_FILE}",
    "go": r"go\.work",
    "npm": r"package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?",
}
_MANIFESTS: dict[Ecosystem, str] = {
    "python": r"pyproject\.toml|pipfile|setup\.py|setup\.cfg|environment\.ya?ml",
    "go": r"go\.mod",
    "npm": r"package\.json|pnpm-workspace\.yaml",
}
_UNREAD: dict[Ecosystem, str] = {
    "python": r"conda-lock\.yml|pixi\.lock",
    "go": r"gopkg\.lock|glide\.lock",
    "npm": r"deno\.lock|shrinkwrap\.yaml|vlt-lock\.json",
}
_MARKER = re.compile(
    "|".join(
        f"(?P<{kind}_{ecosystem}>{pattern})"
        for kind, patterns in (("lockfile", _LOCKFILES), ("manifest", _MANIFESTS), ("unread", _UNREAD))
        for ecosystem, pattern in patterns.items()
    ),
    re.IGNORECASE,
)


class Candidate(NamedTuple):
    folder: str
    ecosystem: Ecosystem
    stands_alone: bool
    """It has a lockfile or an environment, so it is a component even inside another's workspace."""

    @property
    def depth(self) -> int:
        return self.folder.count("/") + bool(self.folder)


class _Ignore(NamedTuple):
    pattern: str
    base: str
    ignores: bool


def discover(tree: Tree, exclude: Sequence[str], named: Iterable[str] = ()) -> tuple[list[Candidate], list[str]]:
    """The candidates, and warnings. The `named` folders are entered even if they are hidden or git-ignored."""
    found: list[Candidate] = []
    warnings: list[str] = []
    seen: set[str] = set()
    for start in ("", *named):
        pending = [(start, _ignores(tree, ".git/info/exclude", ""))]
        while pending:
            folder, ignores = pending.pop()
            if folder in seen:
                continue
            seen.add(folder)
            if folder.count("/") > limits.NESTING:
                raise GateError(f"{folder[:80]}... is nested more than {limits.NESTING} folders deep")
            listing = tree.listing(folder)
            if folder and ("pyvenv.cfg" in listing.files or "conda-meta" in listing.folders) and folder != start:
                continue
            found += _candidates(tree, folder, listing, warnings)
            if ".gitignore" in listing.files:
                ignores = ignores + _ignores(tree, join(folder, ".gitignore"), folder)
            for name in listing.folders:
                path = join(folder, name)
                skipped = name.startswith(".") or name in _NEVER_ENTERED or name in listing.links
                if not (skipped or is_excluded(path, exclude) or _is_ignored(path, ignores)):
                    pending.append((path, ignores))
    # A folder of requirements files belongs to the component above it.
    lists = {join(c.folder, "requirements").lower() for c in found if c.ecosystem == "python"}
    found = [c for c in found if not (c.ecosystem == "python" and c.folder.lower() in lists)]
    # A member of a Go workspace has a go.sum of its own, and is no component for that.
    works = tuple(
        join(c.folder, "*")[:-1] for c in found if c.ecosystem == "go" and tree.listing(c.folder).file("go.work")
    )
    found = [c._replace(stands_alone=False) if c.ecosystem == "go" and c.folder.startswith(works) else c for c in found]
    return sorted(found, key=lambda c: (not c.stands_alone, c.depth, c.folder)), warnings


def is_excluded(folder: str, exclude: Sequence[str]) -> bool:
    return bool(folder) and any(globs.matches(f"{pattern}/**", folder) for pattern in exclude)


def requirements_folder(tree: Tree, folder: str, listing: Listing) -> list[str]:
    """The paths of `requirements/*.txt`."""
    names = [join(folder, name) for name in listing.folders if name.lower() == "requirements"]
    return [f"{name}/{file}" for name in names for file in tree.listing(name).files if file.lower().endswith(".txt")]


def _candidates(tree: Tree, folder: str, listing: Listing, warnings: list[str]) -> list[Candidate]:
    marks = {match.lastgroup: name for name in listing.files if (match := _MARKER.fullmatch(name))}
    if requirements_folder(tree, folder, listing):
        marks["lockfile_python"] = "requirements"
    for name in listing.folders:
        if name in (".venv", "venv") and _is_environment(tree.listing(join(folder, name))):
            marks["lockfile_python"] = name
        elif name == "node_modules" and _holds_packages(tree.listing(join(folder, name))):
            marks.setdefault("manifest_npm", name)
    if "manifest_go" in marks and ("go.sum" in listing.files or "vendor" in listing.folders):
        marks["lockfile_go"] = "go.sum"
    candidates = []
    for ecosystem in _LOCKFILES:
        locked = f"lockfile_{ecosystem}" in marks
        if unread := marks.get(f"unread_{ecosystem}"):
            message = f"{join(folder, unread)} is a lockfile that licencegate does not read"
            if not locked:
                raise GateError(f"{message}; export it to a format that it does, or exclude the folder")
            warnings.append(message)
        if locked or f"manifest_{ecosystem}" in marks:
            candidates.append(Candidate(folder, ecosystem, locked))
    return candidates


def _is_environment(listing: Listing) -> bool:
    return "pyvenv.cfg" in listing.files or not {"conda-meta", "lib", "Lib"}.isdisjoint(listing.folders)


def _holds_packages(listing: Listing) -> bool:
    return any(not name.startswith(".") for name in listing.folders)


def _ignores(tree: Tree, path: str, base: str) -> list[_Ignore]:
    found = []
    for line in text_of(tree.read(path) or b"").splitlines():
        line = line.rstrip()
        pattern = line.removeprefix("!").rstrip("/").replace("\\", "")
        if pattern and not line.startswith("#"):
            # "build/**" ignores what is in the folder, which a later line may take back, and not the folder.
            pattern = pattern.removesuffix("/**") + "/*/**" if pattern.endswith("/**") else pattern
            found.append(_Ignore(pattern if "/" in pattern else f"**/{pattern}", base, not line.startswith("!")))
    return found


def _is_ignored(path: str, ignores: list[_Ignore]) -> bool:
    name = path.rpartition("/")[2]
    for pattern, base, verdict in reversed(ignores):
        last = pattern.rpartition("/")[2]
        if fnmatchcase(name, last) and globs.matches(pattern, path[len(base) + 1 :] if base else path):
            return verdict
    return False
