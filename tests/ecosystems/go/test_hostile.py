"""Files made to exhaust the gate are refused by a limit."""

import io
import os
import tarfile
import zipfile

import pytest

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.archives import open_archive
from licencegate.files.disk import DiskTree
from tests.ecosystems.go.modules import cached, found, go_mod
from tests.support.conformance.go import source
from tests.support.repository import write

MEBIBYTE = limits.MEBIBYTE
ZIP = "cache/download/example.test/lib/@v/v1.0.0.zip"
MANY = range(20_001)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (lambda: {"go.mod": go_mod(more="a " * MEBIBYTE)}, "go.mod is larger than"),
        (lambda: {"go.mod": go_mod(*map(str, MANY))}, "20,000 modules"),
        (
            lambda: {"go.mod": go_mod(go="1.16"), "go.sum": "".join(f"m{n} v1.0.0 h1:\n" for n in MANY)},
            "20,000 modules",
        ),
        (lambda: {"main.go": source("main", *map(str, MANY))}, "20,000 imports"),
        (lambda: {"main.go": "package a\n" + "".join(f'import "{n}"\n' for n in range(200_002))}, "200,000 imported"),
        (lambda: {f"{n}.go": "package a\n" + f'import "{n}"\n' * 250_000 for n in range(2)}, "the list of imports"),
        (lambda: {"vendor/modules.txt": "# a v1.0.0\n" + "a/" * 200}, "more, or deeper, packages"),
        (lambda: {"main.go": "/" + "*" * 5 * MEBIBYTE}, "before the first declaration in main.go"),
    ],
)
def test_a_hostile_repository(files, message, app, cache):
    with pytest.raises(GateError, match=message):
        found(write(app, {"go.mod": go_mod(), **files()}))


def packed(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members:
            archive.writestr(f"example.test/lib@v1.0.0/{name}", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: packed((f"{n}.go", bytes(3 * MEBIBYTE)) for n in range(90)), "unpacks to is larger than"),
        (lambda: packed([("lib.go", "package lib")], zipfile.ZIP_BZIP2), "compressed in a way"),
        (lambda: packed((f"{n:060000}", "") for n in range(600)), "the index of .* is larger than"),
        (lambda: packed([("a/" * 200 + "x.go", "")]), "folders deep"),
        (lambda: packed([("lib.go", "package lib")])[:-30], "not a readable zip file"),
    ],
)
def test_a_hostile_zip(content, message, app, cache):
    write(cache, {ZIP: content()})
    with pytest.raises(GateError, match=message):
        found(write(app, {"go.mod": go_mod("lib"), "main.go": source("main", "lib")}))


def test_empty_members_use_up_the_allowance_too(app, cache, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", MEBIBYTE)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 0)
    write(cache, {ZIP: packed((f"{n}.go", "") for n in range(300))})
    with pytest.raises(GateError, match="unpacks to is larger than"):
        found(write(app, {"go.mod": go_mod("lib"), "main.go": source("main", "lib")}))


def test_a_tar_header_is_not_read_whole(tmp_path):
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a" * 2 * MEBIBYTE))
    with pytest.raises(GateError, match="a header in its tarball is larger than"):
        open_archive(DiskTree(str(tmp_path)).at("a.tgz", "its tarball"))


def test_a_path_cannot_lead_to_another_modules_files(app, cache):
    write(cache, cached("example.test/good"))
    mod = go_mod("lib", more="replace example.test/lib => example.test/x/../good v1.0.0")
    assert found(write(app, {"go.mod": mod, "main.go": source("main", "lib")}), "verdict") == {"x/../good": "missing"}


def test_a_pipe_named_like_source_is_refused(app, cache):
    os.mkfifo(write(app, {"go.mod": go_mod()}) / "main.go")
    with pytest.raises(GateError, match="is a pipe or a device"):
        found(app)
