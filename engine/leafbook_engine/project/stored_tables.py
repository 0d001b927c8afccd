"""How a project file holds tables, where they came from, and the analyst's changes to them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd

from leafbook_engine.core.notices import Notice, Remedy
from leafbook_engine.data.changes import Changes, ColumnChanges, Edit
from leafbook_engine.data.schema import ColumnType, LevelRules
from leafbook_engine.data.table import RawTable, Source, Table
from leafbook_engine.project.archive import (
    Array,
    Count,
    Damaged,
    Reader,
    Record,
    Texts,
    Writer,
    all_within,
    require,
)
from leafbook_engine.sheets.addresses import Place
from leafbook_engine.sheets.cells import NO_TEXT, Cells
from leafbook_engine.sheets.pasted import Pasted

REMEDIES = {
    "change_reading": Remedy.CHANGE_READING,
    "show_rows": Remedy.SHOW_ROWS,
    "use_column": Remedy.USE_COLUMN,
    "treat_as_missing": Remedy.TREAT_AS_MISSING,
    "keep_case": Remedy.KEEP_CASE,
    "include_totals": Remedy.INCLUDE_TOTALS,
    "include_excluded": Remedy.INCLUDE_EXCLUDED,
    "choose_date_order": Remedy.CHOOSE_DATE_ORDER,
}
_REMEDY_NAMES: dict[Remedy | None, str] = {remedy: name for name, remedy in REMEDIES.items()}
MOST_ROWS = 2**27  # far above what can be read, yet few enough to flag each in memory
_DATES = np.array(["0001-01-01", "10000-01-01"], "datetime64[us]")


class StoredNotice(Record, frozen=True):
    text: str
    remedy: str | None
    column: str | None
    rows: Array
    columns: tuple[str, ...]


def store_notices(notices: Iterable[Notice], writer: Writer) -> list[StoredNotice]:
    return [
        StoredNotice(
            each.text,
            _REMEDY_NAMES.get(each.remedy),
            each.column,
            writer.array(np.fromiter(each.rows, np.int64), "int64"),
            each.columns,
        )
        for each in notices
    ]


def restore_notices(stored: Iterable[StoredNotice], reader: Reader, rows: int = MOST_ROWS) -> list[Notice]:
    return [
        Notice(
            each.text,
            REMEDIES.get(each.remedy or ""),
            each.column,
            tuple(reader.places(each.rows, rows, None).tolist()),
            each.columns,
        )
        for each in stored
    ]


class StoredRules(Record, frozen=True):
    missing_words: tuple[str, ...]
    keeps_case: bool

    @classmethod
    def of(cls, rules: LevelRules) -> Self:
        return cls(rules.missing_words, rules.keeps_case)

    def restored(self) -> LevelRules:
        return LevelRules(self.missing_words, self.keeps_case)


class StoredPlace(Record, frozen=True):
    name: str
    sheet: str | None
    cells: str


class StoredSource(Record, frozen=True):
    file: str  # relative if it is in or under the project's folder; for pasted cells, their name
    pasted: Texts | None
    sheet: str | None
    cells: str
    header_row: Count | None
    sheets: tuple[str, ...]
    encoding: str | None
    separator: str | None
    decimal: Literal[".", ","] | None
    day_first: bool | None
    partition_column: str | None
    places: tuple[StoredPlace, ...]

    @classmethod
    def of(cls, source: Source, folder: Path, writer: Writer) -> Self:
        origin, pasted = source.origin, None
        if isinstance(origin, Pasted):
            file, pasted = origin.name, writer.texts(origin.text.split("\n"))
        else:
            path = origin.resolve()
            file = (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
        return cls(
            file,
            pasted,
            source.sheet,
            source.cells,
            source.header_row,
            source.sheets,
            source.encoding,
            source.separator,
            source.decimal,  # type: ignore[arg-type]
            source.day_first,
            source.partition_column,
            tuple(StoredPlace(each.name, each.sheet, each.cells) for each in source.places),
        )

    def restored(self, folder: Path, reader: Reader) -> Source:
        require(self.file and "\0" not in self.file, "the source has no name")
        return Source(
            Pasted("\n".join(reader.texts(self.pasted)), self.file, self.decimal)
            if self.pasted
            else folder / self.file,
            self.sheet,
            self.cells,
            self.header_row,
            self.sheets,
            self.encoding,
            self.separator,
            self.decimal,
            self.day_first,
            self.partition_column,
            tuple(Place(each.name, each.sheet, each.cells) for each in self.places),
        )


class StoredWords(Record, frozen=True):
    codes: Array  # positions in `levels`, or -1 for a blank
    levels: Texts

    @classmethod
    def of(cls, values: pd.Series, writer: Writer) -> Self:
        codes = values.cat.codes.to_numpy()
        levels = writer.texts(np.asarray(values.cat.categories.array))
        return cls(writer.array(codes, codes.dtype.name), levels)  # type: ignore[arg-type]

    def restored(self, reader: Reader, rows: int) -> pd.Categorical:
        require(self.codes.type.startswith("int"), "a column's codes are not whole numbers")
        levels = pd.Index(reader.texts(self.levels), dtype="str")
        # Sorted levels are then known to be distinct without hashing, which would hold the GIL for long.
        _ = levels.is_monotonic_increasing
        return pd.Categorical.from_codes(reader.array(self.codes, self.codes.type, rows), levels)


class StoredAsWritten(Record, frozen=True):
    rows: Array
    words: StoredWords


class StoredColumn(Record, frozen=True):
    name: str
    letter: str
    type: ColumnType
    values: Array | None  # numbers, or dates as microseconds since 1970
    words: StoredWords | None
    as_written: StoredAsWritten | None
    rules: StoredRules | None

    @classmethod
    def of(cls, table: Table, name: str, letter: str, writer: Writer) -> Self:
        column, kind, values, words, as_written = table.frame[name], table.types[name], None, None, None
        if kind is ColumnType.NUMBER:
            values = writer.array(column.to_numpy())
        elif kind is ColumnType.DATE:
            values = writer.array(column.to_numpy("datetime64[us]").view(np.int64), "int64")
        else:
            words = StoredWords.of(column, writer)
        if (written := table.as_written.get(name)) is not None:
            as_written = StoredAsWritten(
                writer.array(written.index, "int64"), StoredWords.of(written, writer)
            )
        rules = StoredRules.of(table.rules[name]) if name in table.rules else None
        return cls(name, letter, kind, values, words, as_written, rules)

    def restored(self, reader: Reader, rows: int) -> pd.Series:
        if self.values is not None and self.type is ColumnType.NUMBER:
            return pd.Series(reader.array(self.values, "float64", rows), copy=False)
        if self.values is not None and self.type is ColumnType.DATE:
            dates = reader.array(self.values, "int64", rows).view("datetime64[us]")
            require(all_within(dates[~np.isnat(dates)], *_DATES), f"{self.name} has impossible dates")
            return pd.Series(dates, copy=False)
        if self.words is None or self.type not in (ColumnType.CATEGORY, ColumnType.TEXT):
            raise Damaged(f"{self.name} has no values")
        return pd.Series(self.words.restored(reader, rows), copy=False)


class StoredTable(Record, frozen=True):
    source: StoredSource
    row_numbers: Array
    columns: list[StoredColumn]
    excluded: Array
    notices: list[StoredNotice]
    is_changed: bool = False

    @classmethod
    def of(cls, table: Table, folder: Path, writer: Writer) -> Self:
        columns = zip(table.types, table.column_letters, strict=True)
        return cls(
            StoredSource.of(table.source, folder, writer),
            writer.array(table.row_numbers, "int64"),
            [StoredColumn.of(table, name, letter, writer) for name, letter in columns],
            writer.array(table.excluded, "int64"),
            store_notices(table.notices, writer),
            table.is_changed,
        )

    def restored(self, folder: Path, reader: Reader) -> Table:
        row_numbers = reader.places(self.row_numbers, MOST_ROWS, None)
        rows, types = len(row_numbers), {each.name: each.type for each in self.columns}
        require(rows and (np.diff(row_numbers) > 0).all(), "a table's rows are out of order")
        require(0 < len(types) == len(self.columns), "a table's columns lack names of their own")
        as_written = {}
        for each in self.columns:
            if each.as_written is not None:
                places = reader.places(each.as_written.rows, rows, None)
                as_written[each.name] = pd.Series(each.as_written.words.restored(reader, len(places)), places)
        return Table(
            pd.DataFrame({each.name: each.restored(reader, rows) for each in self.columns}, copy=False),
            types,
            row_numbers,
            tuple(each.letter for each in self.columns),
            self.source.restored(folder, reader),
            tuple(restore_notices(self.notices, reader, rows)),
            as_written,
            {each.name: each.rules.restored() for each in self.columns if each.rules is not None},
            reader.places(self.excluded, rows, None),
            self.is_changed,
        )


class StoredEdit(Record, frozen=True):
    row_numbers: Array
    texts: Texts

    def restored(self, reader: Reader) -> Edit:
        edit = Edit(reader.places(self.row_numbers, MOST_ROWS, None), tuple(reader.texts(self.texts)))
        require(len(edit.texts) in (1, len(edit.row_numbers)), "an edit lacks its text")
        return edit


class StoredColumnChanges(Record, frozen=True):
    type: ColumnType | None
    rules: StoredRules
    edits: list[StoredEdit]


class StoredChanges(Record, frozen=True):
    columns: dict[str, StoredColumnChanges]
    excluded: Array

    @classmethod
    def of(cls, changes: Changes, writer: Writer) -> Self:
        columns = {
            name: StoredColumnChanges(
                each.type,
                StoredRules.of(each.rules),
                [StoredEdit(writer.array(e.row_numbers, "int64"), writer.texts(e.texts)) for e in each.edits],
            )
            for name, each in changes.columns.items()
        }
        return cls(columns, writer.array(changes.excluded, "int64"))

    def restored(self, reader: Reader) -> Changes:
        columns = {
            name: ColumnChanges(
                each.type, each.rules.restored(), tuple(e.restored(reader) for e in each.edits)
            )
            for name, each in self.columns.items()
        }
        return Changes(columns, reader.places(self.excluded, MOST_ROWS, None))


class StoredCells(Record, frozen=True):
    numbers: Array
    codes: Array
    texts: Texts

    def restored(self, reader: Reader, rows: int) -> Cells:
        texts, codes = reader.texts(self.texts), reader.array(self.codes, "int32", rows)
        require(all_within(codes, NO_TEXT, len(texts)), "a cell lacks its text")
        return Cells(reader.array(self.numbers, "float64", rows), codes, texts)


class StoredNewRows(Record, frozen=True):
    source: StoredSource
    row_numbers: Array
    columns: dict[str, StoredCells]
    notices: list[StoredNotice]

    @classmethod
    def of(cls, rows: RawTable, folder: Path, writer: Writer) -> Self:
        columns = {
            name: StoredCells(writer.array(c.numbers), writer.array(c.codes, "int32"), writer.texts(c.texts))
            for name, c in rows.columns.items()
        }
        source, numbers = (
            StoredSource.of(rows.source, folder, writer),
            writer.array(rows.row_numbers, "int64"),
        )
        return cls(source, numbers, columns, store_notices(rows.notices, writer))

    def restored(self, folder: Path, reader: Reader) -> RawTable:
        numbers = reader.places(self.row_numbers, MOST_ROWS, None)
        columns = {name: each.restored(reader, len(numbers)) for name, each in self.columns.items()}
        notices = restore_notices(self.notices, reader, len(numbers))
        return RawTable(self.source.restored(folder, reader), numbers, columns, tuple(notices))
