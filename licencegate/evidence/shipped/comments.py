"""The comment around a place in source code. Text in a string is data, and says nothing of the file's licence."""

import re
from typing import NamedTuple

from licencegate.evidence.file_names import Form

_REACH = 6000
"""How far a comment is followed each way from a hit."""
_LONGEST_BLOCK = 64 << 10
"""How far back the opening of a block comment is looked for."""
_HEADER_BYTES = 600
MOST_LEXED = 256 << 10

_AS_IN_C: tuple[Form, ...] = ("c", "rust", "like c")
_MARKS: dict[Form, bytes] = {
    "py": rb"\#",
    "shell": rb"\#",
    "other": rb"\#|--|;|%|!|[Cc*](?=\s)",
    **dict.fromkeys(_AS_IN_C, rb"//|\#(?=[\s#])|%(?=[\s%])|[;@](?=\s)"),
    "basic": rb"'|::|@?(?i:rem)(?=\s)",
}
_COFFEE = b"###", b"\n###"
_BLOCKS: dict[Form, tuple[tuple[bytes, bytes], ...]] = {
    "py": ((b'"""', b'"""'), (b"'''", b"'''")),
    "shell": ((b"<#", b"#>"), (b"\n=head1", b"\n=cut"), (b"\n=pod", b"\n=cut")),
    "ml": ((b"(*", b"*)"), (b"/*", b"*/"), (b"{\n", b"}"), (b"{\r", b"}")),
    "other": ((b"/*", b"*/"), (b"--[[", b"]]"), (b"{-", b"-}"), (b"#=", b"=#"), (b"=begin", b"=end"), _COFFEE),
    "markup": ((b"/*", b"*/"), (b"<!--", b"-->")),
    # esbuild gathers every banner into one comment, each in brackets.
    "script": ((b"(*!", b"*)"), (b"(**", b"*)"), (b"/*", b"*/")),
}
_C_BLOCKS = ((b"/*", b"*/"),)
_LINE_START = rb"""(?:\xef\xbb\xbf)?(?:<\?php|["']use strict["'];)?[ \t]*(%s)"""
_LINE_MARKS = {form: re.compile(_LINE_START % mark) for form, mark in _MARKS.items()}
_SLASH_MARK = re.compile(_LINE_START % b"//")
_BOXED_LINE = re.compile(_LINE_START % rb"[/(]\*(?!!)(?=(?:(?!\*[/)]).){0,200}+\*[/)][ \t\r]*+(?:\n|\Z))")
"""Some headers open and close a block comment on every line."""
_SEQUEL = re.compile(rb"[\s/*#;!%-]{0,200}(?:As a special exception|Alternatively|In addition, as a)", re.IGNORECASE)
_BEFORE_A_DOCSTRING = re.compile(
    rb"(?:\A(?:\xef\xbb\xbf)?|[^=(,\[{+\\\s]\s*\n|\A\s*\n|__(?:copyright|licen[sc]e|doc)__ *=)[ \t]*[rRuU]?\Z"
)
_OF_ITS_OWN_CODE = re.compile(rb"opyright|is free software|This (?:code|function|class) (?:is|was) \w+ from")

_QUOTED = rb'"(?:[^"\\\n]++|\\.)*+"|' + rb"'(?:[^'\\\n]++|\\.)*+'"
_C_COMMENTS = rb"//[^\n]*+|/\*.*?\*/"
_TOKENS: dict[Form, bytes] = {
    "py": rb'\#[^\n]*+|"""(?:[^"\\]++|\\.|"(?!""))*+"""|' + rb"'''(?:[^'\\]++|\\.|'(?!''))*+'''|" + _QUOTED,
    "gofile": _C_COMMENTS + rb"|`[^`]*+`|" + _QUOTED,
    "script": _C_COMMENTS + rb"|\\.|`(?:[^`\\]++|\\.)*+`|" + _QUOTED,
    **dict.fromkeys(_AS_IN_C, _C_COMMENTS + rb'|\br(\#++)".*?"\1|R"(\w*+)\(.*?\)\2"|' + _QUOTED),
}


class Comment(NamedTuple):
    start: int
    end: int
    text: bytes
    is_header: bool
    """It opens the file, or is marked as a banner to keep."""


def comment_around(data: bytes, at: int, form: Form) -> Comment | None:
    """Judged from the nearby bytes alone, which is quick. `is_quoted` is the second opinion."""
    floor = max(at - _REACH, 0)
    span = (
        _lines(data, at, floor, form, _LINE_MARKS.get(form, _SLASH_MARK))
        or _lines(data, at, floor, form, _BOXED_LINE)
        or _block(data, at, max(at - _LONGEST_BLOCK, 0), form)
    )
    if span is None:
        return _licence_field(data, at) if form == "py" else None
    start, end = span
    if _SEQUEL.match(data, end):
        end += _REACH // 4
    text = data[max(start, floor) : end]
    if form in ("script", "map") and b"\n" not in text:
        # The source is itself in a string, as in a source map or a bundle of `eval`s.
        text = text.replace(b"\\r", b"").replace(b"\\n", b"\n").replace(b"\\t", b" ").replace(b'\\"', b'"')
    if data.startswith((b'"""', b"'''"), start):
        is_header = all(line.lstrip(b"\xef\xbb\xbf \t")[:1] in b"#rRuU" for line in data[floor:start].splitlines())
        # A function's docstring is about what it loads or calls, unless it says whose its own code is.
        is_notice = is_header or _OF_ITS_OWN_CODE.search(text)
        return Comment(start, end, text, is_header) if is_notice else None
    opens = start < _HEADER_BYTES or data[start - 1 : start] == b'"'
    return Comment(start, end, text, opens or data.startswith((b"/*!", b"(*!"), start))


def _licence_field(data: bytes, at: int) -> Comment | None:
    """A line that sets `__license__` is as good as a header."""
    start = data.rfind(b"\n", max(at - 200, 0), at) + 1
    line = data[start : at + 200].partition(b"\n")[0]
    is_field = line.startswith((b"__license__", b"__licence__"))
    return Comment(start, start + len(line), line.replace(b"'", b'"'), True) if is_field else None


def _lines(data: bytes, at: int, floor: int, form: Form, pattern: re.Pattern[bytes]) -> tuple[int, int] | None:
    """A run of line comments."""
    newline = b"\\n" if form == "map" else b"\n"

    def line_start(before: int) -> int:
        found = data.rfind(newline, floor, before)
        if form == "map":
            # Each source starts after a quote.
            first = max(data.rfind(b'["//', floor, before), data.rfind(b',"//', floor, before))
            found = max(found, first)
        return found + len(newline) if found >= 0 else floor

    start = line_start(at)
    mark = pattern.match(data, start)
    if mark is None or mark.end() > at:
        return None

    def is_comment(line: int) -> bool:
        return bool((found := pattern.match(data, line)) and found[1] == mark[1])

    def above(line: int) -> int:
        return line_start(line - len(newline)) if line > floor + len(newline) else -1

    # Many headers leave an empty line between their paragraphs.
    while (line := above(start)) >= 0:
        if at - line < _REACH // 3 and not data[line : start - len(newline)].strip():
            line = above(line)
        if line < 0 or not is_comment(line):
            break
        start = line
    end, ceiling = at, min(at + _REACH, len(data))
    while (end := data.find(newline, end, ceiling)) >= 0:
        line = end + len(newline)
        for empty in (newline, b"\r" + newline) if line - at < _REACH // 3 else ():
            line += len(empty) * data.startswith(empty, line)
        if not is_comment(line):
            return start, end
        end = line
    return start, ceiling


def _block(data: bytes, at: int, floor: int, form: Form) -> tuple[int, int] | None:
    for opening, closing in _BLOCKS.get(form, _C_BLOCKS):
        start = data.rfind(opening, floor, at)
        if start < 0 or data.find(closing, start + len(opening), at) >= 0:
            continue
        if form == "py" and not _BEFORE_A_DOCSTRING.search(data[max(start - 200, 0) : start]):
            continue
        if opening == b"/*" and (data[start - 1 : start].isalnum() or data[start + 2 : start + 3] in b"\"'."):
            continue  # A glob or a media type, such as image/*.
        end = data.find(closing, at, at + _REACH)
        return start, end + len(closing) if end >= 0 else at + _REACH
    return None


def is_quoted(data: bytes, comment: Comment, at: int, form: Form) -> bool:
    """Whether what looks like a comment is in a string or in code, by reading the file from its start."""
    if form not in _TOKENS or at > MOST_LEXED or comment.text.startswith(b"__licen"):
        return False
    for token in re.compile(_TOKENS[form], re.DOTALL).finditer(data, 0, at + MOST_LEXED):
        if token.end() <= at:
            continue
        if token.start() > at:
            return form == "py"
        first = data[token.start() : token.start() + 1]
        if form == "script" and first in b"\"'":
            # Bundlers put whole modules in strings, so a string is data only if it has no code beside the comment.
            return not re.search(rb"[(=;]", data[token.start() : comment.start] + data[comment.end : token.end()])
        if form == "script":
            return first == b"`" and comment.start - token.start() < _HEADER_BYTES and len(token[0]) < 4 * _REACH
        return first not in b"/#" and token.start() != comment.start
    return False
