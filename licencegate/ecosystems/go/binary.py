"""The modules recorded in a compiled Go program."""

import re
import shlex
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import islice
from urllib.parse import unquote

from licencegate.ecosystems.go.modfile import MOST_MODULES
from licencegate.ecosystems.go.modules import find_source
from licencegate.ecosystems.go.sources import Code, ModuleCache
from licencegate.ecosystems.graph import Entry, PinnedFile
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.files.tree import Place
from licencegate.licences.dossier import Dossier

_MAGIC = b"\xff Go buildinf:"
# Every version of the linker wraps the module list in these, so no executable format needs parsing.
_START = bytes.fromhex("3077af0c9274080241e1c107e6d618e6") + b"path\t"
_END = bytes.fromhex("f932433186182072008242104116d8f2")
_LONGEST_LIST = _PART = 1 << 22
_OVERLAP = 1024


class BinarySurvey(Survey):
    def __init__(self, site: Site, program: Place, *, is_product: bool = True) -> None:
        """In one that is not the user's product, a main module that `go install` downloaded is a package too."""
        super().__init__(site)
        self._program = program
        self._cache = ModuleCache(site)
        self._paths_at = cache(self._find_paths)
        name = program.name
        self.places = [name, self._cache.label]
        lines = (line for text in _module_lists(program) for line in text.splitlines())
        rows = [line.split("\t") for line in islice(lines, MOST_MODULES + 1)]
        if len(rows) > MOST_MODULES:
            raise GateError(f"{name} records more than the limit of {MOST_MODULES:,} modules")
        self.is_component = bool(rows)
        key = None
        for kind, *fields in rows:
            is_downloaded = kind == "mod" and not is_product and len(fields) > 2 and fields[2]
            if is_downloaded or (kind == "dep" and len(fields) >= 2):
                key = f"{fields[0]}@{fields[1]}"
                self.graph[key] = Entry(fields[0], fields[1], name, archives=_archives(fields))
            elif kind == "=>" and key and len(fields) >= 2:
                entry = self.graph[key]
                if fields[1] in ("", "(devel)"):
                    entry.version, entry.folder, entry.archives = None, fields[0], ()
                else:
                    entry.name, entry.version, entry.archives = fields[0], fields[1], _archives(fields)
            else:
                key = None
        # A workspace's other members are recorded without a version.
        for key in [key for key, entry in self.graph.items() if entry.version == "(devel)"]:
            del self.graph[key]

    def _find_paths(self, host: str) -> bytes:
        """Every string of the program that may be a path of a package at this host."""
        pattern = re.compile(re.escape(host.encode()) + rb"/[\w/%.~-]+")
        return b" ".join({path for _, part in _parts(self._program) for path in pattern.findall(part)})

    def evidence(self, item: Item) -> list[Dossier]:
        source = find_source(self.site, self._cache, item.first)
        if source is None:
            return []
        imported_as = next(iter(item.entries)).rpartition("@")[0]
        # A program keeps the names of its functions even when stripped, and they begin with their package's path.
        content = self._paths_at(imported_as.partition("/")[0])
        linked = [f for f in source.licensed_folders() if _names(content, f"{imported_as}/{f}")]
        symbols = set(re.findall(re.escape(imported_as.encode()) + rb"/([\w/%-]{1,200})\.", content))
        packages = {unquote(symbol) for symbol in symbols}
        return [source.dossier({"", *linked, *packages})]

    def is_on_disk(self, item: Item) -> bool:
        return isinstance(find_source(self.site, self._cache, item.first), Code)

    def remedy(self, item: Item) -> str:
        if item.version is None:
            return "check the source tree, or name the module in first-party: it was built from a local folder"
        return f"licencegate fetch {shlex.quote(self.site.inside(self._program.path) or self._program.name)}"


def _names(content: bytes, package: str) -> bool:
    """Whether a symbol is of this package or one below it. The linker escapes dots in a path's last part."""
    above, _, last = package.rpartition("/")
    spellings = (f"{last}/", f"{last.replace('.', '%2e')}.")
    return bool(re.search(f"{re.escape(above)}/(?:{'|'.join(map(re.escape, spellings))})".encode(), content))


def _archives(fields: list[str]) -> tuple[PinnedFile, ...]:
    return (PinnedFile(None, fields[2] if len(fields) > 2 else None),)


def _parts(program: Place) -> Iterator[tuple[int, bytes]]:
    """They overlap, so that a short string is whole in one. Each comes with its offset."""
    if file := program.open():
        with closing(file):
            yield from ((at, file.read(at, _PART + _OVERLAP)) for at in range(0, file.size, _PART))


def _module_lists(program: Place) -> Iterator[str]:
    """More than one when the program embeds another."""
    starts: set[int] = set()
    is_go = False
    for at, part in _parts(program):
        is_go = is_go or _MAGIC in part
        starts.update(at + found.start() for found in re.finditer(re.escape(_START), part))
    if is_go and (file := program.open()):
        with closing(file):
            read_to = 0
            for start in (start for start in sorted(starts) if start >= read_to):
                text, end, _ = file.read(start + 16, _LONGEST_LIST).partition(_END)
                if not end:
                    return
                read_to = start + len(text)
                yield text.decode("utf-8", "replace")
