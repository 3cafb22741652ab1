"""The parts of a source file that load nothing: comments, docstrings and Rust's modules for tests."""

import re

from licencegate.evidence.file_names import Form

HAVE_INERT = ("py", "script", "like c", "rust", "gofile")
_COMMENT = re.compile(rb"^[ \t]*+(?://.*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z))", re.MULTILINE)
"""Only one that begins a line, since elsewhere the same marks may be in a string or a regular expression."""
_PYTHON = re.compile(
    rb"""(?xm)\#.*+
    |(?P<statement>^[ \t]*+[rRuU]?)?(?P<long>\"{3}|'{3})(?s:[^\\"']++|\\.|.)*?(?:(?P=long)|\Z)(?P<used>\s*+[,).%])?
    |"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
)
TEST_MODULE = re.compile(
    rb"#\[cfg\((?:all\(\s*)?test\s*[,)][^\]\n]*\](?:\s|//.*+|#\[[^\]\n]*\])*+"
    rb"(?:pub\b[\w(): ]{0,40}?\s+)?mod\s+(\w+)\s*;"
)
_INLINE_TESTS = re.compile(rb"(?m)^#\[cfg\(test\)\]\s+mod \w+ \{\r?\n(?:[ \t].*+\n|\r?\n)*+\}")
"""As rustfmt lays one out."""


def without_inert(content: bytes, form: Form) -> bytes:
    if form == "py":
        return _PYTHON.sub(_unless_inert, content)
    if form == "rust":
        content = _INLINE_TESTS.sub(b"", TEST_MODULE.sub(b"", content))
    return _COMMENT.sub(b"", content)


def _unless_inert(token: re.Match[bytes]) -> bytes:
    is_docstring = token["statement"] is not None and not token["used"]
    return b"" if is_docstring or token[0].startswith(b"#") else token[0]
