"""Figures in another style, and reading them back."""

from concurrent.futures import ThreadPoolExecutor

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
    cell_text,
    compact,
    counted,
    in_full,
    level_text,
    percent,
    rounded,
)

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
