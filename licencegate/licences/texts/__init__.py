"""What a licence file says."""

from collections.abc import Callable, Sequence

from licencegate.dossier import Reading
from licencegate.licences.texts.reader import read_text


def read_texts(texts: Sequence[str], workers: int = 1, tick: Callable[[], None] | None = None) -> list[Reading]:
    """One reading a text, in order. `tick` is called once for each text that is done."""
    readings = []
    for text in texts:
        readings.append(read_text(text))
        if tick:
            tick()
    return readings
