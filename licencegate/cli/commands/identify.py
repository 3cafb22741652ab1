"""`identify`."""

import os

from licencegate import limits
from licencegate.cli.commands import Call
from licencegate.errors import GateError
from licencegate.files.disk import DiskTree
from licencegate.licences.dossier import TooIrregular
from licencegate.reports.identified import render_json, render_text
from licencegate.scan.options import cache_folder
from licencegate.scan.readings import Readings


def run(call: Call) -> int:
    contents = []
    for file in call.arguments.files:
        content = DiskTree("").read(os.path.abspath(file), limits.LICENCE_FILE_BYTES)
        if content is None:
            raise GateError(f"{file} is a folder, not a file" if os.path.isdir(file) else f"{file} does not exist")
        contents.append(content)
    readings = Readings(
        None if call.arguments.no_cache else cache_folder(call.host), call.host.cores, call.console.progress
    )
    readings.prepare(contents)
    readings.store.save(readings.store.take_new())
    found = []
    for file, content in zip(call.arguments.files, contents, strict=True):
        try:
            found.append((file, readings(content)))
        except TooIrregular as error:
            raise GateError(f"{file}: {error}") from error
    call.outputs.emit(lambda name, terminal: render_json(found) if name == "json" else render_text(found, terminal))
    return 0
