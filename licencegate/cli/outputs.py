"""Where each format goes."""

import argparse
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

from licencegate.cli.console import Console
from licencegate.errors import GateError, suggestion
from licencegate.files import watching
from licencegate.files.writing import write_atomically
from licencegate.reports.terminal import PLAIN, Terminal

_LIST_OF_LICENCES = re.compile(
    r"(?i)(?!.*(?:node_modules|site-packages|vendor)).*(?:licen[cs]es|notices?)(?:\.(?!toml|lock|json)\w+)?"
)
"""A scan may look into such a file of the repository's own, but it is where an earlier run put its output."""
_MAY_BE_A_REPORT = ("markup", "bare", "odd", "licence", "manifest", "data")


class Outputs:
    """Checked before the scan, so that a misspelt format or folder costs no time."""

    def __init__(self, arguments: argparse.Namespace, console: Console) -> None:
        self._console = console
        self._targets = _targets(arguments)
        printed = [name for name, file in self._targets if file is None]
        if len(printed) > 1:
            raise GateError("only one format can be printed; give each other a file, as in --format json=report.json")
        if not printed and (len(self._targets) > 1 or not arguments.output):
            self._targets.append(("text", None))
        self.names = {name for name, _ in self._targets}
        self._files = [file for _, file in self._targets if file is not None]
        self._given = getattr(arguments, "files", ())
        self._read: watching.Seen = {}
        _check_writable(self._files)

    @contextmanager
    def guarding_inputs(self) -> Iterator[None]:
        """Notes what the command reads, if there is a file that it could overwrite."""
        with watching.watching() if any(map(os.path.isfile, self._files)) else nullcontext(self._read) as self._read:
            yield

    def emit(self, render: Callable[[str, Terminal], str]) -> None:
        """Files first, so that a closed pipe loses none of them."""
        if inputs := list(filter(self._is_input, self._files)):
            raise GateError(f"cannot write {inputs[0]}: this command reads it")
        for name, file in self._targets:
            if file is not None:
                write_atomically(file, render(name, PLAIN).encode("utf-8", "replace"))
        for name, file in self._targets:
            if file is None:
                self._console.write(render(name, self._console.terminal))

    def _is_input(self, file: str) -> bool:
        if not os.path.isfile(file):
            return False
        from licencegate.evidence.file_names import form_of

        # Inspection reads code and libraries without noting each one.
        if form_of(os.path.basename(os.path.realpath(file))) not in _MAY_BE_A_REPORT:
            return True
        read = {} if _LIST_OF_LICENCES.fullmatch(os.path.relpath(os.path.realpath(file))) else self._read
        paths = (*self._given, *(path for path, stamp in read.items() if stamp is None))
        return any(os.path.isfile(path) and os.path.samefile(path, file) for path in paths)


def formats_of(document: str, subject: object, **options: object) -> Callable[[str, Terminal], str]:
    """Renders `subject` with a file of `reports/DOCUMENT/`. Only text is laid out for a terminal."""

    def render(name: str, terminal: Terminal) -> str:
        module = import_module(f"licencegate.reports.{document}.{name}")
        return str(module.render(subject, *[terminal] * (name == "text"), **options))

    return render


def _targets(arguments: argparse.Namespace) -> list[tuple[str, str | None]]:
    """Each format with its file, or with None for standard output."""
    files, targets = list(arguments.output), []
    for written in arguments.format or ["text"]:
        name, _, file = written.partition("=")
        if name.lower() not in arguments.formats:
            hint = suggestion(name, arguments.formats) or f"; choose from {', '.join(arguments.formats)}"
            raise GateError(f'{arguments.command} has no format "{name}"{hint}')
        file = file or (files.pop(0) if files else "-")
        targets.append((name.lower(), None if file == "-" else file))
    if files:
        raise GateError(f"--output {files[0]} has no --format of its own")
    return targets


def _check_writable(files: list[str]) -> None:
    paths = [os.path.realpath(file) for file in files]
    for file, path in zip(files, paths, strict=True):
        folder = os.path.dirname(path)
        if os.path.isdir(path) or file.endswith("/"):
            raise GateError(f"cannot write {file}: it is a folder")
        if os.path.exists(file) and not os.path.isfile(file):
            continue
        if not os.path.isdir(folder):
            raise GateError(f"cannot write {file}: there is no folder {os.path.dirname(file) or folder}")
        if not os.access(folder, os.W_OK):
            raise GateError(f"cannot write {file}: its folder is read-only")
        if paths.count(path) > 1:
            raise GateError(f"two formats would be written to {file}")
