"""One file a command, each with a `run` that gives the exit status. Only the one that is asked for is imported."""

from argparse import Namespace

from licencegate.cli.console import Console
from licencegate.host import Host
from licencegate.scan.repository import Options


def scan_options(arguments: Namespace, host: Host, console: Console, *, attribution: bool = False) -> Options:
    return Options(
        arguments.path,
        arguments.policy,
        arguments.component,
        arguments.python,
        cache=not arguments.no_cache,
        attribution=attribution,
        workers=host.cores,
        progress=console.progress,
        floor=arguments.floor,
    )
