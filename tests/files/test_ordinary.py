"""Files as editors and Windows save them read like clean ones."""

import codecs
import shutil
from pathlib import Path

import pytest

from licencegate import audit
from licencegate.files.parsing import load_toml
from tests.licences.texts.samples import MIT, full_text
from tests.support.repository import SITE, distribution, npm_app, packages, write

FIXTURES = sorted((Path(__file__).parent.parent / "fixtures/conformance").iterdir())
FORMS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "trailing-spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no-last-line-end": lambda text: text.rstrip().encode(),
}


def essentials(root):
    return [(p.name, p.version, p.scope, p.via, p.licence, p.verdict) for p in audit(root).packages]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_every_manifest_and_lockfile(tmp_path, fixture, form):
    root = shutil.copytree(fixture, tmp_path / "mon dépôt")
    expected = essentials(root)
    for file in root.rglob("*"):
        # Go source is UTF-8 by definition.
        if file.is_file() and not (form == "utf-16" and file.suffix == ".go"):
            file.write_bytes(FORMS[form](file.read_text("utf-8")))
    assert expected and essentials(root) == expected


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_file_names_in_another_letter_case(tmp_path, fixture):
    root = shutil.copytree(fixture, tmp_path / "app")
    expected = essentials(root)
    for file in root.iterdir():
        if file.is_file() and file.suffix != ".go":
            file.rename(file.with_name(file.name.upper()))
    assert essentials(root) == expected


@pytest.mark.parametrize("save", [*FORMS.values(), lambda text: text.encode("cp1252")])
def test_a_policy_a_licence_and_metadata(tmp_path, save):
    policy = '# Validé.\nAllow = [" mit ", "gpl-3.0"]\ndeny = []\n'
    metadata = "Name: Two\nVersion: 1.0\nAuthor: Société Exemple\nLicense: GPLv3\n"
    texts = {
        "LicenceGate.toml": policy,
        "node_modules/one/Licence.TXT": "© 2024 Société Exemple\n\n" + full_text("GPL-3.0"),
        "node_modules/one/license-mit": MIT,
        f"{SITE}/two-1.0.dist-info/METADATA": metadata,
    }
    write(tmp_path, {**npm_app({"one": None}), **distribution("two"), **{k: save(text) for k, text in texts.items()}})
    found = {name: (package.licence, package.verdict) for name, package in packages(tmp_path).items()}
    assert found == {"one": ("GPL-3.0-only AND MIT", "allowed"), "two": ("GPL-3.0-only", "allowed")}


def test_toml_1_1_is_read():
    written = b'leaf = {\n  version = "1",\n  optional = true,\n}\n'
    assert load_toml(written, "Cargo.toml") == {"leaf": {"version": "1", "optional": True}}
