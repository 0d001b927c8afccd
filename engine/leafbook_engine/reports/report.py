"""A report as plain data: sheets of blocks, which say what to show and leave the look to a writer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np
from pandas import DataFrame

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.chart import Chart
from leafbook_engine.core.number_style import figure, local
from leafbook_engine.reports.table_chart import TableChart

ReportChart = Chart | TableChart


class Format(Enum):
    """How a column's numbers are shown. The cells keep full precision."""

    GENERAL = auto()
    COUNT = auto()  # 12,345
    DECIMAL = auto()  # as many decimals as suit the size of the column's numbers
    PERCENT = auto()  # of a fraction: 0.25 is 25.0%
    SIGNIFICANT = auto()  # for numbers of unlike sizes: each has its own decimals
    P_VALUE = auto()


def p_value_text(value: float) -> str:
    return local("<0.0001") if value < 0.0001 else figure(value, ".4f")


def suitable_decimals(numbers: Floats) -> int:
    """Four digits of a typical number, and two of a small one: an R² of 0.85 among errors must not read 1."""
    numbers = numbers[np.isfinite(numbers)]
    if not (numbers % 1).any():
        return 0
    small, typical = np.quantile(np.abs(numbers[numbers != 0]), [0.1, 0.5], method="lower")
    for_typical = max(0, 3 - math.floor(math.log10(typical)))
    for_small = 1 - math.floor(math.log10(small))
    return max(for_typical, min(for_small, 4))


@dataclass(frozen=True)
class Paragraph:
    text: str
    title: str = ""


@dataclass(frozen=True)
class Facts:
    """Lines of a label and its value."""

    title: str
    items: tuple[tuple[str, object], ...]


@dataclass(frozen=True)
class Contents:
    """A link to every other sheet, with its description. The writer fills it in."""

    title: str = "Sheets"


@dataclass(frozen=True, eq=False)
class Listing:
    """A table without its index. Missing values are empty cells."""

    title: str
    frame: DataFrame
    formats: Mapping[int, Format] = field(default_factory=dict)  # by position, since names may repeat
    is_heat_map: bool = False  # every column but the first is shaded on one colour scale


@dataclass(frozen=True, eq=False)
class Figure:
    chart: ReportChart
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Calculator:
    """A model as formulas, which takes a whole sheet. `formulas.plan` describes the layout."""

    model: str
    results: tuple[tuple[str, str, Format], ...]  # each column's title, formula and format
    decimals: int  # of a predicted number
    examples: DataFrame
    choices: Mapping[int, str | None]  # by the position of each column in use: the range of its levels
    workings: tuple[tuple[str, str], ...]  # each column's title and formula
    tables: tuple[tuple[str, list[object]], ...]
    names: Mapping[str, str]  # the range of each table, by the name that formulas know it by
    rows: int


@dataclass(frozen=True, eq=False)
class Illustration:
    """A PNG picture, and the size in pixels at which to show it. It has more, so as to print sharply."""

    png: bytes
    width: int
    height: int
    title: str = ""
    caption: str = ""


Block = Paragraph | Facts | Contents | Listing | Figure | Illustration | Calculator


@dataclass(frozen=True, eq=False)
class Sheet:
    """Blocks down a page. One Listing alone makes a data sheet: the bare table, ready to sort and filter.

    An Illustration after that Listing goes beside it.
    """

    name: str
    title: str
    description: str
    blocks: tuple[Block, ...]
    group: str = ""  # the model that it is about, in a report of several; its Contents keep to that model


@dataclass(frozen=True, eq=False)
class Report:
    sheets: tuple[Sheet, ...]
