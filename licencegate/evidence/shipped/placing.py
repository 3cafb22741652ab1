"""The kind of each further licence: what it is on, and whether that is in use."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from licencegate import limits
from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped.doubts import Doubts, families_of
from licencegate.evidence.shipped.findings import Findings
from licencegate.evidence.shipped.manifests import declared_in, is_of_a_jar
from licencegate.evidence.shipped.matching import Matching, key_of
from licencegate.evidence.shipped.repeats import can_fail, has_permissive_branch
from licencegate.evidence.use import Usage, Use
from licencegate.licences import categories, spdx
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.expression import parse
from licencegate.model import UNREAD, Bundled, BundledKind, Linking, Unexplained

_NOT_CODE = re.compile(r"\b(?:fonts?|documentation|docs|data|icons?|images?|logos?)\b", re.IGNORECASE)
_KINDS: tuple[BundledKind, ...] = ("code", "library", "aside")
"""Where a thing has files of several kinds, the first stands for it."""


@cache
def _demands_little(licence: str) -> bool:
    return categories.demands_little(parse(licence))


class Placing:
    """The sources of entries here are paths in the package."""

    def __init__(self, files: PackageFiles, findings: Findings, reading_of: ReadingOf, *, is_archive: bool) -> None:
        self._files = files
        self._findings = findings
        self._is_archive = is_archive
        self._use = Use(files)
        self._matching = Matching(files, findings, is_archive=is_archive)
        self._doubts = Doubts(files, findings, self._matching, self._use, reading_of)

    def of_findings(self) -> Iterator[Bundled]:
        for entry in map(self._doubts.with_its_exception, self._findings.entries):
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
        if self._is_a_sample(path):
            return
        if self._files.form(path) == "manifest" or is_of_a_jar(path):
            if len(self._doubts.text(path)) == limits.LICENCE_FILE_BYTES and not self._files.spare(path):
                yield Bundled(UNREAD, path, kind="code", note="it is past a limit")
            found = [licence] if (licence := declared_in(posixpath.basename(path), self._doubts.text(path))) else []
            yield from (
                Bundled(str(licence), path)
                for licence in found
                if not _demands_little(str(licence)) or self._is_vendored(path)
            )
            return
        stated = [Bundled(str(one.expression), path, one.components) for one in self._doubts.grants(path)]
        is_demanding = not all(_demands_little(entry.licence) for entry in stated)
        if self._files.spare(path) != "test" or (
            is_demanding and self._holds_code_in_use(self._matching.folder_of(path))
        ):
            yield from stated

    def _is_a_sample(self, path: str) -> bool:
        """A generator has licence files for the projects that it writes. But a page may load code from templates."""
        if file_names.folders("template").isdisjoint(path.lower().split("/")) or self._is_vendored(path):
            return False
        return not any(map(self._use.is_reached, self._code_in(self._matching.folder_of(path))))

    def _code_in(self, folder: str) -> Iterator[str]:
        return (path for path in self._files.below(folder) if self._matching.kind_of(path) != "aside")

    def _is_vendored(self, path: str) -> bool:
        return self._is_archive or file_names.vendored_part(path) is not None

    def _holds_code_in_use(self, folder: str) -> bool:
        return any(self._use.of(path).is_used for path in self._code_in(folder))

    def of_statements(self, entries: Sequence[Bundled]) -> Iterator[Bundled]:
        """Each with its kind, less those that a finding stands for, and harmless choices."""
        for entry in entries:
            if entry.kind == "code":
                yield entry
            elif not self._is_found(entry):
                placed = self._placed(entry)
                if placed.kind in ("aside", "paper") or not has_permissive_branch(parse(entry.licence)):
                    yield placed

    def of_unknown_terms(self, paths: Sequence[str]) -> Iterator[Bundled]:
        """Beside code in use, a licence file with no licence in it counts as the package's own would."""
        for path in paths:
            if self._doubts.has_unknown_terms(path) and not self._is_a_sample(path):
                placed = self._placed(Bundled(spdx.UNKNOWN_TERMS, path))
                yield from [placed] * (placed.kind in ("code", "library"))

    def unexplained(self, paths: Sequence[str]) -> Iterator[Unexplained]:
        """Beside code that is loaded, words that follow a known licence count as in the package's own file."""
        for path in paths:
            if (passages := self._doubts.riders(path)) and not self._is_a_sample(path):
                code = self._code_in(self._matching.folder_of(path))
                if any(self._use.of(one).is_used and self._use.is_loaded(one) for one in code):
                    yield from (passage.found_in(path) for passage in passages)

    def unidentified(self, entries: Sequence[Bundled]) -> list[str]:
        """The libraries in use that neither the table nor a licence file accounts for."""
        unknown = [path for path in self._findings.unidentified if not self._files.spare(path)]
        unknown = [
            path for path in unknown if path not in self._findings.inner or not self._findings.inner[path].bundled
        ]
        named = {key_of(name) for entry in entries for name in self._matching.names(entry)} if unknown else set()
        return [path for path in unknown if key_of(path) not in named]

    def _is_found(self, entry: Bundled) -> bool:
        names = {key_of(name) for name in self._matching.names(entry)}
        folder, families = self._matching.folder_of(entry.source), families_of(entry.licence)
        for found in self._findings.entries:
            theirs = families_of(found.licence)
            # The LGPL is written as an addition to the GPL, so both texts come with such a library.
            is_same = families <= theirs or (families == {"GPL"} and "LGPL" in theirs and not names)
            is_near = is_same and (names or not folder or found.source.startswith(f"{folder}/"))
            if (
                is_near
                and (not names or names & self._matching.keys_of(found))
                and self._usage(found.source, found).is_used
            ):
                return len(names) <= 1 or can_fail(entry.licence)
        return False

    def _placed(self, entry: Bundled) -> Bundled:
        if entry.components and all(map(_NOT_CODE.search, entry.components)):
            return replace(entry, kind="aside")
        paths, is_beside = self._matching.files_of(entry)
        if is_beside and can_fail(entry.licence):
            paths = self._doubts.without_relicensed(entry, paths) or paths
        kinds = {path: self._matching.kind_of(path) for path in paths}
        code = sorted((path for path in paths if kinds[path] != "aside"), key=lambda path: _KINDS.index(kinds[path]))
        if not code or (kinds[code[0]] == "code" and self._doubts.is_for_content(entry)):
            return replace(entry, kind="aside" if paths else "paper")
        if _demands_little(entry.licence) or has_permissive_branch(parse(entry.licence)):
            code = [path for path in code if not self._is_spare_by_name(path)]
            return replace(entry, kind=kinds[code[0]] if code else "aside")
        usages = ((path, self._usage(path, replace(entry, kind=kinds[path]))) for path in code)
        used = sorted(((path, usage) for path, usage in usages if usage.is_used), key=lambda one: len(one[1].needs))
        if not used:
            return replace(entry, kind="aside", note=self._use.of(code[0]).note)
        if is_beside and can_fail(entry.licence) and self._doubts.have_other_headers([path for path, _ in used]):
            return replace(entry, kind="aside", note="the files in use beside it state other terms in their headers")
        if self._doubts.is_in_doubt(entry, [path for path, _ in used if is_beside]):
            return replace(entry, kind="paper")
        path, usage = used[0]
        needs = tuple(sorted({way for _, one in used for way in one.needs})) if usage.needs else ()
        found = self._as_used(replace(entry, source=path, kind=kinds[path]), path, usage._replace(needs=needs))
        is_shared = kinds[path] == "library" and not path.lower().endswith((".class", *file_names.ENDINGS["java"]))
        return replace(found, source=entry.source, linking="dynamic" if is_shared else found.linking)
