"""What a document says outside a package's own licence field."""

import json
from pathlib import Path

import pytest

from licencegate import GateError
from tests.ecosystems.outcomes import scopes, verdicts
from tests.ecosystems.sbom.documents import cyclonedx, element, library, spdx
from tests.licences.texts.samples import full_text
from tests.support.repository import packages

GPL = "GPL-3.0-only"
REAL = json.loads((Path(__file__).parents[2] / "fixtures/sbom/npm.spdx3.json").read_bytes())


def file(ref, **more):
    return {"SPDXID": ref, "fileName": f"./src/{ref}.c"} | more


@pytest.mark.parametrize(
    "document",
    [
        spdx(element("a", licenseConcluded="MIT", licenseInfoFromFiles=["MIT", "NOASSERTION", GPL])),
        spdx(element("a", hasFiles=["f"]), files=[file("f", licenseConcluded=GPL)]),
        spdx(element("a"), links=["f CONTAINED_BY a"], files=[file("f", licenseInfoInFiles=[GPL])]),
        spdx(element("a"), links=["a STATIC_LINK f"], files=[file("f", licenseConcluded=GPL)]),
        spdx(
            element("a", hasFiles=["f"]),
            files=[file("f", licenseConcluded="MIT")],
            snippets=[{"SPDXID": "s", "snippetFromFile": "f", "licenseInfoInSnippets": [GPL]}],
        ),
        cyclonedx(library("a", evidence={"licenses": [{"license": {"id": GPL}}]})),
    ],
)
def test_a_files_licence_is_code_in_its_package(saved, document):
    [found] = packages(saved(document)).values()
    assert (found.verdict, [(one.licence, one.kind) for one in found.bundled]) == ("denied", [(GPL, "code")])


def test_files_that_only_spell_out_a_choice_add_nothing(saved):
    one = element("a", licenseDeclared=f"MIT OR {GPL}", licenseInfoFromFiles=["MIT", GPL, "ISC"])
    assert verdicts(saved(spdx(one))) == {"a 1": "allowed"}


def test_with_no_word_on_a_package_its_files_decide(saved):
    one = element("a", licenseDeclared="NOASSERTION", licenseInfoFromFiles=["MIT", "ISC"])
    assert packages(saved(spdx(one)))["a"].licence == "MIT AND ISC"


def test_a_file_of_the_product_under_anothers_licence_is_a_package(saved):
    licences = {"own": "MIT", "closed": "LicenseRef-Acme", "pasted": GPL, "loose": "ISC", "tool": GPL}
    files = [file(ref, licenseConcluded=licence) for ref, licence in licences.items()]
    links = ["app CONTAINS own", "app CONTAINS closed", "app CONTAINS pasted", "tool BUILD_TOOL_OF app"]
    found = verdicts(saved(spdx(element("a"), files=files, links=links)))
    assert found == {"a 1": "allowed", "src/pasted.c": "denied", "src/loose.c": "allowed"}


def test_a_dependency_that_is_named_and_not_listed_is_missing(saved):
    needs = ["a", "pkg:npm/absent@2", "opaque", "pkg:gem/b@1", "api"]
    document = cyclonedx(library("a"), library("b"), app=needs) | {"services": [{"bom-ref": "api", "name": "api"}]}
    found = packages(saved(document))
    assert {one.purl: one.verdict for one in found.values()} == {
        "pkg:gem/a@1": "allowed",
        "pkg:gem/b@1": "allowed",
        "pkg:npm/absent@2": "missing",
        "pkg:generic/opaque": "missing",
    }
    assert "does not list it" in found["absent"].reason


def test_so_is_one_in_another_document_in_its_own_scope(saved):
    links = ["a DEPENDS_ON DocumentRef-x:lib", "DocumentRef-x:lint DEV_TOOL_OF app", "a DEPENDS_ON NOASSERTION"]
    found = verdicts(saved(spdx(element("a"), links=[*links, "app DEPENDS_ON a"])))
    assert found == {"a 1": "allowed", "DocumentRef-x:lib": "missing", "DocumentRef-x:lint": "skipped"}


def test_of_several_described_packages_only_a_bare_heading_is_first_party(saved):
    bare = [{"SPDXID": name, "name": name} for name in ("heading", "downloaded")]
    document = spdx(*bare, links=["heading CONTAINS app"], documentDescribes=["app", "heading", "downloaded"])
    assert verdicts(saved(document)) == {"app 1": "allowed", "downloaded": "unknown"}


def test_cdxgens_optional_package_has_the_scope_of_what_needs_it(saved):
    marks = [{"name": f"cdx:npm:package:{mark}", "value": "true"} for mark in ("development", "optional")]
    shipped, watcher = (library(name, scope="optional", properties=marks) for name in ("shipped", "watcher"))
    document = cyclonedx(
        shipped, watcher, library("tool", properties=marks[:1]), app=["shipped", "tool"], tool=["watcher"]
    )
    assert scopes(saved(document)) == {"shipped 1": "runtime", "tool 1": "dev", "watcher 1": "dev"}


def test_a_subpath_of_the_subject_is_another_package(saved):
    inside = library("lib", GPL, purl="pkg:gem/app@1#third_party/lib")
    assert list(verdicts(saved(cyclonedx(inside))).values()) == ["denied"]


@pytest.mark.parametrize("version", ["1.2", "1.3"])
def test_older_cyclonedx(saved, version):
    assert verdicts(saved(cyclonedx(library("a", GPL)) | {"specVersion": version})) == {"a 1": "denied"}


def spdx3(licence, *more, version="3.0.1"):
    def relation(subject, how, to):
        return {"type": "Relationship", "from": subject, "relationshipType": how, "to": [to]}

    graph = [
        {"type": "software_Sbom", "spdxId": "sbom", "rootElement": ["app"]},
        *({"type": "software_Package", "spdxId": name, "name": name} for name in ("app", "a")),
        relation("app", "hasStaticLink", "a"),
        relation("a", "hasDeclaredLicense", licence),
        *(relation(*one) if isinstance(one, tuple) else one for one in more),
    ]
    return {"@context": REAL["@context"].replace("3.0.1", version), "@graph": graph}


def listed(name):
    return next(node["dataLicense"] for node in REAL["@graph"] if "dataLicense" in node).replace("CC0-1.0", name)


def expanded(kind, **parts):
    return {"type": f"expandedlicensing_{kind}"} | {f"expandedlicensing_{key}": one for key, one in parts.items()}


def expression(text, **more):
    return {"type": "simplelicensing_LicenseExpression", "simplelicensing_licenseExpression": text} | more


TEXT = {
    "type": "simplelicensing_SimpleLicensingText",
    "spdxId": "text",
    "simplelicensing_licenseText": full_text("ISC"),
}
LATER = expanded("OrLaterOperator", subjectLicense=listed("GPL-2.0"))
WITH = expanded("WithAdditionOperator", subjectExtendableLicense=LATER, subjectAddition=listed("Bison-exception-2.2"))


@pytest.mark.parametrize(
    ("document", "licence"),
    [
        (spdx3(expression("MIT OR ISC")), "MIT OR ISC"),
        (spdx3(listed("MIT"), ("a", "hasConcludedLicense", listed(GPL))), GPL),
        (spdx3(listed("MIT"), ("a", "hasConcludedLicense", "expandedlicensing_NoAssertionLicense")), "MIT"),
        (spdx3(listed("MIT"), ("a", "hasDeclaredLicense", listed(GPL))), f"MIT AND {GPL}"),
        (spdx3(expanded("DisjunctiveLicenseSet", member=[listed("MIT"), "text"]), TEXT), "MIT OR ISC"),
        (spdx3(WITH), "GPL-2.0-or-later WITH Bison-exception-2.2"),
        (
            spdx3(
                expression("LicenseRef-x", simplelicensing_customIdToUri=[{"key": "LicenseRef-x", "value": "text"}]),
                TEXT,
            ),
            "ISC",
        ),
        (
            spdx3(expanded("ConjunctiveLicenseSet", member=[listed("MIT"), "urn:elsewhere"])),
            "MIT AND LicenseRef-elsewhere",
        ),
    ],
)
def test_spdx_3_licences(saved, document, licence):
    assert {name: one.licence for name, one in packages(saved(document)).items()} == {"a": licence}


def test_spdx_3_files_and_absent_dependencies(saved):
    source = {"type": "software_File", "spdxId": "f", "name": "f.c"}
    more = source, ("a", "contains", "f"), ("f", "hasConcludedLicense", listed(GPL)), ("a", "dependsOn", "urn:other")
    assert verdicts(saved(spdx3(listed("MIT"), *more))) == {"a": "denied", "urn:other": "missing"}


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (spdx3(listed("MIT"), version="4.0.0"), "version '4.0'"),
        (spdx3("set", expanded("ConjunctiveLicenseSet", member=["set"]) | {"spdxId": "set"}), "shape"),
    ],
)
def test_bad_spdx_3(saved, document, words):
    with pytest.raises(GateError, match=words):
        packages(saved(document))
