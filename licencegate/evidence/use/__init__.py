"""Whether a file is in use. References are followed only when a finding depends on the answer."""

import codecs
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

from licencegate.evidence.file_names import SOURCE, Spare
from licencegate.evidence.listing import Features, PackageFiles
from licencegate.evidence.use import includes, rust, scripts
from licencegate.evidence.use.inert import HAVE_INERT, without_inert
from licencegate.evidence.use.literals import Literals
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
        self._cleaned: set[str] = set()

    def of(self, path: str, *, with_chain: bool = False) -> Usage:
        """A chain is looked for if it decides, or `with_chain`."""
        spare = self._files.spare(path)
        if not spare:
            steps = self._from_starts[_ALWAYS] if with_chain else {}
            note = _chain(path, steps) if any(steps.get(path, ())[:1]) else self._files.usual_use
            return Usage(True, note, (tuple(sorted(needs)),) if (needs := self._files.needs(path)) else ())
        found = self._ways_to(path)
        while any(self._drops_a_link(path, steps) for steps in found.values()):
            for name in ("_from_starts", "_from_the_rest"):
                vars(self).pop(name, None)
            found = self._ways_to(path)
        if not found:
            return Usage(False, _SPARE[spare])
        least = sorted(tuple(sorted(needs)) for needs in found if needs and not any(other < needs for other in found))
        return Usage(True, _chain(path, next(iter(found.values()))), tuple(least))

    def is_loaded(self, path: str) -> bool:
        """Whether a file in use is more than an option."""
        return self._files.is_all_loaded or self.is_reached(path)

    def is_reached(self, path: str) -> bool:
        """Whether references lead to it from where use starts."""
        return any(path in steps for steps in self._from_starts.values())

    def _ways_to(self, path: str) -> dict[Features, dict[str, _Step]]:
        steps = self._from_starts[_ALWAYS]
        if path in steps or path in (steps := self._from_the_rest):
            return {_ALWAYS: steps}
        return {needs: steps for needs, steps in self._from_starts.items() if path in steps}

    def _drops_a_link(self, path: str, steps: dict[str, _Step]) -> bool:
        """Whether the chain went through a comment. Taking those out is slow, so it waits for a chain that decides."""
        while not steps[path].is_first:
            named, path = path, steps[path].referrer
            if self._files.forms[path] in HAVE_INERT:
                if path not in self._cleaned:
                    self._cleaned.add(path)
                    del self._references[path]
                still_named, included = self._references_of(path)
                if named not in still_named and not included:
                    return True
        return False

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
        source = self._files.of_form(*SOURCE, "bare", "manifest", "binary")
        return self._spread({path: _Step("", True) for path in source if not self._files.spare(path)}, ())

    def _spread(self, steps: dict[str, _Step], include_folders: Sequence[str]) -> dict[str, _Step]:
        pending = deque(sorted(steps))
        # The files of a folder all include the same few headers.
        followed: set[tuple[str, includes.Include]] = set()
        while pending:
            named, included = self._references_of(path := pending.popleft())
            new = [one for one in zip(repeat(path.rpartition("/")[0]), included) if one not in followed]
            followed.update(new)
            for found in chain(named, *(includes.resolved(self._files, *one, include_folders) for one in new)):
                if found not in steps:
                    steps[found] = _Step(path)
                    pending.append(found)
        return steps

    def _references_of(self, path: str) -> tuple[list[str], list[includes.Include]]:
        if path not in self._references:
            form = self._files.forms[path]
            is_read = (form in SOURCE or form in ("odd", "bare")) and form != "map"
            content = self._files.text(path).removeprefix(codecs.BOM_UTF8) if is_read else b""
            named = set(self._named(path, without_inert(content, form) if path in self._cleaned else content))
            may_include = form in ("c", "odd", "other") or (form == "rust" and b"#include" in content)
            self._references[path] = sorted(named), includes.written(content) if may_include else []
        return self._references[path]

    @cached_property
    def _literals(self) -> Literals:
        return Literals(self._files)

    def _named(self, path: str, content: bytes) -> Iterable[str]:
        form = self._files.forms[path]
        if form == "manifest" and path.endswith("package.json"):
            yield from scripts.entry_points(self._files, path)
        if form == "binary":
            yield from self._modules.imported_natively(path)
        if content and form != "c":
            yield from self._literals.named(path, content)
            if form == "rust":
                yield from rust.declared(self._files, path, content)
            if form in ("py", "bare", "odd"):
                yield from self._modules.imported(path, content)
            if form in ("script", "markup", "like c", "bare", "odd"):
                yield from scripts.required(self._files, path, content)


def _chain(path: str, steps: dict[str, _Step]) -> str:
    way = [path]
    while not steps[way[-1]].is_first:
        way.append(steps[way[-1]].referrer)
    way += filter(None, [steps[way[-1]].referrer])
    if len(way) > _LONGEST_CHAIN:
        way[_LONGEST_CHAIN // 2 : -_LONGEST_CHAIN // 2] = ["…"]
    return " → ".join(reversed(way))
