"""What a licence file says."""

import gc
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from licencegate.dossier import Reading
from licencegate.licences.texts.holders import without_holder
from licencegate.licences.texts.index import index
from licencegate.licences.texts.library import sources
from licencegate.licences.texts.reader import read_text

_WORTH_A_WORKER = 300_000
"""Characters that take longer to read than a process takes to start and warm up."""

_BATCH = 60_000


def read_texts(texts: Sequence[str], workers: int = 1, tick: Callable[[], None] | None = None) -> list[Reading]:
    """One reading a text, in order. `tick` is called once for each text that is done."""
    plain = [without_holder(text) for text in texts]
    copies = Counter(plain)
    readings: dict[str, Reading] = {}
    with _collector_paused():
        for text, reading in _read_all(list(copies), workers):
            readings[text] = reading
            if tick:
                for _ in range(copies[text]):
                    tick()
    return [readings[text] for text in plain]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many small objects and no cycles, and collecting them costs a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read_all(texts: list[str], workers: int) -> Iterator[tuple[str, Reading]]:
    workers = min(workers, len(texts), sum(map(len, texts)) // _WORTH_A_WORKER)
    left = dict(enumerate(texts))
    if workers > 1 and hasattr(os, "fork") and threading.active_count() == 1:
        for number, reading in _read_on_workers(texts, workers):
            yield left.pop(number), reading
    for text in left.values():
        yield text, read_text(text)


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
