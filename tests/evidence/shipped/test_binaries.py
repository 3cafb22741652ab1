import base64
import bz2
import gzip
import lzma
import random
import subprocess
import zlib

import pytest

from licencegate.evidence.shipped import bounds, libraries
from licencegate.evidence.shipped.search import OVERLAP
from licencegate.licences.expression import parse
from licencegate.licences.names import normalise
from tests.evidence.shipped.packages import ELF, LAME, WASM, X264, found, inspected, licences, unread
from tests.support.registries.archives import zip_of
from tests.support.tools import need


@pytest.mark.parametrize(
    ("name", "library"),
    [
        ("libx264-0a1b2c3d.so.164", "x264"),
        ("libgeos-knob-0a1b2c3d.so.3.11", "GEOS"),
        ("libgio-2-0a1b2c3d.0.so.0.5600.4", "GLib"),
        ("libavcodec.61.19.100.dylib", "FFmpeg"),
        ("avcodec-61-0123456789abcdef0123456789abcdef.dll", "FFmpeg"),
        ("libfftw3f_omp-0a1b2c3d.so.3", "FFTW"),
        ("libsndfile_x86_64.so", "libsndfile"),
        ("libmupdf_linux_amd64.a", "MuPDF"),
        ("ffmpeg-linux-x86_64-v7.0.2", "FFmpeg"),
        ("libcudart.0a1b2c3d.so.13", "CUDA Toolkit"),
        ("libdb2.so.1", "Db2 client"),
        ("7za.exe", "7-Zip"),
        ("libssh2-0a1b2c3d.so.1", "libssh2"),
        ("zbar.wasm", "ZBar"),
        ("bash.wasm", None),
        ("git-lfs", None),
        ("readline.cpython-312-x86_64-linux-gnu.so", None),
        ("libgmp.abi3.so", None),
        ("libmadness.so", None),
    ],
)
def test_a_library_is_known_by_its_files_name(name, library):
    row = libraries.native().named(name)
    assert (row and row.name) == library


@pytest.mark.parametrize("table", [libraries.native(), libraries.scripts()], ids=["native", "scripts"])
def test_the_tables_are_well_formed(table):
    names = [name for row in table.rows for name in row.file_names]
    assert len(names) == len(set(names))
    strings = set(table.strings)
    assert [(one, other) for one in strings for other in strings if one != other and one in other] == []
    assert max(map(len, strings)) < OVERLAP
    for row in table.rows:
        assert normalise(row.licence) == parse(row.licence)
        assert row.record
        assert row.address.startswith("http")
        assert row.file_names or row.signs or row.since


@pytest.mark.parametrize(
    ("flags", "licence"),
    [
        (b"--enable-shared", "LGPL-2.1-or-later"),
        (b"--enable-gpl", "GPL-2.0-or-later"),
        (b"--enable-version3 --enable-gpl", "GPL-3.0-or-later"),
        (b"--enable-gpl --enable-nonfree", "GPL-2.0-or-later AND LicenseRef-Proprietary"),
    ],
)
def test_ffmpegs_configure_line_settles_its_licence(tmp_path, flags, licence):
    assert found(tmp_path, {"libavutil.so.59": ELF + flags}) == [("library", licence, "FFmpeg")]


def test_a_flag_alone_is_not_ffmpeg(tmp_path):
    assert found(tmp_path, {"a.so": ELF + b"--enable-gpl"}) == []


PROGRAM = WASM + X264 + random.Random(1).randbytes(300)


def as_yenc(data):
    shifted = ((byte + 42) % 256 for byte in data)
    text = "".join(f"={chr(byte + 64)}" if byte in b"\0\r=`" else chr(byte) for byte in shifted)
    return f"String.raw`dynEncode012a00000000{text}`".encode()


def encoded(data):
    return base64.b64encode(data + bytes(60)).decode()


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("bin/encode", ELF + X264, "library"),
        ("a.node", ELF + bytes(bounds.PIECE_BYTES - 90) + X264, "library"),
        ("a.wasm", WASM + X264, "code"),
        ("a.wasm.gz", gzip.compress(WASM + bytes(3 << 20) + X264), "code"),
        ("encode.xz", lzma.compress(ELF + bytes(3 << 20) + X264), "library"),
        ("encode.bz2", bz2.compress(ELF + X264), "library"),
        ("a.js", f'load("{encoded(WASM + X264)}")', "code"),
        ("a.js", f'HEAPU8.set(decode("{encoded(X264)}"))', "code"),
        ("a.js", f'HEAPU8.set(inflate("{encoded(gzip.compress(X264))}"))', "code"),
        ("a.js", f'"use asm";allocate([{",".join(map(str, X264))}])', "code"),
        ("bin/encode.x86_64", ELF + X264, "library"),
        ("a.wasm", gzip.compress(WASM + X264), "code"),
        ("a.wasmz", gzip.compress(WASM + X264), "code"),
        ("a.js", f"load(`{encoded(gzip.compress(PROGRAM))}`)", "code"),
        ("a.js", f'WebAssembly.compile(inflate("{encoded(zlib.compress(PROGRAM))}"))', "code"),
        ("a.js", as_yenc(PROGRAM), "code"),
        ("a.js", as_yenc(zlib.compress(PROGRAM, wbits=-zlib.MAX_WBITS)), "code"),
        ("cygx264-164.dll", b"MZ", "library"),
    ],
    ids=range(18),
)
def test_a_library_is_known_by_its_strings_in_any_wrapping(tmp_path, name, content, kind):
    assert found(tmp_path, {name: content}) == [(kind, "GPL-2.0-or-later", "x264")]


@pytest.mark.parametrize("name", ["a.js", "notes", "table.bin", "ffmpeg"])
def test_the_same_string_in_text_or_data_is_nothing(tmp_path, name):
    assert found(tmp_path, {name: X264}) == []


def test_a_real_library_counts_for_its_strings_and_not_for_its_imports(tmp_path):
    (tmp_path / "a.c").write_text(
        'const char *text = "LAME %s version %s (%s)";\nvoid _solidity_compile(void), _solidity_license(void);\n'
        "void a() { _solidity_compile(); _solidity_license(); }"
    )
    built = subprocess.run([need("cc"), "-shared", "-fPIC", "a.c", "-o", "built"], cwd=tmp_path, check=False)
    if built.returncode:
        pytest.skip("this linker refuses an undefined symbol")
    assert licences(tmp_path, {"a.so": (tmp_path / "built").read_bytes()}) == ["LGPL-2.0-or-later"]


def test_an_unknown_program_is_taken_at_its_word_unless_it_holds_licences_as_data(tmp_path):
    program = ELF + b"knob 1.0\nLicense GPLv3+: GNU GPL version 3 or later\0"
    assert found(tmp_path, {"knob": program}) == [("library", "GPL-3.0-or-later", None)]
    assert found(tmp_path, {"knob": program + b"Everyone is permitted to copy and distribute verbatim copies"}) == []


def test_a_choice_in_the_packages_licence_does_not_cover_a_library(tmp_path):
    assert licences(tmp_path, {"a.so": ELF + X264}, own="MIT OR GPL-2.0-only") == ["GPL-2.0-or-later"]
    assert licences(tmp_path, {"a.so": ELF + X264}, own="MIT AND GPL-2.0-only") == []


def test_only_a_grafted_library_is_called_unidentified(tmp_path):
    files = {"a.libs/libknob-0a1b2c3d.so": ELF, "a/.dylibs/libknob.dylib": ELF, "a.libs/libz.so.1": ELF, "a/_a.so": ELF}
    assert inspected(tmp_path, files).unidentified == ("pkg/a.libs/libknob-0a1b2c3d.so", "pkg/a/.dylibs/libknob.dylib")


def test_a_bomb_is_cut_short_and_what_came_before_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(bounds, "BINARY_BYTES", 4 << 20)
    result = inspected(tmp_path, {"a.wasm.gz": gzip.compress(WASM + LAME + bytes(9 << 20) + X264)})
    assert [entry.component or entry.licence for entry in result.bundled] == ["LAME", "LicenseRef-Unread"]


@pytest.mark.parametrize("content", [gzip.compress(WASM)[:10] + b"\xff" * 40, b"\x8b\x01 not a known packing"])
def test_packed_wasm_that_cannot_be_unpacked_is_named(tmp_path, content):
    assert unread(tmp_path, {"a.wasm.gz": content}) == ["pkg/a.wasm.gz"]


@pytest.mark.parametrize("head", [b"\x7fELF\2\1", b"MZ", b"\xcf\xfa\xed\xfe"])
@pytest.mark.parametrize("filler", [b"\0", b"\1", b"\xff"])
def test_a_damaged_header_hides_nothing(tmp_path, head, filler):
    assert licences(tmp_path, {"a.dll": head + filler * 600 + X264}) == ["GPL-2.0-or-later"]


@pytest.mark.parametrize("packed", [gzip.compress(PROGRAM[8:]), b"x\x9c" + b"\xff" * 300], ids=["data", "damaged"])
def test_a_packed_string_that_is_no_program_is_nothing(tmp_path, packed):
    result = inspected(tmp_path, {"a.js": f'WebAssembly.compile(a, "{encoded(packed)}")'})
    assert result.bundled == ()


def test_a_cross_compiled_ffmpeg_is_known_by_its_configure_line_alone(tmp_path):
    assert licences(tmp_path, {"a.wasm": WASM + b"--target-os=none --enable-gpl"}) == ["GPL-2.0-or-later"]
    assert licences(tmp_path, {"a.wasm": WASM + b"Needs a build with --enable-gpl"}) == []


def test_a_program_packed_with_upx_is_reported_as_not_read(tmp_path):
    assert unread(tmp_path, {"a.exe": b"MZ" + bytes(980) + b"UPX!"}) == ["pkg/a.exe"]


def test_the_stamp_that_an_encoder_leaves_in_a_video_is_not_the_encoder(tmp_path):
    video = b"x264 - core 164 - H.264/MPEG-4 AVC codec - http://example.test/x264.html - options:"
    assert found(tmp_path, {"a.js": f'HEAPU8; play("data:video/mp4;base64,{encoded(video)}")'}) == []


def test_a_jar_is_known_by_its_classes_or_else_counted(tmp_path):
    files = {"all.jar": zip_of({"weka/core/Instances.class": "x"}), "own.jar": zip_of({"knob/Main.class": "x"})}
    assert found(tmp_path, files) == [("library", "GPL-3.0-only", "Weka")]
    assert inspected(tmp_path, files).unidentified == ("pkg/own.jar",)


@pytest.mark.parametrize("name", ["bin/browser.br", "libraries.tar.br"])
def test_a_program_in_damaged_brotli_is_reported_as_not_read(tmp_path, name):
    assert unread(tmp_path, {name: b"\x8b\x01 packed"}) == [f"pkg/{name}"]


def test_a_caller_of_the_solidity_compiler_is_not_the_compiler(tmp_path):
    assert found(tmp_path, {"a.so": ELF + b"\0test_solidity_compiler\0"}) == []
