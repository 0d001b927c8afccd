"""What is made easier to read must stay true."""

import re

import numpy as np
import pandas as pd
import pytest

from leafbook_engine import TreeOptions, read_table
from leafbook_engine.analysis.effect_plots import make_plot
from leafbook_engine.analysis.effect_requests import EffectRequest, row_set
from leafbook_engine.analysis.new_rows import Scorer, needed_predictors, score_new_rows
from leafbook_engine.analysis.results import analyse
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import encode
from leafbook_engine.data.partition import Part
from leafbook_engine.data.reading import read_cells
from leafbook_engine.data.target import Target
from leafbook_engine.reports.class_words import positive_rows, result_name
from leafbook_engine.reports.model_tables import even_decimals
from leafbook_engine.reports.repeat_command import quoted_for_windows
from leafbook_engine.reports.short_cuts import with_short_cuts
from leafbook_engine.reports.tree_tables import pruning_chart
from leafbook_engine.sheets.pasted import Pasted


@pytest.fixture(scope="module")
def analysis():
    random = np.random.default_rng(3)
    price, level = random.lognormal(2, 1.5, 600), random.normal(size=600)
    y = (price > 9) * 8 + (level > 0) * 4 + random.normal(size=600)
    price[::20] = np.nan
    frame = pd.DataFrame({"Price": price, "Level": level, "Noise": random.normal(size=600), "y": y})
    table = read_table(Pasted(frame.to_csv(index=False, sep="\t"), "Rows"))
    return analyse(table, Settings(target="y"), TreeOptions())


def test_short_cuts_send_every_row_of_the_sheet_the_same_way(analysis):
    full, matrix = analysis.model.full, encode(analysis.study.table.frame, analysis.model.schema)
    short = with_short_cuts(full, analysis, Progress())
    for node in full.splits:
        values = matrix[full.predictor[node]]
        assert ((values < short.cut[node]) == (values < full.cut[node])).all()
    lengths = [[len(repr(each)) for each in tree.cut[full.splits].tolist()] for tree in (full, short)]
    assert np.median(lengths[0]) > 12
    assert np.median(lengths[1]) <= 7


@pytest.mark.parametrize("kind", ["pd", "ice", "ale"])
def test_an_axis_omits_a_long_tail_and_says_so_unless_the_whole_range_is_asked_for(analysis, kind):
    def plot(name, points=""):
        request = EffectRequest(predictors=(name,), kind=kind, points=(points, ""))
        return make_plot(analysis.model, row_set(analysis, request), request, Progress())

    prices, usual, whole = analysis.matrix(Part.TRAINING)[0], plot("Price"), plot("Price", "all")
    top = np.nanmax(usual.chart.grid.points)
    assert top < np.nanmax(prices) / 2
    omitted = int(re.search(r"omits (\d+) rows with Price above", usual.caption)[1])
    assert omitted <= 0.051 * len(prices)
    if kind != "ale":  # whose axis ends at the edge of a bin, and has no place for blanks
        assert omitted == (prices > top).sum()
        assert usual.chart.counts[-1] == np.isnan(prices).sum()
    assert np.nanmax(whole.chart.grid.points) == np.nanmax(prices)
    assert "omits" not in whole.caption + plot("Level").caption


def test_new_rows_need_only_the_predictors_that_the_tree_uses(analysis):
    def scored(text):
        return score_new_rows(Scorer.of(analysis), read_cells(Pasted(text, "New")))

    assert [each.name for each in needed_predictors(analysis.model)] == ["Price", "Level"]
    without, far_out = (
        scored("Price\tLevel\n3\t1\n20\t-1"),
        scored("Price\tLevel\tNoise\n3\t1\t99\n20\t-1\tx"),
    )
    assert without.added["Prediction"].equals(far_out.added["Prediction"])
    assert not [each for each in without.notices if "Noise" in each.text]
    assert far_out.added["Scoring notes"].str.startswith("Noise is").all()
    with pytest.raises(InputError, match="no column for Level"):
        scored("Price\tNoise\n3\t1\n20\t-1")


def test_the_pruning_chart_shows_the_rmse_that_other_screens_quote(analysis):
    chart = pruning_chart(analysis.model)
    assert chart.y_label == "RMSE"
    assert chart.marks[1].y == pytest.approx(analysis.scores[Part.VALIDATION].metrics["rmse"])


@pytest.mark.parametrize(
    ("classes", "words"),
    [
        (("No", "Yes"), ("Yes rate", "Test Yes rate", "Yes rows")),
        ((0.0, 1.0), ("Rate of 1s", "Test rate of 1s", "the 1s")),
    ],
)
def test_a_class_reads_well_in_a_label(classes, words):
    target = Target("Loan", classes, 1)
    assert (result_name(target), result_name(target, "Test"), positive_rows(target)) == words


@pytest.mark.parametrize(
    ("numbers", "texts"),
    [
        ([-9.12728, 0.5, 0.0231], ["-9.1273", "0.5000", "0.0231"]),
        ([12345.678, 2.5], ["12,345.68", "2.50"]),
        ([1.5, 1.23e-9], ["1.500000", "1.2e-09"]),
    ],
)
def test_a_column_of_coefficients_lines_up_and_loses_no_small_one(numbers, texts):
    assert list(map(even_decimals(np.array(numbers)), numbers)) == texts


def test_a_command_for_windows_quotes_what_a_shell_would_act_on():
    arguments = [r"C:\data\a.csv", ">50K", "P&L", "a b\\", 'say "x"']
    expected = [r"C:\data\a.csv", '">50K"', '"P&L"', '"a b\\\\"', '"say ""x"""']
    assert list(map(quoted_for_windows, arguments)) == expected
