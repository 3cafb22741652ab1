"""`why`."""

from licencegate.cli.commands import Call
from licencegate.reports.why import find, render_json, render_text
from licencegate.scan.repository import open_repository
from licencegate.scan.stages import scan_repository


def run(call: Call) -> int:
    options = call.options(attribution=True)
    repository = open_repository(options, call.host)
    rows, file = find(scan_repository(repository, options), call.arguments.package), repository.policy.file
    call.outputs.emit(lambda name, terminal: render_json(rows) if name == "json" else render_text(rows, terminal, file))
    return 0
