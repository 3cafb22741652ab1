"""The crates that cargo-auditable recorded in a compiled program."""

from contextlib import closing

from licencegate import limits
from licencegate.ecosystems.cargo.config import Config
from licencegate.ecosystems.cargo.crate import is_named_as_source
from licencegate.ecosystems.cargo.lockfile import Id, checked_name
from licencegate.ecosystems.cargo.sources import CrateSources
from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item
from licencegate.evidence.shipped.sections import elf_section
from licencegate.files.parsing import array, load_json, shape_of, string
from licencegate.files.tree import Place, too_large
from licencegate.files.unpacking import Inflater, unpack
from licencegate.licences.dossier import Dossier

_SECTION = b".dep-v0"
_DEFAULT_REGISTRY = "registry+https://default/rust-lang/default-index"
"""The record gives only a source's kind. This has the shape of the default registry's address."""
_NO_ADDRESS = {"git": "a git repository", "registry": "another registry", "local": "a folder"}


class ProgramSurvey(Survey):
    def __init__(self, site: Site, program: Place, record: bytes | None) -> None:
        super().__init__(site)
        self.places = [program.name]
        self._sources = CrateSources(site, Config(site))
        self._elsewhere: dict[str, str] = {}
        if record is None:
            self.unread = [(program.name, "it is a Rust program that records no crates; build it with cargo-auditable")]
            return
        with shape_of(what := f"the list of crates in {program.name}"):
            crates = array(load_json(record, what)["packages"])
            for at, crate in enumerate(crates):
                name, source = checked_name(crate), string(crate["source"])
                entry = self.graph[str(at)] = Entry(name, crate["version"], program.name, index=(_DEFAULT_REGISTRY,))
                entry.unpublished = source in _NO_ADDRESS
                self._elsewhere[str(at)] = _NO_ADDRESS.get(source, "")
                if source == "local":
                    entry.kind = "member" if crate.get("root") else "local"
                is_tool = crate.get("kind") == "build" and not is_named_as_source(name)
                entry.floor = "dev" if is_tool else "runtime"
            for entry, crate in zip(self.graph.values(), crates, strict=True):
                needed = [str(at) for at in array(crate.get("dependencies"))]
                entry.edges = [Edge(key) for key in needed if self.graph[key].floor == entry.floor]

    def evidence(self, item: Item) -> list[Dossier]:
        if any(self._elsewhere[key] for key in item.entries):
            return []
        if crate := self._sources.find(Id(item.name, item.version or "", _DEFAULT_REGISTRY), None):
            return [crate.dossier()]
        record = self.site.recorded("cargo", [item.first])
        return [record.cited()] if record else []

    def why_missing(self, item: Item) -> str | None:
        source = next(filter(None, map(self._elsewhere.get, item.entries)), None)
        return source and f"it came from {source}, and the program does not record which"

    def is_on_disk(self, item: Item) -> bool:
        return any(not dossier.recorded for dossier in self.evidence(item))

    def remedy(self, item: Item) -> str:
        return "check the source tree, and state its licence in a clarification"


def recorded_crates(program: Place) -> bytes | None:
    """The JSON that is compressed in a section of its own."""
    if (file := program.open()) is None:
        return None
    with closing(file):
        if (span := elf_section(file, _SECTION)) is None:
            return None
        found = b""
        for piece in unpack(file.pieces(*span), Inflater, what := f"the list of crates in {program.name}"):
            if len(found := found + piece) > limits.FILE_BYTES:
                raise too_large(what, limits.FILE_BYTES)
        return found


def is_built_by_rust(program: Place) -> bool:
    """The compiler signs the section of comments, which stripping leaves."""
    if (file := program.open()) is None:
        return False
    with closing(file):
        span = elf_section(file, b".comment")
        return span is not None and b"rustc version" in file.read(span[0], min(span[1], limits.MEBIBYTE))
