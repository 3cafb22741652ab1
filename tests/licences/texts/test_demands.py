import pytest

from tests.licences.texts.demands import DEMANDS, HARMLESS
from tests.licences.texts.samples import BSD_3, MIT, full_text, read
from tests.licences.texts.test_riders import PLACES

TEXTS = {"MIT": MIT, "BSD-3-Clause": BSD_3, "ISC": full_text("ISC"), "Apache-2.0": full_text("Apache-2.0")}


@pytest.mark.parametrize("demand", DEMANDS)
def test_a_demand_in_any_words_is_a_restriction(demand):
    found = {place: read(put(demand)).licence for place, put in PLACES.items()}
    assert found == dict.fromkeys(PLACES, "MIT AND LicenseRef-Restriction")
    for licence, text in TEXTS.items():
        assert read(f"{text}\n{demand}").licence == f"{licence} AND LicenseRef-Restriction"


@pytest.mark.parametrize("demand", DEMANDS)
def test_a_demand_as_a_further_clause_is_a_restriction(demand):
    text = BSD_3.replace("\nTHIS SOFTWARE", f"4. {demand}\n\nTHIS SOFTWARE")
    assert read(text).licence == "BSD-3-Clause AND LicenseRef-Restriction"


@pytest.mark.parametrize("remark", HARMLESS)
def test_a_harmless_clause_is_no_demand(remark):
    for licence, text in TEXTS.items():
        assert [read(f"{remark}\n\n{text}").licence, read(f"{text}\n{remark}").licence] == [licence, licence]


def test_a_preface_that_makes_room_for_other_licences_is_no_demand():
    assert read(f"This licence applies to the whole program except as described below.\n\n{MIT}").licence == "MIT"


@pytest.mark.parametrize("text", [full_text("MPL-2.0"), f"{MIT}\n{BSD_3}"], ids=["copyleft", "two texts"])
def test_the_burden_is_inverted_only_beside_one_permissive_text(text):
    assert "Restriction" not in read(f"{text}\nThe tables must remain in this order.").licence


def test_a_harmless_clause_excuses_no_demand_that_is_joined_to_it():
    text = f"{MIT}\nYou must credit the authors, and you must leave the usage reporting switched on."
    assert read(text).licence == "MIT AND LicenseRef-Restriction"
