"""Grows one exact tree, sharing its branches among threads."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass
from queue import SimpleQueue

import numpy as np

from leafbook_engine.core.arrays import Codes, Floats, Ints
from leafbook_engine.core.kernel import cancel_flag
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import pool, threads_for
from leafbook_engine.model.problem import Problem
from leafbook_engine.trees.assembly import Grown, assemble
from leafbook_engine.trees.impurity import MEANS
from leafbook_engine.trees.splitting import LOOK_ONLY, ONE_SPLIT, WHOLE_BRANCH, grow_branch
from leafbook_engine.trees.subsets import Buckets
from leafbook_engine.trees.workspace import SLOT, Growing, Rules, Scratch, make_scratch

_BRANCHES_PER_THREAD = 8  # enough for threads to finish together
_SMALL_BRANCH_CELLS = 100_000  # too quick to be worth dividing further


def grow_tree(
    problem: Problem,
    keys: Ints,
    rules: Rules,
    *,
    split_weights: Floats,
    weights: Floats,
    max_splits: int | None,
    threads: int,
    progress: Progress,
    ranks: Codes | None = None,
    seeds: Sequence[int] = (0,),
) -> Grown:
    """Consumes `keys`, which name the rows to use. `split_weights` choose splits; `weights` fill leaves.

    With `ranks`, `keys` need only a spare line and the rows. Several `seeds` grow a tree on each of as many
    equal parts of the rows, on one thread and with no `max_splits`.
    """
    ranks = np.empty((0, 0), np.int32) if ranks is None else ranks
    rows = keys.shape[1]
    slots = np.zeros(2 * (rows // rules.min_leaf) + len(seeds), SLOT)
    roots, edges = slots[: len(seeds)], np.arange(len(seeds) + 1)
    edges_in_keys = keys[-1].searchsorted(edges * (len(weights) // len(seeds)))
    roots["root"], roots["start"], roots["end"] = edges[:-1], edges_in_keys[:-1], edges_in_keys[1:]
    has_levels = problem.level_counts > 0
    growing = Growing(
        keys,
        ranks,
        has_levels,
        problem.training.outcomes,
        split_weights,
        np.array(seeds),
        slots,
        cancel_flag(progress),
    )

    threads = 1 if max_splits is not None else threads_for(keys.size, threads)
    most_levels = int(problem.level_counts.max())
    sums = 2 if rules.criterion == MEANS else len(problem.target.classes) + 1
    spaces: SimpleQueue[tuple[Scratch, Buckets]] = SimpleQueue()
    for _ in range(threads):
        spaces.put(make_scratch(len(weights), len(has_levels), most_levels, sums))
    whole_branch_rows = 0
    if threads == 1 and max_splits is None and not progress.has_listener:
        whole_branch_rows = rows
    elif max_splits is None:
        whole_branch_rows = max(rows // (_BRANCHES_PER_THREAD * threads), _SMALL_BRANCH_CELLS // len(keys))
    work = _Work(growing, rules, spaces, whole_branch_rows, progress)

    if len(seeds) > 1:
        grow_branch(0, len(seeds), WHOLE_BRANCH, growing, rules, *spaces.get())
        progress.check()
    elif threads == 1:
        work.run_breadth_first(rows if max_splits is None else max_splits)
    else:
        work.run_on_threads(threads)
    return assemble(problem, growing, weights, rules.criterion, progress)


@dataclass
class _Work:
    """A large node is split alone and its children queued; a small one is grown to its leaves in one call."""

    growing: Growing
    rules: Rules
    spaces: SimpleQueue[tuple[Scratch, Buckets]]
    whole_branch_rows: int
    progress: Progress
    finished_rows: int = 0

    def run_breadth_first(self, max_splits: int) -> None:
        waiting = deque([0])
        while waiting and max_splits:
            children = self._follow_up(self._grow(waiting.popleft()))
            waiting.extend(children)
            max_splits -= bool(children)
        for slot in waiting:  # some would have been leaves anyway, and the limit is not to blame for those
            self._grow(slot, LOOK_ONLY)

    def run_on_threads(self, threads: int) -> None:
        with pool(threads) as workers:
            running = {workers.submit(self._grow, 0)}
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for future in done:
                    running.update(
                        workers.submit(self._grow, slot) for slot in self._follow_up(future.result())
                    )

    def _rows(self, slot: int) -> int:
        node = self.growing.slots[slot]
        return int(node["end"] - node["start"])

    def _grow(self, slot: int, reach: int | None = None) -> int:
        if reach is None:
            reach = WHOLE_BRANCH if self._rows(slot) <= self.whole_branch_rows else ONE_SPLIT
        space = self.spaces.get()
        try:
            grow_branch(slot, 1, reach, self.growing, self.rules, *space)
        finally:
            self.spaces.put(space)
        return slot

    def _follow_up(self, slot: int) -> tuple[int, ...]:
        """Report progress, and return the children that still need growing."""
        left = int(self.growing.slots[slot]["left"])
        is_finished = not left or self._rows(slot) <= self.whole_branch_rows
        self.finished_rows += self._rows(slot) * is_finished
        self.progress.report(self.finished_rows / self._rows(0))
        return () if is_finished else (left, left + 1)
