"""Where one policy finds components, what each is held to, and what it leaves unread."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase

from licencegate.ecosystems.discovery import Candidate, Discovery, Passed
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.errors import GateError, suggestion
from licencegate.files import globs, watching
from licencegate.files.tree import join, leads_out, resolve
from licencegate.model import Unread
from licencegate.policy.keys import Policy
from licencegate.policy.loading import own_file
from licencegate.scan.folder_rules import FolderRules, is_under

Discover = Callable[[tuple[str, ...], tuple[str, ...], str], Discovery]
"""`Discovery` of the repository, so that policies which search alike can share one search."""


class Layout:
    def __init__(self, top: Site, policy: Policy, selected: Sequence[str], discover: Discover) -> None:
        self.top = top
        self.policy = policy
        self.selected = [name.removeprefix("./").rstrip("/") or "." for name in selected]
        exclude = (*policy.rules.exclude, *(pattern for one in policy.sections for pattern in one.rules.exclude))
        named = sorted({section.path for section in policy.sections if not leads_out(section.path)})
        self._discovery = discovery = discover(tuple(dict.fromkeys(exclude)), tuple(named), policy.prefix)
        found = [one for one in discovery.candidates if one.folder in named or not discovery.is_excluded(one.folder)]
        configured = _configured(policy)
        self.folders = FolderRules(policy, [*configured, *found], top.tree, self._is_member_of)
        self.candidates, self.passed = list(configured), list(discovery.passed)
        for candidate in found:
            folder, name, _ = candidate
            if name in self.folders.rules(folder, name).ecosystems:
                self.candidates.append(candidate)
            else:
                file = join(folder, discovery.files[f"{name}:{folder}"])
                self.passed.append(Passed(folder, file, f"the policy's ecosystems leaves out {name}", name))
        if not policy.only_adds:
            self._refuse_unknown_lockfiles(found, configured)
        self.dockerfiles = sorted(discovery.dockerfiles)
        for name, ecosystem in ECOSYSTEMS.items():
            if (
                ecosystem.takes_the_rest
                and name in self.folders.rules("", name).ecosystems
                and self.is_selected("", name)
            ):
                self.candidates.append(Candidate("", name, False))
        self.own_files = discovery.own_files
        self._stray_reporters = self._first_of_each_environment()

    def site(self, candidate: Candidate) -> Site:
        rules = self.folders.rules(*candidate[:2])
        return replace(
            self.top,
            folder=candidate.folder,
            dev_extras=rules.dev_extras,
            extras=rules.extras,
            features=rules.features,
            excluded=frozenset(path for path in self._discovery.excluded if is_under(path, candidate.folder)),
            searched=self._discovery.entered,
            python=self._python(candidate),
            reports_strays=candidate in self._stray_reporters,
            sbom=rules.sbom and document_path(self.top, (self.policy.folder, candidate.folder), rules.sbom),
        )

    def name(self, folder: str, ecosystem: str) -> str:
        section = self.folders.exact(folder, ecosystem)
        return section.name if section else folder or "root"

    def is_selected(self, folder: str, ecosystem: str) -> bool:
        return not self.selected or self.name(folder, ecosystem) in self.selected or (folder or ".") in self.selected

    def unread(self, passed: Sequence[Passed]) -> list[Unread]:
        """An SBOM stands in for the project in its folder, and for that project's modules below it."""
        with_sbom = {section.path for section in self.policy.sections if section.rules.sbom}
        documented = [found for found in passed if found.folder in with_sbom and found.manager]
        unread = {
            Unread(folder or ".", file, reason, self.folders.rules(folder, "").unread == "fail")
            for folder, file, reason, manager, *_ in passed
            if not any(top.manager == manager and is_under(folder, top.folder) for top in documented)
        }
        return sorted(unread, key=lambda found: (found.path, found.file))

    def idle_policies(self) -> Iterator[str]:
        """A warning for each policy file below the top, which its author may believe to be in force."""
        for folder, listing in sorted(self._discovery.entered.items()):
            if folder and any(name.lower().endswith(".toml") for name in listing.files):
                # A damaged manifest is its own component's error.
                with suppress(GateError):
                    if (file := own_file(self.top.tree, folder)) and file not in self.policy.files:
                        advice = f'to use it, give [components.NAME] path = "{folder}" and extends = "{file}"'
                        yield f"the policy in {file} is not in force, since only the top one is read; {advice}"

    def idle_names(self, used: Collection[tuple[str, str]]) -> Iterator[str]:
        """A warning for each name or glob that matches nothing. `used` has the others, each after its key."""
        policy = self.policy
        if self.selected or policy.prefix or policy.borrowed or not self.top.is_work_tree:
            return
        for rules in (policy.rules, *(section.rules for section in policy.sections)):
            named = ((key, word) for key in ("extras", "features", "runtime") for word in getattr(rules, key))
            idle = [(key, word) for key, word in named if word != "*" and (key, word) not in used]
            idle += [("exclude", pattern) for pattern in rules.exclude if not self._excludes_anything(pattern)]
            yield from (f'"{word}" in {key} matches nothing ({rules.origins[key]})' for key, word in idle)

    def _excludes_anything(self, pattern: str) -> bool:
        """Discovery has met most that it matches, but does not go everywhere."""
        if any(globs.matches(f"{pattern}/**", path) for path in self._discovery.excluded):
            return True
        above, _, name = pattern.removesuffix("/**").rstrip("/").rpartition("/")
        listings = map(self.top.tree.listing, globs.expand(self.top.tree, "", [above]))
        return any(fnmatchcase(found, name) for files, folders, _ in listings for found in (*files, *folders))

    def refuse_idle_sections(self, components: Sequence[tuple[str, str]]) -> None:
        """`components` are paths and ecosystems. A section may also be there to say what an unread project does."""
        places = [*components, *((one.folder, one.manager) for one in self.passed)]
        for section in self.policy.sections:
            is_used = any(is_under(path, section.path) and section.ecosystem in (None, kind) for path, kind in places)
            if not (is_used or section.optional or leads_out(section.path)):
                what = f"{section.ecosystem or ''} component".strip()
                near = suggestion(section.path, [path for path, _ in components if path != section.path])
                raise GateError(f'{section.origin}: there is no {what} at "{section.path or "."}"{near}')

    def _refuse_unknown_lockfiles(self, found: list[Candidate], configured: list[Candidate]) -> None:
        """Beside a lockfile that is read, or an SBOM, one of an unknown format is only unread."""
        locked = {candidate[:2] for candidate in found if candidate.stands_alone}
        for one in self._discovery.passed:
            is_alone = (one.folder, one.manager) not in locked and all(c.folder != one.folder for c in configured)
            if one.is_lockfile and is_alone and one.manager in self.policy.rules.ecosystems:
                advice = "export it to a format that it does, or exclude the folder"
                raise GateError(f"{one.file} is a lockfile that licencegate does not read; {advice}")

    def _is_member_of(self, above: str, ecosystem: str) -> bool:
        """Whether the scanned folder belongs to the workspace of a folder above it."""
        with suppress(GateError):
            survey = ECOSYSTEMS[ecosystem].survey(replace(self.top, folder=above, shared={}))
            return self.top.disk.real("") in map(self.top.disk.real, survey.covers)
        return False

    def _python(self, candidate: Candidate) -> str | None:
        """A policy's path starts at its own folder, like `path`; failing that, at the component's."""
        top, written = self.top, self.folders.rules(*candidate[:2]).python
        if top.python or not written:
            return top.python
        written = top.host.home + written[1:] if written.startswith("~/") else written
        starts = self.policy.folder, candidate.folder
        paths = [os.path.normpath(os.path.join(top.disk.root, start, written)) for start in starts]
        return next(filter(watching.exists, paths), paths[0])

    def _first_of_each_environment(self) -> set[Candidate]:
        """A stray in an environment that several components name is reported once for each set of rules."""
        first: dict[tuple[object, ...], Candidate] = {}
        for one in sorted(self.candidates, key=lambda c: (not self.is_selected(*c[:2]), c.depth, c.folder)):
            first.setdefault((one.ecosystem, self._python(one) or one, id(self.folders.rules(*one[:2]))), one)
        return set(first.values())


def _configured(policy: Policy) -> list[Candidate]:
    """The components that a key such as `sbom` makes, and that no marker file shows."""
    found = (
        Candidate(section.path, name, True)
        for name, one in ECOSYSTEMS.items()
        for section in policy.sections
        if one.configured_by and not leads_out(section.path) and getattr(section.rules, one.configured_by)
    )
    return list(dict.fromkeys(found))


def document_path(top: Site, starts: Sequence[str], written: str) -> str:
    paths = [resolve(start, written) for start in starts]
    return next((path for path in paths if watching.exists(top.disk.absolute(path))), paths[0])
