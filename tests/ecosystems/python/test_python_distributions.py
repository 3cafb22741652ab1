"""The evidence in one installed distribution."""

import io
import zipfile

import pytest

from tests.ecosystems.outcomes import verdicts
from tests.ecosystems.python.builders import GPL, MIT, installed
from tests.licences.texts.samples import full_text
from tests.support.repository import SITE, distribution, packages, under, write

EGG = "Metadata-Version: 1.1\nName: thing\nVersion: 1.0\nLicense: MIT\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"Thing-1.0.DIST-INFO/METADATA": EGG},
        {"thing-1.0-py3.11.egg-info/PKG-INFO": EGG},
        {"thing-1.0.egg-info": EGG},
        {"thing-1.0-py3.11.egg/EGG-INFO/PKG-INFO": EGG},
        {"thing-1.0-py3.11.egg": zipped({"EGG-INFO/PKG-INFO": EGG})},
    ],
    ids=["capitals", "egg-info folder", "egg-info file", "egg folder", "egg archive"],
)
def test_every_form_of_metadata_is_found(tmp_path, files):
    assert verdicts(write(tmp_path, under(SITE, files))) == {"thing 1.0": "allowed"}


def test_an_empty_dist_info_is_reported_under_its_folders_name(tmp_path):
    (tmp_path / SITE / "half_done-2.0.dist-info").mkdir(parents=True)
    assert verdicts(tmp_path) == {"half-done 2.0": "unknown"}


def test_an_eggs_requirements_are_followed(tmp_path):
    egg = {"thing.egg-info/PKG-INFO": EGG, "thing.egg-info/requires.txt": "leaf\n\n[more]\nunasked\n"}
    write(tmp_path, {"requirements.txt": "thing\n", **under(SITE, egg)})
    assert verdicts(tmp_path) == {"thing 1.0": "allowed", "leaf": "missing"}


@pytest.mark.parametrize(
    ("headers", "licence"),
    [
        ([MIT, "License: GPL-3.0-only"], "MIT"),
        (["License: MIT", "Classifier: License :: OSI Approved :: ISC License (ISCL)"], "ISC AND MIT"),
        (["License: " + full_text("ISC").replace("\n", "\n        ")], "ISC"),
    ],
    ids=["an expression overrides", "field and classifier", "a field of many lines"],
)
def test_what_the_headers_declare(tmp_path, headers, licence):
    found = packages(write(tmp_path, distribution("thing", "1.0", *headers)))["thing"]
    assert sorted(found.licence.split(" AND ")) == licence.split(" AND ")


@pytest.mark.parametrize(
    ("header", "path"),
    [
        ("License-File: legal/terms.txt", "licenses/legal/terms.txt"),
        ("License-File: TERMS", "TERMS"),
        ("A: b", "COPYING"),
    ],
)
def test_a_licence_file_is_found_in_new_and_old_places(tmp_path, header, path):
    write(tmp_path, distribution("thing", "1.0", header, files={path: full_text("ISC")}))
    assert packages(tmp_path)["thing"].licence == "ISC"


def test_libraries_vendored_code_and_sbom_components_are_bundled(tmp_path):
    library, vendored = "thing.libs/COPYING", "thing/_vendor/inner-2.0.dist-info/METADATA"
    sbom = {"components": [{"name": "crate", "licenses": [{"expression": "MPL-2.0"}]}, {"name": "silent"}]}
    files = {"RECORD": f"{library},,\n{vendored},,\n", "sboms/any.name": sbom, "licenses/LICENSE": full_text("MIT")}
    inside = {library: full_text("AGPL-3.0-only"), vendored: f"Name: inner\nVersion: 2.0\n{GPL}\n"}
    found = packages(write(tmp_path, installed("thing", files=files) | under(SITE, inside)))
    assert list(found) == ["thing"]
    assert found["thing"].licence == "MIT"
    assert {one.licence for one in found["thing"].bundled} == {"AGPL-3.0-only", "GPL-3.0-only", "MPL-2.0"}
