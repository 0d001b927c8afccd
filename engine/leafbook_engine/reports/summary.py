"""What was found, in the sentences and small tables that the Summary tab and the Output sheet share."""

import math

import numpy as np
import pandas as pd

from leafbook_engine.analysis.comparison import fairest_part
from leafbook_engine.analysis.methods import method_of
from leafbook_engine.analysis.results import Analysis
from leafbook_engine.core.chart import BarChart
from leafbook_engine.core.wording import counted, joined, listed, percent, rounded
from leafbook_engine.data.partition import Part
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.evaluation.metrics import METRICS
from leafbook_engine.reports.class_words import positive_rows
from leafbook_engine.reports.model_charts import risk_chart
from leafbook_engine.reports.report import Format
from leafbook_engine.reports.tree_tables import as_quoted, error_name
from leafbook_engine.trees.model import TreeModel

_TOP_PREDICTORS = 10


def headline(analysis: Analysis, part: Part) -> str:
    """The model against the guess that anyone could make."""
    model, scores = analysis.model, analysis.scores[part]
    rows = counted(len(scores.rows), f"{part.title.lower()} row")
    if not model.target.is_known:
        share = percent(scores.metrics["outlier_share"])
        return f"This {model.description} marks {share} of {rows} as outliers."
    if not model.target.classes:
        return (
            f"This {model.description} predicts {model.target.name} with a typical error (RMSE) of "
            f"{rounded(scores.metrics['rmse'])} on {rows}; always guessing the average gives "
            f"{rounded(scores.baseline['rmse'])}."
        )
    guess = model.target.class_names[model.without_cutoff().decide(analysis.average[None])[0]]
    if model.costs is not None:
        return (
            f"This {model.description}'s mistakes cost {rounded(scores.metrics['average_cost'], 3)} a row on "
            f"{rows}; always guessing {guess} costs {rounded(scores.baseline['average_cost'], 3)}."
        )
    return (
        f"This {model.description} is right for {percent(scores.metrics['accuracy'])} of {rows}; "
        f"always guessing {guess} gets {percent(scores.baseline['accuracy'])}."
    )


def findings(analysis: Analysis, part: Part) -> list[str]:
    """Sentences that follow the headline."""
    model, scores = analysis.model, analysis.scores[part]
    sentences = []
    if not model.target.is_known:
        sentences.append("Its prediction is a score: above 0 is an outlier, and 1 is like no training row.")
    elif not analysis.importance.any():
        why = model.importance_basis.without_any
        sentences.append(f"{why}, so every row gets the same prediction of {model.target.name}.")
    elif not model.target.classes:
        if (explained := scores.metrics["r2"]) > 0:
            sentences.append(f"It explains {percent(explained, 0)} of the variation in {model.target.name}.")
    elif len(scores.rows) >= 50:
        sentences.append(_top_tenth(analysis, part))
        if scores.metrics.get("sensitivity") == 0:
            rows = positive_rows(model.target).removeprefix("the ")
            sentences.append(f"At its present cutoff it picks out no {rows}; a lower one would.")
    if top := importance_chart(analysis).labels[:3]:
        sentences.append(f"It relies most on {joined(top)}.")
    return sentences


def what_was_found(analysis: Analysis) -> str:
    """On the rows that are fairest to quote, since a report is read without its Training / Test switch."""
    part = fairest_part(analysis)
    return " ".join([headline(analysis, part), *findings(analysis, part)])


def _top_tenth(analysis: Analysis, part: Part) -> str:
    """Accuracy hides what a model is worth when the class of interest is rare; its ranking shows it."""
    scores, target = analysis.scores[part], analysis.model.target
    chances = scores.outputs[:, target.positive]
    is_top = chances >= np.quantile(chances, 0.9, method="higher")
    is_positive = scores.outcomes == target.positive
    weight = scores.weights.sum()
    top_weight = (scores.weights * is_top).sum()
    top_rate = (scores.weights * (is_top & is_positive)).sum() / top_weight if top_weight else math.nan
    return (
        f"Among the {percent(top_weight / weight, 0)} of rows that it ranks highest, {target.name} is "
        f"{target.class_names[target.positive]} for {percent(top_rate)}, against "
        f"{percent((scores.weights * is_positive).sum() / weight)} overall."
    )


def cautions(analysis: Analysis) -> list[str]:
    """How far the figures can be trusted."""
    if not analysis.model.target.is_known:
        return ["With no target, nothing can say whether an outlier is wrong or only rare."]
    if Part.TEST in analysis.scores:
        if Part.VALIDATION in analysis.scores:
            return [
                "Validation rows helped to choose this model; the test figures are the fair ones to quote."
            ]
        return []
    if Part.VALIDATION in analysis.scores:
        return [
            "Validation figures flatter a model that was chosen on them. Add test rows for a fair estimate."
        ]
    if analysis.out_of_bag is not None:
        return [
            "Training figures flatter any model. Out-of-bag ones judge each row by the trees that missed it."
        ]
    text = "Training figures flatter any model, and no rows were held out."
    model = analysis.model
    if isinstance(model, TreeModel) and (verdict := model.path.verdict):
        error = as_quoted(model, verdict.error)[model.step]
        text += f" {error_name(model)} under cross-validation is {rounded(error)}."
    return [text]


def metric_format(key: str) -> Format:
    return Format.PERCENT if METRICS[key].is_share else Format.DECIMAL


def metric_keys(analysis: Analysis) -> list[str]:
    return [key for key in METRICS if key in analysis.scores[Part.TRAINING].metrics]


def metrics_frame(analysis: Analysis) -> pd.DataFrame:
    """A row per metric, indexed by its key; a column per part, then the baseline."""
    columns = {part.title: scores.metrics for part, scores in analysis.scores.items()}
    main = analysis.main_part
    if analysis.out_of_bag is not None:
        columns["Out-of-bag"] = analysis.out_of_bag
    if analysis.model.target.is_known:
        columns[f"Baseline ({main.title.lower()})"] = analysis.scores[main].baseline
    return pd.DataFrame(columns).loc[metric_keys(analysis)]


def metrics_text(frame: pd.DataFrame) -> list[list[str]]:
    """A `metrics_frame` as lines of cells, the headings first."""
    lines = [[METRICS[key].label, *map(METRICS[key].text, frame.loc[key])] for key in frame.index]
    return [["", *frame.columns], *lines]


def confusion_frame(analysis: Analysis, part: Part) -> pd.DataFrame:
    """Actual classes in rows."""
    cells, names = analysis.confusion(part), analysis.model.target.class_names
    totals = cells.sum(axis=1)
    frame = pd.DataFrame(cells, columns=[f"Predicted {name}" for name in names])
    frame.insert(0, "Actual", [*names, "(not in training)"])
    frame["Error rate"] = 1 - np.append(cells.diagonal(), 0) / np.where(totals > 0, totals, np.nan)
    return frame if totals[-1] else frame.iloc[:-1]


def importance_chart(analysis: Analysis) -> BarChart:
    return risk_chart(analysis.model, analysis.importance, _TOP_PREDICTORS)


def data_inputs(analysis: Analysis) -> list[tuple[str, object]]:
    study, target = analysis.study, analysis.model.target
    source, partition = study.table.source, study.settings.partition
    inputs: list[tuple[str, object]] = [
        ("File", source.origin.name),
        ("Range", f"{source.sheet}!{source.cells}" if source.sheet else source.cells),
        ("Target", target.column or "None"),
        ("Task", "Classification" if target.classes else "Regression" if target.is_known else "Outliers"),
    ]
    if target.classes:
        inputs.append(("Class of interest", target.class_names[target.positive]))
    if study.settings.weights:
        inputs.append(("Weights", study.settings.weights))
    inputs.append(("Predictors", listed(study.predictors)))
    if categorical := [each.name for each in analysis.model.schema if each.has_levels]:
        inputs.append(("Categorical predictors", listed(categorical)))
    used = study.reserved | set(study.predictors)
    if unused := [name for name in study.table.frame.columns if name not in used]:
        inputs.append(("Not used", listed(unused)))
    inputs += partition.described(bool(target.classes))
    counts = {part: study.partition.count(part) for part in Part}
    return inputs + [(f"{part.title} rows", count) for part, count in counts.items() if count]


def model_inputs(analysis: Analysis) -> list[tuple[str, object]]:
    model = analysis.model
    inputs: list[tuple[str, object]] = [("Method", method_of(model.options).title)]
    if isinstance(model, TreeModel):
        labels = [model.options.specs()[name].label for name in model.limits]
        size = counted(model.path.leaves[model.step], "leaf", "leaves")
        inputs.append(("Tree in use", f"{model.size_name}, {size}"))
        if not model.steering:
            inputs += [
                ("Full tree", counted(model.path.leaves[-1], "leaf", "leaves")),
                ("Growth was limited by", listed(labels) or "Nothing: no leaf can be split"),
            ]
    if isinstance(model, EnsembleModel):
        inputs.append(("Size", model.ending))
    inputs += model.facts.items()
    if model.cutoff is not None:
        inputs.append(("Cutoff", model.cutoff))
    return inputs + model.options.described(bool(model.target.classes))
