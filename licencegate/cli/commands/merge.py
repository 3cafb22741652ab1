"""`merge`."""

from argparse import Namespace
from importlib import import_module

from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs
from licencegate.host import Host
from licencegate.reports.terminal import Terminal
from licencegate.review.merging import merge


def run(arguments: Namespace, host: Host, console: Console) -> int:
    outputs = Outputs(arguments, console)
    merged = merge(arguments.files, host.today, arguments.package)

    def render(name: str, terminal: Terminal) -> str:
        module = import_module(f"licencegate.reports.merge.{name}")
        return str(module.render(merged, terminal) if name == "text" else module.render(merged))

    outputs.emit(render)
    return 0 if merged.passed else 1
