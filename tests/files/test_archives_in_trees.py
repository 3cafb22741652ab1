import bz2
import gzip
import lzma
import os
import subprocess
import sys
from contextlib import closing

import brotli
import pytest

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.archives import open_archive
from licencegate.files.disk import DiskTree
from licencegate.files.git import Git, GitTree
from tests.support.packing import Link, tarred, zipped

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PACKERS = {"gz": gzip.compress, "xz": lzma.compress, "bz2": bz2.compress, "zst": zstd.compress, "br": brotli.compress}


def opened(folder, name, content):
    (folder / name).write_bytes(content)
    return open_archive(DiskTree(str(folder)).at(name))


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_compressed_file_holds_its_content_or_its_tar(tmp_path, suffix):
    content = os.urandom(1000) * 3000
    assert (opened(tmp_path, f"a.js.{suffix}", PACKERS[suffix](content)) / "a.js").read() == content
    top = opened(tmp_path, f"a.tar.{suffix}", PACKERS[suffix](tarred({"x/y": content, "z": b"last"})))
    top.tree.release()
    assert ((top / "z").read(), (top / "x/y").read()) == (b"last", content)


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_compressed_file_that_is_cut_short_is_an_error(tmp_path, suffix):
    with pytest.raises(GateError, match=r"is (cut short|damaged)"):
        opened(tmp_path, f"a.{suffix}", PACKERS[suffix](os.urandom(9000))[:-100])


@pytest.mark.parametrize("suffix", ["gz", "xz", "bz2", "zst"])
def test_a_second_stream_is_not_lost(tmp_path, suffix):
    top = opened(tmp_path, f"a.{suffix}", PACKERS[suffix](b"one ") + PACKERS[suffix](b"two") + bytes(20))
    assert (top / "a").read() == b"one two"


def test_archives_nest_and_a_place_names_each(tmp_path):
    wheel = zipped({"lib/a.jar": zipped({"b.txt": b"deep"})})
    top = opened(tmp_path, "a.tgz", gzip.compress(tarred({"a.whl": wheel})))
    place = open_archive(open_archive(top / "a.whl") / "lib/a.jar") / "b.txt"
    assert (place.name, place.read()) == ("a.tgz!/a.whl!/lib/a.jar!/b.txt", b"deep")


def test_nested_archives_share_one_budget_of_depth_and_bytes(tmp_path, monkeypatch):
    content = b""
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        content = zipped({"a.zip": content})
    top = opened(tmp_path, "a.zip", content)
    with pytest.raises(GateError, match="lies inside more than"):
        for _ in range(limits.ARCHIVE_DEPTH):
            top = open_archive(top / "a.zip")
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 3 << 20)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 0)
    top = opened(tmp_path, "b.zip", zipped(dict.fromkeys(["1.gz", "2.gz"], gzip.compress(bytes(2 << 20)))))
    open_archive(top / "1.gz")
    with pytest.raises(GateError, match=r"what b\.zip unpacks to"):
        open_archive(top / "2.gz")


@pytest.mark.parametrize("pack", [tarred, zipped])
def test_links_work_and_stay_inside(tmp_path, pack):
    (tmp_path / "secret").write_text("outside")
    links = {"d/near": "a", "top": "/d/a", "folder": "d", "up": "../secret", "loop": "loop"}
    top = opened(tmp_path, "a", pack({"d/a": b"a", **{name: Link(target) for name, target in links.items()}}))
    assert [(top / path).read() for path in ("d/near", "top", "folder/near")] == [b"a"] * 3
    assert top.listing().folders == ["d", "folder"] and (top / "folder").listing().files == ["a", "near"]
    for path in ("up", "loop"):
        with pytest.raises(GateError, match="is a link to a file that is not there"):
            (top / path).read()


def test_a_hard_link_has_its_original_s_content(tmp_path):
    (tmp_path / "a").write_text("same")
    os.link(tmp_path / "a", tmp_path / "b")
    subprocess.run(["tar", "-cf", "x.tar", "a", "b"], cwd=tmp_path, check=True)
    assert (open_archive(DiskTree(str(tmp_path)).at("x.tar")) / "b").read() == b"same"


def test_a_damaged_header_does_not_pass_for_the_end(tmp_path):
    content = bytearray(tarred({"a": b"1", "b": b"2"}))
    content[1024] ^= 1
    with pytest.raises(GateError, match="is not a readable tar file"):
        opened(tmp_path, "a.tar", content)


def test_an_archive_and_a_link_in_a_commit(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.jar").write_bytes(zipped({"b.txt": b"kept"}))
    (tmp_path / "linked").symlink_to("lib")
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.test commit -qm a"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    (tmp_path / "lib/a.jar").unlink()
    with closing(GitTree(Git(str(tmp_path), os.environ), "HEAD")) as tree:
        assert (open_archive(tree.at("linked/a.jar")) / "b.txt").read() == b"kept"
