"""Which of a package's files a licence file or a manifest speaks for."""

import posixpath
import re
from functools import cache, cached_property

from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped import libraries
from licencegate.evidence.shipped.findings import Findings
from licencegate.evidence.shipped.manifests import is_of_a_jar
from licencegate.evidence.shipped.repeats import can_fail
from licencegate.files.parsing import text_of
from licencegate.model import Bundled, BundledKind

_METADATA = re.compile(r"(?:(.*)/)?([^/]*?)(?:-[^/]*)?\.(?:dist|egg)-info/(?:licen[sc]es/|license_files/)?(.*)")
_NO_LETTERS = bytes(set(range(1, 256)).difference(b"abcdefghijklmnopqrstuvwxyz0123456789"))


@cache
def key_of(name: str) -> str:
    """A name as it is spelt by neither the file system nor the paperwork."""
    name = re.split(r"[.@ ]|-[0-9a-f]{8}|-v?\d", name.lower().rpartition("/")[2].lstrip("._"))[0]
    return re.sub(r"[^a-z0-9]", "", name.removeprefix("lib"))


class Matching:
    def __init__(self, files: PackageFiles, findings: Findings, *, is_archive: bool) -> None:
        self._files = files
        self._findings = findings
        self._is_archive = is_archive

    def names(self, entry: Bundled) -> list[str]:
        """What the entry says that it is about: its components, or else the other words in its file's name."""
        if entry.components or self._files.form(entry.source) != "licence":
            return list(entry.components)
        name = posixpath.basename(entry.source).lower()
        subject = file_names.subject_of(name)
        return [subject] if subject and not file_names.pattern("list").search(name) else []

    def folder_of(self, source: str) -> str:
        """The subfolder that a licence file speaks for. A wheel's metadata keeps the paths of its source tree."""
        if metadata := _METADATA.fullmatch(source):
            return f"{metadata[1]}/{metadata[2]}" if metadata[1] else ""
        if is_of_a_jar(source):
            return ""
        above, name = posixpath.split(folder := posixpath.dirname(source))
        is_holder = name == "META-INF" or (file_names.is_licence_folder(name) and not self._has_code(folder))
        return above if is_holder else folder

    def _has_code(self, folder: str) -> bool:
        return any(self.kind_of(path) != "aside" for path in self._files.below(folder))

    def files_of(self, entry: Bundled) -> tuple[list[str], bool]:
        """The files that a licence is for, and whether that is because they lie beside its file."""
        names, folder = self.names(entry), self.folder_of(entry.source)
        metadata = _METADATA.fullmatch(entry.source)
        if not names and metadata and metadata[1] and (modules := self._modules_of(metadata)):
            return modules, True
        if not names and metadata and not metadata[1] and not self._is_archive:
            names = [
                name
                for name in metadata[3].split("/")[-2:-1]
                if not file_names.pattern("plain-word").fullmatch(name.lower())
            ]
            return [path for name in names for path in self._named(key_of(name))], False
        named = [(key_of(name), path) for name in names for path in self._named(key_of(name))]
        # A wrapper is often named after what it calls, so a name alone fails only what is plainly somebody else's.
        found = [path for key, path in named if not can_fail(entry.licence) or self._is_of_others(path, key, folder)]
        is_list = file_names.pattern("list").search(posixpath.basename(entry.source).lower())
        if found or is_list or not (folder or self._is_archive):
            return found, False
        beside = self._beside(folder)
        # Whatever it is called, the only licence file of a folder of C is that folder's.
        is_only = not entry.components and any(map(self._is_built_in, beside)) and self._is_alone(entry.source)
        is_for_them = not names or is_only
        return (beside, True) if is_for_them or all(self.kind_of(path) == "aside" for path in beside) else ([], False)

    def _modules_of(self, metadata: re.Match[str]) -> list[str]:
        """Those of a vendored distribution, which need not have its name."""
        above, info = metadata[1], metadata[0][: metadata[0].index("-info/", len(metadata[1])) + len("-info/")]
        listed = self._files.text(f"{info}RECORD") or self._files.text(f"{info}top_level.txt")
        tops = {metadata[2].lower(), *re.findall(r"(?m)^\w+(?=[/.\r]|$)", text_of(listed).lower())}
        inside = filter(self._is_thing, self._files.below(above))
        return [path for path in inside if re.split(r"[/.]", path[len(above) + 1 :].lower())[0] in tops]

    def _is_alone(self, source: str) -> bool:
        beside = self._files.directly_in(posixpath.dirname(source))
        return [path for path in beside if self._files.forms[path] == "licence"] == [source]

    def _is_built_in(self, path: str) -> bool:
        """C in a crate or a Go module, which is what the package wraps and not the wrapper."""
        return self._files.is_linked_in and self._files.forms[path] == "c"

    def _beside(self, folder: str) -> list[str]:
        below = [path for path in self._files.below(folder) if self._is_thing(path)]
        forms = {self._files.forms[path] for path in below}
        # The style sheets that come with a font are part of it, and an __init__.py only makes a folder importable.
        endings = ("ss",) * ("font" in forms) + ("/__init__.py",) * any(self.kind_of(path) == "aside" for path in below)
        return [path for path in below if not path.endswith(endings)]

    def _is_of_others(self, path: str, key: str, folder: str) -> bool:
        """Whether the name is that of something vendored, a library or data, or of a file beside the licence file."""
        above, _, name = path.rpartition("/")
        if vendored := file_names.vendored_part(path):
            return key in map(key_of, vendored.split("/")) or key in self._library_keys(path)
        if self._is_built_in(path):
            return key in map(key_of, above.split("/")) or bool(folder and above == folder and key == key_of(name))
        is_library = path in self._findings.libraries and not libraries.is_extension_module(path)
        is_plain = is_library or self.kind_of(path) == "aside" or bool(folder and above == folder)
        return key in self._library_keys(path) or (is_plain and key == key_of(name))

    def _library_keys(self, path: str) -> list[str]:
        keys = [key_of(library.name) for library in self._findings.libraries.get(path, ())]
        # A plug-in has its host's name after its own, as stella_libretro.so has.
        if path.endswith((".so", ".dll", ".dylib")) and not libraries.is_extension_module(path):
            keys.append(key_of(posixpath.basename(path).rpartition("_")[0]))
        return keys

    def _named(self, key: str) -> list[str]:
        """The files that a name stands for: that of a file, of a folder below the top, or of a library in a file."""
        likely = (path for path, letters in self._letters.items() if key in letters)
        return [
            path
            for path in filter(self._is_thing, likely if key else ())
            if key
            in (*map(key_of, path.split("/")[not self._files.is_linked_in :] or [path]), *self._library_keys(path))
        ]

    @cached_property
    def _letters(self) -> dict[str, str]:
        """Just the letters and digits of each path and of its libraries' names, in which a key is quickly found."""
        paths = self._files.forms
        folded = "\0".join(paths).lower().encode(errors="replace").translate(None, _NO_LETTERS).decode()
        letters = dict(zip(paths, folded.split("\0"), strict=False))
        named = {path: "".join(self._library_keys(path)) for path in self._findings.libraries if path in paths}
        return letters | {path: letters[path] + names for path, names in named.items()}

    def _is_thing(self, path: str) -> bool:
        name = path[path.rfind("/") + 1 :]
        is_paperwork = self._files.forms[path] in ("licence", "manifest") or "-info/" in path
        return not (is_paperwork or name.lower().startswith(("readme", "patents", "authors", "notice")))

    def kind_of(self, path: str) -> BundledKind:
        form = self._files.forms[path]
        if path in self._findings.libraries or form == "bytecode":
            return "code" if ".wasm" in path else "library"
        return "code" if form in file_names.SOURCE or path in self._findings.inner else "aside"

    def keys_of(self, found: Bundled) -> set[str]:
        rows = [row for row in libraries.native().rows if row.name in found.components]
        names = [*found.source.split("/"), *found.components, *(name for row in rows for name in row.file_names)]
        return set(map(key_of, names))
