"""Dates as people spell them. One without a zone is UTC, so every machine reads it alike."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# In English, and in the languages whose months begin the same.
_ENDINGS = "uary?|ruary?|ch|ile?|[eiosyt]|ust|t?i?emb[er]{2}|[ou]b[er]{2}|vier|zo|io|rero|braio"
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:{_ENDINGS})?\.?"
DATE = (
    r"(?<![\w/.-])(?:(?P<iso>\d{4}[-/.]\d\d?[-/.]\d\d?)"
    r"|(?P<local>\d\d?[-/.]\d\d?[-/.]\d{4})"
    rf"|(?P<named>(?i:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH})"
    r",?[ -]\d{4}))(?!\d)"
    r"(?:(?:T|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[AaPp][Mm])\b)?(?: ?(?:Z|UTC)\b|(?P<zone> ?[+-]\d\d:?\d\d))?)?"
)


class Moment(NamedTuple):
    first: datetime
    last: datetime
    """For a date without a time, the end of that day."""


def find_dates(text: str) -> Iterator[Moment]:
    return filter(None, map(_moment, re.finditer(DATE, text)))


def first_date(text: str) -> Moment | None:
    return next(find_dates(text), None)


def date_in_name(path: str) -> Moment | None:
    """The date in a file's name, or else in the names of its folders."""
    found = re.findall(r"(?<!\d)((?:19|20)\d\d)([-_./]?)([01]\d)\2([0-3]\d)(?!\d)", path)
    for year, _, month, day in reversed(found):
        with suppress(ValueError):
            return _whole_day(datetime(int(year), int(month), int(day), tzinfo=UTC))
    return None


def _whole_day(midnight: datetime) -> Moment:
    return Moment(midnight, midnight + timedelta(days=1, microseconds=-1))


def ambiguous_date(text: str) -> str | None:
    """A date such as 03/04/2026, which we refuse to guess at."""
    return next((m[0] for m in re.finditer(DATE, text) if m["local"] and not _day(m)), None)


def without_leading_date(text: str) -> str:
    opening = len(text) - len(text.lstrip("*_[(` "))
    match = re.match(DATE, text[opening:])
    if not match:
        return text
    rest = text[opening + match.end() :]
    rest = re.sub(r"^[*_\])`]*(?: ?\([^()]{0,60}\))?[*_]*[\s:,—–-]*", "", rest, count=1)
    # In `**2026-04-17: Title**` the bold runs on past the date.
    still_bold = "**" in text[:opening] and rest.count("**") % 2
    if still_bold:
        return rest[2:].lstrip() if rest.startswith("** ") else "**" + rest
    return rest


def _day(match: re.Match[str]) -> tuple[int, int, int] | None:
    text = match["iso"] or match["local"] or match["named"]
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if match["iso"]:
        return numbers[0], numbers[1], numbers[2]
    if match["named"]:
        month = next(at for at, name in enumerate(_MONTHS, 1) if name in text.casefold())
        return numbers[1], month, numbers[0]
    first, second, year = numbers
    if second > 12:
        return year, first, second
    return (year, second, first) if first > 12 or first == second or "." in text else None


def _moment(match: re.Match[str]) -> Moment | None:
    if not (day := _day(match)):
        return None
    try:
        midnight = datetime(*day, tzinfo=UTC)
        if not match["hour"]:
            return _whole_day(midnight)
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"].lower() == "pm")
        time = midnight.replace(hour=hour, minute=int(match["minute"]))
        time += timedelta(seconds=int(match["second"] or 0))
        if zone := (match["zone"] or "").strip():
            offset = timedelta(hours=int(zone[1:3]), minutes=int(zone[-2:]))
            time -= offset if zone[0] == "+" else -offset
        return Moment(time, time)
    except (ValueError, OverflowError):
        return None
