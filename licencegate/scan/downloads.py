"""Downloading packages in parallel, and making records of them. `fetch` and `fetch --verify` share it."""

import os
import tempfile
import threading
from collections.abc import Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import replace

from licencegate.ecosystems.agreement import Flags
from licencegate.ecosystems.fetcher import Fetcher
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import Record, Records
from licencegate.files.download import THREADS, Downloader
from licencegate.licences.conclusion import conclude, texts_of
from licencegate.licences.declarations import meaning, pasted_text
from licencegate.licences.dossier import Document, Dossier, Finding, Inspection, Reading
from licencegate.licences.expression import all_of, parse
from licencegate.scan.components import each_component
from licencegate.scan.inspections import inspect_copy
from licencegate.scan.inventories import Inventory
from licencegate.scan.options import Options
from licencegate.scan.readings import Readings
from licencegate.scan.repository import Repository

Job = tuple[Inventory, Item]


class Downloads:
    def __init__(self, repository: Repository, options: Options, scratch: str) -> None:
        self._repository = repository
        self._options = options
        self._scratch = scratch
        self._downloader = Downloader(repository.top.host)
        self._reading = threading.Lock()
        """Downloads run on threads, and the cache of readings is not made for that."""
        self.fetchers: dict[str, Fetcher] = {
            name: fetcher(self._downloader, self._inspect, Flags(options.registries))
            for name, one in ECOSYSTEMS.items()
            if (fetcher := one.fetcher())
        }

    def survey(self, records: Records) -> list[Inventory]:
        """What the policy discovers and what the floor does, with these records and the downloads so far."""
        folder = os.path.join(self._scratch, "downloads")
        top = replace(self._repository.top, records=records, downloads=folder, shared={})
        return inventories_of(self._repository._replace(top=top), self._options)

    def completed(self, inventories: list[Inventory], records: Records) -> list[Record]:
        """The records that can be made only from a survey with the downloads in place."""
        found = (
            self.fetchers[one.ecosystem].complete(one.survey, item, record_for(records, one, item))
            for one, item in self.releases(inventories)
        )
        return [record for record in found if record]

    def releases(self, inventories: list[Inventory]) -> list[Job]:
        """The packages that can be downloaded."""
        return [
            (one, item)
            for one in inventories
            if one.ecosystem in self.fetchers
            for item in self.fetchers[one.ecosystem].downloads(one.survey, one.items)
            if is_release(item)
        ]

    def can_wait(self, one: Inventory, item: Item) -> bool:
        return self.fetchers[one.ecosystem].can_wait(item)

    def key(self, one: Inventory, item: Item) -> tuple[Hashable, ...]:
        """Equal for two jobs that download the same thing. With no checksum, their registries must match too."""
        identity = frozenset(item.checksums) or self.fetchers[one.ecosystem].source(one.survey.site, item)
        return one.ecosystem, item.name, item.version, identity

    def run(self, jobs: list[Job], results: list[tuple[Job, list[Record] | str]]) -> None:
        """Adds each job's records, or why it failed. After an interruption, `results` has all that had finished."""
        pool = ThreadPoolExecutor(THREADS)
        futures: dict[Future[list[Record] | str], Job] = {}
        try:
            for job in jobs:
                futures[pool.submit(self._one, *job)] = job
            for done, _ in enumerate(as_completed(futures), 1):
                if self._options.progress:
                    self._options.progress("Fetching", done, len(jobs))
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            self._downloader.stop()
            raise
        finally:
            results += [(job, one.result()) for one, job in futures.items() if one.done() and not one.cancelled()]
        pool.shutdown()

    def _one(self, one: Inventory, item: Item) -> list[Record] | str:
        try:
            with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as scratch:
                return self.fetchers[one.ecosystem].fetch(one.survey.site, item, scratch)
        except GateError as error:
            return str(error)
        except (OSError, ValueError) as error:
            # The error's own message may quote an address.
            return getattr(error, "strerror", None) or "its address or its archive is malformed"

    def _inspect(self, dossier: Dossier) -> Inspection:
        with self._reading:
            return inspect_copy(dossier, self._repository.readings)

    def as_recorded(self, records: list[Record]) -> list[Record]:
        """In the form that `licences.lock` holds them."""
        readings = self._repository.readings
        with self._reading:
            readings.prepare(text for record in records for text in texts_of(record.dossier))
            readings.store.save(readings.store.take_new())
            return [
                record._replace(
                    dossier=_as_read(record.dossier, readings),
                    shipped=record.shipped and {folder: one for folder, one in record.shipped.items() if any(one)},
                )
                for record in records
            ]


@contextmanager
def downloading(repository: Repository, options: Options) -> Iterator[Downloads]:
    with tempfile.TemporaryDirectory(prefix="licencegate-", ignore_cleanup_errors=True) as scratch:
        yield Downloads(repository, options, scratch)


def inventories_of(repository: Repository, options: Options) -> list[Inventory]:
    return [one for found in each_component(repository, options, lambda one: one) for one in found.results]


def is_release(item: Item) -> bool:
    return item.version is not None and not any(entry.unpublished for entry in item.entries.values())


def record_for(known: Records, one: Inventory, item: Item) -> Record | None:
    return known.find(one.ecosystem, item.name, item.version, item.checksums)


def _as_read(dossier: Dossier, readings: Readings) -> Dossier:
    """The dossier as it is stored, with readings for texts. A licence pasted into metadata becomes its name."""
    declarations = []
    documents = [document._replace(content=b"", recorded=readings(document.content)) for document in dossier.documents]
    for declaration in dossier.declarations:
        if pasted_text(declaration):
            declaration = declaration._replace(value=str(meaning(declaration, readings) or "UNKNOWN"))
            inside = [found for found in conclude([dossier], readings).bundled if found.source == declaration.source]
            findings = tuple(Finding(found.licence, "text", 0, 0, component=found.component) for found in inside)
            if findings:
                licence = all_of(parse(found.licence) for found in inside)
                documents.append(Document("bundled", declaration.source, b"", Reading(str(licence), findings)))
        declarations.append(declaration)
    return dossier._replace(declarations=tuple(declarations), documents=tuple(documents), contents=None)
