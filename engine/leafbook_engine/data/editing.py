"""Applying the analyst's changes to a table as it was read."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self, cast

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Flags
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice, Remedy
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.data.changes import Changes, ColumnChanges, Edit
from leafbook_engine.data.conversion import Values, convert, draft_as
from leafbook_engine.data.doubts import quoted
from leafbook_engine.data.levels import with_levels
from leafbook_engine.data.retyping import conventions_of, retyped
from leafbook_engine.data.schema import Column, ColumnType, LevelRules
from leafbook_engine.data.table import Table
from leafbook_engine.sheets.cells import NO_TEXT, Cells
from leafbook_engine.sheets.words import fold, means_no_value

_BARE_NUMBER = re.compile(r"(?:-?[0-9]{1,20}(?:\.[0-9]+)?(?:[eE][-+]?[0-9][0-9]?)?)?")


@dataclass(frozen=True, eq=False)
class Edited:
    """A table as it was read, the changes to it, and the table that they give."""

    original: Table
    changes: Changes
    table: Table
    column_notices: Mapping[str, list[Notice]] = field(default_factory=dict)
    is_edited: Mapping[str, Flags] = field(default_factory=dict)  # by column, for those that have edits

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(table, Changes(), table)

    def changed(self, changes: Changes, progress: Progress | None = None) -> Edited:
        """With `changes` in place of the present ones. Only the columns that differ are worked out again.

        Changes to rows and columns that the table lacks are kept, and have no effect.
        """
        original, progress = self.original, progress or Progress()
        frame, types = self.table.frame.copy(deep=False), dict(self.table.types)
        column_notices, is_edited = dict(self.column_notices), dict(self.is_edited)
        names = [name for name in changes.columns_unlike(self.changes) if name in types]
        for place, name in enumerate(names):
            progress.report(place / len(names))
            wanted, before = changes.of(name), self.changes.of(name)
            column = Column(name, wanted.type or original.types[name], rules=wanted.rules)
            if replace(wanted, edits=wanted.edits[: len(before.edits)]) == before:
                values, edits = frame[name], wanted.edits[len(before.edits) :]
            else:
                (values, column_notices[name]), edits = retyped(original, column), wanted.edits
            for edit in edits:
                values = _with_edit(original, column, values, edit)
            frame[name], types[name] = values, column.type
            is_edited[name] = _edited_cells(original, wanted.edits)
        is_edited = {name: flags for name, flags in is_edited.items() if flags.any()}

        excluded = original.positions(changes.excluded)
        rules = {
            name: each.rules
            for name, each in changes.columns.items()
            if name in types and each.rules != LevelRules()
        }
        table = replace(original, frame=frame, types=types, rules=rules, excluded=excluded[excluded >= 0])
        is_changed = bool(len(changes.excluded) or rules) or any(
            each.edits or each.type not in (None, ColumnType.CATEGORY) for each in changes.columns.values()
        )
        notices = (
            *original.notices[:1],  # what was read
            *_notices_of_rows(table, is_edited),
            *(notice for notice in original.notices[1:] if not _is_settled(notice, changes, original)),
            *(notice for each in column_notices.values() for notice in each),
        )
        return Edited(
            original,
            changes,
            replace(table, notices=notices, is_changed=is_changed),
            column_notices,
            is_edited,
        )


def check_edits(table: Table, edits: Mapping[str, Edit]) -> None:
    """Refuse words in a column of numbers or dates, which would otherwise vanish as they were typed."""
    for name, edit in edits.items():
        if (column := Column(name, table.types[name])).has_levels:
            continue
        unread = np.flatnonzero(pd.isna(_read(table, column, edit.texts))).tolist()
        if words := [edit.texts[place] for place in unread if not means_no_value(fold(edit.texts[place]))]:
            raise InputError(
                f"{name} holds {column.type}s, so it cannot take {quoted(words)}; "
                f"enter a {column.type}, or change the column's type to category."
            )


def _read(table: Table, column: Column, texts: tuple[str, ...]) -> Values:
    if column.type is ColumnType.NUMBER and all(_BARE_NUMBER.fullmatch(text) for text in texts):
        return np.fromiter((float(text or "nan") for text in texts), np.float64)  # a pasted column, quickly
    cells = Cells.of_texts(np.array(texts, object))
    conventions = conventions_of(table.source)
    if not any("," in text for text in cells.texts):
        conventions = replace(conventions, decimal=".")  # as the grid shows numbers, whatever the file does
    return convert(draft_as(column, cells), conventions)[0]


def _with_edit(table: Table, column: Column, values: pd.Series, edit: Edit) -> pd.Series:
    places = table.positions(edit.row_numbers)
    is_there = places >= 0
    if not column.has_levels:
        changed = values.to_numpy(copy=True)
        typed = np.asarray(_read(table, column, edit.texts))
        changed[places[is_there]] = np.broadcast_to(typed, len(places))[is_there]
        return pd.Series(changed, copy=False)

    levels = values.cat.categories
    # A category takes the spelling of a level that it has; names and IDs are taken as typed.
    known = tuple(levels.tolist()) if column.type is ColumnType.CATEGORY else ()
    entered = pd.Categorical(_read(table, replace(column, levels=known), edit.texts))
    new = entered.categories.difference(levels[levels.isin(entered.categories)])
    codes, dtype = values.cat.codes.to_numpy(np.int32, copy=True), values.dtype
    if len(new):
        levels, new_codes = with_levels(levels, new.tolist())
        codes, dtype = new_codes[codes], pd.CategoricalDtype(levels)
    used = np.flatnonzero(levels.isin(entered.categories))
    typed = np.append(used, NO_TEXT)[entered.set_categories(levels[used]).codes]
    codes[places[is_there]] = np.broadcast_to(typed, len(places))[is_there]
    return pd.Series(pd.Categorical.from_codes(codes, dtype=cast(pd.CategoricalDtype, dtype)))


def _is_settled(notice: Notice, changes: Changes, original: Table) -> bool:
    """Whether the analyst has answered a doubt that the reader had."""

    def settles(name: str, change: ColumnChanges) -> bool:
        return (
            change.type not in (None, original.types[name])
            or (notice.remedy is Remedy.TREAT_AS_MISSING and bool(change.rules.missing_words))
            or (notice.remedy is Remedy.KEEP_CASE and change.rules.keeps_case)
        )

    return bool(notice.columns) and all(settles(name, changes.of(name)) for name in notice.columns)


def _edited_cells(table: Table, edits: tuple[Edit, ...]) -> Flags:
    flags = np.zeros(len(table.frame) + 1, bool)  # the last place collects the rows that are gone
    for edit in edits:
        flags[table.positions(edit.row_numbers)] = True
    return flags[:-1]


def _notices_of_rows(table: Table, is_edited: Mapping[str, Flags]) -> Iterator[Notice]:
    if names := list(is_edited):
        cells = counted(sum(int(flags.sum()) for flags in is_edited.values()), "cell")
        rows = np.flatnonzero(np.logical_or.reduce(list(is_edited.values())))
        text = f"You have edited {cells} of {listed(names, 4)}; the source is unchanged."
        yield Notice(text, Remedy.SHOW_ROWS, names[0], tuple(rows.tolist()))
    if len(table.excluded):
        text = f"You have excluded {counted(len(table.excluded), 'row')}, which no model uses."
        yield Notice(text, Remedy.INCLUDE_EXCLUDED, rows=tuple(table.excluded.tolist()))
