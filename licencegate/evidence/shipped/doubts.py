"""Whether a licence file really sets the terms of the code that it was matched to."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from licencegate import limits
from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped.findings import Findings
from licencegate.evidence.shipped.matching import Matching, key_of
from licencegate.evidence.shipped.repeats import can_fail, repeats
from licencegate.evidence.use import Use
from licencegate.licences import spdx
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Passage, TooIrregular
from licencegate.licences.expression import parse, terms
from licencegate.licences.grants import Grant, grants
from licencegate.licences.tables import vocabulary
from licencegate.model import Bundled

_NOT_FOR_BUSINESS = re.compile(
    rb"(?<! or )(?<! and )non[ -]*commercial(?! or| and comm)|(?:research|academic|evaluation) (?:use|purposes) only"
)
_PERMISSIVE_HEADER = re.compile(
    rb"(?i)public domain|permission (?:is hereby granted|to use)|redistribution and use|spdx-license-identifier"
    rb"|\b(?:mit|bsd|apache)\b[^.]{0,20}licen[sc]e"
)
_NEARLY_ALL = 0.8
"""Generated tables have no header."""
_FOR_CONTENT = re.compile(r"(?:LicenseRef-)?(?:CC-BY|OFL|GFDL)")


@cache
def families_of(licence: str) -> set[str]:
    return {spdx.family_of(term.licence) for term in terms(parse(licence))}


class Doubts:
    def __init__(
        self, files: PackageFiles, findings: Findings, matching: Matching, use: Use, reading_of: ReadingOf
    ) -> None:
        self._files = files
        self._findings = findings
        self._matching = matching
        self._use = use
        self._reading_of = reading_of

    def is_for_content(self, entry: Bundled) -> bool:
        """Beside a licence for the code, one that is made for content is for a logo, a font or the docs."""
        return bool(_FOR_CONTENT.match(entry.licence)) and not all(map(_FOR_CONTENT.match, self._other_licences(entry)))

    def is_in_doubt(self, entry: Bundled, beside: list[str]) -> bool:
        """Whether the package shows other terms for the same thing.

        A project's licence files also cover its build scripts and tools, and spell out each branch of a choice.
        """
        if entry.licence in (spdx.RESTRICTION, spdx.UNKNOWN_TERMS):
            # As in a package's own files, unknown words beside a licence that is known are no terms of their own.
            is_alone = all(str(grant.expression) == entry.licence for grant in self._grants_beside(entry))
            if (is_alone or entry.licence == spdx.RESTRICTION) and any(map(self._use.is_loaded, beside)):
                return False
            return not _NOT_FOR_BUSINESS.search(b" ".join(self.text(entry.source).lower().split()))
        if not can_fail(entry.licence):
            return False
        keys, folder = set(map(key_of, self._matching.names(entry))), self._matching.folder_of(entry.source)
        for path, known in self._findings.libraries.items():
            if any(keys & {key_of(posixpath.basename(path)), key_of(library.name)} for library in known):
                return True
        for other in set(self._other_licences(entry)) - {spdx.UNKNOWN_TERMS}:
            if not can_fail(other) or (families_of(entry.licence) == {"GPL"} and "LGPL" in families_of(other)):
                return True
        below = (choice for path, choice in self._findings.choices if folder and path.startswith(f"{folder}/"))
        return any(repeats(parse(entry.licence), choice) for choice in below)

    def have_other_headers(self, paths: list[str]) -> bool:
        """A project's licence files also cover its tools, which are under other terms than its library's files."""
        rest = (path for path in paths if not _PERMISSIVE_HEADER.search(self._files.text(path)[:2000]))
        most = len(paths) - int(_NEARLY_ALL * len(paths)) - 1
        return next(islice(rest, most, None), None) is None

    def without_relicensed(self, entry: Bundled, paths: list[str]) -> list[str]:
        """Less those in a subfolder with a licence file of its own, as a library has below its project's programs."""
        folder = self._matching.folder_of(entry.source)
        nearer = {
            f"{inner}/"
            for path in self._files.below(folder)
            if self._files.forms[path] == "licence" and (inner := posixpath.dirname(path)) != folder
            if self._speaks_for_its_folder(path) and self.grants(path)
        }
        return [path for path in paths if not path.startswith(tuple(nearer))]

    def with_its_exception(self, entry: Bundled) -> Bundled:
        """A header that only says "the LGPL" means that of its project's licence file, with any exception there."""
        folder, found = posixpath.dirname(entry.source) if spdx.family_members(entry.licence) else "", set[str]()
        # What a project vendors is not under its licence.
        while folder and not found and posixpath.basename(folder).lower() not in file_names.folders("vendored"):
            found = {str(grant.expression) for grant in self._grants_beside(Bundled("", f"{folder}/"))}
            folder = posixpath.dirname(folder)
        kin = [licence for licence in found if families_of(licence) == families_of(entry.licence)]
        return replace(entry, licence=kin[0]) if len(kin) == 1 and " WITH " in kin[0] else entry

    def has_unknown_terms(self, path: str) -> bool:
        """Whether a folder's licence file has words that may set terms, and no licence file there has a licence."""
        if not self._speaks_for_its_folder(path) or any(self._grants_beside(Bundled("", path))):
            return False
        return bool(self._passages(path))

    def riders(self, path: str) -> list[Passage]:
        """Unexplained words that may bind, in a folder's one licence. A list of several has prose that does not."""
        found = self.grants(path) if self._speaks_for_its_folder(path) else ()
        if len(found) != 1 or spdx.REF in str(found[0].expression):
            return []
        binding = vocabulary("loaded", "binding")
        return [one for one in self._passages(path) if not binding.isdisjoint(re.findall("[a-z]+", one.text.lower()))]

    def _passages(self, path: str) -> list[Passage]:
        return [passage for passage in self._reading_of(self.text(path)).unexplained if passage.may_set_terms]

    def _speaks_for_its_folder(self, path: str) -> bool:
        name = posixpath.basename(path).lower()
        return file_names.role_of(name) == "own" and not (file_names.subject_of(name) or name.startswith("copyright"))

    def _other_licences(self, entry: Bundled) -> Iterator[str]:
        """What the entry's file, and the licence files beside it, grant for the same thing."""
        names = set(self._matching.names(entry))
        for grant in self._grants_beside(entry):
            if names.intersection(grant.components) or not (grant.components or entry.components):
                yield str(grant.expression)

    def _grants_beside(self, entry: Bundled) -> Iterator[Grant]:
        beside = [] if self._matching.names(entry) else self._files.directly_in(posixpath.dirname(entry.source))
        paths = [path for path in beside if not self._matching.names(Bundled("", path))]
        for path in dict.fromkeys([entry.source, *paths]):
            yield from self.grants(path) if self._files.form(path) == "licence" else ()

    def grants(self, path: str) -> Sequence[Grant]:
        try:
            return grants(self._reading_of(self.text(path)))
        except TooIrregular:
            return [Grant(parse(spdx.UNKNOWN_TERMS), False, False, ())]

    def text(self, path: str) -> bytes:
        return self._files.text(path)[: limits.LICENCE_FILE_BYTES]
