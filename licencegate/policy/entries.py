"""The entries of a policy's lists, and the packages that they match."""

from dataclasses import dataclass, field
from datetime import date
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from licencegate.ecosystems.registry import ecosystem_of
from licencegate.licences.expression import Expression, Term


class Preset(str):
    """The origin of a rule that comes with licencegate, and not from a user's file."""


class Listed(NamedTuple):
    """One entry of `allow` or `deny`."""

    name: str
    """As it is best written: an id, a family, a category, `A WITH E`, or `*`."""
    terms: frozenset[Term]
    origin: str

    def __str__(self) -> str:
        return self.name


class Subject(NamedTuple):
    """A package, as a rule sees it."""

    name: str
    version: str | None
    ecosystem: str
    component: str
    """The name that it has with no table. A table's name means something only in its own policy."""
    path: str
    component_ecosystem: str


def names_package(pattern: str, name: str, ecosystem: str) -> bool:
    known = ecosystem_of(ecosystem)
    pattern = known.normalise(pattern)
    # A path stands for all that is below it.
    is_below = known.takes_the_rest and fnmatchcase(f"{name}/", f"{pattern.removeprefix('./').rstrip('/')}/*")
    return pattern == name or is_below or fnmatchcase(name, pattern)


@dataclass(frozen=True, slots=True)
class Override:
    """An exception or a clarification."""

    kind: Literal["exception", "clarification"]
    package: str
    licence: Expression
    reason: str
    origin: str = field(compare=False)
    ecosystem: str | None = None
    component: str | None = None
    version: str | None = None
    expires: date | None = None
    files: str | None = None
    """For an entry about only some of the package's files."""
    approved_by: str | None = None
    ticket: str | None = None
    place: tuple[str, str | None] | None = None
    """Where `component` names a table of its own policy, that table's path and ecosystem."""

    def matches(self, subject: Subject) -> bool:
        return (
            names_package(self.package, subject.name, subject.ecosystem)
            and self.ecosystem in (None, subject.ecosystem, subject.component_ecosystem)
            and self._matches_component(subject)
            and self._matches_version(subject)
        )

    def _matches_component(self, subject: Subject) -> bool:
        if self.place is None:
            return self.component in (None, subject.component, subject.path)
        return (self.place[0] or ".") == subject.path and self.place[1] in (None, subject.component_ecosystem)

    def _matches_version(self, subject: Subject) -> bool:
        if self.version is None or subject.version is None:
            return self.version is None
        wanted, found = self.version.removeprefix("v"), subject.version.removeprefix("v")
        return fnmatchcase(found, wanted) or ecosystem_of(subject.ecosystem).same_version(wanted, found)

    def is_live(self, today: date) -> bool:
        return self.expires is None or today <= self.expires

    def __str__(self) -> str:
        package = " ".join(filter(None, (self.package, self.version, self.ecosystem and f"({self.ecosystem})")))
        place = f" in {self.component}" if self.component else ""
        place += f", in {self.files}," if self.files else ""
        verb = "may use" if self.kind == "exception" else "is"
        marks = (self.approved_by and f"approved by {self.approved_by}", self.ticket and f"ticket {self.ticket}")
        signed = f" ({'; '.join(filter(None, marks))})" if any(marks) else ""
        until = f" until {self.expires}" if self.expires else ""
        return f"{package}{place} {verb} {str(self.licence).replace('LicenseRef-', '')}{until}: {self.reason}{signed}"
