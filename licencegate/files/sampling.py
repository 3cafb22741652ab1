"""Passing over most of a zip file's index. A jar has thousands of classes, and `zipfile` makes an object of each."""

import struct

from licencegate.files.spool import Spool, Stored, Stream

_SIGNATURE = b"PK\1\2"
_LENGTHS = struct.Struct("<4s24x3H8xL")
"""Of a line of the index: its signature, the lengths of its name, extra fields and comment, and the file's offset."""
_COMMENT_LENGTH_AT = 32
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
    changed = bytearray(index)
    folders = set()
    at = kept = comment_starts = 0
    while at + _LENGTHS.size <= len(index):
        signature, name_length, extra_length, comment_length, offset = _LENGTHS.unpack_from(index, at)
        if signature != _SIGNATURE:
            break
        name = index[at + _LENGTHS.size : at + _LENGTHS.size + name_length]
        end = at + _LENGTHS.size + name_length + extra_length + comment_length
        folder = name.rpartition(b"/")[0] if offset and name.endswith(ending) else None
        if folder is not None and folder in folders and end - comment_starts <= _LONGEST_COMMENT:
            struct.pack_into("<H", changed, kept + _COMMENT_LENGTH_AT, end - comment_starts)
        else:
            folders.add(folder)
            kept, comment_starts = at, end - comment_length
        at = end
    return bytes(changed)
