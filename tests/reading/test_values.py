from datetime import UTC, date, datetime, timedelta

import pytest

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.times import clock_of, format_time, parse_duration, parse_time

MARCH_14 = datetime(2024, 3, 14, tzinfo=UTC).timestamp()
DAY = 86_400


def column(heading, *cells):
    rows = "".join(f"a\tb{number}\t{cell}\n" for number, cell in enumerate(cells))
    return f"source\ttarget\t{heading}\n{rows}"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("1e3", "-2", "0", ""), [1000, -2, 0, 1]),
        (("1,234.5", "2,000"), [1234.5, 2000]),
        (("1.234,5", "2,000"), [1234.5, 2]),
        (("1\u00a0234,5", "１２"), [1234.5, 12]),
    ],
)
def test_weights_are_read_in_the_spelling_of_their_column(read, cells, expected):
    assert read(column("Weight", *cells)).weights == expected


@pytest.mark.parametrize(
    ("heading", "cells", "message"),
    [
        ("weight", ("1", "n/a"), "line 3: the weight 'n/a' is not a number"),
        ("weight", ("1", "inf"), "line 3: the weight 'inf'"),
        ("weight", ("1", "1,234"), "line 3.*thousands or decimals"),
        ("weight", ("1.5", "2,5"), "line 3.*another decimal mark"),
        ("date", ("03/04/2024",), "line 2.*--day-first or --month-first"),
        ("date", ("14/03/2024", "03/14/2024", "03/04/2024"), "line 3.*another order"),
        ("date", ("2024-03-14", "2024-02-30"), "line 3: the time '2024-02-30' is not a date"),
        ("date", ("1", "soon"), "line 3: the time 'soon'"),
    ],
)
def test_a_bad_or_ambiguous_value_is_named_by_line(read, heading, cells, message):
    with pytest.raises(InputError, match=message):
        read(column(heading, *cells))


def test_a_column_that_only_has_the_name_is_left_out_with_a_note(read):
    text = column("weight", "heavy", "light")

    seen = read(text)

    assert not seen.weighted
    assert "'heavy'" in seen.notes
    with pytest.raises(InputError, match="line 2"):
        read(text, weight="weight")


def test_none_leaves_a_column_out(read):
    assert not read(column("weight", "1", "n/a"), weight="none").weighted


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-03-14", "2024-03-04 00:00:00"),
        ("14/03/2024", "04/03/2024"),
        ("14.03.2024", "4.3.2024"),
        ("3/14/24", "3/4/24"),
        ("20240314", "20240304"),
        ("45365", "45355"),
        ("1710374400000", "1709510400000"),
        ("1710374400000", "1709510400"),
    ],
)
def test_one_date_settles_the_spelling_of_its_column(read, cells):
    seen = read(column("date", *cells))

    assert (seen.clock, seen.times) == ("calendar", [MARCH_14, MARCH_14 - 10 * DAY])


def test_an_option_settles_the_order_of_day_and_month(read):
    assert read(column("date", "03/04/2024"), day_first=False).times == [MARCH_14 - 10 * DAY]


def test_appended_times_are_put_on_the_given_clock(read):
    assert read(column("time", "1971"), clock="calendar").times == [365 * DAY]
    assert read(column("time", "2004-07-02"), clock="years").times == [2004.5]
    assert read(column("time", "2004"), clock="plain").clock == "plain"
    for cell, clock in (("5", "calendar"), ("2024-03-14", "plain")):
        with pytest.raises(InputError, match="line 2"):
            read(column("time", cell), clock=clock)


@pytest.mark.parametrize(
    "value",
    [
        *("2024/3/14", "14.03.2024", "14 Mar 2024", "March 14th, 2024", "14-Mar-24"),
        *("2024-03-14T02:00+02:00", "Wed, 13 Mar 2024 19:00:00 -0500", "3/14/2024 12:00 AM"),
        *("Thu Mar 14 00:00:00 +0000 2024", "2024-03-14 00:00:00 UTC", "2024年3月14日"),
        *(1710374400, "1710374400000", date(2024, 3, 14), datetime(2024, 3, 14)),
    ],
)
def test_a_time_can_be_written_in_the_usual_ways(value):
    assert parse_time(value, "calendar") == MARCH_14


@pytest.mark.parametrize("value", ["03/04/2024", "5", "nan", "", "12:30", "2024-03-14 10:00 EST"])
def test_an_unclear_time_is_refused(value):
    with pytest.raises(InputError):
        parse_time(value, "calendar")


@pytest.mark.parametrize(
    ("value", "clock"),
    [(MARCH_14, "calendar"), (-1.5, "calendar"), (2004.5, "years"), (7, "plain")],
)
def test_a_formatted_time_reads_back(value, clock):
    assert parse_time(format_time(value, clock), clock) == value


def test_the_size_of_numbers_tells_their_clock():
    assert clock_of(1934, 2002, True) == ("years", 1)
    assert clock_of(1.1e12, 1.7e12, True) == ("calendar", 1000)
    assert clock_of(1, 2000, True) == clock_of(1934.5, 2002, False) == ("plain", 1)


def test_a_duration_is_given_in_the_unit_of_the_clock():
    assert parse_duration("30d", "calendar") == parse_duration(timedelta(30), "plain") == 30 * DAY
    assert parse_duration("1.5 Years", "years") == parse_duration(1.5, "years") == 1.5


@pytest.mark.parametrize("value", ["30", "0d", "-1d", "5m", "d", "infd", ""])
def test_an_unclear_duration_is_refused(value):
    with pytest.raises(InputError):
        parse_duration(value, "calendar")


def test_a_point_that_could_mark_thousands_is_refused_among_semicolons(read):
    def weights(*cells):
        return read(column("weight", *cells).replace("\t", ";")).weights

    with pytest.raises(InputError, match=r"line 3.*like 1250 or 1,250"):
        weights("950", "1.250")
    assert weights("950", "1,250") == weights("950", "1.25") == [950, 1.25]
    assert weights("9.500", "1.250") == [9.5, 1.25]
