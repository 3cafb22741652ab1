"""One function a command. Each imports what only it needs."""

import os
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module

from licencegate import limits
from licencegate.cli.console import Console
from licencegate.cli.outputs import Outputs
from licencegate.errors import GateError
from licencegate.files.tree import DiskTree
from licencegate.host import Host
from licencegate.readings import Readings
from licencegate.reports import REPORT_FORMATS, text
from licencegate.reports.terminal import Terminal
from licencegate.scan import Options, cache_folder, scan


def _options(arguments: Namespace, host: Host, console: Console) -> Options:
    return Options(
        arguments.path,
        arguments.policy,
        arguments.component,
        arguments.python,
        cache=not arguments.no_cache,
        workers=host.cores,
        progress=console.progress,
    )


def check(arguments: Namespace, host: Host, console: Console) -> int:
    """Also `list`."""
    outputs = Outputs(arguments, console)
    report = scan(_options(arguments, host, console), host)
    gates = arguments.command == "check"

    def render(name: str, terminal: Terminal) -> str:
        if name == "text":
            return text.render(report, terminal, every_package=not gates or arguments.all, problems=gates)
        return str(import_module(f"licencegate.reports.{REPORT_FORMATS[name]}").render(report))

    outputs.emit(render)
    return 1 if gates and not report.passed else 0


def identify(arguments: Namespace, host: Host, console: Console) -> int:
    from licencegate.reports.identified import render_json, render_text

    outputs = Outputs(arguments, console)
    contents = []
    for file in arguments.files:
        content = DiskTree("").read(os.path.abspath(file), limits.LICENCE_FILE_BYTES)
        if content is None:
            raise GateError(f"{file} is a folder, not a file" if os.path.isdir(file) else f"{file} does not exist")
        contents.append(content)
    readings = Readings(None if arguments.no_cache else cache_folder(host), host.cores, console.progress)
    readings.prepare(contents)
    found = list(zip(arguments.files, map(readings, contents), strict=True))
    outputs.emit(lambda name, terminal: render_json(found) if name == "json" else render_text(found, terminal))
    return 0


COMMANDS: dict[str, Callable[[Namespace, Host, Console], int]] = {
    "check": check,
    "list": check,
    "identify": identify,
}
