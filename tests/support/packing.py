"""Small archives, as bytes."""

import io
import stat
import tarfile
import zipfile


class Link(str):
    """Among an archive's files, a symbolic link to this path."""


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, Link):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(_bytes(content))
            archive.addfile(member, io.BytesIO(_bytes(content)))
    return stream.getvalue()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFLNK if isinstance(content, Link) else stat.S_IFREG) << 16
            archive.writestr(member, _bytes(content), zipfile.ZIP_DEFLATED, 1)
    return stream.getvalue()
