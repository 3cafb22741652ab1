"""The quick reader of tar headers, with `tarfile` as its oracle."""

import io
import tarfile

import pytest

from licencegate.files.disk import DiskTree
from licencegate.files.spool import Stored
from licencegate.files.tar_headers import members

NAMES = ["first", "a/b", "é/ü", "d" * 90 + "/" + "e" * 90, "new\nline" + "/f" * 60]


@pytest.mark.parametrize("form", [tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_it_gives_what_tarfile_does(form, tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w", format=form) as archive:
        for size, name in zip((0, 1, 512, 513, 5), NAMES, strict=True):
            for kind in (tarfile.REGTYPE, tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE):
                member = tarfile.TarInfo(name)
                member.type, member.mtime, member.size = kind, 1.5, size * (kind == tarfile.REGTYPE)
                member.linkname = (name[:40] if form == tarfile.USTAR_FORMAT else name) * (kind != tarfile.REGTYPE)
                member.pax_headers = {"size": "1"} if member.size == 1 else {}
                archive.addfile(member, io.BytesIO(bytes(member.size)))
    with tarfile.open(tmp_path / "a.tar") as archive:
        expected = [(one.name, one.type, one.linkname, (one.offset_data, one.size)) for one in archive]
    assert list(members(Stored(DiskTree(str(tmp_path)).at("a.tar")), "a.tar")) == expected
