"""The imports of Go source files, read as `go mod tidy` reads them: for every platform and tag at once."""

import re
from typing import NamedTuple

from licencegate import limits
from licencegate.files.tree import Listing, Tree, join, too_large
from licencegate.model import Scope

_BLOCK = rb"/\*[^*]*+\*++(?:[^/][^*]*+\*++)*+/"
_GAP = rb"[\s;]*+(?:(?://[^\n]*+|" + _BLOCK + rb")[\s;]*+)*+"
# A path with an escape in it does not match, and so its file is not understood.
_SPEC = rb"[\w.\x80-\xff]*+" + _GAP + rb"""(?:"[^"`\n\\]{1,999}+"|`[^"`\r\n]{1,999}+`)""" + _GAP
_IMPORT = rb"import" + _GAP + rb"(?:\(" + _GAP + rb"(?:" + _SPEC + rb")*+\)" + _GAP + rb"|" + _SPEC + rb")"
_PACKAGE = rb"package" + _GAP + rb"[\w\x80-\xff]++" + _GAP + rb"((?:" + _IMPORT + rb")*+)"
# It always matches. Its groups are the opening comments, the imports, and the word that proves them complete.
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(" + _GAP + rb")(?:" + _PACKAGE + rb")?(func|type|var|const)?")
_PATH = re.compile(rf'[^/"`]*+(?://[^\n]*+|{_BLOCK.decode()}|["`]([^"`]*+)["`]|$)')
_DECLARED = 3
_FIRST_BYTES = 4096
_MORE_BYTES = (65536, 4 * limits.MEBIBYTE)


class Imports(NamedTuple):
    paths: dict[str, Scope]
    """What is imported, and how widely."""
    understood: bool
    left_out: frozenset[str] = frozenset()
    """The files that a build constraint keeps out of every build."""


def is_remote(path: str) -> bool:
    """Whether an import begins with a host, as none in the standard library does."""
    return "." in path.partition("/")[0] and not path.startswith(".")


def imports_of(tree: Tree, folder: str, listing: Listing, *, main: bool) -> Imports | None:
    """None for a folder that is no package. Tests and `tools` files count only in a main module."""
    sources = [name for name in listing.files if name[-3:] == ".go" and name[0] not in "_."]
    if not sources:
        return None
    names = sources if main else [name for name in sources if name[-8:] != "_test.go"]
    # The files of one package repeat each other's imports, so each distinct block is read once.
    blocks: dict[Scope, set[bytes]] = {"dev": set(), "test": set(), "runtime": set()}
    understood = True
    left_out = set()
    for name, start in zip(names, tree.heads(folder, names, _FIRST_BYTES), strict=True):
        header, is_whole = _HEADER.match(start), True
        if header is None or header.lastindex != _DECLARED:
            header, is_whole = _header(tree, join(folder, name))
        scope = _scope(header[1]) if b"build" in header[1] else "runtime"
        if scope == "runtime" or (main and scope):
            understood &= is_whole
            is_test = main and scope == "runtime" and name.endswith("_test.go")
            blocks["test" if is_test else scope].add(header[2] or b"")
        else:
            left_out.add(name)
    paths: dict[str, Scope] = {}
    for scope, found in blocks.items():
        if sum(map(len, found)) > _MORE_BYTES[-1]:
            raise too_large(f"the list of imports in {folder or '.'}", _MORE_BYTES[-1])
        if found:
            paths |= dict.fromkeys(_paths(found), scope)
    return Imports(paths, understood, frozenset(left_out))


def _header(tree: Tree, path: str) -> tuple[re.Match[bytes], bool]:
    """A file's header, however long, and whether all its imports are in that."""
    for size in _MORE_BYTES:
        content = tree.head(path, size)[:size]
        header = _HEADER.match(content)
        assert header
        if header.lastindex == _DECLARED or len(content) < size:
            return header, header.lastindex == _DECLARED or header.end() == len(content)
    raise too_large(f"what comes before the first declaration in {path}", size)


def _paths(blocks: set[bytes]) -> list[str]:
    text = b"\n".join(blocks).decode("utf-8", "replace")
    is_plain = "//" not in text and "/*" not in text and "`" not in text
    return sorted({*(text.split('"')[1::2] if is_plain else _PATH.findall(text))} - {""})


def is_built(start: bytes) -> bool:
    """Whether some build takes the C or assembly file that starts so."""
    header = _HEADER.match(start) if b"build" in start else None
    return header is None or _scope(header[1]) == "runtime"


def _scope(preamble: bytes) -> Scope | None:
    """None for a file that no build includes."""
    if len(preamble) > _MORE_BYTES[0] or (b"ignore" not in preamble and b"tools" not in preamble):
        return "runtime"
    comments = re.sub(rb"(//[^\n]*+)|" + _BLOCK, lambda match: match[1] or b"\0", preamble)
    if constraint := re.search(rb"(?m)^[ \t]*+//go:build[ \t](.*)", comments):
        written = constraint[1]
    else:
        # The old form counts only above a blank line, and above any block comment.
        above = comments.partition(b"\0")[0].replace(b"\r", b"").rpartition(b"\n\n")[0]
        lines = re.findall(rb"(?m)^[ \t]*+//[ \t]*+\+build[ \t](.*)", above)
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
