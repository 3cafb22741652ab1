"""How a crate's modules are declared: for its tests, for its own program, or under a feature."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property

from licencegate.ecosystems.cargo.features import feature_key
from licencegate.evidence.listing import Features, PackageFiles
from licencegate.evidence.use.inert import TEST_MODULE, without_inert
from licencegate.evidence.use.rust import MODULE
from licencegate.files.tree import join

_OPTIONAL = re.compile(
    rb"""(?m)^#\[cfg\(feature\s*=\s*"([^"\n]+)"\)\](?:\s|//.*+|#\[[^\]\n]*+\])*+(?:pub(?:\([\w ]+\))? )?mod (\w+);"""
)


class CrateModules:
    """`library` is the path of the library's root, such as `src/lib.rs`."""

    def __init__(self, files: PackageFiles, library: str) -> None:
        self._files = files
        self._library = library
        self._top = posixpath.dirname(library)
        self._test_modules = cache(lambda path: TEST_MODULE.findall(files.text(path)))

    def is_of_a_program(self, path: str) -> bool:
        """If the library declares it too, that reference overrules this."""
        inner = path[len(self._top) + 1 :]
        return inner == "main.rs" or inner.startswith("bin/") or re.split("[/.]", inner)[0] in self._in_main

    def is_for_tests(self, path: str) -> bool:
        """Whether it, or a module that holds it, is declared under `#[cfg(test)]`."""
        return any(name in self._test_modules(parent) for parent, name in self._declarations(path))

    def needs(self, path: str) -> Features:
        """The features that it, or a module that holds it, is declared under."""
        needs = frozenset(one for parent, name in self._declarations(path) for one in self._features(parent, name))
        # A build script can turn a feature on, and `include!` or `#[path]` can name a file from anywhere.
        ways_round = (b"rustc-cfg=feature", b'%s"' % os.fsencode(posixpath.basename(path)))
        return frozenset() if needs and any(way in self._all_code for way in ways_round) else needs

    def _features(self, parent: str, module: bytes) -> list[str]:
        code = self._files.text(parent)
        is_once = len(re.findall(rb"mod\s+%s\b" % re.escape(module), code)) == 1
        return [feature_key(os.fsdecode(one)) for one, name in _OPTIONAL.findall(code) if is_once and name == module]

    def _declarations(self, path: str) -> Iterator[tuple[str, bytes]]:
        """For its module and each that holds it, the file that would declare it, and its name."""
        above, name = posixpath.split(path.removesuffix(".rs").removesuffix("/mod"))
        parents = [self._library] if above == self._top else [f"{above}.rs", f"{above}/mod.rs"]
        yield from ((parent, os.fsencode(name)) for parent in parents if parent in self._files.forms)
        yield from self._declarations(above) if above not in ("", self._top) else ()

    @cached_property
    def _in_main(self) -> set[str]:
        main = join(self._top, "main.rs")
        if main == self._library or not {main, self._library} <= self._files.forms.keys():
            return set()
        return set(map(os.fsdecode, MODULE.findall(without_inert(self._files.text(main), "rust"))))

    @cached_property
    def _all_code(self) -> bytes:
        return b"".join(map(self._files.text, self._files.of_form("rust")))
