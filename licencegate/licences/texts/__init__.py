"""What a licence file says."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence

from licencegate.dossier import Reading
from licencegate.licences.texts.index import index
from licencegate.licences.texts.library import sources
from licencegate.licences.texts.reader import read_text

_WORTH_A_WORKER = 300_000
"""Characters that take longer to read than a process takes to start and warm up."""

_BATCH = 60_000


def read_texts(texts: Sequence[str], workers: int = 1, tick: Callable[[], None] | None = None) -> list[Reading]:
    """One reading a text, in order. `tick` is called once for each text that is done."""
    workers = min(workers, len(texts), sum(map(len, texts)) // _WORTH_A_WORKER)
    can_fork = hasattr(os, "fork") and threading.active_count() == 1
    readings: dict[int, Reading] = {}

    def note(number: int, reading: Reading) -> None:
        readings[number] = reading
        if tick:
            tick()

    if workers > 1 and can_fork:
        for number, reading in _read_on_workers(texts, workers):
            note(number, reading)
    for number, text in enumerate(texts):
        if number not in readings:
            note(number, read_text(text))
    return [readings[number] for number in range(len(texts))]


def _read_on_workers(texts: Sequence[str], workers: int) -> Iterator[tuple[int, Reading]]:
    """As many readings as the workers manage. A sandbox may refuse processes, and then there are none."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
    from multiprocessing import get_context

    index()
    sources()
    try:
        pool = ProcessPoolExecutor(workers, get_context("fork"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    except (OSError, NotImplementedError):
        return
    try:
        for done in as_completed([pool.submit(_read_batch, batch) for batch in _batches(texts)]):
            yield from done.result()
    except (OSError, BrokenExecutor):
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(texts: Sequence[str]) -> Iterator[list[tuple[int, str]]]:
    """Longest first, so that no worker is left with a huge text at the end."""
    batch: list[tuple[int, str]] = []
    size = 0
    for number, text in sorted(enumerate(texts), key=lambda item: -len(item[1])):
        batch.append((number, text))
        size += len(text)
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_batch(batch: list[tuple[int, str]]) -> list[tuple[int, Reading]]:
    return [(number, read_text(text)) for number, text in batch]
