"""`notices`."""

import tempfile

from licencegate.cli.commands import Call
from licencegate.cli.outputs import formats_of
from licencegate.reports import wording
from licencegate.reports.notices.content import NOT_HERE, Notices
from licencegate.reports.shipping import shipped
from licencegate.scan import scan

_MOST_GAPS_SHOWN = 20


def run(call: Call) -> int:
    with tempfile.TemporaryDirectory(prefix="licencegate-", ignore_cleanup_errors=True) as texts:
        report = scan(call.options(attribution=True, texts=texts), call.host)
        notices = Notices(shipped(report, one_platform=bool(call.arguments.platform)), report.unread)
    call.outputs.emit(formats_of("notices", notices))
    if notices.gaps:
        shown = (f"{label}: {gap}" for label, gap in notices.gaps[:_MOST_GAPS_SHOWN])
        for line in (*shown, f"The notices have {wording.count(len(notices.gaps), 'gap')}, and name each."):
            call.console.note(line)
        if any(gap == NOT_HERE for _, gap in notices.gaps):
            call.console.note("Install the packages whose files are not here, or run: licencegate fetch --texts")
    return 1 if call.arguments.strict and notices.gaps else 0
