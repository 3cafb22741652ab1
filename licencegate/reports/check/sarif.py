"""The report as SARIF 2.1.0, for code scanning."""

import hashlib
from typing import Any
from urllib.parse import quote

from licencegate import __version__
from licencegate.files.tree import join
from licencegate.model import Component, Location, Package, Report, Unread
from licencegate.reports import wording
from licencegate.reports.check.json import dump
from licencegate.reports.escaping import visible

_RULES = {
    "denied": ("Denied licence", "Remove the package, or record an exception in the policy."),
    "unlisted": ("Licence not allowed", "Add the licence to the policy's also-allow, or record an exception."),
    "unknown": ("Unknown licence", "Read the package's terms, then record a clarification in the policy."),
    "missing": ("No evidence of a licence", "Install the package, or run licencegate fetch."),
    "unread": ("Unread project", "Give its folder an sbom in the policy, make it readable, or add it to exclude."),
}


def render(report: Report) -> str:
    rules = [_rule(name, *texts) for name, texts in _RULES.items()]
    notes = [{"level": "warning", "message": _message(warning)} for warning in report.warnings]
    run = {
        "tool": {"driver": {"name": "licencegate", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [
            *(_result(component, package, report.folder) for component, package in wording.problems(report)),
            *(_unread(project, report.folder) for project in report.unread),
        ],
    }
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(name: str, title: str, advice: str) -> dict[str, Any]:
    """GitHub's code scanning requires all three texts."""
    texts = {"shortDescription": title, "fullDescription": wording.MEANINGS[name], "help": advice}
    return {"id": name, **{key: {"text": text} for key, text in texts.items()}}


def _result(component: Component, package: Package, folder: str) -> dict[str, Any]:
    location = package.location or Location(component.path)
    text = "; ".join([wording.title(package), *wording.explanation(package)])
    identity = f"{component.path}:{package.purl}"
    return _finding(package.verdict, package.fails, text, join(folder, location.file), location.line, identity)


def _unread(project: Unread, folder: str) -> dict[str, Any]:
    text = "; ".join([f"{wording.unread_name(project)} was not read", *wording.unread_explanation(project)])
    return _finding("unread", project.fails, text, join(folder, project.file), None, f"{project.path}:{project.file}")


def _finding(rule: str, fails: bool, text: str, file: str, line: int | None, identity: str) -> dict[str, Any]:
    place = {"artifactLocation": {"uri": quote(file, errors="replace")}, "region": {"startLine": line or 1}}
    # GitHub follows an alert from commit to commit by this key alone.
    line_hash = hashlib.sha256(f"{rule}:{identity}".encode("utf-8", "replace")).hexdigest()[:16] + ":1"
    return {
        "ruleId": rule,
        "level": "error" if fails else "warning",
        "message": _message(text),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"package/v1": visible(identity), "primaryLocationLineHash": line_hash},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, square brackets make a link and braces a placeholder."""
    text = visible(text).replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text.replace("{", "{{").replace("}", "}}")}
