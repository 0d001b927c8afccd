"""A model that is a sum of trees. Prediction and the exact effects work on this form alone."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import default_threads, map_on_threads, threads_for
from leafbook_engine.model.base import Model
from leafbook_engine.model.classes import with_odds_scaled
from leafbook_engine.trees.routing import WALKS_PER_CALL, Routes, add_leaf_values, end_to_end, make_routes
from leafbook_engine.trees.tree import Tree

_NODES_PER_PACK = 16_384
_MOST_ROWS_PER_PART = 65_536  # tall parts make the most of each pack while it is in the cache


class Link(Enum):
    """From raw scores to a model's outputs."""

    IDENTITY = auto()
    LOGISTIC = auto()  # one raw score, the log-odds of the second of two classes
    SOFTMAX = auto()

    def apply(self, raw: Floats) -> Floats:
        """The last axis is that of scores or classes."""
        if self is Link.IDENTITY:
            return raw
        if self is Link.LOGISTIC:
            raw = np.concatenate([np.zeros_like(raw), raw], axis=-1)
        odds = np.exp(raw - raw.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


@dataclass(frozen=True, eq=False)
class TreePack:
    """Neighbouring trees that fit in a core's cache together, and so are worth one pass over the rows."""

    trees: tuple[Tree, ...]
    scales: Floats
    first_score: Ints

    @cached_property
    def routes(self) -> Routes:
        return make_routes(self.trees)

    @cached_property
    def values(self) -> Floats:
        return end_to_end(self.trees, "value")


@dataclass(frozen=True, eq=False)
class TreeSum:
    """raw = base + Σ scale × the leaf's value. A tree's values add to scores from its `first_score` on."""

    trees: tuple[Tree, ...]
    scales: Floats  # by tree
    first_score: Ints  # by tree; 0 unless each tree serves one class
    base: Floats  # by score
    link: Link = Link.IDENTITY
    class_factors: Floats | None = None  # multiply the odds of the classes, to undo oversampling

    def raw(self, matrix: Floats, progress: Progress | None = None) -> Floats:
        """[row, score] for a matrix [predictor, row]."""
        progress = progress or Progress()
        matrix = np.ascontiguousarray(matrix)  # a slice of rows would have the kernel compiled again
        rows, packs = matrix.shape[1], self.packs
        raw = np.full((rows, len(self.base)), self.base)
        threads = threads_for(rows * len(self.trees), default_threads())

        def score(part: range) -> None:
            for pack in packs:
                batch = max(1, WALKS_PER_CALL // len(pack.trees))
                for start in range(0, len(part), batch):
                    progress.check()
                    some = part[start : start + batch]
                    add_leaf_values(
                        pack.routes, pack.values, pack.scales, pack.first_score, matrix, some, raw
                    )

        parts = threads * math.ceil(rows / (threads * _MOST_ROWS_PER_PART))
        edges = [rows * each // (parts or 1) for each in range(parts + 1)]
        map_on_threads(score, starmap(range, pairwise(edges)), threads)
        return raw

    def outputs(self, raw: Floats) -> Floats:
        """Numbers or probabilities. The last axis is that of scores or classes."""
        outputs = self.link.apply(raw)
        return outputs if self.class_factors is None else with_odds_scaled(outputs, self.class_factors)

    @cached_property
    def packs(self) -> list[TreePack]:
        pack_of_tree = np.cumsum([len(tree) for tree in self.trees]) // _NODES_PER_PACK
        edges = [*np.flatnonzero(np.diff(pack_of_tree, prepend=-1)), len(self.trees)]
        return [
            TreePack(self.trees[part], self.scales[part], self.first_score[part])
            for part in starmap(slice, pairwise(edges))
        ]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TreeSumModel(Model):
    """A single tree or an ensemble."""

    @property
    @abstractmethod
    def tree_sum(self) -> TreeSum: ...

    def outputs(self, matrix: Floats, progress: Progress | None = None) -> Floats:
        return self.tree_sum.outputs(self.tree_sum.raw(matrix, progress))

    def importance(self) -> Floats:
        gains = np.zeros(len(self.schema))
        for tree, scale in zip(self.tree_sum.trees, self.tree_sum.scales, strict=True):
            drops = scale * np.maximum(tree.drop(tree.impurity), 0)
            gains += np.bincount(tree.predictor[tree.splits], drops, minlength=len(gains))
        return np.asarray(gains / (gains.sum() or 1))
