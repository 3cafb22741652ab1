"""`diff`."""

from licencegate.cli.commands import Call
from licencegate.cli.outputs import formats_of
from licencegate.review.run import review


def run(call: Call) -> int:
    options = call.options(attribution=True)
    found = review(options, call.host, call.arguments.base, by_base=call.arguments.policy_from == "base")
    call.outputs.emit(formats_of("diff", found))
    return 0 if found.passed else 1
