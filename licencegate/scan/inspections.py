"""Inspecting what packages ship: once for each state of a package's files, on every core."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

from licencegate.evidence.shipped.selection import worth_reading
from licencegate.files import watching
from licencegate.files.contents import Contents
from licencegate.files.tree import join
from licencegate.licences.conclusion import Conclusion, conclude
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Dossier
from licencegate.model import Bundled, Inspection
from licencegate.scan.cache import Store, digest
from licencegate.scan.workers import in_parallel

_FILES_WORTH_A_WORKER = 2000


class _State(NamedTuple):
    """A copy of a package as the cache knows it."""

    key: str
    """Of where it is, its files' names and its paperwork."""
    selection: str
    """A 1 for each file that is worth reading. It is kept, since working it out takes as long as the stamp."""
    stamp: str


def inspect_copy(dossier: Dossier, reading_of: ReadingOf, conclusion: Conclusion | None = None) -> Inspection:
    from licencegate.evidence.shipped.inspection import inspect

    assert dossier.contents
    conclusion = conclusion or conclude([dossier], reading_of)
    try:
        # The files that it reads are noted together, when they are stamped.
        with watching.watching():
            return inspect(dossier.contents, conclusion.bundled, conclusion.licence, reading_of)
    finally:
        dossier.contents.place.tree.release()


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

    def _of(self, copies: Sequence[tuple[Dossier, Conclusion]]) -> list[Inspection]:
        states = [self._state(dossier.contents, conclusion) for dossier, conclusion in copies]
        found = {at: inspection for at, state in enumerate(states) if (inspection := self._stored(state))}
        sizes = {at: len(d.contents.paths) for at, (d, _) in enumerate(copies) if at not in found and d.contents}
        due = sorted(sizes, key=lambda at: -sizes[at])
        workers = min(self._workers, sum(sizes.values()) // _FILES_WORTH_A_WORKER)
        fresh = in_parallel(lambda at: inspect_copy(copies[at][0], self._reading_of, copies[at][1]), due, workers)
        for at, inspection in zip(due, fresh, strict=True):
            found[at] = inspection
            if state := states[at]:
                result = [list(map(astuple, inspection.bundled)), *inspection[1:]]
                self.store.new[state.key] = [state.selection, state.stamp, result]
        return [found[at] for at in range(len(copies))]

    def _stored(self, state: _State | None) -> Inspection | None:
        entry = state and self.store.entries.get(state.key)
        return _restored(entry[2]) if state and entry and entry[1] == state.stamp else None

    def _state(self, contents: Contents | None, conclusion: Conclusion) -> _State | None:
        if contents is None or not self.store.is_kept:
            return None
        tree, folder, name = contents.place
        about = (tree.describe(folder), name, conclusion.licence, conclusion.bundled)
        key = digest(f"{about}{'//'.join(contents.paths)}".encode("utf-8", "surrogatepass"))
        selection = self.store.entries[key][0] if key in self.store.entries else _selection(contents)
        files = [join(folder, path) for path, mark in zip(contents.paths, selection, strict=True) if mark == "1"]
        stamp = tree.stamp(files, self._started)
        return _State(key, selection, stamp) if stamp else None


def _selection(contents: Contents) -> str:
    wanted = set(worth_reading(contents.paths, contents.compiled))
    return "".join("1" if path in wanted else "0" for path in contents.paths)


def _restored(stored: Sequence[Sequence[Any]]) -> Inspection:
    return Inspection(tuple(Bundled(*_tuples(fields)) for fields in stored[0]), *_tuples(list(stored[1:])))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
