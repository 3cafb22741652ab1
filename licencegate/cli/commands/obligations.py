"""`obligations`."""

from argparse import Namespace

from licencegate.cli.commands import scan_options
from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs
from licencegate.host import Host
from licencegate.reports.obligations import Obligations, render_json, render_markdown, render_text
from licencegate.reports.shipping import shipped
from licencegate.scan import scan


def run(arguments: Namespace, host: Host, console: Console) -> int:
    outputs = Outputs(arguments, console)
    host = host.aimed_at(arguments.platform)
    report = scan(scan_options(arguments, host, console, attribution=True), host)
    found = Obligations(shipped(report, one_platform=bool(arguments.platform)), report.unread, arguments.use)
    plain = {"json": render_json, "markdown": render_markdown}
    outputs.emit(lambda name, terminal: plain[name](found) if name in plain else render_text(found, terminal))
    return 0
