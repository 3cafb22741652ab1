"""`merge`."""

from licencegate.cli.commands import Call
from licencegate.cli.outputs import formats_of
from licencegate.review.merging import merge


def run(call: Call) -> int:
    merged = merge(call.arguments.files, call.host.today, call.arguments.package)
    call.outputs.emit(formats_of("merge", merged))
    return 0 if merged.passed else 1
