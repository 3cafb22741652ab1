"""From a repository and its policy to components, each with its rules and its packages."""

import os
import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from licencegate.ecosystems.discovery import Candidate, Discovery, Passed
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.ecosystems.walk import Item, inventory, needed_through
from licencegate.errors import GateError, suggestion
from licencegate.files import watching
from licencegate.files.tree import join, leads_out, resolve
from licencegate.model import SCOPES, Scope, Unread
from licencegate.policy.entries import names_package
from licencegate.policy.keys import Policy, Rules
from licencegate.scan.readings import Progress
from licencegate.scan.sections import Sections, is_under
from licencegate.scan.unread import idle_policies, refuse_unknown_lockfiles, unread_projects
from licencegate.scan.workers import in_parallel

Result = TypeVar("Result")

_FILE_START = 4096


class Inventory(NamedTuple):
    name: str
    path: str
    ecosystem: str
    rules: Rules
    survey: Survey
    items: list[Item]
    plain_name: str = ""
    """What it is called where no table names it."""


class _Surveyed(NamedTuple, Generic[Result]):
    """What comes back from a worker about one folder."""

    candidate: Candidate
    components: Sequence[tuple[str, str, Result | None]] = ()
    """Name, path, and for one that was selected, its result."""
    error: GateError | None = None
    passed: Sequence[Passed] = ()
    covers: Collection[str] = ()
    folders: Collection[str | None] = ()
    """Every source folder in its graph."""
    supplies: Sequence[tuple[str, Mapping[str, Scope]]] = ()
    """Each library with no lockfile that it installs, with the packages that it reports for that library."""
    places: Collection[str] = ()
    """Where it takes packages from, such as a vendor folder."""


class Components:
    def __init__(self, top: Site, policy: Policy, selected: Sequence[str] = ()) -> None:
        self._top = top
        self._policy = policy
        self._selected = [name.removeprefix("./").rstrip("/") or "." for name in selected]
        sections = policy.sections
        exclude = list(dict.fromkeys((*policy.rules.exclude, *(p for s in sections for p in s.rules.exclude))))
        named = {section.path for section in sections if not leads_out(section.path)}
        discovery = Discovery(top.tree, exclude, sorted(named), policy.prefix)
        found = [c for c in discovery.candidates if c.folder in named or not discovery.is_excluded(c.folder)]
        configured = [
            Candidate(section.path, name, True)
            for name, one in ECOSYSTEMS.items()
            for section in sections
            if one.configured_by and section.path in named and getattr(section.rules, one.configured_by)
        ]
        configured = list(dict.fromkeys(configured))
        self._sections = Sections(policy, [*configured, *found], top.tree, self._is_member_of)
        left_out = [c for c in found if c.ecosystem not in self._sections.rules(c.folder, c.ecosystem).ecosystems]
        self._candidates = [*configured, *(candidate for candidate in found if candidate not in left_out)]
        passed = [p for p in discovery.passed if p.manager not in ECOSYSTEMS or p.manager in policy.rules.ecosystems]
        refuse_unknown_lockfiles(passed, found, [candidate.folder for candidate in configured])
        self._passed = discovery.passed
        for folder, name, _ in left_out:
            file = join(folder, discovery.files[f"{name}:{folder}"])
            self._passed.append(Passed(folder, file, f"the policy's ecosystems leaves out {name}", name))
        self._lockless = {candidate[:2] for candidate in self._candidates if not candidate.stands_alone}
        self._supplied: dict[tuple[str, str], dict[str, Mapping[str, Scope]]] = {}
        """For each library's folder and ecosystem, what each app's folder supplies."""
        self._stray_reporters = self._first_of_each_environment()
        self.warnings = list(idle_policies(top.tree, discovery, policy))
        self.unread: list[Unread] = []
        """Complete once `each` has run."""

    def each(
        self, finish: Callable[[Inventory], Result], workers: int = 1, progress: Progress | None = None
    ) -> list[Result]:
        """`finish` of every selected component, in order of path. With `workers` it may run in another process."""
        done: list[_Surveyed[Result]] = []
        total = len(self._candidates)

        def waiting(count: int) -> None:
            if progress:
                progress("Scanning components", len(done) + count, total)

        # A folder with no lockfile waits for those that may have it as a member, or install it as a library.
        for _, wave in groupby(self._candidates, key=lambda c: c.stands_alone or (c.depth,)):
            members = _members(done)
            due = [candidate for candidate in wave if candidate[:2] not in members]
            for one in in_parallel(lambda candidate: self._survey(candidate, finish), due, workers, waiting):
                done.append(one)
                folder, ecosystem, _ = one.candidate
                for library, scopes in one.supplies:
                    self._supplied.setdefault((library, ecosystem), {})[folder] = scopes
        kept = _without_members(done)
        found = {word for one in kept for name, path, _ in one.components for word in (name, path)}
        for one in kept:
            # An error in a component that `--component` left out does not stop the run.
            if one.error and (not self._selected or not found >= {*self._selected} or self._is_asked(one.candidate)):
                raise one.error
        rows = sorted(
            ((path, one.candidate.ecosystem, name, result) for one in kept for name, path, result in one.components),
            key=lambda row: (row[0] != ".", *row[:2]),
        )
        # A vendored or linked folder that a component depends on by path has been read after all.
        reached = {folder for one in kept for folder in one.folders}
        places = {place for one in kept for place in one.places}
        passed = [
            found
            for found in self._passed
            if found.manager or not (found.folder in reached or posixpath.dirname(found.folder) in places)
        ]
        passed += (found for one in kept for found in one.passed)
        self.unread = unread_projects(passed, self._policy, self._sections)
        if self._selected:
            chosen = {path for path, _, _, result in rows if result is not None}
            self.unread = [found for found in self.unread if found.path in chosen]
        # An earlier revision may well have had no component, or not the ones that today's policy names.
        if self._top.is_work_tree and not any(one.error for one in kept):
            self._check([row[:3] for row in rows])
        return [result for *_, result in rows if result is not None]

    def _is_member_of(self, above: str, ecosystem: str) -> bool:
        """Whether the scanned folder belongs to the workspace of a folder above it."""
        top, plugin = self._top, ECOSYSTEMS[ecosystem]
        with suppress(GateError):
            survey = plugin.survey(replace(top, folder=above, shared={}))
            return top.disk.real("") in map(top.disk.real, survey.covers)
        return False

    def _is_asked(self, candidate: Candidate) -> bool:
        section = self._sections.exact(candidate.folder, candidate.ecosystem)
        return not {section.name if section else candidate.folder or "root", candidate.folder or "."}.isdisjoint(
            self._selected
        )

    def _python(self, candidate: Candidate) -> str | None:
        written = self._sections.rules(*candidate[:2]).python
        starts = self._policy.folder, candidate.folder
        return self._top.python or (written and _python_path(self._top, starts, written))

    def _first_of_each_environment(self) -> set[Candidate]:
        """What a named environment holds and nothing requires is reported once for each set of rules."""
        first: dict[tuple[object, ...], Candidate] = {}
        for one in sorted(self._candidates, key=lambda c: (not self._is_asked(c), c.depth, c.folder)):
            first.setdefault((one.ecosystem, self._python(one) or one, id(self._sections.rules(*one[:2]))), one)
        return set(first.values())

    def _survey(self, candidate: Candidate, finish: Callable[[Inventory], Result]) -> _Surveyed[Result]:
        top, folder, ecosystem = self._top, candidate.folder, candidate.ecosystem
        rules = self._sections.rules(folder, ecosystem)
        site = replace(
            top,
            folder=folder,
            dev_extras=rules.dev_extras,
            python=self._python(candidate),
            reports_strays=candidate in self._stray_reporters,
            sbom=rules.sbom and document_path(top, (self._policy.folder, folder), rules.sbom),
        )
        try:
            survey = ECOSYSTEMS[ecosystem].survey(site)
            passed = [Passed(folder, file, reason, ecosystem) for file, reason in survey.unread]
            if not survey.is_component:
                return _Surveyed(candidate, passed=passed)
            members = {entry.folder for _, entry in survey.graph.members() if entry.folder is not None}
            separate = [member for member in members - {folder} if self._sections.exact(member, ecosystem)]
            components = []
            reported: list[Item] = []
            for member, items in inventory(survey.graph, separate).items():
                one = _inventory(self._sections, folder if member is None else member, ecosystem, survey, items)
                one = self._without_supplied(candidate, one)
                reported += one.items
                is_selected = not self._selected or one.name in self._selected or one.path in self._selected
                components.append((one.name, one.path, finish(one) if is_selected else None))
            folders = {entry.folder for entry in survey.graph.values() if entry.folder is not None}
            libraries = (library for library in folders - members if (library, ecosystem) in self._lockless)
            # What is left out of a library must be in this report, so the component has to be selected.
            is_reported = all(result is not None for *_, result in components)
            supplies = [(f, needed_through(survey.graph, reported, f)) for f in libraries if is_reported]
            covers = survey.covers - {folder}
            return _Surveyed(candidate, components, None, passed, covers, folders, supplies, survey.places)
        except GateError as error:
            # Kept for later: the folder may turn out to be a member of a workspace, and then the error is moot.
            return _Surveyed(candidate, error=error)

    def _without_supplied(self, candidate: Candidate, one: Inventory) -> Inventory:
        """A library with no lockfile is often installed only through an app, and has no evidence in its own folder.

        Such a package is left to the app, if the app judges it in as wide a scope, and the library has no other rules.
        """
        # Its own members are about to be dropped, so nothing can be left to them.
        apps = {
            app: scopes for app, scopes in self._supplied.get(candidate[:2], {}).items() if app not in one.survey.covers
        }
        supplies = [
            (rules, scopes)
            for app, scopes in apps.items()
            if one.rules is (rules := self._sections.rules(app, one.ecosystem)) or one.rules is self._policy.rules
        ]

        def is_left_to_app(item: Item) -> bool:
            as_wide = SCOPES[: SCOPES.index(item.scope) + 1]
            is_judged = any(
                scopes.get(item.name) in as_wide and (scopes[item.name] in rules.scopes or rules is one.rules)
                for rules, scopes in supplies
            )
            return is_judged and not one.survey.evidence(item)

        return one._replace(items=[item for item in one.items if not is_left_to_app(item)]) if supplies else one

    def _check(self, found: list[tuple[str, str, str]]) -> None:
        # A section may be there only to say what an unread project does.
        places = [*found, *((one.folder, one.manager, "") for one in self._passed)]
        for section in self._policy.sections:
            if not (section.optional or leads_out(section.path)) and not any(
                is_under(path, section.path) and section.ecosystem in (None, kind) for path, kind, _ in places
            ):
                what = f"{section.ecosystem} component" if section.ecosystem else "component"
                near = suggestion(section.path, [path for path, _, _ in found if path != section.path])
                raise GateError(f'{section.origin}: there is no {what} at "{section.path or "."}"{near}')
        if not found:
            hint = f"; {self.unread[0].file} is unread: {self.unread[0].reason}" if self.unread else ""
            *titles, last = (one.title for one in ECOSYSTEMS.values() if one.markers)
            raise GateError(f"no {', '.join(titles)} or {last} component was found under {self._top.disk.root}{hint}")
        known = sorted({word for path, _, name in found for word in (name, path)})
        for name in self._selected:
            if name not in known:
                hint = suggestion(name, known) or f"; choose from {', '.join(known[:20])}"
                raise GateError(f'there is no component "{name}"{hint}')


def _members(done: Sequence[_Surveyed[Result]]) -> set[tuple[str, str]]:
    return {(folder, one.candidate.ecosystem) for one in done for folder in one.covers}


def _without_members(done: list[_Surveyed[Result]]) -> list[_Surveyed[Result]]:
    """Drops the members that were surveyed before their workspace was."""
    # Two workspaces that list each other both stay, and so does one whose own members nothing else has read.
    listed = _members(done)
    members = _members([one for one in done if one.candidate[:2] not in listed])
    return [one for one in done if not {one.candidate[:2], *_members([one])} <= members]


def file_inventory(top: Site, policy: Policy, path: str) -> Inventory:
    start = top.disk.head(path, _FILE_START)
    ecosystem = next((one for one in ECOSYSTEMS.values() if one.is_its_file(start)), None)
    if ecosystem is None:
        kinds = (one.file_kind for one in ECOSYSTEMS.values() if one.file_kind)
        raise GateError(f"{path} is neither a folder nor {' nor '.join(kinds)}")
    survey = ecosystem.survey_file(top, path)
    # It is held to the rules of the folder that it lies in, if that has any, and else to those of the top.
    inside = top.inside(os.path.dirname(path)) or ""
    folder = max((s.path for s in policy.sections if inside and is_under(inside, s.path)), key=len, default="")
    folder = "" if leads_out(folder) else folder
    sections = Sections(policy, [Candidate(folder, ecosystem.name, True)], top.tree)
    found = _inventory(sections, folder, ecosystem.name, survey, inventory(survey.graph)[None])
    return found._replace(name=os.path.basename(path), plain_name=os.path.basename(path))


def _inventory(sections: Sections, folder: str, ecosystem: str, survey: Survey, items: list[Item]) -> Inventory:
    section, rules = sections.exact(folder, ecosystem), sections.rules(folder, ecosystem)
    if patterns := rules.first_party:
        items = [
            i for i in items if not any(names_package(p, i.name, i.first.ecosystem or ecosystem) for p in patterns)
        ]
    plain_name = folder or "root"
    return Inventory(
        section.name if section else plain_name, folder or ".", ecosystem, rules, survey, items, plain_name
    )


def _python_path(top: Site, starts: Sequence[str], written: str) -> str:
    """From the top of the repository, like `path`; failing that, from the component's own folder."""
    written = top.host.home + written[1:] if written.startswith("~/") else written
    paths = [os.path.normpath(os.path.join(top.disk.root, start, written)) for start in starts]
    return next((path for path in paths if watching.exists(path)), paths[0])


def document_path(top: Site, starts: Sequence[str], written: str) -> str:
    paths = [resolve(start, written) for start in starts]
    return next((path for path in paths if watching.exists(top.disk.absolute(path))), paths[0])
