import os

import pytest

from licencegate.errors import GateError
from licencegate.licences import texts
from licencegate.licences.texts import read_texts
from licencegate.licences.texts.matches import Budget
from tests.licences.texts.samples import BSD_3, MIT, read

BATCH = [MIT, "", BSD_3, MIT + "No commercial use.", "Licensed under the GPLv2 or MIT.", "x\n" * 7 + MIT]


@pytest.fixture
def eager_workers(monkeypatch):
    monkeypatch.setattr(texts, "_WORTH_A_WORKER", 1)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_reading_depends_on_nothing_but_its_text(eager_workers, workers):
    told = []
    assert read_texts(BATCH, workers, lambda *counts: told.append(counts)) == [read(text) for text in BATCH]
    assert told[-1][0] == told[-1][1] > 1


def test_texts_are_still_read_where_processes_are_refused(eager_workers, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "fork", refuse)
    assert read_texts(BATCH, 2) == [read(text) for text in BATCH]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_file_that_takes_too_much_work_is_refused(eager_workers, monkeypatch, workers):
    monkeypatch.setattr(Budget, "STEPS", 20_000)
    with pytest.raises(GateError, match="too long"):
        read_texts([MIT, "Licensed under the GPL. " * 1000], workers)
