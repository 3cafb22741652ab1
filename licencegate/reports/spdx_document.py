"""The report as an SPDX 2.3 document, in JSON."""

import re
import uuid
from typing import Any

from licencegate import __version__
from licencegate.model import Package, Report
from licencegate.reports.escaping import visible
from licencegate.reports.json_report import dump
from licencegate.reports.sbom import bill_of, portable, tops

_NOTHING = "NOASSERTION"
_NEEDED_AS = {"runtime": "DEPENDENCY_OF", "test": "TEST_DEPENDENCY_OF", "dev": "DEV_DEPENDENCY_OF"}


def render(report: Report) -> str:
    bill = bill_of(report)
    ids = {purl: f"SPDXRef-Package-{number}" for number, purl in enumerate(bill.packages, 1)}
    own = {f"SPDXRef-Component-{number}": component for number, component in enumerate(report.components, 1)}
    packages = [_element(ref, component.name) for ref, component in own.items()]
    packages += [_package(ids[purl], package) for purl, package in bill.packages.items()]
    links = [("SPDXRef-DOCUMENT", "DESCRIBES", ref) for ref in own]
    links += [(ids[p.purl], _NEEDED_AS[p.scope], ref) for ref, component in own.items() for p in tops(component)]
    links += [(ids[purl], "DEPENDS_ON", ids[needed]) for purl, found in bill.needs.items() for needed in found]
    concluded = " ".join(package.get("licenseConcluded", "") for package in packages)
    return dump(
        {
            "spdxVersion": "SPDX-2.3",
            "dataLicense": "CC0-1.0",
            "SPDXID": "SPDXRef-DOCUMENT",
            "name": "Dependencies of " + ", ".join(dict.fromkeys(visible(found.name) for found in report.components)),
            # From the content, so that the same inputs give the same document on the same day.
            "documentNamespace": uuid.uuid5(uuid.NAMESPACE_OID, dump([packages, links, str(report.day)])).urn,
            "creationInfo": {"created": f"{report.day}T00:00:00Z", "creators": [f"Tool: licencegate-{__version__}"]},
            "packages": packages,
            "hasExtractedLicensingInfos": [
                {"licenseId": ref, "name": ref.removeprefix("LicenseRef-"), "extractedText": "See the package's files."}
                for ref in sorted(set(re.findall(r"LicenseRef-[\w.-]+", concluded)))
            ],
            "relationships": [
                {"spdxElementId": a, "relationshipType": how, "relatedSpdxElement": b} for a, how, b in links
            ],
        }
    )


def _expression(licence: str) -> str:
    """The standard allows `+` on any id, and its own validator does not."""
    return re.sub(r"([\w.-]+)\+", r"LicenseRef-\1-or-later", portable(licence))


def _element(ref: str, name: str) -> dict[str, Any]:
    return {"SPDXID": ref, "name": visible(name), "downloadLocation": _NOTHING, "filesAnalyzed": False}


def _package(ref: str, package: Package) -> dict[str, Any]:
    purl = {"referenceCategory": "PACKAGE-MANAGER", "referenceType": "purl", "referenceLocator": package.purl}
    return {
        **_element(ref, package.name),
        **({"versionInfo": visible(package.version)} if package.version else {}),
        "licenseConcluded": _expression(package.licence) if package.licence else _NOTHING,
        "licenseComments": visible(f"{package.verdict}: {package.reason}"),
        "externalRefs": [purl],
    }
