"""`fetch --verify`: downloading again what `licences.lock` records, and comparing."""

from collections.abc import Hashable
from contextlib import closing, suppress
from dataclasses import replace

from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import FILE, INSPECTION, Record, Records
from licencegate.files.git import Git, GitTree
from licencegate.files.parsing import load_toml
from licencegate.files.tree import join
from licencegate.host import Host
from licencegate.review.record_differences import demands, difference
from licencegate.scan.downloads import Downloads, Job, downloading, inventories_of, record_for
from licencegate.scan.fetching import FetchResult
from licencegate.scan.inventories import Inventory
from licencegate.scan.options import Options
from licencegate.scan.repository import Repository, open_repository, records_in_force

RecordKey = tuple[str, str, str, str]
Reliance = tuple[Record, Job]
"""An entry, and a package that relies on it."""


def verify(options: Options, host: Host, base: str | None = None) -> FetchResult:
    repository = open_repository(options, host)
    with downloading(repository, options) as downloads:
        return _Verification(repository, options, downloads).run(base)


class _Verification:
    def __init__(self, repository: Repository, options: Options, downloads: Downloads) -> None:
        self._repository = repository
        self._options = options
        self._downloads = downloads
        self._records = repository.top.records
        self._earlier = Records()
        self._differences: dict[RecordKey, str] = {}
        self._failures: dict[RecordKey, str] = {}
        self._notes: set[str] = set()
        self._verified: set[RecordKey] = set()

    def run(self, base: str | None) -> FetchResult:
        inventories = self._downloads.survey(self._records)
        claims = self._claims(inventories, self._records)
        used = {record.key for record, _ in claims.values()}
        settled = self._read_base(base) if base else set()
        changed = {record.key for record in self._records if _same_in(self._earlier, record) != record}
        removed = {record.key for record in self._earlier if not _same_in(self._records, record)}
        # A bundled dependency's entry has the checksum of the tarball that it came in, and is checked with it.
        touched = {key[3] for key in changed | removed}
        self._check([claim for key, claim in claims.items() if key not in settled or claim[0].checksum in touched])
        self._check_the_unverifiable(inventories, changed - used - self._verified)
        self._check_the_removed(inventories)

        differences, failures = (
            [f"{name} {version}: {text}" for (_, name, version, _), text in sorted(found.items())]
            for found in (self._differences, self._failures)
        )
        summary = f"Verified {len(self._verified - self._differences.keys() - self._failures.keys()):,} in {FILE}."
        summary += f" {len(differences):,} differed." if differences else ""
        summary += f" {len(failures):,} could not be downloaded." if failures else ""
        return FetchResult(summary, sorted(self._notes), failures, tuple(differences))

    def _claims(self, inventories: list[Inventory], records: Records) -> dict[Hashable, Reliance]:
        found: dict[Hashable, Reliance] = {}
        for one, item in self._downloads.releases(inventories):
            # Each of a package's checksums can have an entry. With none, the first entry is the one in use.
            for checksums in [[checksum] for checksum in item.checksums] or [[]]:
                if record := records.find(one.ecosystem, item.name, item.version, checksums):
                    source = None if checksums else self._downloads.key(one, item)
                    found.setdefault((record.key, source), (record, (one, item)))
        return found

    def _read_base(self, base: str) -> set[Hashable]:
        """The claims that the base relied on too. An entry that lay unused there has never been verified."""
        repository = self._repository
        tree = GitTree(Git(repository.top.disk.root, repository.top.host.environ), base)
        # If the base's files cannot be read, every entry is verified.
        with closing(tree), suppress(GateError):
            self._earlier = records_in_force(tree, repository.policy)
            top = replace(repository.top, tree=tree, records=self._earlier, shared={})
            return set(self._claims(inventories_of(repository._replace(top=top), self._options), self._earlier))
        return set()

    def _check(self, claims: list[Reliance]) -> None:
        """A tarball that bundles others goes before them, so that their names are not looked up in a registry."""
        may_be_bundled = self._downloads.can_wait
        self._download([claim for claim in claims if claim[0].requires or not may_be_bundled(*claim[1])])
        late = (claim for claim in claims if not claim[0].requires and may_be_bundled(*claim[1]))
        self._download([claim for claim in late if self._is_open(claim[0])])
        if claims:
            completed = self._downloads.completed(self._downloads.survey(self._records), self._records)
            self._compare(list({record.key: record for record in completed}.values()))
        for record, _ in claims:
            if self._is_open(record):
                self._differences.setdefault(record.key, "its checksum is not that of what its source serves")

    def _is_open(self, record: Record) -> bool:
        """Neither compared yet, nor from an archive that could not be downloaded."""
        return record.key not in self._verified and all(key[3] != record.checksum for key in self._failures)

    def _download(self, claims: list[Reliance]) -> None:
        """With no locked checksum, a package is downloaded as `fetch` would, and only then by its entry's checksum."""
        again = []
        for (record, job), found in zip(claims, self._run(claims, only_locked=True), strict=True):
            if isinstance(found, str):
                self._failures[record.key] = found
            elif found and record.key not in {one.key for one in found}:
                again.append((record, job))
            else:
                self._compare(found)
        for (record, _), found in zip(again, self._run(again, only_locked=False), strict=True):
            if isinstance(found, str):
                self._differences[record.key] = "its checksum is not that of what its source serves"
            else:
                self._compare(found)

    def _run(self, claims: list[Reliance], *, only_locked: bool) -> list[list[Record] | str]:
        jobs = [
            (one, item if only_locked and not item.checksums else _narrowed(item, record.checksum))
            for record, (one, item) in claims
        ]
        results: list[tuple[Job, list[Record] | str]] = []
        self._downloads.run(jobs, results)
        return [found for _, found in results]

    def _compare(self, fetched: list[Record]) -> None:
        for fresh in self._downloads.as_recorded(fetched):
            self._verified.add(fresh.key)
            claimed = _same_in(self._records, fresh)
            if claimed is None:
                self._differences[fresh.key] = "what was downloaded has no entry"
            elif found := difference(claimed, fresh) or self._lost_inspection(claimed, fresh):
                self._differences[fresh.key] = found

    def _lost_inspection(self, claimed: Record, fresh: Record) -> str | None:
        """An earlier release inspected less, or not at all. An entry that only pretends to be its could hide things."""
        if claimed.inspected_as >= INSPECTION:
            return None
        before = _same_in(self._earlier, claimed)
        if claimed.inspected_as < max(before.inspected_as if before else 0, any(claimed.dossier.about)):
            return "`inspected` has been removed from its entry, or lowered"
        if claimed.shipped is not None:
            lacking = ", ".join(sorted({family for _, family in demands(fresh) - demands(claimed)}))
            return lacking and f"its entry is an earlier release's, and lacks {lacking} code; run: licencegate fetch"
        has_more = fresh.shipped or any(one.recorded and one.recorded.unexplained for one in fresh.dossier.documents)
        if has_more and (self._is_past_version_1() or any(one.shipped is not None for one in self._earlier)):
            return "its entry is not inspected, and lacks what inspection finds"
        self._notes.add("Entries of version 1 do not record what a package ships; run: licencegate fetch")
        return None

    def _is_past_version_1(self) -> bool:
        files = {FILE, join(self._repository.policy.folder, FILE)}
        contents = ((self._repository.top.disk.read(file), file) for file in files)
        return any(load_toml(content, file)["version"] != 1 for content, file in contents if content)

    def _check_the_unverifiable(self, inventories: list[Inventory], unchecked: set[RecordKey]) -> None:
        """An entry can be used with no download to hold it to: by a git dependency, or for a first-party name."""
        for one in inventories if unchecked else ():
            reported = {key for item in one.items for key in item.entries}
            for key, entry in one.survey.graph.items():
                checksums = {found.checksum for found in entry.archives if found.checksum}
                record = self._records.find(one.ecosystem, entry.name, entry.version, checksums)
                may_be_elsewhere = self._options.components and key not in reported
                if record and record.key in unchecked and entry.folder is None and not may_be_elsewhere:
                    self._differences[record.key] = "its entry cannot be verified, since fetch would not download it"
        if unused := unchecked - self._differences.keys():
            self._notes.add(f"Not verified, since nothing here uses them: {len(unused):,}.")

    def _check_the_removed(self, inventories: list[Inventory]) -> None:
        """Without its entry, a package for another platform would be skipped."""
        for one, item in self._downloads.releases(inventories):
            before = record_for(self._earlier, one, item)
            if before and not record_for(self._records, one, item) and not one.survey.is_on_disk(item):
                self._differences[before.key] = "its entry has been removed, and the package has not"


def _same_in(records: Records, record: Record) -> Record | None:
    return records.find(*record.key[:3], [record.checksum])


def _narrowed(item: Item, checksum: str) -> Item:
    """The package with only the archive that an entry was recorded from, which may be another platform's."""
    is_locked = bool(item.checksums)
    entries = {}
    for key, entry in item.entries.items():
        if is_locked:
            archives = [found for found in entry.archives if found.checksum == checksum]
        else:
            archives = [found._replace(checksum=checksum) for found in entry.archives] or [PinnedFile(None, checksum)]
        if archives:
            entries[key] = replace(entry, archives=archives)
    return replace(item, entries=entries, scope=item.scopes[next(iter(entries))])
