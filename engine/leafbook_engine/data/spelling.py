"""Numbers and dates as people write them.

1,234 and 01/02/2024 each have two meanings, so every text is read both ways and its column decides.
"""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from math import nan

import numpy as np

from leafbook_engine.core.arrays import Flags, Floats
from leafbook_engine.sheets.words import CURRENCY, MONTH, WEEKDAY

DAY = 86_400_000  # dates are read as milliseconds since 1970, which a float holds exactly

_PLAIN_NUMBER = re.compile(r"-?(?:\d+|(?:0|\d{4,})\.\d+|\d+\.(?:\d\d?|\d{4,}))")
_BARE_NUMBERS = re.compile(r"(?:-?[0-9]{1,300}+(?:\.[0-9]++)?+\t)*+")  # folded text has no tabs of its own
_BATCH = 500
_NUMBER = re.compile(
    rf"'?(?P<before>(?:[-+( ]|{CURRENCY})*)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)"
    rf"(?:e(?P<exponent>[-+]?\d{{1,3}}))?(?P<after>(?:[-%) ]|{CURRENCY})*)"
)
# Digits come in groups of three, or in India's twos and a three.
_DIGITS = {
    point: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}(?=\.|$))(?:[{point}]\d*)?"
    )
    for point, group in (".,", ",.")
}
_PLAIN_SIGNS = str.maketrans("−–’", "--'")

_TIME = (
    r"(?:(?:t|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?P<offset>[-+]\d\d(?::?\d\d)?)?)?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAMED_MONTH = rf"(?P<month>{MONTH})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATES = [
    re.compile(rf"(?:{WEEKDAY},? )?{date}{_TIME}")
    for date in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"(?P<month>\d\d?)(?P<either>[-/])(?P<day>\d\d?)(?P=either){_YEAR}",
        r"(?P<month>\d\d?)(?P<either>\.) ?(?P<day>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<month>\d\d)(?P<either>\.)(?P<day>\d\d)\.(?P<year>\d\d)",  # 1.2.10 is more likely a version
        rf"{_DAY}\.?[-/ ]?{_NAMED_MONTH},?[-/ ]?{_YEAR}",
        rf"{_NAMED_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_NAMED_MONTH}[-/ ]{_DAY}",
        rf"{_NAMED_MONTH},?[-/ ](?P<year>\d{{4}})",
        rf"{_NAMED_MONTH}(?:-| ?')(?P<year>\d\d)",  # Excel's mmm-yy; it writes a day as 23-Jan
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>0[1-9]|1[0-2])",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    )
]
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ t]\d\d:\d\d:\d\d(?:\.\d+)?)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EPOCH = dt.datetime(1970, 1, 1)
_MILLISECOND = dt.timedelta(milliseconds=1)


@dataclass(frozen=True, eq=False)
class Readings:
    """Each text's value, or NaN: with a decimal point or the month first, and the other way."""

    usual: Floats
    other: Floats

    @property
    def valid(self) -> Flags:
        valid: Flags = ~(np.isnan(self.usual) & np.isnan(self.other))
        return valid

    @property
    def ambiguous(self) -> Flags:
        ambiguous: Flags = np.abs(self.usual - self.other) > 0
        return ambiguous

    @property
    def evidence(self) -> set[bool]:
        """Holds True if some text reads only the other way, and False if some reads only the usual way."""
        return set(np.isnan(self.usual)[np.isnan(self.usual) != np.isnan(self.other)].tolist())

    def values(self, other_way: bool) -> Floats:
        """A text that reads just one way is read that way."""
        first, second = (self.other, self.usual) if other_way else (self.usual, self.other)
        return np.where(np.isnan(first), second, first)


def read_numbers(folded: Sequence[str]) -> Readings:
    pairs = np.empty((len(folded), 2))
    for start in range(0, len(folded), _BATCH):
        texts, batch = folded[start : start + _BATCH], pairs[start : start + _BATCH]
        unread: Sequence[int] = range(len(texts))
        if _BARE_NUMBERS.fullmatch("\t".join([*texts, ""])):  # as most are, and then several times as fast
            batch[:] = np.array(texts, np.float64)[:, None]
            batch[["." in text for text in texts], 1] = nan
            unread = [place for place, text in enumerate(texts) if text[-4:-3] == "."]  # perhaps thousands
        batch[unread] = _pairs([texts[place] for place in unread], _number)
    return Readings(*pairs.T)


def read_dates(folded: Sequence[str]) -> Readings:
    return Readings(*_pairs(folded, _date).T)


def _pairs(folded: Sequence[str], read: Callable[[str], tuple[float, float]]) -> Floats:
    pairs = np.fromiter(chain.from_iterable(map(read, folded)), np.float64).reshape(-1, 2)
    pairs[np.isinf(pairs)] = nan
    return pairs


def _number(text: str) -> tuple[float, float]:
    if _PLAIN_NUMBER.fullmatch(text):
        return float(text), nan if "." in text else float(text)
    match = _NUMBER.fullmatch(text.translate(_PLAIN_SIGNS))
    if match is None:
        return nan, nan
    marks = match["before"] + match["after"]
    minuses = marks.count("-") + marks.count("(")
    if minuses > 1 or marks.count("(") != marks.count(")"):
        return nan, nan
    # Moving the exponent, unlike dividing by 100, gives the very number that Excel stores for 12.3%.
    exponent = int(match["exponent"] or 0) - 2 * ("%" in marks)

    def value(point: str) -> float:
        if not _DIGITS[point].fullmatch(match["digits"]):
            return nan
        digits = re.sub(rf"[^\d{point}]", "", match["digits"]).replace(",", ".")
        return float(f"{'-' * minuses}{digits}e{exponent}")

    return value("."), value(",")


def _date(text: str) -> tuple[float, float]:
    if _ISO_DATE.fullmatch(text):  # how every date cell of a workbook arrives, so worth a short cut
        try:
            moment = float((dt.datetime.fromisoformat(text) - _EPOCH) // _MILLISECOND)
        except ValueError:
            moment = nan
        return moment, moment
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    if match is None:
        return nan, nan
    parts = match.groupdict()
    year, day = int(parts["year"]), int(parts.get("day", 1))
    month = int(parts["month"]) if parts["month"].isdecimal() else _MONTHS.index(parts["month"][:3]) + 1
    if len(parts["year"]) == 2:
        year += 2000 if year < 30 else 1900  # Excel's rule
    time = _time_of_day(parts)
    usual = _midnight(year, month, day) + time
    return usual, _midnight(year, day, month) + time if "either" in parts else usual


def _midnight(year: int, month: int, day: int) -> float:
    try:
        return float((dt.datetime(year, month, day) - _EPOCH).days * DAY)
    except ValueError:
        return nan


def _time_of_day(parts: dict[str, str]) -> float:
    """In milliseconds; in UTC if the text gives an offset, so that times from different zones compare."""
    if not parts["hour"]:
        return 0.0
    hour, minute = int(parts["hour"]), int(parts["minute"])
    second = float((parts["second"] or "0").replace(",", "."))
    if hour > 24 or minute > 59 or second > 60:
        return nan
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    if offset := (parts["offset"] or "").replace(":", ""):
        minute -= int(offset[0] + "1") * (60 * int(offset[1:3]) + int(offset[3:] or 0))
    return float(60_000 * (60 * hour + minute) + round(1e6 * second) // 1000)
