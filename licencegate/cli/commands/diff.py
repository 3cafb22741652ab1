"""`diff`."""

from argparse import Namespace
from dataclasses import replace
from importlib import import_module

from licencegate.cli.commands import scan_options
from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs
from licencegate.host import Host
from licencegate.reports.terminal import Terminal
from licencegate.review.run import review
from licencegate.scan.verdicts import Paperwork


def run(arguments: Namespace, host: Host, console: Console) -> int:
    outputs = Outputs(arguments, console)
    options = replace(scan_options(arguments, host, console), paperwork=Paperwork())
    found = review(options, host, arguments.base, by_base=arguments.policy_from == "base")

    def render(name: str, terminal: Terminal) -> str:
        module = import_module(f"licencegate.reports.diff.{name}")
        return str(module.render(found, terminal) if name == "text" else module.render(found))

    outputs.emit(render)
    return 0 if found.passed else 1
