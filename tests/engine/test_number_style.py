"""Figures in another style, and reading them back."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from leafbook_engine.core.number_style import (
    PLAIN,
    NumberStyle,
    in_style,
    restyled,
    unstyled,
    unstyled_column,
    writing_in,
)
from leafbook_engine.core.wording import (
    brief,
    briefly_alike,
    cell_text,
    compact,
    counted,
    in_full,
    level_text,
    percent,
    rounded,
)
from leafbook_engine.data.conversion import settle
from leafbook_engine.data.encoding import Predictor, find_levels
from leafbook_engine.data.reading import read_cells, read_table
from leafbook_engine.data.retyping import conventions_of
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.effects.charts import amount_text
from leafbook_engine.effects.typed import styled_points, typed_grid
from leafbook_engine.sheets.pasted import Pasted

GERMAN, FRENCH, SWISS = NumberStyle(".", ","), NumberStyle("\xa0", ","), NumberStyle("’", ".")


def test_figures_follow_the_style_but_levels_and_exact_values_do_not():
    with writing_in(GERMAN):
        assert [rounded(1234.56, 6), rounded(1200), percent(0.125), compact(12_500)] == [
            "1.234,56",
            "1.200",
            "12,5%",
            "12,5k",
        ]
        assert [brief(2005.5), brief(1234.56789), counted(1200, "row")] == ["2005,5", "1235", "1.200 rows"]
        assert {in_full(1.5), level_text(1.5), cell_text(1.5)} == {"1.5"}
    assert rounded(1234.56, 6) == "1,234.56"


def test_another_thread_is_plain_unless_it_is_given_the_style():
    with writing_in(GERMAN), ThreadPoolExecutor(1) as pool:
        results = [pool.submit(work, 0.5).result() for work in (rounded, in_style(rounded), rounded)]
    assert results == ["0.5", "0,5", "0.5"]


def test_a_kept_sentence_changes_only_its_own_figures():
    own = """Dose 2.5 in v1.5, 1.2.3, a 3.5.xlsx, "7.5", '8,000' at 10:30:15.250"""
    with writing_in(GERMAN):
        assert (
            restyled(f"{own} has 1,200 cells, 12.5% of 2.5.", ["Dose 2.5"])
            == f"{own} has 1.200 cells, 12,5% of 2,5."
        )
        assert restyled("1.5 and 21.5 and 1.55", ["1.5"]) == "1.5 and 21,5 and 1,55"


@pytest.mark.parametrize(
    ("style", "typed", "plain"),
    [
        (GERMAN, "1.500", "1500"),
        (GERMAN, "1,500", "1.500"),
        (GERMAN, "-1.234,5 €", "-1234.5 €"),
        (GERMAN, "0.001", "0.001"),
        (GERMAN, "1.5", "1.5"),
        (GERMAN, "1,5e-07", "1.5e-07"),
        (GERMAN, "01.02.2024", "01.02.2024"),
        (GERMAN, "1,5; 2,5", "1.5; 2.5"),
        (FRENCH, "1 234,5", "1234.5"),
        (SWISS, "1'234.5", "1234.5"),
        (PLAIN, "1,500", "1500"),
        (PLAIN, "2,5", "2,5"),
    ],
)
def test_typed_numbers_are_read_in_the_style(style, typed, plain):
    with writing_in(style):
        assert unstyled(typed) == plain


def test_a_pasted_column_in_another_style_is_left_for_its_own_evidence():
    with writing_in(GERMAN):
        assert unstyled_column(["1.250", "0,5"]) == ["1250", "0.5"]
        assert unstyled_column(["1.250", "0.5"]) == ["1.250", "0.5"]


@pytest.mark.parametrize(
    ("marks", "cells", "lot"),
    [
        (".,", "9.965\t2", 9965),
        (".,", "9,965\t2", 9.965),
        (".,", "9.965\t2.5", 9.965),
        (",.", "9.965\t2", 9.965),
        (",.", "9.965\t2,5", 9965),
        ("\u202f,", "9,965\t2", 9.965),
        ("\u202f,", "9.965\t2", 9.965),
    ],
)
def test_the_style_settles_what_pasted_cells_leave_open(marks, cells, lot):
    with writing_in(NumberStyle(*marks)):
        pasted = Pasted.by_user(f"Lot\tFloors\n{cells}\n800\t1\n")
    assert read_table(pasted).frame.Lot[0] == lot
    assert settle([], conventions_of(read_cells(pasted).source)).decimal == pasted.decimal


@pytest.mark.parametrize("plain", ["100,200,300", "100,200", "1,000, 2.125", "0.125 to 1500 by 250.5"])
def test_points_mean_the_same_in_another_style(plain):
    predictor = Predictor("x", ColumnType.NUMBER)
    with writing_in(NumberStyle(".", ",")):
        again = unstyled(styled_points(plain))
    assert typed_grid(again, predictor).points.tolist() == typed_grid(plain, predictor).points.tolist()


def test_levels_that_are_numerals_are_in_order_of_size():
    levels = ("-2", "-0.5", "1", "1.5", "2", "10", "a", "inf", "nan")
    assert find_levels(pd.Series(levels[::-1]))[0] == levels


def test_nothing_has_no_sign_and_a_range_s_ends_are_alike():
    with writing_in(NumberStyle(".", ",")):
        assert amount_text(-1e-9, shares=True) == "0,0%"
        assert briefly_alike(1037, 39_000) == ["1.037", "39.000"]
        assert briefly_alike(1990, 2020) == ["1990", "2020"]
