"""The one call behind the window's Find best model and `leafbook fit --method best`."""

import numpy as np

from leafbook_engine.analysis.comparison import gap_intervals
from leafbook_engine.analysis.results import scored
from leafbook_engine.analysis.search.candidates import candidates
from leafbook_engine.analysis.search.halving import Halving
from leafbook_engine.analysis.search.leaderboard import Choice, Entry, Found
from leafbook_engine.analysis.search.options import SearchOptions, with_test_rows
from leafbook_engine.analysis.search.trials import Judge, Outcome
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.analysis.study import prepare
from leafbook_engine.core.errors import Cancelled, InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import default_threads
from leafbook_engine.core.wording import counted
from leafbook_engine.data.table import Table
from leafbook_engine.model.base import Model
from leafbook_engine.model.problem import Problem

# Their kernels serve every candidate. Whoever starts a search warms them up, or compiling would use its time.
METHODS_TO_WARM = ("tree", "boosting", "forest", "adaboost")


def find_best(
    table: Table,
    settings: Settings,
    options: SearchOptions | None = None,
    progress: Progress | None = None,
    threads: int | None = None,
    keeps_partition: bool = False,
) -> Found:
    """Test rows are scored only after the choice is made. Stopping before any model is ready cancels."""
    progress = progress or Progress()
    settings = settings if keeps_partition else with_test_rows(table, settings)
    study = prepare(table, settings, progress.part(0, 0.02, "Checking the columns"))
    problem = study.problem(progress)
    search = Search(
        problem, options or SearchOptions(), threads or default_threads(), progress.part(0.02, 0.98)
    )
    scoring = progress.part(0.98, 1, "Scoring")
    best, *simpler = (
        Choice(entry, scored(study, problem, entry.candidate.options, model, scoring))
        for entry, model in search.chosen
    )
    return Found(search.board, best, simpler[0] if simpler else None, search.ending)


class Search:
    """A finished search of a Problem, which holds no test rows."""

    def __init__(self, problem: Problem, options: SearchOptions, threads: int, progress: Progress) -> None:
        judge = Judge(problem, options.seed, threads)
        halving = Halving(judge, options, progress)
        is_complete = halving.run(candidates(problem, options.seed))
        self.board = board = halving.board
        if not halving.champions:
            raise Cancelled if progress.stopping else InputError(board.refusals[0][1])
        self.chosen = _chosen([each for _, each in sorted(halving.champions.items())], judge)

        limit = "Reached the time limit" if options.trials is None else "Reached the limit"
        why = "Finished" if is_complete else "Stopped" if progress.stopping else limit
        self.ending = (
            f"{why} after {counted(board.trials, 'trial')} of {counted(len(board.entries), 'model')}."
        )


def _chosen(champions: list[tuple[Entry, Outcome]], judge: Judge) -> list[tuple[Entry, Model]]:
    """Given the simplest first: the best, then the simplest not clearly behind it, if that is another."""
    best = int(np.argmin([entry.error for entry, _ in champions]))
    losses = np.array([outcome.losses for _, outcome in champions])
    low, _ = gap_intervals(losses, judge.weights, judge.measure, best)
    places = dict.fromkeys([best, int(np.flatnonzero(low <= 0)[0])])
    return [(entry, outcome.model) for entry, outcome in map(champions.__getitem__, places) if outcome.model]
