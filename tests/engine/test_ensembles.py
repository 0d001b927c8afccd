"""Bagging and forests, and what they share with AdaBoost."""

import threading
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

from leafbook_engine import AdaBoostOptions, BaggingOptions, ForestOptions, InputError, fit
from leafbook_engine.core.errors import Cancelled
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import encode
from leafbook_engine.ensembles.bagging import draw_sample
from tests.engine.naive import friedman, log_loss, random_table, rmse, same_tree, with_noise_levels

each_method = pytest.mark.parametrize("options", [BaggingOptions, ForestOptions, AdaBoostOptions])


def error(model, frame):
    return log_loss(model, frame) if model.target.classes else rmse(model, frame)


@each_method
@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("validates", [True, False])
def test_an_ensemble_beats_the_average_on_new_rows(options, classes, validates):
    frame = random_table(0, 2400, classes, 0.1).drop(columns="w")
    training, validation, test = frame[:600], frame[600:900], frame[900:]
    model = fit(training, "y", options(trees=60, min_leaf=5), validation=validation if validates else None)
    assert error(model, test) < 0.93 * (np.log(classes) if classes else test["y"].std())
    assert model.schema[model.importance().argmax()].name == "smooth"
    history = model.history
    assert (np.diff(history.trees) > 0).all()
    assert history.trees[-1] == model.rounds == len(model.members.trees)
    assert history.errors["Training"][-1] == pytest.approx(error(model, training))
    assert not validates or history.errors["Validation"][-1] == pytest.approx(error(model, validation))


@each_method
@pytest.mark.parametrize("classes", [0, 3])
def test_the_seed_fixes_the_model_on_any_number_of_threads(options, classes):
    frame = random_table(1, 30_000, classes, 0.1, "any")
    one, three, reseeded = (
        fit(frame, "y", options(trees=5, seed=seed, min_leaf=5), weights="w", threads=threads)
        for seed, threads in ((1, 1), (1, 3), (2, 1))
    )
    assert all(map(same_tree, one.members.trees, three.members.trees, strict=True))
    outputs = [each.outputs(encode(frame, each.schema)) for each in (one, three, reseeded)]
    assert np.array_equal(outputs[0], outputs[1])
    assert not np.array_equal(outputs[0], outputs[2])
    assert np.array_equal(one.history.errors["Training"], three.history.errors["Training"])


@each_method
def test_weights_count(options):
    frame = pd.DataFrame({"x": [0, 0, 1, 1] * 100, "y": ["a", "b"] * 200, "w": [9, 1, 1, 9] * 100})
    model = fit(frame, "y", options(trees=20), weights="w")
    assert model.predict_proba(frame)["a"][[0, 2]].tolist() == pytest.approx([0.9, 0.1], abs=0.05)


@each_method
@pytest.mark.parametrize("outcomes", [[2.0, 5.0], ["a", "b"], ["a", "b", "c"], [2.0, 2, 2, 9]])
def test_the_tiniest_tables(options, outcomes):
    frame = pd.DataFrame({"x": range(len(outcomes)), "y": outcomes})
    for trees in (1, 30):
        model = fit(frame, "y", options(trees=trees))
        assert np.isfinite(model.outputs(encode(frame, model.schema))).all()


@each_method
def test_the_category_search_is_the_single_trees(options):
    frame = random_table(0, 500, 3, levels=40)
    with pytest.raises(InputError, match="up to 32 levels"):
        fit(frame, "y", options(category_search="exact"))
    assert fit(frame, "y", options(trees=3, category_search="pca", level_penalty=0)).importance()[2] > 0


@pytest.mark.parametrize("classes", [0, 3])
def test_out_of_bag_rows_hear_only_the_trees_that_never_saw_them(classes):
    frame = random_table(2, 300, classes, 0.1).drop(columns="w")
    model = fit(frame, "y", ForestOptions(trees=6, seed=4))
    matrix, trees = encode(frame, model.schema), model.members.trees
    values = np.array([tree.value[tree.leaf_of_rows(matrix)] for tree in trees])
    left_out = np.array([draw_sample(300, 4, place)[0] == 0 for place in range(6)])
    imaginary = [frame["y"].value_counts(normalize=True).sort_index()] if classes else []
    heard = left_out.any(axis=0)
    means = [values[left_out[:, row], row].mean(axis=0) for row in np.flatnonzero(heard)]
    expected = [np.mean([*[mean] * 6, *imaginary], axis=0) for mean in means]
    assert model.out_of_bag[heard] == pytest.approx(np.array(expected))
    assert 0 < (~heard).sum() == np.isnan(model.out_of_bag[:, 0]).sum()
    assert model.outputs(matrix)[0] == pytest.approx(np.mean([*values[:, 0], *imaginary], axis=0))


def test_out_of_bag_error_foretells_test_error():
    frame = friedman(3, 6000)
    model = fit(frame[:2000], "y", ForestOptions())
    assert model.history.errors["Out-of-bag"][-1] == pytest.approx(rmse(model, frame[2000:]), rel=0.05)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_noise_column_of_200_levels_costs_the_default_forest_little(classes):
    def held_out_error(frame):
        return error(fit(frame[:2000], "y", ForestOptions()), frame[2000:])

    frames = [with_noise_levels(friedman(seed, 5000), seed) for seed in range(5)]
    if classes:
        frames = [each.assign(y=pd.qcut(each["y"], classes, labels=False).astype(str)) for each in frames]
    assert sum(map(held_out_error, frames)) < 1.02 * sum(
        held_out_error(each.drop(columns="noise")) for each in frames
    )


@each_method
@pytest.mark.parametrize("validates", [True, False])
def test_after_oversampling_probabilities_average_the_natural_rate(options, validates):
    frame = random_table(2, 40_000, 20).drop(columns="w")
    frame["y"] = frame["y"] == "c19"
    training, validation = frame[:30_000], frame[30_000:35_000]
    training = training.groupby("y").head(training["y"].sum())
    model = fit(
        training,
        "y",
        options(trees=50),
        validation=validation if validates else None,
        natural_shares={True: 0.05, False: 0.95},
    )
    for unseen in (validation, frame[35_000:]):
        assert model.predict_proba(unseen)[True].mean() == pytest.approx(0.05, abs=0.01)


@each_method
@pytest.mark.parametrize("at", [0, 7])
def test_stop_keeps_the_trees_so_far(options, at):
    frame, published = friedman(0, 500), []

    def listen(share, stage):
        published.append(progress.so_far)
        if share >= at / 100:
            progress.stop()

    progress = Progress(listen)
    stopped = fit(frame, "y", options(trees=100), progress=progress, threads=2)
    assert stopped.rounds == at + 1
    assert stopped.ending.startswith(f"You stopped the fit after {at + 1} tree")
    assert np.array_equal(stopped.predict(frame), fit(frame, "y", options(trees=at + 1)).predict(frame))
    assert (published[1].trees.tolist(), published[-1]) == ([1], stopped.history)


@each_method
def test_cancel_leaves_nothing_running(options):
    progress = Progress(lambda share, stage: share > 0 and progress.cancel())
    with pytest.raises(Cancelled):
        fit(friedman(0, 20_000), "y", options(trees=1000), progress=progress, threads=2)
    assert progress.so_far.trees.tolist() == [1]
    assert not [each for each in threading.enumerate() if each.name.startswith("leafbook-engine")]


@each_method
def test_a_run_too_large_for_memory_is_refused(options, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**8))
    frame = friedman(0, 5000)
    with pytest.raises(
        InputError, match=r"lower Trees \(trees\) or raise Fewest rows in a leaf \(min_leaf\)"
    ):
        fit(frame, "y", options(trees=50_000))
    assert fit(frame, "y", options(trees=5)).rounds == 5


def test_two_fits_at_once():
    frame, models = friedman(0, 5000), []
    fits = [
        threading.Thread(target=lambda: models.append(fit(frame, "y", ForestOptions(trees=20))))
        for _ in range(2)
    ]
    for each in fits:
        each.start()
    for each in fits:
        each.join()
    assert np.array_equal(*(each.predict(frame) for each in models))
