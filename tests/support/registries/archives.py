"""Builds archives in memory. The same files give the same bytes, so checksums in stored lockfiles stay true."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Mapping
from typing import NamedTuple


class Published(NamedTuple):
    path: str  # on the registry: what `fail_next` and `times_asked` take
    url: str
    checksum: str  # as the ecosystem's lockfiles write it
    content: bytes


def zip_of(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return buffer.getvalue()


def tarball_of(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return gzip.compress(buffer.getvalue(), mtime=0)
