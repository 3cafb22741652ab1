"""Inspecting what packages ship: once for each state of a package's files, on every core."""

from collections.abc import Sequence
from dataclasses import astuple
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
        order = sorted(range(len(files)), key=lambda at: -len(files[at].paths))
        workers = min(self._workers, sum(len(one.paths) for one in files) // _FILES_WORTH_A_WORKER)
        done = in_parallel(lambda at: self._stored_or_fresh(keys[at], files[at], *copies[at]), order, workers)
        self.store.new |= {keys[at]: entry for at, (_, entry) in zip(order, done, strict=True) if entry}
        found = dict(zip(order, done, strict=True))
        return [found[at][0] for at in range(len(copies))]

    def _stored_or_fresh(
        self, key: str, files: PackageFiles, dossier: Dossier, conclusion: Conclusion
    ) -> tuple[Inspection, list[Any] | None]:
        """With what to store, if that is new."""
        old_marks, old_stamp, result = self.store.entries.get(key, (None, None, None))
        stamp = self._stamp(files, old_marks) if old_marks else ""
        if stamp == old_stamp:
            entries = tuple(Bundled(*_tuples(fields)) for fields in result[0])
            return Inspection(entries, tuple(result[1]), tuple(Evidence(*fields) for fields in result[2])), None
        found = inspect_copy(dossier, self._reading_of, conclusion)
        # A digit for each listed file, and then the names of any others.
        opened = files.opened
        marks = ["".join("1" if path in opened else "0" for path in files.paths), *opened.difference(files.paths)]
        if key and marks != old_marks:
            stamp = self._stamp(files, marks)
        result = [list(map(astuple, found.bundled)), found.unidentified, list(map(astuple, found.set_aside))]
        return found, [marks, stamp, result] if stamp else None

    def _stamp(self, files: PackageFiles, marks: Sequence[str]) -> str:
        opened = [*(path for path, mark in zip(files.paths, marks[0], strict=True) if mark == "1"), *marks[1:]]
        top = files.place.path and f"{files.place.path}/"
        return files.place.tree.stamp([top + path for path in opened], self._started)


def _key(files: PackageFiles, conclusion: Conclusion) -> str:
    """Of where a copy is, its files' names and its own evidence."""
    tree, folder, name = files.place
    about = (tree.describe(folder), name, conclusion.licence, conclusion.bundled, files.named_by_manifest)
    return digest(f"{about}{'//'.join(files.paths)}".encode("utf-8", "surrogatepass"))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
