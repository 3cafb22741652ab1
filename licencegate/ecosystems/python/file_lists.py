"""A lockfile's lists of wheels. They are nine tenths of it and only `fetch` needs them, so they are parsed late."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from licencegate.ecosystems.graph import PinnedFile
from licencegate.files.parsing import array, load_toml, shape_of

# Only the exact layout that the tools write, one file a line, so that nothing else can be taken for a list.
_LIST = re.compile(rb"\n(wheels|files) = (\[\r?\n(?: {4}\{[^\n']*+(?:(?<=\},)|(?<=\},\r))\n)++\])(?=\r?\n)")


def load_lock(content: bytes, file: str) -> dict[str, Any]:
    """Each list of files is left as its text."""
    return load_toml(_LIST.sub(rb"\n\1 = '''\2'''", content), file)


class Archives:
    """The archives in a list that `load_lock` may have left as text, and in any single files beside it."""

    def __init__(
        self, file: str, listed: object, convert: Callable[[dict[str, Any]], Iterable[PinnedFile]], *singles: Any
    ) -> None:
        self._file = file
        self._listed = listed if isinstance(listed, str) else array(listed)
        self._convert = convert
        self._singles = [single for single in singles if single]
        self._archives: list[PinnedFile] | None = None

    def __iter__(self) -> Iterator[PinnedFile]:
        if self._archives is None:
            listed = self._listed
            items = load_toml(f"files = {listed}".encode(), self._file)["files"] if isinstance(listed, str) else listed
            with shape_of(self._file):
                self._archives = [found for item in (*items, *self._singles) for found in self._convert(item)]
        return iter(self._archives)
