"""The one form of a tree: flat arrays, indexed by node, that are never changed.

Nodes are numbered breadth-first from 0, so a parent comes before its children, and a right child is
its left sibling's number + 1. Pruning only turns nodes into leaves, so numbers stay the same.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from leafbook_engine.core.arrays import Codes, Flags, Floats, Ints
from leafbook_engine.core.kernel import kernel
from leafbook_engine.core.progress import Progress
from leafbook_engine.trees.routing import make_routes, move_to_leaves

LEAF = 0  # as a left child, which the root never is


@dataclass(frozen=True, eq=False)
class Tree:
    left: Codes
    predictor: Codes
    cut: Floats  # x < cut goes left. Infinite in an "is blank" split, and NaN in a split by levels.
    blank_left: Flags
    saw_blanks: Flags  # whether training chose the side for blanks; if not they join the larger child
    larger_left: Flags
    # levels[level_start[node]:level_start[node + 1]], sorted, go to the smaller child and no others do.
    level_start: Ints
    levels: Codes
    rows: Ints  # in training
    weight: Floats
    value: Floats  # [node, class] probabilities, or [node, 1] numbers
    impurity: Floats  # summed over the node's weight

    def __len__(self) -> int:
        return len(self.left)

    @cached_property
    def parent(self) -> Codes:
        """The root, and nodes that were pruned away, have 0."""
        parent = np.zeros(len(self), np.int32)
        splits = np.flatnonzero(self.left)
        parent[self.left[splits]] = parent[self.left[splits] + 1] = splits
        return parent

    @cached_property
    def splits(self) -> Ints:
        return np.flatnonzero(self.left)

    @cached_property
    def nodes(self) -> Ints:
        """Those that are in the tree."""
        return np.append(0, np.add.outer(self.left[self.splits], (0, 1)))

    @cached_property
    def leaves(self) -> Ints:
        return self.nodes.compress(self.left[self.nodes] == LEAF)

    @cached_property
    def leaf_counts(self) -> Ints:
        """How many leaves each node's branch has."""
        counts = np.ones(len(self), np.int64)
        _add_up(self.left, counts)
        return counts

    def drop(self, by_node: Floats) -> Floats:
        """For each of `splits`, the node's figure less its children's."""
        left = self.left[self.splits]
        return np.asarray(by_node[self.splits] - by_node[left] - by_node[left + 1])

    def smaller_childs_levels(self, node: int) -> Codes:
        return self.levels[self.level_start[node] : self.level_start[node + 1]]

    def path_to(self, node: int) -> list[int]:
        """From the root to `node`, both included."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def pruned(self, keeps_split: Flags) -> Self:
        """A node may keep its split only if its parent does."""
        return replace(self, left=np.where(keeps_split, self.left, np.int32(LEAF)))

    def apart(self, first_nodes: Ints) -> list[Tree]:
        """The trees that lie end to end in this one, each from its first node."""
        left = np.maximum(self.left - first_nodes[:-1].repeat(np.diff(first_nodes)), LEAF).astype(np.int32)
        by_node = {each.name: getattr(self, each.name) for each in fields(self)} | {"left": left}
        level_start, levels = by_node.pop("level_start"), by_node.pop("levels")
        return [
            Tree(
                level_start=level_start[first : end + 1] - level_start[first],
                levels=levels[level_start[first] : level_start[end]],
                **{name: values[first:end] for name, values in by_node.items()},
            )
            for first, end in pairwise(first_nodes.tolist())
        ]

    def leaf_of_rows(
        self, matrix: Floats, progress: Progress | None = None, known: Codes | None = None
    ) -> Codes:
        """`known` saves work: a node that each row reaches, if only the root."""
        leaves = np.zeros(matrix.shape[1], np.int32) if known is None else known.copy()
        move_to_leaves(make_routes([self]), matrix, leaves, progress or Progress())
        return leaves

    def is_under(self, node: int) -> Flags:
        """For every node, whether it is `node` or descends from it."""
        under = np.zeros(len(self), np.bool_)
        under[node] = True
        _pass_down(self.left, under)
        return under


@kernel
def _add_up(left: Codes, counts: Ints) -> None:
    for node in range(len(left) - 1, -1, -1):
        if left[node] != LEAF:
            counts[node] = counts[left[node]] + counts[left[node] + 1]


@kernel
def _pass_down(left: Codes, marked: Flags) -> None:
    for node in range(len(left)):
        if marked[node] and left[node] != LEAF:
            marked[left[node]] = marked[left[node] + 1] = True
