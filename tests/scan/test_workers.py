import multiprocessing
import os
import sys

import pytest

from licencegate.scan.workers import in_parallel


def test_results_come_back_in_order_from_several_processes():
    meeting = multiprocessing.Barrier(3, timeout=60)

    def work(number):
        # Three of the tasks can only end if three processes are at work at once.
        if number % 1000 == 0:
            meeting.wait()
        return number, os.getpid(), "x" * number

    results = in_parallel(work, range(3000), 3)
    assert [(number, len(text)) for number, _, text in results] == [(number, number) for number in range(3000)]
    assert len({process for _, process, _ in results}) == 3


def test_nested_work_shares_the_cores():
    results = in_parallel(lambda row: in_parallel(lambda column: row * column, range(50), 2), range(5), 2)
    assert results == [[row * column for column in range(50)] for row in range(5)]


def test_the_work_of_a_worker_that_dies_is_not_lost():
    parent = os.getpid()
    assert in_parallel(lambda number: number if os.getpid() == parent else os._exit(0), range(5), 2) == [0, 1, 2, 3, 4]


def test_the_first_error_is_raised_here():
    with pytest.raises(KeyError, match="2"):
        in_parallel({0: 0, 1: 1}.__getitem__, range(5), 2)


def test_the_work_is_done_where_processes_are_refused(monkeypatch):
    def refuse():
        raise PermissionError

    monkeypatch.setattr(os, "fork", refuse)
    assert in_parallel(abs, range(-3, 0), 2) == [3, 2, 1]


def test_macos_is_not_forked(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert set(in_parallel(lambda _: os.getpid(), range(8), 2)) == {os.getpid()}
