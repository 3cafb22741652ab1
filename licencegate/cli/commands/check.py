"""`check` and `list`."""

import os
import time
from argparse import Namespace
from dataclasses import replace

from licencegate.cli.commands import Call
from licencegate.cli.outputs import formats_of
from licencegate.errors import GateError
from licencegate.host import Host
from licencegate.model import Package, Product, Report
from licencegate.reports import wording
from licencegate.reports.terminal import Terminal
from licencegate.scan import scan

_WITH_A_SUMMARY = ("text", "json", "markdown", "github", "html", "sarif", "junit")
_SBOMS = ("cyclonedx", "spdx")
_ATTRIBUTING = (*_SBOMS, "csv", "markdown", "html")


def run(call: Call) -> int:
    arguments = call.arguments
    gates = arguments.command == "check"
    every_package = not gates or arguments.all
    created = None if call.outputs.names.isdisjoint(_SBOMS) else _created(call.host)
    if gates and arguments.scope and not created:
        raise GateError("with check, --scope narrows only an SBOM; the policy's scopes say what is judged")
    report = scan(call.options(attribution=not call.outputs.names.isdisjoint(_ATTRIBUTING)), call.host)
    if created:
        report = replace(report, product=_product(report, arguments, created))

    def render(name: str, terminal: Terminal) -> str:
        shown = _narrowed(report, arguments) if name in _SBOMS or not gates else report
        options = {
            "text": {"every_package": every_package, "problems": gates},
            "markdown": {"every_package": every_package},
        }
        return formats_of("check", shown, **options.get(name, {}))(name, terminal)

    call.outputs.emit(render)
    if report.unread and call.outputs.names.isdisjoint(_WITH_A_SUMMARY):
        call.console.note(wording.not_read(report.unread))
    return 1 if gates and not report.passed else 0


def _narrowed(report: Report, arguments: Namespace) -> Report:
    def is_shown(package: Package) -> bool:
        return (not arguments.scope or package.scope in arguments.scope) and (package.direct or not arguments.direct)

    components = (replace(one, packages=tuple(filter(is_shown, one.packages))) for one in report.components)
    hidden = sum(not is_shown(package) for package in report.failures)
    options = (
        *report.narrowed_by,
        *(f"--scope {scope}" for scope in arguments.scope),
        *["--direct"] * arguments.direct,
    )
    return replace(report, components=tuple(components), failures_left_out=hidden, narrowed_by=options)


def _created(host: Host) -> str:
    written = host.environ.get("SOURCE_DATE_EPOCH", "").strip()
    if written and not (written.isascii() and written.isdigit() and len(written) < 12):
        raise GateError(f'SOURCE_DATE_EPOCH is "{written[:40]}", which is not a number of seconds')
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(written or host.now)))


def _product(report: Report, arguments: Namespace, created: str) -> Product:
    """Named by the flags, else by the manifest at the top or of the only component, else after the folder."""
    tops = [one for one in report.components if one.path == "." or len(report.components) == 1]
    projects = sorted((one.project for one in tops if one.project), key=lambda project: not project[1])
    name, version = projects[0] if projects else (os.path.basename(os.path.abspath(arguments.path)) or "/", None)
    name, version = arguments.product or name, arguments.product_version or version
    return Product(name, version, arguments.supplier, created, arguments.with_reasons)
