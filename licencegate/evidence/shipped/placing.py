"""The kind of each further licence: what it is on, and whether that is in use."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import get_args

from licencegate import limits
from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped import libraries
from licencegate.evidence.shipped.findings import Findings
from licencegate.evidence.shipped.manifests import declared_in
from licencegate.evidence.shipped.repeats import can_fail, has_permissive_branch, repeats
from licencegate.evidence.use import Usage, Use
from licencegate.licences import categories, spdx
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import TooIrregular
from licencegate.licences.expression import parse, terms
from licencegate.licences.grants import Grant, grants
from licencegate.model import UNREAD, Bundled, BundledKind, Linking

_METADATA = re.compile(r"(?:(.*)/)?([^/]*?)(?:-[^/]*)?\.(?:dist|egg)-info/(?:licen[sc]es/|license_files/)?(.*)")
_NOT_FOR_BUSINESS = re.compile(
    rb"(?<! or )(?<! and )non[ -]*commercial(?! or| and comm)|(?:research|academic|evaluation) (?:use|purposes) only"
)
_PERMISSIVE_HEADER = re.compile(
    rb"(?i)public domain|permission (?:is hereby granted|to use)|redistribution and use|spdx-license-identifier"
    rb"|\b(?:mit|bsd|apache)\b[^.]{0,20}licen[sc]e"
)
_NEARLY_ALL = 0.8
"""Generated tables have no header."""
_NOT_CODE = re.compile(r"\b(?:fonts?|documentation|docs|data|icons?|images?|logos?)\b", re.IGNORECASE)
_FOR_CONTENT = re.compile(r"(?:LicenseRef-)?(?:CC-BY|OFL|GFDL)")
_SOURCE = frozenset(get_args(file_names.Source))
_KINDS: tuple[BundledKind, ...] = ("code", "library", "aside")
"""Where a thing has files of several kinds, the first stands for it."""


@cache
def _key(name: str) -> str:
    """A name as it is spelt by neither the file system nor the paperwork."""
    name = re.split(r"[.@ ]|-[0-9a-f]{8}|-v?\d", name.lower().rpartition("/")[2].lstrip("._"))[0]
    return re.sub(r"[^a-z0-9]", "", name.removeprefix("lib"))


@cache
def _families(licence: str) -> set[str]:
    return {spdx.family_of(term.licence) for term in terms(parse(licence))}


@cache
def _demands_little(licence: str) -> bool:
    return categories.of_expression(parse(licence)) in ("public-domain", "permissive")


class Placing:
    """The sources of entries here are paths in the package."""

    def __init__(self, files: PackageFiles, findings: Findings, reading_of: ReadingOf, *, is_archive: bool) -> None:
        self._files = files
        self._findings = findings
        self._reading_of = reading_of
        self._is_archive = is_archive
        self._use = Use(files)

    def of_findings(self) -> Iterator[Bundled]:
        for entry in self._findings.entries:
            usage = self._usage(entry.source, entry)
            # Unless it is in use, a file of unknown form may be anything, and one that is not read is no finding.
            if usage.is_used or not (entry.licence == UNREAD or self._files.form(entry.source) == "odd"):
                yield self._as_used(entry, entry.source, usage)
        for path, inner in self._findings.inner.items():
            for entry in inner.under(f"{path}!/").bundled:
                usage = self._usage(path, entry)
                if entry.kind not in ("code", "library"):
                    yield entry
                elif usage.is_used or entry.licence != UNREAD:
                    is_jar = path in self._findings.libraries
                    yield self._as_used(replace(entry, kind="library") if is_jar else entry, path, usage)

    def _usage(self, path: str, entry: Bundled) -> Usage:
        """Following references takes time, so a permissive licence applies unless a name speaks against it."""
        if _demands_little(entry.licence) and not self._is_spare_by_name(path):
            return Usage(True, "")
        return self._use.of(path, with_chain=entry.kind == "code" and can_fail(entry.licence))

    def _is_spare_by_name(self, path: str) -> bool:
        return self._files.spare(path) not in (None, "uncompiled", "private")

    def _as_used(self, entry: Bundled, path: str, usage: Usage) -> Bundled:
        if not usage.is_used:
            return replace(entry, kind="aside", note=usage.note, linking=None)
        is_compiled = self._files.is_linked_in or entry.source.lower().endswith(file_names.ENDINGS["compiled"])
        linking: Linking = (
            "static" if is_compiled or (entry.kind == "code" and path in self._findings.libraries) else "loaded"
        )
        note = entry.note if entry.licence == UNREAD else usage.note
        return replace(entry, note=note, needs=usage.needs, linking=entry.linking or linking)

    def stated_by(self, path: str) -> Iterator[Bundled]:
        """The licences in a manifest or a licence file that is no part of the package's own evidence."""
        if not file_names.folders("template").isdisjoint(path.lower().split("/")):
            return
        if self._files.form(path) == "manifest":
            found = [licence] if (licence := declared_in(posixpath.basename(path), self._text(path))) else []
            yield from (
                Bundled(str(licence), path)
                for licence in found
                if not _demands_little(str(licence)) or self._is_vendored(path)
            )
            return
        stated = [Bundled(str(one.expression), path, one.components) for one in self._grants(path)]
        is_demanding = not all(_demands_little(entry.licence) for entry in stated)
        if self._files.spare(path) != "test" or (is_demanding and self._holds_code_in_use(self._folder_of(path))):
            yield from stated

    def _is_vendored(self, path: str) -> bool:
        return self._is_archive or file_names.vendored_part(path) is not None

    def _holds_code_in_use(self, folder: str) -> bool:
        return any(self._use.of(path).is_used for path in self._files.below(folder) if self._kind_of(path) != "aside")

    def of_statements(self, entries: Sequence[Bundled]) -> Iterator[Bundled]:
        """Each with its kind, less those that a finding stands for, and harmless choices."""
        for entry in entries:
            if entry.kind == "code":
                yield entry
            elif not self._is_found(entry):
                placed = self._placed(entry)
                if placed.kind in ("aside", "paper") or not has_permissive_branch(parse(entry.licence)):
                    yield placed

    def unidentified(self, entries: Sequence[Bundled]) -> list[str]:
        """The libraries in use that neither the table nor a licence file accounts for."""
        unknown = [path for path in self._findings.unidentified if not self._files.spare(path)]
        unknown = [
            path for path in unknown if path not in self._findings.inner or not self._findings.inner[path].bundled
        ]
        named = {_key(name) for entry in entries for name in self._names(entry)} if unknown else set()
        return [path for path in unknown if _key(path) not in named]

    def _is_found(self, entry: Bundled) -> bool:
        names = {_key(name) for name in self._names(entry)}
        folder, families = self._folder_of(entry.source), _families(entry.licence)
        for found in self._findings.entries:
            theirs = _families(found.licence)
            # The LGPL is written as an addition to the GPL, so both texts come with such a library.
            is_same = families <= theirs or (families == {"GPL"} and "LGPL" in theirs and not names)
            is_near = is_same and (names or not folder or found.source.startswith(f"{folder}/"))
            if is_near and (not names or names & self._keys_of(found)) and self._usage(found.source, found).is_used:
                return len(names) <= 1 or can_fail(entry.licence)
        return False

    def _keys_of(self, found: Bundled) -> set[str]:
        rows = [row for row in libraries.native().rows if row.name in found.components]
        names = [*found.source.split("/"), *found.components, *(name for row in rows for name in row.file_names)]
        return set(map(_key, names))

    def _names(self, entry: Bundled) -> list[str]:
        """What the entry says that it is about: its components, or else the other words in its file's name."""
        if entry.components or self._files.form(entry.source) != "licence":
            return list(entry.components)
        name = posixpath.basename(entry.source).lower()
        subject = file_names.subject_of(name)
        return [subject] if subject and not file_names.pattern("list").search(name) else []

    def _folder_of(self, source: str) -> str:
        """The subfolder that a licence file speaks for. A wheel's metadata keeps the paths of its source tree."""
        if metadata := _METADATA.fullmatch(source):
            return f"{metadata[1]}/{metadata[2]}" if metadata[1] else ""
        above, name = posixpath.split(folder := posixpath.dirname(source))
        is_holder = name == "META-INF" or (file_names.is_licence_folder(name) and not self._has_code(folder))
        return above if is_holder else folder

    def _has_code(self, folder: str) -> bool:
        return any(self._kind_of(path) != "aside" for path in self._files.below(folder))

    def _placed(self, entry: Bundled) -> Bundled:
        if entry.components and all(map(_NOT_CODE.search, entry.components)):
            return replace(entry, kind="aside")
        paths, is_beside = self._files_of(entry)
        kinds = {path: self._kind_of(path) for path in paths}
        code = sorted((path for path in paths if kinds[path] != "aside"), key=lambda path: _KINDS.index(kinds[path]))
        if not code or (kinds[code[0]] == "code" and self._is_for_content(entry)):
            return replace(entry, kind="aside" if paths else "paper")
        if _demands_little(entry.licence):
            code = [path for path in code if not self._is_spare_by_name(path)]
            return replace(entry, kind=kinds[code[0]] if code else "aside")
        usages = ((path, self._usage(path, replace(entry, kind=kinds[path]))) for path in code)
        used = sorted(((path, usage) for path, usage in usages if usage.is_used), key=lambda one: len(one[1].needs))
        if not used:
            return replace(entry, kind="aside", note=self._use.of(code[0]).note)
        if is_beside and can_fail(entry.licence) and self._have_other_headers([path for path, _ in used]):
            return replace(entry, kind="aside", note="the files in use beside it state other terms in their headers")
        if self._is_in_doubt(entry, [path for path, _ in used if is_beside]):
            return replace(entry, kind="paper")
        path, usage = used[0]
        needs = tuple(sorted({way for _, one in used for way in one.needs})) if usage.needs else ()
        found = self._as_used(replace(entry, source=path, kind=kinds[path]), path, usage._replace(needs=needs))
        is_shared = kinds[path] == "library" and not path.lower().endswith((".class", *file_names.ENDINGS["java"]))
        return replace(found, source=entry.source, linking="dynamic" if is_shared else found.linking)

    def _have_other_headers(self, paths: list[str]) -> bool:
        """A project's licence files also cover its tools, which are under other terms than its library's files."""
        others = sum(bool(_PERMISSIVE_HEADER.search(self._files.text(path)[:2000])) for path in paths)
        return others > _NEARLY_ALL * len(paths)

    def _files_of(self, entry: Bundled) -> tuple[list[str], bool]:
        """The files that a licence is for, and whether that is because they lie beside its file."""
        names, folder = self._names(entry), self._folder_of(entry.source)
        metadata = _METADATA.fullmatch(entry.source)
        if not names and metadata and not metadata[1] and not self._is_archive:
            names = [
                name
                for name in metadata[3].split("/")[-2:-1]
                if not file_names.pattern("plain-word").fullmatch(name.lower())
            ]
            return [path for name in names for path in self._named(_key(name))], False
        named = [(_key(name), path) for name in names for path in self._named(_key(name))]
        # A wrapper is often named after what it calls, so a name alone fails only what is plainly somebody else's.
        found = [path for key, path in named if not can_fail(entry.licence) or self._is_of_others(path, key, folder)]
        is_list = file_names.pattern("list").search(posixpath.basename(entry.source).lower())
        if found or is_list or not (folder or self._is_archive):
            return found, False
        beside = self._beside(folder)
        return (beside, True) if not names or all(self._kind_of(path) == "aside" for path in beside) else ([], False)

    def _beside(self, folder: str) -> list[str]:
        below = [path for path in self._files.below(folder) if self._is_thing(path)]
        forms = {self._files.forms[path] for path in below}
        # The style sheets that come with a font are part of it, and an __init__.py only makes a folder importable.
        endings = ("ss",) * ("font" in forms) + ("/__init__.py",) * any(
            self._kind_of(path) == "aside" for path in below
        )
        return [path for path in below if not path.endswith(endings)]

    def _is_of_others(self, path: str, key: str, folder: str) -> bool:
        """Whether the name is that of something vendored, a library or data, or of a file beside the licence file."""
        above, _, name = path.rpartition("/")
        if vendored := file_names.vendored_part(path):
            return key in map(_key, vendored.split("/")) or key in self._library_keys(path)
        is_library = path in self._findings.libraries and not libraries.is_extension_module(path)
        is_plain = is_library or self._kind_of(path) == "aside" or bool(folder and above == folder)
        return key in self._library_keys(path) or (is_plain and key == _key(name))

    def _library_keys(self, path: str) -> list[str]:
        keys = [_key(library.name) for library in self._findings.libraries.get(path, ())]
        # A plug-in has its host's name after its own, as stella_libretro.so has.
        if path.endswith((".so", ".dll", ".dylib")) and not libraries.is_extension_module(path):
            keys.append(_key(posixpath.basename(path).rpartition("_")[0]))
        return keys

    def _named(self, key: str) -> list[str]:
        """The files that a name stands for: that of a file, of a folder below the top, or of a library in a file."""
        likely = (path for path, letters in self._letters.items() if key in letters)
        return [
            path
            for path in filter(self._is_thing, likely if key else ())
            if key in (*map(_key, path.split("/")[1:] or [path]), *self._library_keys(path))
        ]

    @cached_property
    def _letters(self) -> dict[str, str]:
        """Just the letters and digits of each path and of its libraries' names, in which a key is quickly found."""
        paths = self._files.forms
        letters = dict(zip(paths, re.sub(r"[^a-z0-9\0]+", "", "\0".join(paths).lower()).split("\0"), strict=False))
        named = {path: "".join(self._library_keys(path)) for path in self._findings.libraries if path in paths}
        return letters | {path: letters[path] + names for path, names in named.items()}

    def _is_thing(self, path: str) -> bool:
        name = path[path.rfind("/") + 1 :]
        is_paperwork = self._files.forms[path] in ("licence", "manifest") or "-info/" in path
        return not (is_paperwork or name.lower().startswith(("readme", "patents", "authors", "notice")))

    def _kind_of(self, path: str) -> BundledKind:
        form = self._files.forms[path]
        if path in self._findings.libraries or form == "bytecode":
            return "code" if ".wasm" in path else "library"
        return "code" if form in _SOURCE or path in self._findings.inner else "aside"

    def _is_for_content(self, entry: Bundled) -> bool:
        """Beside a licence for the code, one that is made for content is for a logo, a font or the docs."""
        return bool(_FOR_CONTENT.match(entry.licence)) and not all(map(_FOR_CONTENT.match, self._other_licences(entry)))

    def _is_in_doubt(self, entry: Bundled, beside: list[str]) -> bool:
        """Whether the package shows other terms for the same thing.

        A project's licence files also cover its build scripts and tools, and spell out each branch of a choice.
        """
        if entry.licence in (spdx.RESTRICTION, spdx.UNKNOWN_TERMS):
            # As in a package's own files, unknown words beside a licence that is known are no terms of their own.
            is_alone = all(str(grant.expression) == entry.licence for grant in self._grants_beside(entry))
            if (is_alone or entry.licence == spdx.RESTRICTION) and any(map(self._use.is_loaded, beside)):
                return False
            return not _NOT_FOR_BUSINESS.search(b" ".join(self._text(entry.source).lower().split()))
        if not can_fail(entry.licence):
            return False
        keys, folder = set(map(_key, self._names(entry))), self._folder_of(entry.source)
        for path, known in self._findings.libraries.items():
            if any(keys & {_key(posixpath.basename(path)), _key(library.name)} for library in known):
                return True
        for other in set(self._other_licences(entry)) - {spdx.UNKNOWN_TERMS}:
            if not can_fail(other) or (_families(entry.licence) == {"GPL"} and "LGPL" in _families(other)):
                return True
        below = (choice for path, choice in self._findings.choices if folder and path.startswith(f"{folder}/"))
        return any(repeats(parse(entry.licence), choice) for choice in below)

    def _other_licences(self, entry: Bundled) -> Iterator[str]:
        """What the entry's file, and the licence files beside it, grant for the same thing."""
        names = set(self._names(entry))
        for grant in self._grants_beside(entry):
            if names.intersection(grant.components) or not (grant.components or entry.components):
                yield str(grant.expression)

    def _grants_beside(self, entry: Bundled) -> Iterator[Grant]:
        folder = posixpath.dirname(entry.source)
        beside = [path for path in self._files.below(folder) if posixpath.dirname(path) == folder]
        paths = [path for path in beside if not self._names(Bundled("", path))] if not self._names(entry) else []
        for path in dict.fromkeys([entry.source, *paths]):
            yield from self._grants(path) if self._files.form(path) == "licence" else ()

    def _grants(self, path: str) -> Sequence[Grant]:
        try:
            return grants(self._reading_of(self._text(path)))
        except TooIrregular:
            return [Grant(parse(spdx.UNKNOWN_TERMS), False, False, ())]

    def _text(self, path: str) -> bytes:
        return self._files.text(path)[: limits.LICENCE_FILE_BYTES]
