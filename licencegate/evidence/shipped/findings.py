"""Reading a package's files, each by its form, for the licences in them."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from licencegate.errors import GateError
from licencegate.evidence import file_names
from licencegate.evidence.file_names import SOURCE, Form
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped import binaries, bounds, bundles, libraries, sections, sources
from licencegate.evidence.shipped.libraries import Library
from licencegate.evidence.shipped.repeats import can_fail, has_permissive_branch, is_owed, repeats
from licencegate.files.tree import NoRoom, Opened, Place
from licencegate.licences import spdx
from licencegate.licences.dossier import Inspection
from licencegate.licences.expression import Expression, is_choice, parse
from licencegate.model import UNREAD, Bundled, BundledKind, Evidence, Linking

_PACKED = frozenset({"binary", "archive", "compressed"})
_READ = SOURCE | _PACKED | {"bare", "odd"}
_BUNDLES = ("script", "markup")
_HEAD_BYTES = 1024
_LEAST_COST = 4096


class Findings:
    """What the files themselves show, whether or not they are in use. Sources here are paths in the package."""

    def __init__(
        self,
        files: PackageFiles,
        own: Expression | None,
        allowance: bounds.Allowance,
        inspect_inner: Callable[[PackageFiles], Inspection],
    ) -> None:
        self.entries: list[Bundled] = []
        """One for each file, licence and library."""
        self.inner: dict[str, Inspection] = {}
        """What is in each archive."""
        self.libraries: dict[str, list[Library]] = {}
        """Every binary and jar, with what is known to be in it."""
        self.choices: set[tuple[str, Expression]] = set()
        """Each file whose header offers a choice, whether or not that is an entry."""
        self.set_aside: list[Evidence] = []
        self._files = files
        self._own = own
        self._allowance = allowance
        self._inspect_inner = inspect_inner
        for path, form, data in self._worth_a_look():
            allowance.next_file()
            try:
                if data is None:
                    self._read(path, form, files.place / path)
                else:
                    self._read_source(path, form, *sources.source_of(Opened.of(data), form, allowance))
            except NoRoom:
                raise
            except (bounds.Exhausted, GateError) as error:
                # One file that cannot be read fails its package, if it is in use, and not the whole run.
                why = str(error).replace(files.place.tree.describe(files.place.path), files.place.name)
                self.entries.append(Bundled(UNREAD, path, kind="code", note=why or "it is past a limit"))

    def _worth_a_look(self) -> Iterator[tuple[str, Form, bytes | None]]:
        """The hottest loop of a scan. Nearly every source file is small, and has none of the words of a licence."""
        forms = self._files.forms
        wanted = [path for path, form in forms.items() if form in _READ]
        (may_state,), may_hold = sources.search().tests(), bundles.search().tests()
        tree, top, _ = self._files.place
        for path, data in zip(wanted, tree.small_files(top, wanted), strict=True):
            form = forms[path]
            if data is not None and form not in SOURCE:
                form = form if form in _PACKED else _form_by_content(path, data[:_HEAD_BYTES], form)
            if data is None or form in _PACKED:
                yield path, forms[path], None
            elif form != "data" and (may_state(data) or data.startswith(sources.UTF_16)):
                yield path, form, data
            elif form in _BUNDLES:
                for test in may_hold:
                    if test(data):
                        yield path, form, data
                        break

    @property
    def unidentified(self) -> list[str]:
        """Libraries that are plainly somebody else's."""
        unknown = (path for path, known in self.libraries.items() if not known)
        return [path for path in unknown if _is_jar(path) or file_names.pattern("grafted").search(path)]

    def _read(self, path: str, form: Form, place: Place) -> None:
        """`path` is what a finding is put down to. `place` is that file, or what it unpacks to."""
        if form in ("archive", "compressed"):
            return self._read_archive(path, place)
        if (file := place.open()) is None:
            return None
        with closing(file):
            if form not in SOURCE:
                head = file.read(0, _HEAD_BYTES)
                form = _form_by_content(place.path, head, form)
            if form in SOURCE:
                return self._read_source(path, form, *sources.source_of(file, form, self._allowance))
            if form == "binary":
                return self._read_binary(path, place.path.rpartition("/")[2], file, head)
        return self._read_archive(path, place) if form == "archive" else None

    def _read_source(self, path: str, form: Form, data: bytes, is_cut_short: bool) -> None:
        seen: set[Expression] = set()

        def is_news(licence: Expression, is_tag: bool) -> bool:
            if is_choice(licence):
                self.choices.add((path, licence))
            # Prose often names just one branch of the package's choice. A tag is exact.
            is_own = is_owed if is_tag and can_fail(str(licence)) else repeats
            return not (licence in seen or is_own(licence, self._own) or has_permissive_branch(licence))

        for licence, at, why_set_aside, library in sources.stated_in(data, form, self._allowance, is_news):
            line = data.count(b"\n", 0, at) + 1
            if why_set_aside:
                self.set_aside.append(Evidence("set-aside", path, f"{licence} at line {line}: {why_set_aside}"))
            else:
                seen.add(licence)
                self._add(Bundled(str(licence), path, kind="code", line=line), library)
        if form in _BUNDLES:
            for library, offset in bundles.libraries_in(data, self._allowance):
                entry = Bundled(library.licence, path, kind="code", linking="static" if offset is None else None)
                self._add(replace(entry, line=None if offset is None else data.count(b"\n", 0, offset) + 1), library)
        if is_cut_short:
            raise bounds.Exhausted

    def _read_binary(self, path: str, name: str, file: Opened, head: bytes) -> None:
        is_wasm = head.startswith(b"\0asm") or name.endswith((".wasm", ".mem"))
        is_shared = bool(file_names.pattern("library").fullmatch(name.lower()))
        if not (is_wasm or is_shared or sections.is_executable(head)):
            return
        is_archived = is_wasm or head.startswith(b"!<arch>")
        self._search(
            path, name, binaries.pieces_of(file, head), "code" if is_wasm else "library",
            "dynamic" if is_shared else "static" if is_archived else "program",
        )  # fmt: skip
        if b"UPX!" in head:
            raise GateError("it is packed with UPX, which hides its strings")

    def _search(self, path: str, name: str, pieces: Iterator[bytes], kind: BundledKind, linking: Linking) -> None:
        """`linking` is that of the file. Any other library than the file's namesake is linked into it."""
        named, strings = libraries.native().named(name), binaries.Strings(self._allowance)
        try:
            # Nothing that is linked into a closed library makes it worse, and such libraries are the largest.
            if not (named and spdx.is_closed(named.licence)):
                strings.search(pieces)
        finally:
            self.libraries[path] = known = strings.libraries(named)
            for library in known:
                is_whole = linking in ("loaded", "program") or (named and named.name == library.name)
                self._add(Bundled(library.licence, path, kind=kind, linking=linking if is_whole else "static"), library)
            for licence in () if known else strings.stated():
                self._add(Bundled(licence, path, kind=kind, linking=linking), None)

    def _read_archive(self, path: str, place: Place) -> None:
        name = posixpath.basename(place.path)
        stem = posixpath.join(posixpath.dirname(path), name.rpartition(".")[0])
        is_compressed = file_names.form_of(name) == "compressed"
        # A server keeps a script both plain and compressed. And data can be far larger than any code.
        if is_compressed and (
            path.rpartition(".")[0] in self._files.forms or self._files.form(stem) not in _READ - {"odd"}
        ):
            return None
        if not place.head(1):
            return None
        from licencegate.files.archives import Archive, Compressed, holder, open_archive

        spent = outer.budget.spent if (outer := holder(place)) else 0
        top = open_archive(place)
        assert isinstance(top.tree, Archive)
        try:
            paths = [f"{folder}/{name}".lstrip("/") for folder, names, _ in top.tree.walk([""], ()) for name in names]
            self._allowance.spend_on_package(top.tree.budget.spent - spent + _LEAST_COST * len(paths))
            if isinstance(top.tree, Compressed):
                return self._read(path, file_names.form_of(paths[0]), top / paths[0])
            if _is_jar(path):
                # A jar is known by its name, and by those of its classes.
                self._search(
                    path,
                    path.rpartition("/")[2],
                    iter(["\0".join(paths).encode("utf-8", "replace")]),
                    "library",
                    "loaded",
                )
            self.inner[path] = self._inspect_inner(PackageFiles(top, paths))
        finally:
            top.tree.release()
        return None

    def _add(self, entry: Bundled, library: Library | None) -> None:
        if not is_owed(parse(entry.licence), self._own) or (library and not self._files.is_one_work):
            self.entries.append(replace(entry, components=(library.name,), system=library.system) if library else entry)


def _is_jar(path: str) -> bool:
    return path.lower().endswith(file_names.ENDINGS["java"])


def _form_by_content(path: str, head: bytes, form: Form) -> Form:
    if head.startswith(b"\x1f\x8b"):
        return "data" if form == "odd" else "archive"
    # A zip runs as a program with a line or a script before it.
    if head.startswith(b"PK\3\4") or (head.startswith(b"#!") and b"\nPK\3\4" in head):
        return "archive"
    if form == "binary" or sections.is_executable(head):
        return "binary"
    if head.startswith(b"#!"):
        program = head.partition(b"\n")[0]
        return "script" if b"node" in program else "py" if b"python" in program else "shell"
    is_commented = head.lstrip().startswith((b"/*", b"//", b"#if", b"#pragma"))
    may_be_any = form == "odd" and not path.lower().endswith(file_names.ENDINGS["text"])
    return "like c" if b"\0" not in head and (may_be_any or is_commented) else "data"
