"""The members of a tar file. `tarfile` is slow over each, and an image can have a hundred thousand."""

import os
import re
import struct
import tarfile
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from licencegate import limits
from licencegate.files.spool import Spool, Stored, Stream
from licencegate.files.tree import too_large

_BLOCK = tarfile.BLOCKSIZE
_FIELDS = struct.Struct("100s24x12s12x8sc100s8s80x155s12x")
_POSIX, _GNU = b"ustar\x0000", b"ustar  \0"
_PLAIN = (tarfile.REGTYPE, tarfile.DIRTYPE, tarfile.SYMTYPE, tarfile.LNKTYPE)
_NOTES = (tarfile.GNUTYPE_LONGNAME, tarfile.XHDTYPE)
_RECORD = re.compile(rb"(\d+) (?:path=(.+)|[acm]time=.+)\n")
_LONGEST_NOTE = 4096


class Member(NamedTuple):
    name: str
    kind: bytes
    """As `tarfile` spells it. Every kind of ordinary file is `REGTYPE`."""
    link: str
    span: tuple[int, int] | None
    """The offset and size of its bytes. None for a sparse file."""


def members(content: Stored | Spool, name: str) -> Iterator[Member]:
    """Only a usual header is read here. Any other is left to `tarfile`, which also says what is wrong with it."""

    class Header(tarfile.TarInfo):
        def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
            """tarfile's hook for subclasses. A long name or an extended header is about to be read whole."""
            if not self.isfile() and self.size > limits.MEBIBYTE:
                raise too_large(f"a header in {name}", limits.MEBIBYTE)
            return super()._proc_member(archive)  # type: ignore[misc, no-any-return]

    if not content.read(0, 1):
        return
    stream: Any = Stream(content, name)
    archive: Any = tarfile.TarFile(fileobj=stream, tarinfo=Header)
    while True:
        is_ordinary = not (archive.firstmember or archive.pax_headers)
        if is_ordinary and (plain := _usual(content, archive.offset)):
            found, archive.offset = plain
            yield found
        elif member := archive.next():
            archive.members.clear()
            span = None if member.issparse() else (member.offset_data, member.size)
            yield Member(member.name, tarfile.REGTYPE if member.isfile() else member.type, member.linkname, span)
        elif content.read(archive.offset, _BLOCK).strip(b"\0"):
            # tarfile takes a damaged header for the end.
            raise ValueError("a header is damaged or cut short")
        else:
            return


def _usual(content: Stored | Spool, at: int) -> tuple[Member, int] | None:
    """A plain member, which may follow one header with its long name or its times."""
    found = _plain(content.read(at, _BLOCK), at + _BLOCK)
    if found is None or found[0].kind in _PLAIN:
        return found
    (_, kind, _, span), at = found
    found = _plain(content.read(at, _BLOCK), at + _BLOCK)
    if found is None or found[0].kind not in _PLAIN or span is None or span[1] > _LONGEST_NOTE:
        return None
    note = content.read(*span)
    if kind == tarfile.GNUTYPE_LONGNAME:
        return found[0]._replace(name=os.fsdecode(note.partition(b"\0")[0])), found[1]
    records = [_RECORD.fullmatch(line) for line in note.splitlines(keepends=True)]
    if not all(one and int(one[1]) == len(one[0]) for one in records):
        return None
    names = [os.fsdecode(one[2]) for one in records if one and one[2]]
    return found[0]._replace(name=names[-1]) if names else found[0], found[1]


def _plain(header: bytes, start: int) -> tuple[Member, int] | None:
    """The member whose bytes begin at `start`, and where the next header is."""
    try:
        name, size, checksum, kind, link, magic, prefix = _FIELDS.unpack(header)
        # The low half of Adler-32 is the sum of the bytes, and far quicker to get. Where it overflows, tarfile decides.
        is_whole = int(checksum.strip(b" \0"), 8) == (zlib.adler32(header, 0) & 0xFFFF) - sum(checksum) + 8 * ord(" ")
        size = int(size.strip(b" \0"), 8)
    except (struct.error, ValueError):
        return None
    if not is_whole or kind not in _PLAIN + _NOTES or magic not in (_POSIX, _GNU) or size < 0:
        return None
    path = b"%b/%b" % (prefix.partition(b"\0")[0], name) if prefix[0] else name
    names = os.fsdecode(path.partition(b"\0")[0]), os.fsdecode(link.partition(b"\0")[0]) if link[0] else ""
    stored = -(-size // _BLOCK) * _BLOCK if kind == tarfile.REGTYPE or kind in _NOTES else 0
    return Member(names[0], kind, names[1], (start, size)), start + stored
