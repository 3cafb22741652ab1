import textwrap

import pytest

from tests.licences.texts.samples import BSD_3, COPYRIGHT, MIT, TEXTS, full_text, read

ODD = "Deployments by state bodies are billable."
PAPERWORK = """\
The MIT License (MIT)
Copyright (c) 2015-present, jane doe <jane@example.test>
Copyright 2019 Ewald van der Example (ewald) and other contributors. All rights reserved.
Portions Copyright Example Ltd.
Based on widget.js, copyright Jane Doe.
Widget is licensed under the terms of the MIT license, reproduced below.
Except where otherwise noted, all files are under the following licence:
See the AUTHORS file for the list of contributors.
Copyright (c) 2015 Example Industries, Inc. (aka Widget) and/or its subsidiary(-ies)
Widget is a registered trademark of Example Ltd.
You may select, at your option, one of the licenses listed above.
IN NO EVENT SHALL JANE DOE OR HER CONTRIBUTORS BE LIABLE FOR ANY DAMAGES.
Jane Doe
Copyright (c) 2020 Nor Example
No copyright assignment is required to contribute to the `widget` project.
Files carrying such notice may not be copied, modified, or distributed except according to those terms.
This software is distributed in the hope that it will be useful, but WITHOUT ANY WARRANTY.
The name of the author may not be used to endorse or promote products derived from this software.""".splitlines()


def passages(text):
    return [passage.text for passage in read(text).unexplained]


@pytest.mark.parametrize("name", sorted(TEXTS.keys() - {"ECL-2.0"}))
def test_a_standard_text_is_wholly_explained(name):
    assert passages(full_text(name)) == []


@pytest.mark.parametrize("line", PAPERWORK)
def test_titles_credits_and_pointers_are_explained(line):
    assert (read(f"{line}\n\n{MIT}").licence, passages(f"{line}\n\n{MIT}\n{line}")) == ("MIT", [])


def test_a_passage_has_its_lines_and_words():
    reading = read(f"{MIT}\n{textwrap.fill(ODD, 30)}\n")
    assert reading.licence == "MIT"
    assert [(p.first_line, p.last_line, p.text) for p in reading.unexplained] == [(21, 22, ODD)]


@pytest.mark.parametrize(
    "text",
    [
        f"{MIT}\n{ODD.upper()}",
        f"{MIT}\n{ODD.title()}",
        f"Licensed under the MIT license; deployments are billable.\n\n{MIT}",
        MIT.replace("Authors\n", "Authors, whose deployments are billable\n"),
        MIT.replace("any person", "any billable person"),
        BSD_3.replace("its contributors\n", "its contributors (deployments are billable)\n"),
        BSD_3.replace("HOLDERS AND CONTRIBUTORS", "HOLDERS, AND DEPLOYMENTS ARE BILLABLE,"),
        full_text("Apache-2.0").replace("Trademarks.", f"Trademarks. {ODD}"),
        full_text("Apache-2.0").replace("To apply the", f"{ODD} To apply the"),
        full_text("Python-2.0").replace("Guido remains", f"{ODD} Guido remains"),
    ],
    ids=range(10),
)
def test_words_cannot_hide_in_a_notice_a_wildcard_or_a_standard_passage(text):
    assert "billable" in " ".join(passages(text)).lower()


@pytest.mark.parametrize(
    "sentence",
    [
        "This software is licensed to Example Ltd.",
        "Licensed for use with Example software.",
        "Distribution rights are reserved by the author.",
        "This software is distributed under the Example Master License.",
        "See also the GPL for parts of this code.",
    ],
)
def test_terms_in_the_words_of_paperwork_are_not_explained(sentence):
    assert passages(f"{MIT}\n{sentence}") == [sentence]
    assert passages(MIT.replace("THE SOFTWARE IS", f"{sentence}\n\nTHE SOFTWARE IS")) == [sentence]


def test_a_digest_survives_spacing_years_and_versions_and_nothing_else():
    def digest(passage):
        (found,) = read(f"{MIT}\n{passage}").unexplained
        return found.digest

    passage = "Since 2019-2021, version 1.2 costs $1.50 a seat, for up to 5 seats."
    same = [textwrap.fill(passage, 25), passage.replace("2019-2021", "2024"), passage.replace("1.2", "10.0.3")]
    others = [
        passage.replace("$1.50", "$9.50"),
        passage.replace("5 seats", "2 seats"),
        passage.replace("up to", "over"),
    ]
    assert set(map(digest, same)) == {digest(passage)}
    assert len({digest(passage), *map(digest, others)}) == 4


def test_a_passage_quotes_the_real_copyright_line():
    assert "The Example Authors" in passages(f"{ODD}\n\n{COPYRIGHT}{ODD}\n\n{MIT}")[0]


@pytest.mark.parametrize(
    "aside",
    [
        "Widget was once distributed under a 'free for non-commercial use' licence, which ended in May 2000.",
        "Versions before 2.0 were released under the GPL v3.",
        "Four years after a release, we also grant it to you under the GNU General Public License, version 3.",
        "This project will be relicensed under the AGPL v3 in 2030.",
    ],
)
def test_history_and_promises_do_not_apply_and_are_shown(aside):
    assert (read(f"{MIT}\n{aside}").licence, passages(f"{MIT}\n{aside}")) == ("MIT", [aside])


@pytest.mark.parametrize(
    "text",
    [
        "This project is licensed under the GPL v3, and will become MIT licensed in 2030.",
        "It was released under the MIT license until 2020; it is now under the GPL v3.",
        "This file was copied before 2010 from Widget, under the GPL v3.",
    ],
)
def test_todays_terms_beside_history_or_a_promise_still_apply(text):
    assert "GPL-3.0-only" in read(text).licence.split(" AND ")


def test_a_notice_that_says_subject_to_is_explained():
    assert passages(f"{MIT}\nThe icons are subject to CC-BY-4.0.") == []


@pytest.mark.parametrize("before", ["The above copyright", "IN NO EVENT"])
@pytest.mark.parametrize("sentence", ["Modification is not permitted.", "Use is by permission of the author."])
def test_a_sentence_in_the_licences_own_words_cannot_hide_between_its_sentences(before, sentence):
    reading = read(MIT.replace(before, f"{sentence} {before}"))
    assert reading.licence != "MIT" or reading.unexplained


def test_a_full_stop_in_a_holders_name_ends_no_sentence():
    reading = read(MIT.replace("AUTHORS OR COPYRIGHT HOLDERS", "Example Software Design, Inc. OR ANY CONTRIBUTORS"))
    assert (reading.licence, reading.unexplained) == ("MIT", ())


def test_libjpegs_remark_on_an_article_restricts_nothing():
    remark = "Note: the Wallace article is copyright ACM and IEEE, and it may not be used for commercial purposes."
    assert read(f"{MIT}\n{remark}").licence == "MIT"
    assert read(f"{MIT}\n{remark.replace('article', 'software')}").licence == "MIT AND LicenseRef-Restriction"


@pytest.mark.parametrize(
    ("passage", "may_set_terms"),
    [
        ("knob - A swift parser of dates", False),
        ("Many thanks to Jo, whose patience is endless.", False),
        ("Jo began the project in 2013 to fill a dull winter.", False),
        ("It contains the certificates in PEM format.", False),
        ("The source distributions bundle several libraries that are compatibly licensed. We list these here.", False),
        ("This copy of Knob JSON processor Java 8 datatype module is licensed under the MIT License.", False),
        ("This is a Java port of Jo's swift parser. This project provides parsers for dates.", False),
        ("We only use those portions of the knob project that can be licensed under the MIT license.", False),
        ("(The file 'COPYING' is included in the jars that we release as is required by that license.)", False),
        ("This section summarizes those components and their licenses.", False),
        ("knob (src/main/native/knob) src/main/native/{dial|lever}.h org.example:dial:jar:1.2", False),
        ("This copy of Knob trial edition is licensed under the MIT License.", True),
        ("This copy of Knob date parser is licensed under the MIT License to teachers and pupils.", True),
        ("This project provides the software to teachers and pupils.", True),
        ("knob src/main/native/{dial|lever}.h src/main/for/{teachers|only}", True),
        (ODD, True),
        (f"Many thanks to Jo, whose patience is endless\n\n{ODD}", True),
        ("Many thanks to Jo, whom every company owes a dollar.", True),
        ("It contains code that needs a bought key.", True),
        ("knob - Hobbyists only", True),
    ],
)
def test_a_passage_is_presumed_to_set_terms_unless_it_is_plainly_a_remark(passage, may_set_terms):
    assert [found.may_set_terms for found in read(f"{MIT}\n{passage}").unexplained] == [may_set_terms]


def test_leave_to_reverse_engineer_names_no_licence():
    text = """Notwithstanding any other terms, you may reverse engineer this software to the extent
    required to debug changes to any libraries licensed under the GNU Lesser General Public License."""
    assert (read(text).licence, read(f"{MIT}\n{text}").licence) == (None, "MIT")
