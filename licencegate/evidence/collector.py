"""Collecting one package's licence files."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence

from licencegate import limits
from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.readme import licence_section
from licencegate.files.parsing import text_of
from licencegate.files.tree import Listing, Place, TooLarge, join, leads_out, resolve
from licencegate.licences.dossier import Declaration, Document, Dossier, Part, Role

_POINTER = re.compile(r"(?<!\bor )\bsee licen[sc]e in (.{1,200})", re.IGNORECASE)
"""After "or" it is a branch of a choice, and adds no terms to the other."""
_ABSENT = file_names.folders("absent")
_SAMPLES = file_names.folders("test", "template")
"""Their licence files speak for nothing, unless inspection finds code in use beside them."""
_CODE = tuple(file_names.USUAL_FORMS)
_STUB_BYTES = 400
_MOST_OWN_LICENCES = 20


class Collector:
    """Gathers the dossier of the package in one folder."""

    def __init__(self, place: Place, anchor: str | None = None) -> None:
        """`anchor` is a file that every copy has. If files are links into a store, its target shows where that is."""
        self.place = place
        self._anchor = anchor
        self._documents: dict[str, Document] = {}
        self._faults: list[tuple[str, str]] = []
        self._bytes = 0

    def source(self, path: str) -> str:
        return join(self.place.name, path)

    def listing(self, path: str = "") -> Listing:
        return (self.place / path).listing()

    def read(self, path: str) -> bytes | None:
        return (self.place / path).read()

    def add(self, path: str, role: Role, *, may_be_link: bool = True) -> bool:
        """Whether the file is there."""
        if path in self._documents and role != "named":
            return True
        if may_be_link and self._escapes(path):
            if role in ("own", "named", "subfolder"):
                self._faults.append((self.source(path), "its licence file is a link that leads out of the package"))
            return True
        try:
            content = (self.place / path).read(
                min(limits.LICENCE_FILE_BYTES, limits.PACKAGE_LICENCE_BYTES - self._bytes)
            )
        except TooLarge:
            self._faults.append((self.source(path), "its licence files are past a limit, and this one is not read"))
            return True
        if content is None:
            return False
        self._bytes += len(content)
        self._documents[path] = Document(role, self.source(path), content)
        return True

    def _escapes(self, path: str) -> bool:
        tree, folder, _ = self.place
        if not tree.is_link(join(folder, path), folder):
            return False
        real, tops = tree.real(join(folder, path)), [tree.real(folder)]
        if self._anchor:
            tops.append(tree.real(join(folder, self._anchor)).removesuffix(self._anchor).rstrip("/"))
        return not any(real.startswith(f"{top}/") or not top for top in tops)

    @property
    def has_own(self) -> bool:
        """A file too short to be a licence does not count: it is often a bare copyright line."""
        return any(d.role in ("own", "named") and len(d.content) > _STUB_BYTES for d in self._documents.values())

    def add_folder(self, path: str, own: Role, listing: Listing | None = None, *, only_licences: bool = False) -> None:
        """The licence files of one folder. Those that speak for the folder get the role `own`."""
        listing = listing or self.listing(path)
        classify = file_names.role_in_licence_folder if only_licences else file_names.role_of
        for name in listing.files:
            role = classify(name)
            if role and role != "readme":
                self.add(join(path, name), own if role == "own" else role, may_be_link=name in listing.links)

    def add_top(self, *, declared: bool, listing: Listing | None = None) -> None:
        """The files in the top folder and in `LICENSES/`, and the README where there is nothing else."""
        listing = listing or self.listing()
        self.add_folder("", "own", listing)
        has_own = self.has_own
        for name in filter(file_names.is_licence_folder, listing.folders):
            if name in listing.links and self._escapes(name):
                self._faults.append((self.source(name), "its licence folder is a link that leads out of the package"))
            else:
                # Beside a declaration and a licence file, such a folder holds the licences of what is bundled.
                # So does a catalogue of licences, such as a tool that detects them has.
                is_of_others = has_own and (declared or len(self.listing(name).files) > _MOST_OWN_LICENCES)
                self.add_folder(name, "bundled" if is_of_others else "own", only_licences=True)
        readme = next((name for name in listing.files if file_names.role_of(name) == "readme"), None)
        # With several licence files and no declaration, only the README may say that they are a choice.
        has_several = not declared and sum(document.role == "own" for document in self._documents.values()) > 1
        if readme and (has_several or not self.has_own) and not (readme in listing.links and self._escapes(readme)):
            self.add_readme(readme, text_of(self.read(readme) or b""))

    def add_readme(self, path: str, text: str) -> None:
        if section := licence_section(text):
            self._documents.setdefault(path, Document("readme", self.source(path), section.encode("utf-8", "replace")))

    def walk(self, listing: Listing, skip: Collection[str] = ()) -> list[str]:
        """The path of every file in the package. A link to a folder in it stands for that folder's files."""
        tree, top, _ = self.place
        paths, start = list(listing.files), len(top) + bool(top)
        pending = [name for name in listing.folders if name not in skip and name not in _ABSENT]
        followed: set[str] = set()
        while pending:
            tops = [join(top, name) for name in pending if self._is_entered(name, followed)]
            pending = []
            for folder, files, linked in tree.walk(tops, _ABSENT):
                above = f"{folder[start:]}/"
                paths += [above + name for name in files]
                pending += [above + name for name in linked]
        return paths

    def _is_entered(self, folder: str, followed: set[str]) -> bool:
        """Each link's target is entered once, so that links in a ring come to an end."""
        tree, top, _ = self.place
        if tree.target(join(top, folder)) is None:
            return True
        real = tree.real(join(top, folder))
        if self._escapes(folder):
            self._faults.append(
                (self.source(folder), "it is a link to a folder outside the package, which is not read")
            )
        elif real not in followed:
            followed.add(real)
            return True
        return False

    def add_bundled(self, paths: Iterable[tuple[str, Role]]) -> None:
        for path, role in paths:
            self.add(path, "notice" if role == "notice" else "bundled")

    def follow_pointers(self, declarations: Iterable[Declaration], *folders: str) -> None:
        """`SEE LICENSE IN file`. The file is looked for in each of `folders`."""
        for declaration in declarations:
            if "\n" in declaration.value.strip() or not (pointer := _POINTER.search(declaration.value)):
                continue
            written = re.sub(r"(?i)^the | file$", "", pointer[1].strip().rstrip(".")).strip(" \"'`<>()")
            name = resolve("", written)
            if leads_out(name) or "://" in written:
                self._faults.append((declaration.source, f"its licence is in {written}, outside the package"))
            elif not any(self._add_named(resolve(folder, name)) for folder in folders or ("",)):
                # A pointer to LICENSE.md beside a file called LICENSE is a slip, not other terms.
                is_slip = re.fullmatch(r"(?:licen[sc]e|copying)(?:\.\w+)?", name, re.IGNORECASE)
                if not (is_slip and self.has_own):
                    self._faults.append((declaration.source, f"its licence is in {written}, which it does not ship"))

    def _add_named(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        found = self.listing(folder).file(name)
        if found and file_names.role_of(found) == "readme" and not self._escapes(join(folder, found)):
            self.add_readme(join(folder, found), text_of(self.read(join(folder, found)) or b""))
            return True
        return bool(found and self.add(join(folder, found), "named"))

    def dossier(
        self, declarations: Iterable[Declaration] = (), parts: Iterable[Part] = (), files: PackageFiles | None = None
    ) -> Dossier:
        return Dossier(tuple(declarations), tuple(self._documents.values()), tuple(parts), tuple(self._faults), files)


def paths_with(paths: Sequence[str], words: Iterable[str]) -> list[str]:
    """The paths that hold one of these lower-case words, outside test data. Most packages have none, or one."""
    folded = "/".join(paths).lower()
    present = [word for word in words if word in folded]
    found = {path for word in present for path in paths if word in path.lower()}
    return sorted(path for path in found if _SAMPLES.isdisjoint(path.split("/")[:-1]))


def licence_files(paths: Sequence[str], *, nested: bool = True) -> list[tuple[str, Role]]:
    """The licence files among the paths of a package; if `nested`, only those below its top folder."""
    paths = [path for path in paths if not path.endswith(_CODE)]
    names = ((path, path.rpartition("/")[2].lower()) for path in paths_with(paths, file_names.STEMS))
    roles = ((path, file_names.role_of(name)) for path, name in names if any(s in name for s in file_names.STEMS))
    return [(path, role) for path, role in roles if role and role != "readme" and ("/" in path or not nested)]
