"""The command: arguments in, exit status out. It imports little until it knows that there is work to do."""

import gc
import os
import signal
import sys

from licencegate.cli.arguments import parse

INTERRUPTED = 130
BROKEN_PIPE = 141
TERMINATED = 143


class _Terminated(KeyboardInterrupt):
    """SIGTERM ends a run as Ctrl-C does, so that `fetch` keeps what has arrived and temporary files are removed."""


def _terminate(*_: object) -> None:
    raise _Terminated


def main(arguments: list[str] | None = None) -> int:
    try:
        parsed = parse(sys.argv[1:] if arguments is None else arguments)
    except SystemExit as stop:
        return int(stop.code or 0)

    from importlib import import_module

    from licencegate.cli.commands import Call
    from licencegate.cli.console import Console
    from licencegate.errors import GateError
    from licencegate.host import Host

    host = Host.current()
    console = Console(host)
    try:
        command = import_module(f"licencegate.cli.commands.{'check' if parsed.command == 'list' else parsed.command}")
        call = Call(parsed, host, console)
        with call.outputs.guarding_inputs(), call.later:
            return int(command.run(call))
    except GateError as error:
        console.note(f"licencegate: {error}")
        return 2
    finally:
        console.clear()


def run() -> None:
    """The console script."""
    # A scan makes many small objects and no garbage worth the time that it takes to look for.
    gc.disable()
    signal.signal(signal.SIGTERM, _terminate)
    # Python has None for a stream that was closed. Standard output is checked when there is something to write.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    try:
        status = main()
        if sys.stdout:
            sys.stdout.flush()
    except _Terminated:
        status = TERMINATED
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        status = BROKEN_PIPE
    except Exception as error:
        # Python's own status for a crash is 1, which would read as a verdict.
        if os.environ.get("LICENCEGATE_DEBUG"):
            raise
        print(f"licencegate: stopped by {error!a:.300}; LICENCEGATE_DEBUG=1 shows where", file=sys.stderr)
        status = 2
    sys.stderr.flush()
    # Freeing a large report object by object would add a tenth to the run.
    os._exit(status)
