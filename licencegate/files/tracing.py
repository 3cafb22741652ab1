"""Noting which bytes of a folder are read, so that work on them holds for any copy that has the same."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from xxhash import xxh3_128, xxh3_128_digest

from licencegate.errors import GateError
from licencegate.files.tree import Listing, Opened, Place, Statuses, Tree, join
from licencegate.files.watching import watching

Spans = dict[str, list[int]]
"""For each file, the start and then the end of each part."""


class Traced(Tree):
    """A folder of another tree.

    SHA-256 would take as long as the search that the digest saves. XXH3 resists no attacker who can try it out, so each
    trace has a random seed.
    """

    def __init__(self, folder: Place, seed: int | None = None) -> None:
        self._tree, self._top, _ = folder
        self.seed = int.from_bytes(os.urandom(8)) if seed is None else seed
        self.small: list[str] = []
        """The files that `small_files` was asked for."""
        self.spans: Spans = {}
        self.statuses: Statuses = []
        """Of those, where the tree gives them."""
        self._of_small: dict[str, bytes] = {}
        self._of_spans: dict[str, xxh3_128] = {}
        self._rests_on_more = False

    @property
    def behind(self) -> Tree:
        return self._tree

    def listing(self, folder: str = "") -> Listing:
        self._rests_on_more = True
        return self._tree.listing(join(self._top, folder))

    def target(self, path: str) -> str | None:
        self._rests_on_more = True
        return self._tree.target(join(self._top, path))

    def _absent(self, path: str) -> Opened | None:
        self._rests_on_more = True
        return self._tree._absent(join(self._top, path))

    def describe(self, path: str) -> str:
        return self._tree.describe(join(self._top, path))

    def release(self) -> None:
        self._tree.release()

    def small_files(self, folder: str, names: Sequence[str], _: Statuses | None = None) -> Iterator[bytes | None]:
        assert not folder
        self.small += names
        digests, seed = self._of_small, self.seed
        for name, content in zip(names, self._tree.small_files(self._top, names, self.statuses), strict=True):
            if content is not None:
                digests[name] = xxh3_128_digest(content, seed)
            yield content

    def open(self, path: str) -> Opened | None:
        if path in self._of_small:
            return self._tree.open(join(self._top, path))
        spans = self.spans.setdefault(path, [])
        with self._noting_failure():
            file = self._tree.open(join(self._top, path))
        if file is None:
            return None
        hashed = self._of_spans.setdefault(path, xxh3_128(b"%d:" % file.size, self.seed))

        def read(at: int, size: int) -> bytes:
            with self._noting_failure():
                content = file.read(at, size)
            hashed.update(content)
            if spans[-1:] == [at]:
                spans[-1] += len(content)
            else:
                spans.extend((at, at + len(content)))
            return content

        return file._replace(read=read)

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except GateError:
            self._rests_on_more = True
            raise

    def digest(self) -> str:
        """Empty if anything but a file's bytes had a say, such as an error."""
        small = (self._of_small.get(name, b"-") for name in self.small)
        parts = (self._of_spans[path].digest() if path in self._of_spans else b"-" for path in self.spans)
        return "" if self._rests_on_more else xxh3_128(b"".join([*small, *parts])).hexdigest()


def read_again(folder: Place, seed: int, small: Sequence[str], spans: Spans) -> Traced:
    """What an earlier trace holds."""
    trace = Traced(folder, seed)
    with folder.tree.uncounted(), suppress(GateError), watching():
        # The parts come first, as a file that has been read whole is traced no further.
        for path, ends in spans.items():
            with closing(trace.open(path) or Opened.of(b"")) as file:
                for start, end in zip(ends[::2], ends[1::2], strict=True):
                    deque(file.pieces(start, end - start), 0)
        deque(trace.small_files("", small), 0)
    trace.release()
    return trace
