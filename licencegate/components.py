"""From a repository and its policy to components, each with its rules and its packages."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from licencegate.ecosystems.discovery import Candidate, discover, is_excluded
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item, inventory
from licencegate.errors import GateError, suggestion
from licencegate.model import Ecosystem
from licencegate.policy.rules import Policy, Rules, Section, names_package
from licencegate.readings import Progress

_SURVEYS: dict[Ecosystem, str] = {"python": "PythonSurvey", "go": "GoSurvey", "npm": "NpmSurvey"}


class Inventory(NamedTuple):
    name: str
    folder: str
    ecosystem: Ecosystem
    rules: Rules
    survey: Survey
    items: list[Item]

    @property
    def path(self) -> str:
        return self.folder or "."


def take_inventories(
    top: Site, policy: Policy, *, strict: bool = True, progress: Progress | None = None
) -> tuple[list[Inventory], list[str]]:
    """The components and any warnings. With `strict`, a policy that names an absent component is an error."""
    exclude = list(dict.fromkeys((*policy.rules.exclude, *(p for s in policy.sections for p in s.rules.exclude))))
    candidates, warnings = discover(top.tree, exclude, [section.path for section in policy.sections])
    named = {section.path for section in policy.sections}
    candidates = [c for c in candidates if c.folder in named or not is_excluded(c.folder, exclude)]
    assign = _Assigner(policy, candidates)
    found: list[Inventory] = []
    for candidate, survey in _surveys(top, candidates, assign, progress):
        members = {entry.folder for _, entry in survey.graph.members() if entry.folder is not None}
        separate = [f for f in members if f != candidate.folder and assign.exact(f, candidate.ecosystem)]
        for folder, items in inventory(survey.graph, separate).items():
            found.append(
                _named(assign, candidate.folder if folder is None else folder, candidate.ecosystem, survey, items)
            )
    if strict:
        _refuse_idle_sections(policy, found)
        if not found:
            raise GateError(f"no Python, Go or npm component was found under {top.disk.root}")
    return sorted(_without_accounted_strays(found), key=lambda one: (one.folder, one.ecosystem)), warnings


def binary_inventory(top: Site, policy: Policy, path: str) -> Inventory:
    from licencegate.ecosystems.go.binary import BinarySurvey

    survey = BinarySurvey(top, path)
    found = _named(_Assigner(policy, []), "", "go", survey, inventory(survey.graph)[None])
    return found._replace(name=os.path.basename(path))


def select(inventories: list[Inventory], names: Sequence[str]) -> list[Inventory]:
    """Those that `--component` names, by name or by path."""
    known = sorted({word for one in inventories for word in (one.name, one.path)})
    wanted = [name.removeprefix("./").rstrip("/") or "." for name in names]
    for name in wanted:
        if name not in known:
            raise GateError(
                f'there is no component "{name}"{suggestion(name, known) or ": choose from " + ", ".join(known)}'
            )
    return [one for one in inventories if not wanted or one.name in wanted or one.path in wanted]


class _Assigner:
    """Which section of the policy a folder falls under."""

    def __init__(self, policy: Policy, candidates: list[Candidate]) -> None:
        self._policy = policy
        # A section for a folder that is no component itself is for the components below it.
        self._umbrellas = [
            section
            for section in policy.sections
            if not any(c.folder == section.path and section.ecosystem in (None, c.ecosystem) for c in candidates)
        ]

    def exact(self, folder: str, ecosystem: Ecosystem) -> Section | None:
        found = [s for s in self._policy.sections if s.path == folder and s.ecosystem in (None, ecosystem)]
        return max(found, key=lambda section: section.ecosystem is not None, default=None)

    def rules(self, folder: str, ecosystem: Ecosystem) -> Rules:
        above = [s for s in self._umbrellas if _is_under(folder, s.path) and s.ecosystem in (None, ecosystem)]
        section = self.exact(folder, ecosystem) or max(above, key=lambda found: len(found.path), default=None)
        return section.rules if section else self._policy.rules


def _is_under(folder: str, top: str) -> bool:
    return not top or f"{folder}/".startswith(f"{top}/")


def _surveys(
    top: Site, candidates: list[Candidate], assign: _Assigner, progress: Progress | None
) -> list[tuple[Candidate, Survey]]:
    done: list[tuple[Candidate, Survey]] = []
    covered: set[tuple[str, Ecosystem]] = set()
    absorbed: set[tuple[str, Ecosystem]] = set()
    for number, candidate in enumerate(candidates):
        folder, ecosystem, stands_alone = candidate
        if progress:
            progress("Listing packages", number, len(candidates))
        if (folder, ecosystem) in (absorbed if stands_alone else covered):
            continue
        rules = assign.rules(folder, ecosystem)
        python = top.python or (rules.python and _python_path(top, folder, rules.python))
        module = import_module(f"licencegate.ecosystems.{ecosystem}.survey")
        make: Callable[[Site], Survey] = getattr(module, _SURVEYS[ecosystem])
        survey = make(replace(top, folder=folder, dev_extras=rules.dev_extras, python=python))
        if survey.is_component:
            done.append((candidate, survey))
            covered |= {(other, ecosystem) for other in survey.covers}
            absorbed |= {(other, ecosystem) for other in survey.absorbs() if other != folder}
    # A fork or a member can have had its turn before the component that it is part of.
    return [found for found in done if found[0][:2] not in absorbed] or done


def _python_path(top: Site, folder: str, written: str) -> str:
    """From the top of the repository, like `path`; failing that, from the component's own folder."""
    written = top.host.home + written[1:] if written.startswith("~/") else written
    paths = [os.path.normpath(os.path.join(top.disk.root, start, written)) for start in ("", folder)]
    return next((path for path in paths if os.path.exists(path)), paths[0])


def _named(assign: _Assigner, folder: str, ecosystem: Ecosystem, survey: Survey, items: list[Item]) -> Inventory:
    section, rules = assign.exact(folder, ecosystem), assign.rules(folder, ecosystem)
    if patterns := rules.first_party:
        items = [item for item in items if not any(names_package(p, item.name, ecosystem) for p in patterns)]
    return Inventory(section.name if section else folder or "root", folder, ecosystem, rules, survey, items)


def _refuse_idle_sections(policy: Policy, found: list[Inventory]) -> None:
    for section in policy.sections:
        if not any(_is_under(one.folder, section.path) and section.ecosystem in (None, one.ecosystem) for one in found):
            kind = f"{section.ecosystem} component" if section.ecosystem else "component"
            near = suggestion(section.path, [one.path for one in found])
            raise GateError(f'{section.origin}: there is no {kind} at "{section.path or "."}"{near}')


def _without_accounted_strays(found: list[Inventory]) -> Iterator[Inventory]:
    """What one component installs in an environment that it shares is no stray in the other."""
    accounted = {
        (one.survey.environment, item.name, item.version)
        for one in found
        if one.survey.environment
        for item in one.items
        if not item.stray
    }
    for one in found:
        place = one.survey.environment
        yield one._replace(items=[i for i in one.items if not (i.stray and (place, i.name, i.version) in accounted)])
