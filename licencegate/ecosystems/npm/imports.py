"""The devDependencies that a project's own source imports, which a bundler then puts into the product."""

import os
import re
from collections.abc import Container, Iterator
from functools import cache

from licencegate import limits
from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.evidence import file_names
from licencegate.files.tree import Listing, join, leads_out, resolve

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_STYLES = (".css", ".scss", ".sass", ".less", ".styl", ".pcss")
_COMPONENTS = {".vue": "vue", ".svelte": "svelte", ".astro": None, ".html": None, ".mdx": None}
"""Each with the package whose runtime its compiler brings in."""
_READ = (*_SCRIPTS, *_STYLES, *_COMPONENTS)

_QUOTED = rb"""["'`]([^"'`\s]{1,300})["'`]"""
_COMMENTS = rb"(?:\s|/\*.{0,200}?\*/)*+"
# One pattern a keyword, since a search for a literal is many times quicker than one for alternatives.
_IN_SCRIPTS = (
    re.compile(rb"from\s*+" + _QUOTED),
    re.compile(rb"import\s*+\(?" + _COMMENTS + _QUOTED),
    re.compile(rb"require\s*+\(\s*+" + _QUOTED),
    re.compile(rb"URL\(" + _COMMENTS + _QUOTED + rb"\s*+,\s*+import\.meta"),
)
_IN_STYLES = (
    re.compile(rb"""@(?:import|use|forward|require)\s*+(?:\([\w, ]*\)\s*+|url\()?["']?([^"'\s;)]{1,300})"""),
    re.compile(rb"""url\(\s*+["']?([^"'\s)]{1,300})"""),
)
_IN_MARKUP = (re.compile(rb"""(?:src|href)=["']([^"'\s]{1,300})["']"""),)
_TYPES_ONLY = re.compile(
    rb"(?:import|export)\s++(?:type\s*+(?:\{[^}]*+\}|\*[^\n;]*?|\w+)|\{(?:\s*+type\s++\w+(?:\s+as\s+\w+)?\s*+,?)++\s*+\})\s*+\Z"
    rb"|\btypeof\s++\Z|\bimport\s++type\s++\w+\s*+=\s*+\Z"
)
_A_TYPE_FOLLOWS = re.compile(rb"\s*+\)\s*+\.\s*+[A-Z]")
_PACKAGE = re.compile(r"(?:.*!)?(?:.*node_modules/|~(?=[@\w])|pkg:|npm:)?((?:@[\w.-]+/)?\w[\w.-]*)(?:[/?#].*)?")
_RUN_BY_A_SCRIPT = re.compile(r"\b(?:node|tsx|ts-node|bun|zx)\s+(?:(?:run|-\S+)\s+)*([\w./-]+)")
_ROUTE = re.compile(r"\+(?:page|layout|server)\b.*|(?:page|route)\.[jt]sx?")
_LOOK_BACK = 4000
_ANYWHERE = file_names.folders("test", "script-test")
_AT_THE_TOP = _ANYWHERE | file_names.folders("example", "docs", "build", "tool", "script-tool")


def ship_imported(workspace: Workspace) -> None:
    """Adds a runtime edge to each. A member can import what the root of its workspace lists, too."""
    members = {entry.folder or "": entry for _, entry in workspace.graph.members()}
    dev = {folder: _dev_targets(workspace, folder, entry) for folder, entry in members.items()}
    for folder, member in members.items():
        own = {wanted.label for wanted in workspace.requirements(folder)}
        targets = {label: keys for label, keys in dev[workspace.site.folder].items() if label not in own} | dev[folder]
        for label, file in _ProjectFiles(workspace, folder, set(members)).imports(targets) if targets else ():
            for edge in targets.pop(label, ()):
                member.edges.append(edge._replace(scope="runtime"))
                workspace.graph[edge.target].imported_by = workspace.graph[edge.target].imported_by or file
            if not targets:
                break


def _dev_targets(workspace: Workspace, folder: str, member: Entry) -> dict[str, list[Edge]]:
    by_name: dict[str, list[Edge]] = {}
    for edge in member.edges:
        if edge.scope == "dev":
            by_name.setdefault(workspace.graph[edge.target].name, []).append(edge)
    locked = workspace.resolved.get(folder, {})
    return {
        wanted.label: by_name.get(wanted.real[0]) or [found.edge for found in locked.get(wanted.label, ())]
        for wanted in workspace.requirements(folder)
        if wanted.scope == "dev" and not wanted.label.startswith("@types/")
    }


class _ProjectFiles:
    """One project's files. All count but those that look like tooling, and these too if the rest import them."""

    def __init__(self, workspace: Workspace, folder: str, members: set[str]) -> None:
        self._workspace, self._site, self._folder, self._members = workspace, workspace.site, folder, members
        self._manifest = workspace.manifest(folder)[1]
        self._own_files, self._files_at = cache(self._find_own_files), cache(self._find_files_at)
        self._by_stem = cache(self._list_by_stem)

    def imports(self, wanted: Container[str]) -> Iterator[tuple[str, str]]:
        """The name of each wanted package that is imported, with the file that imports it."""
        named = _strings([self._manifest.get(key) for key in ("main", "module", "browser", "bin", "exports")])
        entries = [file for path in named for file in self._files_at(resolve(self._folder, path))]
        files = list(dict.fromkeys((*self._presumed(), *entries)))
        seen = set(files)
        for file in files:
            if runtime := _COMPONENTS.get(os.path.splitext(file)[1]):
                yield runtime, file
            for found in _specifiers(file, self._site.tree.head(file, limits.FILE_BYTES)):
                package = _PACKAGE.fullmatch(written := os.fsdecode(found[1]))
                fresh = [
                    one
                    for one in self._own_files(file.rpartition("/")[0], written, file.endswith(_SCRIPTS))
                    if one not in seen
                ]
                if (fresh or (package and package[1] in wanted)) and _is_loaded(found):
                    yield from [(package[1], file)] if package else []
                    seen.update(fresh)
                    files += fresh

    def _presumed(self) -> Iterator[str]:
        scripts = self._manifest.get("scripts")
        commands = scripts.items() if isinstance(scripts, dict) else ()
        tools = (str(command) for name, command in commands if not re.search("start|dev|serve", name))
        run = {resolve(self._folder, path) for command in tools for path in _RUN_BY_A_SCRIPT.findall(command)}
        left_out = run | self._site.excluded
        folders = [self._folder]
        for folder in folders:
            listing = self._site.searched.get(folder)
            if listing is None or (folder != self._folder and self._is_another_project(folder, listing)):
                continue
            is_top = folder == self._folder
            for name in listing.files:
                if name.endswith(_READ) and not _is_tooling(name, is_top) and join(folder, name) not in left_out:
                    yield join(folder, name)
            below = {join(folder, name): _holds_tooling(name, is_top) for name in listing.folders}
            folders += [
                one for one, is_tooling in below.items() if not is_tooling or (not is_top and self._is_route(one))
            ]

    def _is_route(self, folder: str) -> bool:
        """SvelteKit and Next.js serve such a folder under its name, whatever that is."""
        listing = self._site.searched.get(folder)
        return listing is not None and any(map(_ROUTE.fullmatch, listing.files))

    def _is_another_project(self, folder: str, listing: Listing) -> bool:
        manifest = (
            self._site.tree.head(join(folder, "package.json"), 1 << 16) if "package.json" in listing.files else b""
        )
        return folder in self._members or b'ependencies"' in manifest

    def _find_own_files(self, folder: str, written: str, is_script: bool) -> list[str]:
        path = re.split(r"[?#]", written)[0]
        # Bundlers are commonly set up to take `@/` and `~/` for the project's folder, or its `src`.
        if aliased := re.match(r"[@~]?/(.*)", path):
            starts, path = [self._folder, join(self._folder, "src")], aliased[1]
        else:
            starts = [folder] if path.startswith(".") or not is_script else []
        return [found for start in starts for found in self._files_at(resolve(start, path))]

    def _find_files_at(self, path: str) -> list[str]:
        """Its extension may be left out or be that of the compiled file, and a folder stands for its index."""
        if leads_out(path) or "node_modules" in path or ":" in path:
            return []
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0] if name.endswith(_READ) else name
        return [*self._by_stem(folder).get(stem.lstrip("_"), ()), *self._by_stem(path).get("index", ())]

    def _list_by_stem(self, folder: str) -> dict[str, list[str]]:
        """Sass leaves the underscore out of a partial's name."""
        found: dict[str, list[str]] = {}
        for name in (self._site.searched.get(folder) or self._site.tree.listing(folder)).files:
            if name.endswith(_READ) and not name.endswith(file_names.ENDINGS["data"]):
                found.setdefault(name.rpartition(".")[0].lstrip("_"), []).append(join(folder, name))
        return found


def _is_tooling(name: str, is_top: bool) -> bool:
    name = name.lower()
    patterns = ("test", "script-test", "build", *(["script-settings"] if is_top else []))
    is_types = name.endswith(file_names.ENDINGS["data"])
    return is_types or name[0] == "." or any(file_names.pattern(one).fullmatch(name) for one in patterns)


def _holds_tooling(name: str, is_top: bool) -> bool:
    """Below the top, a folder called `scripts`, `docs` or `examples` is a part of the app."""
    return name.lower() in (_AT_THE_TOP if is_top else _ANYWHERE)


def _specifiers(file: str, content: bytes) -> Iterator[re.Match[bytes]]:
    patterns = _IN_SCRIPTS if file.endswith(_SCRIPTS) else (*_IN_SCRIPTS, *_IN_STYLES, *_IN_MARKUP)
    return (found for pattern in patterns for found in pattern.finditer(content))


def _is_loaded(found: re.Match[bytes]) -> bool:
    before = found.string[max(0, found.start() - _LOOK_BACK) : found.start()]
    return not (_is_in_comment(before) or _is_for_types(before, found))


def _is_in_comment(before: bytes) -> bool:
    """Only a comment that opens its line is believed, since a string or a pattern can hold the same marks."""
    if before.rpartition(b"\n")[2].lstrip().startswith(b"//"):
        return True
    start, opened, inside = before.rpartition(b"/*")
    return bool(opened) and b"*/" not in inside and not start.rpartition(b"\n")[2].strip(b" \t{")


def _is_for_types(before: bytes, found: re.Match[bytes]) -> bool:
    statement = before[max(0, before.rfind(b"import"), before.rfind(b"export"), before.rfind(b"typeof")) :]
    is_call = found[0].startswith(b"import") and _A_TYPE_FOLLOWS.match(found.string, found.end())
    return bool(is_call or _TYPES_ONLY.match(statement))


def _strings(value: object) -> Iterator[str]:
    pending = [value]
    for one in pending:
        pending += one.values() if isinstance(one, dict) else one if isinstance(one, list) else ()
        yield from [one] if isinstance(one, str) else []
