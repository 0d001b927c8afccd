"""The charts that judge a model, or several laid over each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from leafbook_engine.analysis.performance import Performance
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.chart import GUIDE_COLOUR, MARK_COLOUR, BarChart, Chart, Line, LineChart, Mark
from leafbook_engine.core.number_style import figure
from leafbook_engine.evaluation.curves import Ranking, evenly_sampled, rroc
from leafbook_engine.reports.class_words import positive_rows, result_name

_MOST_POINTS = 2_000
_PERCENTILES = np.arange(1, 101) / 100

Points = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Shown:
    """A model as it appears on a chart."""

    name: str
    colour: str
    performance: Performance


def _gains(ranking: Ranking, depths: Floats) -> Points:
    return depths / ranking.weight[-1], ranking.found_in(depths) / (ranking.found[-1] or np.nan)


def _lift(ranking: Ranking, depths: Floats) -> Points:
    shares, gains = _gains(ranking, depths)
    return shares, gains / np.where(shares > 0, shares, np.nan)


def _lines(
    models: Sequence[Shown], curve: Callable[[Ranking], Points], guide: Line | None = None
) -> tuple[Line, ...]:
    lines = tuple(Line(each.name, *curve(each.performance.ranking), each.colour) for each in models)
    return lines if guide is None else (*lines, guide)


def _guide(name: str, x: Sequence[float], y: Sequence[float]) -> Line:
    return Line(name, np.array(x, np.float64), np.array(y, np.float64), GUIDE_COLOUR, "dashed")


def performance_charts(models: Sequence[Shown], payoffs: Floats) -> dict[str, Chart]:
    """By short name. Some show one model only, and are left out when there are several."""
    first = models[0].performance
    charts = _class_charts(models, payoffs) if first.target.classes else _number_charts(models)
    if len(models) > 1:
        return {name: chart for name, chart in charts.items() if name not in ("Fit", "Residuals", "Deciles")}
    return charts


def _class_charts(models: Sequence[Shown], payoffs: Floats) -> dict[str, Chart]:
    first = models[0].performance
    target, depth = first.target, "Rows chosen, likeliest first"
    chance = _guide("Chance", [0, 1], [0, 1])
    cutoffs = np.linspace(0, 1, 201)
    gains = _lines(models, lambda each: _gains(each, each.depths()), chance)
    lift = _lines(
        models, lambda each: _lift(each, _PERCENTILES * each.weight[-1]), _guide("Chance", [0, 1], [1, 1])
    )
    roc = _lines(models, lambda each: each.roc(each.depths()), chance)
    profit = _lines(models, lambda each: (cutoffs, each.profit(each.depth_at(cutoffs), payoffs)))
    calibration = tuple(
        Line(each.name, *each.performance.ranking.deciles(), each.colour, "dotted") for each in models
    )
    top = max(np.nanmax([line.x, line.y]) for line in calibration)
    found = f"Share of {positive_rows(target)} found"
    return {
        "Gains": LineChart("Gains", depth, found, gains, x_shares=True, y_shares=True),
        "Lift": LineChart("Lift", depth, "Times the overall rate", lift, x_shares=True),
        "Deciles": _deciles(models[0], result_name(target)),
        "ROC": LineChart("ROC", "False positive rate", "Sensitivity", roc, x_shares=True, y_shares=True),
        "Profit": LineChart("Profit", "Cutoff", "Total value", profit, x_shares=True),
        "Calibration": LineChart(
            "Calibration",
            "Predicted probability",
            result_name(target, "Actual"),
            (*calibration, _guide("Perfect", [0, top], [0, top])),
            x_shares=True,
            y_shares=True,
        ),
    }


def cutoff_marks(performance: Performance, cutoff: float, payoffs: Floats) -> dict[str, Mark]:
    """Where the cutoff falls on each of the curves."""
    ranking = performance.ranking
    depth = ranking.depth_at(np.array([cutoff]))
    points = {
        "Gains": _gains(ranking, depth),
        "Lift": _lift(ranking, depth),
        "ROC": ranking.roc(depth),
        "Profit": (np.array([cutoff]), ranking.profit(depth, payoffs)),
    }
    return {name: Mark("Cutoff", float(x[0]), float(y[0]), MARK_COLOUR) for name, (x, y) in points.items()}


def at_cutoff(
    charts: dict[str, Chart], performance: Performance, cutoff: float | None, payoffs: Floats
) -> dict[str, Chart]:
    """With the cutoff marked on the curves, and the deciles below it faded."""
    if cutoff is None:
        return charts
    marks, marked = cutoff_marks(performance, cutoff, payoffs), dict(charts)
    for name, chart in charts.items():
        if isinstance(chart, LineChart) and name in marks:
            marked[name] = replace(chart, marks=(marks[name],))
        elif isinstance(chart, BarChart):
            marked[name] = replace(chart, faded_from=round(marks["Gains"].x * len(chart.labels)))
    return marked


def _deciles(model: Shown, label: str) -> BarChart:
    _, actual = model.performance.ranking.deciles()
    return BarChart(
        "Deciles",
        "Decile of prediction",
        label,
        tuple(str(number) for number in range(1, len(actual) + 1)),
        actual,
        model.colour,
        horizontal=False,
        shares=bool(model.performance.target.classes),
    )


def _middle_shifts(residuals: Floats) -> Floats:
    """The curve's far ends are straight and long, and would squeeze its bend into a corner."""
    return np.union1d(np.quantile(residuals, _PERCENTILES[4:-5]), [0])


def _number_charts(models: Sequence[Shown]) -> dict[str, Chart]:
    first = models[0].performance
    name, scores, ranking = first.target.name, first.scores, first.ranking
    predicted, actual = evenly_sampled(scores.outputs[:, 0], scores.outcomes, _MOST_POINTS)
    dots = (
        "Rows"
        if len(actual) == len(scores.rows)
        else f"{figure(len(actual))} of {figure(len(scores.rows))} rows"
    )
    span = [predicted.min(), predicted.max()]
    fit = Line(dots, predicted, actual, models[0].colour, "points"), _guide("Perfect", span, span)
    misses = (
        Line(dots, predicted, actual - predicted, models[0].colour, "points"),
        _guide("Perfect", span, [0, 0]),
    )
    totals = _lines(
        models,
        lambda each: (each.depths() / each.weight[-1], each.found_in(each.depths())),
        _guide("Chance", [0, 1], [0, ranking.found[-1]]),
    )
    residuals = [scores.outcomes - each.performance.scores.outputs[:, 0] for each in models]
    curves = tuple(
        Line(each.name, *rroc(its, scores.weights, _middle_shifts(its)), each.colour)
        for each, its in zip(models, residuals, strict=True)
    )
    over, under = rroc(residuals[0], scores.weights, np.zeros(1))
    marks = (Mark("As predicted", over[0], under[0], MARK_COLOUR),) if len(models) == 1 else ()
    return {
        "Fit": LineChart("Actual against predicted", f"Predicted {name}", f"Actual {name}", fit),
        "Residuals": LineChart("Residuals", f"Predicted {name}", "Actual less predicted", misses),
        "Lift": LineChart("Lift", "Rows, highest predicted first", f"Total {name}", totals, x_shares=True),
        "Deciles": _deciles(models[0], f"Average {name}"),
        "RROC": LineChart("RROC", "Total over-estimation", "Total under-estimation", curves, marks=marks),
    }
