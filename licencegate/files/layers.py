"""An image's layers, laid over each other, as one tree."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.indexed import IndexedTree
from licencegate.files.tree import Opened, Statuses, followed, join

_WHITEOUT, _OPAQUE = ".wh.", ".wh..wh..opq"
_SMALL_BYTES = 120 << 10

Origin = tuple[int, str]
"""A layer's position, and the path in it where that is another. So most files of a layer share one."""


class Overlay(IndexedTree):
    """`digests` are the layers'. A root folder is one layer that has none."""

    def __init__(self, layers: Sequence[IndexedTree], digests: Sequence[str], origins: dict[str, Origin]) -> None:
        self._layers = layers
        self._digests = digests
        self._origins = origins
        self.lost: dict[int, Overlay] = {}
        """For a layer's position, the files of lower layers that it deletes or replaces."""
        super().__init__(
            origins, (path for path, (at, inner) in origins.items() if (inner or path) in layers[at].links)
        )

    def layer_of(self, path: str) -> int | None:
        return self._origins[path][0] if path in self._origins else None

    def _open(self, path: str) -> Opened:
        at, inner = self._origins[path]
        return self._layers[at]._open(inner or path)

    def small_files(
        self, folder: str, names: Sequence[str], statuses: Statuses | None = None
    ) -> Iterator[bytes | None]:
        return (self._small_file(join(folder, name)) for name in names)

    def _small_file(self, path: str) -> bytes | None:
        with suppress(GateError):
            if file := self.open(path.lstrip("/")):
                with closing(file):
                    return file.read(0, file.size) if file.size < _SMALL_BYTES else None
        return None

    def describe(self, path: str) -> str:
        return f"/{path.lstrip('/')} in the image" if self._digests else self._layers[0].describe(path)

    def stamp(self, folder: str, names: Sequence[str], started: float, statuses: Statuses | None = None) -> str:
        """A digest was checked against its layer, so two images that share the layer share what is known of it."""
        paths = (join(folder, name) for name in names)
        real = [path if path in self._origins and path not in self.links else self.real(path) for path in paths]
        if not self._digests:
            return self._layers[0].stamp("", real, started)
        origins = zip(real, map(self._origins.get, real), strict=True)
        written = [found and (self._digests[found[0]], found[1] or path) for path, found in origins]
        return hashlib.sha256(ascii(written).encode()).hexdigest()[:32]

    def rewritten(self, records: Collection[str]) -> Collection[str]:
        trees = (self, *self.lost.values())
        recording = {tree.layer_of(path) for tree in trees for path in records}
        later = ((at, lost) for at, lost in self.lost.items() if at not in recording)
        return {path for _, lost in later for path in lost.files if path in self.files and not self.is_same(path, lost)}

    def is_same(self, path: str, other: "Overlay") -> bool:
        """Whether both have these bytes here, as they do after a change of a file's owner."""
        with suppress(GateError, KeyError), closing(self._open(path)) as one, closing(other._open(path)) as two:
            return one.size == two.size and all(a == b for a, b in zip(one.pieces(), two.pieces(), strict=True))
        return False


def overlay(layers: Sequence[IndexedTree], digests: Sequence[str]) -> Overlay:
    if sum(len(layer.files) + len(layer.folders) for layer in layers) > limits.IMAGE_FILES:
        raise GateError(f"the image's layers hold more than {limits.IMAGE_FILES:,} files")
    stack = _Stack(layers)
    losses = [stack.apply(at) for at in range(len(layers))]
    top = Overlay(layers, digests, stack.origins)
    top.lost = {at: Overlay(layers, digests, lost) for at, lost in enumerate(losses) if lost}
    top.earlier = list(reversed(top.lost.values()))
    return top


class _Stack:
    def __init__(self, layers: Sequence[IndexedTree]) -> None:
        self._layers = layers
        self.origins: dict[str, Origin] = {}
        self._inside: dict[str, set[str]] = {"": set()}
        """For each folder, the paths of what is in it."""
        self._lost: dict[str, Origin] = {}

    def apply(self, at: int) -> dict[str, Origin]:
        """Gives the files of lower layers that are gone. Whiteouts come first, since they spare their own layer."""
        layer, unmoved, self._lost = self._layers[at], (at, ""), {}
        for folder, _, name in (path.rpartition("/") for path in layer.files if _WHITEOUT in path):
            if name == _OPAQUE:
                self._remove(self._inside.get(folder, ()))
            elif name.startswith(_WHITEOUT) and name != _WHITEOUT:
                self._remove([join(folder, name.removeprefix(_WHITEOUT))])
        for folder in sorted(layer.folders):
            above, _, name = folder.rpartition("/")
            self._make(join(self._entered(above), name))
        for inner in sorted(layer.files):
            folder, _, name = inner.rpartition("/")
            if not name.startswith(_WHITEOUT) and not inner.startswith(_WHITEOUT * 2):
                path = inner if folder in self._inside else join(folder := self._entered(folder), name)
                if path in self.origins or path in self._inside:
                    self._remove([path])
                self.origins[path] = unmoved if path == inner else (at, inner)
                self._inside[folder].add(path)
        return {path: origin for path, origin in self._lost.items() if origin[0] < at}

    def _entered(self, folder: str) -> str:
        """A layer that writes into a folder without naming it writes through any link that is there."""
        return folder if folder in self._inside else self._make(followed(folder, self._target))

    def _target(self, path: str) -> str | None:
        at, inner = self.origins.get(path, (None, ""))
        return None if at is None else self._layers[at].target(inner or path)

    def _make(self, folder: str) -> str:
        if folder not in self._inside:
            if folder.count("/") >= limits.NESTING:
                raise GateError(f"{folder[:80]} is nested more than {limits.NESTING} folders deep")
            self._remove([folder])
            self._inside[self._make(folder.rpartition("/")[0])].add(folder)
            self._inside[folder] = set()
        return folder

    def _remove(self, paths: Iterable[str]) -> None:
        pending = list(paths)
        while pending:
            path = pending.pop()
            self._inside.get(path.rpartition("/")[0], set()).discard(path)
            pending += self._inside.pop(path, ())
            if path in self.origins:
                self._lost.setdefault(path, self.origins.pop(path))
