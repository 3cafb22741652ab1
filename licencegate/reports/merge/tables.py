"""The tables and sentences that the formats of a merged report share. Cells are plain text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from licencegate.model import PROBLEMS, some
from licencegate.reports.wording import count
from licencegate.review.merging import Excepted, Merged, Sighting, Standing

REFUSED = "refused by the floor"


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: Iterable[tuple[str, ...]]


def headline(merged: Merged) -> str:
    failed = sum(not repository.passed for repository in merged.repositories)
    return f"Failed: {failed:,} of {_repositories(len(merged.repositories))}." if failed else "Passed."


def totals(merged: Merged) -> str:
    ended = sum(has_ended(found, merged) for found in merged.exceptions)
    exceptions = count(len(merged.exceptions), "exception") + (f" ({ended:,} ended)" if ended else "")
    if refused := sum(not found.holds for found in merged.exceptions):
        exceptions += f", of which a floor refused {refused:,}"
    return f"{_repositories(len(merged.repositories))}, {count(len(merged.licences), 'licence')}, {exceptions}."


def has_ended(exception: Excepted, merged: Merged) -> bool:
    return exception.expires is not None and exception.expires < str(merged.today)


def _term(exception: Excepted, merged: Merged) -> str:
    return f"{exception.expires or 'never'}{' (ended)' * has_ended(exception, merged)}" if exception.holds else REFUSED


def overview(merged: Merged) -> Iterator[Table]:
    yield Table("Repositories", ("Verdict", "Repository", "Packages"), map(_repository, merged.repositories))
    licences = ((category, name, f"{packages:,}", f"{users:,}") for category, name, packages, users in merged.licences)
    yield Table("Licences by category", ("Category", "Licence", "Packages", "Repositories"), licences)
    exceptions = ((_term(e, merged), e.repository, e.package, e.licence, e.reason) for e in merged.exceptions)
    yield Table("Exceptions", ("Expires", "Repository", "Package", "Licence", "Reason"), exceptions)


def packages(merged: Merged, *, every: bool) -> Table:
    """Those that were asked for, or `every` one; else only the problems and what is excepted."""
    every |= merged.is_filtered
    uses = ((use, users) for use, users in merged.uses.items() if every or use.verdict in (*PROBLEMS, "excepted"))
    rows = (
        (use.verdict, f"{use.name} {use.version}".strip(), _licence(use), ", ".join(users) if every else some(users))
        for use, users in uses
    )
    title = "Packages" if every else "Packages that are not simply allowed"
    return Table(title, ("Verdict", "Package", "Licence", "Repositories"), rows)


def _licence(use: Sighting) -> str:
    return use.licence + (f"; ships {shipped(use)}" if use.ships else "")


def shipped(use: Sighting) -> str:
    return ", ".join(f"{name} ({licence})" for name, licence in use.ships)


def _repositories(number: int) -> str:
    return f"{number:,} repositor{'y' if number == 1 else 'ies'}"


def _repository(repository: Standing) -> tuple[str, ...]:
    facts = [f"{number:,} {verdict}" for verdict, number in repository.summary.items() if number] or ["none"]
    facts += [f"{count(repository.unread, 'project')} unread"] * bool(repository.unread)
    facts += ["held to a floor"] * repository.has_floor
    if repository.narrowed_by:
        facts.append(f"not the whole repository: {' '.join(repository.narrowed_by)}")
    return "passed" if repository.passed else "failed", repository.name, ", ".join(facts)
