"""Whether what a licence file or an SBOM names is in the package, and so the kind of its entry."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from licencegate import limits
from licencegate.evidence.shipped import libraries
from licencegate.evidence.shipped.files import Findings
from licencegate.evidence.shipped.repeats import repeats
from licencegate.evidence.shipped.selection import form_of, place_of_folder, selected, vendored_part
from licencegate.evidence.shipped.wordings import RESTRICTION, can_fail, family_of, has_permissive_branch
from licencegate.files.contents import Contents
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.expression import parse, terms
from licencegate.licences.grants import grants
from licencegate.model import Bundled, BundledKind

_METADATA = re.compile(r"(?:(.*)/)?([^/]*?)(?:-[^/]*)?\.(?:dist|egg)-info/(?:licen[sc]es/|license_files/)?(.*)")
_OF_A_LICENCE = re.compile(
    r"(?:un)?licen[sc]\w*|copying\w*|copyright|txt|md|rst|html|lesser|lib|library|gnu|v?\d+|only|or|later|clause|terms"
    r"|(?:[al]?gpl|bsd|mit|apache|mpl|epl|ofl|cc|by|nc|sa)v?\d*"
)
_A_LIST = re.compile(r"notice|third|3rd|bundled|vendor|depend|credits|sbom|\.json$", re.IGNORECASE)
_IS_DATA = re.compile(r"(?:METADATA|PKG-INFO|\.json)$")
_NOT_FOR_BUSINESS = re.compile(
    rb"(?<! or )(?<! and )non[ -]*commercial(?! or| and comm)|(?:research|academic|evaluation) (?:use|purposes) only"
)
_NOT_CODE = re.compile(r"\b(?:fonts?|documentation|docs|data|icons?|images?|logos?)\b", re.IGNORECASE)
_KINDS: tuple[BundledKind, ...] = ("code", "library", "aside")
"""Where a thing has files of several kinds, the first stands for it."""
_NOT_THINGS = ("readme", "patents", "authors", "notice")
_FOR_CONTENT = re.compile(r"(?:LicenseRef-)?(?:CC-BY|OFL|GFDL)")
_FONT = (".ttf", ".otf", ".woff", ".woff2", ".pfb", ".afm", ".eot")


def _key(name: str) -> str:
    """A name as it is spelt by neither the file system nor the paperwork."""
    name = re.split(r"[.@ ]|-[0-9a-f]{8}|-v?\d", name.lower().rpartition("/")[2].lstrip("._"))[0]
    return re.sub(r"[^a-z0-9]", "", name.removeprefix("lib"))


@cache
def _families(licence: str) -> set[str]:
    return {family_of(term.licence) for term in terms(parse(licence))}


class Paperwork:
    """The sources of entries here are paths in the package."""

    def __init__(self, contents: Contents, findings: Findings, reading_of: ReadingOf) -> None:
        self._reading_of = reading_of
        self._contents = contents
        self._findings = findings
        self._others: dict[str, dict[str, BundledKind]] = {}
        self._folders: dict[str, BundledKind | None] = {}

    def placed(self, entries: Sequence[Bundled]) -> Iterator[Bundled]:
        """Each entry with its kind, less those of tests, those that a finding stands for, and harmless choices."""
        for entry in entries:
            if entry.kind == "code":
                yield entry
                continue
            folder = posixpath.dirname(entry.source)
            place = "product" if self._contents.compiled else place_of_folder(folder, "licence")
            if place != "left out" and not self._is_found(entry):
                kind = "aside" if place == "docs" else self._kind(entry)
                if kind in ("aside", "paper") or not has_permissive_branch(parse(entry.licence)):
                    yield replace(entry, kind=kind)

    def unidentified(self, entries: Sequence[Bundled]) -> list[str]:
        """The libraries that neither the table nor one of the entries names."""
        unknown = self._findings.unidentified
        named = {_key(name) for entry in entries for name in self._names(entry)} if unknown else set()
        return [path for path in unknown if _key(path) not in named]

    def _is_found(self, entry: Bundled) -> bool:
        names = {_key(name) for name in self._names(entry)}
        folder = self._folder_of(entry)
        families = _families(entry.licence)
        for found in self._findings.entries:
            theirs = _families(found.licence)
            # The LGPL is written as an addition to the GPL, so both texts come with such a library.
            is_same = families <= theirs or (families == {"GPL"} and "LGPL" in theirs and not names)
            is_near = is_same and (not folder or found.source.startswith(f"{folder}/"))
            if is_near and (not names or names & self._keys_of(found)):
                return len(names) <= 1 or can_fail(entry.licence)
        return False

    def _keys_of(self, found: Bundled) -> set[str]:
        rows = [row for row in libraries.native().rows if row.name in found.components]
        names = [*found.source.split("/"), *found.components, *(name for row in rows for name in row.file_names)]
        return set(map(_key, names))

    def _names(self, entry: Bundled) -> list[str]:
        """What the entry says that it is about: its components, or else the other words in its file's name."""
        if entry.components:
            return list(entry.components)
        name = posixpath.basename(entry.source).lower()
        words = [word for word in re.split(r"[-_. ]+", name) if word and not _OF_A_LICENCE.fullmatch(word)]
        return ["-".join(words)] if words and not _A_LIST.search(name) and name != "metadata" else []

    def _folder_of(self, entry: Bundled) -> str:
        """The subfolder that a licence file speaks for. A wheel's metadata keeps the paths of its source tree."""
        if not (metadata := _METADATA.fullmatch(entry.source)):
            return posixpath.dirname(entry.source)
        return f"{metadata[1]}/{metadata[2]}" if metadata[1] else ""

    def _kind(self, entry: Bundled) -> BundledKind:
        if entry.components and all(map(_NOT_CODE.search, entry.components)):
            return "aside"
        names, folder = self._names(entry), self._folder_of(entry)
        # A wrapper is often named after what it calls, so a name alone fails only what is plainly somebody else's.
        things = self._things_of_others(folder) if can_fail(entry.licence) else self._things
        if not names and (metadata := _METADATA.fullmatch(entry.source)) and not metadata[1]:
            names = [name for name in metadata[3].split("/")[-2:-1] if not _OF_A_LICENCE.fullmatch(name.lower())]
            things = self._things
        kinds = [things.get(_key(name)) for name in names]
        kind = next((kind for kind in _KINDS if kind in kinds), None)
        if kind is None and folder and not _A_LIST.search(posixpath.basename(entry.source)):
            beside = self._kind_of_folder(folder)
            kind = beside if beside == "aside" or not names else None
        # Beside a licence for the code, one that is made for content is for a logo, a font or the docs.
        if kind == "code" and _FOR_CONTENT.match(entry.licence):
            others = self._other_licences(entry, has_name=bool(names))
            if not all(map(_FOR_CONTENT.match, others)):
                return "aside"
        if kind in ("code", "library") and can_fail(entry.licence) and self._is_in_doubt(entry, names, folder):
            return "paper"
        return kind or "paper"

    def _is_in_doubt(self, entry: Bundled, names: list[str], folder: str) -> bool:
        """Whether the package shows other terms for the same thing.

        A project's licence files also cover its build scripts and tools, and spell out each branch of a choice.
        """
        if entry.licence == RESTRICTION:
            # Any leftover demand reads as a restriction, which is too little to fail somebody else's code on.
            return not _NOT_FOR_BUSINESS.search(b" ".join(self._text(entry.source).lower().split()))
        keys = set(map(_key, names))
        for path, known in self._findings.libraries.items():
            if any(keys & {_key(posixpath.basename(path)), _key(library.name)} for library in known):
                return True
        for other in self._other_licences(entry, has_name=bool(names)):
            if not can_fail(other) or (_families(entry.licence) == {"GPL"} and "LGPL" in _families(other)):
                return True
        below = (choice for path, choice in self._findings.choices if folder and path.startswith(f"{folder}/"))
        return any(repeats(parse(entry.licence), choice) for choice in below)

    def _other_licences(self, entry: Bundled, has_name: bool) -> Iterator[str]:
        """What the entry's file, and the licence files beside it, grant for the same thing."""
        folder = posixpath.dirname(entry.source)
        for path in {*self._licence_files, *([] if _IS_DATA.search(entry.source) else [entry.source])}:
            is_beside = posixpath.dirname(path) == folder and not self._names(Bundled("", path))
            if path == entry.source or (is_beside and not has_name):
                for grant in grants(self._reading_of(self._text(path))):
                    is_same = set(grant.components) & set(self._names(entry)) or not (
                        grant.components or entry.component
                    )
                    if is_same:
                        yield str(grant.expression)

    def _text(self, path: str) -> bytes:
        return (self._contents.place / path).read(limits.LICENCE_FILE_BYTES) or b""

    @cached_property
    def _licence_files(self) -> list[str]:
        return [path for path in self._contents.paths if form_of(posixpath.basename(path)) == "licence"]

    @cached_property
    def _kinds(self) -> dict[str, BundledKind]:
        """The kind of thing that each file is, other than paperwork and tests."""
        kinds: dict[str, BundledKind] = {}
        product = {
            path for path, _, place in selected(self._contents.paths, self._contents.compiled) if place != "docs"
        }
        for path in self._contents.paths:
            folder, _, name = path.rpartition("/")
            form = form_of(name)
            if form == "licence" or "-info/" in path or name.lower().startswith(_NOT_THINGS):
                continue
            if path in self._findings.libraries:
                kinds[path] = "code" if ".wasm" in name else "library"
            elif form in (None, "bare", "packed", "binary"):
                if self._contents.compiled or place_of_folder(folder, "licence") != "left out":
                    kinds[path] = "aside"
            elif path in product:
                kinds[path] = "code"
        # An __init__.py among data is only there to make the folder part of the package.
        data = {path.rpartition("/")[0] for path, kind in kinds.items() if kind == "aside"}
        for folder in data:
            kinds.pop(f"{folder}/__init__.py", None)
        return kinds

    @cached_property
    def _things(self) -> dict[str, BundledKind]:
        """By the name of each file and each folder below the top."""
        return self._by_name({path.partition("/")[2] or path: kind for path, kind in self._kinds.items()})

    def _things_of_others(self, folder: str) -> dict[str, BundledKind]:
        """What is vendored, a library or data, or lies in the subfolder of the licence file."""
        if folder not in self._others:
            paths: dict[str, BundledKind] = {}
            for path, kind in self._kinds.items():
                above, _, name = path.rpartition("/")
                if vendored := vendored_part(path):
                    paths[vendored] = kind
                elif kind == "aside" or (folder and above == folder) or self._is_library(path):
                    paths[name] = kind
            self._others[folder] = self._by_name(paths)
        return self._others[folder]

    def _is_library(self, path: str) -> bool:
        return path in self._findings.libraries and not libraries.is_extension_module(path)

    def _by_name(self, paths: dict[str, BundledKind]) -> dict[str, BundledKind]:
        things: dict[str, BundledKind] = {}
        for wanted in reversed(_KINDS):
            names = {name for path, kind in paths.items() if kind == wanted for name in path.split("/")}
            things.update(dict.fromkeys(map(_key, names), wanted))
        for path, known in self._findings.libraries.items():
            things.update((_key(library.name), "library") for library in known)
            # A plug-in has its host's name after its own, as stella_libretro.so has.
            if path.endswith((".so", ".dll", ".dylib")) and self._is_library(path):
                things[_key(posixpath.basename(path).rpartition("_")[0])] = "library"
        things.pop("", None)
        return things

    def _kind_of_folder(self, folder: str) -> BundledKind | None:
        if folder not in self._folders:
            below = {path: kind for path, kind in self._kinds.items() if path.startswith(f"{folder}/")}
            # The style sheets that come with a font are part of it.
            if any(path.endswith(_FONT) for path in below):
                below = {path: "aside" if path.endswith("ss") else kind for path, kind in below.items()}
            kinds = set(below.values())
            self._folders[folder] = next((k for k in _KINDS if k in kinds), None)
        return self._folders[folder]
