"""Reading licence texts once each, and remembering the result between runs."""

import contextlib
from collections.abc import Callable, Iterable

from licencegate.files.parsing import text_of
from licencegate.licences.dossier import Finding, Passage, Reading, TooIrregular
from licencegate.scan.cache import Store, digest
from licencegate.scan.options import Progress
from licencegate.scan.workers import in_parallel

_SHORT = 12_000
_WORTH_A_WORKER = 30_000
"""Characters that take longer to read than a process takes to start."""


class Readings:
    """`folder` holds the cache; with None nothing is kept."""

    def __init__(self, folder: str | None, workers: int = 1, progress: Progress | None = None) -> None:
        self._workers = workers
        self._progress = progress
        self._known: dict[bytes, Reading] = {}
        self._short: dict[str, Reading] = {}
        """Most licence files are one of a few short texts, once their holders are taken out."""
        self.store = Store(folder, "readings")

    def __call__(self, content: bytes) -> Reading:
        if content not in self._known:
            self._learn([content])
        return self._known[content]

    def prepare(self, contents: Iterable[bytes]) -> None:
        """Read many at once, which is much faster than one by one."""
        # A text that cannot be read is met again when it is asked for alone, and then its file is known.
        with contextlib.suppress(TooIrregular):
            self._learn(contents)

    def _learn(self, contents: Iterable[bytes]) -> None:
        unread = {digest(content): content for content in dict.fromkeys(contents) if content not in self._known}
        for key in unread.keys() & self.store.entries.keys():
            licence, findings, offers_choice, passages = self.store.entries[key]
            self._known[unread.pop(key)] = Reading(
                licence, tuple(map(Finding._make, findings)), offers_choice, tuple(map(Passage._make, passages))
            )
        if unread:
            for key, reading in zip(unread, self._read(list(unread.values())), strict=True):
                self._known[unread[key]] = self.store.new[key] = reading

    def forget_texts(self) -> None:
        """Their readings stay in the store."""
        self._known.clear()

    def _read(self, contents: list[bytes]) -> list[Reading]:
        from licencegate.licences.texts import read_texts

        def spread(read: Callable[[str], Reading], texts: list[str]) -> list[Reading]:
            due, progress = [text for text in texts if text not in self._short], self._progress
            workers = min(self._workers, sum(map(len, due)) // _WORTH_A_WORKER)

            def waiting(done: int) -> None:
                if progress:
                    progress("Reading licence files", done, len(due))

            found = dict(zip(due, in_parallel(read, due, workers, waiting), strict=True))
            self._short |= {text: reading for text, reading in found.items() if len(text) < _SHORT}
            return [found.get(text) or self._short[text] for text in texts]

        return read_texts([text_of(content) for content in contents], spread)
