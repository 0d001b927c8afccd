"""Partial dependence and ICE on encoded rows, each by the quickest exact path that the model allows.

`plotted` holds the points of one or two predictors, by their places in the schema. The rows are cut
into blocks of a size that owes nothing to the number of threads, so neither does any result.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import count, product

import numpy as np

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import default_threads, map_on_threads
from leafbook_engine.effects.packs import Pack, packs_of
from leafbook_engine.effects.response import Response
from leafbook_engine.effects.tree_walk import ALL_ROWS, EACH_ROW, TRAVERSAL, leaf_sums
from leafbook_engine.trees.sums import TreeSum

Plotted = dict[int, Floats]

_ROWS_PER_TOTAL = 8_192
_MOST_ROWS_PER_BLOCK = 1_024
_CELLS_PER_BLOCK = 262_144  # of curves, or of made-up rows for a model that is not trees
_TREE_GROUPS, _ROW_GROUPS = 8, 32
_MOST_CELLS = 500_000_000


def average(response: Response, matrix: Floats, plotted: Plotted, progress: Progress) -> Floats:
    """Exact partial dependence: [point, (point,) class]."""
    rows, trees = matrix.shape[1], response.trees
    _check_size(_cells(response, plotted))
    if trees is not None and response.is_additive:
        return _from_totals(response, trees, matrix, plotted, ALL_ROWS, progress)

    def total(blocks: list[slice]) -> Floats:
        sums = (_curves(response, matrix[:, each], plotted, progress).sum(axis=0) for each in blocks)
        return np.asarray(reduce(np.add, sums))

    totals = in_tasks(total, dealt(_curve_blocks(response, matrix, plotted), _ROW_GROUPS), progress)
    return np.asarray(np.sum(totals, axis=0) / rows)


def traversal(response: Response, plotted: Plotted, progress: Progress) -> Floats:
    """Partial dependence from the trees' training shares alone, with no rows."""
    if response.trees is None or not response.is_additive:
        raise InputError(
            "Weighted traversal needs trees that add up to what is plotted; "
            "use exact averaging, or plot the raw score."
        )
    return _from_totals(response, response.trees, np.zeros((1, 1)), plotted, TRAVERSAL, progress)


def each_row(response: Response, matrix: Floats, plotted: Plotted, progress: Progress) -> Floats:
    """ICE: [row, point, (point,) class]."""
    _check_size(matrix.shape[1] * _cells(response, plotted))
    curves = np.empty((matrix.shape[1], *map(len, plotted.values()), response.width))

    def fill(block: slice) -> None:
        curves[block] = _curves(response, matrix[:, block], plotted, progress)

    in_tasks(fill, _curve_blocks(response, matrix, plotted), progress)
    return curves


def average_at(response: Response, matrix: Floats, settings: Plotted, progress: Progress) -> Floats:
    """[setting, class]: partial dependence where the predictors take their values in step, not crossed."""
    if response.is_additive:
        distinct = {place: np.unique(values, return_inverse=True) for place, values in settings.items()}
        crossed = average(response, matrix, {place: each[0] for place, each in distinct.items()}, progress)
        return np.asarray(crossed[tuple(each[1] for each in distinct.values())])
    return np.asarray(_predicted(response, matrix, settings, progress).mean(axis=0))


def in_tasks[Task, Result](
    work: Callable[[Task], Result], tasks: Sequence[Task], progress: Progress
) -> list[Result]:
    """On all cores, with progress."""
    ended = count(1)

    def run(task: Task) -> Result:
        progress.check()
        result = work(task)
        progress.report(next(ended) / len(tasks))
        return result

    return map_on_threads(run, tasks, max(1, min(default_threads(), len(tasks))))


def dealt[Task](items: list[Task], most_groups: int) -> list[list[Task]]:
    """Into at least one group. Each group keeps one running total, which bounds the memory."""
    return [items[start::most_groups] for start in range(max(1, min(most_groups, len(items))))]


def _cells(response: Response, plotted: Plotted) -> int:
    return response.width * math.prod(map(len, plotted.values()))


def _check_size(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise InputError(f"That would be {cells:,} numbers; use a sample of the rows, or fewer points.")


def _blocks(rows: int, most: int) -> list[slice]:
    size = math.ceil(rows / math.ceil(rows / max(1, most)))
    return [slice(start, start + size) for start in range(0, rows, size)]


def _curve_blocks(response: Response, matrix: Floats, plotted: Plotted) -> list[slice]:
    cells = _cells(response, plotted) * (len(matrix) if response.trees is None else 1)
    return _blocks(matrix.shape[1], min(_MOST_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // cells))


def _from_totals(
    response: Response, trees: TreeSum, matrix: Floats, plotted: Plotted, mode: int, progress: Progress
) -> Floats:
    packs = packs_of(trees)

    def total(task: tuple[slice, list[Pack]]) -> Floats:
        return leaf_sums(task[1], len(trees.base), _own(matrix[:, task[0]]), plotted, mode, progress)

    groups = dealt(packs, _TREE_GROUPS)
    totals = in_tasks(total, list(product(_blocks(matrix.shape[1], _ROWS_PER_TOTAL), groups)), progress)
    return np.asarray(_finished(response, trees, np.sum(totals, axis=0) / matrix.shape[1], plotted)[0])


def _curves(response: Response, matrix: Floats, plotted: Plotted, progress: Progress) -> Floats:
    progress.check()
    if (trees := response.trees) is not None:
        sums = leaf_sums(packs_of(trees), len(trees.base), _own(matrix), plotted, EACH_ROW, progress)
        return _finished(response, trees, sums, plotted)
    crossed = np.meshgrid(*plotted.values(), indexing="ij")
    settings = {place: values.ravel() for place, values in zip(plotted, crossed, strict=True)}
    return _predicted(response, matrix, settings, progress).reshape(matrix.shape[1], *crossed[0].shape, -1)


def _predicted(response: Response, matrix: Floats, settings: Plotted, progress: Progress) -> Floats:
    """[row, setting, class], by predicting a copy of each row for each setting."""
    rows, copies = matrix.shape[1], len(next(iter(settings.values())))
    made_up = np.repeat(matrix, copies, axis=1)
    for place, values in settings.items():
        made_up[place] = np.tile(values, rows)
    return response.of_rows(_own(made_up), progress.silent()).reshape(rows, copies, -1)


def _finished(response: Response, trees: TreeSum, sums: Floats, plotted: Plotted) -> Floats:
    """From [score, a, b, row]. Scores stay far apart in memory, which makes a link much quicker."""
    sums += trees.base[:, None, None, None]
    curves = response.of_sums(trees, sums.transpose(3, 1, 2, 0))
    return curves if len(plotted) == 2 else curves[:, :, 0]


def _own(matrix: Floats) -> Floats:
    """In the one layout that kernels are compiled for."""
    return np.require(matrix, np.float64, ["C", "W"])
