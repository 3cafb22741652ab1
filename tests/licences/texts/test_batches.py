import pytest

from licencegate.errors import GateError
from licencegate.licences.budget import Budget
from licencegate.licences.texts import read_texts
from tests.licences.texts.samples import BSD_3, MIT, read

BATCH = [MIT, "", BSD_3, MIT + "No commercial use.", "Licensed under the GPLv2 or MIT.", "x\n" * 7 + MIT]


def test_a_reading_depends_on_nothing_but_its_text():
    assert read_texts(BATCH) == [read(text) for text in BATCH]


def test_a_file_that_takes_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr(Budget, "STEPS", 20_000)
    with pytest.raises(GateError, match="too long"):
        read_texts([MIT, "Licensed under the GPL. " * 1000])
