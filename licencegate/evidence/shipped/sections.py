"""Where an executable keeps its strings: about a tenth of it, without the names of what it imports."""

import struct
from collections.abc import Iterator
from contextlib import suppress

from licencegate.errors import GateError
from licencegate.files.tree import Opened, Place

Span = tuple[int, int]
"""An offset and a size."""

_MACH_O = b"\xcf\xfa\xed\xfe"
_MAGIC = (b"\x7fELF", b"MZ", _MACH_O, b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm", b"!<arch>\n")
_FIRST_CLASS_VERSION = 45
_ELF_STRINGS = (b".rodata", b".lrodata", b".data\0")
_MOST_HEADER_BYTES = 1 << 20


def is_executable(head: bytes) -> bool:
    """Whether a file that starts so is a library, a program, an archive of objects or wasm."""
    # A Java class begins as a universal Mach-O file does, and has its version where that has a small count.
    is_class = head.startswith(b"\xca\xfe\xba\xbe") and int.from_bytes(head[4:8]) >= _FIRST_CLASS_VERSION
    return head.startswith(_MAGIC) and not is_class


def is_program(file: Place) -> bool:
    """False for one that cannot be read. Whatever inspects it will say so."""
    with suppress(GateError):
        return is_executable(file.head(8))
    return False


def string_spans(file: Opened, head: bytes) -> list[Span]:
    """In the order of the file. It is the whole file where the layout is of another kind, stripped or damaged."""
    reader = _elf if head.startswith(b"\x7fELF") else _pe if head.startswith(b"MZ") else _mach_o
    try:
        spans = sorted(reader(file, head))
    except (struct.error, IndexError, ValueError):
        spans = []
    return spans if spans and all(start + size <= file.size for start, size in spans) else [(0, file.size)]


def _header(file: Opened, start: int, size: int) -> bytes:
    if start + size > file.size or size > _MOST_HEADER_BYTES:
        raise ValueError("a header lies outside the file")
    return file.read(start, size)


def elf_section(file: Opened, name: bytes) -> Span | None:
    head = file.read(0, 64)
    with suppress(struct.error, IndexError, ValueError):
        return next(_elf(file, head, (name + b"\0",)), None) if head.startswith(b"\x7fELF") else None
    return None


def _elf(file: Opened, head: bytes, wanted: tuple[bytes, ...] = _ELF_STRINGS) -> Iterator[Span]:
    order = "<" if head[5] == 1 else ">"
    header, section = ("40xQ10xHHH", "IIQQQQ") if head[4] == 2 else ("32xI10xHHH", "IIIIII")
    start, size, count, names_index = struct.unpack_from(order + header, head)
    table = _header(file, start, size * count)
    sections = [struct.unpack_from(order + section, table, at * size) for at in range(count)]
    names = _header(file, *sections[names_index][4:])
    for name, _, _, _, offset, length in sections:
        if names.startswith(wanted, name):
            yield offset, length


def _pe(file: Opened, head: bytes) -> Iterator[Span]:
    (start,) = struct.unpack_from("<I", head, 60)
    count, optional = struct.unpack("<6xH12xH2x", _header(file, start, 24))
    sections = list(struct.iter_unpack("<8s8xII16x", _header(file, start + 24 + optional, 40 * count)))
    # Without .rdata the strings lie among the code.
    if any(name.startswith(b".rdata") for name, _, _ in sections):
        yield from ((offset, size) for name, size, offset in sections if name.startswith((b".rdata", b".data")))


def _mach_o(file: Opened, head: bytes) -> Iterator[Span]:
    if not head.startswith(_MACH_O):
        return
    commands = _header(file, 32, struct.unpack_from("<I", head, 20)[0])
    at = 0
    while at < len(commands):
        command, length = struct.unpack_from("<II", commands, at)
        if command == 0x19:  # LC_SEGMENT_64
            for name, size, offset in struct.iter_unpack("<16s24xQI28x", commands[at + 72 : at + length]):
                if name.rstrip(b"\0") in (b"__cstring", b"__const", b"__data", b"__rodata"):
                    yield offset, size
        at += max(length, 8)
