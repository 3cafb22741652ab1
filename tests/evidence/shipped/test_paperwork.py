import pytest

from licencegate.model import Bundled
from tests.evidence.shipped.packages import ELF, found, inspected, notice
from tests.licences.texts.samples import full_text

GPL = "GPL-3.0-only"
TEXT = full_text("GPL-3.0")
INFO = "a-1.0.dist-info"


def kinds(root, files, source, component=None, licence=GPL):
    paperwork = [Bundled(licence, f"pkg/{source}", (component,) if component else ())]
    return [kind for kind, _, _ in found(root, {source: TEXT, **files}, paperwork=paperwork)]


@pytest.mark.parametrize(
    ("source", "component", "beside", "kind"),
    [
        ("a/knob/COPYING", None, "a/knob/src/a.c", "code"),
        ("a/knob/COPYING", None, "a/knob/libknob.so", "library"),
        ("a/fonts/COPYING", None, "a/fonts/a.ttf", "aside"),
        ("docs/COPYING", None, "docs/a.js", "aside"),
        ("a/knob/COPYING", None, "a/knob/tests/a.c", "aside"),
        ("a/knob/LICENSE-BUILDTOOLS", None, "a/knob/a.c", "paper"),
        ("a/THIRD_PARTY_NOTICES", None, "a/a.py", "paper"),
        ("COPYING", None, "a.js", "paper"),
        (f"{INFO}/licenses/LICENSE_KNOB", None, "a.libs/libknob-0a1b2c3d.so.1", "library"),
        (f"{INFO}/licenses/LICENSE_KNOB", None, "a/a.py", "paper"),
        (f"{INFO}/licenses/deps/knob/COPYING", None, "a/knob/a.py", "code"),
        (f"{INFO}/sboms/a.json", "libknob", "a.libs/libknob.so.1", "library"),
        (f"{INFO}/sboms/a.json", "libknob", "a.libs/libother.so.1", "paper"),
        (f"{INFO}/licenses/LICENSE", "Knob", "a/backends/knob.py", "paper"),
        (f"{INFO}/licenses/LICENSE", "Knob", "a/_knob.cpython-312-darwin.so", "paper"),
        (f"{INFO}/licenses/LICENSE", "Knob", "a/cores/knob_host.so", "library"),
        (f"{INFO}/licenses/LICENSE", "Knob", "a/third_party/knob.py", "code"),
        ("a/static/LICENSE.knob", None, "a/static/knob.min.js", "code"),
        ("a/vendor/knob-2.0.dist-info/METADATA", "knob", "a/vendor/knob/__init__.py", "code"),
    ],
)
def test_the_kind_follows_from_what_is_there(tmp_path, source, component, beside, kind):
    assert kinds(tmp_path, {beside: ELF}, source, component) == [kind]


def test_further_conditions_beside_a_copyleft_grant_do_not_put_it_in_doubt(tmp_path):
    conditions = """Permission is hereby granted to use or copy this program under the terms of the GNU LGPL,
    provided that the Copyright and this License are retained on all copies.
    User documentation of any code that uses this code or any
    modified version of this code must cite the Copyright and this License. Permission to modify the code and to
    distribute modified code is granted, provided the Copyright and this License are retained, and a notice that the
    code was modified is included."""
    files = {"a/knob/COPYRIGHT": f"{notice('Lesser General')}\n\n{conditions}", "a/knob/a.c": ""}
    assert ("code", "LGPL-3.0-or-later", None) in found(tmp_path, files)


def test_the_licence_file_of_a_test_is_aside(tmp_path):
    assert kinds(tmp_path, {"tests/knob/a.c": ""}, "tests/knob/COPYING") == ["aside"]


def test_paper_and_finding_are_one_entry(tmp_path):
    paperwork = [Bundled("LGPL-2.1-only", f"pkg/{INFO}/LICENSE_GEOS")]
    result = inspected(tmp_path, {"a.libs/libgeos.so.3": ELF}, paperwork=paperwork)
    assert [(entry.source, entry.component) for entry in result.bundled] == [("pkg/a.libs/libgeos.so.3", "GEOS")]


def test_the_gpl_text_that_comes_with_lgpl_code_is_not_gpl_code(tmp_path):
    files = {"knob/COPYING": TEXT, "knob/a.py": notice("Lesser General")}
    assert found(tmp_path, files, paperwork=[Bundled(GPL, "pkg/knob/COPYING")]) == [("code", "LGPL-3.0-or-later", None)]


def test_a_text_beside_a_permissive_one_needs_a_header_to_bear_it_out(tmp_path):
    assert kinds(tmp_path, {"knob/LICENSE": full_text("MIT"), "knob/a.c": ""}, "knob/COPYING") == ["paper", "code"]


def test_the_table_outranks_the_paperwork_of_a_librarys_whole_project(tmp_path):
    paperwork = [Bundled(GPL, f"pkg/{INFO}/LICENSE", ("LIBLZMA",))]
    assert found(tmp_path, {"a.libs/liblzma.so.5": ELF}, paperwork=paperwork) == [
        ("paper", GPL, "LIBLZMA"),
        ("library", "0BSD", "liblzma"),
    ]


def test_a_restriction_beside_code_is_on_that_code(tmp_path):
    files = {"knob/LICENSE": "Commercial or non-commercial. Do not sue.", "knob/a.py": ""}
    assert kinds(tmp_path, files, "knob/LICENSE", licence="LicenseRef-Restriction") == ["code"]


@pytest.mark.parametrize(("header", "kind"), [("", "code"), ("/* This file is in the public domain. */", "aside")])
def test_a_project_s_licence_file_is_not_for_files_that_state_other_terms(tmp_path, header, kind):
    assert kinds(tmp_path, {"knob/a.c": header}, "knob/COPYING") == [kind]


def test_a_content_licence_beside_the_codes_own_is_aside(tmp_path):
    files = {"knob/LICENSE": full_text("MIT"), "knob/a.js": ""}
    assert kinds(tmp_path, files, "knob/LICENSE", licence="CC-BY-SA-4.0") == ["aside"]


def test_a_text_that_spells_out_a_headers_choice_is_not_code(tmp_path):
    assert kinds(tmp_path, {"knob/a.c": "/* Dual licensed under MIT or GPLv3. */"}, "knob/COPYING") == ["paper"]


def test_a_library_that_the_paperwork_names_is_not_unidentified(tmp_path):
    files = {"a.libs/libknob-0a1b2c3d.so.1": ELF, "a.libs/libother-0a1b2c3d.so.1": ELF}
    result = inspected(tmp_path, files, paperwork=[Bundled("MIT", f"pkg/{INFO}/sboms/a.json", ("knob",))])
    assert result.unidentified == ("pkg/a.libs/libother-0a1b2c3d.so.1",)
