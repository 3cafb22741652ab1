"""A zip, tar or compressed file in any tree, as a tree. No member is ever written under its own name."""

import os
import posixpath
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.indexed import IndexedTree
from licencegate.files.sampling import Sampling
from licencegate.files.spool import ByteBudget, Spool, Stored
from licencegate.files.tar_headers import members
from licencegate.files.tree import Opened, Place, Statuses, leads_out, resolve
from licencegate.files.unpacking import Brotli, decoder_for, unpack

_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, OverflowError, zipfile.BadZipFile, tarfile.TarError, zlib.error)
_LONGEST_SCRIPT = 1 << 14
"""Of those that are put before a zip, so that it runs as a program."""
_LOCAL_HEADER = struct.Struct("<4s22x2H")
"""Before each member of a zip: a signature, and the lengths of its name and its extra fields."""
_HEADER_ROOM = 128
_PAST_ANY_OFFSET = 1 << 60
_ENCRYPTED_OR_PATCHED = 0x61
_SMALL_BYTES = 1 << 14
_LARGEST_KEPT = 8 * limits.MEBIBYTE


def open_archive(
    place: Place, sampled: str = "", kind: "type[Tar] | None" = None, budget: ByteBudget | None = None
) -> Place:
    """Its top, called `a.jar!`, so that a file in it is `a.jar!/b.txt`. A compressed file holds one: its content.

    Of a zip's files whose extension is `sampled`, all but one in each folder may be left out.
    With a `kind`, it has to be a tar file. A `budget` is shared with others that lie in no archive.
    """
    stored = Stored(place)
    outer = holder(place)
    budget = outer.budget if outer else budget or ByteBudget(place.name, stored.size())
    if outer and outer.depth >= limits.ARCHIVE_DEPTH:
        raise GateError(f"{place.name} lies inside more than {limits.ARCHIVE_DEPTH} archives")
    start = stored.read(0, tarfile.BLOCKSIZE)
    decoder = None if is_tar(start) else decoder_for(start) or (Brotli if place.path.lower().endswith(".br") else None)
    content: Stored | Spool = Spool(stored.pieces, budget) if stored.file.is_sequential else stored
    stored.release()
    if decoder:
        content = Spool(lambda: unpack(stored.pieces(), decoder, place.name), budget)
    start = content.read(0, tarfile.RECORDSIZE + 1)
    is_empty_tar = 0 < len(start) <= tarfile.RECORDSIZE and not start.strip(b"\0")
    tree = kind or (Tar if is_tar(start) or is_empty_tar else Compressed if decoder else Zip)
    return Place(tree(place, content, budget, sampled), "", f"{place.name}!")


def holder(place: Place) -> "Archive | None":
    return tree if isinstance(tree := place.tree.behind, Archive) else None


def is_tar(start: bytes) -> bool:
    """The oldest kind of tar has no signature, but has the checksum."""
    header = start[: tarfile.BLOCKSIZE]
    checksum = b"%o" % (sum(header) - sum(header[148:156]) + 8 * ord(" "))
    return header[148:156].strip(b" \0").lstrip(b"0") == checksum


class Archive(IndexedTree):
    most_members = limits.ARCHIVE_MEMBERS

    def __init__(self, place: Place, content: Stored | Spool, budget: ByteBudget, sampled: str) -> None:
        self._place = place
        self._sampled = sampled
        self.content = content
        self.budget = budget
        self.depth: int = outer.depth + 1 if (outer := holder(place)) else 1
        self._members: dict[str, Any] = {}
        links, folders = set(), []
        for count, (written, kind, member) in enumerate(self._index()):
            if count >= self.most_members:
                raise GateError(f"{place.name} holds more than {self.most_members:,} files")
            # As installers do, take the last of two with one name, and none that climbs out.
            if (path := _inside(written)) and kind == stat.S_IFDIR:
                folders.append(path)
            elif path:
                self._members[path] = member
                links.add(path) if kind == stat.S_IFLNK else links.discard(path)
        super().__init__(self._members, links, folders)

    def _index(self) -> Iterator[tuple[str, int, Any]]:
        """Each member's name, its type as in `stat`, and what `_open` needs."""
        raise NotImplementedError

    def describe(self, path: str) -> str:
        return f"{path} in {self._place.name}"

    def stamp(self, folder: str, names: Sequence[str], started: float, statuses: Statuses | None = None) -> str:
        folder, name = posixpath.split(self._place.path)
        return self._place.tree.stamp(folder, [name], started)

    @contextmanager
    def uncounted(self) -> Iterator[None]:
        spent = self.budget.spent
        yield
        self.budget.spent = spent

    def release(self) -> None:
        self.content.release()

    def _span(self, start: int, length: int) -> Opened:
        return Opened(length, lambda at, size: self.content.read(start + at, max(min(size, length - at), 0)))


def _inside(written: str) -> str | None:
    path = resolve("", written.lstrip("/"))
    return None if leads_out(path) else path


@contextmanager
def _naming_damage(what: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise GateError(f"{what}: {error}") from error


class Compressed(Archive):
    def _index(self) -> Iterator[tuple[str, int, Any]]:
        yield posixpath.splitext(posixpath.basename(self._place.path))[0], stat.S_IFREG, self.content.size()

    def _open(self, path: str) -> Opened:
        return self._span(0, self._members[path])


class Tar(Archive):
    def _index(self) -> Iterator[tuple[str, int, Any]]:
        with _naming_damage(f"{self._place.name} is not a readable tar file"):
            for name, kind, link, span in members(self.content, self._place.name):
                if kind in (tarfile.REGTYPE, tarfile.DIRTYPE):
                    # One number takes a third of the memory of two, and an image can have a million files.
                    packed = span and span[1] * _PAST_ANY_OFFSET + span[0]
                    yield name, stat.S_IFDIR if kind == tarfile.DIRTYPE else stat.S_IFREG, packed
                elif kind == tarfile.SYMTYPE:
                    yield name, stat.S_IFLNK, os.fsencode(link)
                elif kind == tarfile.LNKTYPE and (original := self._members.get(_inside(link) or "")) is not None:
                    yield name, stat.S_IFLNK if isinstance(original, bytes) else stat.S_IFREG, original

    def _open(self, path: str) -> Opened:
        member = self._members[path]
        if member is None:
            raise GateError(f"{self.describe(path)} is stored as a sparse file, which packages do not use")
        if isinstance(member, bytes):
            return Opened.of(member)
        return self._span(member % _PAST_ANY_OFFSET, member // _PAST_ANY_OFFSET)


class Zip(Archive):
    def _index(self) -> Iterator[tuple[str, int, Any]]:
        with _naming_damage(f"{self._place.name} is not a readable zip file"):
            stream = Sampling(self.content, self._place.name, self._sampled)
            self._zip = zipfile.ZipFile(stream)
            stream.ending = b""
            # Once its own index is cut off, zipfile finds that of a zip which is stored inside it.
            start = self.content.read(0, _LONGEST_SCRIPT)
            first = start.find(b"PK\3\4") if start.startswith((b"PK", b"#!")) else -1
            if 0 <= first < min((member.header_offset for member in self._zip.infolist()), default=first + 1):
                raise ValueError("it is cut short")
        for member in self._zip.infolist():
            member.comment = b""
            kind = stat.S_IFLNK if stat.S_ISLNK(member.external_attr >> 16) else stat.S_IFREG
            yield member.filename, stat.S_IFDIR if member.filename.endswith("/") else kind, member

    def _open(self, path: str) -> Opened:
        member, what = self._members[path], f"cannot read {self.describe(path)}"
        # zipfile puts no bound on what a block of bzip2 or LZMA grows to.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise GateError(f"{self.describe(path)} is compressed in a way that packages do not use")
        if (content := self._small(member)) is not None:
            return Opened.of(content)
        kept = bytearray()

        def read_and_keep(at: int, size: int) -> bytes:
            """A library's table of contents is at its end, and going back would unpack it all again."""
            if (lacking := min(at + size, member.file_size) - len(kept)) > 0:
                kept.extend(read(len(kept), lacking))
            return bytes(memoryview(kept)[at : at + size])

        def read(at: int, size: int) -> bytes:
            with _naming_damage(what):
                if at < stream.tell():
                    stream.seek(0)
                self.budget.spend(min(at + size, member.file_size) - stream.tell())
                # One long seek would hold 16 MiB at a time.
                while stream.read(min(at - stream.tell(), limits.MEBIBYTE)):
                    pass
                return stream.read(size)

        with _naming_damage(what):
            stream = self._zip.open(member)
        is_kept = member.file_size <= _LARGEST_KEPT
        return Opened(member.file_size, read_and_keep if is_kept else read, stream.close, is_sequential=True)

    def _small(self, member: zipfile.ZipInfo) -> bytes | None:
        """A few times quicker than zipfile, which is left to read an unusual member or to say what is wrong."""
        if max(member.file_size, member.compress_size) > _SMALL_BYTES or member.flag_bits & _ENCRYPTED_OR_PATCHED:
            return None
        name = member.orig_filename.encode("utf-8", "replace")
        with suppress(*_DAMAGE, struct.error):
            stored = self.content.read(member.header_offset, member.compress_size + len(name) + _HEADER_ROOM)
            signature, name_length, extra_length = _LOCAL_HEADER.unpack_from(stored)
            if signature != b"PK\3\4" or stored[_LOCAL_HEADER.size :][:name_length] != name:
                return None
            content = stored[_LOCAL_HEADER.size + name_length + extra_length :][: member.compress_size]
            if member.compress_type == zipfile.ZIP_DEFLATED:
                content = zlib.decompressobj(-zlib.MAX_WBITS).decompress(content, member.file_size + 1)
            if len(content) == member.file_size and zlib.crc32(content) == member.CRC:
                self.budget.spend(len(content))
                return content
        return None
