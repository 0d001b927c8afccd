"""A fitted single tree."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.number_style import figure
from leafbook_engine.trees.options import TreeOptions
from leafbook_engine.trees.pruning import PruningPath
from leafbook_engine.trees.sums import TreeSum, TreeSumModel
from leafbook_engine.trees.tree import Tree


@dataclass(frozen=True)
class Change:
    """One step of steering by hand, and what it cost when it was made."""

    description: str
    measure: str  # such as "Validation RMSE"
    error_before: float
    error_after: float
    leaves_before: int
    leaves_after: int


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TreeModel(TreeSumModel):
    """The full tree, every way of pruning it, and the step that is in use."""

    options: TreeOptions
    full: Tree
    growth_errors: Floats  # training error after 0, 1, 2... splits: XLMiner's training log
    path: PruningPath
    step: int
    limits: tuple[str, ...]  # the options that stopped some node from splitting
    steering: tuple[Change, ...] = ()

    @cached_property
    def tree(self) -> Tree:
        return self.full.pruned(self.path.sequence.enters <= self.step)

    def at(self, step: int) -> Self:
        """The same model pruned to another size."""
        return replace(self, step=step)

    @property
    def size_key(self) -> str | None:
        """The value of the `pruning` option that gives this size, if one does."""
        first = "none" if self.steering else self.options.pruning
        keys = (first, self.options.pruning, *TreeOptions.specs()["pruning"].choices)
        return next((key for key in keys if self.path.named_steps.get(key) == self.step), None)

    @property
    def size_name(self) -> str:
        if (key := self.size_key) is None:
            return "Chosen size"
        return (
            "Steered by hand"
            if self.steering and key == "none"
            else TreeOptions.specs()["pruning"].choices[key]
        )

    @property
    def description(self) -> str:
        return f"{figure(self.path.leaves[self.step])}-leaf tree"

    @cached_property
    def tree_sum(self) -> TreeSum:
        return TreeSum((self.tree,), np.ones(1), np.zeros(1, np.int64), np.zeros(self.tree.value.shape[1]))
