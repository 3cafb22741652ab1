"""The fixtures were written by the tools that they are named after, less their hashes, links and descriptions."""

import base64
import json
from itertools import product
from pathlib import Path

import pytest

import licencegate
from tests.ecosystems.outcomes import scopes, verdicts
from tests.ecosystems.sbom.documents import cyclonedx, element, labelled, library, spdx
from tests.licences.texts.samples import full_text
from tests.review.sample import commit
from tests.support.repository import distribution, gate, go_app, npm_app, packages, under, write

FIXTURES = Path(__file__).parents[2] / "fixtures/sbom"
APACHE = "https://archive.example.test/apache.org/licenses/LICENSE-2.0"
LGPL = "https://archive.example.test/gnu.org/licenses/lgpl-2.1.html"
GPL, ISC, MIT = map(full_text, ("GPL-3.0-only", "ISC", "MIT"))
OTHER = "https://example.test/terms"


@pytest.mark.parametrize(("tool", "kind"), [*product(["npm", "syft", "trivy"], ["cdx", "spdx"]), ("npm", "spdx3")])
def test_every_tool_gives_the_packages_of_one_npm_project(saved, tool, kind):
    """The one in SPDX 3 is npm's, as SPDX's own tools-java converts it."""
    found = packages(saved((FIXTURES / f"{tool}.{kind}.json").read_bytes()))
    # Syft lists the project beside its own subject, the folder. Only npm lists dev dependencies.
    assert (found.pop("shop", None) is not None) == (tool == "syft")
    expected = dict.fromkeys(["@sindresorhus/is", "debug", "ms"], "runtime")
    expected |= dict.fromkeys(["is-odd", "is-number"] if tool == "npm" else [], "dev")
    assert {name: p.scope for name, p in found.items()} == expected
    assert {(p.licence, p.ecosystem, p.inspected) for p in found.values()} == {("MIT", "npm", False)}
    assert found["ms"].via[-2:] == ("debug", "ms")


def test_a_maven_project_is_read_through_its_sbom(tmp_path):
    policy = '[components.billing]\npath = "billing"\nsbom = "billing/bom.json"\n'
    policy += '[[clarifications]]\npackage = "ch.qos.logback:*-core"\nlicence = "EPL-1.0 OR MIT"\nreason = "A test."\n'
    files = {"pom.xml": "<project/>", "bom.json": (FIXTURES / "maven.cdx.json").read_bytes()}
    report = licencegate.audit(write(tmp_path, {"licencegate.toml": policy, **under("billing", files)}))
    found = {package.name: package for package in report.packages}
    assert found["ch.qos.logback:logback-classic"].licence == "EPL-1.0 OR LGPL-2.1-only"
    assert found["ch.qos.logback:logback-core"].verdict == "allowed"
    assert found["com.itextpdf:itextpdf"].licence == "AGPL-3.0-only"
    assert found["org.bouncycastle:bcprov-jdk18on"].licence == "MIT"
    assert found["org.slf4j:slf4j-api"].via == ("ch.qos.logback:logback-classic", "org.slf4j:slf4j-api")
    assert found["org.jsoup:jsoup"].purl == "pkg:maven/org.jsoup/jsoup@1.18.1?type=jar"
    assert (len(found), report.unread, report.components[0].ecosystem) == (7, (), "sbom")
    assert any("that document's word" in warning for warning in report.warnings)


@pytest.mark.parametrize(
    ("stated", "licence", "verdict"),
    [
        ([{"id": "MIT"}, {"name": "GPLv3"}], "MIT AND GPL-3.0-only", "denied"),
        ([{"id": "MIT", "acknowledgement": "concluded"}, {"id": "GPL-3.0-only"}], "MIT", "allowed"),
        ([{"url": APACHE}], "Apache-2.0", "allowed"),
        ([{"name": "Apache License", "url": APACHE}], "Apache-2.0", "allowed"),
        ([{"name": "LGPL", "url": LGPL}], "LGPL-2.1-only", "denied"),
        ([{"name": f"{APACHE}, {LGPL}"}], "Apache-2.0 AND LGPL-2.1-only", "denied"),
        ([{"name": f'"Apache 2.0";link="{OTHER}"'}], "Apache-2.0", "allowed"),
        ([{"name": "Acme Terms", "url": APACHE}], "LicenseRef-Acme-Terms", "unknown"),
        ([{"id": "MIT"}, {"url": OTHER}], "MIT AND LicenseRef-Unreadable", "unknown"),
        ([{"id": "MIT"}, {"name": "See LICENSE"}], "MIT AND LicenseRef-Unreadable", "unknown"),
        ([{"id": "MIT"}, {"text": {"content": "Ask us."}}], "MIT AND LicenseRef-Unreadable", "unknown"),
        ([{"id": "MIT"}, {"name": GPL}], "MIT AND GPL-3.0-only", "denied"),
        ([{"text": {"content": base64.b64encode(ISC.encode()).decode(), "encoding": "base64"}}], "ISC", "allowed"),
        ([{"name": "Acme Terms", "text": {"content": ISC}}], "ISC", "allowed"),
        ([{"name": "Proprietary", "text": {"content": ISC}}], "LicenseRef-Proprietary AND ISC", "unlisted"),
        ([{"name": "Acme Terms", "text": {"content": "MIT"}}], "LicenseRef-Acme-Terms", "unknown"),
        ([{"id": "MIT"}, labelled("file: LICENSE", MIT), labelled("file: AUTHORS.rst", "Someone")], "MIT", "allowed"),
        ([{"id": "MIT"}, labelled("file: licenses/COPYING", GPL)], "MIT AND GPL-3.0-only", "denied"),
        ([labelled("file: LICENSE", ISC), labelled("file: NOTICE", "By someone.")], "ISC", "allowed"),
        ([{"id": "ISC"}, labelled("of 'a'", "UNKNOWN")], "ISC", "allowed"),
        ([{"id": "MIT"}, labelled("of 'a'", "GPLv3")], "MIT AND GPL-3.0-only", "denied"),
        ([{"id": "BSD-3-Clause"}, {"name": "License :: OSI Approved :: BSD License"}], "BSD-3-Clause", "allowed"),
        ([{}], None, "unknown"),
    ],
)
def test_cyclonedx_licences(saved, stated, licence, verdict):
    found = packages(saved(cyclonedx(library("a", *stated))))["a"]
    assert (found.licence, found.verdict) == (licence, verdict)


@pytest.mark.parametrize(
    ("concluded", "declared", "licence", "verdict"),
    [
        ("GPL-3.0-only", "MIT", "GPL-3.0-only", "denied"),
        ("NOASSERTION", "MIT OR ISC", "MIT OR ISC", "allowed"),
        ("NOASSERTION", "NOASSERTION", None, "unknown"),
        ("NONE", "MIT", None, "unknown"),
        ("MIT AND NOASSERTION", "MIT", "MIT AND LicenseRef-NOASSERTION", "unknown"),
        ("ISC AND LicenseRef-1", "MIT", "ISC AND Apache-2.0", "allowed"),
        ("ISC AND LicenseRef-2", "MIT", "ISC AND LicenseRef-2", "unknown"),
        ("ISC AND LicenseRef-3", "MIT", "ISC AND GPL-3.0-only", "denied"),
        ("(MIT OR ISC) AND LicenseRef-3", "MIT", "(MIT OR ISC) AND GPL-3.0-only", "denied"),
        ("MIT OR LicenseRef-3", "MIT", "MIT OR GPL-3.0-only", "allowed"),
        ("LicenseRef-4", "MIT", "ISC", "allowed"),
    ],
)
def test_spdx_licences(saved, concluded, declared, licence, verdict):
    names = {"LicenseRef-1": "The Apache License, Version 2.0", "LicenseRef-2": "Acme Terms"}
    extracted = [{"licenseId": ref, "name": name} for ref, name in names.items()]
    extracted.append({"licenseId": "LicenseRef-3", "name": "NOASSERTION", "extractedText": GPL})
    extracted.append({"licenseId": "LicenseRef-4", "name": "Tracer License", "extractedText": ISC})
    one = element("a", licenseConcluded=concluded, licenseDeclared=declared)
    found = packages(saved(spdx(one, hasExtractedLicensingInfos=extracted)))["a"]
    assert (found.licence, found.verdict) == (licence, verdict)


def test_nested_components_and_their_scopes(saved):
    tool = library("tool", scope="excluded", components=[library("part")])
    outer = library("outer", scope="optional", components=[library("inner")])
    subject = library("app", components=[library("shaded")])
    document = cyclonedx(tool, outer, library("loose"), subject=subject, app=["tool", "outer"], tool=["loose"])
    assert {p.name: (p.scope, p.via) for p in packages(saved(document)).values()} == {
        "tool": ("dev", ("tool",)),
        "part": ("dev", ("tool", "part")),
        "outer": ("runtime", ("outer",)),
        "inner": ("runtime", ("outer", "inner")),
        "loose": ("runtime", ("loose",)),
        "shaded": ("runtime", ("shaded",)),
    }


def test_the_widest_spdx_relationship_wins(saved):
    links = ["a TEST_DEPENDENCY_OF app", "a DEPENDS_ON b", "c DEV_TOOL_OF app", "d DEV_DEPENDENCY_OF app"]
    links += ["app CONTAINS d", "e BUILD_DEPENDENCY_OF a", "f OTHER app"]
    found = scopes(saved(spdx(*map(element, "abcdef"), links=links)))
    assert list(found.values()) == ["test", "test", "dev", "runtime", "dev", "runtime"]


def test_a_document_that_describes_every_package_hides_none(saved):
    assert set(verdicts(saved(spdx(element("a"), documentDescribes=["app", "a"])))) == {"app 1", "a 1"}


def test_components_with_one_reference_or_none_are_all_judged(saved):
    twins = [library(name, **{"bom-ref": ref}) for name, ref in (("a", "app"), ("b", ""), ("c", ""))]
    bare = {"type": "application", "name": "program", "version": "2"}
    found = verdicts(saved(cyclonedx(*twins, library("a", "GPL-3.0-only"), library("b", {}), bare)))
    assert found == {"a 1": "denied", "b 1": "allowed", "c 1": "allowed", "program 2": "unknown"}


@pytest.mark.parametrize(
    ("purl", "written", "ecosystem", "name"),
    [
        ("pkg:pypi/Zope_Interface@1", "Zope.Interface", "python", "zope-interface"),
        ("pkg:golang/example.test/big/lib@1", "example.test/Big/lib", "go", "example.test/Big/lib"),
        ("pkg:npm/%40acme/ui@1", "ui", "npm", "@acme/ui"),
        ("pkg:npm/@acme/ui", "ui", "npm", "@acme/ui"),
        ("pkg:deb/debian/curl@1?arch=amd64", "curl", "deb", "curl"),
        ("", "thing", "generic", "thing"),
    ],
)
def test_names(saved, purl, written, ecosystem, name):
    [found] = packages(saved(cyclonedx(library(written, purl=purl)))).values()
    assert (found.ecosystem, found.name, found.purl) == (ecosystem, name, purl or "pkg:generic/thing@1")


@pytest.mark.parametrize("kind", ["cyclonedx", "spdx"])
def test_the_gates_own_sboms_read_back_to_the_same_licences(saved, tmp_path, kind):
    declared = ["MIT OR GPL-2.0+", "Apache-2.0+", "BSD", "UNLICENSED", "Acme Terms", "LicenseRef-MIT", None]
    files = under("web", npm_app({f"@acme/p{n}": licence for n, licence in enumerate(declared)}, dev=["@acme/p0"]))
    files |= under("server", go_app({"Big": "ISC"})) | {"requirements.txt": "a==1.0", ".venv/pyvenv.cfg": ""}
    root = write(tmp_path / "repository", files | distribution("a", "1.0", "License: MPL-2.0"))

    def facts(path):
        return {(p.purl, p.name, p.ecosystem, p.licence, p.scope, p.verdict) for p in licencegate.audit(path).packages}

    assert len(facts(root)) == 9
    assert facts(saved(gate("list", root, "--format", kind).stdout)) == facts(root)


def test_diff_compares_a_committed_document(tmp_path):
    commit(tmp_path, {"licencegate.toml": '[components.app]\npath = "."\nsbom = "bom.json"\n'})

    def added(*components):
        done = gate("diff", write(tmp_path, {"bom.json": cyclonedx(*components)}), "--base", "HEAD", "--format", "json")
        return done.returncode, [package["name"] for package in json.loads(done.stdout)["added"]]

    assert added(library("a")) == (0, ["a"])
    commit(tmp_path)
    assert added(library("a"), library("b", "AGPL-3.0-only")) == (1, ["b"])


@pytest.mark.parametrize(
    ("ecosystem", "purl_type", "verdict"),
    [
        ("sbom", "cargo", "excepted"),
        ("cargo", "cargo", "excepted"),
        ("npm", "cargo", "denied"),
        ("gem", "gem", "excepted"),
        ("maven", "gem", "denied"),
    ],
)
def test_an_exception_can_name_an_ecosystem(saved, tmp_path, ecosystem, purl_type, verdict):
    exception = f'package = "a"\necosystem = "{ecosystem}"\nlicence = "GPL"\nreason = "A test."'
    write(tmp_path, {"licencegate.toml": f"[[exceptions]]\n{exception}"})
    assert verdicts(saved(cyclonedx(library("a", "GPL-3.0-only", purl=f"pkg:{purl_type}/a@1")))) == {"a 1": verdict}


def test_a_package_keeps_its_projects_address(saved):
    links = [{"type": "distribution", "url": APACHE}, {"type": "vcs", "url": f"git+{OTHER}.git"}]
    for document in (cyclonedx(library("a", externalReferences=links)), spdx(element("a", homepage=OTHER))):
        assert packages(saved(document))["a"].url == OTHER


def test_a_document_saved_by_powershell_is_read(saved):
    assert verdicts(saved(json.dumps(cyclonedx(library("a"))).encode("utf-16"))) == {"a 1": "allowed"}


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (cyclonedx(), "lists no packages"),
        (spdx(), "lists no packages"),
        ({"name": "app", "packages": {}}, "not a CycloneDX or SPDX"),
        (cyclonedx(library("a")) | {"specVersion": "2.0"}, "'2.0'"),
        (spdx(element("a"), spdxVersion="SPDX-3.0"), "SPDX-3.0"),
        (cyclonedx("a"), "shape"),
        (cyclonedx(library("a", licenses="MIT")), "shape"),
        (cyclonedx({"type": "library"}), "no name"),
        ('{"bomFormat": "CycloneDX", ', "not valid JSON"),
        ("<bom/>", "CycloneDX or SPDX"),
    ],
)
@pytest.mark.parametrize("given", ["bom.json", "."])
def test_bad_input_gets_one_line_that_names_the_file(saved, tmp_path, document, words, given):
    saved(document)
    write(tmp_path, {"licencegate.toml": '[components.app]\npath = "."\nsbom = "bom.json"\n'})
    with pytest.raises(licencegate.GateError, match=rf"^[^\n]*bom\.json [^\n]*{words}[^\n]*$"):
        licencegate.audit(given)


def test_a_document_that_was_not_written_stops_the_gate(tmp_path):
    done = gate(write(tmp_path, {"licencegate.toml": '[components.app]\npath = "."\nsbom = "bom.json"\n'}))
    assert done.returncode == 2 and "there is no SBOM bom.json" in done.stderr


def test_a_nested_package_that_the_subject_needs_is_runtime(saved):
    tool = library("tool", scope="excluded", components=[library("a"), library("b")])
    assert scopes(saved(cyclonedx(tool, app=["a"]))) == {"a 1": "runtime", "b 1": "dev", "tool 1": "dev"}


def test_what_a_file_links_to_is_runtime(saved):
    links = ["app CONTAINS file", "file STATIC_LINK a", "a BUILD_DEPENDENCY_OF app"]
    assert scopes(saved(spdx(element("a"), links=links, files=[{"SPDXID": "file"}]))) == {"a 1": "runtime"}


def test_neither_a_namesake_of_the_subject_nor_a_bare_application_is_first_party(saved):
    program = {"type": "application", "bom-ref": "player", "name": "player"}
    subject = library("app", purl="pkg:deb/acme/web@1")
    document = cyclonedx(library("web", purl="pkg:deb/debian/web@1"), program, subject=subject, player=["web"])
    assert verdicts(saved(document | {"packages": []})) == {"player": "unknown", "web 1": "allowed"}


def test_a_references_text_counts_inside_an_expression(saved):
    extracted = [{"licenseId": "LicenseRef-1", "name": "MIT", "extractedText": GPL}]
    document = spdx(element("a", licenseDeclared="(LicenseRef-1)"), hasExtractedLicensingInfos=extracted)
    assert verdicts(saved(document)) == {"a 1": "denied"}


def test_an_sbom_cannot_be_for_another_ecosystem(tmp_path):
    write(tmp_path, {"licencegate.toml": '[components.app]\necosystem = "npm"\nsbom = "bom.json"'})
    with pytest.raises(licencegate.GateError, match='sbom cannot go with ecosystem = "npm"'):
        licencegate.audit(tmp_path)


def test_hdrhistograms_name_for_cc0_is_known(saved):
    document = cyclonedx(library("a", {"name": "Public Domain, per Creative Commons CC0"}))
    assert packages(saved(document))["a"].licence == "CC0-1.0"


def test_a_package_with_no_purl_does_not_take_a_namesakes_licence(saved):
    one = library("a", purl="")
    assert verdicts(saved(cyclonedx(one, one | {"bom-ref": "other", "licenses": []}))) == {"a 1": "unknown"}
