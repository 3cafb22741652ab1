"""What a licence file says."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from licencegate.dossier import Reading
from licencegate.licences.texts.ordinary import read_ordinary
from licencegate.licences.texts.tidying import tidy
from licencegate.parallel import in_parallel

_WORTH_A_WORKER = 1_000_000
"""Characters that take longer to read than a process takes to start and warm up."""


def read_texts(
    texts: Sequence[str], workers: int = 1, progress: Callable[[int, int], None] | None = None
) -> list[Reading]:
    """One reading a text, in order. `progress` is told how many distinct texts are done, of how many."""
    plain = [tidy(text) for text in texts]
    with _collector_paused():
        distinct = dict.fromkeys(plain)
        readings = {text: reading for text in distinct if (reading := read_ordinary(text))}
        # Longest first, so that no worker is left with a huge text at the end.
        others = sorted((text for text in distinct if text not in readings), key=len, reverse=True)

        def waiting(done: int) -> None:
            if progress:
                progress(len(distinct) - len(others) + done, len(distinct))

        if others:
            readings.update(zip(others, _read_in_full(others, workers, waiting), strict=True))
    return [readings[text] for text in plain]


def _read_in_full(texts: list[str], workers: int, waiting: Callable[[int], None]) -> list[Reading]:
    from licencegate.licences.texts.reader import read_text

    return in_parallel(read_text, texts, min(workers, sum(map(len, texts)) // _WORTH_A_WORKER), waiting)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many small objects and no cycles, and collecting them costs a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            if not gc.get_freeze_count():
                # This puts them in the oldest generation, or the very next allocation would go through them all.
                gc.freeze()
                gc.unfreeze()
            gc.enable()
