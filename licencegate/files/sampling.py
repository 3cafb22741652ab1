"""Passing over most of a zip file's index. A jar has thousands of classes, and `zipfile` makes an object of each."""

import struct

from licencegate.files.spool import Spool, Stored, Stream

_SIGNATURE = b"PK\1\2"
_LENGTHS = struct.Struct("<4s24x3H8xL")
"""Of a line of the index: its signature, the lengths of its name, extra fields and comment, and the file's offset."""
_COMMENT_LENGTH, _COMMENT_LENGTH_AT = struct.Struct("<H"), 32
_LONGEST_COMMENT = 0xFFFF


class Sampling(Stream):
    """While `ending` is set, a run of such names in one folder is shown as the comment of the line before it."""

    def __init__(self, content: Stored | Spool, name: str, ending: str) -> None:
        super().__init__(content, name)
        self.ending = ending.encode()

    def read(self, size: int = -1, /) -> bytes:
        found = super().read(size)
        is_index = self.ending and size > 0 and found.startswith(_SIGNATURE)
        return _folded(found, self.ending) if is_index else found


def _folded(index: bytes, ending: bytes) -> bytes:
    """The lines for folders go too, since the files in them show that they are there."""
    changed = bytearray(index)
    # Quarkus carries thousands of classes under names such as A.class.resource.
    inner, folders = ending + b".", set()
    size, unpack, last = _LENGTHS.size, _LENGTHS.unpack_from, len(index) - _LENGTHS.size
    at = kept = comment_starts = 0
    while at <= last:
        signature, name_length, extra_length, comment_length, offset = unpack(index, at)
        if signature != _SIGNATURE:
            break
        name_ends = at + size + name_length
        end = name_ends + extra_length + comment_length
        folder, _, name = index[at + size : name_ends].rpartition(b"/")
        is_sampled = name.endswith(ending) or inner in name
        is_needless = folder in folders if is_sampled else not name
        if not (is_needless and at and offset) or end - comment_starts > _LONGEST_COMMENT:
            if is_sampled:
                folders.add(folder)
            if at:
                _COMMENT_LENGTH.pack_into(changed, kept + _COMMENT_LENGTH_AT, at - comment_starts)
            kept, comment_starts = at, end - comment_length
        at = end
    if at:
        _COMMENT_LENGTH.pack_into(changed, kept + _COMMENT_LENGTH_AT, at - comment_starts)
    return bytes(changed)
