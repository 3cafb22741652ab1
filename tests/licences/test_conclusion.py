import os

import pytest

from licencegate.errors import GateError
from licencegate.licences.budget import Budget
from licencegate.licences.conclusion import conclude
from licencegate.licences.dossier import Declaration, Document, Dossier, Finding, Reading
from tests.licences.texts.samples import BSD_3, MIT, full_text, read
from tests.support.repository import SITE, distribution, go_app, npm_app, packages, under, write

GPL, LGPL, APACHE = full_text("GPL-3.0"), full_text("LGPL-3.0"), full_text("Apache-2.0")
RIDER = "\nThe Software may not be used for any commercial purpose.\n"
CHOICE = "You may use this under either the MIT License or the GNU General Public License version 3, at your option."
POINTER = (
    "This software is made available under the terms of either of the licenses found in the files beside this one."
)
IN_WHEELS = "\n-----\n\nKnob is statically linked in certain binary distributions. Knob has this licence:\n\n"
MIT_CLASSIFIER = "Classifier: License :: OSI Approved :: MIT License"
GPL_CLASSIFIER = "Classifier: License :: OSI Approved :: GNU General Public License v3 (GPLv3)"
BSD_CLASSIFIER = "Classifier: License :: OSI Approved :: BSD License"


def npm(root, declared, files):
    return packages(write(root, {**npm_app({"one": declared}), **under("node_modules/one", files)}))["one"]


def python(root, headers, files):
    return packages(write(root, {"requirements.txt": "one", **distribution("one", "1.0", *headers, files=files)}))[
        "one"
    ]


@pytest.mark.parametrize(
    ("declared", "files", "licence", "bundled"),
    [
        ("MIT", {}, "MIT", []),
        ("MIT", {"LICENSE": "Copyright 2024 Example Ltd."}, "MIT", []),
        ("MIT", {"LICENSE": full_text("MIT-0")}, "MIT", []),
        ("BSD-2-Clause", {"LICENSE": BSD_3}, "BSD-2-Clause", []),
        ("LGPL-3.0-or-later", {"COPYING": GPL}, "LGPL-3.0-or-later", []),
        ("MIT OR GPL-3.0-only", {"LICENSE.MIT": MIT, "LICENSE.GPL": GPL}, "MIT OR GPL-3.0-only", []),
        ("MIT", {"LICENSE": CHOICE, "COPYING": GPL}, "MIT", []),
        ("MIT", {"LICENSE": MIT, "LICENSE.codec": GPL}, "MIT", ["GPL-3.0-only"]),
        ("MIT", {"LICENSE": MIT, "dist/vendor/x/COPYING": GPL}, "MIT", ["GPL-3.0-only"]),
        ("MIT", {"LICENSE": MIT, "LICENSES/GPL-3.0-only.txt": GPL}, "MIT", ["GPL-3.0-only"]),
        ("MIT", {"LICENSE": MIT, "test/fixtures/COPYING": GPL, "lib/license.js": GPL}, "MIT", []),
        ("MIT", {"LICENSE": MIT, "README.md": "## License\n\nGPLv3"}, "MIT", []),
        ("BSD", {"LICENSE": BSD_3}, "BSD-3-Clause", []),
        ("BSD", {"README.md": f"## License\n\n{BSD_3}"}, "BSD-3-Clause", []),
        ("BSD-like", {"LICENSE": BSD_3}, "BSD-3-Clause", []),
        ("LGPL", {"COPYING": GPL}, "LicenseRef-LGPL", []),
        ("Public Domain", {"UNLICENSE": full_text("Unlicense")}, "Unlicense", []),
        (None, {"LICENSE-MIT": MIT, "LICENSE-GPL": GPL}, "MIT AND GPL-3.0-only", []),
        (None, {"LICENSE": CHOICE, "LICENSE-GPL": GPL, "LICENSE-MIT": MIT}, "MIT OR GPL-3.0-only", []),
        (None, {"LICENSE": POINTER, "LICENSE.one": MIT, "LICENSE.two": GPL}, "MIT OR GPL-3.0-only", []),
        (None, {"COPYING": GPL, "COPYING.LESSER": LGPL}, "LGPL-3.0-only", []),
        (None, {"LICENSES/MIT.txt": MIT, "LICENSES/GPL-3.0-only.txt": GPL}, "MIT AND GPL-3.0-only", []),
        (None, {"LICENSE": APACHE, "LICENSE-docs": full_text("CC-BY-SA-4.0")}, "Apache-2.0", []),
        (None, {"LICENSE": MIT + "\nThe documentation is licensed under CC-BY-SA-4.0."}, "MIT", ["CC-BY-SA-4.0"]),
        (None, {"LICENSE": MIT + "\nUntil version 2 this project was licensed under the GPL v3."}, "MIT", []),
        (None, {"LICENSE": MIT + IN_WHEELS + GPL}, "MIT", ["GPL-3.0-only"]),
        (None, {"LICENSE": MIT + IN_WHEELS + MIT + IN_WHEELS + GPL}, "MIT", ["GPL-3.0-only"]),
        ("Apache-2.0", {"LICENSE.ASF-2": APACHE, "LICENSE.GPL-3": GPL}, "Apache-2.0", ["GPL-3.0-only"]),
        (None, {"THIRD-PARTY-NOTICES": MIT}, None, ["MIT"]),
        ("SEE LICENSE IN docs/terms.txt", {"docs/terms.txt": GPL}, "GPL-3.0-only", []),
        ("SEE LICENSE IN LICENSE.md", {"LICENSE": MIT}, "MIT", []),
        ("SEE LICENSE IN <Legal Terms.txt>", {"Legal Terms.txt": MIT}, "MIT", []),
        ("See license in the LICENSE file.", {"LICENSE": MIT}, "MIT", []),
    ],
)
def test_a_declaration_and_its_files(tmp_path, declared, files, licence, bundled):
    package = npm(tmp_path, declared, files)
    assert sorted((package.licence or "").split()) == sorted((licence or "").split())
    assert [found.licence for found in package.bundled] == bundled and not package.conflict


@pytest.mark.parametrize(
    ("declared", "files", "licence"),
    [
        ("MIT", {"LICENSE": GPL}, "MIT AND GPL-3.0-only"),
        ("MIT", {"LICENSE": GPL, "LICENSE.widgets": MIT}, "MIT AND GPL-3.0-only"),
        ("MIT", {"gpl-3.0.txt": GPL}, "MIT AND GPL-3.0-only"),
        ("MIT", {"LICENSE": GPL, "LICENSE-THIRD-PARTY": MIT, "NOTICE": MIT}, "MIT AND GPL-3.0-only"),
        ("MIT", {"LICENSE": MIT + RIDER}, "MIT AND LicenseRef-Restriction"),
        ("MIT", {"LICENSE": MIT, "LICENSE-ADDENDUM": RIDER}, None),
        ("BSD-3-Clause", {"LICENSE": full_text("BSD-4-Clause")}, "BSD-3-Clause AND BSD-4-Clause"),
        ("UNLICENSED", {"LICENSE": MIT}, "LicenseRef-Proprietary AND MIT"),
    ],
)
def test_files_that_contradict_the_declaration_apply_too(tmp_path, declared, files, licence):
    package = npm(tmp_path, declared, files)
    assert package.conflict and package.fails and licence in (None, package.licence)


@pytest.mark.parametrize(
    ("readme", "licence"),
    [
        ("# one\n\n## License\n\nMIT © Example Ltd.\n\n## Thanks\n\nTo the GPL-3.0 authors.", "MIT"),
        ("one\r\n===\r\n\r\nLicence\r\n-------\r\n\r\nReleased under the [ISC License](LICENSE).\r\n", "ISC"),
        ("# one\n\n## License\n\n[![MIT](https://example.test/mit.svg)](https://example.test/mit)", None),
        ("# one\n\n## License\n\n[MIT](https://example.test/mit)", None),
        ("# one\n\nWorks with any library that is licensed under the MIT License.", None),
    ],
)
def test_a_readme_speaks_only_in_its_licence_section(tmp_path, readme, licence):
    assert npm(tmp_path, None, {"README.md": readme}).licence == licence


@pytest.mark.parametrize("pointer", ["../../LICENSE", "/etc/hostname", "EULA.md", "notes.txt"])
def test_a_pointer_that_leads_nowhere_useful_leaves_the_licence_unknown(tmp_path, pointer):
    write(tmp_path, {"LICENSE": MIT})
    package = npm(tmp_path, f"SEE LICENSE IN {pointer}", {"LICENSE": MIT, "notes.txt": "Ask us."})
    assert package.verdict == "unknown" and package.evidence[-1].kind == "fault"


@pytest.mark.parametrize(("target", "verdict"), [("../../LICENSE", "unknown"), ("docs/text", "allowed")])
def test_a_link_is_followed_only_inside_its_package(tmp_path, target, verdict):
    write(tmp_path, {"LICENSE": MIT, "node_modules/one/docs/text": MIT})
    os.symlink(target, tmp_path / "node_modules/one/LICENSE")
    assert npm(tmp_path, "MIT", {}).verdict == verdict


@pytest.mark.parametrize(
    ("headers", "files", "licence"),
    [
        (["License-Expression: ISC", GPL_CLASSIFIER], {}, "ISC"),
        (["License: MIT", GPL_CLASSIFIER], {}, "MIT AND GPL-3.0-only"),
        (["License: Dual License", MIT_CLASSIFIER, GPL_CLASSIFIER], {}, "MIT AND GPL-3.0-only"),
        (["License: MIT or GPLv3", MIT_CLASSIFIER, GPL_CLASSIFIER], {}, "MIT OR GPL-3.0-only"),
        ([MIT_CLASSIFIER, GPL_CLASSIFIER], {"LICENSE": CHOICE}, "MIT OR GPL-3.0-only"),
        (["License: MIT AND GPL-3.0-only"], {"LICENSE": CHOICE}, "MIT AND GPL-3.0-only"),
        (["License: BSD-2-Clause", BSD_CLASSIFIER], {}, "BSD-2-Clause"),
        (["License: GPL", GPL_CLASSIFIER], {}, "GPL-3.0-only"),
        (["License: Copyright 2024 Example Ltd.", MIT_CLASSIFIER], {}, "MIT"),
        (["License: Ask first", MIT_CLASSIFIER], {}, "LicenseRef-Ask-first AND MIT"),
        (["License: " + (MIT + RIDER).replace("\n", "\n        ")], {}, "MIT AND LicenseRef-Restriction"),
    ],
)
def test_python_fields_and_classifiers_together(tmp_path, headers, files, licence):
    assert python(tmp_path, headers, files).licence == licence


def test_in_a_pasted_text_the_first_licence_is_declared_and_the_rest_are_bundled(tmp_path):
    package = python(tmp_path, ["License: " + f"{BSD_3}\n\n{GPL}".replace("\n", "\n        ")], {})
    assert package.licence == "BSD-3-Clause" and [found.licence for found in package.bundled] == ["GPL-3.0-only"]


def test_a_public_domain_part_does_not_fail_a_licensed_module(tmp_path):
    dedication = "The author has placed this code in the public domain."
    write(tmp_path, {**go_app({"db": "MIT"}), "vendor/example.test/db/ENGINE-LICENSE": dedication})
    package = packages(tmp_path)["example.test/db"]
    assert package.licence == "MIT" and package.bundled[0].licence == "LicenseRef-Public-Domain"


def test_two_copies_of_a_version_that_differ_both_apply(tmp_path):
    fork = {"package.json": {"name": "one", "version": "1.0.0", "license": "MIT"}, "LICENSE": GPL}
    files = {**npm_app({"one": "MIT", "two": "MIT"}), **under("node_modules/two/node_modules/one", fork)}
    assert packages(write(tmp_path, files))["one"].licence == "MIT AND GPL-3.0-only"


@pytest.mark.parametrize(
    "files",
    [
        {"LICENSE": GPL + "\nThis product bundles Widgets, which is dual licensed under the MIT or GPLv3 licenses.\n"},
        {"LICENSE": GPL + "\nThird-party: Widgets is dual licensed under the MIT or GPLv3 licenses.\n"},
        {"LICENSE": GPL, "LICENSE.widgets": CHOICE},
    ],
)
def test_a_choice_for_somebody_elses_code_is_no_choice_for_the_package(tmp_path, files):
    assert npm(tmp_path, None, files).verdict == "denied"


@pytest.mark.parametrize(
    ("path", "verdict"),
    [("COPYING", "denied"), ("ab/COPYING", "denied"), ("space/one/COPYING", "denied"), ("one/part/COPYING", "allowed")],
)
def test_a_licence_file_that_is_only_in_the_installed_package(tmp_path, path, verdict):
    write(tmp_path / SITE, {path: GPL, "one/__init__.py": ""})
    assert python(tmp_path, ["License: MIT"], {"RECORD": f"{path},,\n"}).verdict == verdict


ODD = "Acme keeps title. One seat comes with each invoice."
VENDOR = "This software may only be used while you hold a paid subscription."


def concluded(declared, files, reviewed=()):
    declarations = (Declaration("field", declared, "package.json"),) if declared else ()
    documents = (Document("readme" if name == "README" else "own", name, text.encode()) for name, text in files.items())
    return conclude([Dossier(declarations, tuple(documents))], lambda content: read(content.decode()), reviewed)


@pytest.mark.parametrize(("text", "licence"), [(f"{MIT}\n{ODD}", "MIT"), (ODD, "MIT AND LicenseRef-Unknown-Terms")])
def test_a_passage_is_listed_until_it_is_reviewed(text, licence):
    found = concluded("MIT", {"LICENSE": text})
    assert (str(found.licence), [(p.source, p.text) for p in found.unexplained]) == (licence, [("LICENSE", ODD)])
    found = concluded("MIT", {"LICENSE": text}, [found.unexplained[0].digest])
    assert (str(found.licence), found.unexplained) == ("MIT", ())


def test_a_passage_in_a_pasted_text_is_listed():
    assert [passage.source for passage in concluded(f"{MIT}\n{ODD}", {}).unexplained] == ["package.json"]


@pytest.mark.parametrize(
    ("files", "licence", "components"),
    [
        ({"LICENSE": f"{MIT}\nLicensed under the Business Source License 1.1."}, "MIT AND BUSL-1.1", []),
        ({"LICENSE": MIT, "COPYING": "Licensed under the SSPL v1."}, "MIT AND SSPL-1.0", []),
        ({"LICENSE": MIT, "EULA": VENDOR}, "MIT AND LicenseRef-Unknown-Terms", []),
        ({"LICENSE": f"{MIT}\nThe logo is licensed under CC-BY-NC-4.0."}, "MIT", ["the documentation"]),
        ({"LICENSE": f"{MIT}\nThe ee folder is licensed under the Elastic License 2.0."}, "MIT", ["ee"]),
        ({"LICENSE": f"{MIT}\nThe docs and the code are under CC-BY-NC-4.0."}, "MIT AND CC-BY-NC-4.0", []),
        ({"LICENSE": f"{MIT}\nOlder versions were under this licence:\n\n{GPL}"}, "MIT", ["earlier or later versions"]),
    ],
    ids=range(7),
)
def test_closed_terms_apply_unless_they_are_given_to_a_named_part(files, licence, components):
    found = concluded("MIT", files)
    assert (str(found.licence), [entry.component for entry in found.bundled]) == (licence, components)


def test_a_reading_from_an_old_lock_file_concludes_as_it_did():
    findings = (Finding("MIT", "text", 0, 0), Finding("CC-BY-NC-4.0", "text", 0, 0))
    document = Document("own", "LICENSE", b"", Reading("MIT AND CC-BY-NC-4.0", findings))
    assert str(conclude([Dossier((Declaration("field", "MIT", ""),), (document,))], read).licence) == "MIT"


def test_a_vendors_terms_bear_out_a_proprietary_declaration():
    found = concluded("UNLICENSED", {"LICENSE": f"{VENDOR} {ODD}"})
    assert (str(found.licence), found.conflict, found.unexplained) == ("LicenseRef-Proprietary", False, ())


@pytest.mark.parametrize(
    ("readme", "licence"),
    [
        ("Take whichever of the two suits you:\n\n- GPL v3\n- APL v2", "GPL-3.0-only OR Apache-2.0"),
        ("Licensed under the Apache License 2.0.", "Apache-2.0 AND GPL-3.0-only"),
        ("Licensed under the MIT license or the GPL v3, at your option.", "Apache-2.0 AND GPL-3.0-only"),
    ],
)
def test_a_readme_says_how_the_files_combine_and_adds_nothing(readme, licence):
    assert str(concluded(None, {"LICENSE": APACHE, "COPYING": GPL, "README": readme}).licence) == licence


def test_a_file_that_is_named_for_its_licence_is_read(tmp_path):
    assert npm(tmp_path, None, {"APLv2": APACHE}).licence == "Apache-2.0"


@pytest.mark.parametrize("path", ["fonts/OFL.txt", "dist/fonts/Example-OFL.txt"])
def test_a_fonts_licence_beside_the_code_is_found(tmp_path, path):
    package = npm(tmp_path, "MIT", {"LICENSE": MIT, path: full_text("OFL-1.1")})
    assert [found.licence for found in package.bundled] == ["OFL-1.1"]


def test_a_text_that_is_too_irregular_is_named(monkeypatch):
    monkeypatch.setattr(Budget, "STEPS", 20_000)
    with pytest.raises(GateError, match=r"^COPYING: .*too long"):
        concluded("MIT", {"COPYING": "Licensed under the GPL. " * 1000})
