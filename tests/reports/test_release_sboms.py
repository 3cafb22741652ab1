"""What a customer asks of an SBOM, and the links in the other formats."""

import base64
import csv
import hashlib
import io
import json

import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from spdx_tools.spdx.parser.jsonlikedict.json_like_dict_parser import JsonLikeDictParser
from spdx_tools.spdx.validation.document_validator import validate_full_spdx_document

from tests.licences.texts.samples import MIT, full_text
from tests.review.sample import npm_lock
from tests.support.repository import SITE, distribution, gate, npm_app, packages, under, write

DIGEST = hashlib.sha512(b"lib")
HOME, TARBALL = "https://example.test/lib(1)", "https://registry.example.test/lib-1.0.0.tgz"
LINK = "https://example.test/lib%281%29"
COPYRIGHT = "Copyright (c) 2024 The Example Authors"
POLICY = '[[exceptions]]\npackage = "waived"\nlicence = "GPL"\nreason = "An internal note."\n'


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = npm_app({"lib": "MIT", "waived": "GPL-3.0-only", "tool": "MIT"}, dev=["tool"])
    files["package.json"]["version"] = "2.5.0"
    files["node_modules/lib/package.json"] |= {"homepage": HOME, "author": "Example Ltd <hello@example.test>"}
    files["package-lock.json"]["packages"]["node_modules/lib"] |= {
        "resolved": TARBALL.replace("//", "//me:secret@") + "?token=secret",
        "integrity": "sha512-" + base64.b64encode(DIGEST.digest()).decode(),
    }
    library = "wheel.libs/libquadmath-96973f99.so.0.0.0"
    api = distribution("wheel", "1.0", "License: MIT", files={"RECORD": f"{library},,\n"})
    api |= {f"{SITE}/{library}": b"\x7fELF" + bytes(100), "requirements.txt": f"wheel==1.0 --hash=sha256:{'ab' * 32}\n"}
    files |= {"node_modules/lib/LICENSE": MIT, "licencegate.toml": POLICY, "java/ivy.xml": "<project/>"}
    return write(tmp_path_factory.mktemp("product"), files | under("api", api))


@pytest.fixture(autouse=True)
def _epoch(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86461")


def written(root, name, *options):
    text = gate("list", root, "--format", name, *options).stdout
    assert "secret" not in text
    return text


def test_cyclonedx_has_the_minimum_elements(root):
    text = written(root, "cyclonedx", "--scope", "runtime", "--supplier", "Acme")
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    bom = json.loads(text)
    metadata, found = bom["metadata"], {one["name"]: one for one in bom["components"]}
    assert (metadata["component"]["name"], metadata["component"]["version"]) == ("app", "2.5.0")
    assert (metadata["timestamp"], metadata["supplier"]) == ("1970-01-02T00:01:01Z", {"name": "Acme"})
    assert metadata["properties"] == [{"name": "licencegate:unread", "value": "java/ivy.xml"}]
    assert found.keys() == {"lib", "waived", "wheel"}
    assert found["lib"]["supplier"] == {"name": "Example Ltd"}
    assert found["lib"]["hashes"] == [{"alg": "SHA-512", "content": DIGEST.hexdigest()}]
    assert found["wheel"]["hashes"] == [{"alg": "SHA-256", "content": "ab" * 32}]
    assert {"type": "distribution", "url": TARBALL} in found["lib"]["externalReferences"]
    assert [one["licenses"][0]["expression"] for one in found["wheel"]["components"]] == ["LGPL-2.1-or-later"]


def test_spdx_has_the_minimum_elements(root):
    text = written(root, "spdx", "--product", "Shop", "--product-version", "7", "--supplier", "Acme (UK)")
    document = JsonLikeDictParser().parse(json.loads(text))
    assert [found.validation_message for found in validate_full_spdx_document(document, "SPDX-2.3")] == []
    found = {package.name: package for package in document.packages}
    assert (found["Shop"].version, found["Shop"].supplier.name) == ("7", "Acme UK")
    assert (found["lib"].supplier.name, found["lib"].download_location) == ("Example Ltd", TARBALL)
    assert [checksum.value for checksum in found["lib"].checksums] == [DIGEST.hexdigest()]
    assert "java/ivy.xml" in document.creation_info.document_comment
    assert (found["wheel"].spdx_id, "CONTAINS") in [
        (r.spdx_element_id, r.relationship_type.name) for r in document.relationships
    ]


@pytest.mark.parametrize(("name", "key"), [("cyclonedx", "serialNumber"), ("spdx", "documentNamespace")])
def test_the_serial_number_follows_the_content_and_the_time(root, monkeypatch, name, key):
    first = written(root, name)
    assert written(root, name) == first
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    assert json.loads(written(root, name))[key] != json.loads(first)[key]


@pytest.mark.parametrize("name", ["cyclonedx", "spdx"])
def test_an_exceptions_reason_is_given_only_when_asked(root, name):
    assert "internal note" not in written(root, name)
    assert "internal note" in written(root, name, "--with-reasons")


@pytest.mark.parametrize("name", ["cyclonedx", "spdx"])
def test_it_reads_back_with_its_libraries(root, tmp_path, monkeypatch, name):
    monkeypatch.chdir(write(tmp_path, {"bom.json": written(root, name)}))
    again = {
        package.name: (package.licence, package.scope, package.direct) for package in packages("bom.json").values()
    }
    for package in packages(root).values():
        assert again.pop(package.name) == (package.licence, package.scope, package.direct)
    assert list(again.values()) == [("LGPL-2.1-or-later", "runtime", False)]


def test_a_bad_epoch_is_refused(root, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "yesterday")
    done = gate("list", root, "--format", "spdx")
    assert (done.returncode, done.stdout) == (2, "") and "SOURCE_DATE_EPOCH" in done.stderr


def test_a_python_project_names_the_product_and_its_wheel_is_the_archive(tmp_path):
    lock = f"""lock-version = "1.0"\ncreated-by = "tests"\n[[packages]]\nname = "lib"\nversion = "1.0"
sdist = {{ url = "https://registry.example.test/lib-1.0.tar.gz", hashes = {{ sha256 = "{"aa" * 32}" }} }}
wheels = [{{ url = "https://registry.example.test/lib-1.0-py3-none-any.whl", hashes = {{ sha256 = "{"bb" * 32}" }} }}]
"""
    write(tmp_path, {"pylock.toml": lock, "pyproject.toml": '[project]\nname = "shop"\nversion = "3.1"\n'})
    document = json.loads(written(tmp_path, "spdx"))
    lib = document["packages"][1]
    assert document["name"] == "shop 3.1"
    assert lib["downloadLocation"].endswith(".whl") and [c["checksumValue"] for c in lib["checksums"]] == ["bb" * 32]


def test_links_and_holders_are_in_the_formats_for_people(root):
    header, *rows = csv.reader(io.StringIO(written(root, "csv")))
    assert header[-4:] == ["purl", "url", "category", "copyright"]
    assert ["pkg:npm/lib@1.0.0", HOME, "permissive", COPYRIGHT] in [row[-4:] for row in rows]
    assert f"| [lib 1.0.0]({LINK}) | MIT | permissive | {COPYRIGHT} |" in written(root, "markdown")
    assert all(words in written(root, "html") for words in (f'<a href="{LINK}"', "permissive", COPYRIGHT))
    assert all(words in gate("why", "lib", root).stdout for words in (HOME, "permissive", COPYRIGHT))


def test_a_narrowed_report_hides_no_failure(tmp_path):
    write(tmp_path, npm_lock(["top"], {"top": ("1.0.0", "MIT", "leaf"), "leaf": ("1.0.0", "GPL-3.0-only")}))
    report = json.loads(written(tmp_path, "json", "--direct"))
    assert ([package["name"] for package in report["components"][0]["packages"]], report["passed"]) == (["top"], False)
    assert "Failed: 1 not shown here." in written(tmp_path, "text", "--direct")
    assert gate("check", tmp_path, "--scope", "dev", "--format", "spdx").returncode == 1
    assert gate("check", tmp_path, "--scope", "dev").returncode == 2


@pytest.mark.parametrize("name", ["cyclonedx", "spdx"])
@pytest.mark.parametrize(("folders", "is_given"), [("lib/-", True), ("t0ken/acme/lib/-", False)])
def test_an_address_that_may_hold_a_token_is_left_out(tmp_path, name, folders, is_given):
    files, address = npm_app({"lib": "MIT"}), f"https://registry.example.test/{folders}/lib-1.0.0.tgz"
    files["package-lock.json"]["packages"]["node_modules/lib"]["resolved"] = address
    assert (address in written(write(tmp_path, files), name)) == is_given


def test_shipped_code_that_fails_is_nested_under_the_name_of_its_folder(tmp_path):
    files = {"node_modules/lib/knob/COPYING": full_text("GPL-3.0-only"), "node_modules/lib/knob/a.js": "1;"}
    nested = json.loads(written(write(tmp_path, npm_app({"lib": "MIT"}) | files), "spdx"))["packages"][-1]
    assert (nested["name"], nested["licenseConcluded"]) == ("knob", "GPL-3.0-only")
