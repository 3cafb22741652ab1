"""Sharing work among processes."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from licencegate.files import watching

Task = TypeVar("Task")
Result = TypeVar("Result")

_BATCHES_EACH = 32
_inherited: list[Callable[[range], Any]] = []
"""A forked worker finds its work here, so that neither the function nor its tasks have to be pickled."""


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int, waiting: Callable[[int], None] | None = None
) -> list[Result]:
    """The results, in order. `waiting` is told now and then how many are done.

    Whatever a worker does not deliver is done again in this process. So the first task that has an error raises it
    here, and a sandbox that refuses processes only costs time.
    """
    done: dict[int, Result] = {}
    if workers > 1 and len(tasks) > 1 and _can_fork():
        for delivered in _pooled(lambda batch: {n: work(tasks[n]) for n in batch}, len(tasks), workers):
            done |= delivered
            if waiting:
                waiting(len(done))
    for number, task in enumerate(tasks):
        if number not in done:
            done[number] = work(task)
            if waiting:
                waiting(len(done))
    return [done[number] for number in range(len(tasks))]


def _can_fork() -> bool:
    """Python's manual calls forking unsafe on macOS, whose system libraries may have started threads."""
    return hasattr(os, "fork") and sys.platform != "darwin"


def _pooled(work: Callable[[range], dict[int, Result]], count: int, workers: int) -> Iterator[dict[int, Result]]:
    # Imported late: a repository with one small component never needs them.
    from concurrent.futures import ProcessPoolExecutor, as_completed
    from multiprocessing import get_context

    batches = min(count, workers * _BATCHES_EACH)
    _inherited.append(work)
    try:
        pool = ProcessPoolExecutor(min(workers, count), get_context("fork"), _start_worker)
        futures = [pool.submit(_run_batch, range(first, count, batches)) for first in range(batches)]
    except (OSError, NotImplementedError, RuntimeError):
        return
    finally:
        _inherited.pop()
    for delivered, seen in (future.result() for future in as_completed(futures) if not future.exception()):
        watching.note_all(seen)
        yield delivered
    pool.shutdown()


def _run_batch(batch: range) -> tuple[Any, watching.Seen]:
    """The results, and the paths that were looked at for them."""
    if not watching.is_watching():
        return _inherited[-1](batch), {}
    with watching.watching() as seen:
        return _inherited[-1](batch), seen


def _start_worker() -> None:
    """A worker ends silently on Ctrl-C, and as soon as its parent is gone, however that ended."""
    import signal
    import threading
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
