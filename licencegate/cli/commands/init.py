"""`init`."""

import os

from licencegate.cli.commands import Call
from licencegate.errors import GateError
from licencegate.files.disk import DiskTree
from licencegate.files.writing import write_atomically
from licencegate.policy.loading import FILE_NAMES, own_file, preset_names
from licencegate.reports import starter, wording
from licencegate.scan import scan


def run(call: Call) -> int:
    arguments = call.arguments
    if not os.path.isdir(arguments.path):
        raise GateError(f"{arguments.path} is not a folder")
    file = os.path.normpath(os.path.join(arguments.path, FILE_NAMES[0]))
    if existing := file if os.path.lexists(file) else own_file(DiskTree(os.path.abspath(arguments.path))):
        raise GateError(f"there is a policy already, in {existing}; init never overwrites one")
    report = scan(call.options(), call.host)
    extends = arguments.policy or "default"
    if extends.lower() not in preset_names():
        extends = "./" + os.path.relpath(extends, arguments.path).replace(os.sep, "/")
    write_atomically(file, starter.render(report, extends).encode())
    failing = f" {wording.count(len(report.failures), 'package')} would fail; see its end." if report.failures else ""
    call.console.note(f"Wrote {file} for {wording.count(len(report.components), 'component')}.{failing}")
    return 0
