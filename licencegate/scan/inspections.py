"""Inspecting what packages ship: once for each content of a package's files."""

from collections.abc import Iterator, Sequence
from itertools import compress, starmap
from typing import Any

from licencegate.evidence.listing import PackageFiles
from licencegate.files import watching
from licencegate.files.tracing import Spans, Traced, read_again
from licencegate.files.tree import Place, Statuses
from licencegate.licences.conclusion import Conclusion, conclude
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Dossier, Inspection
from licencegate.licences.expression import Expression
from licencegate.model import Bundled, Evidence, Unexplained
from licencegate.scan.cache import Store, digest
from licencegate.scan.workers import in_parallel

_FILES_WORTH_A_WORKER = 500
_FIRST = 2
"""Files that have a stamp of their own. After a fresh install, that already shows that the other does not hold."""


def inspect_copy(dossier: Dossier, reading_of: ReadingOf, conclusion: Conclusion | None = None) -> Inspection:
    from licencegate.evidence.shipped.inspection import inspect

    files = dossier.contents
    assert isinstance(files, PackageFiles)
    conclusion = conclusion or conclude([dossier], reading_of)
    try:
        # The files that it reads are noted together, when they are stamped.
        with watching.watching():
            return inspect(files, conclusion.bundled, _sources(dossier), conclusion.licence, reading_of)
    finally:
        files.place.tree.release()


def _sources(dossier: Dossier) -> list[str]:
    return [*(found.source for found in dossier.documents), *(found.source for found in dossier.declarations)]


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
        if not self.store.is_kept:
            return inspect_copy(dossier, self._reading_of, conclusion), {}
        key, place = _key(files, _sources(dossier), conclusion), files.place
        stamps, seed, content, marks, spans, result = self.store.entries.get(key, ((), 0, "", "", {}, ()))
        small = list(compress(files.in_order, bytes.fromhex(marks)))
        if stamps and all(map(str.__eq__, stamps, self._stamps(place, small, spans))):
            return _restored(result), {}
        if content and content == (trace := read_again(place, seed, small, spans)).digest():
            found = _restored(result)
        else:
            trace = Traced(place)
            found = inspect_copy(dossier._replace(contents=files.moved_to(trace)), self._reading_of, conclusion)
            marks, result = bytes(map(set(trace.small).__contains__, files.in_order)).hex(), _stored(found)
        stamps = list(self._stamps(place, trace.small, trace.spans, trace.statuses))
        return found, {key: [stamps, trace.seed, trace.digest(), marks, trace.spans, result]} if all(stamps) else {}

    def _stamps(self, place: Place, small: list[str], spans: Spans, statuses: Statuses | None = None) -> Iterator[str]:
        names, known = [*small, *sorted(spans.keys() - small)] if spans else small, statuses or []
        for some in (slice(_FIRST), slice(_FIRST, None)) if len(names) >= 2 * _FIRST else (slice(None),):
            yield place.tree.stamp(place.path, names[some], self._started, known[some])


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


def _key(files: PackageFiles, sources: list[str], conclusion: Conclusion) -> str:
    """Of where a copy is, its files' names and its own evidence."""
    tree, folder, name = files.place
    about = (tree.describe(folder), name, conclusion.licence, conclusion.bundled, sources, files.premises())
    return digest(f"{about}{'//'.join(files.in_order)}".encode("utf-8", "surrogatepass"))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
