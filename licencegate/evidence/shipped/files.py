"""Reading a package's files, each by its form, for the licences in them."""

import re
from functools import cached_property

from licencegate.evidence.shipped import binaries, bounds, bundles, libraries, sections
from licencegate.evidence.shipped.repeats import is_owed, repeats
from licencegate.evidence.shipped.selection import PACKED_SOURCE, Form, form_of, place_of_folder, selected
from licencegate.evidence.shipped.sources import source_of, statements_in, unpacked_source
from licencegate.evidence.shipped.wordings import can_fail, has_permissive_branch, is_closed
from licencegate.files.contents import Contents
from licencegate.files.tree import Opened
from licencegate.licences.expression import Expression, is_choice, parse
from licencegate.model import Bundled, BundledKind

_OF_OTHERS = re.compile(r"(?:^|/)(?:[^/]*\.libs|\.dylibs)/|\.[jwa]ar$")
"""Where auditwheel, delvewheel and delocate copy the libraries that a wheel links to; and Java's archives."""
_HEAD_BYTES = 1024


class Findings:
    """What the files themselves show. Sources here are paths in the package."""

    def __init__(self, contents: Contents, own: Expression | None) -> None:
        self.entries: list[Bundled] = []
        """One for each file, licence and library."""
        self.libraries: dict[str, list[libraries.Library]] = {}
        """Every binary, with what is known to be in it."""
        self.choices: set[tuple[str, Expression]] = set()
        """Each file whose header offers a choice, whether or not that is an entry."""
        self.unread: list[str] = []
        self._contents = contents
        self._own = own
        self._allowance = bounds.Allowance()
        for path, form, place in sorted(selected(contents.paths, contents.compiled)):
            if form != "licence" and (file := (contents.place / path).open()):
                self._is_docs = place == "docs"
                self._allowance.next_file()
                try:
                    self._read(path, form, file)
                except bounds.Exhausted:
                    self.unread.append(path)
                finally:
                    file.close()

    @property
    def unidentified(self) -> list[str]:
        return [path for path, known in self.libraries.items() if not known and _OF_OTHERS.search(path)]

    def _read(self, path: str, form: Form, file: Opened) -> None:
        if form not in ("binary", "packed", "bare"):
            return self._read_source(path, form, *source_of(file, form, self._allowance))
        head = file.read(0, _HEAD_BYTES)
        folder, _, name = path.rpartition("/")
        if form == "packed" and (inner := form_of(name.rpartition(".")[0])) in PACKED_SOURCE:
            if path.rpartition(".")[0] not in self._paths:
                self._read_source(path, inner, *unpacked_source(binaries.pieces_of(file, head), self._allowance))
        elif form != "bare" or sections.is_executable(head):
            self._read_binary(path, form, file, head)
        elif head.startswith(b"#!"):
            program = head.partition(b"\n")[0]
            form = "script" if b"node" in program else "py" if b"python" in program else "shell"
            if self._contents.compiled or place_of_folder(folder, form) != "left out":
                self._read(path, form, file)
        elif self._contents.compiled and head.lstrip().startswith((b"/*", b"//", b"#if", b"#pragma")):
            self._read(path, "c", file)
        return None

    @cached_property
    def _paths(self) -> set[str]:
        return set(self._contents.paths)

    def _read_source(self, path: str, form: Form, data: bytes, is_cut_short: bool) -> None:
        seen: set[Expression] = set()

        def is_news(licence: Expression, is_tag: bool) -> bool:
            if is_choice(licence):
                self.choices.add((path, licence))
            # Prose often names just one branch of the package's choice. A tag is exact.
            is_own = is_owed if is_tag and can_fail(str(licence)) else repeats
            return not (licence in seen or is_own(licence, self._own) or has_permissive_branch(licence))

        for licence, at in statements_in(data, form, self._allowance, is_news):
            seen.add(licence)
            self._add(str(licence), path, None, "code", data, at)
        if form in ("script", "markup"):
            for library, offset in bundles.libraries_in(data, self._allowance):
                self._add(library.licence, path, library.name, "code", data, offset)
        if is_cut_short:
            raise bounds.Exhausted

    def _read_binary(self, path: str, form: Form, file: Opened, head: bytes) -> None:
        name = path.rpartition("/")[2]
        pieces = binaries.pieces_of(file, head)
        if head.startswith(binaries.GZIP):
            form = "packed"
        if form == "packed":
            head, pieces = binaries.packed_binary(pieces)
        is_wasm = head.startswith(b"\0asm") or ".wasm" in name or name.endswith(".mem")
        if form == "packed" and not head and (is_wasm or name.endswith(".br") or _is_library_name(name)):
            raise bounds.Exhausted  # Brotli, for which Python has no decoder.
        if not (is_wasm or sections.is_executable(head) or (form == "packed" and head) or _is_library_name(name)):
            return
        table = libraries.native()
        named = table.named(name)
        strings = binaries.Strings(self._allowance)
        try:
            # Nothing that is linked into a closed library makes it worse, and such libraries are the largest.
            if not (named and is_closed(named.licence)):
                strings.search(pieces)
        finally:
            kind: BundledKind = "code" if is_wasm else "library"
            self.libraries[path] = known = strings.libraries(named)
            for library in known:
                self._add(library.licence, path, library.name, kind)
            for licence in () if known else strings.stated():
                self._add(licence, path, None, kind)
        if b"UPX!" in head:
            raise bounds.Exhausted  # A program that unpacks itself shows none of its strings.

    def _add(
        self, licence: str, path: str, library: str | None, kind: BundledKind, data: bytes = b"", at: int | None = None
    ) -> None:
        kind = "aside" if self._is_docs else kind
        if not is_owed(parse(licence), self._own):
            line = None if at is None else data.count(b"\n", 0, at) + 1
            self.entries.append(Bundled(licence, path, (library,) if library else (), kind, line))


def _is_library_name(name: str) -> bool:
    return bool(re.search(r"\.(?:so|dylib|dll|[jwa]ar)(?:\.\d|\.[gxb]z2?$|$)", name, re.IGNORECASE))
