"""Scanning a change and its base."""

import os
from contextlib import closing
from dataclasses import replace

from licencegate.ecosystems.records import Records, load_records
from licencegate.errors import GateError
from licencegate.files.git import GitTree
from licencegate.files.tree import DiskTree
from licencegate.host import Host
from licencegate.model import Report
from licencegate.policy.loading import load_policy
from licencegate.policy.settings import settings_of
from licencegate.reports.json_report import load_report
from licencegate.review.changes import GateChange, Review, compare
from licencegate.review.gate_changes import policy_changes, record_changes
from licencegate.scan import Options, Repository, open_repository, scan_repository


def review(options: Options, host: Host, base: str) -> Review:
    repository = open_repository(options, host)
    warnings: list[str] = []
    gate_changes: list[GateChange] = []
    if os.path.isfile(base):
        before = load_report(DiskTree("").read(os.path.abspath(base)) or b"", base)
        after = scan_repository(repository, options)
        if not before.policy:
            warnings.append(f"{base} does not record its policy, so a change to the policy is not shown")
    else:
        with closing(GitTree(repository.top.disk.root, base, host.environ)) as tree:
            after = scan_repository(repository, options)
            before, gate_changes = _scan_revision(repository, options, tree, warnings)
        after = _without_strays(after, warnings)
    if options.components:
        kept = {(component.path, component.ecosystem) for component in after.components}
        before = replace(before, components=tuple(c for c in before.components if (c.path, c.ecosystem) in kept))
    if before.policy:
        gate_changes = [*policy_changes(before.policy, after.policy), *gate_changes]
    changes = compare(before, after)
    old_problems = len(after.failures) - sum(change.new_problem for change in changes)
    labels = tuple(f"{c.package.label} in {c.component.name} " for c in changes if c.kind != "removed")
    warnings += [warning for warning in after.warnings if warning.startswith(labels) or warning not in before.warnings]
    gate_changes.sort(key=lambda change: not change.loosens)
    return Review(base, tuple(changes), tuple(gate_changes), old_problems, tuple(warnings), after.folder)


def _scan_revision(
    head: Repository, options: Options, tree: GitTree, warnings: list[str]
) -> tuple[Report, list[GateChange]]:
    try:
        is_there = not head.policy.file or not options.policy or tree.read(head.policy.file) is not None
        policy = load_policy(tree, head.top.disk.root, options.policy if is_there else "default")
        records = load_records(tree)
    except GateError as error:
        warnings.append(f"the base's policy and records were not used: {error}")
        policy, records = head.policy, Records()
    # A team that brings in its first policy is held to it only in what the change adds.
    judged_by = policy if policy.file else head.policy
    top = replace(head.top, tree=tree, records=Records([*head.top.records, *records]))
    try:
        report = scan_repository(head._replace(top=top, policy=judged_by), replace(options, components=()))
    except GateError as error:
        raise GateError(f"in the base: {error}") from error
    return replace(report, policy=settings_of(policy)), list(record_changes(records, head.top.records))


def _without_strays(report: Report, warnings: list[str]) -> Report:
    """Git does not know what was installed by hand, nor when."""
    if strays := [package.label for package in report.failures if package.stray]:
        warnings.append(f"not part of the change, and failing: {', '.join(strays)} (installed, and in no lockfile)")
    components = (replace(c, packages=tuple(p for p in c.packages if not p.stray)) for c in report.components)
    return replace(report, components=tuple(components))
