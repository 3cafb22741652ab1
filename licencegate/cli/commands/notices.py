"""`notices`."""

import tempfile
from argparse import Namespace
from dataclasses import replace
from importlib import import_module

from licencegate.cli.commands import scan_options
from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs
from licencegate.host import Host
from licencegate.reports import wording
from licencegate.reports.notices.content import Notices, remedies
from licencegate.reports.shipping import shipped
from licencegate.scan import scan
from licencegate.scan.verdicts import Paperwork

_MOST_GAPS_SHOWN = 20


def run(arguments: Namespace, host: Host, console: Console) -> int:
    outputs = Outputs(arguments, console)
    host = host.aimed_at(arguments.platform)
    with tempfile.TemporaryDirectory(prefix="licencegate-", ignore_cleanup_errors=True) as texts:
        report = scan(replace(scan_options(arguments, host, console), paperwork=Paperwork(texts)), host)
        notices = Notices(shipped(report, one_platform=bool(arguments.platform)), report.unread)
    outputs.emit(lambda name, _: import_module(f"licencegate.reports.notices.{name}").render(notices))
    if notices.gaps:
        shown = (f"{label}: {gap}" for label, gap in notices.gaps[:_MOST_GAPS_SHOWN])
        for line in (*shown, f"The notices have {wording.count(len(notices.gaps), 'gap')}, and name each."):
            console.note(line)
        for line in remedies(notices):
            console.note(line)
    return 1 if arguments.strict and notices.gaps else 0
