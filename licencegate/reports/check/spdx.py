"""The report as an SPDX 2.3 document, in JSON."""

import re
from typing import Any

from licencegate import __version__
from licencegate.model import Component, Package, Product, Report
from licencegate.reports.check.json import dump
from licencegate.reports.check.sbom import graph_of, libraries, portable, serial, tops
from licencegate.reports.escaping import uri, visible

_NOTHING = "NOASSERTION"
_DOCUMENT, _PRODUCT = "SPDXRef-DOCUMENT", "SPDXRef-Product"
_NEEDED_AS = {
    "runtime": "DEPENDENCY_OF",
    "system": "RUNTIME_DEPENDENCY_OF",
    "test": "TEST_DEPENDENCY_OF",
    "dev": "DEV_DEPENDENCY_OF",
}
_OF_A_GROUP = re.compile(
    r"(?i),| and |\b(?:inc|llc|ltd|gmbh|corp\w*|foundation|team|authors|contributors|developers|project|community)\b"
)
# SPDX's validator takes only an address whose host ends in a short word.
_VALID_ADDRESS = re.compile(r"https?://(?:[a-z0-9]+[-.])*[a-z0-9]+\.[a-z]{2,5}(?::\d{1,5})?(?:/.*)?", re.IGNORECASE)


def render(report: Report) -> str:
    product = report.product
    supplier = product.supplier and _actor(product.supplier, is_group=True)
    own = {f"SPDXRef-Component-{number}": component for number, component in enumerate(report.components, 1)}
    packages, links = _own_elements(product, own, supplier)
    _add_dependencies(report, own, packages, links)
    concluded = " ".join(package.get("licenseConcluded", "") for package in packages)
    unread = ", ".join(visible(project.file) for project in report.unread)
    creators = [f"Tool: licencegate-{__version__}", *filter(None, [supplier])]
    content = {
        "name": visible(" ".join(filter(None, (product.name, product.version)))),
        "creationInfo": {"created": product.created, "creators": creators},
        **({"comment": f"Incomplete: the dependencies of these were not read: {unread}"} if unread else {}),
        "packages": packages,
        "hasExtractedLicensingInfos": [
            {"licenseId": ref, "name": ref.removeprefix("LicenseRef-"), "extractedText": "See the package's files."}
            for ref in sorted(set(re.findall(r"LicenseRef-[\w.-]+", concluded)))
        ],
        "relationships": [
            {"spdxElementId": a, "relationshipType": how, "relatedSpdxElement": b} for a, how, b in links
        ],
    }
    head = {"spdxVersion": "SPDX-2.3", "dataLicense": "CC0-1.0", "SPDXID": _DOCUMENT}
    return dump({**head, "documentNamespace": serial(content), **content})


def _own_elements(
    product: Product, own: dict[str, Component], supplier: str | None
) -> tuple[list[dict[str, Any]], list[tuple[str, str, str]]]:
    """A product of one component is that component."""
    described = {_PRODUCT if len(own) != 1 else next(iter(own)): (product.name, product.version)}
    parts = {ref: found.project or (found.name, None) for ref, found in own.items() if ref not in described}
    named = (described | parts).items()
    links = [*((_DOCUMENT, "DESCRIBES", ref) for ref, _ in named), *((_PRODUCT, "CONTAINS", ref) for ref in parts)]
    return [_element(ref, *name, supplier=supplier, primaryPackagePurpose="APPLICATION") for ref, name in named], links


def _add_dependencies(
    report: Report, own: dict[str, Component], packages: list[dict[str, Any]], links: list[tuple[str, str, str]]
) -> None:
    graph = graph_of(report)
    ids = {purl: f"SPDXRef-Package-{number}" for number, purl in enumerate(graph.packages, 1)}
    links += [(ids[p.purl], _NEEDED_AS[p.scope], ref) for ref, component in own.items() for p in tops(component)]
    links += [(ids[purl], "DEPENDS_ON", ids[needed]) for purl, found in graph.needs.items() for needed in found]
    for purl, package in graph.packages.items():
        packages.append(_package(ids[purl], package, report.product.with_reasons))
        for number, (name, licence) in enumerate(libraries(package), 1):
            ref = f"{ids[purl]}-Library-{number}"
            packages.append(_element(ref, name, None, licenseConcluded=_expression(licence)))
            links.append((ids[purl], "CONTAINS", ref))


def _expression(licence: str) -> str:
    """The standard allows `+` on any id, and its own validator does not."""
    return re.sub(r"([\w.-]+)\+", r"LicenseRef-\1-or-later", portable(licence))


def _actor(name: str, *, is_group: bool = False) -> str | None:
    """SPDX must be told a person from an organisation, which metadata does not do. Brackets would hold an email."""
    kind = "Organization" if is_group or _OF_A_GROUP.search(name) else "Person"
    plain = " ".join(re.sub(r"[()]", " ", visible(name)).split())
    return f"{kind}: {plain}" if plain else None


def _address(address: str | None) -> str | None:
    return uri(address) if address and _VALID_ADDRESS.fullmatch(address) else None


def _element(ref: str, name: str, version: str | None, **more: object) -> dict[str, Any]:
    given = {key: value for key, value in {"versionInfo": version and visible(version), **more}.items() if value}
    return {"SPDXID": ref, "name": visible(name), "downloadLocation": _NOTHING, "filesAnalyzed": False, **given}


def _package(ref: str, package: Package, with_reason: bool) -> dict[str, Any]:
    attribution = package.attribution
    return _element(
        *(ref, package.name, package.version),
        supplier=(attribution.supplier and _actor(attribution.supplier)) or _NOTHING,
        downloadLocation=_address(attribution.download),
        sourceInfo=package.source_package and visible(f"built from the source package {package.source_package}"),
        homepage=_address(package.url),
        checksums=[{"algorithm": name.upper(), "checksumValue": digest} for name, digest in attribution.hashes],
        licenseConcluded=_expression(package.licence) if package.licence else _NOTHING,
        licenseComments=visible(f"{package.verdict}: {package.reason}") if with_reason else package.verdict,
        copyrightText="\n".join(map(visible, attribution.copyrights)),
        externalRefs=[
            {"referenceCategory": "PACKAGE-MANAGER", "referenceType": "purl", "referenceLocator": package.purl}
        ],
    )
