import pytest

from tests.licences.texts.samples import MIT, read

CLEAN = f"""\
Dual licensed under the "MIT" license or the
GNU General Public License version 2, at your option.

{MIT}
You can't use this
software for profit.

This product bundles widget:

SPDX-License-Identifier: Apache-2.0
"""


def framed(before, after=""):
    return "".join(f"{before}{line}{after}\n" for line in CLEAN.splitlines())


SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "crlf converted twice": CLEAN.replace("\n", "\r\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "curly quotes": CLEAN.replace('"', "\u201c").replace("'", "\u2019"),
    "invisible marks": CLEAN.replace("General", "Gen\u00ader\u200bal"),
    "ligatures": CLEAN.replace("fi", "\ufb01"),
    "entities": CLEAN.replace("'", "&#39;").replace("General ", "General&nbsp;"),
    "emphasis": CLEAN.replace("can't", "**can't**").replace("General Public", "_General Public_"),
    "c comments": framed("/* ", " */"),
    "html comments": framed("<!-- ", " -->"),
    "html breaks": framed("", "<br>"),
    **{mark: framed(mark) for mark in ("# ", "// ", "> ", "-- ", "REM ", "dnl ", ":: ")},
}


@pytest.mark.parametrize("how", SAVED)
def test_the_way_a_file_is_saved_changes_no_finding_and_no_line(how):
    assert [finding.first_line for finding in read(CLEAN).findings] == [1, 6, 24, 29]
    assert read(SAVED[how]) == read(CLEAN)
