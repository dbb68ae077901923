"""The schedule is as even as the numbers allow, at every size."""

from collections import Counter
from itertools import combinations

import pytest

from expacity_server.clubs import schedule
from expacity_server.clubs.invitees import MAX_PLAYERS

SIZES = range(2, MAX_PLAYERS + 1)


def meetings(tables, count):
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    return {met[pair] for pair in combinations(range(count), 2)}


@pytest.mark.parametrize("size", [2, 3, 4])
def test_everyone_sits_once_in_each_seat_and_meets_the_others_evenly(size):
    for count in SIZES:
        tables = schedule.tables(range(count), size)
        assert {len(set(table)) for table in tables} == {min(size, count)}
        for seat in zip(*tables, strict=True):
            assert sorted(seat) == list(range(count))
        times = meetings(tables, count)
        assert max(times) - min(times) <= 1, count


@pytest.mark.parametrize(("count", "size", "times"), [(7, 4, 2), (13, 4, 1), (7, 3, 1), (4, 4, 4)])
def test_where_the_numbers_allow_it_all_meet_equally_often(count, size, times):
    assert meetings(schedule.tables(range(count), size), count) == {times}


def test_divisions_keep_the_ranking_and_are_of_nearly_one_size():
    for count in SIZES:
        divisions = schedule.divisions(range(count))
        assert [player for division in divisions for player in division] == list(range(count))
        sizes = [len(division) for division in divisions]
        assert max(sizes) - min(sizes) <= 1
        assert (len(sizes) > 1) == (count >= 12)
        assert min(sizes) >= min(count, 6)


def test_two_go_up_and_two_go_down_at_each_border():
    ranked = schedule.promoted(["abcdef", "ghijkl", "mnopqr"])
    assert ["".join(each) for each in schedule.divisions(ranked)] == ["abcdgh", "efijmn", "klopqr"]
