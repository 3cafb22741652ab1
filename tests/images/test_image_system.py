"""The packages of dpkg, apk and rpm, and a release's paperwork for them."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import jsonschema
import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from spdx_tools.spdx.parser.jsonlikedict.json_like_dict_parser import JsonLikeDictParser
from spdx_tools.spdx.validation.document_validator import validate_full_spdx_document

from licencegate.ecosystems.system import licences
from licencegate.reports import FORMATS
from licencegate.scan.readings import Readings
from tests.licences.texts.samples import MIT, full_text
from tests.reports.built_tools import ROOT
from tests.support.images import archive, copyright_file, debian, report, saved, verdicts, wheel
from tests.support.packing import Link
from tests.support.repository import gate, write

INDENTED_MIT = "".join(f" {line or '.'}\n" for line in MIT.splitlines())
GPL_PROGRAM = b"\x7fELF" + bytes(100) + b"License GPLv3+: GNU GPL version 3 or later\nThis is free software.\0"
RIDER = "\nThe Software may not be used for commercial purposes.\n"


def installed(oracle):
    if not shutil.which(oracle):
        pytest.skip(f"{oracle} is not installed")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (copyright_file("GPL-2+ or AFL-2.1, and Expat"), "(GPL-2.0-or-later OR AFL-2.1) AND MIT"),
        (copyright_file("ISC or GPL-2 and Zlib"), "ISC OR (GPL-2.0-only AND Zlib)"),
        (copyright_file("LGPL-2.1+", "\nFiles: tests/*\nLicense: AGPL-3\n"), "LGPL-2.1-or-later"),
        (copyright_file("GFDL-NIV-1.3+").replace("\n", "\r\n"), "GFDL-1.3-no-invariants-or-later"),
        (copyright_file("own-name", INDENTED_MIT), "MIT"),
        (copyright_file("own-name or ISC", f"\nLicense: own-name\n{INDENTED_MIT}"), "MIT OR ISC"),
        (copyright_file("own-name"), "LicenseRef-own-name"),
        ("Format: 1\n\nFiles: src/*\nLicense: AGPL-3+\n\nFiles: debian/*\nLicense: ISC\n", "AGPL-3.0-or-later"),
        (f"Packaged by somebody.\n\n{MIT}\nSee /usr/share/common-licenses/GPL-2.\n", "MIT AND GPL-2.0-only"),
        (MIT + RIDER, "MIT AND LicenseRef-Restriction"),
        (f"{MIT}\n{full_text('Zlib')}{RIDER}", "MIT AND Zlib AND LicenseRef-Unknown-Terms"),
    ],
    ids=range(11),
)
def test_a_debian_packages_licence(text, expected):
    assert str(licences.Copyright(text.encode(), Readings(None)).own()) == expected


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("(GPLv2+ or LGPLv3+) and ASL 2.0", "(GPL-2.0-or-later OR LGPL-3.0-or-later) AND Apache-2.0"),
        ("GPL+ and BSD with advertising", "GPL-1.0-or-later AND BSD-4-Clause"),
        ("LicenseRef-Fedora-Public-Domain AND MIT", "LicenseRef-Public-Domain AND MIT"),
        ("MIT BSD AGPL3+", "MIT AND LicenseRef-BSD AND AGPL-3.0-or-later"),
        ("Public Domain", "LicenseRef-Public-Domain"),
    ],
)
def test_a_field_of_apk_or_rpm(field, expected):
    assert str(licences.of_field(field)) == expected


def test_only_system_deny_fails_a_system_package(tmp_path):
    named = {"gnu": "GPL-3+", "odd": "Sleepycat", "choice": "AGPL-3 or GPL-2", "nameless": "x", "net": "AGPL-3+"}
    image = archive(tmp_path, saved(debian(named | {"closed": "SSPL-1.0"})))
    assert {name: (p["verdict"], p["fails"]) for name, p in report(image)["by_name"].items()} == {
        **dict.fromkeys(("gnu", "odd", "choice"), ("allowed", False)),
        **dict.fromkeys(("net", "closed"), ("denied", True)),
        "nameless": ("unknown", False),
    }
    assert (
        "nameless" not in gate("check", image).stdout
        and "cannot be identified" in gate("why", "nameless", image).stdout
    )
    write(tmp_path, {"licencegate.toml": '[[exceptions]]\npackage = "net"\nlicence = "AGPL"\nreason = "Unchanged."'})
    assert verdicts(image)["net"] == "excepted system"


def test_dpkg_lists_what_dpkg_query_does(tmp_path):
    installed("dpkg-query")
    files = debian({"a": "ISC", "b": "ISC", "removed": "ISC", "held": "ISC"})
    for name, status in {"removed": "deinstall ok config-files", "held": "hold ok unpacked"}.items():
        before = f"{name}\nStatus: install ok installed"
        files["var/lib/dpkg/status"] = files["var/lib/dpkg/status"].replace(before, f"{name}\nStatus: {status}")
    root = write(tmp_path / "root", files)
    fields = "${db:Status-Status}|${Package}|${Version}|${source:Package} ${source:Version}\n"
    listed = subprocess.run(["dpkg-query", f"--admindir={root}/var/lib/dpkg", "-W", "-f", fields], capture_output=True)
    rows = [line.split("|") for line in listed.stdout.decode().splitlines() if not line.startswith("config-files")]
    found = report(root)["by_name"]
    assert [[name, p["version"], p["source_package"]] for name, p in found.items()] == [row[1:] for row in rows]
    assert found["a"]["purl"] == "pkg:deb/debian/a@1%3A1.0-1%2Bb1?arch=amd64&distro=debian-12"


def test_distroless_has_a_file_for_each_package(tmp_path):
    files = {
        "var/lib/dpkg/status.d/a": "Package: a\nVersion: 1\n",
        "var/lib/dpkg/status.d/a.md5sums": f"{'0' * 32}  usr/bin/a\n",
        "usr/share/doc/a": Link("a-common"),
        "usr/share/doc/a-common/copyright": copyright_file("GPL-3+"),
        "usr/bin/a": GPL_PROGRAM,
    }
    assert verdicts(archive(tmp_path, saved(files))) == {"a": "allowed system"}


def test_an_apk_package_has_its_files_its_origin_and_its_layer(tmp_path):
    box = "P:box\nV:1-r0\nA:x86_64\nL:GPL-3.0-or-later\no:boxes\nF:bin\nR:box\n\n"
    base = {"etc/os-release": "ID=alpine\nVERSION_ID=3.20.0\n", "lib/apk/db/installed": box, "bin/box": GPL_PROGRAM}
    more = "P:odd\nV:2-r1\nL:custom\nF:usr/share/licenses/odd\nR:COPYING\n"
    later = {"lib/apk/db/installed": box + more, "usr/share/licenses/odd/COPYING": MIT}
    found = report(archive(tmp_path, saved(base, later)))["by_name"]
    assert [(p["purl"], p["licence"], p["source_package"], p["layer"]["number"]) for p in found.values()] == [
        ("pkg:apk/alpine/box@1-r0?arch=x86_64&distro=alpine-3.20.0", "GPL-3.0-or-later", "boxes 1-r0", 1),
        ("pkg:apk/alpine/odd@2-r1?distro=alpine-3.20.0", "MIT", "odd 2-r1", 2),
    ]


SPEC = """\
Name: tool
Epoch: 2
Version: 1.5
Release: 3.fc40
Summary: A tool
License: GPLv3+ and (MIT or ASL 2.0)
BuildArch: noarch
AutoReqProv: no
%global __os_install_post %nil
%description
%package net
Summary: Its server
License: AGPL-3.0-only
%description net
%install
mkdir -p %buildroot/opt/tool
echo '# SPDX-License-Identifier: GPL-3.0-only' > %buildroot/opt/tool/run.py
echo 'Terms of the tool.' > %buildroot/opt/tool/TERMS
%files
/opt/tool/run.py
%license /opt/tool/TERMS
%files net
"""


def test_rpm_lists_what_rpm_does(tmp_path):
    installed("rpmbuild")
    root = write(tmp_path / "root", {"etc/os-release": "ID=fedora\nVERSION_ID=40\n"})
    spec = write(tmp_path, {"tool.spec": SPEC}) / "tool.spec"
    subprocess.run(["rpmbuild", "-bb", "--define", f"_topdir {tmp_path}", spec], check=True, capture_output=True)
    rpm = ["rpm", "--dbpath", root / "usr/lib/sysimage/rpm", "--define", "_db_backend sqlite"]
    subprocess.run([*rpm, "-i", "--justdb", "--nodeps", *tmp_path.glob("RPMS/*/*")], check=True, capture_output=True)
    write(
        root, {"opt/tool/run.py": "# SPDX-License-Identifier: GPL-3.0-only\n", "opt/tool/TERMS": "Terms of the tool."}
    )
    listed = subprocess.run([*rpm, "-qa", "--qf", "%{name} %{evr}\n"], capture_output=True, text=True).stdout
    found = report(root)["by_name"]
    assert [f"{name} {p['version']}" for name, p in found.items()] == sorted(listed.splitlines())
    assert [(p["verdict"], p["licence"], p["source_package"]) for p in found.values()] == [
        ("allowed", "GPL-3.0-or-later AND (MIT OR Apache-2.0)", "tool 1.5-3.fc40"),
        ("denied", "AGPL-3.0-only", "tool 1.5-3.fc40"),
    ]
    assert found["tool"]["purl"] == "pkg:rpm/fedora/tool@1.5-3.fc40?arch=noarch&distro=fedora-40&epoch=2"
    assert "Terms of the tool." in gate("notices", root).stdout


def database(*statements):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(";".join(statements))
        return connection.serialize()


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("var/lib/dpkg/status", "Package: a\nVersion: 1\n\n\0\0\0"),
        ("var/lib/dpkg/status", ""),
        ("lib/apk/db/installed", "P:a\nV:1\n\nC:cut"),
        ("var/lib/rpm/Packages", b"Berkeley"),
        ("var/lib/rpm/rpmdb.sqlite", b"not a database at all"),
        ("var/lib/rpm/rpmdb.sqlite", database("CREATE TABLE Packages (blob)", "INSERT INTO Packages VALUES (x'01')")),
        ("var/lib/rpm/rpmdb.sqlite", database("CREATE VIEW Packages AS SELECT 1 AS blob")),
    ],
)
def test_a_database_that_cannot_be_read_is_unread(file, content, tmp_path):
    files = {"etc/os-release": "ID=x\n", file: content, "usr/bin/its": GPL_PROGRAM, "usr/local/bin/a": GPL_PROGRAM}
    found = report(write(tmp_path / "root", files))
    assert ([one["file"] for one in found["unread"]], list(found["by_name"])) == ([file], ["usr/local/bin/a"])


@pytest.fixture
def image(tmp_path):
    other = "GPL-3+\n\nFiles: tests/*\nLicense: AGPL-3"
    return archive(tmp_path, saved(debian({"shell": other, "odd": "x"}), wheel("plain", "MIT")))


def test_notices_and_obligations_name_each_source_package(image):
    notices, duties = (" ".join(gate(command, image).stdout.split()) for command in ("notices", "obligations"))
    assert "shell 1:1.0-1+b1 Licence: GPL-3.0-or-later Source package: shell-src 1.0-1" in notices
    assert "2001 Other Project" in notices and "GNU GENERAL PUBLIC LICENSE Version 3" in notices
    assert "shell 1:1.0-1+b1 (source: shell-src 1.0-1)" in duties
    assert (
        "shell-src 1.0-1"
        in json.loads(gate("obligations", image, "--format", "json").stdout)["source_packages"].values()
    )


def test_other_stanzas_are_paper_and_no_warning(image):
    found = report(image)
    assert [(one["licence"], one["kind"]) for one in found["by_name"]["shell"]["bundled"]] == [
        ("AGPL-3.0-only", "paper")
    ]
    assert found["passed"] and not found["warnings"]


def test_every_format_is_written_and_valid(image, tmp_path):
    assert gate("check", image, *(f"--format={name}={name}" for name in FORMATS["check"]), cwd=tmp_path).returncode == 0
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str((tmp_path / "cyclonedx").read_text()) is None
    assert {one["scope"] for one in json.loads((tmp_path / "cyclonedx").read_text())["components"]} == {"required"}
    document = JsonLikeDictParser().parse(json.loads((tmp_path / "spdx").read_text()))
    assert [found.validation_message for found in validate_full_spdx_document(document, "SPDX-2.3")] == []
    schema = json.loads((ROOT / "licencegate/schemas/report.schema.json").read_text())
    jsonschema.validate(json.loads((tmp_path / "json").read_text()), schema)
    assert gate("merge", tmp_path / "json").returncode == 0


def test_diff_shows_what_a_new_base_brings(image, tmp_path):
    gate("check", image, "--format", "json", "--output", "old.json", cwd=tmp_path)
    new = archive(tmp_path, saved(debian({"shell": "GPL-3+", "net": "AGPL-3"}), wheel("plain", "MIT")), "new.tar")
    done = gate("diff", new, "--base", "old.json", "--format", "json", cwd=tmp_path)
    names = {kind: [p["name"] for p in json.loads(done.stdout)[kind]] for kind in ("added", "removed", "changed")}
    assert (done.returncode, names) == (1, {"added": ["net"], "removed": ["odd"], "changed": []})
