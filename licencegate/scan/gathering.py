"""What is known of each package before any policy judges it. A second policy is handed what the first one gathered."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from licencegate import limits
from licencegate.ecosystems.interface import Survey
from licencegate.ecosystems.walk import Item
from licencegate.evidence.records import CITED
from licencegate.files.tree import too_large
from licencegate.licences.conclusion import Conclusion, conclude, texts_of
from licencegate.licences.dossier import Dossier, Inspection
from licencegate.scan.inventories import Inventory
from licencegate.scan.options import Options
from licencegate.scan.repository import Repository
from licencegate.scan.workers import in_parallel


class Facts(NamedTuple):
    """All that a verdict needs. The package's texts and files stay in the process that read them."""

    reviewed: tuple[str, ...]
    """The policy's `reviewed` that `conclusion` rests on."""
    conclusion: Conclusion | None
    """None if there is no evidence here."""
    inspected: Sequence[Inspection] | None
    """None until a policy judges the package's scope."""
    tops: list[str]
    """What the sources of each copy's findings begin with."""
    url: str | None
    recorded: bool
    outdated: bool
    text_bytes: int


class Gatherer:
    """Each package is read, concluded and inspected in one go, so that the cores share all of that work."""

    def __init__(self, repository: Repository, options: Options) -> None:
        self._readings = repository.readings
        self._inspections = repository.inspector(options.workers)
        self._options = options
        self.stores = repository.readings.store, repository.inspections
        self._survey: Survey | None = None
        self._known: dict[Hashable, Facts] = {}
        self._bytes_read = 0

    def facts(self, one: Inventory) -> list[Facts]:
        """For each of its items."""
        if one.survey is not self._survey:
            self._survey, self._known, self._bytes_read = one.survey, {}, 0
        # Build tools have the longest licence files, and one that came last would leave the other cores idle.
        due = [item for item in one.items if self._is_due(one, item)]
        due.sort(key=lambda item: _is_judged(one, item))
        before, progress = self._bytes_read, self._options.progress

        def gather(item: Item) -> tuple[Facts, list[dict[str, Any]]]:
            return self._gather(one, item), [store.take_new() for store in self.stores]

        workers = min(self._options.workers, math.isqrt(len(due)))
        done = in_parallel(gather, due, workers, progress and (lambda n: progress("Reading packages", n, len(due))))
        for item, (facts, added) in zip(due, done, strict=True):
            self._known[_key(item)] = facts
            for store, new in zip(self.stores, added, strict=True):
                store.new |= new
        self._bytes_read = before
        self._count(one, sum(facts.text_bytes for facts, _ in done))
        return [self._known[_key(item)] for item in one.items]

    def _is_due(self, one: Inventory, item: Item) -> bool:
        known = self._known.get(_key(item))
        return not known or known.reviewed != one.rules.reviewed or (known.inspected is None and _is_judged(one, item))

    def _gather(self, one: Inventory, item: Item) -> Facts:
        copies, known = _evidence(one, item), self._known.get(_key(item))
        size = 0 if known else sum(len(document.content) for copy in copies for document in copy.documents)
        self._count(one, size)
        self._readings.forget_texts()
        self._readings.prepare(text for copy in copies for text in texts_of(copy))
        conclusion = conclude(copies, self._readings, one.rules.reviewed) if copies else None
        inspected = known.inspected if known and known.conclusion == conclusion else None
        if inspected is None and _is_judged(one, item):
            inspected = self._inspections.of_package(copies, conclusion)
        return Facts(
            one.rules.reviewed,
            conclusion,
            inspected,
            [f"{copy.contents.place.name}/" if copy.contents else CITED for copy in copies],
            copies[0].about.url if copies else None,
            any(copy.recorded for copy in copies),
            any(copy.outdated for copy in copies),
            size,
        )

    def _count(self, one: Inventory, text_bytes: int) -> None:
        self._bytes_read += text_bytes
        if self._bytes_read > limits.COMPONENT_LICENCE_BYTES:
            raise too_large(f"the licence text in the component {one.name}", limits.COMPONENT_LICENCE_BYTES)


def _evidence(one: Inventory, item: Item) -> list[Dossier]:
    """What a package bundles is looked into only if it is judged."""
    if _is_judged(one, item):
        return one.survey.evidence(item)
    return [
        copy._replace(documents=tuple(found for found in copy.documents if found.role not in ("bundled", "notice")))
        for copy in one.survey.own_evidence(item)
    ]


def _key(item: Item) -> Hashable:
    """Which of a package's files count can depend on the entries that a component reaches."""
    return item.here, *item.scopes.items()


def _is_judged(one: Inventory, item: Item) -> bool:
    return item.scope in one.rules.scopes
