"""Whether a file is in use. References are followed only when a finding depends on the answer."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, get_args

from licencegate.evidence.file_names import Source, Spare
from licencegate.evidence.listing import Features, PackageFiles
from licencegate.evidence.shipped.search import Search
from licencegate.evidence.use import includes, literals
from licencegate.evidence.use.modules import Modules

_SPARE: dict[Spare, str] = {
    "test": "it is a test, and nothing in use refers to it",
    "example": "it is an example, and nothing in use refers to it",
    "docs": "it is documentation, and nothing in use refers to it",
    "build": "it is a build script, and nothing in use refers to it",
    "tool": "it is a project's tool or script, and nothing in use refers to it",
    "private": "it is a private vendored module, and nothing in use imports it",
    "odd": "it has no extension of source code, and nothing in use refers to it",
    "uncompiled": "the package's build does not compile it",
}
_ALWAYS: Features = frozenset()
_LONGEST_CHAIN = 8


class Usage(NamedTuple):
    is_used: bool
    note: str
    """The chain by which it is in use, or the reason that it is not."""
    needs: tuple[tuple[str, ...], ...] = ()
    """Unless this is empty, it is in use only while all the features in one of these are on."""


class _Step(NamedTuple):
    referrer: str
    is_first: bool = False


class Use:
    def __init__(self, files: PackageFiles) -> None:
        self._files = files
        self._modules = Modules(files)
        self._references: dict[str, tuple[list[str], list[includes.Include]]] = {}

    def of(self, path: str, *, with_chain: bool = False) -> Usage:
        """A chain is looked for if it decides, or `with_chain`."""
        spare = self._files.spare(path)
        if not spare:
            steps = self._from_starts[_ALWAYS] if with_chain else {}
            return Usage(True, _chain(path, steps) if any(steps.get(path, ())[:1]) else self._files.usual_use)
        for steps in self._ways_without_features():
            if path in steps:
                return Usage(True, _chain(path, steps))
        ways = [needs for needs, steps in self._from_starts.items() if path in steps]
        least = sorted(tuple(sorted(needs)) for needs in ways if not any(other < needs for other in ways))
        return (
            Usage(True, _chain(path, self._from_starts[ways[0]]), tuple(least)) if ways else Usage(False, _SPARE[spare])
        )

    def is_loaded(self, path: str) -> bool:
        """Whether a file in use is more than an option."""
        return self._files.is_all_loaded or any(path in steps for steps in self._from_starts.values())

    def _ways_without_features(self) -> Iterator[dict[str, _Step]]:
        yield self._from_starts[_ALWAYS]
        yield self._from_the_rest

    @cached_property
    def _from_starts(self) -> dict[Features, dict[str, _Step]]:
        starts, forms = list(self._files.starts()), self._files.forms
        found = {}
        for needs in sorted({_ALWAYS, *(start.needs for start in starts)}, key=lambda some: (len(some), sorted(some))):
            live = [start for start in starts if start.needs <= needs]
            first = {start.path: _Step(start.named_by, True) for start in reversed(live) if start.path in forms}
            found[needs] = self._spread(first, list(dict.fromkeys(s.path for s in live if s.path not in forms)))
        return found

    @cached_property
    def _from_the_rest(self) -> dict[str, _Step]:
        source = self._files.of_form(*get_args(Source), "bare")
        return self._spread({path: _Step("", True) for path in source if not self._files.spare(path)}, ())

    def _spread(self, steps: dict[str, _Step], include_folders: Sequence[str]) -> dict[str, _Step]:
        pending = deque(sorted(steps))
        while pending:
            named, included = self._references_of(path := pending.popleft())
            for found in (*named, *includes.resolved(self._files, path, included, include_folders)):
                if found not in steps:
                    steps[found] = _Step(path)
                    pending.append(found)
        return steps

    def _references_of(self, path: str) -> tuple[list[str], list[includes.Include]]:
        if path not in self._references:
            form = self._files.forms[path]
            content = self._files.text(path) if form in (*get_args(Source), "odd", "bare") and form != "map" else b""
            is_c = form in ("c", "odd", "other")
            self._references[path] = sorted(set(self._named(path, content))), includes.written(content) * is_c
        return self._references[path]

    @cached_property
    def _spare_names(self) -> Search | None:
        """Naming any other file changes nothing, and most files name none of these."""
        paths = (
            path for path, form in self._files.forms.items() if form not in ("data", "font", "licence", "manifest")
        )
        names = {os.fsencode(path.rpartition("/")[2]) for path in paths if self._files.spare(path)}
        return Search(sorted(names), is_large=True) if names else None

    def _named(self, path: str, content: bytes) -> Iterable[str]:
        form = self._files.forms[path]
        if content and form != "c":
            if self._spare_names and next(iter(self._spare_names.hits(content)), None):
                yield from literals.named_files(self._files, path, content)
            yield from self._files.references(path, content)
            if form in ("py", "bare", "odd"):
                yield from self._modules.imported(path, content)
            if form in ("script", "markup", "like c", "bare", "odd"):
                yield from literals.required(self._files, path, content)


def _chain(path: str, steps: dict[str, _Step]) -> str:
    chain = [path]
    while not steps[chain[-1]].is_first:
        chain.append(steps[chain[-1]].referrer)
    chain += filter(None, [steps[chain[-1]].referrer])
    if len(chain) > _LONGEST_CHAIN:
        chain[_LONGEST_CHAIN // 2 : -_LONGEST_CHAIN // 2] = ["…"]
    return " → ".join(reversed(chain))
