"""Cuts trees apart and joins them up. Only the questions carry over, until `refitted` fills in figures."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace

import numpy as np

from leafbook_engine.core.arrays import Codes, Floats, Ints
from leafbook_engine.core.wording import level_text
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.model.problem import Rows
from leafbook_engine.trees.assembly import Grown, values_and_impurity
from leafbook_engine.trees.conditions import Condition
from leafbook_engine.trees.learner import Learner
from leafbook_engine.trees.tallies import tally
from leafbook_engine.trees.tree import LEAF, Tree

_BY_NODE = [each.name for each in fields(Tree) if each.name not in ("level_start", "levels")]


def stump(place: int, condition: Condition, saw_blanks: bool, outputs: int) -> Tree:
    """One question, on the predictor at `place`: rows that meet `condition` go left."""
    return Tree(
        left=np.array([1, LEAF, LEAF], np.int32),
        predictor=np.full(3, place, np.int32),
        cut=np.full(3, np.nan if condition.predictor.has_levels else condition.high),
        blank_left=np.full(3, condition.takes_blanks),
        saw_blanks=np.full(3, saw_blanks),
        larger_left=np.full(3, condition.takes_unlisted),
        level_start=np.array([0, *[len(condition.levels)] * 3]),
        levels=np.array(sorted(condition.levels), np.int32),
        rows=np.zeros(3, np.int64),
        weight=np.zeros(3),
        value=np.zeros((3, outputs)),
        impurity=np.zeros(3),
    )


def branch_at(tree: Tree, node: int) -> Tree:
    return _renumbered(tree, np.arange(len(tree)), node)


def grafted(tree: Tree, branches: Mapping[int, Tree]) -> Tree:
    """With each of those nodes, and all below it, replaced by its branch."""
    trees = [tree, *branches.values()]
    sizes = [len(each) for each in trees]
    starts = np.cumsum([0, *sizes[:-1]])
    together = {name: np.concatenate([getattr(each, name) for each in trees]) for name in _BY_NODE}
    together["left"] += np.repeat(starts, sizes) * (together["left"] != LEAF)
    level_counts = np.concatenate([np.diff(each.level_start) for each in trees])
    joined = Tree(
        **together,
        level_start=np.append(0, np.cumsum(level_counts)),
        levels=np.concatenate([each.levels for each in trees]),
    )
    stand_in = np.arange(len(joined))
    stand_in[list(branches)] = starts[1:]
    return _renumbered(joined, stand_in)


def refitted(tree: Tree, learner: Learner, rows: Rows, overall: Floats | None = None) -> Grown:
    """The same questions with the figures of `rows`, less any question that sends them all one way.

    `overall` is the value of the whole tree's root, where `tree` is only a branch.
    """
    classes = len(learner.problem.target.classes)
    leaves = tree.leaf_of_rows(rows.matrix)
    tallies = tally(tree.left, leaves, rows.outcomes, rows.weights, classes)
    if not tallies.rows.all():
        return refitted(_without_idle_questions(tree, tallies.rows), learner, rows, overall)
    value, impurity = values_and_impurity(tallies, learner.rules.criterion)
    tree = replace(tree, rows=tallies.rows, weight=tallies.weight, value=value, impurity=impurity)
    return learner.smoothed(Grown(tree, tallies, leaves, frozenset(), 0, np.array([0, len(tree)])), overall)


def translated(tree: Tree, old: Sequence[Predictor], new: Sequence[Predictor]) -> Tree:
    """For another schema, matched by name. It is pruned where it asks about a predictor that has gone."""
    places = {(each.name, each.type): place for place, each in enumerate(new)}
    new_place = np.array([places.get((each.name, each.type), -1) for each in old], np.int32)
    tree = branch_at(tree.pruned(new_place[tree.predictor] >= 0), 0)
    codes = [{level_text(level): code for code, level in enumerate(each.levels)} for each in new]
    levels: list[list[int]] = []
    for node, place in enumerate(tree.predictor):
        names = [level_text(old[place].levels[code]) for code in tree.smaller_childs_levels(node)]
        known = codes[new_place[place]]
        levels.append(sorted(known[name] for name in names if name in known))
    return replace(
        tree,
        predictor=np.maximum(new_place[tree.predictor], 0),
        level_start=np.cumsum([0, *map(len, levels)]),
        levels=np.array([code for each in levels for code in each], np.int32),
    )


def _without_idle_questions(tree: Tree, rows: Ints) -> Tree:
    stand_in, splits = np.arange(len(tree)), tree.splits
    for child in (tree.left[splits], tree.left[splits] + 1):
        takes_all = rows[child] == rows[splits]
        stand_in[splits[takes_all]] = child[takes_all]
    while not np.array_equal(further := stand_in[stand_in], stand_in):
        stand_in = further
    return _renumbered(tree, stand_in)


def _renumbered(tree: Tree, stand_in: Ints, root: int = 0) -> Tree:
    """What can be reached from `root`, breadth-first, with each node's place taken by its stand-in."""
    tiers = [stand_in[[root]]]
    while len(left := tree.left[tiers[-1]].compress(tree.left[tiers[-1]] != LEAF)):
        tiers.append(stand_in[np.add.outer(left, (0, 1)).ravel()])
    order = np.concatenate(tiers)
    taken = {name: getattr(tree, name)[order] for name in _BY_NODE}
    is_split = taken["left"] != LEAF
    taken["left"] = ((2 * np.cumsum(is_split) - 1) * is_split).astype(np.int32)
    taken["saw_blanks"] &= is_split
    counts = np.diff(tree.level_start)[order] * is_split
    level_start = np.append(0, np.cumsum(counts))
    levels: Codes = tree.levels[
        np.repeat(tree.level_start[order] - level_start[:-1], counts) + np.arange(level_start[-1])
    ]
    return Tree(**taken, level_start=level_start, levels=levels)
