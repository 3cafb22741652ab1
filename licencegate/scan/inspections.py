"""Inspecting what packages ship: once for each state of a package's files, or if it is costly, for each content."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import compress, starmap
from typing import Any

from licencegate.errors import GateError
from licencegate.evidence.listing import PackageFiles
from licencegate.files import watching
from licencegate.files.tree import Opened
from licencegate.licences.conclusion import Conclusion, conclude
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Dossier, Inspection
from licencegate.licences.expression import Expression
from licencegate.model import Bundled, Evidence, Unexplained
from licencegate.scan.cache import Store, digest
from licencegate.scan.workers import in_parallel

_FILES_WORTH_A_WORKER = 500
_FIRST = 2
_LEAST_EFFORT = 300
_EFFORT_A_FILE = 2
"""With less, hashing a package's files would cost as much as inspecting them."""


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
        marks, stamps, content, result = self.store.entries.get(key, ((), (), "", ()))
        # After a fresh install the first stamp already shows that nothing holds.
        if stamps and all(map(str.__eq__, stamps, self._stamps(files, marks))):
            return _restored(result), {}
        files.statuses = {} if key else None
        if content and content == _content_digest(files, marks):
            found = _restored(result)
        else:
            found = inspect_copy(dossier, self._reading_of, conclusion)
            marks, result = _marks(files), _stored(found)
            is_costly = key and files.effort >= max(_LEAST_EFFORT, _EFFORT_A_FILE * len(files.opened))
            content = _content_digest(files, marks) if is_costly else ""
        stamps = list(self._stamps(files, marks)) if key else [""]
        files.statuses = None
        return found, {key: [marks, stamps, content, result]} if all(stamps) else {}

    def _stamps(self, files: PackageFiles, marks: Sequence[str]) -> Iterator[str]:
        top = files.place.path and f"{files.place.path}/"
        opened = [top + path for path in _opened(files, marks)]
        for paths in (opened[:_FIRST], opened[_FIRST:]) if len(opened) >= 2 * _FIRST else (opened,):
            yield files.place.tree.stamp(paths, self._started, files.statuses)


def _marks(files: PackageFiles) -> list[str]:
    """A digit for each listed file, which says if it was opened, and then the names of any others that were."""
    opened = files.opened
    return ["".join(["1" if path in opened else "0" for path in files.in_order]), *opened.difference(files.paths)]


def _opened(files: PackageFiles, marks: Sequence[str]) -> list[str]:
    return [*compress(files.in_order, map("1".__eq__, marks[0])), *marks[1:]]


def _content_digest(files: PackageFiles, marks: Sequence[str]) -> str:
    """It holds for a fresh install too. Empty if a file cannot be read."""
    paths, hashed = _opened(files, marks), hashlib.sha256()
    with suppress(GateError), watching.watching():
        for path, small in zip(paths, files.small(paths), strict=True):
            file = files.open(path) if small is None else Opened.of(small)
            hashed.update(b"%d:" % (file.size if file else -1))
            with closing(file or Opened.of(b"")) as content:
                for piece in content.pieces():
                    hashed.update(piece)
        files.place.tree.release()
        return hashed.hexdigest()[:32]
    return ""


def _stored(found: Inspection) -> list[Any]:
    records = found.bundled, found.set_aside, found.unexplained
    return [found.unidentified, *([list(vars(record).values()) for record in some] for some in records)]


def _restored(result: Sequence[Any]) -> Inspection:
    unidentified, bundled, set_aside, unexplained = _tuples(result)
    return Inspection(
        tuple(starmap(Bundled, bundled)),
        unidentified,
        tuple(starmap(Evidence, set_aside)),
        tuple(starmap(Unexplained, unexplained)),
    )


def _key(files: PackageFiles, conclusion: Conclusion) -> str:
    """Of where a copy is, its files' names and its own evidence."""
    tree, folder, name = files.place
    about = (tree.describe(folder), name, conclusion.licence, conclusion.bundled, files.named_by_manifest)
    return digest(f"{about}{'//'.join(files.in_order)}".encode("utf-8", "surrogatepass"))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
