import os
import re
import shutil

import pytest

from licencegate import limits
from licencegate.cli import main
from tests.licences.texts.samples import BSD_3, MIT, full_text
from tests.review.sample import npm_lock
from tests.support.fetching import fetch, npm_project, pylock_project
from tests.support.registries.npm import NpmRegistry
from tests.support.registries.python import PythonIndex
from tests.support.repository import SITE, distribution, gate, go_app, npm_app, under, write

ELF = b"\x7fELF" + bytes(60)
HOME = "https://example.test/lib"


def notices(root, *options, status=0):
    done = gate("notices", root, "--strict", *options)
    assert done.returncode == status, done.stderr
    return done.stdout


def one_package(root, licence, files=(), **fields):
    app = npm_app({"lib": licence}) | under("node_modules/lib", dict(files))
    app["node_modules/lib/package.json"] |= fields
    return write(root, app)


def test_what_ships_is_listed_with_its_real_texts(tmp_path):
    web = npm_app({"one": "MIT", "two": "MIT", "tool": "MIT"}, dev=["tool"])
    web |= {"node_modules/one/LICENSE": MIT, "node_modules/two/LICENSE": MIT.replace("\n", "\r\n")}
    texts = {"licenses/LICENSE": BSD_3, "licenses/NOTICE": "Includes the example font."}
    api = {"requirements.txt": "lib==1.0\n", **distribution("lib", "1.0", "License: BSD", files=texts)}
    text = notices(write(tmp_path, under("web", web) | under("api", api)))
    assert text.count(MIT.strip()) == text.count(BSD_3.strip()) == 1
    assert "one 1.0.0\n  Licence: MIT\n  Copyright (c) 2024 The Example Authors\n" in text
    assert "from one 1.0.0, two 1.0.0\n" in text
    assert "Includes the example font." in text
    assert "tool 1.0.0" not in text and "standard" not in text


def test_a_text_in_one_component_serves_for_all(tmp_path):
    installed = {**npm_app({"lib": "MIT"}), "node_modules/lib/LICENSE": MIT}
    write(tmp_path, under("a", installed) | under("b", npm_lock(["lib"], {"lib": ("1.0.0", "MIT")})))
    assert MIT.strip() in notices(tmp_path)


@pytest.mark.parametrize("licence", ["ISC", "MIT", "X11", "BSD-3-Clause"])
def test_a_standard_text_is_marked_and_names_no_holder(tmp_path, licence):
    text = notices(one_package(tmp_path, licence, {"vendor/other/LICENSE": "Copyright notices apply."}))
    standard = text.partition(f"the standard text of {licence}, for lib 1.0.0")[2]
    assert "AS IS" in standard
    assert not any(words in standard for words in ("Copyright (", "ISC DISCLAIMS"))


def test_a_mention_of_the_lgpl_is_not_its_text(tmp_path):
    readme = "# lib\n\n## Licence\n\nThis library is licensed under the LGPL, version 3 or later.\n"
    text = notices(one_package(tmp_path, "LGPL-3.0-or-later", {"README.md": readme}, homepage=HOME))
    assert "4. Combined Works." in text and "6. Conveying Non-Source Forms." in text
    assert f"Source code: {HOME} (pkg:npm/lib@1.0.0)" in text


def test_shipped_code_gets_its_text_too(tmp_path):
    files = {"LICENSE": MIT, "dist/zip.js": "// SPDX-License-Identifier: Zlib\nexports.zip = 1;\n"}
    text = notices(one_package(tmp_path, "MIT", files))
    assert "Includes: Zlib" in text and "Altered source versions must be plainly marked" in text


def test_only_the_elected_licence_needs_a_text(tmp_path):
    text = notices(one_package(tmp_path, "GPL-3.0-only OR MIT", {"LICENSE": MIT}))
    assert "used under MIT" in text and "Source code" not in text and "standard" not in text


@pytest.mark.parametrize(
    ("licence", "files", "gap"),
    [
        (None, {}, "its licence is not known"),
        ("BSD", {}, "it ships no text of LicenseRef-BSD"),
        ("MPL-2.0", {"LICENSE": full_text("MPL-2.0")}, "its licence asks where its source is"),
    ],
)
def test_a_gap_is_named_and_fails_only_when_strict(tmp_path, licence, files, gap):
    assert f"- lib 1.0.0: {gap}" in notices(one_package(tmp_path, licence, files), status=1)
    done = gate("notices", tmp_path)
    assert done.returncode == 0 and "have 1 gap" in done.stderr


def test_a_lockfiles_word_and_an_unread_project_are_gaps(tmp_path):
    write(tmp_path, npm_lock(["lib"], {"lib": ("1.0.0", "MIT")}) | {"java/ivy.xml": "<project/>"})
    text = notices(tmp_path, status=1)
    assert "- lib 1.0.0: its own licence and NOTICE files are not here\n- java/ivy.xml: its dependencies" in text


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("linux/amd64", ["gnu"]),
        ("linux/amd64/musl", ["musl"]),
        ("Darwin/arm64", ["mac"]),
        ("windows/amd64", ["colours"]),
    ],
)
def test_a_platform_leaves_out_other_builds(tmp_path, platform, expected):
    builds = {"gnu": ("linux", "x64", "glibc"), "musl": ("linux", "x64", "musl"), "mac": ("darwin", "arm64", None)}
    files = npm_app(dict.fromkeys(builds, "MIT"))
    for name, fits in builds.items():
        files["package-lock.json"]["packages"][f"node_modules/{name}"] |= zip(("os", "cpu", "libc"), fits, strict=True)
    files["requirements.txt"] = 'colours==1.0.0; sys_platform == "win32" and platform_machine == "AMD64"\n'
    files |= distribution("colours", "1.0.0", "License: MIT")
    text = notices(write(tmp_path, files), "--platform", platform)
    assert [name for name in (*builds, "colours") if f"\n{name} 1.0.0\n" in text] == expected


def test_an_installed_optional_package_stays_where_the_lockfile_names_no_platforms(tmp_path):
    files = {
        "package.json": {"name": "app", "optionalDependencies": {"lib": "1.0.0", "absent": "1.0.0"}},
        "yarn.lock": '# yarn lockfile v1\n\nlib@1.0.0:\n  version "1.0.0"\n\nabsent@1.0.0:\n  version "1.0.0"\n',
        "node_modules/lib/package.json": {"name": "lib", "version": "1.0.0", "license": "MIT"},
    }
    text = notices(write(tmp_path, files), "--platform", "linux/amd64")
    assert "\nlib 1.0.0\n" in text and "absent" not in text


def test_a_misspelt_platform_is_refused(tmp_path):
    done = gate("notices", one_package(tmp_path, "MIT"), "--platform", "linux")
    assert done.returncode == 2 and "SYSTEM/MACHINE" in done.stderr


@pytest.mark.parametrize("is_installed", [True, False])
def test_a_go_program_has_the_standard_library(tmp_path, monkeypatch, is_installed):
    write(tmp_path / "go", {"LICENSE": BSD_3, **({"src/runtime/a.go": ""} if is_installed else {})})
    monkeypatch.setenv("GOROOT", str(tmp_path / "go"))
    text = notices(write(tmp_path / "app", go_app({"queue": "ISC"})))
    assert f"{', from' if is_installed else 'BSD-3-Clause, for'} Go standard library\n" in text
    assert "\n  https://example.test/queue\n" in text


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_a_bare_checkout_gives_the_same_file(tmp_path, no_tools, name):
    files = {"LICENSE": MIT, "NOTICE": "By Example Ltd.\r\n", "vendor/zip/LICENSE": BSD_3}
    headers = ["License: " + BSD_3.replace("\n", "\n        "), f"Home-page: {HOME}"]
    with NpmRegistry() as registry, PythonIndex() as index:
        npm_project(tmp_path, {"lib": registry.publish("lib", "1.0.0", files, license="MIT", homepage=HOME)})
        pylock_project(tmp_path, "pasted", index.publish("pasted", "1.0", headers), "wheel")
        fetch(tmp_path, "--texts")
    for kept in tmp_path.glob("licences.texts/*"):
        kept.write_bytes(kept.read_bytes().replace(b"\n", b"\r\n"))
    bare = notices(tmp_path, "--format", name)
    assert "By Example Ltd." in bare and "standard" not in bare
    shutil.rmtree(tmp_path / "licences.texts")
    assert "files are not here" in notices(tmp_path, "--format", name, status=1)
    manifest = {"name": "lib", "version": "1.0.0", "license": "MIT", "homepage": HOME}
    write(tmp_path, under("node_modules/lib", {**files, "package.json": manifest}))
    assert notices(write(tmp_path, distribution("pasted", "1.0", *headers)), "--format", name) == bare


def test_a_fetched_go_module_has_the_texts_of_the_folders_in_use(tmp_path, proxy):
    files = {"LICENSE": MIT, "used/a.go": "package used\n", "used/LICENSE": BSD_3}
    proxy.publish(
        "example.test/lib", "v1.0.0", files | {"idle/a.go": "package idle\n", "idle/LICENSE": full_text("ISC")}
    )
    program = 'package main\n\nimport _ "example.test/lib/used"\n'
    write(
        tmp_path, {"go.mod": "module example.test/app\n\ngo 1.24\n\nrequire example.test/lib v1.0.0\n", "a.go": program}
    )
    fetch(tmp_path, "--texts")
    text = notices(tmp_path)
    assert MIT.strip() in text and BSD_3.strip() in text and "and/or distribute this software" not in text


@pytest.mark.parametrize(("are_distinct", "status"), [(False, 0), (True, 2)])
def test_the_limit_counts_each_distinct_text_once_over_all_components(
    tmp_path, monkeypatch, capfd, are_distinct, status
):
    monkeypatch.setattr(limits, "NOTICES_BYTES", 3 * len(MIT))
    for number in range(5):
        text = MIT.replace("2024", str(2000 + number * are_distinct))
        one_package(tmp_path / f"app{number}", "MIT", {"LICENSE": text})
    assert main(["notices", str(tmp_path), "--output", os.fspath(tmp_path / "out.txt")]) == status
    assert ("distinct licence text" in capfd.readouterr().err) is are_distinct


def wheel(files):
    record = {"RECORD": "".join(f"{name},,\n" for name in files), "licenses/LICENSE": MIT}
    headers = "License-Expression: MIT", f"Home-page: {HOME}"
    return {"requirements.txt": "lib==1.0", **distribution("lib", "1.0", *headers, files=record), **under(SITE, files)}


def test_every_library_is_named_with_its_own_source(tmp_path):
    names = ("libavcodec", "libmp3lame", "libgnutls", "libiconv", "libsndfile", "libmpg123", "libsoxr")
    text = notices(write(tmp_path, wheel({f"lib.libs/{name}.so.1": ELF for name in names})))
    assert "more" not in text.partition("====")[0]
    assert re.search(r"Source code of FFmpeg: \S*ffmpeg", text) and f"Source code: {HOME}" not in text


def test_no_component_is_cut_from_a_long_list(tmp_path):
    names = ("alder", "birch", "cedar", "damson", "elder", "fir")
    parts = [{"name": name, "licenses": [{"expression": "MPL-2.0"}]} for name in names]
    files = wheel({"lib-1.0.dist-info/sboms/a.json": {"bomFormat": "CycloneDX", "components": parts}})
    assert f"MPL-2.0 ({', '.join(names)})" in notices(write(tmp_path, files))


def test_a_library_that_nothing_identifies_is_a_gap(tmp_path):
    text = notices(write(tmp_path, wheel({"lib.libs/libmystery-0123abcd.so.1": ELF})), status=1)
    assert "- lib 1.0: nothing identifies the library lib.libs/libmystery-0123abcd.so.1" in text
    policy = (
        '[[clarifications]]\npackage = "lib"\nfiles = "libmystery*"\nlicence = "Zlib"\nreason = "Its makers say so."'
    )
    assert "Includes: Zlib" in notices(write(tmp_path, {"licencegate.toml": policy}))


@pytest.mark.parametrize("target", ["../LICENSE.MIT", "../../COPYING\n", "LICENSE-MIT", "..\\legal\\terms"])
def test_a_flattened_link_is_no_text(tmp_path, target):
    text = notices(one_package(tmp_path, "MIT", {"LICENSE": target}))
    assert target.strip() not in text and "the standard text of MIT" in text


@pytest.mark.parametrize("files", [{}, {"LICENSE": "Copyright 2020 the people in the AUTHORS file.\n"}])
def test_the_holders_in_an_authors_file_are_kept(tmp_path, files):
    assert "Example Boards Ltd" in notices(one_package(tmp_path, "MIT", {"AUTHORS": "Example Boards Ltd\n", **files}))


def test_copyright_lines_come_from_headers_where_no_licence_file_has_any(tmp_path):
    files = {f"src/{n}.js": f"/* Copyright 20{10 + n} Maker {n % 7} */\nrun();\n" for n in range(14)}
    text = notices(one_package(tmp_path, "Apache-2.0", {"LICENSE": full_text("Apache-2.0"), **files}))
    assert sorted(re.findall(r"(?m)^  Copyright \d+ Maker (\d)$", text)) == list("0123456")
    assert "Maker" not in notices(one_package(tmp_path, "MIT", {"LICENSE": MIT, **files}))


def test_the_holder_of_shipped_code_is_named(tmp_path):
    banner = "run();\n" * 2000 + "/*!\n * Copyright 2019 Widget Makers\n * SPDX-License-Identifier: MPL-2.0\n */\n"
    assert "Widget Makers" in notices(one_package(tmp_path, "MIT", {"LICENSE": MIT, "a.js": banner}, homepage=HOME))


def test_a_link_brings_no_file_of_the_machine_into_the_notices(tmp_path):
    root = one_package(write(tmp_path, {"private": "Copyright 2020 Private Matters"}) / "app", "MIT")
    (root / "node_modules/lib/AUTHORS").symlink_to(tmp_path / "private")
    assert "Private" not in notices(root)


def test_fetch_keeps_the_holders_in_headers(tmp_path, registry):
    files = {f"{n}.js": f"// Copyright 2020 Maker {n}\n" for n in range(7)}
    npm_project(tmp_path, {"lib": registry.publish("lib", "1.0.0", files, license="MIT")})
    fetch(tmp_path, "--texts")
    assert notices(tmp_path).count("Copyright 2020 Maker") == 7
