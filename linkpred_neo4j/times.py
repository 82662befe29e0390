"""Times and durations, as people write them and as a network stores them.

A network keeps every time as one number on one clock: `calendar` is Unix seconds in UTC,
`years` is the year itself, and `plain` is whatever number the data gave.
"""

import math
import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from linkpred_neo4j.errors import InputError

Clock = Literal["calendar", "years", "plain"]

DAY = 86_400.0
YEAR = 365.25 * DAY

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_UNITS = {
    spelling: seconds
    for spellings, seconds in [
        ("s sec secs second seconds", 1.0),
        ("min mins minute minutes", 60.0),
        ("h hr hrs hour hours", 3600.0),
        ("d day days", DAY),
        ("w wk week weeks", 7 * DAY),
        ("mo month months", YEAR / 12),
        ("y yr yrs year years", YEAR),
    ]
    for spelling in spellings.split()
}
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_TIME_OF_DAY = (
    r"(?:t|\b)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\b\.?)?"
    r"\s*(?:z\b|utc|gmt)?\s*(?:([+-])(\d\d):?(\d\d)?\b)?"
)
_FILLER = r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|at)\b|[年月日]"


class AmbiguousDateError(InputError):
    """A date such as 03/04/2024 can be read with the day first or with the month first."""


def clock_of(smallest: float, largest: float, whole: bool) -> tuple[Clock, float]:
    """Give the clock that a column of numbers is on, and the divisor that puts it there.

    Unix times are known by their size: the latest falls between 1973 and 2286.
    """
    if whole and smallest >= 1000 and largest <= 2200:
        return "years", 1.0
    for divisor in (1.0, 1e3, 1e6, 1e9):
        if 1e8 <= largest / divisor < 1e10:
            return "calendar", divisor
    return "plain", 1.0


def parse_time(
    value: str | float | date | datetime, clock: Clock, *, day_first: bool | None = None
) -> float:
    """Put a time on `clock`. A time that names no zone is in UTC.

    Example:
        >>> parse_time("2 Jan 1970", "calendar"), parse_time("2004-07-02", "years")
        (86400.0, 2004.5)
    """
    if isinstance(value, date):
        value = value.isoformat()
    text = str(value).strip()
    number = _number(text)
    if clock == "plain":
        if number is None:
            raise InputError(
                f"The time {text!r} is not a number, as this network's times are. Give a number."
            )
        return number
    if number is None:
        moment = _written_date(text, day_first)
    elif clock == "years" and abs(number) < 10_000:
        return number
    else:
        moment = _numbered_date(number)
    if moment is None:
        raise InputError(
            f"The time {text!r} is not a date. Write it like 2024-03-31 or 2024-03-31 14:30."
        )
    if clock == "calendar":
        return (moment - _EPOCH).total_seconds()
    start = datetime(moment.year, 1, 1, tzinfo=UTC)
    days = date(moment.year, 12, 31).timetuple().tm_yday
    return moment.year + (moment - start) / timedelta(days=days)


def parse_duration(value: str | float | timedelta, clock: Clock) -> float:
    """Give a length of time in the unit of `clock`, which a bare number is already in.

    Example:
        >>> parse_duration("2h", "calendar"), parse_duration("6mo", "years")
        (7200.0, 0.5)
    """
    text = f"{value.total_seconds()}s" if isinstance(value, timedelta) else str(value).strip()
    unit = re.sub(r".*[^a-z]", "", text.lower(), flags=re.DOTALL)
    amount = _number(text[: len(text) - len(unit)])
    if amount is None or amount <= 0 or (unit and unit not in _UNITS):
        raise InputError(
            f"{text!r} is not a length of time above 0. "
            "Write it like 45min, 12h, 30d, 2w, 6mo or 1y."
        )
    if unit:
        return amount * _UNITS[unit] / (YEAR if clock == "years" else 1)
    if clock == "calendar":
        raise InputError(
            f"The length of time {text!r} needs a unit, as this network's times are dates. "
            f"Write {text}d for days, or use s, min, h, w, mo or y."
        )
    return amount


def format_time(value: float, clock: Clock) -> str:
    """Write a stored time so that `parse_time` reads it back."""
    if clock == "calendar":
        with suppress(OverflowError):
            moment = (_EPOCH + timedelta(seconds=value)).replace(tzinfo=None)
            return moment.isoformat(" ").removesuffix(" 00:00:00")
    return repr(float(value)).removesuffix(".0")


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _numbered_date(number: float) -> datetime | None:
    """Read a year, a date without separators (20240331) or a Unix time."""
    clock, divisor = clock_of(number, number, number.is_integer())
    if clock == "years":
        return datetime(int(number), 1, 1, tzinfo=UTC)
    if clock == "calendar":
        return _EPOCH + timedelta(seconds=number / divisor)
    digits = format_time(number, "plain")
    if re.fullmatch(r"(1[89]|2[01])\d{6}(\d{6})?", digits):
        return _written_date(f"{digits[:8]}T{digits[8:] or '00'}", None)
    return None


def _written_date(text: str, day_first: bool | None) -> datetime | None:
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    rest, since_midnight = text.lower(), timedelta()
    if found := re.search(_TIME_OF_DAY, rest):
        hour, minute, second, half, sign, zone_hours, zone_minutes = found.groups("0")
        hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "p")
        seconds = float(second.replace(",", "."))
        if int(hour) > 24 or int(minute) > 59 or seconds >= 61:
            return None
        zone = timedelta(hours=int(zone_hours), minutes=int(zone_minutes))
        since_midnight = timedelta(hours=hours, minutes=int(minute), seconds=seconds)
        since_midnight += zone if sign == "-" else -zone
        rest = f"{rest[: found.start()]} {rest[found.end() :]}"
    try:
        days = {day + since_midnight for day in _days(rest, day_first)}
    except OverflowError:
        return None
    if len(days) > 1:
        raise AmbiguousDateError(
            f"The date {text!r} could be {min(days):%d %B} or {max(days):%d %B}. "
            "Write it with the year first, like 2024-03-31."
        )
    return days.pop() if days else None


@lru_cache(maxsize=4096)  # A file has many times to each day.
def _days(text: str, day_first: bool | None) -> tuple[datetime, ...]:
    days = []
    for year, month, day in _readings(re.sub(_FILLER, " ", text), day_first):
        with suppress(ValueError, OverflowError):
            days.append(datetime(_full_year(year), int(month), int(day), tzinfo=UTC))
    return tuple(days)


def _readings(text: str, day_first: bool | None) -> list[tuple[str, str, str]]:
    """List each (year, month, day) that the words and numbers of a date could mean."""
    parts = re.findall(r"[a-z]+|\d+|[^\s,./-]", text)
    for place, part in enumerate(parts):
        for month, name in enumerate(_MONTHS, 1):
            if len(part) >= 3 and name.startswith(part):
                match parts[:place] + parts[place + 1 :]:
                    case [year] if len(year) == 4:
                        return [(year, str(month), "1")]
                    case [year, day] if len(year) == 4:
                        return [(year, str(month), day)]
                    case [day, year]:
                        return [(year, str(month), day)]
    match parts:
        case [year, number] if len(year) == 4 and "-" in text:
            return [(year, number, "1")]
        case [year, number, day] if len(year) == 4:
            return [(year, number, day)]
        case [first, second, year]:
            orders = {True: (year, second, first), False: (year, first, second)}
            if day_first is None and re.match(r"\s*\d+\. ?(0?\d|1[012])\.", text):
                day_first = True  # Only those who put the day first write it with points.
            return list(orders.values()) if day_first is None else [orders[day_first]]
    return []


def _full_year(year: str) -> int:
    """Two digits mean 1969 to 2068, as in POSIX."""
    if len(year) not in (2, 4):
        raise ValueError(year)
    return int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100
