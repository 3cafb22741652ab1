"""`why`."""

from argparse import Namespace

from licencegate.cli.commands import scan_options
from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs
from licencegate.host import Host
from licencegate.reports.why import find, render_json, render_text
from licencegate.scan import scan_repository
from licencegate.scan.repository import open_repository


def run(arguments: Namespace, host: Host, console: Console) -> int:
    outputs = Outputs(arguments, console)
    options = scan_options(arguments, host, console, attribution=True)
    repository = open_repository(options, host)
    rows, file = find(scan_repository(repository, options), arguments.package), repository.policy.file
    outputs.emit(lambda name, terminal: render_json(rows) if name == "json" else render_text(rows, terminal, file))
    return 0
