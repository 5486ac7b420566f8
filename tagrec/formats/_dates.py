"""Times as exports and spreadsheets spell them."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from tagrec.errors import InputError
from tagrec.formats._reading import skip

_NUMBER = re.compile(r"-?\d+([.,]\d+)?([eE]\+?\d+)?")
_YEAR_LAST = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_WEB_LOG_COLON = re.compile(r"(?<=/\d{4}):")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_LONGEST = 80


class DayOrMonthFirst(NamedTuple):
    """Both readings of a date such as 01/02/2024."""

    written: str
    dmy: datetime
    mdy: datetime


class DateReader:
    """Reads the times of one file, whose plain dates (25/02/2024) settle its doubtful ones."""

    def __init__(self, order: str | None) -> None:
        self._given = order
        self._seen: set[str] = set()

    def read(self, value: object) -> datetime | DayOrMonthFirst | None:
        """Raises ValueError for something that is not a time."""
        try:
            if isinstance(value, str):
                return self._from_text(value.strip())
            if isinstance(value, int | float) and not isinstance(value, bool):
                return _since_1970(value)
        except ArithmeticError as error:
            raise ValueError(value) from error
        raise ValueError(value)

    def decide(self, date: DayOrMonthFirst, place: int | str) -> datetime:
        orders = {self._given} if self._given else self._seen
        if len(orders) != 1:
            problem = f"{date.written!r} could have the day or the month first."
            raise InputError(f"{skip(place, problem)} Add --date-order dmy or --date-order mdy.")
        return date.dmy if "dmy" in orders else date.mdy

    def _from_text(self, text: str) -> datetime | DayOrMonthFirst | None:
        if text in ("", "0"):
            return None
        if _NUMBER.fullmatch(text):
            return _from_digits(text)
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            numbers = _YEAR_LAST.search(text)
        if not numbers or text[: numbers.start()][-1:].isdigit():
            return _spelled(text, day_first=False)
        first, second = int(numbers[1]), int(numbers[3])
        # Nobody puts the month first between dots.
        if first > 12 or (numbers[2] == "." and second <= 12 and not self._given):
            self._seen.add("dmy")
            return _spelled(text, day_first=True)
        if second > 12:
            self._seen.add("mdy")
        if second > 12 or first == second:
            return _spelled(text, day_first=False)
        return DayOrMonthFirst(text, _spelled(text, True), _spelled(text, False))


def _from_digits(text: str) -> datetime:
    if len(text) == 4 and text.isdigit():
        return datetime(int(text), 1, 1)
    if len(text) in (8, 14) and text.isdigit() and text.startswith(("19", "20")):
        return _spelled(text, day_first=False)
    number = float(text.replace(",", "."))
    if 10_000 < number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    return _since_1970(number)


def _since_1970(number: float) -> datetime:
    """The unit shows in the size: no bookmark was saved after the year 5000."""
    if number > 1e14:
        return _EPOCH + timedelta(microseconds=number)
    if number > 1e11:
        return _EPOCH + timedelta(milliseconds=number)
    return _EPOCH + timedelta(seconds=number)


def _spelled(text: str, day_first: bool) -> datetime:
    from dateutil import parser, tz

    if len(text) > _LONGEST:
        raise ValueError(text)
    # The default marks a text that has no year, which dateutil would take from today.
    time = parser.parse(
        _WEB_LOG_COLON.sub(" ", text),
        dayfirst=day_first,
        default=datetime(4, 1, 1),
        tzinfos=lambda name, offset: tz.tzoffset(name, offset or 0),
    )
    if time.year == 4:
        raise ValueError(text)
    return time.astimezone(UTC)
