"""The stages of a scan, in order."""

import os
from dataclasses import replace
from functools import reduce
from typing import Any

from licencegate.files.tree import leads_out, resolve
from licencegate.model import Report
from licencegate.policy.borrowing import refused_exceptions, uncounted
from licencegate.scan.components import each_component
from licencegate.scan.floor import held_to_floor, with_problems_of
from licencegate.scan.gathering import Gatherer
from licencegate.scan.inventories import Found, Inventory
from licencegate.scan.options import Options
from licencegate.scan.repository import Repository
from licencegate.scan.verdicts import Judged, assemble, judge_component
from licencegate.scan.warnings import deleted_warnings, package_warnings


def scan_repository(repository: Repository, options: Options) -> Report:
    policy, floor, today = repository.policy, repository.floor, repository.top.host.today
    own, *by_floor = _judged(repository, options)
    report = assemble(own, today, complete=not (options.components or repository.file or policy.prefix))
    if floor:
        first, *more = (assemble(found, today, complete=False) for found in by_floor)
        name, refused = floor.file or options.floor or "", refused_exceptions(floor, policy)
        report = held_to_floor(report, reduce(with_problems_of, more, first), name, refused)
        warnings = tuple(dict.fromkeys((*report.warnings, *uncounted(floor, policy))))
        report = replace(report, warnings=warnings, floor=repository.policies[1].settings())
    folder = resolve("", os.path.relpath(repository.top.disk.root))
    return replace(
        report,
        warnings=(*package_warnings(report.components), *report.warnings),
        policy=policy.settings(),
        dockerfiles=tuple(own.dockerfiles),
        narrowed_by=tuple(f"--component {name}" for name in options.components),
        folder="" if leads_out(folder) else folder,
    )


def _judged(repository: Repository, options: Options) -> list[Found[Judged]]:
    readings = repository.readings
    gatherer = Gatherer(repository, options)
    stores = gatherer.stores

    def judge(one: Inventory) -> tuple[Judged, list[dict[str, Any]]]:
        """A worker hands back what it added to the caches, since only this process saves them."""
        return judge_component(one, gatherer.facts(one), readings, options), [store.take_new() for store in stores]

    found = each_component(repository, options, judge, options.workers)
    for at, store in enumerate(stores):
        results = [result for one in found for result in (*one.results, *(gone for gone, _ in one.deleted))]
        delivered = {key: value for _, new in results for key, value in new[at].items()}
        store.save(delivered | store.take_new())
    return [
        Found([judged for judged, _ in one.results], [*one.warnings, *deleted], one.unread, one.dockerfiles)
        for one in found
        for deleted in [deleted_warnings((judged.component, layer) for (judged, _), layer in one.deleted)]
    ]
