"""`fetch`."""

from licencegate.cli.commands import Call
from licencegate.errors import GateError
from licencegate.review.verifying import verify
from licencegate.scan.fetching import fetch


def run(call: Call) -> int:
    arguments = call.arguments
    options = call.options(registries=arguments.registry)
    if arguments.verify:
        outcome = verify(options, call.host, arguments.base)
    elif arguments.base is not None:
        raise GateError("--base goes with --verify")
    else:
        outcome = fetch(options, call.host, everything=arguments.all, texts=arguments.texts)
    problems = (f"licencegate: {line}" for line in (*outcome.differences, *outcome.failures))
    for line in (*outcome.notes, *problems, outcome.summary):
        call.console.note(line)
    return 1 if outcome.differences else 2 if outcome.failures else 0
