"""The report as SARIF 2.1.0, for code scanning."""

from typing import Any
from urllib.parse import quote

from licencegate import __version__
from licencegate.files.tree import join
from licencegate.model import PROBLEMS, Component, Package, Report
from licencegate.reports import wording
from licencegate.reports.escaping import visible
from licencegate.reports.json_report import dump


def render(report: Report) -> str:
    rules = [{"id": verdict, "shortDescription": {"text": wording.MEANINGS[verdict]}} for verdict in PROBLEMS]
    notes = [{"level": "warning", "message": _message(warning)} for warning in report.warnings]
    run = {
        "tool": {"driver": {"name": "licencegate", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(component, package, report.folder) for component, package in wording.problems(report)],
    }
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _result(component: Component, package: Package, folder: str) -> dict[str, Any]:
    file, line = (package.location.file, package.location.line) if package.location else (component.path, None)
    place = {
        "artifactLocation": {"uri": quote(join(folder, file), errors="replace")},
        "region": {"startLine": line or 1},
    }
    return {
        "ruleId": package.verdict,
        "level": "error" if package.fails else "warning",
        "message": _message("; ".join([wording.title(package), *wording.explanation(package)])),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"package/v1": visible(f"{component.path}:{package.purl}")},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, square brackets make a link and braces a placeholder."""
    text = visible(text).replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text.replace("{", "{{").replace("}", "}}")}
