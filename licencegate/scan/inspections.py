"""Inspecting what packages ship: once for each state of a package's files, on every core."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

from licencegate.evidence.listing import PackageFiles
from licencegate.files import watching
from licencegate.files.tree import join
from licencegate.licences.conclusion import Conclusion, conclude
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Dossier
from licencegate.licences.expression import Expression
from licencegate.model import Bundled, Evidence, Inspection
from licencegate.scan.cache import Store, digest
from licencegate.scan.workers import in_parallel

_FILES_WORTH_A_WORKER = 500


def inspect_copy(dossier: Dossier, reading_of: ReadingOf, conclusion: Conclusion | None = None) -> Inspection:
    from licencegate.evidence.shipped.inspection import inspect

    files = dossier.contents
    assert isinstance(files, PackageFiles)
    conclusion = conclusion or conclude([dossier], reading_of)
    known = {found.source for found in dossier.documents} | {found.source for found in dossier.declarations}
    try:
        # The files that it reads are noted together, when they are stamped.
        with watching.watching():
            return inspect(files, conclusion.bundled, known, conclusion.licence, reading_of)
    finally:
        files.place.tree.release()


class Inspections:
    def __init__(self, store: Store, reading_of: ReadingOf, now: float, workers: int) -> None:
        self.store = store
        self._reading_of = reading_of
        self._started = now
        self._workers = workers

    def of_packages(
        self, packages: Sequence[Sequence[Dossier]], conclusions: Sequence[Conclusion | None]
    ) -> list[list[Inspection]]:
        """For each package, the inspection of each copy that has files here or was inspected by `fetch`."""
        here = [
            (copy, conclusion if conclusion and len(copies) == 1 else conclude([copy], self._reading_of))
            for copies, conclusion in zip(packages, conclusions, strict=True)
            for copy in copies
            if copy.contents
        ]
        fresh = iter(self._of(here))
        found = ([next(fresh) if copy.contents else copy.inspection for copy in copies] for copies in packages)
        return [list(filter(None, inspections)) for inspections in found]

    def of_files(self, batches: Sequence[PackageFiles], own: Expression | None) -> list[Inspection]:
        """For files that are no package, and have no licence files of their own."""
        return self._of([(Dossier(contents=files), Conclusion(own)) for files in batches])

    def _of(self, copies: Sequence[tuple[Dossier, Conclusion]]) -> list[Inspection]:
        files = [dossier.contents for dossier, _ in copies if isinstance(dossier.contents, PackageFiles)]
        keys = [
            _key(one, conclusion) if self.store.is_kept else ""
            for one, (_, conclusion) in zip(files, copies, strict=True)
        ]
        found = {at: stored for at, key in enumerate(keys) if (stored := self._stored(key, files[at]))}
        due = sorted((at for at in range(len(files)) if at not in found), key=lambda at: -len(files[at].paths))
        workers = min(self._workers, sum(len(files[at].paths) for at in due) // _FILES_WORTH_A_WORKER)

        def inspected(at: int) -> tuple[Inspection, list[str], str]:
            inspection, opened = inspect_copy(copies[at][0], self._reading_of, copies[at][1]), files[at].opened
            # A digit for each listed file, and then the names of any others.
            marks = [
                "".join("1" if path in opened else "0" for path in files[at].paths),
                *opened.difference(files[at].paths),
            ]
            return inspection, marks, self._stamp(files[at], marks) if keys[at] else ""

        for at, (inspection, marks, stamp) in zip(due, in_parallel(inspected, due, workers), strict=True):
            found[at] = inspection
            if stamp:
                result = [list(map(astuple, inspection.bundled)), inspection[1], list(map(astuple, inspection[2]))]
                self.store.new[keys[at]] = [marks, stamp, result]
        return [found[at] for at in range(len(copies))]

    def _stored(self, key: str, files: PackageFiles) -> Inspection | None:
        if key in self.store.entries:
            marks, stamp, (bundled, unidentified, set_aside) = self.store.entries[key]
            if stamp == self._stamp(files, marks):
                entries = tuple(Bundled(*_tuples(fields)) for fields in bundled)
                return Inspection(entries, tuple(unidentified), tuple(Evidence(*fields) for fields in set_aside))
        return None

    def _stamp(self, files: PackageFiles, marks: Sequence[str]) -> str:
        opened = [*(path for path, mark in zip(files.paths, marks[0], strict=True) if mark == "1"), *marks[1:]]
        return files.place.tree.stamp([join(files.place.path, path) for path in opened], self._started)


def _key(files: PackageFiles, conclusion: Conclusion) -> str:
    """Of where a copy is, its files' names and its own evidence."""
    tree, folder, name = files.place
    about = (tree.describe(folder), name, conclusion.licence, conclusion.bundled, files.named_by_manifest)
    return digest(f"{about}{'//'.join(files.paths)}".encode("utf-8", "surrogatepass"))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
