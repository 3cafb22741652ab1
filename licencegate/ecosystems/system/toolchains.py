"""A language's own tools and standard library, where they were unpacked and no package database lists them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from licencegate.ecosystems.system.packages import SystemPackage
from licencegate.files.tree import Tree

_OF_A_LANGUAGE = re.compile(
    r"(?:.*/)?(?:lib/node_modules/(?:npm|corepack|yarn)/"
    r"|(lib(?:64)?/python\d\.\d+t?/)(?!(?:site|dist)-packages/|[^/]*\.dist-info/)"
    r"|(?:site|dist)-packages/(?:pip|setuptools|wheel)-\d[^/]*-info)"
)
"""Installers, which their own ecosystem lists, and the folder of Python's standard library."""
_OS, _OS_FILES = b"OS routines for", ("os.py", "os.pyc")
"""What shows that it is one. A slim image may keep only the compiled modules."""


class _Toolchain(NamedTuple):
    """Paths start at the folder that it was unpacked in. `{}` stands for the first group of `marker`."""

    name: str
    marker: str
    proof: bytes
    """A string that the marker holds, since a name shows nothing."""
    owns: str
    version: tuple[str, bytes]
    """A file, and a pattern whose groups are the parts of the version."""
    texts: tuple[str, ...]
    licence: str
    """Empty where that differs between builds, so that the text decides."""
    url: str


_JDK_JARS = (
    "jrt-fs|rt|jce|jsse|jfr|charsets|resources|management-agent|tools|dt|jconsole|sa-jdi"
    "|cldrdata|dnsns|jaccess|localedata|nashorn|sunec|sunjce_provider|sunpkcs11|zipfs"
)
"""Any other in its `lib` is an application's, which jlink or a `COPY` put there."""
_TOOLCHAINS = (
    _Toolchain(
        "cpython",
        r"lib/(python\d\.\d+t?)/os\.py",
        _OS,
        r"bin/(?:python|pydoc|idle|2to3)[\d.t-]*(?:config)?$|lib/libpython|include/{}",
        ("include/{}/patchlevel.h", rb'PY_VERSION\s+"([\w.]+)'),
        ("lib/{}/LICENSE.txt",),
        "Python-2.0",
        "https://www.python.org",
    ),
    _Toolchain(
        "node",
        r"bin/(node)",
        b"NODE_OPTIONS",
        r"bin/node$|include/node/|share/doc/node/|(?:LICENSE|CHANGELOG\.md|README\.md)$",
        ("include/node/node_version.h", rb"NODE_MAJOR_VERSION (\d+)\s+\S+ \w+ (\d+)\s+\S+ \w+ (\d+)"),
        ("LICENSE",),
        "MIT",
        "https://nodejs.org",
    ),
    _Toolchain(
        "yarn",
        r"(yarn-v[\d.]+)/package\.json",
        b'"yarn"',
        r"{}/",
        ("{}/package.json", rb'"version":\s*"([\w.]+)'),
        ("{}/LICENSE",),
        "BSD-2-Clause",
        "https://github.com/yarnpkg/yarn",
    ),
    _Toolchain(
        "jdk",
        r"(?!usr/|local/|opt/)([^/]+)/release",
        b"JAVA_VERSION=",
        r"{}/(?!(?:jre/)?lib/(?:ext/)?(?!(?:" + _JDK_JARS + r")\.jar)[^/]+\.jar$)"
        r"(?:(?:bin|lib|jmods|legal|conf|include|man|jre|demo|sample)/|[^/.]+$|src\.zip$)",
        ("{}/release", rb'JAVA_VERSION="([\w.]+)'),
        ("{}/legal/java.base/LICENSE", "{}/LICENSE"),
        "",
        "https://openjdk.org",
    ),
    _Toolchain(
        "go",
        r"([^/]+)/src/runtime/extern\.go",
        b"The Go Authors",
        r"{}/(?:(?:api|doc|lib|misc|src|test|pkg/tool|pkg/include)/|bin/go(?:fmt)?$|[^/]+$)",
        ("{}/VERSION", rb"go([\w.]+)"),
        ("{}/LICENSE",),
        "BSD-3-Clause",
        "https://go.dev",
    ),
    _Toolchain(
        "rust",
        r"lib/(rustlib)/components",
        b"rustc",
        r"lib/(?:rustlib/|librustc|libstd-|libLLVM)|bin/(?:rust|cargo|clippy)[\w-]*$|libexec/rust|share/doc/(?:rust|cargo)",
        ("lib/rustlib/multirust-channel-manifest.toml", rb'\[pkg\.rustc\]\s+version = "([\w.]+)'),
        ("share/doc/rust/COPYRIGHT",),
        "MIT OR Apache-2.0",
        "https://www.rust-lang.org",
    ),
)
_ENDINGS = ("/os.py", "bin/node", "/package.json", "/release", "/extern.go", "/components")
_VERSION_FILE_BYTES = 1 << 20


def toolchains(tree: Tree, paths: Sequence[str], owned: Collection[str]) -> Iterator[SystemPackage]:
    markers = [path for path in paths if path.endswith(_ENDINGS) and path not in owned]
    for one in _TOOLCHAINS:
        for match in filter(None, map(re.compile(f"((?:.*/)?){one.marker}").fullmatch, markers)):
            if _holds(tree, match[0], one.proof):
                top, part = match[1], match[2]
                owns = re.compile(f"{re.escape(top)}(?:{one.owns.replace('{}', re.escape(part))})")
                numbers = re.search(one.version[1], tree.head(top + one.version[0].format(part), _VERSION_FILE_BYTES))
                yield SystemPackage(
                    *("generic", one.name, b".".join(numbers.groups()).decode() if numbers else None, match[0]),
                    files=[match[0], *_as_unpacked(tree, list(filter(owns.match, paths)))],
                    licence=one.licence,
                    texts=[top + text.format(part) for text in one.texts],
                    url=one.url,
                )


def of_a_language(tree: Tree, paths: Sequence[str], image: Tree) -> Iterator[str]:
    """`tree` may hold only what a layer deleted from the `image`."""
    places: dict[tuple[str, bool], list[str]] = {}
    for match in filter(None, map(_OF_A_LANGUAGE.match, paths)):
        places.setdefault((match[0], bool(match[1])), []).append(match.string)
    for (folder, is_library), files in places.items():
        if not is_library or any(_holds(one, f"{folder}{name}", _OS) for one in (tree, image) for name in _OS_FILES):
            yield from _as_unpacked(tree, files)


def _as_unpacked(tree: Tree, files: list[str]) -> list[str]:
    """Less what a later layer added to the one that has most of them, as a jar is added to a JDK's `lib/ext`."""
    layers = [tree.layer_of(path) or 0 for path in files]
    counts = Counter(layers)
    main = max(sorted(counts), key=counts.__getitem__, default=0)
    return [path for path, layer in zip(files, layers, strict=True) if layer <= main]


def _holds(tree: Tree, path: str, string: bytes) -> bool:
    if (file := tree.open(path)) is None:
        return False
    with closing(file):
        return any(string in piece for piece in file.pieces())
