"""Which type a column has, judged from all of its cells."""

import re

import numpy as np

from leafbook_engine.core.arrays import Flags
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.data.spelling import Readings, read_dates, read_numbers
from leafbook_engine.sheets.cells import Cells
from leafbook_engine.sheets.words import is_error, looks_like_value, means_no_value

_FEW_VALUES = 10
_NEAR_UNIQUE = 0.9
_EXACT_DIGITS = 15
_SAMPLE = 500
_PADDED = re.compile(r"0\d+")


def infer_type(cells: Cells) -> tuple[ColumnType, Readings | None]:
    """The type and, for numbers and dates, what each text reads as."""
    number_count = int(np.count_nonzero(~np.isnan(cells.numbers)))
    if all(not text or is_error(text) for text in cells.folded):
        return ColumnType.NUMBER, read_numbers(cells.folded)
    if not _are_plainly_words(cells) and (number_count or any(map(looks_like_value, cells.folded))):
        numbers = read_numbers(cells.folded)
        if _mostly(cells, numbers.valid, number_count, 0):
            if not _are_codes(cells, numbers.valid, number_count):
                return ColumnType.NUMBER, numbers
        else:
            dates = read_dates(cells.folded)
            if _mostly(cells, dates.valid, 0, number_count):
                return ColumnType.DATE, dates
    distinct = len(set(cells.folded)) + len(np.unique(cells.numbers[~np.isnan(cells.numbers)]))
    filled = int(cells.filled().sum())
    hardly_repeats = distinct >= max(_FEW_VALUES, _NEAR_UNIQUE * filled)
    return ColumnType.TEXT if hardly_repeats else ColumnType.CATEGORY, None


def _are_plainly_words(cells: Cells) -> bool:
    """Spares reading each of a million IDs as a number and as a date. Half of them is far too many strays."""
    if len(cells.texts) < max(10 * _SAMPLE, len(cells.codes) / 2):
        return False
    sample = cells.folded[:: len(cells.texts) // _SAMPLE]
    words = [text for text in sample if not means_no_value(text)]
    return bool((~read_numbers(words).valid & ~read_dates(words).valid).sum() > len(sample) / 2)


def _mostly(cells: Cells, valid: Flags, valid_numbers: int, stray_numbers: int) -> bool:
    """Whether the cells that are not `valid` are slips among values, rather than categories."""
    is_stray = ~valid
    is_stray[is_stray] = [
        not means_no_value(cells.folded[code]) for code in np.flatnonzero(is_stray).tolist()
    ]
    good = int(cells.counts[valid].sum()) + valid_numbers
    strays = int(cells.counts[is_stray].sum()) + stray_numbers
    if not good or not strays:
        return good > 0
    distinct = int(valid.sum()) + len(np.unique(cells.numbers[~np.isnan(cells.numbers)]))
    if distinct <= _FEW_VALUES and cells.counts[is_stray].max(initial=0) > max(2, 0.01 * good):
        return False  # a scale such as 0, 1, 2, "3+"
    if distinct > 2 * _FEW_VALUES and is_stray.sum() <= 2 and not stray_numbers:
        return True  # a phrase for a gap, such as "not measured", however common
    return good >= 3 * strays and strays <= max(2, 0.1 * (good + strays))


def _are_codes(cells: Cells, valid: Flags, number_count: int) -> bool:
    """Whether digits name something: they have leading zeros, or are too many for a number to hold."""
    codes = np.flatnonzero(valid)
    texts = [cells.folded[code] for code in codes.tolist()]
    if not texts or not all(map(str.isdecimal, texts)):
        return False
    counts, lengths = cells.counts[codes], np.array([len(text) for text in texts])
    is_padded = np.array([_PADDED.fullmatch(text) is not None for text in texts])
    if is_padded.any() and lengths.min() == lengths.max() > 2:
        return True
    return bool(counts[is_padded | (lengths > _EXACT_DIGITS)].sum() > 0.05 * (counts.sum() + number_count))
