"""From a request to its chart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafbook_engine.analysis.effect_requests import EffectRequest, Plot, RowSet, row_set
from leafbook_engine.analysis.results import Analysis
from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.chart import ACCENT_COLOUR
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted, joined
from leafbook_engine.effects.charts import AVERAGE, Curve, CurveChart, Fan, SurfaceChart, Waterfall
from leafbook_engine.effects.dependence import Plotted, average, each_row, traversal
from leafbook_engine.effects.grids import Grid, are_own_points, default_grid, without_tails
from leafbook_engine.effects.groups import groups_by, one_group
from leafbook_engine.effects.interface import plotted_places, sample_of
from leafbook_engine.effects.local import local_effects
from leafbook_engine.effects.packs import predictors_asked
from leafbook_engine.effects.response import Response
from leafbook_engine.effects.typed import typed_grid
from leafbook_engine.model.base import Model
from leafbook_engine.trees.model import TreeModel

NOT_CAUSE = "This describes the model, not cause and effect."
DOTS_NOTE = "Dots are some of the rows."
_RUG_ROWS = 600
_SURFACE_STEPS = 24
_MOST_SURFACE_POINTS = 50  # on a side
_MOST_CUTS_TO_SHARPEN = 50


def make_plot(model: Model, rows: RowSet, request: EffectRequest, progress: Progress) -> Plot:
    places = plotted_places(model, request.predictors)
    response = Response(model.without(*request.without), request.raw)
    notes = [f"Leaves out the model's {joined(request.without)}."] * bool(request.without)
    chart: CurveChart | SurfaceChart
    if len(places) == 2:
        chart = _surface(response, rows, request, places, notes, progress)
    else:
        chart = _curves(response, rows, request, places[0], notes, progress)
    if response.trees is not None:
        asked = predictors_asked(response.trees)
        notes += [
            f"The model never uses {model.schema[place].name}." for place in places if place not in asked
        ]
    return Plot(
        request,
        _titled(chart, request),
        " ".join([*notes, *(each.text for each in model.caveats), NOT_CAUSE]),
        model.description,
    )


def overview(
    model: Model, rows: RowSet, request: EffectRequest, names: Sequence[str], progress: Progress
) -> list[Plot]:
    """A chart for each name, on one y scale."""
    plots, charts = [], []
    for done, name in enumerate(names):
        its_own = replace(request, predictors=(name,), points=("", ""), titles=("", "", ""))
        if request.kind == "ale" and np.isnan(rows.matrix[plotted_places(model, [name])[0]]).all():
            continue
        plot = make_plot(model, rows, its_own, progress.part(done / len(names), (done + 1) / len(names)))
        if isinstance(plot.chart, CurveChart):
            plots.append(plot)
            charts.append(plot.chart)
    reaches = np.array([chart.reach for chart in charts] or [(0, 1)])
    scale = float(reaches.min()), float(reaches.max())
    return [
        replace(plot, chart=replace(chart, scale=scale)) for plot, chart in zip(plots, charts, strict=True)
    ]


def up_to_date(plot: Plot, analysis: Analysis, progress: Progress) -> Plot:
    """If the tree has been pruned since, the chart is made again, or else says which tree it shows."""
    if plot.made_by == analysis.model.description:
        return plot
    return remade(plot, analysis, progress) or replace(
        plot, caption=f"Of the earlier {plot.made_by}. {plot.caption}"
    )


def remade(plot: Plot, analysis: Analysis, progress: Progress) -> Plot | None:
    """None where the request does not hold the rows: those of another sheet, or a what-if's."""
    if not plot.request.rows.is_own or isinstance(plot.chart, Waterfall):
        return None
    fresh = make_plot(analysis.model, row_set(analysis, plot.request), plot.request, progress)
    return with_pins(fresh, [each for each in getattr(plot.chart, "curves", ()) if each.is_pinned])


def with_pins(plot: Plot, pinned: Sequence[Curve]) -> Plot:
    if not (pinned and isinstance(chart := plot.chart, CurveChart)):
        return plot
    return replace(
        plot, chart=replace(chart, curves=(*chart.curves, *(each.on(chart.grid) for each in pinned)))
    )


def _titled(chart: CurveChart | SurfaceChart, request: EffectRequest) -> CurveChart | SurfaceChart:
    title, x_label, y_label = request.titles
    return replace(
        chart, title=title or chart.title, x_label=x_label or chart.x_label, y_label=y_label or chart.y_label
    )


def _averaged(
    response: Response,
    rows: RowSet,
    request: EffectRequest,
    plotted: Plotted,
    notes: list[str],
    progress: Progress,
) -> Floats:
    if request.method == "traversal":
        notes.append("Weighted traversal, by the training rows' shares of each branch.")
        return traversal(response, plotted, progress)
    notes.append(f"Average of {rows.description}.")
    return average(response, rows.matrix, plotted, progress)


def _curves(
    response: Response, rows: RowSet, request: EffectRequest, place: int, notes: list[str], progress: Progress
) -> CurveChart:
    model, kind, own = response.model, request.kind, rows.matrix[place]
    predictor, has_fan = model.schema[place], kind in ("ice", "centred")
    codes = request.classes[:1] if has_fan else request.classes
    typed = request.points[0].strip()
    is_typed = kind != "ale" and are_own_points(predictor, typed)
    spanned, omitted = without_tails(predictor, own, typed)
    if kind == "ale":
        grid, values = local_effects(response, rows.matrix, place, progress)
        if omitted:
            inside = np.flatnonzero(np.isin(grid.points, spanned))
            grid, values = grid.taking(inside), values[inside]
        blanks = int(np.isnan(own).sum())
        notes.append(
            f"Accumulated local effects on {rows.description}"
            + f", less {blanks:,} blank" * bool(blanks)
            + "."
        )
    else:
        grid = (
            typed_grid(typed, predictor)
            if is_typed
            else _sharpened(default_grid(predictor, spanned), model, place, own)
        )
        values = _averaged(response, rows, request, {place: grid.points}, notes, progress.part(0, 0.9))
    if not is_typed:
        order = _level_order(grid, values[:, codes[0]])
        grid, values = grid.taking(order), values[order]
    y_label = response.title(codes[0] if len(codes) == 1 else None)
    if kind in ("centred", "ale"):
        y_label += ", against the average" if kind == "ale" else f", change from {grid.labels[0]}"
    if kind == "centred":
        values = values - values[0]

    fan, target = None, model.target
    if has_fan:
        fan = _fan(response, rows, request, place, grid, progress.part(0.9, 1))
        notes[-1] = f"{notes[-1][:-1]}; {counted(len(fan.values), 'curve')} drawn."
    notes += omitted
    curves = tuple(
        Curve(target.class_names[code], grid, values[:, code], target.colours[code])
        if target.classes and not has_fan
        else Curve(AVERAGE, grid, values[:, code], target.colours[code] if target.classes else ACCENT_COLOUR)
        for code in codes
    )
    places = grid.place_of(own)
    counts, _ = np.histogram(places[np.isfinite(places)], grid.edges)
    title = f"Effect of {predictor.name} on {target.name}"
    rug = places[sample_of(len(rows), _RUG_ROWS, request.seed)]
    return CurveChart(
        title, predictor.name, y_label, y_label, grid, curves, rug, counts, response.is_share, fan
    )


def _fan(
    response: Response, rows: RowSet, request: EffectRequest, place: int, grid: Grid, progress: Progress
) -> Fan:
    drawn, code = sample_of(len(rows), request.curves, request.seed), request.classes[0]
    matrix, positions = rows.matrix.take(drawn, axis=1), rows.positions[drawn]
    values = each_row(response, matrix, {place: grid.points}, progress)[:, :, code]
    starts = values[:, 0].copy() if request.kind == "centred" else np.zeros(len(values))
    groups = one_group(len(drawn))
    if request.colour_by is not None and request.colour_by in rows.table.frame:
        column = rows.table.frame[[request.colour_by]].iloc[rows.positions]
        groups = groups_by(column, request.colour_by, drawn, response.model.target)
    own_places = grid.place_of(matrix[place])
    own_places[(own_places < grid.edges[0]) | (own_places > grid.edges[-1])] = np.nan
    own_values = response.of_rows(matrix, progress)[:, code] - starts
    numbers = rows.table.row_numbers[positions]
    return Fan(grid, values - starts[:, None], own_places, own_values, positions, numbers, groups)


def _surface(
    response: Response,
    rows: RowSet,
    request: EffectRequest,
    places: list[int],
    notes: list[str],
    progress: Progress,
) -> SurfaceChart:
    grids, code, left_out = [], request.classes[0], []
    for place, typed in zip(places, request.points, strict=True):
        predictor, own = response.model.schema[place], rows.matrix[place]
        spanned, omitted = without_tails(predictor, own, typed)
        left_out += omitted
        is_typed = are_own_points(predictor, typed)
        grid = typed_grid(typed, predictor) if is_typed else default_grid(predictor, spanned, _SURFACE_STEPS)
        if len(grid) > _MOST_SURFACE_POINTS and predictor.has_levels and not typed.strip():
            counts, _ = np.histogram(grid.place_of(own), grid.edges)
            left_out.append(
                f"Shows the {_MOST_SURFACE_POINTS} commonest of {len(grid):,} levels of {grid.name}."
            )
            grid = grid.taking(np.sort(np.argsort(-counts, kind="stable")[:_MOST_SURFACE_POINTS]))
        elif len(grid) > 2 * _MOST_SURFACE_POINTS + 1:
            raise InputError(
                f"A surface takes at most {2 * _MOST_SURFACE_POINTS + 1} points for {grid.name}."
            )
        grids.append(grid)
    plotted = {place: grid.points for place, grid in zip(places, grids, strict=True)}
    values = _averaged(response, rows, request, plotted, notes, progress)[:, :, code]
    for axis, typed in enumerate(request.points):
        if not typed.strip():
            order = _level_order(grids[axis], values.mean(axis=1 - axis))
            grids[axis], values = grids[axis].taking(order), values.take(order, axis)
    notes += left_out
    (x, y), some = grids, sample_of(len(rows), _RUG_ROWS, request.seed)
    rug = np.array(
        [grid.place_of(rows.matrix[place, some]) for place, grid in zip(places, grids, strict=True)]
    )
    rug = rug[:, np.isfinite(rug).all(axis=0)]
    for places_on, grid in zip(rug, grids, strict=True):
        if grid.predictor.has_levels:  # spread across a level's band, so that crowding shows
            places_on += np.random.default_rng([request.seed, len(grid), grid is x]).uniform(
                -0.35, 0.35, len(places_on)
            )
    notes += [DOTS_NOTE] * (not request.is_solid)
    title = f"Effect of {x.name} and {y.name} on {response.model.target.name}"
    return SurfaceChart(
        title, x.name, y.name, response.title(code), x, y, values, rug, response.is_share, request.is_solid
    )


def _level_order(grid: Grid, heights: Floats) -> Ints:
    """Named levels go from the lowest effect to the highest. Numbered ones, or just two, keep their order."""
    if not grid.predictor.has_levels:
        return np.arange(len(grid))
    is_known = grid.points < len(grid.predictor.levels)
    is_numbered = all(label.lstrip("-<>≤≥ ")[:1].isdigit() for label in np.array(grid.labels)[is_known])
    return np.lexsort((grid.points if is_numbered or is_known.sum() <= 2 else heights, ~is_known))


def _sharpened(grid: Grid, model: Model, place: int, own: Floats) -> Grid:
    """With a point just either side of each cut of a small tree, so that its steps stand upright."""
    if not isinstance(model, TreeModel) or grid.predictor.has_levels or grid.joined < 2:
        return grid
    tree, known = model.tree, grid.points[: grid.joined]
    cuts = np.unique(tree.cut[tree.splits[tree.predictor[tree.splits] == place]])
    cuts = cuts[(cuts > known[0]) & (cuts <= known[-1])]
    if len(cuts) > _MOST_CUTS_TO_SHARPEN:
        return grid
    if (own % 1 > 0).any():
        below = cuts - (known[-1] - known[0]) * 1e-6
    else:
        cuts = np.ceil(cuts)
        below = cuts - 1
    return Grid(grid.predictor, np.unique(np.concatenate([grid.points, cuts, below])))
