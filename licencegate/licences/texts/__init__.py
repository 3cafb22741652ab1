"""What a licence file says."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from licencegate.dossier import Reading
from licencegate.licences.texts.holders import without_holder
from licencegate.licences.texts.index import index
from licencegate.licences.texts.library import sources
from licencegate.licences.texts.reader import read_text
from licencegate.parallel import in_parallel

_WORTH_A_WORKER = 300_000
"""Characters that take longer to read than a process takes to start and warm up."""


def read_texts(
    texts: Sequence[str], workers: int = 1, progress: Callable[[int, int], None] | None = None
) -> list[Reading]:
    """One reading a text, in order. `progress` is told how many distinct texts are done, of how many."""
    plain = [without_holder(text) for text in texts]
    distinct = sorted(set(plain), key=len, reverse=True)
    workers = min(workers, sum(map(len, distinct)) // _WORTH_A_WORKER)
    if workers > 1:
        # Loaded once, before the workers are forked.
        index()
        sources()

    def waiting(done: int) -> None:
        if progress:
            progress(done, len(distinct))

    with _collector_paused():
        # Longest first, so that no worker is left with a huge text at the end.
        readings = dict(zip(distinct, in_parallel(read_text, distinct, workers, waiting), strict=True))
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
