"""The imports of Go source files, read as `go mod tidy` reads them: for every platform and tag at once."""

import re
from functools import lru_cache
from typing import NamedTuple

from licencegate import limits
from licencegate.files.tree import Listing, Tree, join
from licencegate.model import Scope

_GAP = rb"(?:[\s;]++|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/)*+"
_SPEC = rb"[\w.\x80-\xff]*+" + _GAP + rb'(?:"[^"\n]*+"|`[^`]*+`)'
_IMPORT = _GAP + rb"import" + _GAP + rb"(?:\((?:" + _GAP + _SPEC + rb")*+" + _GAP + rb"\)|" + _SPEC + rb")"
_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?(" + _GAP + rb")package" + _GAP + rb"[\w\x80-\xff]++((?:" + _IMPORT + rb")*+)" + _GAP
)
_PATH = re.compile(rb'//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/|["`]([^"`\n]*+)["`]')
_BLOCK_COMMENT = re.compile(rb"//[^\n]*+|(/\*(?:[^*]++|\*(?!/))*+\*/)")
_CONSTRAINT = re.compile(rb"^[ \t]*//go:build[ \t](.*)", re.MULTILINE)
_OLD_CONSTRAINT = re.compile(rb"^[ \t]*//[ \t]*\+build[ \t](.*)", re.MULTILINE)
_DECLARATIONS = (b"func", b"type", b"var", b"const")
_HEAD_SIZES = (4096, 65536, limits.FILE_BYTES)


class Imports(NamedTuple):
    paths: dict[str, Scope]
    """What is imported, and how widely."""
    understood: bool


def is_source(name: str) -> bool:
    return name.endswith(".go") and not name.startswith(("_", "."))


def imports_of(tree: Tree, folder: str, listing: Listing, *, main: bool) -> Imports:
    """Tests and `tools` files count only in a main module."""
    found: dict[Scope, dict[str, None]] = {"dev": {}, "test": {}, "runtime": {}}
    understood = True
    for name in listing.files:
        is_test = name.endswith("_test.go")
        if not is_source(name) or (is_test and not main):
            continue
        header = _header(tree, join(folder, name))
        if header is None:
            understood = False
        elif header[2] and (scope := _scope(header[1])) and (main or scope == "runtime"):
            found["test" if is_test and scope == "runtime" else scope].update(_paths(header[2]))
    return Imports({path: scope for scope, paths in found.items() for path in paths}, understood)


def _header(tree: Tree, path: str) -> re.Match[bytes] | None:
    """Imports come first in a file, so its start is usually enough."""
    for size in _HEAD_SIZES:
        content = tree.head(path, size)
        header = _HEADER.match(content)
        is_whole = len(content) != size
        if header and (content.startswith(_DECLARATIONS, header.end()) or (is_whole and header.end() == len(content))):
            return header
        if is_whole:
            break
    return None


@lru_cache(maxsize=1024)
def _paths(block: bytes) -> dict[str, None]:
    paths = (path.decode("utf-8", "replace") for path in _PATH.findall(block))
    return dict.fromkeys(filter(None, paths))


def _scope(preamble: bytes) -> Scope | None:
    """None for a file that no build includes."""
    if b"build" not in preamble or (b"ignore" not in preamble and b"tools" not in preamble):
        return "runtime"
    comments = _BLOCK_COMMENT.sub(lambda match: b"" if match[1] else match[0], preamble)
    if constraint := _CONSTRAINT.search(comments):
        written = constraint[1]
    else:
        # The old form counts only above a blank line.
        lines = _OLD_CONSTRAINT.findall(comments.replace(b"\r", b"").rpartition(b"\n\n")[0])
        written = b"&&".join(b"(" + b"||".join(line.replace(b",", b"&&").split()) + b")" for line in lines)
    tokens = re.findall(r"&&|\|\||[!()]|[\w.]+", written.decode("utf-8", "replace"))
    if not tokens or len(tokens) > limits.NESTING or _can_hold(tokens[::-1], ("ignore", "tools")):
        return "runtime"
    return "dev" if _can_hold(tokens[::-1], ("ignore",)) else None


def _can_hold(stack: list[str], unset: tuple[str, ...]) -> bool:
    """Evaluate a constraint, giving each tag that is not in `unset` whichever value helps."""

    def either(prefer: bool) -> bool:
        value = both(prefer)
        while stack[-1:] == ["||"]:
            stack.pop()
            value |= both(prefer)
        return value

    def both(prefer: bool) -> bool:
        value = single(prefer)
        while stack[-1:] == ["&&"]:
            stack.pop()
            value &= single(prefer)
        return value

    def single(prefer: bool) -> bool:
        token = stack.pop() if stack else ""
        if token == "!":
            return not single(not prefer)
        if token == "(":
            value = either(prefer)
            del stack[-1:]
            return value
        return prefer and token not in unset

    return either(True)
