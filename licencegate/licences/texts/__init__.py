"""What a licence file says."""

from collections.abc import Callable, Iterable, Sequence

from licencegate.licences.dossier import Reading
from licencegate.licences.texts.explaining import HOLDER, without_holders
from licencegate.licences.texts.reader import read_text
from licencegate.licences.tidying import tidy

Spread = Callable[[Callable[[str], Reading], list[str]], Iterable[Reading]]
"""Like `map`. The scan passes one that shares the work among processes."""


def read_texts(texts: Sequence[str], spread: Spread = map) -> list[Reading]:
    """One reading a text, in order."""

    def read_each(batch: Iterable[str]) -> dict[str, Reading]:
        # Longest first, so that no worker is left with a huge text at the end.
        distinct = sorted(dict.fromkeys(batch), key=len, reverse=True)
        return dict(zip(distinct, spread(read_text, distinct), strict=True)) if distinct else {}

    # Most files differ only in who holds the copyright, so they are read once without that.
    pairs = [(text, without_holders(text)) for text in map(tidy, texts)]
    readings = read_each(bare for _, bare in pairs)
    # A passage that takes in a copyright line has to be quoted from the real text.
    readings |= read_each(text for text, bare in pairs if any(HOLDER in p.text for p in readings[bare].unexplained))
    return [readings.get(text) or readings[bare] for text, bare in pairs]
