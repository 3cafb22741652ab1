import io
import os
import tarfile
import tracemalloc
import zipfile

import pytest

from licencegate.files.archives import open_archive
from licencegate.files.disk import DiskTree
from tests.evidence.shipped.packages import ELF, X264, inspect_tree, inspected, notice

FILES = {"a/a.py": notice().encode(), "a.libs/libknob.so": ELF + bytes(40 << 20) + X264, "a/b.py": b""}


def opened(path):
    return open_archive(DiskTree(str(path.parent)).at(path.name)).tree


def as_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(f"top/{name}", content)
    return lambda: opened(path)


def as_tar(path, files):
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return lambda: opened(path)


@pytest.mark.parametrize("pack", [as_zip, as_tar])
def test_an_archive_gives_what_its_folder_does_in_little_memory(tmp_path, pack):
    on_disk = inspected(tmp_path / "folder", FILES)
    assert len(on_disk.bundled) == 2
    open_tree = pack(tmp_path / "archive", FILES)
    tracemalloc.start()
    try:
        tree = open_tree()
        assert inspect_tree(tree, "top", FILES) == on_disk
        assert tracemalloc.get_traced_memory()[1] < 12 << 20
    finally:
        tracemalloc.stop()
    tree.release()


@pytest.mark.parametrize("pack", [as_zip, as_tar])
def test_a_member_is_read_at_any_offset_and_never_past_its_end(tmp_path, pack):
    tree = pack(tmp_path / "archive", {"a": b"0123456789", "b": b"next"})()
    file = tree.open("top/a")
    assert [file.read(*span) for span in [(6, 2), (1, 3), (8, 9), (20, 1)]] == [b"67", b"123", b"89", b""]
    assert tree.open("top/absent") is None
    file.close()
    tree.release()


def test_a_damaged_member_is_unread_and_stops_nothing(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.py", "print(1)")
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes().replace(b"print", b"PRINT"))
    (entry,) = inspect_tree(opened(tmp_path / "a.zip"), "", ["a.py"]).bundled
    assert (entry.licence, entry.source) == ("LicenseRef-Unread", "pkg/a.py") and "Bad CRC" in entry.note


def test_a_listed_file_that_is_absent_or_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.py")
    assert inspect_tree(DiskTree(str(tmp_path)), "", ["a.py", "b.py"]).bundled == ()
