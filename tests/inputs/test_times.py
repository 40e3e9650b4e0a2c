"""Durations, dates and times of day, as people write them."""

from datetime import datetime, timedelta

import pytest

from tests.table import Table


def dated(start):
    return Table("dated.woundbook").play(f'init --start "{start}"')


def now(table):
    status = table.json("status")
    moment = datetime.fromisoformat(status["start"]) + timedelta(seconds=status["clock"])
    return f"{moment:%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("start", "words", "expected"),
    [
        ("2014-03-02 21:00", "1 year", "2015-03-02 21:00"),
        ("2015-03-02 21:00", "1y", "2016-03-02 21:00"),
        ("2016-02-29 21:00", "1y", "2017-02-28 21:00"),
        ("2014-01-31 21:00", "'1 month'", "2014-02-28 21:00"),
        ("2014-01-31 21:00", "2mo", "2014-03-31 21:00"),
        ("2014-01-31 21:00", "1 year, 1 month and 2 days", "2015-03-02 21:00"),
        ("2014-01-31 21:00", "--to 1mo", "2014-02-28 21:00"),
        ("2014-03-02 21:00", "--to 06:00", "2014-03-03 06:00"),
        ("2014-03-02 20:00", "--to 9pm", "2014-03-02 21:00"),
        ("2014-03-02 21:00", "--to '9 P.M.'", "2014-03-03 21:00"),
        ("2014-03-02 21:00", "--to 9.30pm", "2014-03-02 21:30"),
        ("2014-03-02 21:00", "--to 12am", "2014-03-03 00:00"),
        ("2014-03-02 21:00", "--to noon", "2014-03-03 12:00"),
    ],
)
def test_the_clock_follows_the_calendar(start, words, expected):
    assert now(dated(start).play(f"advance {words}")) == expected


@pytest.mark.parametrize(
    ("words", "clock"),
    [
        ("1 month", "30d"),
        ("1y", "365d6h"),
        ("1 round", "3s"),
        ("--to 2mo", "60d"),
    ],
)
def test_a_story_with_no_dates_has_fixed_lengths(table, words, clock):
    table.play(f"advance {words}\n= clock {clock}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("March 4, 2014", "2014-03-04 00:00"),
        ("4 Mar 2014 9:30 pm", "2014-03-04 21:30"),
        ("2014/03/04", "2014-03-04 00:00"),
        ("2014-3-4 9pm", "2014-03-04 21:00"),
        ("Tuesday, 4th of March 2014 at noon", "2014-03-04 12:00"),
        ("13/3/2014", "2014-03-13 00:00"),
    ],
)
def test_a_date_is_read_wherever_one_is_taken(text, expected):
    assert now(Table("from.woundbook").play(f'init --start "{text}"')) == expected
    table = dated("2014-03-02 21:00").play(f'advance --to "{text}"')
    assert now(table) == expected
    reached = table.json("status")["clock"]
    assert table.play("advance 1d").json(f'status --at-time "{text}"')["clock"] == reached


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3/4/2014", "is ambiguous"),
        ("03.04.2014 21:00", "is ambiguous"),
        ("Tue 3-4-14", "is ambiguous"),
        ("March 4", "has no year"),
        ("March 2014", "has no day"),
        ("4 Mar 14", "year in full"),
        ("February 30, 2014", "is not a story date"),
        ("4 March 2014 9pm +0500", "no time zone"),
        ("2014-03-04T21:00Z", "no time zone"),
    ],
)
def test_a_doubtful_date_is_refused_with_an_example(text, cause):
    message = dated("2014-03-02").refused(f'advance --to "{text}"', 2)
    assert cause in message and "2014-03-04" in message


def test_a_start_borrows_no_date_from_the_real_clock(table):
    assert "has no year or month or day" in table.refused("init --start 9pm", 2)


@pytest.mark.parametrize(
    ("words", "cause"), [("--to 25:00", "not a time of day"), ("9pm", "with --to")]
)
def test_a_misplaced_time_is_refused(table, words, cause):
    assert cause in table.refused(f"advance {words}", 2)
