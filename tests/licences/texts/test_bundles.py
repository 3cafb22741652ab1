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
