"""Which of a crate's files are in use: its modules, and what its build script compiles."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from licencegate.ecosystems.cargo.build_script import ALWAYS, Literal, Script, When, both
from licencegate.ecosystems.cargo.modules import CrateModules
from licencegate.evidence import file_names
from licencegate.evidence.file_names import Spare
from licencegate.evidence.listing import Features, PackageFiles, Start
from licencegate.evidence.use.builds import built_in, has_build_file
from licencegate.evidence.use.rust import declared
from licencegate.files.parsing import load_toml, text_of
from licencegate.files.tree import join, resolve

_RUN_ELSEWHERE = ("script", "markup", "map", "binary", "bytecode", "licence", "manifest", "font", "data")
"""A crate can embed or link these without naming each one."""
_LISTERS = {"read_dir", "WalkDir", "Walk", "copy_dir", "copy_dir_all", "cp_r"}
_BUILDERS = {"cmake", "autotools", "meson", "make", "MAKE", "gmake", "nmake", "configure", "ninja", "scons", "msbuild"}
_BUILDERS |= {"sh", "bash", "python", "python3"}
_PROBES = {"pkg-config", "vcpkg", "system-deps", "autocfg", "version_check", "rustc_version"}
"""Build dependencies that compile nothing of the crate's."""
_MESSAGES = {"println", "eprintln", "panic", "expect", "assert"}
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
        return resolve("", written) if isinstance(written, str) else "" if written is False else usual

    @cached_property
    def _library(self) -> str:
        return self._named("lib", "path", "src/lib.rs")

    def spare(self, path: str) -> Spare | None:
        form, top = self.form(path), posixpath.dirname(self._library)
        if form == "rust" and top and path.startswith(f"{top}/"):
            # A folder below the library's is a module, whatever its name. Tests and programs are built only by name.
            is_test = file_names.spare(path[len(top) + 1 :], form) == "test" or self._modules.is_for_tests(path)
            return "uncompiled" if self._modules.is_of_a_program(path) else "test" if is_test else None
        return super().spare(path) or (None if form in _RUN_ELSEWHERE else "uncompiled")

    def needs(self, path: str) -> Features:
        return self._modules.needs(path) if self.forms.get(path) == "rust" else frozenset()

    @cached_property
    def _modules(self) -> CrateModules:
        return CrateModules(self, self._library)

    def starts(self) -> Iterator[Start]:
        yield Start(self._library if self._library in self.forms else "src/main.rs", "Cargo.toml")
        if code := self._build_code():
            yield from self._built(Script("\n".join(map(text_of, code.values()))), next(iter(code)))

    def _build_code(self) -> dict[str, bytes]:
        """The build script with its modules, and any module that finds the crate's folder for another's script."""
        script = self._named("package", "build", "build.rs")
        pending = [script] * (script in self.forms)
        for path in pending:
            beside = (found for found in declared(self, path, self.text(path)) if self.spare(found))
            pending += sorted(set(beside).difference(pending))
        modules = {path: self.text(path) for path in self.of_form("rust") if not self.spare(path)}
        finders = {path: text for path, text in modules.items() if re.search(rb'env!\("CARGO_MANIFEST_DIR', text)}
        return {**{path: self.text(path) for path in pending}, **finders}

    def _built(self, script: Script, name: str) -> Iterator[Start]:
        literals = [found for found in script.literals() if not re.match(r"cargo:(?!.*(?:src|root|dir))", found.text)]
        literals += [listed for found in literals for listed in self._listed(found)]
        texts = {found.text for found in literals}
        hands_over = not _BUILDERS.isdisjoint({*script.words, *(text.rpartition("/")[2] for text in texts)})
        lists = not _LISTERS.isdisjoint(script.words)
        takes_folders = hands_over or lists or "glob" in script.words
        folders = self._folders(literals)
        stems = {found.text.rpartition("/")[2] for found in literals}
        compared = {found.text for found in literals if "==" in found.calls}
        files = {found: [] if folders[found] else self._files(found, stems, compared) for found in literals}
        named = {path for paths in files.values() for path in paths}
        compiled = {path for path in named if _is_compiled(path)}
        whole: list[str] = []
        taken: list[str] = []
        for found in literals:
            yield from (Start(path, name, needs) for path in files[found] for needs in found.when)
            is_built = _ONLY_LOOKED_AT.isdisjoint(found.calls) and not found.text.lstrip().startswith(("-I", "-is"))
            for folder, when in folders[found].items():
                # A folder with named files in it is only where their paths begin, unless something lists folders.
                is_whole = is_built and (takes_folders or compiled.isdisjoint(self.below(folder)))
                whole += (sources := self._sources(folder, hands_over) if is_whole else [])
                taken += [folder] * is_whole
                yield from (Start(path, name, needs) for path in (folder, *sources) for needs in when)
        # A script that names no source may find it in a way that cannot be seen here.
        is_lost = not whole and (hands_over or lists or not (compiled or self._only_probes(script)))
        is_lost = is_lost or (hands_over and self._builds_from_the_top(taken, literals))
        unnamed = set(self.of_form("archive", "compressed")).difference(named, whole)
        yield from (
            Start(path, name) for path in self._sources("", hands_over and is_lost) if is_lost or path in unnamed
        )

    def _builds_from_the_top(self, taken: list[str], literals: list[Literal]) -> bool:
        """Whether the build file that the script hands over may be the one in the crate's own folder."""
        is_named = any(one.text in (".", "./") and {"build", "new"} & set(one.calls) for one in literals)
        return has_build_file(self, "") and (is_named or not any(has_build_file(self, folder) for folder in taken))

    def _only_probes(self, script: Script) -> bool:
        """Whether it has no means to compile anything, nor to hand its folder to another crate."""
        targets = self._manifest.get("target")
        tables = [self._manifest, *(targets.values() if isinstance(targets, dict) else ())]
        helpers = [table.get("build-dependencies", {}) for table in tables if isinstance(table, dict)]
        if not all(isinstance(names, dict) and _PROBES.issuperset(names) for names in helpers):
            return False
        said = " ".join([*script.words, *(found.text for found in script.literals())])
        return not re.search(
            r"(?i)build|compile|command|\bg?cc\b|manifest_dir|current_dir", said.replace("build.rs", "")
        )

    def _sources(self, folder: str, is_handed_over: bool) -> list[str]:
        found = [*self.brought_by(folder and f"{folder}/"), *(built_in(self, folder) if is_handed_over else ())]
        return [path for path in found if _is_compiled(path) or self._is_source_archive(path)]

    def _is_source_archive(self, path: str) -> bool:
        """What a project keeps for making its installers is not built."""
        return self.forms[path] in ("archive", "compressed") and "/packaging/" not in path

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

    def _files(self, literal: Literal, stems: set[str], compared: set[str]) -> list[str]:
        text = literal.text
        is_ending = bool(re.fullmatch(r"\.\w+", text)) or "with_extension" in literal.calls
        glob = "*." + text.lstrip(".") if is_ending else _glob(text)
        if glob in self.forms:
            return [glob]
        if "*" not in glob:
            namesakes = self.by_name.get(posixpath.basename(glob), ()) if "." in glob else ()
            return [path for path in namesakes if path.endswith(f"/{glob}") and self.forms[path] != "rust"]
        if not (_is_compiled(glob) or self.form(glob) in ("archive", "compressed") or re.search("/.*rs$", glob)):
            return []
        found = self.matching(glob) or self.matching(f"*{glob}")
        # What fills a placeholder, or comes before an ending, is most often another of the script's strings.
        stems = stems if is_ending or ("{" in text and "var" not in literal.calls) else set()
        filled = [path for path in found if posixpath.basename(path).rpartition(".")[0] in stems]
        # One that is compared with, as "linux" is, shows a value that the script does not choose.
        is_open = any(posixpath.basename(path).rpartition(".")[0] in compared for path in filled)
        return filled if is_ending or (filled and not is_open) else found

    def _listed(self, literal: Literal) -> Iterator[Literal]:
        """One string may hold a list of files, and so may a file that it names."""
        text = literal.text
        if (path := _glob(text)) in self.forms and self.forms[path] in ("data", "odd", "bare") and "/" not in path:
            text = text_of(self.text(path)) if path != "Cargo.toml" and not path.lower().startswith("readme") else ""
        names = set(filter(_is_compiled, re.split(r"""\\n|[\s,;"']+""", text))) - {literal.text}
        is_message = not _MESSAGES.isdisjoint(literal.calls)
        return (literal._replace(text=name) for name in sorted(names) if not is_message)


def _glob(text: str) -> str:
    """As a path from the crate's top, where it begins with a placeholder for that."""
    text = re.sub(r"^.*?(?:-I|-isystem ?|=)|^\s+", "", _PLACEHOLDER.sub("*", text).replace("\\\\", "/"))
    text = re.sub(r"\[(\w)\w*\]$", r"\1", text)
    return resolve("", re.sub(r"\*+(?:/\*+)*", "*", text).removeprefix("*/").lstrip("/"))


def _is_compiled(path: str) -> bool:
    return path.lower().endswith(file_names.ENDINGS["compiled"])
