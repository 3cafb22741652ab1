"""The files of a module that end up in a program: what its imported packages compile, include or embed."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from licencegate import limits
from licencegate.ecosystems.go.imports import is_built
from licencegate.evidence import file_names
from licencegate.evidence.file_names import Form
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.use import includes
from licencegate.files import globs
from licencegate.files.tree import Listing, Place, join, leads_out, resolve

_ALWAYS = (".go", ".s", ".syso")
_WITH_CGO = (".c", ".cc", ".cpp", ".cxx", ".m", ".S", ".sx", ".f", ".F", ".for", ".f90", ".h", ".hh", ".hpp", ".hxx")
_SWIG = (".swig", ".swigcxx")
"""Such a file turns cgo on, as `import "C"` does."""
_EMBED = re.compile(rb"//go:embed[ \t]+(.*)")
_CGO_LINE = re.compile(rb"#cgo[ \t][^:\n]*:(.*)")
_FLAG = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"'])+""")
_SEARCHED = ("-I", "-isystem", "-iquote", "-idirafter")
_FORCED = ("-include", "-imacros")
_OPTIONS = (*_SEARCHED, *_FORCED, "-L", "-l")
_ARCHIVES = (".a", ".lib", ".o", ".so", ".dylib")
_BANNERS = (".LICENSE.txt", ".LICENSE", ".LEGAL.txt")
_CONSTRAINT_BYTES = 4096
_PATTERN = re.compile(r'"([^"]+)"|`([^`]+)`|(\S+)')


class ModuleFiles(PackageFiles):
    """Exactly what is built into the program, so none is a test or an example."""

    usual_use = "an imported package compiles, includes or embeds it"
    is_linked_in = True

    def form(self, path: str) -> Form:
        """A template that is embedded is source too, but a text is data."""
        return (
            "data"
            if path.endswith(".txt")
            else super().form(path if path.endswith(".go") else re.sub(r"\.(?:tmpl|tpl|gotmpl|in)$", "", path))
        )

    def spare(self, path: str) -> None:
        return None


class CompiledFiles:
    """Paths are inside the module."""

    def __init__(self, module: Place, listing_of: Callable[[str], Listing]) -> None:
        self._module = module
        self._listing = listing_of

    def of(self, folder: str, imports: Mapping[str, object], left_out: frozenset[str]) -> list[str]:
        """`left_out` are the Go files that a build constraint keeps out of every build."""
        names = [name for name in self._listing(folder).files if name[0] not in "_."]
        has_cgo = "C" in imports or any(name.endswith(_SWIG) for name in names)
        suffixes = (*_ALWAYS, *_WITH_CGO, *_SWIG) if has_cgo else _ALWAYS
        names = [name for name in names if name.endswith(suffixes)]
        paths = [join(folder, name) for name in names if not name.endswith("_test.go") and name not in left_out]
        paths = [path for path in paths if path.endswith((".go", ".syso")) or self._is_built(path)]
        # Go's own assembler follows #include too.
        including = paths if has_cgo else [path for path in paths if path.endswith(".s")]
        if not including and "embed" not in imports:
            return paths
        sources = [self._read(path) for path in paths if path.endswith(".go")] if has_cgo or "embed" in imports else []
        further = {*self._embedded(folder, sources), *self._included(folder, including, sources)}
        return [*paths, *sorted((further | set(self._licences_beside(further))) - set(paths))]

    def _read(self, path: str) -> bytes:
        return (self._module / path).head(limits.FILE_BYTES)

    def _is_built(self, path: str) -> bool:
        return is_built((self._module / path).head(_CONSTRAINT_BYTES))

    def _is_file(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return not leads_out(path) and name in self._listing(folder).files

    def _embedded(self, folder: str, sources: list[bytes]) -> Iterator[str]:
        found = (match for source in sources for match in _EMBED.finditer(source) if not includes.before(match).strip())
        lines = (match[1].decode("utf-8", "replace") for match in found)
        patterns = ["".join(match) for line in lines for match in _PATTERN.findall(line)]
        for pattern in dict.fromkeys(patterns):
            yield from self._matching(folder, pattern.removeprefix("all:").split("/"), pattern.startswith("all:"))

    def _matching(self, folder: str, parts: list[str], with_hidden: bool) -> Iterator[str]:
        """With no parts left, a whole folder is embedded, but for the names that begin with `.` or `_`."""
        files, folders, links = self._listing(folder)
        for name in (*files, *folders):
            if name not in links and (globs.matches(parts[0], name) if parts else with_hidden or name[0] not in "._"):
                if name in folders:
                    yield from self._matching(join(folder, name), parts[1:], with_hidden)
                elif len(parts) < 2:
                    yield join(folder, name)

    def _included(self, folder: str, compiled: list[str], sources: list[bytes]) -> set[str]:
        """What the C compiler and the linker take from the module, following `#include` across folders."""
        options = list(_options(sources))

        def paths_of(*wanted: str) -> list[str]:
            return [resolve(folder, value) for option, value in options if option in wanted]

        # The linker may get an archive in a list, as in -Wl,--whole-archive,libx.a.
        words = (word for option, value in options if not option for word in value.split(","))
        libraries = {resolve(folder, word) for word in words if word.endswith(_ARCHIVES)}
        names = [f"lib{value}{end}" for option, value in options if option == "-l" for end in _ARCHIVES]
        names += [value[1:] for option, value in options if option == "-l" and value.startswith(":")]
        libraries |= {join(path, name) for path in paths_of("-L") for name in names}
        search = [folder, *paths_of(*_SEARCHED)]
        forced = (resolve(start, value) for option, value in options if option in _FORCED for start in search)
        found = {*compiled, *filter(self._is_file, forced)}
        pending = [path for path in found if not path.endswith(".syso")]
        while pending:
            path = pending.pop()
            # In Go the directives are in comments. In C a comment turns them off.
            for name, _ in includes.written(self._read(path), in_comments=path.endswith(".go")):
                places = (resolve(start, name) for start in (posixpath.dirname(path), *search))
                if (target := next(filter(self._is_file, places), None)) and target not in found:
                    found.add(target)
                    pending.append(target)
        return found | set(filter(self._is_file, libraries))

    def _licences_beside(self, paths: set[str]) -> Iterator[str]:
        for folder in with_ancestors(map(posixpath.dirname, paths)):
            yield from (join(folder, name) for name in self._listing(folder).files if file_names.role_of(name) == "own")
        # A bundler moves a script's banners to a file beside it.
        scripts = (path for path in paths if path.endswith(("js", ".css")))
        yield from filter(self._is_file, (path + end for path in scripts for end in _BANNERS))


def _options(sources: list[bytes]) -> Iterator[tuple[str, str]]:
    """The words of the #cgo lines, each as one of `_OPTIONS`, or else no option, and a value."""
    lines = b" ".join(line for source in sources for line in _CGO_LINE.findall(source)).decode("utf-8", "replace")
    words = (re.sub("[\"']", "", word).replace("${SRCDIR}", ".") for word in _FLAG.findall(lines))
    for word in words:
        option = next(filter(word.startswith, _OPTIONS), "")
        yield option, word.removeprefix(option) or next(words, "")


def with_ancestors(folders: Iterable[str]) -> list[str]:
    found: set[str] = set()
    for folder in folders:
        while folder and folder not in found:
            found.add(folder)
            folder = posixpath.dirname(folder)
    return sorted(found)
