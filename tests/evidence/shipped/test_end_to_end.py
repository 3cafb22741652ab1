"""Shipped code through `check`, `fetch` and the cache."""

import gzip
import os
import re
import shutil
import tempfile

import pytest

from licencegate import GateError, audit, limits, scan
from licencegate.evidence.shipped import inspection
from tests.ecosystems.go.modules import cached, go_mod
from tests.evidence.shipped.packages import ELF, X264, notice
from tests.licences.texts.samples import MIT, full_text
from tests.support.conformance.go import source
from tests.support.fetching import fetch, npm_project, pylock_project
from tests.support.images import archive, debian, node_package, saved, wheel
from tests.support.packing import Link, tarred, zipped
from tests.support.repository import SITE, distribution, gate, go_app, npm_app, packages, under, write

GPL = notice(mark="// ")
LGPL = notice("Lesser General", "// ")
EXCEPTION = '[[exceptions]]\npackage = "a"\nlicence = "GPL"\nreason = "Never distributed."\n'


def app(root, files, policy=""):
    return write(root, {**npm_app({"a": "MIT"}), **under("node_modules/a", files), "licencegate.toml": policy})


def outcome(root, name="a"):
    """The verdict, and each finding without the folder, which differs between a copy and a record."""
    package = packages(root)[name]
    found = [(b.kind, b.licence, b.component, re.split("[/ ]", b.source)[-1], b.line, b.files) for b in package.bundled]
    return package.verdict, found


def test_a_failure_names_the_file_and_the_line(tmp_path):
    done = gate("check", app(tmp_path, {"dist/a.js": "a()\n" * 100 + GPL}))
    assert done.returncode == 1
    assert "node_modules/a/dist/a.js:103" in done.stdout


@pytest.mark.parametrize(
    ("header", "policy", "verdict", "effect"),
    [
        (GPL, "", "denied", "judged"),
        (GPL, 'bundled = "warn"', "allowed", "warns"),
        (GPL, 'bundled = "ignore"', "allowed", "listed"),
        (LGPL, "", "denied", "judged"),
        (LGPL, 'bundled = "strong"', "allowed", "warns"),
        ("// SPDX-License-Identifier: EPL-2.0", "", "allowed", "warns"),
        ("// SPDX-License-Identifier: EPL-2.0", 'also-deny = ["EPL-2.0"]', "denied", "judged"),
        ("// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0", "", "allowed", "warns"),
        (LGPL, 'bundled = "fail"', "denied", "judged"),
        ("// Licensed under the GPL v3 or a commercial license.", "", "unlisted", "judged"),
        ("// This code is for non-commercial use only.", "", "unknown", "judged"),
        ("// SPDX-License-Identifier: Apache-2.0", 'bundled = "fail"', "allowed", "listed"),
    ],
)
def test_the_policy_decides_what_a_finding_does(tmp_path, header, policy, verdict, effect):
    package = packages(app(tmp_path, {"a.js": header}, policy))["a"]
    assert (package.verdict, [found.effect for found in package.bundled]) == (verdict, [effect])


def test_closed_terms_are_not_offered_for_the_allow_list(tmp_path):
    done = gate("check", app(tmp_path, {"a.js": "// Licensed under the AGPL v3 or a commercial license."}))
    assert "record an exception" in done.stdout and "also-allow" not in done.stdout


def test_a_warning_of_paperwork_leads_with_the_licence(tmp_path):
    warnings = audit(app(tmp_path, {"knob/COPYING": full_text("GPL-3.0")})).warnings
    assert [warning.partition(" of ")[0] for warning in warnings] == ["GPL-3.0-only is in the data, docs or paperwork"]


def test_an_exception_covers_only_its_licence(tmp_path):
    assert outcome(app(tmp_path, {"a.js": GPL}, EXCEPTION))[0] == "excepted"
    assert outcome(app(tmp_path, {"b.js": notice("Affero General", "// ")}, EXCEPTION))[0] == "denied"


def test_a_clarification_corrects_its_files_and_hides_no_others(tmp_path):
    policy = '[[clarifications]]\npackage = "a"\nfiles = "knob/**"\nlicence = "MIT"\nreason = "Relicensed."\n'
    assert outcome(app(tmp_path, {"knob/a.js": GPL}, policy))[0] == "allowed"
    assert outcome(app(tmp_path, {"other/a.js": GPL}, policy))[0] == "denied"


def installed(files):
    record = "".join(f"{path},,\n" for path in files)
    info = distribution("a", "1.0", "License-Expression: MIT", files={"RECORD": record})
    return {"requirements.txt": "a==1.0\n", ".venv/pyvenv.cfg": "version = 3.11.7\n", **info, **under(SITE, files)}


@pytest.mark.parametrize("kind", ["wheel", "sdist"])
def test_a_fetched_distribution_is_judged_as_an_installed_one(tmp_path, index, kind):
    files = {"a/b.py": notice("Lesser General"), "a/tests/c.py": notice(), "a/_d.so": (ELF + X264).decode()}
    publish = index.publish if kind == "wheel" else index.publish_sdist
    bare = pylock_project(tmp_path / "bare", "a", publish("a", "1.0", ["License-Expression: MIT"], files), kind)
    fetch(bare)
    verdict, found = outcome(write(tmp_path / "installed", installed(files)))
    assert (verdict, len(found)) == ("denied", 3)
    assert outcome(bare) == (verdict, found)


def test_a_fetched_tarball_is_judged_as_an_installed_one(tmp_path, registry):
    files = {"a.js": GPL, "b.js": GPL, "test/c.js": LGPL, "knob/COPYING": full_text("AGPL-3.0"), "knob/d.c": ""}
    bare = npm_project(tmp_path / "bare", {"a": registry.publish("a", "1.0.0", files, license="MIT")})
    fetch(bare)
    verdict, found = outcome(app(tmp_path / "installed", files))
    assert (verdict, len(found)) == ("denied", 3)
    assert outcome(bare) == (verdict, found)


def test_a_record_keeps_the_unexplained_words_of_a_vendored_licence(tmp_path, registry):
    rider = "Whoever sails with this on board owes the author a postcard."
    files = {"index.js": "require('./knob')", "knob/index.js": "", "knob/LICENSE": f"{MIT}\n{rider}\n"}
    bare = npm_project(tmp_path / "bare", {"a": registry.publish("a", "1.0.0", files, license="MIT")})
    fetch(bare)
    assert [passage.text for passage in packages(bare)["a"].unexplained] == [rider]


@pytest.mark.parametrize(("imported", "verdict"), [("a", "allowed"), ("a/codec", "denied")])
def test_a_fetched_module_is_judged_as_a_cached_one(tmp_path, proxy, imported, verdict):
    files = {
        "LICENSE": MIT,
        "lib.go": source("lib"),
        "codec/a.go": 'package codec\n\n// #include "../c/x.c"\nimport "C"\n',
        "c/x.c": LGPL,
    }
    checksum = proxy.publish("example.test/a", "v1.0.0", files).checksum
    program = {
        "go.mod": go_mod("a"),
        "go.sum": f"example.test/a v1.0.0 {checksum}\n",
        "main.go": source("main", imported),
    }
    fetch(bare := write(tmp_path / "bare", program))
    fetched = outcome(bare, "example.test/a")
    write(os.environ["GOMODCACHE"], cached("example.test/a", files))
    assert fetched == outcome(write(tmp_path / "cached", program), "example.test/a")
    assert fetched[0] == verdict


@pytest.fixture
def warm(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    # A remembered report would hide what the cache of inspections does.
    monkeypatch.setattr(scan, "remembered", lambda folder, question, host, afresh, options: afresh(host))
    root = app(tmp_path / "app", {"a.js": " " * len(GPL), "test/b.js": LGPL})
    if (root / "package.json").stat().st_ctime_ns % 10**9 == 0:
        pytest.skip("this file system's times are too coarse for a fresh file to be cached")
    assert outcome(root)[0] == "allowed"
    return root


def test_a_warm_scan_inspects_nothing_and_reports_the_same(warm, monkeypatch):
    before = audit(warm)
    monkeypatch.delattr(inspection, "inspect")
    assert audit(warm) == before


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(warm):
    file = warm / "node_modules/a/a.js"
    before = file.stat()
    file.write_bytes(GPL.encode())
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert outcome(warm)[0] == "denied"


def test_a_new_file_is_noticed(warm):
    assert outcome(write(warm, {"node_modules/a/deep/c.js": GPL}))[0] == "denied"


def reinstall(root):
    """Every file is then a new one."""
    shutil.move(root / "node_modules", root.parent / "old")
    shutil.copytree(root.parent / "old", root / "node_modules")
    shutil.rmtree(root.parent / "old")


PADDING = b" " * 200_000
PLANTED = {
    "a small file": ("b.js", b" " * len(GPL), GPL.encode()),
    "the end of a large file": ("b.js", PADDING + b" " * len(GPL), PADDING + GPL.encode()),
    "what is added to a large file": ("b.js", PADDING, PADDING + GPL.encode()),
    "a file that grows large": ("b.js", b"", PADDING + GPL.encode()),
    "a compressed file": ("b.js.gz", *(gzip.compress(text.encode(), 0) for text in (" " * len(GPL), GPL))),
    "a reference to a file that was not in use": ("a.js", b"require('./lost/b')", b"require('./test/b')"),
}


@pytest.mark.parametrize(("file", "before", "after"), PLANTED.values(), ids=PLANTED)
def test_an_inspection_holds_for_a_fresh_install_of_the_same_bytes_only(warm, monkeypatch, file, before, after):
    (warm / "node_modules/a" / file).write_bytes(before)
    report = audit(warm)
    assert report.passed
    reinstall(warm)
    with monkeypatch.context() as patch:
        patch.delattr(inspection, "inspect")
        assert audit(warm) == report
    (warm / "node_modules/a" / file).write_bytes(after)
    reinstall(warm)
    assert outcome(warm)[0] == "denied"


def same_as_with_no_cache(root):
    report = audit(root)
    assert report == audit(root, cache=False)
    return report.passed


def test_a_compressed_entry_point_is_read_with_any_cache(warm):
    manifest = {"name": "a", "version": "1.0.0", "license": "MIT", "main": "lib/a.dat"}
    files = {"package.json": manifest, "lib/a.dat.gz": gzip.compress(GPL.encode())}
    assert not same_as_with_no_cache(write(warm, under("node_modules/a", files)))


def test_an_inspection_does_not_hold_for_a_distribution_of_another_name(warm):
    root = warm.parent / "python"
    files = wheel("a", "MIT", {"examples/a.py": GPL.replace("//", "#")}, SITE) | {".venv/pyvenv.cfg": ""}
    assert same_as_with_no_cache(write(root, files))
    metadata = f"{SITE}/a-1.0.dist-info/METADATA"
    assert not same_as_with_no_cache(write(root, {metadata: files[metadata].replace("Name: a", "Name: examples")}))


def test_an_inspection_does_not_hold_for_another_ecosystem(warm):
    def crate(name, more=""):
        return f'[package]\nname = "{name}"\nversion = "1.0.0"\nlicense = "ISC"\n{more}'

    root, locked = warm.parent / "rust", '[[package]]\nname = "{}"\nversion = "1.0.0"\n'.format
    copied = {"Cargo.toml": crate("b"), "LICENSE": full_text("ISC"), "src/lib.rs": "", "c/a.c": GPL}
    write(root, {"Cargo.toml": crate("app"), "Cargo.lock": locked("app")} | under("vendor/b", copied))
    assert not same_as_with_no_cache(root)
    patched = crate("app", '[dependencies]\nb = "1"\n[patch.crates-io]\nb = {path = "vendor/b"}\n')
    lock = f'{locked("app")}dependencies = ["b"]\n{locked("b")}'
    assert same_as_with_no_cache(write(root, {"Cargo.toml": patched, "Cargo.lock": lock}))


def test_two_images_share_nothing_when_their_links_differ(warm):
    base = debian() | {"x/a.txt": GPL} | node_package("app/node_modules/a", "MIT") | {"app/node_modules/a/b.js": ""}
    for passes, targets in ((True, ("/none", "/x/a.txt")), (False, ("/x/a.txt", "/none"))):
        links = dict(zip(("lib/a.js", "test/a.js"), map(Link, targets), strict=True))
        assert same_as_with_no_cache(archive(warm, saved(base, under("app/node_modules/a", links)))) == passes


def test_checking_the_cache_spends_nothing_of_an_archives_budget(warm, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 3 << 20)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 0)
    for last in "12":
        files = {"META-INF/MANIFEST.MF": "Bundle-License: MIT\n", "a/A.class": "", "a.js": " " * (2 << 20) + last}
        assert same_as_with_no_cache(archive(warm, saved(debian(), {"app/lib/a-1.0.jar": zipped(files)})))


def test_a_full_temporary_folder_is_not_the_packages_fault(warm, monkeypatch):
    write(warm, {"node_modules/a/b.tgz": gzip.compress(tarred({"b.js": ""}))})
    with monkeypatch.context() as patch, pytest.raises(GateError, match="TMPDIR"):
        patch.setattr(tempfile, "tempdir", str(warm / "nowhere"))
        audit(warm)
    assert same_as_with_no_cache(warm)


def test_a_file_that_could_not_be_read_is_tried_again(warm):
    (link := warm / "node_modules/a/b.zip").symlink_to("gone")
    assert outcome(warm)[0] == "unknown"
    link.unlink()
    link.write_bytes(b"")
    assert outcome(warm)[0] == "allowed"


def test_what_a_package_bundles_is_read_only_if_it_is_judged(tmp_path):
    root = app(tmp_path, {"lib/a.js": "", "lib/COPYING": full_text("GPL-3.0")})
    assert outcome(write(root, {"licencegate.toml": 'scopes = ["dev"]'})) == ("skipped", [])
    assert outcome(write(root, {"licencegate.toml": ""}))[0] == "denied"


def embedding(root, files):
    code = 'package code\n\nimport "embed"\n\n//go:embed web/*\nvar files embed.FS\n'
    return write(root, go_app({"a": "MIT"}) | under("vendor/example.test/a", {"code.go": code, **files}))


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"web/a.js": "", "web/COPYING": full_text("GPL-3.0")}, "code"),
        ({"web/gpl/license.txt": full_text("GPL-3.0")}, "aside"),
    ],
)
def test_a_licence_file_among_what_go_embeds_is_for_the_code_beside_it(tmp_path, files, kind):
    assert [found[:2] for found in outcome(embedding(tmp_path, files), "example.test/a")[1]] == [(kind, "GPL-3.0-only")]


def test_the_notices_have_the_licence_of_what_go_embeds(tmp_path):
    root = embedding(tmp_path, {"web/a.js": "", "web/LICENSE": MIT.replace("The Example Authors", "Knob Ltd")})
    assert "Knob Ltd" in gate("notices", root).stdout
