"""Inspecting what packages ship: once for each state of a package's files."""

from collections.abc import Sequence
from dataclasses import astuple
from itertools import compress
from typing import Any

from licencegate.evidence.listing import PackageFiles
from licencegate.files import watching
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

    def of_package(self, copies: Sequence[Dossier], conclusion: Conclusion | None) -> list[Inspection]:
        """The inspection of each copy that has files here or was inspected by `fetch`."""
        found = []
        for copy in copies:
            if copy.contents:
                own = conclusion if conclusion and len(copies) == 1 else conclude([copy], self._reading_of)
                found.append(self._kept(*self._stored_or_fresh(copy, own)))
            elif copy.inspection:
                found.append(copy.inspection)
        return found

    def of_files(self, batches: Sequence[PackageFiles], own: Expression | None) -> list[Inspection]:
        """For files that are no package, and have no licence files of their own."""
        workers = min(self._workers, sum(len(files.paths) for files in batches) // _FILES_WORTH_A_WORKER)
        done = in_parallel(lambda one: self._stored_or_fresh(Dossier(contents=one), Conclusion(own)), batches, workers)
        return [self._kept(*one) for one in done]

    def _kept(self, inspection: Inspection, new: dict[str, Any]) -> Inspection:
        self.store.new |= new
        return inspection

    def _stored_or_fresh(self, dossier: Dossier, conclusion: Conclusion) -> tuple[Inspection, dict[str, Any]]:
        """With what to add to the store."""
        files = dossier.contents
        assert isinstance(files, PackageFiles)
        key = _key(files, conclusion) if self.store.is_kept else ""
        old_marks, old_stamp, result = self.store.entries.get(key, (None, None, None))
        stamp = self._stamp(files, old_marks) if old_marks else ""
        if stamp == old_stamp:
            entries = tuple(Bundled(*_tuples(fields)) for fields in result[0])
            return Inspection(entries, tuple(result[1]), tuple(Evidence(*fields) for fields in result[2])), {}
        files.statuses = {} if key else None
        found = inspect_copy(dossier, self._reading_of, conclusion)
        # A digit for each listed file, and then the names of any others.
        opened = files.opened
        marks = ["".join(["1" if path in opened else "0" for path in files.paths]), *opened.difference(files.paths)]
        if key and marks != old_marks:
            stamp = self._stamp(files, marks)
        files.statuses = None
        result = [list(map(astuple, found.bundled)), found.unidentified, list(map(astuple, found.set_aside))]
        return found, {key: [marks, stamp, result]} if stamp else {}

    def _stamp(self, files: PackageFiles, marks: Sequence[str]) -> str:
        opened = [*compress(files.paths, map("1".__eq__, marks[0])), *marks[1:]]
        top = files.place.path and f"{files.place.path}/"
        return files.place.tree.stamp([top + path for path in opened], self._started, files.statuses)


def _key(files: PackageFiles, conclusion: Conclusion) -> str:
    """Of where a copy is, its files' names and its own evidence."""
    tree, folder, name = files.place
    about = (tree.describe(folder), name, conclusion.licence, conclusion.bundled, files.named_by_manifest)
    return digest(f"{about}{'//'.join(files.paths)}".encode("utf-8", "surrogatepass"))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
