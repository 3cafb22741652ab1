"""`notices`."""

import tempfile
from argparse import Namespace
from dataclasses import replace

from licencegate.cli.commands import scan_options
from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs, formats_of
from licencegate.host import Host
from licencegate.reports import wording
from licencegate.reports.notices.content import NOT_HERE, Notices
from licencegate.reports.shipping import shipped
from licencegate.scan import scan

_MOST_GAPS_SHOWN = 20


def run(arguments: Namespace, host: Host, console: Console) -> int:
    outputs = Outputs(arguments, console)
    host = host.aimed_at(arguments.platform)
    with tempfile.TemporaryDirectory(prefix="licencegate-", ignore_cleanup_errors=True) as texts:
        report = scan(replace(scan_options(arguments, host, console), attribution=True, texts=texts), host)
        notices = Notices(shipped(report, one_platform=bool(arguments.platform)), report.unread)
    outputs.emit(formats_of("notices", notices))
    if notices.gaps:
        shown = (f"{label}: {gap}" for label, gap in notices.gaps[:_MOST_GAPS_SHOWN])
        for line in (*shown, f"The notices have {wording.count(len(notices.gaps), 'gap')}, and name each."):
            console.note(line)
        if any(gap == NOT_HERE for _, gap in notices.gaps):
            console.note("Install the packages whose files are not here, or run: licencegate fetch --texts")
    return 1 if arguments.strict and notices.gaps else 0
