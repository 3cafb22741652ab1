"""What a set of licence files grants, taken together."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from licencegate.licences import kinship, spdx
from licencegate.licences.dossier import DOCUMENTATION, OTHER_DISTRIBUTIONS, OTHER_VERSIONS, Reading
from licencegate.licences.expression import (
    Expression,
    Term,
    all_of,
    any_of,
    is_choice,
    parse,
    required_parts,
    terms,
)

_NOT_THE_CODE = (DOCUMENTATION, OTHER_VERSIONS, OTHER_DISTRIBUTIONS)


class Grant(NamedTuple):
    """One required part of what a file says."""

    expression: Expression
    third_party: bool
    restriction: bool
    components: tuple[str, ...]
    closed: bool = False
    is_aside: bool = False
    """The file gives it only to the docs, to other versions or to other distributions."""


@lru_cache(maxsize=4096)
def grants(reading: Reading) -> tuple[Grant, ...]:
    if reading.licence is None:
        return ()
    findings = [(finding, _bases(parse(finding.licence))) for finding in reading.findings]
    found = []
    for part in required_parts(parse(reading.licence)):
        bases = _bases(part)
        behind = [finding for finding, named in findings if parse(finding.licence) == part] or [
            finding for finding, named in findings if named & bases
        ]
        found.append(
            Grant(
                part,
                third_party=bool(behind) and all(finding.third_party for finding in behind),
                restriction=any(finding.kind == "restriction" and not finding.third_party for finding in behind),
                components=tuple(dict.fromkeys(finding.component for finding in behind if finding.component)),
                closed=any(finding.closed for finding in behind),
                is_aside=bool(behind) and all(finding.component in _NOT_THE_CODE for finding in behind),
            )
        )
    return tuple(found)


def _bases(expression: Expression) -> set[str]:
    return {spdx.only(term.licence) for term in terms(expression)}


def together(readings: Sequence[Reading]) -> list[Expression]:
    """The required parts of the files of one folder, less the texts that only spell out another file's grant."""
    parts = list(dict.fromkeys(grant.expression for reading in readings for grant in grants(reading)))
    # Only a choice or exception for the whole package can make another file's text redundant.
    explaining = [
        grant.expression
        for reading in readings
        for grant in grants(reading)
        if not grant.third_party and (reading.offers_choice or not is_choice(grant.expression))
    ]
    parts = [part for part in parts if not _is_spelt_out(part, explaining)]
    if not any(reading.offers_choice for reading in readings) or any(map(is_choice, parts)):
        return parts
    # A choice that names no licence is between the files that lie beside it.
    own = [[g.expression for g in grants(r) if not g.third_party and not g.restriction] for r in readings]
    branches = [all_of(kept) for file in own if (kept := [part for part in file if part in parts])]
    chosen = {part for file in own for part in file}
    return [any_of(branches), *(part for part in parts if part not in chosen)] if branches else parts


def _is_spelt_out(part: Expression, parts: Iterable[Expression]) -> bool:
    if not isinstance(part, Term) or part.exception or spdx.is_or_later(part.licence):
        return False
    for other in parts:
        for term in terms(other) if other != part else ():
            if spdx.only(term.licence) == part.licence or (is_choice(other) and _is_branch(part, term)):
                return True
            if part.licence == "GPL-3.0-only" and term.licence.startswith("LGPL-3.0"):
                return True
    return False


def _is_branch(text: Term, branch: Term) -> bool:
    return kinship.same(text.licence, branch.licence) or text.licence in spdx.versions(branch.licence)


def choices(readings: Iterable[Reading]) -> Iterator[Expression]:
    """The choices that the files offer for the package itself."""
    for reading in readings:
        yield from (g.expression for g in grants(reading) if not g.third_party and is_choice(g.expression))
