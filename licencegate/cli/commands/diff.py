"""`diff`."""

from argparse import Namespace

from licencegate.cli.commands import scan_options
from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs, formats_of
from licencegate.host import Host
from licencegate.review.run import review


def run(arguments: Namespace, host: Host, console: Console) -> int:
    outputs = Outputs(arguments, console)
    options = scan_options(arguments, host, console, attribution=True)
    found = review(options, host, arguments.base, by_base=arguments.policy_from == "base")
    outputs.emit(formats_of("diff", found))
    return 0 if found.passed else 1
