"""One file a command, each with a `run` that gives the exit status. Only the one that is asked for is imported."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs
from licencegate.errors import GateError
from licencegate.host import Host
from licencegate.scan.options import Options, is_image


class Call:
    """One use of a command."""

    def __init__(self, arguments: Namespace, host: Host, console: Console) -> None:
        self.arguments = arguments
        self.host = host.aimed_at(arguments.platform)
        self.console = console
        self.outputs = Outputs(arguments, console)
        self.later = ExitStack()

    def options(self, **more: Any) -> Options:
        given = self.arguments
        options = Options(
            given.path,
            given.policy,
            given.component,
            given.python,
            not given.no_cache,
            floor=given.floor,
            platform=given.platform,
        )
        if given.platform and given.command not in ("notices", "obligations") and not is_image(given.path):
            raise GateError(f"--platform chooses from an image's index, and {given.path} is no image")
        return replace(options, workers=self.host.cores, progress=self.console.progress, later=self.later, **more)
