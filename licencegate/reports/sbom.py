"""What the two SBOM formats share."""

import re
from typing import NamedTuple

from licencegate.model import SCOPES, Component, Package, Report


class Bill(NamedTuple):
    packages: dict[str, Package]
    """By purl. A package that several components use stands once, in its widest scope."""
    needs: dict[str, list[str]]
    """The purls that each purl depends on."""


def bill_of(report: Report) -> Bill:
    widest_last = sorted(report.packages, key=lambda package: -SCOPES.index(package.scope))
    packages = dict(sorted({package.purl: package for package in widest_last}.items()))
    needs: dict[str, set[str]] = {purl: set() for purl in packages}
    for package in report.packages:
        for parent in package.required_by:
            needs[parent].add(package.purl)
    return Bill(packages, {purl: sorted(found) for purl, found in needs.items()})


def tops(component: Component) -> list[Package]:
    """What a component needs itself, and what nothing else accounts for."""
    return [package for package in component.packages if package.direct or not package.required_by]


def portable(licence: str) -> str:
    """`AdditionRef-` came with SPDX 3; before that, unlisted terms can only be a licence of their own."""
    return re.sub(r"([^\s()]+) WITH AdditionRef-([^\s()]+)", r"(\1 AND LicenseRef-\2)", licence)
