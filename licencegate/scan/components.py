"""From a repository to its components. Each folder is surveyed once, however many policies will judge it."""

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from typing import Generic, NamedTuple

from licencegate import limits
from licencegate.ecosystems.discovery import Candidate, Discovery, Passed
from licencegate.ecosystems.interface import Rest, Site, Survey
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.ecosystems.walk import Item, inventory, needed_through
from licencegate.errors import GateError
from licencegate.files.tree import leads_out
from licencegate.model import SCOPES, Scope, Unread
from licencegate.policy.evaluation import Lists
from licencegate.scan.artifacts import of_file, of_image
from licencegate.scan.folder_rules import is_under
from licencegate.scan.inventories import Found, Inventory, Result, inventory_of, names_used, refuse_unknown_names, ships
from licencegate.scan.layout import Layout
from licencegate.scan.options import Options
from licencegate.scan.repository import Repository
from licencegate.scan.workers import in_parallel


class _Surveyed(NamedTuple, Generic[Result]):
    """What comes back from a worker about one folder."""

    candidate: Candidate
    components: Sequence[tuple[str, str, Result | None]] = ()
    """Name, path, and for one that was selected, its result."""
    error: GateError | None = None
    passed: Sequence[Passed] = ()
    members: Collection[tuple[str, str]] = ()
    """The folder and ecosystem of each other project in its workspace."""
    folders: Collection[str | None] = ()
    """Every source folder in its graph."""
    supplies: Mapping[str, Mapping[str, Scope]] = {}
    """For each library with no lockfile that it installs, the packages that it reports for that library."""
    places: Collection[str] = ()
    """Where it takes packages from, such as a vendor folder."""
    accounted: Collection[str] = ()
    """The folders that hold its packages."""
    used: Collection[tuple[str, str]] = ()
    """Each name or glob of the policy's that matched something here, after its key."""


def each_component(
    repository: Repository, options: Options, finish: Callable[[Inventory], Result], workers: int = 1
) -> list[Found[Result]]:
    """For each of the repository's `policies`, `finish` of its components. That may run in another process."""
    top = repository.top
    if repository.image:
        return of_image(repository, options, finish, workers)
    if repository.file:
        return of_file(repository, repository.file, finish)
    discover = cache(partial(Discovery, top.tree))
    scans = [
        _Scan(Layout(top, policy, options.components, discover), finish, repository, workers)
        for policy in repository.policies
    ]
    candidates = sorted(dict.fromkeys(one for scan in scans for one in scan.layout.candidates), key=_wave)
    done = 0

    def waiting(count: int) -> None:
        if options.progress:
            options.progress("Scanning components", done + count, len(candidates))

    for _, group in groupby(candidates, key=_wave):
        wave = list(group)
        due = [scan.due() for scan in scans]
        queue = sorted(wave, key=lambda one: not ECOSYSTEMS[one.ecosystem].goes_first)
        tasks = [[(at, one) for at, wanted in enumerate(due) if one in wanted] for one in queue]
        outcomes = dict(zip(queue, in_parallel(partial(_for_each_policy, scans), tasks, workers, waiting), strict=True))
        for at, surveyed in (outcome for one in wave for outcome in outcomes[one]):
            scans[at].add(surveyed)
        done += len(wave)
    return [scan.found() for scan in scans]


def _wave(candidate: Candidate) -> int:
    """A folder with no lockfile waits for those that may have it as a member, or install it as a library."""
    if ECOSYSTEMS[candidate.ecosystem].takes_the_rest:
        return 2 * limits.NESTING
    return -1 if candidate.stands_alone else candidate.depth


def _for_each_policy(
    scans: Sequence["_Scan[Result]"], task: list[tuple[int, Candidate]]
) -> list[tuple[int, _Surveyed[Result]]]:
    """Policies share a survey unless they differ in what it depends on, such as the environment."""
    surveys: list[tuple[Site, Survey]] = []
    outcomes = []
    for at, candidate in task:
        site = scans[at].site(candidate)
        try:
            survey = next((known for where, known in surveys if where == site), None)
            surveys.append((site, survey := survey or ECOSYSTEMS[candidate.ecosystem].survey(site)))
            outcomes.append((at, scans[at].split(candidate, survey)))
        except GateError as error:
            # Raised later, unless the folder turns out to be a member of a workspace.
            outcomes.append((at, _Surveyed(candidate, error=error)))
    return outcomes


class _Scan(Generic[Result]):
    """One policy's way through the repository."""

    def __init__(
        self, layout: Layout, finish: Callable[[Inventory], Result], repository: Repository, workers: int
    ) -> None:
        self._reading_of, self._inspect = repository.readings, repository.inspector(workers).of_files
        self.layout = layout
        self._finish = finish
        self._done: list[_Surveyed[Result]] = []
        self._lockless = {candidate[:2] for candidate in layout.candidates if not candidate.stands_alone}
        self._supplied: dict[tuple[str, str], dict[str, Mapping[str, Scope]]] = {}
        """For each library's folder and ecosystem, what each app's folder supplies."""

    def due(self) -> set[Candidate]:
        members = _members(self._done)
        return {candidate for candidate in self.layout.candidates if candidate[:2] not in members}

    def site(self, candidate: Candidate) -> Site:
        layout, site = self.layout, self.layout.site(candidate)
        if not ECOSYSTEMS[candidate.ecosystem].takes_the_rest:
            return site
        accounted = {folder for one in self._done for folder in one.accounted} - {""}
        projects = {folder for one in self._done for folder in (one.candidate.folder, *one.folders) if folder}
        projects.update(one.folder for one in layout.passed if one.manager)
        rules = layout.folders.rules(*candidate[:2])
        lists = Lists(rules.allow, rules.deny)
        return replace(
            site,
            rest=Rest(
                partial(layout.own_files, accounted),
                projects,
                lists.denies,
                self._reading_of,
                self._inspect,
            ),
        )

    def add(self, one: _Surveyed[Result]) -> None:
        self._done.append(one)
        for library, scopes in one.supplies.items():
            self._supplied.setdefault((library, one.candidate.ecosystem), {})[one.candidate.folder] = scopes

    def split(self, candidate: Candidate, survey: Survey) -> _Surveyed[Result]:
        """A workspace member that has rules of its own is a component of its own."""
        layout, (folder, ecosystem, _) = self.layout, candidate
        passed = [Passed(folder, file, reason, ecosystem) for file, reason in survey.unread]
        if not survey.is_component:
            return _Surveyed(candidate, passed=passed)
        own = {entry.folder for _, entry in survey.graph.members() if entry.folder is not None}
        separate = [member for member in own - {folder} if layout.folders.separates(member, folder, ecosystem)]
        components = []
        reported: list[Item] = []
        used: set[tuple[str, str]] = set()
        for member, items in inventory(survey.graph, separate, ships(layout.folders, folder, ecosystem)).items():
            place = folder if member is None else member, ecosystem
            one = inventory_of(layout.name(*place), *place, layout.folders, survey, items)
            used.update(names_used(one))
            one = self._without_supplied(candidate, one)
            reported += one.items
            # A member that only a floor sets apart is asked for with its workspace.
            is_apart = layout.folders.own.separates(place[0], folder, ecosystem)
            is_selected = layout.is_selected(*place) or (not is_apart and layout.is_selected(folder, ecosystem))
            components.append((one.name, one.path, self._finish(one) if is_selected else None))
        folders = {entry.folder for entry in survey.graph.values() if entry.folder is not None}
        # A library may leave a package to this app only if the app is in the report.
        is_reported = all(result is not None for *_, result in components)
        libraries = [one for one in folders - own if is_reported and (one, ecosystem) in self._lockless]
        supplies = {library: needed_through(survey.graph, reported, library) for library in libraries}
        members = {(member, ecosystem) for member in survey.covers - {folder}} | survey.stands_for
        forks = (entry.folder for entry in survey.graph.values() if entry.folder and not entry.first_party)
        held = {*survey.places, *survey.vendored, *forks} - {folder}
        return _Surveyed(candidate, components, None, passed, members, folders, supplies, survey.places, held, used)

    def _without_supplied(self, candidate: Candidate, one: Inventory) -> Inventory:
        """A library with no lockfile is often installed only through an app, and has no evidence in its own folder.

        Such a package is left to the app, if the app judges it in as wide a scope, and the library has no other rules.
        """
        supplies = [
            (rules, scopes)
            for app, scopes in self._supplied.get(candidate[:2], {}).items()
            # An app that is a member of this workspace will not be in the report.
            if app not in one.survey.covers
            if one.rules is (rules := self.layout.folders.rules(app, one.ecosystem))
            or one.rules is self.layout.policy.rules
        ]

        def is_left_to_app(item: Item) -> bool:
            as_wide = SCOPES[: SCOPES.index(item.scope) + 1]
            is_judged = any(
                scopes.get(item.name) in as_wide and (scopes[item.name] in rules.scopes or rules is one.rules)
                for rules, scopes in supplies
            )
            return is_judged and not one.survey.evidence(item)

        return one._replace(items=[item for item in one.items if not is_left_to_app(item)]) if supplies else one

    def found(self) -> Found[Result]:
        layout, kept = self.layout, _without_members(self._done)
        rows = [(path, one.candidate.ecosystem, name, result) for one in kept for name, path, result in one.components]
        rows.sort(key=lambda row: (row[0] != ".", *row[:2]))
        known = sorted({word for path, _, name, _ in rows for word in (name, path)})
        results = [(path, result) for path, *_, result in rows if result is not None]
        unread = layout.unread(self._passed(kept))
        dockerfiles = layout.dockerfiles
        if layout.selected:
            unread = [one for one in unread if one.path in dict(results)]
            dockerfiles = [file for file in dockerfiles if (posixpath.dirname(file) or ".") in dict(results)]
        self._raise_errors(kept, known)
        # An earlier revision may well have had no component, or not the ones that today's policy names.
        if layout.top.is_work_tree and not layout.policy.only_adds and not any(one.error for one in kept):
            layout.refuse_idle_sections([row[:2] for row in rows])
            self._refuse_nothing_found(known, unread)
        warnings = [*layout.idle_policies(), *layout.idle_names({name for one in kept for name in one.used})]
        return Found([result for _, result in results], warnings, unread, dockerfiles)

    def _passed(self, kept: list[_Surveyed[Result]]) -> list[Passed]:
        """A vendored or linked folder that a component takes a package from has been read after all."""
        reached = {folder for one in kept for folder in one.folders}
        places = {(place, one.candidate.ecosystem) for one in kept for place in one.places}
        caches = [place for place, _ in places if "/." in f"/{place}" and not leads_out(place)]

        def is_read(one: Passed) -> bool:
            is_package = any((posixpath.dirname(one.folder), owner) in places for owner in one.could_be_for)
            return one.folder in reached or is_package or any(is_under(one.folder, cache) for cache in caches)

        unread = [one for one in self.layout.passed if one.manager or not is_read(one)]
        return [*unread, *(passed for one in kept for passed in one.passed)]

    def _raise_errors(self, kept: list[_Surveyed[Result]], known: list[str]) -> None:
        """An error outside `--component` stops the run only if it may hide a component that was asked for."""
        is_any_lacking = not set(self.layout.selected) <= set(known)
        for one in kept:
            if one.error and (is_any_lacking or self.layout.is_selected(*one.candidate[:2])):
                raise one.error

    def _refuse_nothing_found(self, known: list[str], unread: list[Unread]) -> None:
        if not known:
            hint = f"; {unread[0].file} is unread: {unread[0].reason}" if unread else ""
            *titles, last = (one.title for one in ECOSYSTEMS.values() if one.markers)
            root = self.layout.top.disk.root
            raise GateError(f"no {', '.join(titles)} or {last} component was found under {root}{hint}")
        refuse_unknown_names(self.layout.selected, known)


def _members(done: Sequence[_Surveyed[Result]]) -> set[tuple[str, str]]:
    return {member for one in done for member in one.members}


def _without_members(done: list[_Surveyed[Result]]) -> list[_Surveyed[Result]]:
    """Drops the members that were surveyed before their workspace was."""
    # Two workspaces that list each other both stay, and so does one whose own members nothing else has read.
    listed = _members(done)
    members = _members([one for one in done if one.candidate[:2] not in listed])
    return [one for one in done if not {one.candidate[:2], *one.members} <= members]
