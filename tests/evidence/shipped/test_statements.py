import pytest

from licencegate.evidence.shipped.statements import granted, tagged
from licencegate.evidence.shipped.subjects import SetAside
from tests.evidence.shipped.packages import licences, notice


def read(text, is_header=True):
    comment = text.encode()
    return list(map(str, [*tagged(comment), *(licence for licence, note in granted(comment, is_header) if not note)]))


@pytest.mark.parametrize(
    ("text", "licence"),
    [
        ("// SPDX-License-Identifier: GPL-2.0+", "GPL-2.0-or-later"),
        ("/* SPDX-License-Identifier: Apache-2.0 */", "Apache-2.0"),
        ("# SPDX-License-Identifier: LicenseRef-AcmeProprietary", "LicenseRef-Proprietary"),
        ("# Subject to the Mozilla Public License 1.0.", "MPL-1.0"),
        ("# Licensed under the GPL version 2 or 3.", "GPL-2.0-only OR GPL-3.0-only"),
        ("# Licensed under the Open Software License version 3.0", "OSL-3.0"),
        ("# Licensed under the LGPL: https://example.test/www.gnu.org/licenses/lgpl-2.1.html", "LGPL-2.1-only"),
        ("# Copyright {{ year }}. Licensed under the GPL.", "LicenseRef-GPL"),
        ("# Copyright 2020 Jo\n# Font renderer, released under the GPLv3.", "GPL-3.0-only"),
        ("# This file is part of Knob, which is licensed under the GPLv3.", "GPL-3.0-only"),
        ("# MIT licensed.\n# Copyright 2015 Knob. Knob is licensed under the GPLv3.", "GPL-3.0-only"),
        ("// SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note", "GPL-2.0-only WITH Linux-syscall-note"),
        (
            '# Licensed under the GPL v2. This file is subject to the "Classpath" exception.',
            "GPL-2.0-only WITH Classpath-exception-2.0",
        ),
        (
            "# Licensed under the GPL 3. As a special exception, you may distribute a larger work under any terms.",
            "GPL-3.0-only WITH AdditionRef-linking-exception",
        ),
        ("# Licensed under the GPL 3. As a special exception, you may link it with Knob.", "GPL-3.0-only"),
        ("# Jo licenses this file to you under the GNU GPL v3.", "GPL-3.0-only"),
        ("# The GNU GPL v3 applies to this file.", "GPL-3.0-only"),
        ("# Example code released under the GPL v3.", "GPL-3.0-only"),
        ("# Licensed under the GPLv3+", "GPL-3.0-or-later"),
        ("/*! Knob | (c) A. Author | SPDX-License-Identifier: GPL-2.0-only */", "GPL-2.0-only"),
        ("// Copyright 2020 Knob. SPDX-License-Identifier: GPL-2.0-only", "GPL-2.0-only"),
        ("/*! Knob | GNU GPL v2 | (c) A. Author */", "GPL-2.0-only"),
        ("# Copyright: (c) 2020, Knob\n# GNU General Public License v3.0+ (see COPYING)", "GPL-3.0-or-later"),
        ("# Knob, AGPL-3.0 License - https://example.test/license", "AGPL-3.0-only"),
        ("# Licence: GPL v2", "GPL-2.0-only"),
        ("# Loads the Knob dataset. This code is licensed under CC BY-NC 4.0.", "CC-BY-NC-4.0"),
        ("# Licensed under the GNU Gen-\n# eral Public License, version 2.", "GPL-2.0-only"),
        (
            "# Permission to use this software for research and non-profit purposes is granted.",
            "LicenseRef-Restriction",
        ),
        ("# Any use of the program without a valid license is prohibited.", "LicenseRef-Proprietary"),
        ("# Released under version 2.1 of the GNU Lesser\n# General Public License.", "LGPL-2.1-only"),
        ("# Distributed under the terms of the Lesser GNU Public License (LGPL).", "LicenseRef-LGPL"),
        ("# :license: AGPL v3, see LICENSE", "AGPL-3.0-only"),
        ("# License: https://example.test/www.gnu.org/licenses/gpl-2.0.html", "GPL-2.0-only"),
        ("/*! Knob 1.2 | (c) A. Author | GPL licensed */", "LicenseRef-GPL"),
        ("/* @license GPLv2 or later */", "GPL-2.0-or-later"),
        ("/* (c) 2006 the project - free software under the terms of the LGPL 2.1 */", "LGPL-2.1-only"),
        ("// This code is GPLed by its author", "LicenseRef-GPL"),
        ("# Licensed under the GPL 3, except parse(), which is MIT.", "GPL-3.0-only"),
        ("# Copied from knob.py, which is licensed under the GPLv2.", "GPL-2.0-only"),
        ("# Relicensed under the GPL v3 in 2019.", "GPL-3.0-only"),
        (
            "/* You may use this under the terms of either:\n\n * the LGPL v3\n\n or\n\n * the GPL v2 */",
            "LGPL-3.0-only OR GPL-2.0-only",
        ),
        (
            "# Do as COPYING says. No fitness for a PARTICULAR PURPOSE. See the GNU General Public License.",
            "LicenseRef-GPL",
        ),
        ("# This file is subject to the terms of the Mozilla Public License, v. 2.0.", "MPL-2.0"),
        (
            "/*!\n * Licensed GPLv3 for open source use\n * or Knob Commercial License */",
            "GPL-3.0-only OR LicenseRef-Proprietary",
        ),
        ("# Licensed under the GPL 2. As a special exception, you may link it with OpenSSL.", "GPL-2.0-only"),
        ("# Licensed under the CC BY-NC-SA 4.0 license", "CC-BY-NC-SA-4.0"),
        ("// Use of this software is governed by the Business Source License", "BUSL-1.1"),
        ("# This software is free for non-commercial, research and evaluation use", "LicenseRef-Restriction"),
        ("# This code may not be used for commercial purposes.", "LicenseRef-Restriction"),
        ("// Unauthorized copying of this file, via any medium, is strictly prohibited", "LicenseRef-Proprietary"),
        ("// The license of this source file is GPLv2.", "GPL-2.0-only"),
        (
            "/* GNU GENERAL PUBLIC LICENSE\n Version 3, 29 June 2007\n Copyright Free Software Foundation */",
            "GPL-3.0-only",
        ),
        (
            "/* Copyright 2018 Knob. Disclosure without the express written consent of Knob is prohibited. */",
            "LicenseRef-Proprietary",
        ),
        (
            "# Copyright 2015 Knob\n\n# Licensed under the GPL v2.\n\n# Licensed under the Apache License.",
            "GPL-2.0-only OR LicenseRef-Apache",
        ),
        (
            "# Copyright 2020 Us. Licensed under the MIT license.\n# Copyright 2015 Knob. Licensed under the GPL v2.",
            "GPL-2.0-only",
        ),
        (
            "/* You must choose one of two licenses:\n a) GNU AGPL v3\n b) Knob Professional License */",
            "AGPL-3.0-only OR LicenseRef-Proprietary",
        ),
        (
            "# Licensed under the GPL v2. It may not be relicensed unless you are given written permission.",
            "GPL-2.0-only",
        ),
        ("# Licensed under the GPL v2. Keep our names out, except where we have given permission.", "GPL-2.0-only"),
        ("/* Dual licensed under the MIT and GPL licenses. */", "MIT OR LicenseRef-GPL"),
        (
            "// Licensed under the Apache License. Alternatively, it may be used under the GPL v2.",
            "GPL-2.0-only OR LicenseRef-Apache",
        ),
    ],
)
def test_a_statement_is_read(text, licence):
    assert read(text) == [licence]


@pytest.mark.parametrize(
    "text",
    [
        "// Written afresh, because the other parser is under the GPL.",
        "# The fast backend is licensed under the GPL, so it is left out.",
        "# This file is not covered by the GPL.",
        "# Written by A. Author for the project. Permission to use under GPL terms is granted.",
        "# Originally released under the LGPL.",
        "# Copyright A. Author. Licensed under the GPL. Relicensed to BSD for this project.",
        "# Licensed under the GPL; used here with the author's kind permission.",
        "# This license is approved as GPL-compatible.",
        "/* Copyright A. This header is BSD-style. The rest of Knob is licensed under the GPL, version 2. */",
        "# Copyright A.\n#\n# Other tools:\n# - knob:\n#     GPL\n#     Linux only",
        "# The pretrained weights are released under CC BY-NC 4.0.",
        "// SPDX-License-Identifier: UNLICENSED",
        "# Free for commercial and non-commercial use.",
        "# Licensed under the MIT license.",
        "# Permission to use this software for non-profit or commercial purposes is granted.",
        "# Checks for a GPL-3.0 license",
        "# The Knob dataset.\n#\n# Copyright 2020 Knob.\n# Knob is released under CC BY-NC-SA 4.0.",
        "# Loads Knob.\n#\n# Data License:\n# Copyright 2020 Knob.\n# Released under CC BY-NC-SA 4.0.",
        "# Each file has a line such as SPDX-License-Identifier: GPL-2.0",
    ],
)
def test_a_mention_or_a_lifted_licence_is_no_statement(text):
    assert read(text) == []


def test_a_bare_label_counts_only_in_a_header_or_beside_an_author():
    assert read("# License: GPL", is_header=False) == []
    assert read("# Author: A\n# License: GPL", is_header=False) == ["LicenseRef-GPL"]


def test_a_slip_in_the_warranty_paragraph_adds_no_licence():
    text = "# Licensed under the LGPL v3.\n# No fitness for a PARTICULAR PURPOSE. See the GNU General Public License."
    assert read(text) == ["LGPL-3.0-only"]


def test_the_lgpls_own_words_on_the_gpl_grant_nothing():
    text = """/* Knob is compiled from these sources.

    GNU LESSER GENERAL PUBLIC LICENSE
    Version 2.1, February 1999

    Copyright (C) 1991, 1999 Free Software Foundation, Inc.

    Most GNU software, including some libraries, is covered by the ordinary GNU General Public License. */"""
    assert read(text) == ["LGPL-2.1-only"]


@pytest.mark.parametrize(
    "remark",
    [
        "An alternative JSON parser.",
        "A job runner with exception handling.",
        "Checks the permissions of ${HOME}, or else selects either Apache or MIT logs",
        "The logo is used with permission.",
        "The icons were relicensed under the MIT license.",
        "Relicensed from the MIT license in 2019.",
        "For alternative licensing terms, write to us.",
        "It uses Knob (MIT license).",
        "Loads fonts if they are not there",
    ],
)
@pytest.mark.parametrize("grant", [notice(), "# Copyright 2020 Jo\n# Released under the GNU GPL v3 or later.\n"])
def test_no_other_sentence_cancels_a_grant(grant, remark):
    assert read(f"# {remark}\n{grant}") == read(f"{grant}# {remark}") == ["GPL-3.0-or-later"]


def test_a_tag_does_not_hide_another_licence_in_the_prose():
    assert read("# SPDX-License-Identifier: MIT\n" + notice()) == ["MIT", "GPL-3.0-or-later"]
    assert read("# SPDX-License-Identifier: MIT OR GPL-3.0-only\n" + notice()) == ["MIT OR GPL-3.0-only"]
    assert read("# Parses a tag such as\n# SPDX-License-Identifier: GPL-2.0-only") == []


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Bindings for Knob.\nCopyright 2020 Jo.\nKnob is licensed under the GPL.", SetAside.OTHER),
        ("Copyright 2020 Jo. MIT licence.\nKnob is licensed under the GPL.", SetAside.OTHER),
        ("Copyright 2020 Jo. Knob is licensed under the GPL; install it yourself.", SetAside.OTHER),
        ("Copyright 2020 Jo. A replacement for Knob, a library licensed under the GPL.", SetAside.OTHER),
        ("Copyright 2020 Jo. It calls Knob, which is available under the GPL.", SetAside.OTHER),
        ("Copyright 2020 Jo. The fonts used by this library are licensed under the GPL.", SetAside.CONTENT),
        ("Copyright 2020 Jo. Requires Knob (GPL).", SetAside.OTHER),
        ("Copyright 2020 Jo. This file works with any program distributed under the GPL.", SetAside.OTHER),
        ("Copyright 2020 Jo. The dependencies of this package are licensed under the GPL.", SetAside.OTHER),
        ("This file was originally released under the GPL.", SetAside.LAPSED),
        ("Alternatively, this file may be distributed under the GPL.", SetAside.ALTERNATIVE),
    ],
)
def test_a_grant_that_is_set_aside_says_why(text, note):
    assert [(str(found.licence), found.note) for found in granted(text.encode(), True)] == [("LicenseRef-GPL", note)]


def test_a_grant_behind_many_mentions_still_counts():
    assert read("It calls Knob, which is under the LGPL. " * 200 + "Released under the GPLv3.")[0] == "GPL-3.0-only"


def test_a_tag_that_is_all_brackets_is_no_error():
    assert read("// SPDX-License-Identifier: " + "(" * 150 + "MIT") == []


SIGNED = "# Copyright 2014 Jo\n# "
OWN = "# Copyright 2014 Jo. Licensed under the MIT license.\n# "


@pytest.mark.parametrize(
    ("text", "licence"),
    [
        ("# Knob \U0001f680 AGPL-3.0 License - https://example.test/license", "AGPL-3.0-only"),
        (f"{SIGNED}This software and its documentation are distributed under the GPL v3.", "GPL-3.0-only"),
        (f"{SIGNED}License: https://example.test/opensource.org/licenses/GPL-3.0", "GPL-3.0-only"),
        (f"// @license magnet:?xt=urn:btih:{'1f' * 20}&dn=gpl-3.0.txt GPL-v3-or-Later", "GPL-3.0-or-later"),
        (f"{OWN}The CRC routine below comes from Knob and is licensed under the GPL v2.", "GPL-2.0-only"),
        (f"{SIGNED}This file was relicensed from MIT to GPLv3.", "GPL-3.0-only"),
        (f"{SIGNED}You should have received a copy of the GNU General Public License with this.", "LicenseRef-GPL"),
        (f"{SIGNED}See LICENSE file (GPLv3) for details.", "GPL-3.0-only"),
        ("# Knob is Free Software released under the GNU/GPL License.", "LicenseRef-GPL"),
        (f"{SIGNED}Source code and binaries are released under the GNU GPL v3.", "GPL-3.0-only"),
        (f"{SIGNED}Derived from Knob. The resulting code is licensed under the GPL v2.", "GPL-2.0-only"),
        (f"{OWN}Jo's modifications are licensed under CC BY-NC 4.0.", "CC-BY-NC-4.0"),
        ("# (C)1998 Jo -- This code is GPL.\n# (C)1999 Al\n# It filters.", "LicenseRef-GPL"),
        (
            "#!/usr/bin/python\n# GNU General Public License v3.0+ (see COPYING or https://example.test/gpl)",
            "GPL-3.0-or-later",
        ),
        (f"{SIGNED}Copying policy: GPL v2", "GPL-2.0-only"),
        (f"{SIGNED}Knob is free software; see the GNU GPL version 2 for conditions.", "GPL-2.0-only"),
        (f"{SIGNED}Sie d\u00fcrfen es unter den Bedingungen der GNU GPL v3 weitergeben.", "GPL-3.0-only"),
        (f"{SIGNED}This software is the confidential and proprietary information of Knob.", "LicenseRef-Proprietary"),
        (f"{SIGNED}Copying is strictly forbidden unless prior written permission is had.", "LicenseRef-Proprietary"),
        (f"{SIGNED}You may not redistribute this file without written permission.", "LicenseRef-Proprietary"),
        (f"{SIGNED}Commercial use requires a license.", "LicenseRef-Proprietary"),
        (f"{SIGNED}License: GPL v2 / 3 point BSD", "GPL-2.0-only OR LicenseRef-BSD"),
    ],
)
def test_a_rarer_grant_is_found_and_read(tmp_path, text, licence):
    assert read(text) == [licence]
    name = "a.js" if text.startswith("//") else "a.py"
    assert licences(tmp_path, {name: text}) == [licence] * (" OR " not in licence)


@pytest.mark.parametrize(
    "sentence",
    [
        "This file used to be licensed under the LGPL.",
        "Until version 2.0 this library was distributed under the GPL.",
        "This code can be used in projects licensed under the GPL.",
        "Use of the name of the author in advertising is prohibited without prior written permission.",
        "This code is licensed under CC BY-NC 4.0. No code was used from Knob, however.",
        "This is free software; no GPL code was used.",
        "License policy: GPL and AGPL are rejected.",
        "This wrapper talks to Knob. Knob is free software distributed under the GNU GPL v3.",
        "The API is free for non-commercial use only.",
        "TODO: drop knob (LGPL).",
        "Replacement for the GPL-licensed knob package.",
        "When linked against Knob, the combined work is distributed under the GPL.",
        "The weight files adapted from Knob are under CC BY-NC 4.0.",
    ],
)
def test_a_copyright_line_makes_no_grant_of_a_remark(sentence):
    assert read(SIGNED + sentence) == read(OWN + sentence) == []
