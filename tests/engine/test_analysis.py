"""The call behind the wizard: its screening, its scores, and how good its defaults are."""

import numpy as np
import pandas as pd
import pytest

from leafbook_engine import InputError, TreeOptions, fit, read_table
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.analysis.results import analyse
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.partition import Part, PartitionOptions
from tests.engine.naive import friedman, random_table, rmse, same_tree, with_noise_levels

THREE_WAY = PartitionOptions(training=50, validation=30)


@pytest.fixture
def analysed(tmp_path):
    def run(frame, options=None, **settings):
        frame.to_csv(tmp_path / "table.csv", index=False)
        return analyse(
            read_table(tmp_path / "table.csv"), Settings(target="y", **settings), options or TreeOptions()
        )

    return run


def test_ids_leaks_and_constants_are_left_out_until_kept(analysed):
    frame = friedman(0, 600, 5).assign(
        row=np.arange(600) + 1001,
        name=[f"Customer {each}x" for each in range(600)],
        day=pd.date_range("2020-01-01", periods=600),
        salary=np.random.default_rng(0).choice(90_000, 600, replace=False),
        tax=lambda rows: rows["y"] * 0.2,
        country="UK",
    )
    study = analysed(frame).study
    assert set(study.doubts) == {"row", "name", "tax", "country"}
    assert "tax alone gives y away, so it is left out." in [notice.text for notice in study.notices]
    kept = analysed(frame, kept=frozenset({"tax"}), ignored=frozenset({"row", "x0"})).study
    assert {notice.column for notice in kept.notices} == {"name", "country"}
    assert kept.predictors == ["x1", "x2", "x3", "x4", "day", "salary", "tax"]


def test_a_column_that_gives_the_class_away_is_left_out(analysed):
    frame = random_table(0, 600, 2).drop(columns="w")
    frame["refund"] = np.where(frame["y"] == "c1", frame["smooth"].round(2), np.nan)
    frame["status"] = frame["y"] + frame["group"]
    assert set(analysed(frame).study.doubts) == {"refund", "status"}
    assert not analysed(frame[:150]).study.doubts  # too few rows to tell
    assert analysed(frame[["status", "y"]]).study.predictors == ["status"]


def test_having_only_an_id_is_explained(analysed):
    with pytest.raises(InputError, match="row looks like an ID"):
        analysed(friedman(0, 50)[["y"]].assign(row=range(50)))


def test_test_rows_teach_nothing(analysed):
    frame = random_table(1, 500, blanks=0.1)
    first = analysed(frame, partition=THREE_WAY)
    frame.loc[first.study.partition.rows(Part.TEST), ["smooth", "group", "y"]] = [99.0, "new", -5.0]
    second = analysed(frame, partition=THREE_WAY)
    assert first.model.schema == second.model.schema
    assert same_tree(first.model.tree, second.model.tree)


@pytest.mark.parametrize(("classes", "costs"), [(0, None), (2, None), (3, {"c0": {"c1": 4}}), (12, None)])
def test_node_facts_give_the_scored_metrics_at_every_size(analysed, classes, costs):
    frame = random_table(2, 400, classes, 0.1, "any")
    frame.loc[::17, "w"] = 0
    analysis = analysed(frame, TreeOptions(costs=costs), weights="w", partition=THREE_WAY)
    model, facts = analysis.model, NodeFacts.of(analysis, analysis.model.full)
    for step in (0, model.step, model.path.full_step):
        for part, scores in analysis.with_model(model.at(step), Progress()).scores.items():
            quick = facts.metrics(model.at(step).tree, part)
            assert quick == pytest.approx({key: scores.metrics[key] for key in quick}, nan_ok=True)
    assert sorted([*facts.rows_under(1), *facts.rows_under(2)]) == list(range(400))
    assert facts.rivals(model, 1, Progress())[0].condition.predictor == model.schema[model.full.predictor[1]]


@pytest.mark.parametrize("seed", range(5))
def test_the_default_tree_finds_a_segment_of_a_rare_class(seed):
    frame = friedman(seed, 10_000)
    in_segment = (frame["x0"] > 0.8) & (frame["x1"] > 0.8)  # 4% of the rows, and half of the positives
    frame["y"] = np.random.default_rng(seed + 99).random(len(frame)) < np.where(in_segment, 0.25, 0.0104)
    shares = fit(frame[:6000], "y", validation=frame[6000:]).predict_proba(frame)[True]
    stands_out = shares > 0.1  # five times the overall rate
    assert stands_out[in_segment].mean() > 0.75
    assert in_segment[stands_out].mean() > 0.75


def test_a_noise_column_of_200_levels_costs_the_default_tree_little():
    def error(frame, **options):
        return rmse(fit(frame[:3000], "y", TreeOptions(**options), validation=frame[3000:5000]), frame[5000:])

    frames = [with_noise_levels(friedman(seed, 10_000), seed) for seed in range(5)]
    without = np.mean([error(frame.drop(columns="noise")) for frame in frames])
    assert np.mean([error(frame) for frame in frames]) < 1.02 * without
    assert np.mean([error(frame, level_penalty=0) for frame in frames]) > 1.05 * without


@pytest.mark.parametrize(
    ("file", "target", "metric", "low", "high"),
    [
        ("Telco-Customer-Churn.csv", "Churn", "auc", 0.78, 1),
        ("AmesHousing.xls", "SalePrice", "rmse", 0, 38_000),
        ("eBayAuctions.xls", "Competitive?", "accuracy", 0.75, 1),
        ("student_dropout.csv", "Target", "accuracy", 0.7, 1),
    ],
)
def test_real_files_need_nothing_but_the_target(public_data, file, target, metric, low, high):
    analysis = analyse(read_table(public_data / "analyst" / file), Settings(target=target), TreeOptions())
    assert low <= analysis.scores[Part.VALIDATION].metrics[metric] < high
    assert 3 <= len(analysis.model.tree.leaves) <= 60


def test_a_real_leak_is_caught(public_data):
    table = read_table(public_data / "analyst" / "WestRoxbury.csv")
    assert list(analyse(table, Settings(target="TOTAL VALUE"), TreeOptions()).study.doubts) == ["TAX"]
