"""The report as a CycloneDX 1.6 SBOM."""

from typing import Any

from licencegate import __version__
from licencegate.model import Package, Report
from licencegate.reports.escaping import visible
from licencegate.reports.json_report import dump
from licencegate.reports.sbom import bill_of, portable, tops


def render(report: Report) -> str:
    bill = bill_of(report)
    own = {f"component-{number}": component for number, component in enumerate(report.components, 1)}
    needs = {ref: [package.purl for package in tops(component)] for ref, component in own.items()} | bill.needs
    applications = [{"type": "application", "bom-ref": ref, "name": visible(found.name)} for ref, found in own.items()]
    tool = {"type": "application", "name": "licencegate", "version": __version__}
    repository = {"type": "application", "bom-ref": "repository", "name": "repository", "components": applications}
    return dump(
        {
            "bomFormat": "CycloneDX",
            "specVersion": "1.6",
            "version": 1,
            "metadata": {"tools": {"components": [tool]}, "component": repository},
            "components": [_library(package) for package in bill.packages.values()],
            "dependencies": [{"ref": ref, "dependsOn": to} for ref, to in ({"repository": list(own)} | needs).items()],
        }
    )


def _library(package: Package) -> dict[str, Any]:
    facts = [("scope", package.scope), ("verdict", package.verdict), ("elected", package.elected)]
    facts += [("bundled", licence) for licence in dict.fromkeys(found.licence for found in package.bundled)]
    library = {
        "type": "library",
        "bom-ref": package.purl,
        "name": visible(package.name),
        "version": package.version and visible(package.version)[:1024],
        "scope": "required" if package.scope == "runtime" else "excluded",
        "licenses": package.licence and [{"expression": portable(package.licence), "acknowledgement": "concluded"}],
        "purl": package.purl,
        "properties": [{"name": f"licencegate:{name}", "value": value} for name, value in facts if value],
    }
    return {key: value for key, value in library.items() if value}
