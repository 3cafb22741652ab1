"""`merge`."""

from argparse import Namespace

from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs, formats_of
from licencegate.host import Host
from licencegate.review.merging import merge


def run(arguments: Namespace, host: Host, console: Console) -> int:
    outputs = Outputs(arguments, console)
    merged = merge(arguments.files, host.today, arguments.package)
    outputs.emit(formats_of("merge", merged))
    return 0 if merged.passed else 1
