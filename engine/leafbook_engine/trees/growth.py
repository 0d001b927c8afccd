"""Grows one exact tree, sharing its branches among threads."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from leafbook_engine.core.arrays import Codes, Floats, Ints
from leafbook_engine.core.kernel import cancel_flag
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import pool, threads_for
from leafbook_engine.model.problem import Problem
from leafbook_engine.trees.assembly import Grown, assemble
from leafbook_engine.trees.impurity import MEANS
from leafbook_engine.trees.keys import renumber
from leafbook_engine.trees.splitting import LOOK_ONLY, ONE_SPLIT, WHOLE_BRANCH, grow_branch
from leafbook_engine.trees.subsets import Buckets
from leafbook_engine.trees.workspace import SLOT, Growing, Rules, Scratch, make_scratch

_BRANCHES_PER_THREAD = 8  # enough for threads to finish together
_SMALL_BRANCH_CELLS = 100_000  # too quick to be worth dividing further
_CACHED_ROWS = 30_000  # whose weights, outcomes and pairs stay near a core, wherever they lie
_SCATTERED = 4  # rows are worth gathering once they are spread among this many times as many
_FEWEST_TO_GATHER = 1_000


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
        np.empty(0, np.int64),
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
    if not len(ranks):
        whole_branch_rows = min(whole_branch_rows, _CACHED_ROWS)
    work = _Work(growing, rules, spaces, whole_branch_rows, progress)

    if len(seeds) > 1:
        grow_branch(0, len(seeds), WHOLE_BRANCH, growing, rules, *spaces.get())
        progress.check()
    elif threads == 1:
        work.run_on_this_thread(max_splits)
    else:
        work.run_on_threads(threads)
    return assemble(problem, growing, weights, rules.criterion, progress)


class _Node(NamedTuple):
    slot: int
    growing: Growing  # with the rows numbered as this node's keys have them


@dataclass
class _Work:
    """A large node is split alone and its children queued; a small one is grown to its leaves in one call."""

    growing: Growing
    rules: Rules
    spaces: SimpleQueue[tuple[Scratch, Buckets]]
    whole_branch_rows: int
    progress: Progress
    finished_rows: int = 0

    def run_on_this_thread(self, max_splits: int | None) -> None:
        """Breadth first if splits are limited. Otherwise a child follows its parent, for the cache."""
        waiting, splits = deque([_Node(0, self.growing)]), 0
        while waiting and splits != max_splits:
            children = self._follow_up(self._grow(waiting.pop() if max_splits is None else waiting.popleft()))
            waiting.extend(children)
            splits += bool(children)
        for node in waiting:  # some would have been leaves anyway, and the limit is not to blame for those
            self._grow(node, LOOK_ONLY)

    def run_on_threads(self, threads: int) -> None:
        with pool(threads) as workers:
            running = {workers.submit(self._grow, _Node(0, self.growing))}
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for future in done:
                    running.update(
                        workers.submit(self._grow, child) for child in self._follow_up(future.result())
                    )

    def _range(self, slot: int) -> tuple[int, int]:
        node = self.growing.slots[slot]
        return int(node["start"]), int(node["end"])

    def _grow(self, node: _Node, reach: int | None = None) -> tuple[int, list[_Node]]:
        """Returns how many rows have reached their leaves, and the children that still need growing."""
        (slot, growing), (start, end) = node, self._range(node.slot)
        if reach is None:
            reach = WHOLE_BRANCH if end - start <= self.whole_branch_rows else ONE_SPLIT
        scratch, buckets = self.spaces.get()
        try:
            if self.whole_branch_rows and _is_scattered(growing, end - start):
                growing = _gathered(growing, start, end, scratch)
            grow_branch(slot, 1, reach, growing, self.rules, scratch, buckets)
        finally:
            self.spaces.put((scratch, buckets))
        if reach == ONE_SPLIT and (left := int(growing.slots[slot]["left"])):
            return 0, [_Node(left, growing), _Node(left + 1, growing)]
        if len(growing.first_numbers):
            growing.keys[-1, start:end] = growing.first_numbers[growing.keys[-1, start:end]]
        return end - start, []

    def _follow_up(self, outcome: tuple[int, list[_Node]]) -> list[_Node]:
        finished_rows, children = outcome
        self.finished_rows += finished_rows
        self.progress.report(self.finished_rows / self.growing.keys.shape[1])
        return children


def _is_scattered(growing: Growing, rows: int) -> bool:
    among = len(growing.weights)
    return (
        not len(growing.ranks) and among > _CACHED_ROWS and _FEWEST_TO_GATHER <= rows <= among // _SCATTERED
    )


def _gathered(growing: Growing, start: int, end: int, scratch: Scratch) -> Growing:
    """Renumbers a node's rows, so that what is looked up by row lies close together for its whole branch."""
    rows = growing.keys[-1, start:end].copy()
    renumber(growing.keys, start, end, scratch.spare_keys.view(np.int32))
    first_numbers = growing.first_numbers[rows] if len(growing.first_numbers) else rows
    return growing._replace(
        outcomes=growing.outcomes[rows], weights=growing.weights[rows], first_numbers=first_numbers
    )
