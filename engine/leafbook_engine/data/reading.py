"""From a file to a typed table."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.conversion import (
    Conventions,
    Draft,
    as_written,
    convert,
    draft_as,
    draft_inferred,
    settle,
)
from leafbook_engine.data.doubts import Doubt, as_notices
from leafbook_engine.data.layout_notices import (
    cells_left_out,
    changes_to_table,
    notices_of_workbook,
    what_was_used,
)
from leafbook_engine.data.locating import locate
from leafbook_engine.data.schema import Column, Schema
from leafbook_engine.data.table import RawTable, Source, Table
from leafbook_engine.data.xlminer import with_parts, xlminer_parts
from leafbook_engine.sheets.addresses import Place, column_letter
from leafbook_engine.sheets.cells import Cells
from leafbook_engine.sheets.finding import Layout, merges_in_data
from leafbook_engine.sheets.opening import open_sheet
from leafbook_engine.sheets.pasted import Pasted
from leafbook_engine.sheets.sheet import Sheet
from leafbook_engine.sheets.words import name_key


def read_table(
    path: str | Path | Pasted,
    sheet: str | None = None,
    cells: str | None = None,
    schema: Schema | None = None,
    *,
    header: bool | None = None,
    totals: bool = False,
    encoding: str | None = None,
    day_first: bool | None = None,
    decimal: str | None = None,
    progress: Progress | None = None,
) -> Table:
    """Read the main table of a workbook or text file, or the one on `sheet` or in `cells`.

    `cells` is a range ("A4:N90"), or the name of one or of an Excel table. `header` says whether the table's
    first row names its columns, and `totals` keeps the rows that look like totals.
    Columns that `schema` names take its names, types and level spellings; the rest are typed from their
    cells. `day_first` and `decimal` ("." or ",") settle dates and numbers that could be read two ways.
    """
    path, progress = Path(path) if isinstance(path, str) else path, progress or Progress()
    if decimal not in (None, ".", ","):
        raise InputError(f'"{decimal}" is not a decimal mark; use a point or a comma.')
    opened = open_sheet(path, sheet, encoding, progress.part(0, 0.8, f"Reading {path.name}"), cells)
    layout = locate(opened, path.name, cells, header, totals)
    parts = xlminer_parts(opened.grid, layout)
    raw = _raw_table(path, opened, layout, is_found=not cells and parts is None)

    typing = progress.part(0.8, 1, "Finding the columns' types")
    drafts = _draft_columns(raw.columns, schema or (), typing.part(0, 0.6))
    conventions = settle(
        drafts, Conventions(decimal, day_first, raw.source.separator, raw.source.usual_decimal)
    )
    types = {draft.column.name: draft.column.type for draft in drafts}
    frame, doubts, written = _convert_columns(drafts, conventions, typing.part(0.6, 1))

    source = replace(raw.source, decimal=conventions.decimal, day_first=conventions.day_first)
    letters = tuple(map(column_letter, layout.columns))
    notices = [*raw.notices, *as_notices(doubts)]
    table = Table(frame, types, raw.row_numbers, letters, source, tuple(notices), written)
    return table if parts is None else with_parts(table, parts)


def read_cells(
    path: Path | Pasted,
    sheet: str | None = None,
    cells: str | None = None,
    *,
    header: bool | None = None,
    totals: bool = False,
    encoding: str | None = None,
    day_first: bool | None = None,
    decimal: str | None = None,
    progress: Progress | None = None,
) -> RawTable:
    """The table that `read_table` would find, left untyped, for scoring."""
    reading = (progress or Progress()).part(0, 1, f"Reading {path.name}")
    opened = open_sheet(path, sheet, encoding, reading, cells, verbatim=True)
    raw = _raw_table(path, opened, locate(opened, path.name, cells, header, totals), is_found=not cells)
    return replace(raw, source=replace(raw.source, decimal=decimal, day_first=day_first))


def _raw_table(path: Path | Pasted, opened: Sheet, layout: Layout, is_found: bool) -> RawTable:
    notices = [*changes_to_table(layout), *notices_of_workbook(opened, layout)]
    if is_found:
        notices += cells_left_out(opened.grid, layout, is_text_file=opened.dialect is not None)
    source = Source(
        path,
        opened.name,
        str(layout.area),
        layout.header.start + 1 if layout.header else None,
        opened.visible_sheets,
        opened.dialect.encoding if opened.dialect else None,
        opened.dialect.separator if opened.dialect else None,
        places=_places(opened, layout),
    )
    merges = merges_in_data(opened.grid, layout)
    columns = {
        name: _filled_down(opened.grid.columns[position], merges.get(position, [])).take(layout.rows)
        for position, name in zip(layout.columns, layout.names, strict=True)
    }
    return RawTable(source, layout.rows + 1, columns, (what_was_used(source, layout), *notices))


def _places(sheet: Sheet, layout: Layout) -> tuple[Place, ...]:
    named = {(each.sheet, each.cells) for each in sheet.places}
    found = [str(area) for area in (layout.area, *layout.others)] if layout.others else []
    return (
        *sheet.places,
        *(Place("", sheet.name, each) for each in found if (sheet.name, each) not in named),
    )


def _draft_columns(columns: dict[str, Cells], schema: Schema, progress: Progress) -> list[Draft]:
    wanted = match_names(list(columns), schema)
    drafts: list[Draft] = []
    for name, cells in columns.items():
        progress.report(len(drafts) / len(columns))
        drafts.append(draft_as(wanted[name], cells) if name in wanted else draft_inferred(name, cells))
    return drafts


def _filled_down(cells: Cells, merges: list[range]) -> Cells:
    if not merges:
        return cells
    rows = np.arange(len(cells.codes))
    for merge in merges:
        rows[merge.start : merge.stop] = merge.start
    return cells.picked(rows)


def _convert_columns(
    drafts: list[Draft], conventions: Conventions, progress: Progress
) -> tuple[pd.DataFrame, list[Doubt], dict[str, pd.Series]]:
    """Empties `drafts` as it goes, so that a large table is not held twice more."""
    columns, doubts, written, count = {}, [], {}, len(drafts)
    while drafts:
        draft = drafts.pop(0)
        columns[draft.column.name], found = convert(draft, conventions)
        doubts += found
        if (words := as_written(draft.cells, found)) is not None:
            written[draft.column.name] = words
        progress.report(len(columns) / count)
    return pd.DataFrame(columns, copy=False), doubts, written


def match_names(names: list[str], schema: Schema) -> dict[str, Column]:
    """The schema's column for each header: spelled the same or, failing that, but for case and spacing."""
    matched = {column.name: column for column in schema if column.name in names}
    unmatched = {name_key(column.name): column for column in schema if column.name not in matched}
    for name in names:
        if name not in matched and name_key(name) in unmatched:
            matched[name] = unmatched.pop(name_key(name))
    return matched
