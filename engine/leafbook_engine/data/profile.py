"""What each column is like, for choosing predictors."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.chart import BarChart
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import default_threads, map_on_threads
from leafbook_engine.core.wording import brief, cell_text
from leafbook_engine.data.encoding import as_numbers, date_of, type_of
from leafbook_engine.data.schema import ColumnType

_EXAMPLES = 3
_LEVELS_SHOWN = 8
_BINS = 24  # at most
_FEWEST_ID_ROWS = 10
_NEARLY_ALL = 0.95
_GLANCE = 2_000  # rows
_ROWS_WORTH_THREADS = 50_000  # with fewer, the work is mostly Python's, and threads only take turns


@dataclass(frozen=True, eq=False)
class Profile:
    missing: int
    distinct: int
    examples: tuple[str, ...]
    is_id: bool
    spread: BarChart  # a histogram, or the commonest levels
    figures: tuple[tuple[str, str], ...]  # such as ("Median", "12.5")


def profile(values: pd.Series) -> Profile:
    present, column_type = values.dropna(), type_of(values)
    examples = present.iloc[:_GLANCE].drop_duplicates().iloc[:_EXAMPLES].tolist()
    figures: tuple[tuple[str, str], ...] = ()
    if column_type is ColumnType.CATEGORY or present.empty:
        counts = present.value_counts().head(_LEVELS_SHOWN).loc[lambda counts: counts > 0]
        distinct = _count_distinct(present)
        labels = tuple(map(cell_text, counts.index.tolist()))
        spread = BarChart("Commonest levels", str(values.name), "Rows", labels, np.array(counts, np.float64))
    else:
        numbers = np.sort(as_numbers(present, column_type))
        distinct = _count_runs(numbers)
        words = day_text if column_type is ColumnType.DATE else brief
        spread = _histogram(str(values.name), numbers, words)
        median = numbers[(len(numbers) - 1) // 2 : len(numbers) // 2 + 1].mean()
        found = numbers[0], median, numbers.mean(), numbers[-1]
        figures = tuple(zip(("Lowest", "Median", "Average", "Highest"), map(words, found), strict=True))
    return Profile(
        len(values) - len(present),
        distinct,
        tuple(map(cell_text, examples)),
        looks_like_id(values),
        spread,
        figures,
    )


def profile_columns(frame: pd.DataFrame, names: Collection[str], progress: Progress) -> dict[str, Profile]:
    columns, done = [frame[name] for name in names], count()

    def work(values: pd.Series) -> Profile:
        progress.report(next(done) / len(columns))
        return profile(values)

    threads = default_threads() if len(frame) >= _ROWS_WORTH_THREADS else 1
    return dict(zip(names, map_on_threads(work, columns, threads), strict=True))


def day_text(serial: float) -> str:
    return str(date_of(serial).date())


def _histogram(name: str, numbers: Floats, words: Callable[[float], str]) -> BarChart:
    """Bins of a round width, each labelled by its lower end. The numbers ascend."""
    is_whole = not (numbers[:: 1 + len(numbers) // _GLANCE] % 1).any()
    least = max((numbers[-1] / _BINS - numbers[0] / _BINS) or 1, is_whole)
    width = next(each for each in 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10]) if each >= least)
    bins = numbers / width + 1e-9
    first = np.floor(bins[0])
    starts = np.searchsorted(bins, first + np.arange(int(np.floor(bins[-1]) - first) + 1))
    counts = np.diff(starts, append=len(bins)).astype(np.float64)
    labels = tuple(words((first + place) * width) for place in range(len(counts)))
    return BarChart("Histogram", name, "Rows", labels, counts, horizontal=False)


def _count_distinct(present: pd.Series) -> int:
    if type_of(present) is ColumnType.CATEGORY:
        return int(present.nunique())
    # Sorting releases the GIL and is several times as fast as hashing.
    return _count_runs(np.sort(as_numbers(present, type_of(present))))


def _count_runs(ordered: Floats) -> int:
    return int(np.count_nonzero(ordered[1:] != ordered[:-1]) + (len(ordered) > 0))


def varies(encoded: Floats) -> bool:
    """Being blank in only some rows counts."""
    return not np.isnan(encoded).all() and bool((encoded != encoded[0]).any())


def looks_like_id(values: pd.Series) -> bool:
    """Near-unique text, or a near-consecutive run of whole numbers. Never decimals or dates."""
    column_type = type_of(values)
    if column_type is ColumnType.DATE:
        return False
    if column_type is ColumnType.NUMBER and (as_numbers(values.iloc[:_GLANCE]) % 1 > 0).any():
        return False
    present = values.dropna()
    if len(present) < _FEWEST_ID_ROWS:
        return False
    if column_type is ColumnType.NUMBER:
        numbers = as_numbers(present)
        span = np.ptp(numbers) + 1
        if not _NEARLY_ALL * len(numbers) <= span <= 1.25 * len(numbers) or (numbers % 1 > 0).any():
            return False
    return _count_distinct(present) >= _NEARLY_ALL * len(present)
