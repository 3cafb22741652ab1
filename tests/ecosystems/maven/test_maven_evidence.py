"""A package's licence, from its POMs and its jar; and jars that are judged by themselves."""

import zipfile

import pytest

from licencegate import GateError, audit
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven.packed import PackedSurvey
from licencegate.ecosystems.walk import inventory
from licencegate.evidence.records import Records
from licencegate.files.archives import open_archive
from licencegate.files.disk import DiskTree
from licencegate.host import Host
from tests.ecosystems.maven.builds import LOCAL, app, carried, dependency, jar, parent, published, stem, tags
from tests.licences.texts.samples import full_text
from tests.support.packing import tarred
from tests.support.repository import gate, packages, write

GPL, MIT, EPL = map(full_text, ("GPL-3.0-only", "MIT", "EPL-2.0"))
APACHE = "https://archive.example.test/apache.org/licenses/LICENSE-2.0"
LGPL = "https://archive.example.test/gnu.org/licenses/lgpl-2.1.html"
TWO = ["LGPL 2.1", "Apache License 2.0"]
NOTICE = "This program is free software: you can redistribute it under the GNU General Public License, version 3."


def manifest(**headers):
    lines = (f"{name.replace('_', '-')}: {value[:30]}\r\n {value[30:]}\r\n" for name, value in headers.items())
    return {"META-INF/MANIFEST.MF": "".join(lines)}


def only(tmp_path, release, **more):
    return packages(write(tmp_path, app(dependency("a", **more)) | release))["test.example:a"]


@pytest.mark.parametrize(
    ("release", "licence"),
    [
        (published("a", licences=TWO), "LGPL-2.1-only OR Apache-2.0"),
        (published("a", licences=[tags(name="LGPL", url=LGPL)]), "LGPL-2.1-only"),
        (published("a", licences=[tags(url=APACHE)]), "Apache-2.0"),
        (published("a", licences=[tags(name="MIT", url=LGPL)]), "MIT AND LGPL-2.1-only"),
        (published("a", licences=[tags(name="LGPL 3", url=LGPL)]), "LGPL-3.0-only"),
        (published("a", licences=["${name}"], properties=tags(name="ISC")), "ISC"),
        (published("a", licences=[], parent=parent("b")) | published("b", licences=["ISC"]), "ISC"),
        (published("a", parent=parent("b")) | published("b", licences=["GPLv3"]), "MIT"),
        (published("a", licences=[]), None),
        (published("a", licences=[], header="SPDX-License-Identifier: ISC\n"), "ISC"),
        (published("a", licences=[], header=NOTICE), "GPL-3.0-only"),
        (
            published("a", licences=[], files=manifest(Bundle_License=f"{APACHE}, {LGPL}")),
            "Apache-2.0 OR LGPL-2.1-only",
        ),
        (published("a", licences=[], files={"META-INF/LICENSE.txt": MIT}), "MIT"),
        (published("a", files={"META-INF/LICENSE": GPL}), "MIT AND GPL-3.0-only"),
        (published("a", files={"COPYING": GPL}, header="SPDX-License-Identifier: MIT\n"), "MIT AND GPL-3.0-only"),
        (published("a", files=manifest(Bundle_License=f'"LGPL, version 2.1";link="{LGPL}"')), "LGPL-2.1-only AND MIT"),
        (published("a", header=NOTICE), "GPL-3.0-only AND MIT"),
        (published("a", licences=TWO, files=manifest(Bundle_License=APACHE)), "LGPL-2.1-only OR Apache-2.0"),
    ],
)
def test_the_licence(tmp_path, release, licence):
    assert only(tmp_path, release).licence == licence


@pytest.mark.parametrize(
    "text",
    [
        "Parts of this library are under each. You must comply with\nboth licenses.",
        "Parts are under the one and parts under the other. You must comply with both.",
        "This is under the LGPL and the Apache License. Both apply.",
        "All of the following licences apply to this product.",
        "SPDX-License-Identifier: Apache-2.0 AND LGPL-2.1-only\n",
    ],
)
def test_several_licences_are_no_choice_where_the_jar_says_so(tmp_path, text):
    found = only(tmp_path, published("a", licences=TWO, files={"META-INF/LICENSE": text}))
    assert found.verdict == "denied" and " OR " not in found.licence


@pytest.mark.parametrize("name", ["GPL-2.0-only", "LGPL-2.1-only", "EPL-2.0", "MPL-2.0", "Apache-2.0"])
def test_no_standard_text_says_that_all_apply(tmp_path, name):
    assert " OR " in only(tmp_path, published("a", licences=[name, "ISC"], files={"LICENSE": full_text(name)})).licence


@pytest.mark.parametrize(
    ("files", "verdict", "bundled"),
    [
        (carried("inner", licences=["GPLv3"], group="other"), "denied", {"GPL-3.0-only"}),
        (carried("inner", licences=TWO, group="other"), "allowed", {"LGPL-2.1-only OR Apache-2.0"}),
        (carried("inner", group="other"), "allowed", {"LicenseRef-Not-Stated"}),
        (carried("inner", licences=["EPL 2.0"], group="other") | {"META-INF/LICENSE": EPL}, "allowed", {"EPL-2.0"}),
        ({"lib/in.jar": jar(carried("inner", licences=["GPLv3"], group="other"))}, "denied", {"GPL-3.0-only"}),
        ({"test/in.jar": jar(carried("inner", licences=["GPLv3"], group="other"))}, "allowed", set()),
        (carried("inner") | carried("a", licences=["MIT"]), "allowed", set()),
    ],
)
def test_shaded_code_is_bundled(tmp_path, files, verdict, bundled):
    found = only(tmp_path, published("a", files=files))
    assert (found.verdict, {one.licence for one in found.bundled if one.kind == "code"}) == (verdict, bundled)


@pytest.mark.parametrize(
    ("last", "more", "licences", "bundled"),
    [
        ("com/itextpdf/text/Document", {}, ["MIT"], ["iText"]),
        ("a/shaded/com/itextpdf/text/Document", {}, ["MIT"], ["iText"]),
        ("com/itextpdf/text/Adapter", {}, ["MIT"], []),
        ("telecom/itextpdf/text/Document", {}, ["MIT"], []),
        ("com/itextpdf/text/Document", {}, ["AGPL-3.0-only"], []),
        ("com/itextpdf/text/Document", carried("pdf", licences=["AGPL-3.0-only"]), ["MIT"], ["test.example:pdf"]),
    ],
)
def test_a_known_library_is_found_by_its_classes(tmp_path, last, more, licences, bundled):
    classes = dict.fromkeys((f"{last}First.class", f"{last}.class"), "")
    found = only(tmp_path, published("a", licences=licences, files=classes | more))
    assert [name for one in found.bundled for name in one.components] == bundled
    assert (found.verdict == "allowed") == (licences == ["MIT"] and not bundled)


def test_an_offer_of_source_for_any_part_under_the_epl_grants_nothing(tmp_path):
    offer = (
        "To the extent any open source components are licensed under the EPL and/or other similar licenses, "
        "you may obtain a copy of the source code by writing to Acme, Attention: General Counsel."
    )
    release = published("a", licences=[], files={"META-INF/license.txt": f"{MIT}\n\n{offer}"})
    assert only(tmp_path, release).licence == "MIT"


def test_a_native_library_is_inspected_in_each_classifiers_jar(tmp_path):
    classes = {f"a/C{number}.class": "" for number in range(3000)}
    native = {f"{stem('a')}-linux.jar": jar(classes | {"a/libx264.so": b"\x7fELF" + bytes(100), "a/Z.class": ""})}
    found = only(tmp_path, published("a") | native, classifier="linux")
    assert (found.verdict, [one.kind for one in found.bundled]) == ("denied", ["library"])


def test_a_jar_on_the_system_path(tmp_path):
    found = only(
        tmp_path, {"lib/a.jar": jar({"LICENSE": GPL})}, scope="system", systemPath="${project.basedir}/lib/a.jar"
    )
    assert (found.scope, found.verdict) == ("runtime", "denied")


def test_a_pom_alone_is_uninspected_unless_the_package_is_no_more(tmp_path):
    files = app(dependency("a"), dependency("b", type="pom")) | published("a", files=None) | published("b", files=None)
    report = audit(write(tmp_path, files | {"licencegate.toml": 'uninspected = "fail"'}))
    assert [one.verdict for one in report.packages] == ["missing", "allowed"]


def test_notices_obligations_and_sboms(tmp_path):
    files = {
        "META-INF/LICENSE": full_text("Apache-2.0"),
        "META-INF/NOTICE.txt": "Widgets\nCopyright 2020 The Widget Guild",
    }
    root = write(tmp_path, app(dependency("a")) | published("a", licences=[TWO[1]], files=files, url=APACHE))
    notices = gate("notices", root, "--strict")
    assert notices.returncode == 0 and "Widgets\n" in notices.stdout and APACHE in notices.stdout
    assert "test.example:a" in gate("obligations", root).stdout
    assert all(
        "pkg:maven/test.example/a@1" in gate("list", root, "--format", one).stdout for one in ("cyclonedx", "spdx")
    )


@pytest.mark.parametrize(
    ("stated", "release", "licence"),
    [
        (TWO, {}, "LGPL-2.1-only OR Apache-2.0"),
        ([], published("a"), "MIT"),
        (["MIT"], published("a", files={"LICENSE": GPL}), "MIT AND GPL-3.0-only"),
        (["GPLv3"], published("a"), "GPL-3.0-only AND MIT"),
        (["Some Name"], published("a"), "MIT"),
    ],
)
def test_an_sboms_maven_package(tmp_path, monkeypatch, stated, release, licence):
    one = {
        "name": "a",
        "purl": "pkg:maven/test.example/a@1?type=jar",
        "licenses": [{"license": {"name": n}} for n in stated],
    }
    document = {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": [one]}
    monkeypatch.chdir(write(tmp_path, LOCAL | release | {"bom.json": document}))
    [found] = audit("bom.json").packages
    assert (found.licence, found.inspected) == (licence, bool(release))


@pytest.fixture
def judged(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, LOCAL))
    return lambda name, content: audit(write(tmp_path, {name: content}) / name)


def boot(folder="BOOT-INF/lib"):
    nested = {
        "pdf-5.jar": jar(carried("pdf", "5", ["AGPLv3"], group="other")),
        "logs-2.0.jar": jar(manifest(Bundle_License=APACHE)),
        "bare-1.jar": jar({"b/B.class": "ours"}),
        "core-1.jar": jar(carried("core")),
    }
    return jar({f"{folder}/{name}": content for name, content in nested.items()} | carried("app"), zipfile.ZIP_STORED)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("app-1.jar", boot()),
        ("app.war", boot("WEB-INF/lib")),
        ("app", b"#!/bin/bash\n# Spring Boot Startup Script\nexit 0\n" + boot()),
        ("app.ear", jar({"web.war": boot("WEB-INF/lib")} | carried("app"))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_applications_nested_jars_are_packages(judged, name, content):
    assert {one.purl: one.verdict for one in judged(name, content).packages} == {
        "pkg:maven/other/pdf@5": "denied",
        "pkg:generic/logs@2.0": "allowed",
        "pkg:generic/bare@1": "unknown",
    }


@pytest.mark.parametrize(("content", "expected"), [("ours", ("test.example:bare", "MIT")), ("other", ("bare", None))])
def test_a_nested_jar_is_known_by_its_copy_in_the_local_repository(judged, tmp_path, content, expected):
    write(tmp_path, published("bare", files={"b/B.class": content}))
    assert expected in {(one.name, one.licence) for one in judged("app.jar", boot()).packages}


def test_what_is_shaded_into_the_product_is_judged_and_the_rest_is_named(judged):
    classes = dict.fromkeys(["test/example/Main.class", "org/other/A.class", "com/stranger/B.class"], "")
    files = carried("app") | carried("pdf", "5", ["AGPLv3"], group="org.other") | classes
    report = judged("app-1.jar", jar(files))
    assert {one.name: one.verdict for one in report.packages} == {"org.other:pdf": "denied"}
    assert "(com.stranger)" in str(report.warnings)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"lib/pdf-5.JAR": jar(carried("pdf", "5", ["AGPLv3"], group="other"))}, "other:pdf"),
        ({"com/itextpdf/text/Document.class": ""}, "iText"),
        ({"linux/libx264.so.164": b"\x7fELF"}, "x264"),
    ],
)
@pytest.mark.parametrize("layout", ["plain", "application", "module"])
def test_what_lies_in_the_users_own_jar_is_judged(judged, files, name, layout):
    files = files | carried("app") | {"test/example/Main.class": ""}
    if layout == "application":
        files |= {"WEB-INF/lib/core-1.jar": jar(carried("core"))}
    if layout == "module":
        files = carried("web") | {"WEB-INF/lib/app-1.jar": jar(files)}
    assert {one.name: one.verdict for one in judged("app-1.jar", jar(files)).packages} == {name: "denied"}


def test_what_is_not_read_in_the_users_own_jar_is_named(judged):
    files = {"BOOT-INF/classes/static/main.js": "", "BOOT-INF/lib/core-1.jar": jar(carried("core"))}
    report = judged("renamed-2.jar", jar(files | carried("app")))
    assert not report.packages and "not read (BOOT-INF/classes/static/main.js)" in str(report.warnings)


def test_a_jar_with_terms_of_its_own_is_a_package(judged):
    assert [one.label for one in judged("driver-8.1.jar", jar({"LICENSE": GPL, "d/D.class": ""})).failures] == [
        "driver 8.1"
    ]


def test_jars_in_any_tree(tmp_path):
    disk = DiskTree(str(write(tmp_path, {"layer.tar": tarred({"app/app.jar": boot(), "lib/lone-3.jar": jar()})})))
    layer = open_archive(disk.at("layer.tar"))
    site = Site(disk, disk, "", Host.current(), Records())
    survey = PackedSurvey(site, libraries=[layer / "app/app.jar", layer / "lib/lone-3.jar"])
    assert [item.name for item in inventory(survey.graph)[None]] == ["bare", "logs", "lone", "other:pdf"]


def nested(depth):
    return jar({"BOOT-INF/lib/a.jar": nested(depth - 1)}) if depth else jar()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: boot()[:-40], "cut short"),
        (lambda: b"#!/bin/bash\n# Spring Boot\n" + boot()[:-40], "cut short"),
        (lambda: jar({"BOOT-INF/lib/a.jar": boot()[:200]}), "a.jar is not a readable zip file"),
        (
            lambda: jar({f"META-INF/maven/g/a{n}/pom.xml": f"<project>{' ' * 10**6}</project>" for n in range(9)}),
            "larger than",
        ),
        (lambda: nested(12), "archives"),
        (lambda: b"PK\5\6" + bytes(18), "no classes and no jars"),
    ],
)
def test_a_bad_jar_gets_one_line(judged, make, words):
    with pytest.raises(GateError, match=rf"\A[^\n]*app\.jar[^\n]*{words}[^\n]*\Z"):
        judged("app.jar", make())


def test_a_jar_that_is_cut_short_in_the_local_repository(tmp_path):
    with pytest.raises(GateError, match=r"a-1\.jar is not a readable zip file"):
        only(tmp_path, published("a") | {f"{stem('a')}.jar": jar()[:-9]})
