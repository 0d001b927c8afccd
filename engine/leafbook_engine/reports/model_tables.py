"""A model's own tables, such as its coefficients, for the window, the workbook and the command line."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import rounded
from leafbook_engine.model.base import Model
from leafbook_engine.model.tables import P_VALUE, ModelTable
from leafbook_engine.reports.report import Block, Format, Listing, Paragraph, p_value_text

_MOST_DECIMALS = 6
_MOST_DIGITS = 12


def table_listing(table: ModelTable) -> Listing:
    frame = pd.DataFrame({**table.words, **table.numbers})
    formats = {
        place: Format.P_VALUE if name == P_VALUE else Format.SIGNIFICANT
        for place, name in enumerate(table.numbers, len(table.words))
    }
    return Listing(table.title, frame, formats)


def even_decimals(numbers: Floats) -> Callable[[float], str]:
    """Words for a column, whose numbers line up. One too small for its decimals is like 1.2e-07."""
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    if not (sizes % 1).any():
        return rounded
    smallest, largest = np.floor(np.log10([sizes.min(), sizes.max()])).astype(int).tolist()
    decimals = max(0, min(max(2 - smallest, 3 - largest), _MOST_DECIMALS, _MOST_DIGITS - 1 - largest))

    def words(value: float) -> str:
        if not math.isfinite(value):
            return rounded(value)
        fits = value == 0 or 10.0 ** (1 - decimals) <= abs(value) < 10.0**_MOST_DIGITS
        return figure(value, f"z,.{decimals}f" if fits else ".1e")

    return words


def table_blocks(model: Model) -> tuple[Block, ...]:
    return tuple(block for table in model.tables for block in (table_listing(table), Paragraph(table.note)))


def table_text(table: ModelTable) -> list[list[str]]:
    """Lines of cells, the headings first."""
    numbers = [
        ["" if math.isnan(each) else (p_value_text if name == P_VALUE else rounded)(each) for each in values]
        for name, values in table.numbers.items()
    ]
    return [[*table.words, *table.numbers], *map(list, zip(*table.words.values(), *numbers, strict=True))]


def table_records(table: ModelTable) -> list[dict[str, object]]:
    """For JSON, which has no NaN."""
    numbers = [
        [each if math.isfinite(each) else None for each in values] for values in table.numbers.values()
    ]
    lines = zip(*table.words.values(), *numbers, strict=True)
    return [dict(zip([*table.words, *table.numbers], line, strict=True)) for line in lines]
