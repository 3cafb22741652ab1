"""Which files are requirements files, and the scope that the name of a file or group implies."""

import re

from licencegate.files.tree import Listing, Tree, join
from licencegate.model import Scope

REQUIREMENTS_FILE = r"(?:.*[-_.])?requirements.*\.(?:txt|in|lock|pip)"
ENVIRONMENT_FILE = r"(?:.*[-_.])?environment(?:[-_.].*)?\.ya?ml"
LISTS_FOLDER = "requirements"
PROJECT_FILE = (
    r"(?:uv|poetry|pdm|pipfile)\.lock|pylock.*\.toml|.+\.py\.lock|pyproject\.toml|pipfile|setup\.(?:py|cfg)"
    rf"|{ENVIRONMENT_FILE}"
)

_SUFFIXES = (".txt", ".in", ".lock", ".pip")
_PRODUCTION = frozenset({"prod", "production"})
_DEV_WORDS = frozenset(
    {"dev", "devel", "develop", "development", "test", "tests", "testing", "docs", "documentation"}
    | {"lint", "linters", "linting", "typing"}
)
_NEGATED = r"(?<![a-z])(?:no|non|not|without|excluding|except)[^a-z][a-z]+(?:[^a-z]n?or[^a-z][a-z]+)*"
_SAYS_NOTHING = {"requirements", "requirement", "pylock", "environment", "packages", "py", "lock", "locked"}


def list_files(tree: Tree, folder: str, listing: Listing) -> list[str]:
    """The paths of a folder's requirements files. Compiled ones come before their `.in` sources."""
    files = [join(folder, name) for name in listing.files if re.fullmatch(REQUIREMENTS_FILE, name, re.IGNORECASE)]
    files += in_lists_folder(tree, folder, listing)
    kept = (file for file in files if not _is_constraints(file[len(folder) :]))
    return sorted(kept, key=lambda file: file.lower().endswith(".in"))


def in_lists_folder(tree: Tree, folder: str, listing: Listing) -> list[str]:
    """The files at any depth under `requirements/`. A project below that folder has its own."""
    found: list[str] = []
    tops = [join(folder, name) for name in listing.folders if name.lower() == LISTS_FOLDER]
    folders = list(tops)
    for path in folders:
        inner = tree.listing(path)
        if path in tops or not (is_project(inner) or "pyvenv.cfg" in inner.files):
            found += [f"{path}/{name}" for name in inner.files if name.lower().endswith(_SUFFIXES)]
            # A link can lead back, or to a whole disk, so the search goes no deeper behind one.
            if path in tops or not tree.is_link(path, path.rpartition("/")[0]):
                folders += [f"{path}/{name}" for name in inner.folders if name[0] != "." and name != "node_modules"]
    return [file for file in found if not re.fullmatch(PROJECT_FILE, file.rpartition("/")[2], re.IGNORECASE)]


def is_project(listing: Listing) -> bool:
    """Whether a folder has more of Python's files than requirements files."""
    return any(re.fullmatch(PROJECT_FILE, name, re.IGNORECASE) for name in listing.files)


def _is_constraints(path: str) -> bool:
    """`constraints.txt` installs nothing. `requirements-no-constraints.txt` and `-with-constraints.txt` do."""
    words = _words(re.sub(r"(?<![a-z])(?:with|and|plus)[^a-z]constraints?", "", path.lower()))
    return "constraints" in words or ("constraint" in words and not re.search(r"constraint[-_][a-z]", path.lower()))


def _words(name: str) -> set[str]:
    """The whole words of a name, but those after a "no" or the like."""
    return set(re.findall("[a-z]+", re.sub(_NEGATED, "", name.lower())))


def scope_of_name(path: str) -> Scope:
    """From the words in a file's name, and the whole name of its own folder: `test-runner/` may be a service."""
    *folders, name = path.lower().split("/")
    own = next((folder for folder in reversed(folders) if folder != LISTS_FOLDER), "")
    words = _words(name.rpartition(".")[0] or name) - _SAYS_NOTHING
    # Beside another word, as in `doc-converter`, "doc" is more likely a document than the documentation.
    says_dev = words & _DEV_WORDS or words == {"doc"} or own in _DEV_WORDS or own == "doc"
    return "dev" if says_dev and _PRODUCTION.isdisjoint(words | _words(own)) else "runtime"


def is_main_list(path: str) -> bool:
    name = path.lower().rpartition("/")[2].rpartition(".")[0]
    return _words(name) <= _SAYS_NOTHING | _PRODUCTION | {"base", "common", "main"}


def scope_of_group(name: str) -> Scope:
    return "runtime" if name.lower() in _PRODUCTION else "dev"
