"""The stages of a scan, in order."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from licencegate.components import Inventory, binary_inventory, select, take_inventories
from licencegate.dossier import Dossier
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.records import load_records
from licencegate.errors import GateError
from licencegate.files.tree import DiskTree
from licencegate.host import Host
from licencegate.licences.conclusion import texts_of
from licencegate.model import Report
from licencegate.policy.loading import load_policy
from licencegate.policy.rules import Policy
from licencegate.readings import Progress, Readings
from licencegate.reporting import build_report


@dataclass(frozen=True, slots=True)
class Options:
    path: str = "."
    """A repository, or a compiled Go program."""
    policy: str | None = None
    components: Sequence[str] = ()
    python: str | None = None
    cache: bool = True
    workers: int = 1
    progress: Progress | None = None


class Repository(NamedTuple):
    top: Site
    policy: Policy
    readings: Readings
    binary: str | None


def scan(options: Options, host: Host) -> Report:
    return scan_repository(open_repository(options, host), options)


def scan_repository(repository: Repository, options: Options) -> Report:
    inventories, warnings = list_packages(repository, options)
    evidence = gather_evidence(inventories, repository.readings, options.progress)
    report = build_report(
        inventories, evidence, repository.readings, complete=not (options.components or repository.binary)
    )
    return replace(report, warnings=(*warnings, *report.warnings))


def open_repository(options: Options, host: Host) -> Repository:
    """A compiled program is judged by the policy of the working folder."""
    path = os.path.realpath(options.path).replace(os.sep, "/")
    if not os.path.exists(path):
        raise GateError(f"{options.path} does not exist")
    binary = None if os.path.isdir(path) else path
    disk = DiskTree(os.path.realpath(".").replace(os.sep, "/") if binary else path)
    python = options.python and os.path.abspath(options.python)
    top = Site(disk, disk, "", host, load_records(disk), python=python)
    cache = cache_folder(host)
    # A cache inside the repository would be written there, and could be planted by a pull request.
    is_usable = options.cache and (binary or top.inside(os.path.realpath(cache)) is None)
    readings = Readings(cache if is_usable else None, options.workers, options.progress)
    return Repository(top, load_policy(disk, disk.root, options.policy), readings, binary)


def cache_folder(host: Host) -> str:
    return os.path.abspath(os.path.join(host.environ.get("XDG_CACHE_HOME") or host.cache_home, "licencegate"))


def list_packages(repository: Repository, options: Options) -> tuple[list[Inventory], list[str]]:
    if repository.binary:
        return [binary_inventory(repository.top, repository.policy, repository.binary)], []
    inventories, warnings = take_inventories(repository.top, repository.policy, progress=options.progress)
    return select(inventories, options.components), warnings


def gather_evidence(
    inventories: list[Inventory], readings: Readings, progress: Progress | None = None
) -> list[list[list[Dossier]]]:
    """For each component, for each of its packages, a dossier a copy. Every text in them is read."""
    evidence = []
    for one in inventories:
        found = []
        for done, item in enumerate(one.items):
            if progress:
                progress(f"Gathering evidence for {one.name}", done, len(one.items))
            found.append(one.survey.evidence(item))
        evidence.append(found)
    readings.prepare(text for found in evidence for copies in found for copy in copies for text in texts_of(copy))
    return evidence
