"""Giving a column of a table another type, or other rules for its levels."""

from dataclasses import replace

import numpy as np
import pandas as pd

from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice, Remedy
from leafbook_engine.core.wording import counted
from leafbook_engine.data.conversion import Conventions, convert, draft_as
from leafbook_engine.data.doubts import as_notices, quoted
from leafbook_engine.data.schema import Column, LevelRules
from leafbook_engine.data.table import RawTable, Source, Table
from leafbook_engine.sheets.cells import Cells
from leafbook_engine.sheets.words import fold, means_no_value


def retyped(table: Table, column: Column) -> tuple[pd.Series, list[Notice]]:
    """The table's column of that name, with the type and rules of `column`."""
    name, old = column.name, table.frame[column.name]
    had_levels = isinstance(old.dtype, pd.CategoricalDtype)
    if not column.has_levels:
        column = replace(column, rules=LevelRules())
    if column.rules == LevelRules() and (
        table.types[name] is column.type or (had_levels and column.has_levels)
    ):
        return old, []

    cells = _as_cells(old)
    if (written := table.as_written.get(name)) is not None:
        if column.has_levels and not had_levels:  # "n/a" among numbers is still a gap among their levels
            words = written.cat.categories
            written = written[written.isin([word for word in words if not means_no_value(fold(word))])]
        cells = cells.overwritten(written.index.to_numpy(), Cells.of_texts(written))
    values, doubts = convert(draft_as(column, cells), conventions_of(table.source))
    if had_levels and column.has_levels:
        return pd.Series(values), _notices_of_rules(column, old)
    if old.count() and pd.isna(values).all():
        raise InputError(
            f"No cell of {name} reads as a {column.type}; keep it as a {table.types[name]} column."
        )
    return pd.Series(values), as_notices(doubts)


def as_raw(table: Table) -> RawTable:
    """For scoring a sheet as the grid shows it, edits and all."""
    columns = {name: _as_cells(table.frame[name]) for name in table.types}
    for name, written in table.as_written.items():
        unread = written[table.frame[name].isna().to_numpy()[written.index]]
        columns[name] = columns[name].overwritten(unread.index.to_numpy(), Cells.of_texts(unread))
    return RawTable(table.source, table.row_numbers, columns)


def conventions_of(source: Source) -> Conventions:
    return Conventions(source.decimal, source.day_first, source.separator, source.usual_decimal)


def _notices_of_rules(column: Column, old: pd.Series) -> list[Notice]:
    name, notices = column.name, []
    if words := [level for level in old.cat.categories.tolist() if fold(level) in column.rules.missing_words]:
        rows = np.flatnonzero(old.isin(words))
        text = f"{name} has {counted(len(rows), 'cell')} reading {quoted(words)}, treated as missing."
        notices.append(Notice(text, Remedy.SHOW_ROWS, name, tuple(rows.tolist())))
    if column.rules.keeps_case:
        notices.append(Notice(f"{name} keeps categories that differ only in letter case apart."))
    return notices


def _as_cells(values: pd.Series) -> Cells:
    if values.dtype.kind == "f":
        return Cells.of_numbers(values.to_numpy(np.float64))
    cells = Cells.of_texts(values)
    if values.dtype.kind == "M":
        return replace(cells, texts=[text.removesuffix(" 00:00:00") for text in cells.texts])
    return cells
