"""Deciding what to fetch, and writing `licences.lock`."""

from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.record_writing import render_records
from licencegate.evidence.records import FILE, INSPECTION, Record, Records, load_records, texts_folder
from licencegate.evidence.texts import MOST_COPYRIGHTS, TextFolder, copyrights_in, kept_texts
from licencegate.files.tree import join
from licencegate.files.writing import write_atomically
from licencegate.host import Host
from licencegate.scan.downloads import Downloads, Job, downloading, is_release, record_for
from licencegate.scan.inventories import Inventory
from licencegate.scan.options import Options
from licencegate.scan.repository import Repository, open_repository

_TWINS = "two components take it from places that hold different files; lock it with a checksum"


class FetchResult(NamedTuple):
    summary: str
    notes: list[str]
    failures: list[str]
    differences: tuple[str, ...] = ()


def fetch(options: Options, host: Host, *, everything: bool, texts: bool = False) -> FetchResult:
    repository = open_repository(options, host)
    with downloading(repository, options) as downloads:
        return _Fetch(repository, options, downloads, everything, texts).run()


class _Fetch:
    def __init__(
        self, repository: Repository, options: Options, downloads: Downloads, everything: bool, texts: bool
    ) -> None:
        self._options = options
        self._downloads = downloads
        self._everything = everything
        self._repository = repository
        disk = repository.top.disk
        # From a subfolder, the repository's file is the one to add to, unless the subfolder has its own.
        self._file = FILE if disk.listing().file(FILE) else join(repository.policy.folder, FILE)
        self._records = {record.key: record for record in load_records(disk, ECOSYSTEMS, self._file)}
        self._before = dict(self._records)
        self._texts = TextFolder(disk, texts_folder(self._file))
        # Once texts are kept they stay so, or the next upgrade would leave the notices short.
        self._keeps_texts = texts or any(record.dossier.about.texts is not None for record in self._records.values())
        self._tried: set[Hashable] = set()
        self._failed: list[tuple[Job, str]] = []

    def run(self) -> FetchResult:
        """In rounds, since a package's evidence can show what else is needed."""
        try:
            inventories = self._survey()
            while jobs := self._jobs(inventories):
                self._fetch(jobs)
                inventories = self._survey()
            if not self._options.components and not self._repository.file and not self._failed and self._file == FILE:
                self._prune(inventories)
        except KeyboardInterrupt:
            # A Go module that has arrived becomes a record only in a survey.
            with suppress(GateError):
                if self._tried:
                    self._survey()
            raise
        finally:
            self._write()
        known = Records(self._records.values())
        failures = set()
        for (one, item), why in self._failed:
            record = record_for(known, one, item)
            if record is None:
                failures.add(f"{item.name} {item.version}: {why}")
            elif self._is_stale(record, one, item):
                failures.add(f"{item.name} {item.version}: its entry is kept, but could not be renewed: {why}")
        notes = [
            f"{item.name} cannot be fetched: it is not a pinned release. Install it instead."
            for one in inventories
            for item in (one.items if one.ecosystem in self._downloads.fetchers else ())
            if not is_release(item) and item.scope in one.rules.scopes and not one.survey.is_on_disk(item)
        ]
        fresh = sum(self._before.get(key) != record for key, record in self._records.items())
        summary = f"Recorded {fresh:,}; {self._file} holds {len(self._records):,}."
        summary += f" {len(failures):,} failed." if failures else ""
        return FetchResult(summary, list(dict.fromkeys(notes)), sorted(failures))

    def _survey(self) -> list[Inventory]:
        known = Records(self._records.values())
        inventories = self._downloads.survey(known)
        self._keep(self._downloads.completed(inventories, known))
        return inventories

    def _jobs(self, inventories: list[Inventory]) -> list[Job]:
        known = Records(self._records.values())
        due: dict[Hashable, Job] = {}
        for one, item in self._downloads.releases(inventories):
            record = record_for(known, one, item)
            if record:
                is_due = self._is_stale(record, one, item)
            else:
                is_due = self._everything or not one.survey.is_on_disk(item)
            if is_due and (key := self._downloads.key(one, item)) not in self._tried:
                due.setdefault(key, (one, item))
        due = {key: job for key, job in due.items() if not self._downloads.can_wait(*job)} or due
        self._tried.update(due)
        return list(due.values())

    def _is_stale(self, record: Record, one: Inventory, item: Item) -> bool:
        lacks_texts = self._keeps_texts and kept_texts(record.dossier, self._repository.top.disk) is None
        is_outdated = self._downloads.fetchers[one.ecosystem].is_outdated(record, one.survey, item)
        return record.inspected_as < INSPECTION or lacks_texts or is_outdated

    def _fetch(self, jobs: list[Job]) -> None:
        results: list[tuple[Job, list[Record] | str]] = []
        try:
            self._downloads.run(jobs, results)
        finally:
            # With no checksum, a scan cannot tell two registries' packages apart, so neither is recorded.
            unlocked: dict[tuple[str, ...], set[str]] = {}
            for (_, item), found in results:
                if found and not isinstance(found, str) and not item.checksums:
                    unlocked.setdefault(found[0].key[:3], set()).add(found[0].checksum)
            fetched = []
            for job, found in results:
                if isinstance(found, str):
                    self._failed.append((job, found))
                elif found and not job[1].checksums and len(unlocked[found[0].key[:3]]) > 1:
                    self._failed.append((job, _TWINS))
                else:
                    fetched += found
                    self._drop_replaced(job, found)
            self._keep(fetched)

    def _drop_replaced(self, job: Job, fetched: list[Record]) -> None:
        """An entry that was renewed from another of the release's archives would still be found first."""
        earlier = record_for(self._repository.top.records, *job)
        if fetched and earlier and self._records.get(earlier.key) == earlier:
            del self._records[earlier.key]

    def _keep(self, records: list[Record]) -> None:
        for record, recorded in zip(records, self._downloads.as_recorded(records), strict=True):
            about = self._texts.keep(record.dossier) if self._keeps_texts else record.dossier.about
            # Every holder is kept only for notices, since a large package can have hundreds.
            every = about.copyrights if self._keeps_texts else ()
            about = about._replace(copyrights=every or copyrights_in(record.dossier)[:MOST_COPYRIGHTS])
            self._records[record.key] = recorded._replace(dossier=recorded.dossier._replace(about=about))

    def _prune(self, inventories: list[Inventory]) -> None:
        known = Records(self._records.values())
        jobs = [*self._downloads.releases(inventories), *((one, item) for one in inventories for item in one.items)]
        used = [record for job in jobs if (record := record_for(known, *job))]
        # A bundled dependency is recorded under the checksum of the tarball that it came in, and goes with it.
        bundled = {(release, record.checksum) for record in known for release in record.requires}
        checksums = {r.checksum for r in used if (f"{r.name}@{r.version}", r.checksum) not in bundled}
        self._records = {key: record for key, record in self._records.items() if record.checksum in checksums}

    def _write(self) -> None:
        if self._records != self._before:
            write_atomically(
                self._repository.top.disk.absolute(self._file), render_records(self._records.values()).encode()
            )
            kept = (record.dossier.about.texts or () for record in self._records.values())
            self._texts.remove_all_but({text.file for texts in kept for text in texts})
