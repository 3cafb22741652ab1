"""The report as a CycloneDX 1.6 SBOM."""

from typing import Any

from licencegate import __version__
from licencegate.model import SHIPPED, Package, Report
from licencegate.reports.check.json import dump
from licencegate.reports.check.sbom import graph_of, libraries, portable, serial, tops
from licencegate.reports.escaping import uri, visible

_TOP = "repository"
_LONGEST_VERSION = 1024


def render(report: Report) -> str:
    graph, product = graph_of(report), report.product
    own = {f"component-{number}": component for number, component in enumerate(report.components, 1)}
    needs = {ref: [package.purl for package in tops(component)] for ref, component in own.items()} | graph.needs
    supplier = product.supplier and {"name": visible(product.supplier)}
    # With no version, readers take these for headings and not for packages.
    parts = [_element("application", ref, found.name, None) for ref, found in own.items()]
    top = _element("application", _TOP, product.name, product.version, supplier=supplier, components=parts)
    metadata = {
        "timestamp": product.created,
        "tools": {"components": [{"type": "application", "name": "licencegate", "version": __version__}]},
        "authors": supplier and [supplier],
        "component": top,
        "supplier": supplier,
        "properties": _properties([("unread", project.file) for project in report.unread]),
    }
    content = {
        "metadata": {key: value for key, value in metadata.items() if value},
        "components": [_library(package, product.with_reasons) for package in graph.packages.values()],
        "dependencies": [{"ref": ref, "dependsOn": to} for ref, to in ({_TOP: list(own)} | needs).items()],
        **({"compositions": [{"aggregate": "incomplete", "assemblies": [_TOP]}]} if report.unread else {}),
    }
    head = {"bomFormat": "CycloneDX", "specVersion": "1.6", "serialNumber": serial(content), "version": 1}
    return dump(head | content)


def _element(kind: str, ref: str, name: str, version: str | None, **more: object) -> dict[str, Any]:
    version = version and visible(version)[:_LONGEST_VERSION]
    fields = {"type": kind, "bom-ref": ref, "name": visible(name), "version": version, **more}
    return {key: value for key, value in fields.items() if value}


def _licences(licence: str | None) -> list[dict[str, str]]:
    return [{"expression": portable(licence), "acknowledgement": "concluded"}] if licence else []


def _properties(facts: list[tuple[str, str | None]]) -> list[dict[str, str]]:
    return [{"name": f"licencegate:{name}", "value": visible(value)} for name, value in facts if value]


def _library(package: Package, with_reason: bool) -> dict[str, Any]:
    attribution = package.attribution
    facts = [("scope", package.scope), ("verdict", package.verdict), ("elected", package.elected)]
    facts += [("source-package", package.source_package), ("layer", package.layer.digest if package.layer else None)]
    facts += [("bundled", licence) for licence in dict.fromkeys(found.licence for found in package.bundled)]
    facts += [("reason", package.reason)] if with_reason else []
    addresses = {"website": package.url, "distribution": attribution.download}
    return _element(
        *("library", package.purl, package.name, package.version),
        supplier=attribution.supplier and {"name": visible(attribution.supplier)},
        scope="required" if package.scope in SHIPPED else "excluded",
        hashes=[{"alg": name.upper().replace("SHA", "SHA-"), "content": digest} for name, digest in attribution.hashes],
        licenses=_licences(package.licence),
        copyright="; ".join(map(visible, attribution.copyrights)),
        purl=package.purl,
        externalReferences=[{"type": kind, "url": uri(address)} for kind, address in addresses.items() if address],
        properties=_properties(facts),
        components=[
            _element("library", f"{package.purl}|library-{number}", name, None, licenses=_licences(licence))
            for number, (name, licence) in enumerate(libraries(package), 1)
        ],
    )
