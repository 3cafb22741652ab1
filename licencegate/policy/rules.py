"""A loaded policy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from licencegate.licences.expression import Expression, Term
from licencegate.model import Ecosystem, Scope, Verdict
from licencegate.naming import python_name, same_python_version


class Listed(NamedTuple):
    """One entry of `allow` or `deny`."""

    name: str
    """As it is best written: an id, a family, `A WITH E`, or `*`."""
    terms: frozenset[Term]
    origin: str


class Subject(NamedTuple):
    """A package, as a rule sees it."""

    name: str
    version: str | None
    ecosystem: Ecosystem
    component: str
    path: str


def names_package(pattern: str, name: str, ecosystem: Ecosystem) -> bool:
    pattern = python_name(pattern) if ecosystem == "python" else pattern
    return pattern == name or fnmatchcase(name, pattern)


@dataclass(frozen=True, slots=True)
class Override:
    """An exception or a clarification."""

    kind: Literal["exception", "clarification"]
    package: str
    licence: Expression
    reason: str
    origin: str = field(compare=False)
    ecosystem: Ecosystem | None = None
    component: str | None = None
    version: str | None = None
    expires: date | None = None

    def matches(self, subject: Subject) -> bool:
        return (
            names_package(self.package, subject.name, subject.ecosystem)
            and self.ecosystem in (None, subject.ecosystem)
            and self.component in (None, subject.component, subject.path)
            and self._matches_version(subject)
        )

    def _matches_version(self, subject: Subject) -> bool:
        if self.version is None or subject.version is None:
            return self.version is None
        wanted, found = self.version.removeprefix("v"), subject.version.removeprefix("v")
        return fnmatchcase(found, wanted) or (subject.ecosystem == "python" and same_python_version(wanted, found))

    def is_live(self, today: date) -> bool:
        return self.expires is None or today <= self.expires


@dataclass(frozen=True, slots=True)
class Rules:
    """What one component is held to."""

    allow: tuple[Listed, ...] = ()
    deny: tuple[Listed, ...] = ()
    scopes: tuple[Scope, ...] = ()
    bundled: Literal["warn", "fail", "ignore"] = "warn"
    platforms: Literal["current", "all"] = "current"
    warn: tuple[Verdict, ...] = ()
    first_party: tuple[str, ...] = ()
    dev_extras: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    require_reasons: bool = False
    python: str | None = None
    exceptions: tuple[Override, ...] = ()
    clarifications: tuple[Override, ...] = ()
    reasons: Mapping[str, str] = field(default_factory=dict)
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Where each key was last set."""


@dataclass(frozen=True, slots=True)
class Section:
    """A `[components.NAME]` table."""

    name: str
    path: str
    """From the top of the repository, which is ""."""
    ecosystem: Ecosystem | None
    rules: Rules
    origin: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Policy:
    rules: Rules
    sections: tuple[Section, ...] = ()
    file: str | None = None
    """The repository's own policy file, if that is where this came from."""
