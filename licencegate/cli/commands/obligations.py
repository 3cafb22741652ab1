"""`obligations`."""

from licencegate.cli.commands import Call
from licencegate.reports.obligations import Obligations, render_json, render_markdown, render_text
from licencegate.reports.shipping import shipped
from licencegate.scan import scan


def run(call: Call) -> int:
    report = scan(call.options(attribution=True), call.host)
    found = Obligations(shipped(report, one_platform=bool(call.arguments.platform)), report.unread, call.arguments.use)
    plain = {"json": render_json, "markdown": render_markdown}
    call.outputs.emit(lambda name, terminal: plain[name](found) if name in plain else render_text(found, terminal))
    return 0
