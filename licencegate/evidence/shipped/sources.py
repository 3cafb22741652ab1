"""The licences that the comments of a source file or bundle state, wherever in it they are."""

import re
from codecs import BOM_BE, BOM_LE
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from licencegate.evidence.file_names import Form
from licencegate.evidence.shipped import bounds, libraries
from licencegate.evidence.shipped.bounds import Allowance
from licencegate.evidence.shipped.comments import MOST_LEXED, Comment, comment_around, is_quoted
from licencegate.evidence.shipped.repeats import repeats
from licencegate.evidence.shipped.search import Search
from licencegate.evidence.shipped.statements import Statement, granted, is_relicensed, tagged
from licencegate.evidence.shipped.subjects import SetAside
from licencegate.files.parsing import text_of
from licencegate.files.tree import Opened
from licencegate.licences import spdx
from licencegate.licences.expression import Expression, Term

# One of these is in every statement, however its lines are wrapped. Each starts with letters that are rare in code,
# because the search tests the first three before the rest.
_WORDS = (
    *(b"GPL", b"gpl", b"GNU ", b"l Public", b"l public", b"L PUBLIC", b"c Licen", b"c licen", b"SPDX-License-Id"),
    *(b"GNU\n", b"GNU\r", b"spdx-license-id", b"n-profit", b"n Software L"),
    *(b" MPL", b"EUPL", b"CDDL", b"CeCILL", b"BUSL", b"SSPL", b"BY-NC", b"by-nc", b"yForm ", b"s Source L"),
    *(b"rcial", b"MMERCIAL", b"oprietary", b"OPRIETARY", b"hibited", b"s Clause"),
    *(b"l Source Lic", b"Code Licen", b"h Licen", b"y Licen", b"h purposes only", b"h use only", b"h only"),
    *(b"c use only", b"a licen", b"y forbidden", b"y not redis", b"t be redistr"),
)
_ONLY_AFTER: dict[bytes, bytes | tuple[bytes, ...]] = {
    b"s Source L": b"s",
    b"rcial": b"mme",
    b"hibited": (b"y pro", b"s pro"),
    b"s Clause": b"n",
    b"Code Licen": b" ",
    b"h only": b"rc",
    b"a licen": (b"s ", b"e "),
}
"""The common letters that some of those begin with. Searching for them too would take twice as long."""
_ENDS_A_WORD = (b"GPL", b"gpl", b"l public")
_WORD_GOES_ON = re.compile(rb"(?i)[a-df-uw-z]")
"""As "Bagplot" and "publicly" do, and "GPLv3" and "GPLed" do not."""
UTF_16 = (BOM_LE, BOM_BE)
_GO_HEAD_BYTES = 16 << 10
_TOP_BYTES = 200
_NEIGHBOUR_BYTES = 600
_COMMENT_BYTES = 200
"""A longer comment takes longer to read, so it counts as several."""


@cache
def search() -> Search:
    return Search(_WORDS)


class InComment(NamedTuple):
    licence: Expression
    at: int
    """The offset where it is named."""
    note: str | None = None
    """Why the grant is set aside, if it is."""
    library: libraries.Library | None = None
    """The system library whose header this is."""


def _hits(data: bytes) -> Iterator[tuple[int, bytes]]:
    for at, word in search().hits(data):
        is_part = word in _ENDS_A_WORD and _WORD_GOES_ON.match(data, at + len(word))
        if not is_part and data.endswith(_ONLY_AFTER.get(word, b""), 0, at):
            yield at, word


def stated_in(
    data: bytes, form: Form, allowance: Allowance, is_news: Callable[[Expression, bool], bool]
) -> Iterator[InComment]:
    """Each licence that `is_news` accepts. That is also told whether the licence is in an SPDX tag."""
    done, last_tags = 0, (0, tuple[Expression, ...]())
    for at, _ in _hits(data):
        if at < done:
            continue
        allowance.spend(comments=1)
        if not (comment := comment_around(data, at, form)):
            continue
        done = comment.end
        allowance.spend(comments=len(comment.text) // _COMMENT_BYTES)
        tags = tagged(comment.text)
        # A tag often has the first comment of a file to itself, above the notice that it stands for.
        above = last_tags[1] if comment.start - last_tags[0] < _NEIGHBOUR_BYTES else ()
        last_tags = (comment.end, tags) if tags and comment.start < _TOP_BYTES else last_tags
        found = [Statement(tag) for tag in tags if is_news(tag, True)]
        found += [
            one
            for one in _in_prose(comment)
            if not any(repeats(one.licence, tag) for tag in above) and is_news(one.licence, False)
        ]
        if found:
            allowance.spend(comments=min(at, MOST_LEXED) // (50 * _COMMENT_BYTES))
            note = SetAside.QUOTED if is_quoted(data, comment, at, form) else None
            note = note or (SetAside.LAPSED if is_relicensed(_neighbours(data, comment)) else None)
            for licence, own_note in found:
                library = libraries.of_header(comment.text) if licence == Term(spdx.PROPRIETARY) else None
                yield InComment(licence, at, own_note or note, library)


def _in_prose(comment: Comment) -> tuple[Statement, ...]:
    """Most comments that are found hold only a tag, and need not be cut into sentences."""
    is_only_tags = all(word.lower().startswith(b"spdx") for _, word in _hits(comment.text))
    return () if is_only_tags else granted(comment.text, comment.is_header)


def source_of(file: Opened, form: Form, allowance: Allowance) -> tuple[bytes, bool]:
    """The part of a file in which a comment can speak for it, and whether a bound cut that short."""
    size = min(file.size, bounds.SOURCE_BYTES)
    data = file.read(0, min(size, _GO_HEAD_BYTES)) if form == "gofile" else b""
    # Below its header, generated Go holds comments copied from its input, such as the system's C headers.
    if (package := data.find(b"\npackage ")) > 0 and b"DO NOT EDIT" in data[:package]:
        return data[:package], False
    allowance.spend(size)
    data = data if len(data) == size else file.read(0, size)
    return text_of(data).encode() if data.startswith(UTF_16) else data, size < file.size


def _neighbours(data: bytes, comment: Comment) -> bytes:
    before = data[max(comment.start - 2 * _NEIGHBOUR_BYTES, 0) : comment.start]
    return before + data[comment.end : comment.end + _NEIGHBOUR_BYTES]
