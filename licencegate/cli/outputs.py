"""Where each format goes."""

import argparse
from collections.abc import Callable

from licencegate.cli.console import Console
from licencegate.errors import GateError, suggestion
from licencegate.files.writing import write_atomically
from licencegate.reports.terminal import PLAIN, Terminal


class Outputs:
    """Checked before the scan, so that a misspelt format costs no time."""

    def __init__(self, arguments: argparse.Namespace, console: Console) -> None:
        self._console = console
        files = list(arguments.output)
        self._targets: list[tuple[str, str | None]] = []
        for written in arguments.format or ["text"]:
            name, _, file = written.partition("=")
            if name.lower() not in arguments.formats:
                hint = suggestion(name, arguments.formats) or f"; choose from {', '.join(arguments.formats)}"
                raise GateError(f'{arguments.command} has no format "{name}"{hint}')
            file = file or (files.pop(0) if files else "-")
            self._targets.append((name.lower(), None if file == "-" else file))
        printed = [name for name, file in self._targets if file is None]
        if files or len(printed) > 1:
            raise GateError("only one format can be printed; give each other a file, as in --format json=report.json")
        if not printed and (len(self._targets) > 1 or not arguments.output):
            self._targets.append(("text", None))

    def emit(self, render: Callable[[str, Terminal], str]) -> None:
        """Files first, so that a closed pipe loses none of them."""
        for name, file in self._targets:
            if file is not None:
                write_atomically(file, render(name, PLAIN).encode("utf-8", "replace"))
        for name, file in self._targets:
            if file is None:
                self._console.write(render(name, self._console.terminal))
