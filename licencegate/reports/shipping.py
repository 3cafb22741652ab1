"""What ships, and the licences that it ships under. Notices and obligations both start here."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from licencegate.licences import categories
from licencegate.licences.expression import Expression, Term, parse
from licencegate.model import CATEGORIES, SHIPPED, Bundled, Package, Report


class Applying(NamedTuple):
    """One licence that applies to a package or to a part of it."""

    term: Term
    inside: Bundled | None = None
    """None for the package's own licence."""


def shipped(report: Report, *, one_platform: bool) -> list[Package]:
    """Runtime packages, once each. With no platform named, another's is left out only if nothing is known of it."""
    wanted = [
        package
        for package in report.packages
        if package.scope in SHIPPED and (package.attribution.here or (not one_platform and package.evidence))
    ]
    wanted += [component.runtime for component in report.components if component.runtime]
    found: dict[str, Package] = {}
    for package in sorted(wanted, key=lambda p: (p.attribution.has_texts, bool(p.licence), len(p.bundled))):
        found[package.purl] = _joined(package, found.get(package.purl))
    return sorted(found.values(), key=lambda package: (package.name.lower(), package.version or "", package.purl))


def _joined(package: Package, other: Package | None) -> Package:
    """Two components can use different parts of one package, each with its own licence files."""
    if other is None:
        return package
    licences = [Bundled(other.elected or other.licence, "", kind="code")] if other.licence else []
    differing = licences if other.licence != package.licence and other.attribution.has_texts else []
    return replace(
        package,
        documents=tuple(dict.fromkeys((*package.documents, *other.documents))),
        bundled=tuple(dict.fromkeys((*package.bundled, *other.bundled, *differing))),
        unidentified=tuple(dict.fromkeys((*package.unidentified, *other.unidentified))),
    )


def applying(package: Package) -> Iterator[Applying]:
    """Of a choice, the way that the policy elected, or else the least demanding."""
    if licence := package.elected or package.licence:
        yield from map(Applying, _lightest(parse(licence)))
    for found in sorted(package.bundled, key=lambda found: (found.licence, found.kind, found.component or "")):
        yield from (Applying(term, found) for term in _lightest(parse(found.licence)))


def _lightest(expression: Expression) -> list[Term]:
    if isinstance(expression, Term):
        return [expression]
    ways = [_lightest(part) for part in expression.parts]
    if expression.operator == "AND":
        return [term for way in ways for term in way]
    return min(ways, key=lambda way: max(CATEGORIES.index(categories.of_expression(term)) for term in way))
