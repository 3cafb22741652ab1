"""Work shared among forked processes. `multiprocessing` takes longer to import than a small scan takes to run."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_NUMBER_BYTES = 4
_LENGTH_BYTES = 8
_MOST_BATCHES = 1024
"""Their numbers have to fit in a pipe's smallest buffer."""


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int, waiting: Callable[[int], None] | None = None
) -> list[Result]:
    """The results, in order. `waiting` is told now and then how many are done.

    Whatever a worker does not deliver is done again in this process, so an error is raised here, for the first
    task that has one, and a sandbox that refuses processes only costs time.
    """
    done: dict[int, Result] = {}
    threads = sys.modules.get("threading")
    if workers > 1 and len(tasks) > 1 and hasattr(os, "fork") and (not threads or threads.active_count() == 1):
        for delivered in _forked(work, tasks, min(workers, len(tasks))):
            done |= delivered
            if waiting:
                waiting(len(done))
    for number, task in enumerate(tasks):
        if number not in done:
            done[number] = work(task)
            if waiting:
                waiting(len(done))
    return [done[number] for number in range(len(tasks))]


def _forked(work: Callable[[Any], Any], tasks: Sequence[Any], workers: int) -> Iterator[dict[int, Any]]:
    import pickle
    import select
    import signal

    batches = min(len(tasks), _MOST_BATCHES)
    queue, feed = os.pipe()
    os.write(feed, b"".join(number.to_bytes(_NUMBER_BYTES) for number in range(batches)))
    os.close(feed)
    children: dict[int, tuple[int, bytearray]] = {}
    try:
        for _ in range(workers):
            source, sink = os.pipe()
            try:
                child = os.fork()
            except OSError:
                os.close(source)
                os.close(sink)
                break
            if child == 0:
                _serve(work, tasks, batches, queue, sink)
            os.close(sink)
            children[source] = child, bytearray()
        while children:
            delivered: dict[int, Any] = {}
            for source in select.select(list(children), [], [], 0.1)[0]:
                child, held = children[source]
                held += (block := os.read(source, 1 << 20))
                while len(held) >= (end := _LENGTH_BYTES + int.from_bytes(held[:_LENGTH_BYTES])):
                    delivered |= pickle.loads(held[_LENGTH_BYTES:end])
                    del held[:end]
                if not block:
                    del children[source]
                    os.close(source)
                    os.waitpid(child, 0)
            yield delivered
    finally:
        os.close(queue)
        for source, (child, _) in children.items():
            os.close(source)
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _serve(work: Callable[[Any], Any], tasks: Sequence[Any], batches: int, queue: int, sink: int) -> None:
    """A worker's whole life. It ends without a word, whatever happens."""
    import pickle

    try:
        with open(sink, "wb") as stream:
            while first := os.read(queue, _NUMBER_BYTES):
                message = pickle.dumps({n: work(tasks[n]) for n in range(int.from_bytes(first), len(tasks), batches)})
                stream.write(len(message).to_bytes(_LENGTH_BYTES) + message)
                stream.flush()
    finally:
        os._exit(0)
