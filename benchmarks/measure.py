"""Times commands in turns, and holds each run to having done its job."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.shell import environment

# A child's peak memory starts at its parent's, so the parent has to be as small as a Python can be.
LAUNCHER = """
import signal, os, sys, time
start = time.perf_counter()
child = os.posix_spawn(sys.argv[3], sys.argv[3:], os.environ)
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
signal.alarm(int(sys.argv[2]))
_, status, usage = os.wait4(child, 0)
with open(sys.argv[1], "w") as figures:
    cpu = usage.ru_utime + usage.ru_stime
    print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status), cpu, file=figures)
"""
RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10

# Whatever ignores its own offline switch meets a closed loopback port.
OFFLINE = {
    "HTTP_PROXY": "http://127.0.0.1:9",
    "HTTPS_PROXY": "http://127.0.0.1:9",
    "NO_PROXY": "",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "NO_UPDATE_NOTIFIER": "1",
    "DO_NOT_TRACK": "1",
}
# Users' Python programs start from cached bytecode and write through a buffer.
AS_FOR_USERS = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": ""}


Command = Sequence[str | Path]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    stdout: str
    stderr: str
    cpu_seconds: float = 0  # with its workers


@dataclass
class Contender:
    command: Command
    count: Callable[[Run], int]  # how many packages a run's output shows it to have looked at
    at_least: int
    cwd: Path | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    statuses: tuple[int, ...] = (0, 1)
    time_limit: int = 0  # in seconds; 0 for none
    before: Command = ()  # run first each time, and not timed


class Result(NamedTuple):
    seconds: float  # the median
    megabytes: float  # the peak of the largest process
    packages: int
    cpu_seconds: float = 0  # the median


class JobNotDone(Exception):
    pass


class OutOfTime(JobNotDone):
    pass


def run_once(contender: Contender) -> Run:
    if contender.before:
        subprocess.run(contender.before, check=True)
    # Output goes to a file: a Node program that calls `process.exit` loses what a pipe has not yet taken.
    with tempfile.NamedTemporaryFile("r") as figures, tempfile.TemporaryFile("w+") as output:
        launched = subprocess.run(
            [sys.executable, "-I", "-S", "-c", LAUNCHER, figures.name, str(contender.time_limit), *contender.command],
            cwd=contender.cwd,
            env=environment(OFFLINE | AS_FOR_USERS | dict(contender.variables)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
        )
        if launched.returncode:
            raise JobNotDone(f"could not start {contender.command[0]}")
        seconds, peak, status, cpu = figures.read().split()
        output.seek(0)
        return Run(
            float(seconds), int(peak) / RSS_UNITS_PER_MB, int(status), output.read(), launched.stderr, float(cpu)
        )


def checked_count(contender: Contender, run: Run) -> int:
    last_words = run.stderr.strip()[-300:]
    if 0 < contender.time_limit <= run.seconds:
        raise OutOfTime(f"stopped at its limit of {contender.time_limit} s, at {run.megabytes:.0f} MB")
    if run.status not in contender.statuses:
        raise JobNotDone(f"exited {run.status}: {last_words}")
    try:
        count = contender.count(run)
    except (ValueError, KeyError) as error:
        raise JobNotDone(f"printed no report: {last_words}") from error
    if count < contender.at_least:
        raise JobNotDone(f"covered {count}, not at least {contender.at_least}: {last_words}")
    return count


def in_turns(contenders: Mapping[str, Contender], rounds: int) -> dict[str, Result | JobNotDone]:
    """Taking turns spreads the machine's drift over everyone. An extra first round warms caches and is not counted."""
    runs: dict[str, list[Result]] = {name: [] for name in contenders}
    failures: dict[str, JobNotDone] = {}
    for _ in range(rounds + 1):
        for name, contender in contenders.items():
            if name in failures:
                continue
            try:
                run = run_once(contender)
                runs[name].append(Result(run.seconds, run.megabytes, checked_count(contender, run), run.cpu_seconds))
            except JobNotDone as failure:
                failures[name] = failure
    return {name: failures.get(name) or _summary(runs[name][1:]) for name in contenders}


def print_results(title: str, results: Mapping[str, Result | JobNotDone]) -> None:
    for name, result in results.items():
        if isinstance(result, JobNotDone):
            raise SystemExit(f"{name} {result}")
        figures = f"{result.seconds:.2f} s, {result.cpu_seconds:.2f} s of CPU, {result.megabytes:.0f} MB"
        print(f"{title}: {name}: {figures}, {result.packages} packages")


def _summary(runs: list[Result]) -> Result:
    seconds, cpu = statistics.median(run.seconds for run in runs), statistics.median(run.cpu_seconds for run in runs)
    return Result(seconds, max(run.megabytes for run in runs), runs[-1].packages, cpu)
