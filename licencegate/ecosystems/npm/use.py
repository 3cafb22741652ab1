"""Which of an npm package's files are in use: what its manifest names, and what `binding.gyp` compiles."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from licencegate.evidence import file_names
from licencegate.evidence.file_names import Form, Spare
from licencegate.evidence.listing import PackageFiles, Start
from licencegate.files.parsing import strings_in
from licencegate.files.tree import Place, resolve

ENTRY_KEYS = ("main", "bin")
_GYP = "binding.gyp"
_GYP_STRING = re.compile(rb"""#.*|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'""")
_LEFT_OUT = re.compile(rb"""["']sources!["']\s*:\s*\[[^\]]*\]""")
_DEFINED = re.compile(rb"""["'](\w+)%?["']\s*:\s*\[?\s*["']([^"'\n]{0,200})["']""")
_VARIABLE = re.compile(r"[<>]@?\([^()]*\)")
_HANDED_OVER = re.compile(
    rb"""sources["']\s*:\s*\[[^\]]*<!|<!@?\(.*\b(?:ls|find|glob|readdirSync)\b|["']action["']\s*:"""
    rb"""|libraries["']\s*:\s*\[[^\]]*(?:\.a["']|["']-L(?:\.|<\(module_root_dir))"""
)
"""A command lists the sources, or something else builds them."""


class NpmFiles(PackageFiles):
    usual_use = "any file of the package can be imported by its path"
    is_all_loaded = False

    def __init__(self, place: Place, paths: Sequence[str], entries: dict[str, Any]) -> None:
        """`entries` are the manifest's values for `ENTRY_KEYS`."""
        super().__init__(place, paths)
        self.named_by_manifest = [resolve("", path) for path in strings_in(entries)]

    def form(self, path: str) -> Form:
        form = super().form(path)
        is_run = path in self.named_by_manifest and form in ("odd", "data", "licence") and not path.endswith(".json")
        return "script" if is_run else form

    def spare(self, path: str) -> Spare | None:
        if file_names.pattern("package-test").fullmatch(path.lower()):
            return "test"
        if (found := super().spare(path)) or _GYP not in self.forms:
            return found
        is_vendored_script = self.form(path) in ("py", "shell", "bare") and file_names.vendored_part(path)
        is_source = path.lower().endswith(file_names.ENDINGS["compiled"])
        return "uncompiled" if is_source else "tool" if is_vendored_script and self.text(path) else None

    def starts(self) -> Iterator[Start]:
        from licencegate.evidence.use.builds import built_in

        yield Start("package.json", "")
        if "CMakeLists.txt" in self.forms:
            yield from (Start(path, "CMakeLists.txt") for path in built_in(self, ""))
        projects = [path for path in self.by_name.get(_GYP, ()) if not file_names.spare(path, "data")]
        for project in projects:
            for path in self._named_by_gyp(project):
                if not path.endswith((".gyp", ".gypi")):
                    yield Start(path, project)
                elif path not in projects:
                    projects.append(path)

    def _named_by_gyp(self, project: str) -> Iterator[str]:
        """Its sources, its folders of headers and the other gyp files, under every condition."""
        content, folder = _expanded(_LEFT_OUT.sub(b"", self.text(project))), posixpath.dirname(project)
        if _HANDED_OVER.search(content):
            found = self.brought_by(folder and f"{folder}/")
            yield from (path for path in found if path.lower().endswith(file_names.ENDINGS["compiled"]))
        for written in {os.fsdecode(b"".join(found)).partition(":")[0] for found in _GYP_STRING.findall(content)}:
            glob = _VARIABLE.sub(
                "*", re.sub(r"<\((?:module_root_dir|DEPTH)\)", "../" * project.count("/") + ".", written)
            )
            if "*" not in glob:
                path = resolve(folder, glob.removeprefix("-I"))
                yield from [path] * bool(written and (path in self.forms or self.below(path)))
            elif glob.endswith((*file_names.ENDINGS["compiled"], ".gyp")):
                yield from self.matching("*" + glob.replace("*/", "*"))


def _expanded(gyp: bytes) -> bytes:
    """The file, and then the file with the values that it gives to its variables."""
    values = dict(_DEFINED.findall(gyp))
    return gyp + b"\n" + re.sub(rb"<@?\((\w+)\)", lambda used: values.get(used[1], used[0]), gyp)
