"""How time and memory grow with the rows, and what a second thread gains."""

import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np

from leafbook_engine import TreeOptions, fit, ice
from leafbook_engine.core.threads import prefer_threads
from leafbook_engine.core.wording import rounded
from tests.benchmarks import THREADS, boosting, forest
from tests.benchmarks.effects import ROWS
from tests.benchmarks.shapes import HEADLINE, TARGET
from tests.benchmarks.tables import print_heading, print_row, yes_or_no
from tests.benchmarks.timing import OURS, Contender, race

MOST_TIME, MOST_MEMORY, LEAST_GAIN = 13, 10, 1.7
GROWTH_TREES = 10


def run(plan):
    """The cases are rows and threads."""
    if plan.includes("rows"):
        _ten_times_the_rows(plan)
    if plan.includes("threads"):
        _second_thread(plan)


def _ten_times_the_rows(plan):
    few = plan.scaled(HEADLINE.rows)
    print_heading(
        f"From {few:,} rows to {10 * few:,} (at most {MOST_TIME}× the time and {MOST_MEMORY}× the memory)",
        ["Work", "Time", "Growth", "Memory", "Growth", "Met"],
    )
    jobs = [_jobs(replace(HEADLINE, rows=rows).make()) for rows in (few, 10 * few)]
    for name in jobs[0]:
        small, large = (race([Contender(OURS, each[name])], plan)[0] for each in jobs)
        less, more = (_megabytes_allocated(each[name]) for each in jobs)
        time, memory = large.seconds / small.seconds, more / less
        print_row(
            [
                name,
                f"{rounded(small.seconds, 3)} s to {rounded(large.seconds, 3)} s",
                f"{time:.1f}×",
                f"{less:,.0f} MB to {more:,.0f} MB",
                f"{memory:.1f}×",
                yes_or_no(round(time, 1) <= MOST_TIME and round(memory, 1) <= MOST_MEMORY),
            ]
        )


def _megabytes_allocated(work):
    """At the peak. This is exact for Leafbook, whose kernels allocate nothing."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def _jobs(data):
    fitting = partial(fit, data.training, TARGET)
    return {
        "Exact tree": partial(fitting, TreeOptions(min_leaf=forest.MIN_LEAF, pruning="none")),
        f"Forest of {GROWTH_TREES} trees": partial(fitting, forest.options(forest.DRAWS, GROWTH_TREES)),
        "Boosting": partial(fitting, boosting.OPTIONS),
        "Predicting with it": partial(fitting(boosting.OPTIONS).predict, data.training),
    }


def _second_thread(plan):
    trees = plan.scaled(forest.TREES)
    print_heading(
        f"Two threads against one, for a forest of {trees} trees on {HEADLINE.rows:,} × {HEADLINE.columns}",
        ["Work", "One thread", "Two threads", "Gain", "Target", "Met"],
    )
    rows = HEADLINE.make().training
    fitting = partial(fit, rows, TARGET, forest.options(forest.DRAWS, trees))
    model = fitting()
    for name, work in {
        "Fitting": fitting,
        "Predicting": partial(model.predict, rows),
        "ICE": partial(ice, model, rows[:ROWS], "x0", grid={"x0": np.linspace(0, 1, 100)}),
    }.items():
        one, two = race([Contender(str(count), partial(_on_threads, count, work)) for count in (1, 2)], plan)
        gain = one.seconds / two.seconds
        times = [f"{rounded(each.seconds, 3)} s" for each in (one, two)]
        print_row([name, *times, f"{gain:.2f}×", f"{LEAST_GAIN}×", yes_or_no(gain >= LEAST_GAIN)])


def _on_threads(count, work):
    prefer_threads(count)
    try:
        return work()
    finally:
        prefer_threads(THREADS)
