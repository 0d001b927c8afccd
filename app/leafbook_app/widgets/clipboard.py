"""Cells as text that Excel pastes back as the same cells."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import local
from leafbook_engine.core.wording import cell_text, in_full

_FORMULA_LIKE = re.compile(r"\s*([=@]|[-+](?![\d.,]*$))")


def as_tabbed_text(lines: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue()


def from_tabbed_text(text: str) -> list[tuple[str, ...]]:
    """Columns of equal height, without the apostrophes that kept their texts from being formulas."""
    columns: list[list[str]] = []
    try:  # filled as it is read, since turning a million lines round at once would freeze the window
        for number, line in enumerate(csv.reader(io.StringIO(text, newline=""), "excel-tab")):
            columns += [[""] * number for _ in range(max(len(line), 1) - len(columns))]
            for place, column in enumerate(columns):
                cell = line[place] if place < len(line) else ""
                column.append(cell[1:] if cell[:1] == "'" and _FORMULA_LIKE.match(cell, 1) else cell)
    except csv.Error:
        raise InputError("The clipboard does not hold cells; copy them again.") from None
    return list(map(tuple, columns))


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA_LIKE.match(value) else value
    return local(in_full(value)) if isinstance(value, float) else cell_text(value)
