"""One view over the saved reports of several repositories."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from functools import cache
from itertools import starmap, takewhile
from typing import Any, NamedTuple

from licencegate.errors import GateError
from licencegate.files.parsing import shape_of, string
from licencegate.licences.expression import Expression, Group, parse
from licencegate.model import CATEGORIES, PROBLEMS, VERDICTS, Category, Verdict
from licencegate.review.saved import Saved, bundled_of
from licencegate.scan.verdicts import category_of

# How a report's settings spell an exception, in this release and the earlier ones.
_EXCEPTION = re.compile(r"(.+?) may use (.+?)(?: until (\d{4}-\d\d-\d\d))?: (.*)", re.DOTALL)


class Sighting(NamedTuple):
    """One version of a package, as some of the repositories judged it."""

    name: str
    version: str
    ecosystem: str
    licence: str
    category: Category
    verdict: str
    ships: tuple[tuple[str, str], ...]
    """The name and licence of the code and libraries in it."""


class Excepted(NamedTuple):
    repository: str
    package: str
    licence: str
    expires: str | None
    reason: str
    holds: bool
    """False where the repository's floor does not count it."""


class Standing(NamedTuple):
    """How one repository stands."""

    name: str
    passed: bool
    summary: dict[Verdict, int]
    unread: int
    has_floor: bool
    narrowed_by: tuple[str, ...]
    """The options that left a part of it out of its report. Then it has not passed, since the rest is not known."""


@dataclass(frozen=True)
class Merged:
    repositories: list[Standing]
    uses: dict[Sighting, list[str]]
    """The repositories of each use: problems first, then by name."""
    licences: list[tuple[Category, str, int, int]]
    """Each licence of a judged package or of its code, most demanding first, with its packages and repositories."""
    exceptions: list[Excepted]
    today: date
    is_filtered: bool

    @property
    def passed(self) -> bool:
        return all(repository.passed for repository in self.repositories)


def merge(files: Sequence[str], today: date, wanted: Sequence[str] = ()) -> Merged:
    """Only one report is in memory at a time. `wanted` are globs of the packages to list; with none, all are."""
    repositories: list[Standing] = []
    uses: dict[Sighting, list[str]] = {}
    exceptions: list[Excepted] = []
    for file, name in _names(files).items():
        report = Saved(file)
        with shape_of(file):
            for use in dict.fromkeys(starmap(_use, report.packages)):
                uses.setdefault(use, []).append(name)
        passed, has_floor = report.passed and not report.narrowed_by, bool(report.floor)
        repositories.append(Standing(name, passed, report.summary, len(report.unread), has_floor, report.narrowed_by))
        exceptions += _exceptions(report, name)
    listed = [use for use in uses if not wanted or _is_wanted(use, wanted)]
    return Merged(
        sorted(repositories, key=lambda repository: (repository.passed, repository.name)),
        {use: sorted(uses[use]) for use in sorted(listed, key=lambda use: (use.verdict not in PROBLEMS, use))},
        _licences(uses),
        sorted(exceptions, key=lambda found: (found.expires or "never", *found[:3])),
        today,
        bool(wanted),
    )


def _names(files: Sequence[str]) -> dict[str, str]:
    """A repository is named by its report's path, less what all the paths share: `a/report.json` is `a`."""
    paths = {file: os.path.splitext(os.path.abspath(file))[0].split(os.sep) for file in files}
    if len({tuple(names) for names in paths.values()}) < len(files):
        raise GateError("two of the reports have the same path, so they cannot be told apart")
    if len(files) == 1:
        return {file: names[-1] for file, names in paths.items()}
    shortest = min(map(len, paths.values()))
    start = min(_shared(paths.values()), shortest - 1)
    end = min(_shared(names[::-1] for names in paths.values()), shortest - 1 - start)
    return {file: "/".join(names[start : len(names) - end]) for file, names in paths.items()}


def _shared(paths: Iterable[list[str]]) -> int:
    """How many names all the paths begin with."""
    return len(list(takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))))


def _use(package: dict[str, Any], ecosystem: str) -> Sighting:
    licence = _in_order(package["elected"] or package["licence"] or "")
    ships = {
        (name, _in_order(found.licence))
        for found in map(bundled_of, package["bundled"])
        if found.kind in ("code", "library")
        for name in found.components or [found.source.rpartition("/")[2]]
    }
    release = string(package["name"]), string(package["version"] or ""), sys.intern(package.get("ecosystem", ecosystem))
    verdict = VERDICTS[VERDICTS.index(package["verdict"])]
    return Sighting(*release, licence, category_of(licence), verdict, tuple(sorted(ships)))


@cache
def _in_order(licence: str) -> str:
    """So that "MIT AND ISC" and "ISC AND MIT" are one."""
    return licence and str(_ordered(parse(licence)))


def _ordered(one: Expression) -> Expression:
    return Group(one.operator, tuple(sorted(map(_ordered, one.parts), key=str))) if isinstance(one, Group) else one


def _is_wanted(use: Sighting, globs: Sequence[str]) -> bool:
    names = (use.name, *(name for name, _ in use.ships))
    return any(fnmatchcase(name.lower(), glob.lower()) for name in names for glob in globs)


def _exceptions(report: Saved, repository: str) -> Iterator[Excepted]:
    """A floor's settings have its own exceptions, and those of the repository that it counts."""
    own, counted = (
        [text for one in settings if one.key == "exceptions" for text in one.values]
        for settings in (report.policy, report.floor)
    )
    for text in dict.fromkeys((*own, *counted)):
        match = _EXCEPTION.fullmatch(text)
        package, licence, expires, reason = match.groups("") if match else (text, "", "", "")
        yield Excepted(repository, package, licence, expires or None, reason, not report.floor or text in counted)


def _licences(uses: dict[Sighting, list[str]]) -> list[tuple[Category, str, int, int]]:
    packages: dict[str, set[tuple[str, ...]]] = {}
    users: dict[str, set[str]] = {}
    for use, repositories in uses.items():
        for licence in (use.licence, *(licence for _, licence in use.ships)) if use.verdict != "skipped" else ():
            packages.setdefault(licence, set()).add(use[:3])
            users.setdefault(licence, set()).update(repositories)
    rows = ((category_of(key), key or "not known", len(found), len(users[key])) for key, found in packages.items())
    return sorted(rows, key=lambda row: (-CATEGORIES.index(row[0]), -row[2], row[1]))
