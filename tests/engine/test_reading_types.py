"""Typing columns: from their cells, by a schema, and on request."""

import csv
import datetime as dt

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from leafbook_engine import InputError, read_table
from leafbook_engine.core.notices import Remedy
from leafbook_engine.data.changes import Changes
from leafbook_engine.data.editing import Edited
from leafbook_engine.data.schema import Column, ColumnType
from leafbook_engine.data.spelling import read_numbers


@pytest.fixture
def read(tmp_path):
    """Reads columns of cells back from a file, beside a column that numbers the rows."""

    def read(x, *, suffix="csv", separator=",", others=None, **options):
        columns = {"x": x, "row": range(len(x)), **(others or {})}
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        path = tmp_path / f"cells.{suffix}"
        if suffix == "csv":
            with path.open("w", newline="", encoding="utf-8-sig") as file:
                csv.writer(file, delimiter=separator).writerows(rows)
        else:
            book = openpyxl.Workbook()
            book.epoch = CALENDAR_MAC_1904
            for row in rows:
                book.active.append(row)
            book.save(path)
        return read_table(path, **options)

    return read


def values(table, name="x"):
    return [None if pd.isna(value) else value for value in table.frame[name]]


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1,234.5", "12", " 3 "], [1234.5, 12, 3]),
        (["1.234,5", "0,5", "1.234"], [1234.5, 0.5, 1234]),
        (["1 234,5", "1\u00a0000", "2"], [1234.5, 1000, 2]),
        (["1'234.5", "12,34,567.5", "1,000"], [1234.5, 1234567.5, 1000]),
        (["$1,200.50", "($3.00)", "-$4"], [1200.5, -3, -4]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["12.3%", "-7 %", "0.07%"], [0.123, -0.07, 0.0007]),
        (["−2", "3-", "+4", "1E-3", ".5", "１２"], [-2, -3, 4, 0.001, 0.5, 12]),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_number_spellings(read, suffix, texts, numbers):
    table = read(texts, suffix=suffix)
    assert values(table) == numbers
    assert len(table.notices) == 1


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-15", "2024/3/15", "15/03/2024", "3/15/24", "15.03.2024", "15-Mar-24", "15 March 2024"),
        *(
            "March 15th, 2024",
            "Fri, 15 Mar 2024",
            "2024年3月15日",
            "3/15/2024 12:00 AM",
            "2024-03-15T02:00+02:00",
        ),
    ],
)
def test_date_spellings(read, text):
    table = read([text, None, text])
    assert values(table) == [pd.Timestamp("2024-03-15"), None, pd.Timestamp("2024-03-15")]
    assert len(table.notices) == 1


def test_ambiguous_dates_are_never_guessed_silently(read):
    dates = ["01/02/2024", "03/04/2024"]
    notice = read(dates).notices[1]
    assert (notice.column, notice.remedy) == ("x", Remedy.CHOOSE_DATE_ORDER)
    assert '"01/02/2024"' in notice.text
    for table in read(dates, day_first=True), read(dates, others={"y": ["25/12/2024"] * 2}):
        assert (values(table)[0], len(table.notices)) == (pd.Timestamp("2024-02-01"), 1)
        assert table.source.day_first


def test_ambiguous_numbers_are_never_guessed_silently(read):
    assert '"1,234"' in read(["1,234", "5"]).notices[1].text
    assert '"1.234"' in read(["1.234", "5"], separator=";").notices[1].text
    for table, number in [
        (read(["1,234", "5"], decimal=","), 1.234),
        (read(["1,234", "5"], decimal="."), 1234),
        (read(["1.234", "5"]), 1.234),
        (read(["1.234", "5"], separator=";", others={"y": ["0,5", "2"]}), 1234),
    ]:
        assert (values(table)[0], len(table.notices)) == (number, 1)


def test_a_csv_and_a_workbook_agree_to_the_bit(read):
    rng = np.random.default_rng(0)
    size = 1500  # past the rows that a text file keeps as text
    numbers = [float(f"{x:.16g}") for x in rng.normal(size=size) * 10.0 ** rng.integers(-20, 20, size)]
    others = {
        "flag": [n % 3 == 0 for n in range(size)],
        "day": [dt.date(2020, 1, 1) + dt.timedelta(n) for n in range(size)],
        "moment": [dt.datetime(2020, 1, 1) + dt.timedelta(seconds=4567 * n) for n in range(size)],
        "mixed": [[1, "a", None, 2.5][n % 4] for n in range(size)],
    }
    text, book = read(numbers, others=others), read(numbers, others=others, suffix="xlsx")
    pd.testing.assert_frame_equal(text.frame, book.frame, check_exact=True)
    assert values(text) == numbers
    assert list(text.frame["flag"].cat.categories) == ["FALSE", "TRUE"]
    assert list(text.types.values()) == ["number", "number", "category", "date", "date", "category"]


def test_late_rows_of_a_long_file_count(read):
    assert read([*map(str, range(12_000, 10_000, -1)), "02134"]).types["x"] is ColumnType.TEXT
    table = read([*(f"{n},5" for n in range(2000)), "1.234", "oops"], separator=";")
    assert values(table)[-3:] == [1999.5, 1234, None]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_what_is_not_a_number_is_missing_and_shown(read, suffix):
    table = read([*range(20), "NA", "None", "#DIV/0!", "inf", "about 3", " ", None], suffix=suffix)
    assert values(table)[19:] == [19] + [None] * 7
    notice = table.notices[1]
    assert (notice.remedy, notice.column, notice.rows[:5]) == (Remedy.SHOW_ROWS, "x", (20, 21, 22, 23, 24))


@pytest.mark.parametrize(
    "texts",
    [
        ["020", "120", "060"],
        ["NA", "None", "EU"],
        ["0", "1", "2", "3+"],
        ["1234567890123456789", "1234567890123456788"],
    ],
)
def test_categories_keep_their_spelling(read, texts):
    table = read(texts * 5)
    assert (table.types["x"], values(table)) == (ColumnType.CATEGORY, texts * 5)


def test_spellings_of_one_level_are_merged(read):
    table = read(["Café", " Café ", "Cafe\u0301", "CAFÉ", "Ｂar", "Bar", "Bar", "#N/A"])
    assert values(table) == ["Café"] * 4 + ["Bar"] * 3 + [None]
    assert list(table.frame["x"].cat.categories) == ["Bar", "Café"]
    assert [notice.rows for notice in table.notices if "letter case" in notice.text] == [(3,)]


def test_like_doubts_share_a_notice(read):
    column = [1, 2, "NA", 4]
    table = read(column, others={f"y{n}": column for n in range(30)})
    assert [notice.text[:10] for notice in table.notices[1:]] == ["31 columns"]


def test_a_schema_names_types_and_spells(read):
    schema = (
        Column("X", ColumnType.CATEGORY, ("North", "South")),
        Column("Store code", ColumnType.CATEGORY, ("020", "A1")),
        Column("Rooms", ColumnType.CATEGORY, (1.0, 2.5)),
        Column("Day", ColumnType.CATEGORY, ("2024-03-15",)),
        Column("Size", ColumnType.NUMBER),
        Column("Absent", ColumnType.NUMBER),
    )
    others = {
        "storecode": [20, 20, 7],
        "rooms": ["1.0", "2.50", "NA"],
        "day": ["15/3/2024"] * 3,
        "SIZE": ["big", "007", "small"],
    }
    table = read([" NORTH", "West", "south"], others=others, schema=schema)
    assert {name: values(table, name) for name in table.frame} == {
        "X": ["North", "West", "South"],
        "row": [0, 1, 2],
        "Store code": ["020", "020", "7"],
        "Rooms": ["1", "2.5", None],
        "Day": ["2024-03-15"] * 3,
        "Size": [None, 7, None],
    }


def retype(table, name, column_type):
    return Edited.of(table).changed(Changes().with_type([name], column_type)).table


def test_retyping_to_a_category_and_back(read):
    table = read([10, 9, None, 2.5], others={"day": ["2024-03-15", "2023-01-02", None, "2024-03-15"]})
    for name, levels in {"x": ["2.5", "9", "10"], "day": ["2023-01-02", "2024-03-15"]}.items():
        changed = retype(table, name, ColumnType.CATEGORY)
        assert list(changed.frame[name].cat.categories) == levels
        assert retype(changed, name, ColumnType.TEXT).types[name] is ColumnType.TEXT
        pd.testing.assert_frame_equal(retype(changed, name, table.types[name]).frame, table.frame)


def test_retyping_reports_what_it_loses(read):
    table = read(["1", "a", "b", "2"], others={"day": [20240315, 45366, 3, None]})
    changed = retype(table, "x", ColumnType.NUMBER)
    assert (values(changed), changed.notices[-1].rows) == ([1, None, None, 2], (1, 2))
    assert (
        values(retype(table, "day", ColumnType.DATE), "day") == [pd.Timestamp("2024-03-15")] * 2 + [None] * 2
    )
    with pytest.raises(InputError, match="No cell of x reads as a date"):
        retype(table, "x", ColumnType.DATE)
    assert retype(table, "y", ColumnType.DATE).types == table.types  # kept for a column that may return


@pytest.mark.parametrize(
    ("spell", "expected"),
    [
        (lambda n: f"C{n}" if n else "7", "text"),
        (lambda n: f"${n}" if n % 20 else f"ask {n}", "number"),
        (lambda n: f"{dt.date(2000, 1, 1) + dt.timedelta(n):%d %b %Y}", "date"),
    ],
)
def test_thousands_of_distinct_texts_are_typed_as_a_few_would_be(tmp_path, spell, expected):
    (path := tmp_path / "many.csv").write_text("a,b\n" + "".join(f"{spell(n)},1\n" for n in range(6_000)))
    assert read_table(path).types["a"] == expected


def test_bare_numbers_read_in_bulk_as_they_do_among_other_texts():
    texts = ["7", "-0.5", "007", "1.234", "0.234", "1234.567", "-12.345", "1.2345", "01.234"]
    in_bulk, singly = read_numbers(texts), read_numbers([*texts, "$1"])
    np.testing.assert_array_equal([in_bulk.usual, in_bulk.other], [singly.usual[:-1], singly.other[:-1]])
    assert in_bulk.other[3] == 1234
