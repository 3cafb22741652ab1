import pytest

from licencegate.evidence.shipped import libraries


@pytest.mark.parametrize(
    ("name", "licence"),
    [
        ("libpaper.so.1.1.2", "GPL-2.0-only"),
        ("libpaper.so", "GPL-2.0-only"),
        ("libpaper-12345678.so.2", "MIT"),
        ("libpaper.2.dylib", "MIT"),
        ("libzmq-0a1b2c3d.so.5.2.4", "LGPL-3.0-or-later WITH Independent-modules-exception"),
        ("libzmq-0a1b2c3d.so.5.2.5", "MPL-2.0"),
        ("libxmp.so.4.6.0", "LGPL-2.1-or-later"),
        ("libxmp.so.4.6.1", "MIT"),
        ("libdb-5.3.so", "Sleepycat"),
        ("libdb-6.2.so", "AGPL-3.0-only"),
        ("libQt6Core.so.6", "LGPL-3.0-only OR GPL-2.0-only"),
        ("Qt6Quick3DUtils.dll", "GPL-3.0-only"),
        ("libmpv.so.2", "GPL-2.0-or-later"),
        ("libaribb24.so.0", "GPL-3.0-only"),
        ("libjack.so.0", "LGPL-2.1-or-later"),
        ("libjackserver.so.0", "GPL-2.0-or-later"),
        ("liblcms2-0a1b2c3d.so.2", "MIT"),
        ("liblcms2_fast_float-0a1b2c3d.so.1", "GPL-3.0-or-later"),
        ("libicuuc.so.72", "Unicode-3.0"),
    ],
)
def test_a_files_name_settles_the_module_and_the_version(name, licence):
    table = libraries.native()
    assert [row.licence for row in table.identify({b"other"}, table.named(name))] == [licence]


@pytest.mark.parametrize(
    ("name", "string", "licence"),
    [
        ("libsamplerate.so.0", b"libsamplerate-0.1.8 (c)", "GPL-2.0-or-later"),
        ("libzmq.5.dylib", b"_num_prefixes.get () > 0", "MPL-2.0"),
        ("libmpv.so.2", b"-Dgpl=false", "LGPL-2.1-or-later"),
    ],
)
def test_a_string_settles_what_the_name_does_not(name, string, licence):
    table = libraries.native()
    (row,) = table.identify({string}, table.named(name))
    assert (row.licence, row.address) == (licence, table.named(name).address)


@pytest.mark.parametrize(
    ("name", "is_system"),
    [
        ("libgfortran-0a1b2c3d.so.5.0.0", True),
        ("libquadmath.so.0", True),
        ("libnvjpeg.0a1b2c3d.so.13", True),
        ("libmkl_rt.so.2", True),
        ("msvcp140.dll", True),
        ("libgeos.so.3", False),
        ("libdb2.so.1", False),
    ],
)
def test_the_runtimes_of_compilers_and_hardware_are_system_libraries(name, is_system):
    assert libraries.native().named(name).system is is_system


def test_a_header_of_the_cuda_toolkit_is_known_by_its_notice():
    notice = b"/* Licensed Deliverables contained herein come under a form of NVIDIA software license. */"
    assert libraries.of_header(notice).name == "CUDA Toolkit"
    assert libraries.of_header(b"/* Copyright NVIDIA Corporation. For research only. */") is None
