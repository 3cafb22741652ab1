"""Sharing work among processes, with one at work for each core.

Work nests: a component's texts and packages are shared out too. So a process works through its own tasks, and forks a
helper whenever it finds a core idle. The helper inherits all that has been imported and compiled by then. A pool would
have to be sized before that is known, and each of its workers would warm up again.
"""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Generic, NoReturn, TypeVar

from licencegate.files import watching

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_BATCHES = 256
"""Each is one byte in a pipe, which every process of one piece of work reads from."""
_SECONDS_BETWEEN_LOOKS = 0.2


class _Cores:
    """A pipe with a byte for each idle core, shared by every process of a run."""

    def __init__(self, idle: int) -> None:
        self.ends = os.pipe()
        os.set_blocking(self.ends[0], False)
        os.write(self.ends[1], bytes(idle))
        self.owed = 0

    def take(self) -> bool:
        with suppress(BlockingIOError):
            return bool(os.read(self.ends[0], 1))
        return False

    def give(self) -> None:
        if self.owed:
            self.owed -= 1
        else:
            os.write(self.ends[1], b"\0")

    @contextmanager
    def lent(self) -> Iterator[None]:
        """While this process only waits. It never waits to have its core back, since the borrower may have died."""
        self.give()
        yield
        self.owed += not self.take()


_cores: list[_Cores] = []


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int, waiting: Callable[[int], None] | None = None
) -> list[Result]:
    """The results, in order. `waiting` is told now and then how many are done.

    Whatever fails or is not delivered is done again, in order. So the first task that has an error raises it here, and
    a sandbox that refuses processes only costs time.
    """
    done: dict[int, Result] = {}
    # Only the outermost work is shown, and so never by a helper.
    waiting = None if _cores else waiting
    if workers > 1 and len(tasks) > 1 and _can_fork():
        with ExitStack() as stack:
            done = _Sharing(lambda number: work(tasks[number]), len(tasks), workers, stack).run(waiting)
    for number, task in enumerate(tasks):
        if number not in done:
            done[number] = work(task)
            if waiting:
                waiting(len(done))
    return [done[number] for number in range(len(tasks))]


@contextmanager
def meanwhile(work: Callable[[], None]) -> Iterator[None]:
    """Has another process do work that gives no result and may fail, and waits for it at the end."""
    process = None
    with suppress(OSError):
        if _can_fork() and not (process := os.fork()):
            try:
                work()
            finally:
                os._exit(0)
    try:
        yield
    finally:
        with suppress(ChildProcessError):
            os.waitpid(process, 0) if process else work()


def _can_fork() -> bool:
    # Python's manual calls forking unsafe on macOS, whose system libraries may have started threads.
    return hasattr(os, "fork") and sys.platform != "darwin"


class _Sharing(Generic[Result]):
    def __init__(self, work: Callable[[int], Result], count: int, workers: int, stack: ExitStack) -> None:
        self._work, self._count, self._workers, self._stack = work, count, workers, stack
        self._batches = min(count, _MOST_BATCHES)
        self._tickets, filling = os.pipe()
        stack.callback(os.close, self._tickets)
        os.write(filling, bytes(range(self._batches)))
        os.close(filling)
        if not _cores:
            _cores.append(_Cores(workers - 1))
            stack.callback(lambda: list(map(os.close, _cores.pop().ends)))

    def run(self, waiting: Callable[[int], None] | None) -> dict[int, Result]:
        done: dict[int, Result] = {}
        helpers: list[int] = []
        for batch in self._next_batches():
            while len(helpers) < min(self._workers, self._batches - batch) - 1 and (helper := self._helper()):
                helpers.append(helper)
            self._do(batch, done)
            if waiting:
                waiting((batch + 1) * self._count // self._batches)
        with _cores[0].lent():
            for helper in helpers:
                with open(helper, "rb", closefd=False) as stream, suppress(EOFError, pickle.UnpicklingError):
                    delivered, seen = pickle.load(stream)
                    done |= delivered
                    watching.note_all(seen)
        return done

    def _next_batches(self) -> Iterator[int]:
        while ticket := os.read(self._tickets, 1):
            yield ticket[0]

    def _do(self, batch: int, done: dict[int, Result]) -> None:
        with suppress(Exception):
            for number in range(batch * self._count // self._batches, (batch + 1) * self._count // self._batches):
                done[number] = self._work(number)

    def _helper(self) -> int | None:
        """Where the results of a new helper come out. None if no core is idle, or no process can be had."""
        if not _cores[0].take():
            return None
        parent = os.getpid()
        results, delivery = os.pipe()
        self._stack.callback(os.close, results)
        try:
            if not (process := os.fork()):
                self._help(parent, delivery)
        except OSError:
            return None
        finally:
            os.close(delivery)
        self._stack.callback(_end, process)
        return results

    def _help(self, parent: int, delivery: int) -> NoReturn:
        """A helper ends silently on Ctrl-C, and as soon as its parent is gone, however that ended."""
        try:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(1))
            signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_LOOKS)
            _cores[0].owed = 0
            done: dict[int, Result] = {}
            with watching.watching() as seen:
                for batch in self._next_batches():
                    self._do(batch, done)
            packed = pickle.dumps((done, seen))
            _cores[0].give()
            with open(delivery, "wb") as stream:
                stream.write(packed)
        finally:
            os._exit(0)


def _end(process: int) -> None:
    # Where SIGCHLD is ignored, the system has already removed a helper that ended.
    with suppress(ProcessLookupError, ChildProcessError):
        if not os.waitpid(process, os.WNOHANG)[0]:
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
