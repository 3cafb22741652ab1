"""What the two SBOM formats share."""

import re
import uuid
from typing import NamedTuple

from licencegate.model import SCOPES, Bundled, Component, Package, Report
from licencegate.reports.check.json import dump

_LICENCE_FILE = re.compile(r"(?:licen[sc]e|copying)(?:[-_.](?!(?:txt|md|rst)$)(.+?))?(?:\.(?:txt|md|rst))?", re.I)


class PackageGraph(NamedTuple):
    packages: dict[str, Package]
    """By purl. A package that several components use stands once, in its widest scope."""
    needs: dict[str, list[str]]
    """The purls that each purl depends on."""


def graph_of(report: Report) -> PackageGraph:
    best_last = sorted(report.packages, key=lambda package: (-SCOPES.index(package.scope), package.inspected))
    packages = dict(sorted({package.purl: package for package in best_last}.items()))
    needs: dict[str, set[str]] = {purl: set() for purl in packages}
    for package in report.packages:
        for parent in needs.keys() & package.required_by:
            needs[parent].add(package.purl)
    return PackageGraph(packages, {purl: sorted(found) for purl, found in needs.items()})


def tops(component: Component) -> list[Package]:
    """What a component needs itself, and what nothing else accounts for."""
    present = {package.purl for package in component.packages}
    return [package for package in component.packages if package.direct or present.isdisjoint(package.required_by)]


def libraries(package: Package) -> list[tuple[str, str]]:
    """The name and licence of each native library or program that it ships, and of code that the policy objects to."""
    shipped = (e for e in package.bundled if e.kind == "library" or (e.kind == "code" and e.effect != "listed"))
    distinct: dict[tuple[str, str], str] = {}
    # Licence files and the table of libraries spell one name in several ways.
    for name, licence in sorted((name, entry.licence) for entry in shipped for name in _names(entry)):
        distinct[name.lower().removeprefix("lib"), licence] = name
    return sorted((name, licence) for (_, licence), name in distinct.items())


def _names(entry: Bundled) -> list[str]:
    """Where nothing names it, it is called after its file, or after what its licence file is for."""
    if entry.components:
        return list(entry.components)
    *_, folder, file = ["", *re.split("/|: ", entry.source)]
    if about := _LICENCE_FILE.fullmatch(file):
        return [about[1] or folder or file]
    return [file]


def serial(content: object) -> str:
    """From the content and its time, so that a build can be reproduced."""
    return uuid.uuid5(uuid.NAMESPACE_OID, dump(content, None)).urn


def portable(licence: str) -> str:
    """`AdditionRef-` came with SPDX 3; before that, unlisted terms can only be a licence of their own."""
    return re.sub(r"([^\s()]+) WITH AdditionRef-([^\s()]+)", r"(\1 AND LicenseRef-\2)", licence)
