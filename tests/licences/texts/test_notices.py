import textwrap

import pytest

from tests.licences.texts.samples import BSD_2, BSD_3, MIT, full_text, read


def rows(table):
    return [tuple(cell.strip().replace("\\n", "\n") for cell in row.split("=>")) for row in table.strip().splitlines()]


GRANTS = rows(r"""
MIT => MIT
Apache-2.0 => Apache-2.0
BSD => LicenseRef-BSD
MIT © The Example Authors => MIT
[MIT](LICENSE) => MIT
[MIT](./LICENSE) License © 2024 The Example Authors => MIT
Copyright 2024 The Example Authors (MIT License) => MIT
ISC, see LICENSE for details. => ISC
GPLv3 => GPL-3.0-only
GNU GPL v2 or later => GPL-2.0-or-later
Apache 2.0 => Apache-2.0
Apache License, Version 2.0 => Apache-2.0
The Unlicense => Unlicense
CC0 => CC0-1.0
Zlib => Zlib
License: MPL 2.0 => MPL-2.0
# SPDX-License-Identifier: GPL-2.0+ => GPL-2.0-or-later
/* SPDX-License-Identifier: (MIT OR Apache-2.0) AND Zlib */ => (MIT OR Apache-2.0) AND Zlib
SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note => GPL-2.0-only WITH Linux-syscall-note
SPDX-License-Identifier: LicenseRef-Example => LicenseRef-Unknown-Terms
Released under the MIT license. => MIT
This project is MIT-licensed. => MIT
This project is licensed under the terms of the BSD 2-Clause licence. => BSD-2-Clause
Use of this source code is governed by a BSD-style license. => LicenseRef-BSD
Licensed under the Apache license. => LicenseRef-Apache
Distributed under the Boost Software License, Version 1.0. => BSL-1.0
This program is free software under the GNU GPL. => GPL-1.0-or-later
This code is GPL. => GPL-1.0-or-later
Licensed under version 3 of the GNU Affero General Public License. => AGPL-3.0-only
Under LGPL as published by\nthe FSF; either version 2.1, or (at your\noption) any later version. => LGPL-2.1-or-later
It is under GPL version 2 or 3. => GPL-2.0-only OR GPL-3.0-only
Licensed under the GPLv2 with the Classpath exception. => GPL-2.0-only WITH Classpath-exception-2.0
Licensed under the Apache License v2.0 with LLVM Exceptions. => Apache-2.0 WITH LLVM-exception
Licensed under Creative Commons Attribution-NonCommercial-ShareAlike 4.0. => CC-BY-NC-SA-4.0
Licensed under the Mozilla Public License. => LicenseRef-MPL
The GNU General Public License v3 applies to this program. => GPL-3.0-only
We have chosen the AGPL-3.0 for this project. => AGPL-3.0-only
You should have received a copy of the GNU General Public License along with this program. => GPL-1.0-or-later
Dieses Programm steht unter der GNU General Public License Version 3. => GPL-3.0-only
Code is under the MIT license, and the docs are under CC-BY-4.0. => MIT AND CC-BY-4.0
Licensed under the MIT and Apache 2.0 licenses. => MIT AND Apache-2.0
Licensed under MIT, except for the parser or lexer, which is under the GPLv3. => MIT AND GPL-3.0-only
Dual licensed under MIT and GPLv3: you must comply with both. => MIT AND GPL-3.0-only
Dual licensed: the client is under the MIT license and the server is under the AGPLv3. => MIT AND AGPL-3.0-only
One of the files is under the MIT and GPLv2 licenses. => MIT AND GPL-2.0-only
SPDX-License-Identifier: MIT, but the parser is under the GPLv3 => MIT AND GPL-3.0-only
Licensed under the AGPLv3. A commercial license is available. => AGPL-3.0-only
""")

CHOICES = rows(r"""
MIT OR Apache-2.0 => MIT OR Apache-2.0
MIT/Apache-2.0 => MIT OR Apache-2.0
Dual licensed under the MIT and GPLv2 licenses. => MIT OR GPL-2.0-only
Available under the MIT, ISC or Zlib licence. => MIT OR ISC OR Zlib
Licensed under either of\n\n * Apache License, Version 2.0\n * MIT license\n\nat your option. => Apache-2.0 OR MIT
You may choose between the MIT license and the GPLv3. => MIT OR GPL-3.0-only
You may use it under either the LGPL v2.1 or (at your option) the MPL 1.1. => LGPL-2.1-only OR MPL-1.1
Licensed under the GPLv2.\n\nAlternatively, it may be used under the MIT license. => GPL-2.0-only OR MIT
Licensed under the EPL 2.0 and the Apache License 2.0. You may use either of these licenses. => EPL-2.0 OR Apache-2.0
Licensed under the GPLv3 or a commercial license. => GPL-3.0-only OR LicenseRef-Proprietary
You may redistribute it under the same terms as Perl itself. => Artistic-1.0-Perl OR GPL-1.0-or-later
Pick one of these licences:\n\n- MIT\n- GPL-3.0-or-later => MIT OR GPL-3.0-or-later
""")

MENTIONS = """\
This licence is compatible with the GPL.
This is a GPL-compatible licence.
Unlike the GPL, it lets you keep your changes private.
This software is not licensed under the GPL.
Earlier releases were formerly licensed under the LGPL.
You may combine it with other software that is released under the GPL.
Previous versions were dual licensed under Apache-2.0 or GPL-2.0.
No GPL code is included.
It does not contain any GPL code.
See tools/lgpl/check.py for how this is checked.
Developed under a grant from MIT.
It runs under Apache and nginx.""".splitlines()


@pytest.mark.parametrize(("text", "licence"), GRANTS)
def test_a_notice_grants(text, licence):
    assert read(text).licence == licence


@pytest.mark.parametrize(("text", "licence"), CHOICES)
def test_a_choice_is_one_finding(text, licence):
    reading = read(text)
    assert (reading.licence, [f.licence for f in reading.findings], reading.offers_choice) == (licence, [licence], True)


@pytest.mark.parametrize("margin", ["", "// ", " * ", "# "])
def test_line_breaks_and_comment_marks_change_no_notice(margin):
    for text, licence in GRANTS + CHOICES:
        for width in range(30, 70, 3) if "\n" not in text and "SPDX" not in text else ():
            wrapped = textwrap.indent(
                textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False), margin
            )
            assert read(wrapped).licence == licence, wrapped


@pytest.mark.parametrize("mention", MENTIONS)
def test_a_mention_is_no_grant(mention):
    assert read(f"{MIT}\n{mention}").licence == "MIT"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Copyright 2024 Example Ltd. All rights reserved.",
        "See the LICENSE file in the root folder.",
        "The authors grant you a perpetual, royalty-free patent license to make, use and sell this implementation.",
        "[![License: MIT](https://example.test/badge.svg)](https://example.test/mit)",
    ],
    ids=lambda text: text[:30],
)
def test_a_file_that_is_no_licence(text):
    assert read(text)[:3] == (None, (), False)


@pytest.mark.parametrize(
    ("host", "path", "licence"),
    [
        ("opensource", "licenses/MIT", "MIT"),
        ("apache", "licenses/LICENSE-2.0.txt", "Apache-2.0"),
        ("gnu", "licenses/old-licenses/lgpl-2.1.html", "LGPL-2.1-only"),
        ("creativecommons", "licenses/by-nc/4.0/", "CC-BY-NC-4.0"),
        ("gnu", "licenses/gpl-faq.html", None),
    ],
)
def test_an_address(host, path, licence):
    assert read("See " + "/".join(["https:", "", f"{host}.org", path])).licence == licence


@pytest.mark.parametrize(
    "text",
    [
        "This project is dual licensed, see LICENSE-A and LICENSE-B.",
        "It is made available under the terms of *either* of the licenses found in LICENSE.APACHE or LICENSE.BSD.",
        "Use of this software is subject to your choice of exactly one of the following two licenses.",
    ],
)
def test_a_choice_among_neighbouring_files(text):
    assert read(text) == (None, (), True, ())


def test_texts_spell_out_the_branches_of_a_choice():
    text = f"Dual licensed under the MIT or GPLv3 licenses.\n\n{MIT}\n{full_text('GPL-3.0')}"
    assert {finding.licence for finding in read(text).findings} == {"MIT OR GPL-3.0-only"}


def test_a_choice_finds_its_branches_among_the_texts():
    assert read(f"You may use either of the following licenses.\n\n{MIT}\n{BSD_3}").licence == "MIT OR BSD-3-Clause"


@pytest.mark.parametrize(
    "text",
    [
        f"{MIT}\n{full_text('GPL-3.0')}",
        f"Licensed under MIT or GPLv3.\n\nThe file table.go has the following licence:\n{full_text('GPL-3.0')}",
        f"The examples are licensed under MIT or GPLv3.\n\n{full_text('GPL-3.0')}",
        "Licensed under MIT or GPLv3. Some files are licensed under the GPLv3.",
        f"{MIT}\nAlternatively, write to us.\n\n{full_text('GPL-3.0')}",
        f"Dual licensed: buy a commercial licence or use this one.\n\n{full_text('GPL-3.0')}\n{MIT}",
    ],
    ids=range(6),
)
def test_a_licence_outside_any_choice_is_required(text):
    assert "GPL-3.0-only" in read(text).licence.split(" AND ")


def test_later_versions_are_no_choice():
    reading = read(
        f"Licensed under the GPL, version 2 or (at your option) any later version.\n\n{full_text('GPL-2.0')}"
    )
    assert (reading.licence, reading.offers_choice) == ("GPL-2.0-or-later", False)


@pytest.mark.parametrize("title", ["BSD License", "BSD 3-Clause License", "Licensed under the BSD license:"])
def test_the_text_settles_a_loose_title(title):
    assert read(f"{title}\n\n{BSD_2}").licence == "BSD-2-Clause"


def test_a_copyleft_title_is_not_dropped():
    assert read(f"GNU General Public License v3\n\n{MIT}").licence == "GPL-3.0-only AND MIT"


ECLIPSE = (
    "This tool is made available under the terms of the Eclipse Public License v2.0\n"
    "and Eclipse Distribution License v1.0 which accompany this distribution.\n\n"
)


@pytest.mark.parametrize(
    "sign",
    [
        "Our FAQ explains what dual-licensing means for you.",
        "The project is dual licensed.",
        "SPDX-License-Identifier: EPL-2.0 OR BSD-3-Clause",
    ],
)
def test_the_eclipse_pair_is_a_choice_where_the_file_says_so(sign):
    reading = read(f"Eclipse Public License - v 2.0\n\n{ECLIPSE}{sign}\n\n{full_text('EPL-2.0')}")
    assert (reading.licence, reading.offers_choice) == ("EPL-2.0 OR BSD-3-Clause", True)


@pytest.mark.parametrize(
    "remark", ["", "The project is not dual licensed.", "Dual-licensing aside, both licenses apply."]
)
def test_the_eclipse_pair_is_required_when_in_doubt(remark):
    assert read(ECLIPSE + remark).licence == "EPL-2.0 AND BSD-3-Clause"


def test_a_remark_on_dual_licensing_makes_no_choice_of_another_pair():
    text = "Released under the MIT License and the GPLv3.\n\nOur FAQ explains what dual-licensing means for you."
    assert read(text).licence == "MIT AND GPL-3.0-only"


@pytest.mark.parametrize(
    ("text", "licence"),
    [
        ("licensed under the gnu lesser general public license version 2 1", "LGPL-2.1-only"),
        ("licensed under lgplv2 1 or later", "LGPL-2.1-or-later"),
        ("licensed under version 2 1 of the gnu lesser general public license", "LGPL-2.1-only"),
        ("Licensed under the GPL version 2 1) as a library and 2) as a program", "GPL-2.0-only"),
        ("Licensed under the GPL version 2 1991", "GPL-2.0-only"),
    ],
    ids=range(5),
)
def test_a_version_that_lost_its_full_stop(text, licence):
    assert read(text).licence == licence


def test_a_choice_with_remarks_on_each_branch_and_a_folder_of_texts():
    reading = read(
        "Use of this renderer is subject to your choice of exactly one of\n"
        "these two licenses:\n"
        "  * The FreeType License, which is similar to the old BSD license and has\n"
        "    a clause about credit, or\n"
        "  * The GNU General Public License (GPL), version 2 or later.\n\n"
        "You will find them in licenses/first.txt and licenses/second.txt respectively,\n"
        "and at https://example.org/terms.html\n\n"
        "The pictures in the samples directory are licensed separately. See\n"
        "samples/COPYING for those.\n"
    )
    assert (reading.licence, reading.offers_choice) == ("FTL OR GPL-2.0-or-later", True)
    assert "restriction" not in {finding.kind for finding in reading.findings}


TRIPLE = """\
The contents of this file are subject to the Mozilla Public License Version 1.1 (the "License"); you may not use this
file except in compliance with the License.

The Original Code is Widget.

The Initial Developer of the Original Code is Example Ltd.

Alternatively, the contents of this file may be used under the terms of either the GNU General Public License Version 2
or later (the "GPL"), or the GNU Lesser General Public License Version 2.1 or later (the "LGPL"), in which case the
provisions of the GPL or the LGPL are applicable instead of those above. If you wish to allow use of your version of
this file only under the terms of either the GPL or the LGPL, and not to allow others to use your version of this file
under the terms of the MPL, indicate your decision by deleting the provisions above and replace them with the notice
and other provisions required by the GPL or the LGPL. If you do not delete the provisions above, a recipient may use
your version of this file under the terms of any one of the MPL, the GPL or the LGPL.
"""


@pytest.mark.parametrize("head", ["", "Version: MPL 1.1/GPL 2.0/LGPL 2.1\n\n"])
@pytest.mark.parametrize("tail", ["", full_text("GPL-2.0") + full_text("LGPL-2.1")], ids=["notice", "with texts"])
def test_mozillas_triple_licence_is_one_choice(head, tail):
    assert read(f"{head}{TRIPLE}\n{tail}").licence == "MPL-1.1 OR GPL-2.0-or-later OR LGPL-2.1-or-later"


@pytest.mark.parametrize(
    ("words", "text", "licence"),
    [
        (
            "You have unlimited permission to link the compiled version of this library into combinations with others.",
            "GPL-2.0",
            "GPL-2.0-only WITH GCC-exception-2.0",
        ),
        (
            "We give you permission to convey to a third party a Combined Work that links statically to this Library.",
            "LGPL-3.0",
            "LGPL-3.0-only WITH LGPL-3.0-linking-exception",
        ),
        (
            "As a special exception, you may link this library with any program.",
            "GPL-3.0",
            "GPL-3.0-only WITH AdditionRef-linking-exception",
        ),
        ("As a special exception, you may link this library with any version of OpenSSL.", "GPL-3.0", "GPL-3.0-only"),
    ],
)
def test_a_linking_exception_above_or_below_a_text_goes_with_it(words, text, licence):
    assert read(f"{words}\n\n{full_text(text)}").licence == read(f"{full_text(text)}\n\n{words}").licence == licence
