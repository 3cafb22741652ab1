"""One view over the saved reports of several repositories."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import NamedTuple

from licencegate.errors import GateError
from licencegate.model import CATEGORIES, PROBLEMS, Category, Package, Report, Verdict
from licencegate.review.saved import load_report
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


class Excepted(NamedTuple):
    repository: str
    package: str
    licence: str
    expires: str | None
    reason: str


class Standing(NamedTuple):
    """How one repository stands."""

    name: str
    passed: bool
    summary: dict[Verdict, int]
    unread: int
    has_floor: bool


@dataclass(frozen=True)
class Merged:
    repositories: list[Standing]
    uses: dict[Sighting, list[str]]
    """The repositories of each use: problems first, then by name."""
    licences: list[tuple[Category, str, int, int]]
    """Each licence in a judged package, most demanding first, with how many packages and repositories have it."""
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
        report = load_report(file)
        for use in dict.fromkeys(map(_use, report.packages)):
            uses.setdefault(use, []).append(name)
        repositories.append(Standing(name, report.passed, report.summary, len(report.unread), bool(report.floor)))
        exceptions += _exceptions(report, name)
    listed = [use for use in uses if not wanted or any(fnmatchcase(use.name.lower(), w.lower()) for w in wanted)]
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


def _use(package: Package) -> Sighting:
    licence, ecosystem = sys.intern(package.elected or package.licence or ""), sys.intern(package.ecosystem)
    return Sighting(package.name, package.version or "", ecosystem, licence, category_of(licence), package.verdict)


def _exceptions(report: Report, repository: str) -> list[Excepted]:
    settings = (*report.policy, *report.floor)
    written = dict.fromkeys(text for one in settings if one.key == "exceptions" for text in one.values)
    matches = ((text, _EXCEPTION.fullmatch(text)) for text in written)
    return [Excepted(repository, *m.groups()) if m else Excepted(repository, text, "", None, "") for text, m in matches]


def _licences(uses: dict[Sighting, list[str]]) -> list[tuple[Category, str, int, int]]:
    packages: dict[tuple[Category, str], set[tuple[str, ...]]] = {}
    users: dict[tuple[Category, str], set[str]] = {}
    for use, repositories in uses.items():
        if use.verdict != "skipped":
            packages.setdefault(key := (use.category, use.licence or "not known"), set()).add(use[:3])
            users.setdefault(key, set()).update(repositories)
    rows = ((*key, len(releases), len(users[key])) for key, releases in packages.items())
    return sorted(rows, key=lambda row: (-CATEGORIES.index(row[0]), -row[2], row[1]))
