import pytest

from tests.licences.texts.samples import BSD_3, MIT, full_text, read


def parts(text):
    return list(dict.fromkeys((f.licence, f.third_party, f.component) for f in read(text).findings))


def test_named_components_with_their_choices_and_exceptions():
    text = f"""{BSD_3}
Name: runtime
License: GPL-3.0-or-later WITH GCC-exception-3.1

{full_text("GPL-3.0")}
Name: fonts
License: FTL OR GPL-2.0-or-later

{full_text("GPL-2.0")}
Name: quadmath
License: LGPL-2.1-or-later
"""
    assert parts(text) == [
        ("BSD-3-Clause", False, None),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", True, "runtime"),
        ("FTL OR GPL-2.0-or-later", True, "fonts"),
        ("LGPL-2.1-or-later", True, "quadmath"),
    ]
    assert not read(text).offers_choice


@pytest.mark.parametrize(
    ("introduction", "component"),
    [
        ("This product bundles widget, under this licence:", "widget"),
        ("This project includes code from the Widget project.", "Widget"),
        ("widget is redistributed within this package.", "widget"),
        ("## Bundled dependencies\n\n## @example/widget", "@example/widget"),
        ("Third-party licences", None),
    ],
)
def test_what_the_file_presents_as_other_peoples(introduction, component):
    assert parts(f"{MIT}\n{introduction}\n\n{BSD_3}") == [("MIT", False, None), ("BSD-3-Clause", True, component)]


def test_a_second_licence_is_the_packages_own_unless_the_file_says_otherwise():
    assert parts(f"{MIT}\n{BSD_3}") == [("MIT", False, None), ("BSD-3-Clause", False, None)]


def test_the_first_licence_and_a_rider_on_it_are_the_packages_own():
    text = f"This product bundles widget.\n\n{MIT}\nIt includes third-party code.\n\nCommercial use is prohibited."
    assert parts(text) == [("MIT", False, None), ("LicenseRef-Restriction", False, None)]


def test_a_components_choice_that_is_told_in_a_list():
    text = f"""{MIT}
This product bundles fonts. You must choose one of the two licenses below, then obey all its terms.

- The FreeType License, which has an advertising clause. It suits most products.

- The GNU General Public License version 2, for programs that already use it.
"""
    assert parts(text) == [("MIT", False, None), ("FTL OR GPL-2.0-only", True, "fonts")]


def test_a_remark_between_title_and_text_does_not_give_the_licence_away():
    text = f"MIT License\n\nPortions are derived from Widget.\n\n{MIT}\nNo commercial use."
    assert parts(text) == [("MIT", False, None), ("LicenseRef-Restriction", False, None)]


def test_one_components_choice_does_not_excuse_anothers_licence():
    text = f"{MIT}\nName: one\nLicense: MIT OR GPL-2.0-only\n\nName: two\n\n{full_text('GPL-2.0')}"
    assert ("GPL-2.0-only", True, "two") in parts(text)


@pytest.mark.parametrize(
    ("ending", "licence"),
    [
        ("The package as a whole is licensed under the GNU GPL version 3.", "GPL-3.0-only"),
        ("Everything else in this package is licensed under the GPL v3.", "GPL-3.0-only"),
        ("This package as a whole may not be used commercially.", "LicenseRef-Restriction"),
    ],
)
def test_a_file_can_come_back_to_the_packages_own_terms(ending, licence):
    assert parts(f"{MIT}\nThis product bundles widget:\n\n{BSD_3}\n{ending}")[-1] == (licence, False, None)


def test_a_leading_text_is_the_packages_own_whatever_its_title_says():
    text = f"MIT License\n\nPortions are derived from Widget.\n\n{full_text('GPL-3.0')}"
    assert ("GPL-3.0-only", False, None) in parts(text)


def test_a_passing_credit_does_not_take_over_a_rider():
    text = f"{MIT}\nSome files are copied from Widget, under the ISC license.\n\nCommercial use is prohibited."
    assert parts(text)[-1] == ("LicenseRef-Restriction", False, None)


def test_each_licence_of_a_sentence_is_a_finding_of_its_own():
    text = f"{MIT}\nThis product bundles widget.\n\nIt is licensed under the LGPL v2.1 and the GPL v2."
    assert parts(text)[1:] == [("LGPL-2.1-only", True, "widget"), ("GPL-2.0-only", True, "widget")]


def test_a_list_of_the_texts_that_are_included_grants_none_of_them():
    text = f"{MIT}\nThe following license texts are included in the following files:\n- GNU GPL version 2\n"
    assert read(text).licence == "MIT"


def test_a_component_keeps_its_name_until_the_next_rule():
    remark = "The library is under the ISC license.\n\nSome files are adapted from Gadget and are under the GPLv2+."
    text = f"{MIT}\nThird-party licences\n\n----\n\nWIDGET\n\n{remark}\n\n----\n\nZLIB\n\n{full_text('Zlib')}"
    assert parts(text)[-2:] == [("GPL-2.0-or-later", True, "WIDGET"), ("Zlib", True, "ZLIB")]


def test_thousands_of_stanzas_fit_the_budget():
    names = ["GPL-2+", "BSD", "LGPL-2.1+ or MPL-1.1", "Expat"]
    text = "".join(f"Files: src/m{n}/*\nCopyright: Holder {n}\nLicense: {names[n % 4]}\n\n" for n in range(4000))
    assert read(text).licence == "GPL-2.0-or-later AND LicenseRef-BSD AND (LGPL-2.1-or-later OR MPL-1.1) AND MIT"
