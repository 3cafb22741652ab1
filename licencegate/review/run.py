"""Scanning a change and its base."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from licencegate.ecosystems.discovery import Discovery, is_project
from licencegate.ecosystems.registry import ecosystem_of
from licencegate.errors import GateError
from licencegate.evidence.records import FILE, Records
from licencegate.files.git import Git, GitTree
from licencegate.files.git_index import GitIndex
from licencegate.files.tree import Listing, Opened, Tree
from licencegate.host import Host
from licencegate.model import Remark, Report, Unread
from licencegate.policy.borrowing import as_judge_of
from licencegate.policy.keys import Policy, Section
from licencegate.policy.loading import load_floor, load_policy
from licencegate.review.changes import GateChange, Review, compare, gaps_in_base
from licencegate.review.gate_changes import policy_changes, record_changes
from licencegate.review.requirements import Requirements
from licencegate.review.saved import Saved
from licencegate.scan.folder_rules import is_under
from licencegate.scan.layout import document_path
from licencegate.scan.options import Options
from licencegate.scan.repository import Repository, open_repository, records_in_force
from licencegate.scan.stages import scan_repository


def review(options: Options, host: Host, base: str, *, by_base: bool = False) -> Review:
    """With `by_base` the change is judged by the base's policy."""
    repository = open_repository(options, host)
    git = Git(repository.top.disk.root, host.environ)
    warnings: list[str] = []
    gate_changes: list[GateChange] = []
    # A revision comes first, so that a file called `main` is not taken for the base.
    if (os.path.isfile(base) or base.endswith(".json")) and not git.find(base):
        if by_base:
            raise GateError("--policy-from base needs a git revision, since a saved report holds no whole policy")
        before, after = _saved_report(base, warnings), scan_repository(repository, options)
    elif repository.file:
        raise GateError(f"{options.path} is not a folder, so its base must be a saved report")
    else:
        with closing(GitTree(git, base)) as tree:
            before, after, gate_changes = _against_revision(repository, options, tree, by_base, warnings)
    return _reviewed(
        base, _only_those_of(before, after) if options.components else before, after, gate_changes, warnings
    )


def _against_revision(
    repository: Repository, options: Options, tree: GitTree, by_base: bool, warnings: list[str]
) -> tuple[Report, Report, list[GateChange]]:
    """The base's report, the change's, and the changes to the floor and to `licences.lock`."""
    disk = repository.top.disk
    # The two revisions have most packages in common, and these are inspected once even with no cache.
    repository.inspections.is_kept = True
    judged = _as_the_base_judges(repository, options, tree) if by_base else repository
    after = replace(scan_repository(judged, options), policy=repository.policy.settings())
    before, records = _scan_revision(judged, options, tree, after, warnings)
    before = Requirements(tree, disk).without_borrowed_problems(before, after)
    before = replace(before, unread=(*before.unread, *(one for one in after.unread if _was_there(one, tree, disk))))
    gate_changes = _floor_changes(repository, options, tree)
    gate_changes += dict.fromkeys(record_changes(records, repository.top.records, after))
    return before, _without_strays(after, warnings), gate_changes


def _reviewed(base: str, before: Report, after: Report, gate_changes: list[GateChange], warnings: list[str]) -> Review:
    changes = compare(before, after)
    gate_changes = sorted([*policy_changes(before.policy, after.policy), *gate_changes], key=lambda c: not c.loosens)
    changed = {(change.component.path, change.package.purl) for change in changes if change.kind != "removed"}
    warnings += (
        w for w in after.warnings if w not in before.warnings or (isinstance(w, Remark) and w.about in changed)
    )
    warnings += [*gaps_in_base(before, after).values(), *_documents_not_in_base(before, after)]
    known = {(project.path, project.file) for project in before.unread}
    unread = tuple(project for project in after.unread if (project.path, project.file) not in known)
    new = {id(change.package) for change in changes if change.new_problem}
    old_problems = sum(id(package) not in new for package in after.failures)
    old_problems += sum(project.fails for project in after.unread if project not in unread)
    return Review(base, tuple(changes), tuple(gate_changes), old_problems, tuple(warnings), after.folder, unread)


def _documents_not_in_base(before: Report, after: Report) -> Iterator[str]:
    """An SBOM is often built and not committed, and then there is nothing to compare it with."""
    read = {(one.path, one.ecosystem) for one in before.components if one.places}
    for one in after.components:
        if ecosystem_of(one.ecosystem).configured_by and (one.path, one.ecosystem) not in read:
            yield f"the base has no {', '.join(one.places)}, so all its packages count as added"


def _saved_report(file: str, warnings: list[str]) -> Report:
    report = Saved(file).report()
    if not report.policy:
        warnings.append(f"{file} does not record its policy, so a change to the policy is not shown")
    return report


class _WithUntracked(Tree):
    """The base revision, and beside it the files that git does not track, such as a policy that CI checks out."""

    def __init__(self, base: GitTree, disk: Tree) -> None:
        self._base, self._disk, self._index = base, disk, GitIndex(disk.root)

    def listing(self, folder: str = "") -> Listing:
        return self._base.listing(folder)

    def open(self, path: str) -> Opened | None:
        return self._base.open(path) or (None if self._index.tracks(path) else self._disk.open(path))

    def target(self, path: str) -> str | None:
        return self._base.target(path)

    def describe(self, path: str) -> str:
        return self._base.describe(path)


def _base_policy(head: Repository, options: Options, base: GitTree) -> Policy:
    """Where the base lacks the file that `--policy` names, the change brought it in, and the base had the default."""
    tree = _WithUntracked(base, head.top.disk)
    is_new = options.policy and head.policy.file and tree.read(head.policy.file) is None
    return load_policy(tree, head.top.disk.root, "default" if is_new else options.policy)


def _base_floor(head: Repository, options: Options, base: GitTree) -> Policy | None:
    """A floor that is kept in the repository is the base's too."""
    if options.floor and head.floor and head.floor.file and base.read(head.floor.file) is not None:
        return load_floor(_WithUntracked(base, head.top.disk), head.top.disk.root, options.floor)
    return head.floor


def _floor_changes(head: Repository, options: Options, base: GitTree) -> list[GateChange]:
    try:
        floor = _base_floor(head, options, base)
    except GateError as error:
        return [GateChange("the floor", f"the base's cannot be read: {error}", loosens=False)]
    changes = policy_changes(floor.settings(), head.floor.settings()) if floor and head.floor else ()
    return [change._replace(subject=f"the floor's {change.subject}") for change in changes]


def _as_the_base_judges(head: Repository, options: Options, base: GitTree) -> Repository:
    try:
        policy, floor = _base_policy(head, options, base), _base_floor(head, options, base)
    except GateError as error:
        raise GateError(f"in the base: {error}") from error

    def still_there(section: Section) -> Section:
        """A change may remove a project with its SBOM. If it removes only the SBOM, the project is unread."""
        sbom = section.rules.sbom
        is_gone = sbom and not head.top.disk.head(document_path(head.top, (policy.folder, section.path), sbom), 1)
        return replace(section, rules=replace(section.rules, sbom=None)) if is_gone else section

    policy = replace(policy, sections=tuple(map(still_there, policy.sections)))
    # Only a new project may say where its packages are installed. For another, that could swap the evidence.
    old = Discovery(base, ()).candidates if any(s.rules.python for s in head.policy.sections) else []
    named = (
        replace(s, rules=replace(s.rules, python=None))
        if is_project(base, s.path) or any(is_under(found.folder, s.path) for found in old)
        else s
        for s in head.policy.sections
    )
    return head._replace(policy=as_judge_of(policy, replace(head.policy, sections=tuple(named))), floor=floor)


def _scan_revision(
    head: Repository, options: Options, tree: GitTree, after: Report, warnings: list[str]
) -> tuple[Report, Records]:
    policy, records = head.policy, Records()
    try:
        policy = _base_policy(head, options, tree)
    except GateError as error:
        warnings.append(f"a change to the policy is not shown, since the base's cannot be read: {error}")
    try:
        records = records_in_force(tree, head.policy)
    except GateError as error:
        warnings.append(f"a change to {FILE} is not shown, since the base's cannot be read: {error}")
    # A team that brings in its first policy is held to it only in what the change adds.
    judged_by = _in_todays_environments(policy, head.policy) if policy.file else head.policy
    # Nothing verifies an entry that the change itself does not use, so it could make a new problem look old.
    used = {(package.name, package.version) for package in after.packages}
    lent = (record for record in head.top.records if (record.name, record.version) in used)
    top = replace(head.top, tree=tree, records=Records([*lent, *records]))
    if options.components:
        options = replace(options, components=[word for c in after.components for word in (c.name, c.path)])
    try:
        report = scan_repository(head._replace(top=top, policy=judged_by), options)
    except GateError as error:
        raise GateError(f"in the base: {error}") from error
    return replace(report, policy=policy.settings()), records


def _in_todays_environments(policy: Policy, head: Policy) -> Policy:
    """The environment that the base's policy names may be gone."""
    named = {section.path: section.rules.python for section in head.sections if section.rules.python}
    sections = (replace(s, rules=replace(s.rules, python=named.get(s.path))) for s in policy.sections)
    return replace(policy, sections=tuple(sections))


def _was_there(project: Unread, base: GitTree, disk: Tree) -> bool:
    """For what only a work tree shows as unread: a link to a folder, and what a sparse checkout leaves out."""
    names = project.file.split("/")
    # Git lists a link among the files.
    *was_link, was_file = (names[at] in base.listing("/".join(names[:at])).files for at in range(len(names)))
    if disk.is_link(project.path, ""):
        return any(was_link)
    is_left_out = names[-1] not in disk.listing("/".join(names[:-1])).files
    return is_left_out and (was_file or (not names[-1] and any(base.listing(project.path)[:2])))


def _only_those_of(base: Report, head: Report) -> Report:
    kept = {(word, found.ecosystem) for found in head.components for word in (found.name, found.path)}
    return replace(
        base, components=tuple(c for c in base.components if {(c.name, c.ecosystem), (c.path, c.ecosystem)} & kept)
    )


def _without_strays(report: Report, warnings: list[str]) -> Report:
    """Drops packages that were installed by hand, since git cannot tell whether the change brought them."""
    if strays := [package.label for package in report.failures if package.stray]:
        warnings.append(f"not part of the change, and failing: {', '.join(strays)} (installed, and in no lockfile)")
    components = (replace(c, packages=tuple(p for p in c.packages if not p.stray)) for c in report.components)
    return replace(report, components=tuple(components))
