"""Which of a crate's files are in use: its modules, and what its build script compiles."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from licencegate.ecosystems.cargo.build_script import ALWAYS, Literal, Script, When, both
from licencegate.evidence import file_names
from licencegate.evidence.file_names import Spare
from licencegate.evidence.listing import PackageFiles, Start
from licencegate.files.parsing import load_toml, text_of
from licencegate.files.tree import join, resolve

_MODULE = re.compile(rb"((?:#\[[^\]\n]*\]\s*+){0,9})(?:pub\b[\w() ]{0,40}?\s+)?\bmod\s+(?:r#)?(\$?\w+)\s*;")
_RUN_ELSEWHERE = ("script", "markup", "map", "binary", "bytecode", "licence", "manifest", "font", "data")
"""A crate can embed or link these without naming each one."""
_LISTERS = {"read_dir", "WalkDir", "glob", "Walk"}
_BUILDERS = {
    "cmake",
    "autotools",
    "meson",
    "make",
    "gmake",
    "nmake",
    "configure",
    "ninja",
    "scons",
    "msbuild",
    "sh",
    "bash",
}
_ONLY_LOOKED_AT = {
    "exists",
    "include",
    "includes",
    "git",
    "probe",
    "probe_library",
    "find_package",
    "compile",
    "try_compile",
}
"""Calls that take the name of a folder or of a library, and build nothing that is in it."""
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")


class CrateFiles(PackageFiles):
    usual_use = "it is a module of the crate, or a file that one can embed"
    is_linked_in = True

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        return load_toml(self.text("Cargo.toml"), join(self.place.name, "Cargo.toml"))

    def _named(self, table: str, key: str, usual: str) -> str:
        holder = self._manifest.get(table)
        written = holder.get(key) if isinstance(holder, dict) else None
        return resolve("", written) if isinstance(written, str) else usual

    @cached_property
    def _library(self) -> str:
        return self._named("lib", "path", "src/lib.rs")

    def spare(self, path: str) -> Spare | None:
        form, top = self.form(path), posixpath.dirname(self._library)
        if form == "rust" and top and path.startswith(f"{top}/"):
            # A folder below the library's is a module, whatever its name. Tests and programs are built only by name.
            inner = path[len(top) + 1 :]
            is_program = inner == "main.rs" or inner.startswith("bin/")
            return "uncompiled" if is_program else "test" if file_names.spare(inner, form) == "test" else None
        return super().spare(path) or (None if form in _RUN_ELSEWHERE else "uncompiled")

    def references(self, path: str, content: bytes) -> Iterator[str]:
        """A module may be declared in an inline one, so its file can be at any depth. A macro may name any."""
        below = self.below(posixpath.dirname(path)) if path.endswith(".rs") else ()
        for attributes, written in _MODULE.findall(content) if below else ():
            name = os.fsdecode(written)
            if b"cfg(test)" not in attributes:
                endings = (".rs",) if name[0] == "$" else (f"/{name}.rs", f"/{name}/mod.rs")
                yield from (found for found in below if f"/{found}".endswith(endings))

    def starts(self) -> Iterator[Start]:
        yield Start(self._library if self._library in self.forms else "src/main.rs", "Cargo.toml")
        if any(form not in ("rust", *_RUN_ELSEWHERE) for form in self.forms.values()) and (code := self._build_code()):
            yield from self._built(Script("\n".join(map(text_of, code.values()))), next(iter(code)))

    def _build_code(self) -> dict[str, bytes]:
        """The build script with its modules, and any module that finds the crate's folder for another's script."""
        script = self._named("package", "build", "build.rs")
        pending = [script] * (script in self.forms)
        for path in pending:
            beside = (found for found in self.references(path, self.text(path)) if self.spare(found))
            pending += sorted(set(beside).difference(pending))
        modules = {path: self.text(path) for path in self.of_form("rust") if not self.spare(path)}
        finders = {path: text for path, text in modules.items() if re.search(rb'env!\("CARGO_MANIFEST_DIR', text)}
        return {**{path: self.text(path) for path in pending}, **finders}

    def _built(self, script: Script, name: str) -> Iterator[Start]:
        literals = [found for found in script.literals() if not re.match(r"cargo:(?!.*(?:src|root|dir))", found.text)]
        texts = {found.text for found in literals}
        hands_over = not _BUILDERS.isdisjoint({*script.words, *(text.rpartition("/")[2] for text in texts)})
        takes_folders = hands_over or not _LISTERS.isdisjoint(script.words)
        folders = self._folders(literals)
        files = {found: [] if folders[found] else self._files(found, texts) for found in literals}
        named = {path for paths in files.values() for path in paths}
        compiled = {path for path in named if _is_compiled(path)}
        whole: list[str] = []
        for found in literals:
            yield from (Start(path, name, needs) for path in files[found] for needs in found.when)
            is_built = _ONLY_LOOKED_AT.isdisjoint(found.calls) and not found.text.lstrip().startswith("-I")
            for folder, when in folders[found].items():
                # A folder with named files in it is only where their paths begin, unless something lists folders.
                is_whole = is_built and (takes_folders or compiled.isdisjoint(self.below(folder)))
                whole += (sources := self._sources(folder) * is_whole)
                yield from (Start(path, name, needs) for path in (folder, *sources) for needs in when)
        # A script that names no source may find it in a way that cannot be seen here.
        is_lost = not whole and (hands_over or not compiled)
        unnamed = set(self.of_form("archive", "compressed")).difference(named, whole)
        yield from (Start(path, name) for path in self._sources("") if is_lost or path in unnamed)

    def _sources(self, folder: str) -> list[str]:
        found = self.brought_by(folder and f"{folder}/")
        return [path for path in found if _is_compiled(path) or self.forms[path] in ("archive", "compressed")]

    def _folders(self, literals: list[Literal]) -> dict[Literal, dict[str, When]]:
        """Those that each string names, from the top or from a folder that another string names."""
        written = {literal: _glob(literal.text).removesuffix("/*") for literal in literals}
        tops = {literal: path for literal, path in written.items() if path and self.below(path)}
        found: dict[Literal, dict[str, When]] = {literal: {} for literal in literals}
        for literal, path in written.items():
            bases = (
                [(path, ALWAYS)] if literal in tops else [(resolve(top, path), one.when) for one, top in tops.items()]
            )
            for folder, when in bases:
                if path and folder and self.below(folder):
                    found[literal][folder] = found[literal].get(folder, When()) | both(literal.when, when)
        return found

    def _files(self, literal: Literal, texts: set[str]) -> list[str]:
        glob = _glob(literal.text)
        if glob in self.forms:
            return [glob]
        if "*" not in glob:
            namesakes = self.by_name.get(posixpath.basename(glob), ()) if "." in glob else ()
            return [path for path in namesakes if path.endswith(f"/{glob}") and self.forms[path] != "rust"]
        if not (_is_compiled(glob) or self.form(glob) in ("archive", "compressed")):
            return []
        found = self.matching(glob) or self.matching(f"*{glob}")
        # What fills a placeholder is most often another of the script's strings.
        stems = {text.rpartition("/")[2] for text in texts} if "{" in literal.text else set()
        return [path for path in found if posixpath.basename(path).rpartition(".")[0] in stems] or found


def _glob(text: str) -> str:
    """As a path from the crate's top, where it begins with a placeholder for that."""
    text = re.sub(r"^.*?(?:-I|=)|^\s+", "", _PLACEHOLDER.sub("*", text).replace("\\\\", "/"))
    return resolve("", re.sub(r"\*+(?:/\*+)*", "*", text).removeprefix("*/").lstrip("/"))


def _is_compiled(path: str) -> bool:
    return path.lower().endswith(file_names.ENDINGS["compiled"])
