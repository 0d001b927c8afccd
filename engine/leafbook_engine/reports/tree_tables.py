"""A tree's nodes, rules and pruning as tables and a chart, for the screen and the workbook alike."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.analysis.scoring import predictions
from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.chart import (
    ACCENT_COLOUR,
    CLASS_COLOURS,
    PARTITION_COLOURS,
    Band,
    Line,
    LineChart,
    Mark,
)
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import in_a_phrase
from leafbook_engine.data.partition import Part
from leafbook_engine.reports.class_words import result_name
from leafbook_engine.reports.report import Format, Listing
from leafbook_engine.reports.short_cuts import with_short_cuts
from leafbook_engine.trees.conditions import (
    branch_conditions,
    leaf_rules,
    question_at,
    rule_text,
    unstated_cases,
)
from leafbook_engine.trees.model import TreeModel
from leafbook_engine.trees.tree import LEAF

Columns = Mapping[str, tuple[object, Format]]

_LINEAR_LEAVES = 40  # beyond this the small trees, which matter most, need a log scale to be seen
_CHART_POINTS = 400


def listing(title: str, columns: Columns) -> Listing:
    frame = pd.DataFrame({name: values for name, (values, _) in columns.items()})
    return Listing(title, frame, dict(enumerate(style for _, style in columns.values())))


def _node_columns(facts: NodeFacts, model: TreeModel, nodes: Ints) -> Columns:
    """What the tree predicts at each node, and what each part's rows there are like."""
    target, values = model.target, model.full.value[nodes]
    result_format = Format.PERCENT if target.classes else Format.DECIMAL
    columns: dict[str, tuple[object, Format]] = {"Prediction": (predictions(model, values), Format.DECIMAL)}
    if target.classes:
        name = f"Probability of {target.class_names[target.positive]}"
        columns[name] = (values[:, target.positive], Format.PERCENT)
    for part, tallies in facts.tallies.items():
        columns[f"{part.title} rows"] = (tallies.rows[nodes], Format.COUNT)
        columns[result_name(target, part.title)] = (facts.results(part, nodes), result_format)
    return columns


def rules_listing(facts: NodeFacts, model: TreeModel, progress: Progress) -> Listing:
    leaves: list[int] = []
    texts, cases = [], []
    for leaf, rule in leaf_rules(model.tree, model.schema):
        if not len(leaves) % 500:
            progress.report(len(leaves) / len(model.tree.leaves))
        leaves.append(leaf)
        texts.append(rule_text(rule))
        cases.append(unstated_cases(rule.values()))
    nodes, part = np.array(leaves), facts.analysis.main_part
    overall = facts.results(part, np.array([0]))[0]
    lift = facts.results(part, nodes) / (overall if overall > 0 else np.nan)
    columns: Columns = {
        "Leaf": (nodes + 1, Format.GENERAL),
        "Rule": (texts, Format.GENERAL),
        **_node_columns(facts, model, nodes),
        f"{part.title} lift": (lift.astype(np.float64), Format.DECIMAL),
        "Also takes (unseen in training)": (cases, Format.GENERAL),
    }
    return listing("Rules", columns)


def short_rules(facts: NodeFacts, model: TreeModel, progress: Progress) -> list[str]:
    """The rules of `rules_listing`, for the screen."""
    tree, texts = with_short_cuts(model.tree, facts.analysis, progress), []
    for _, rule in leaf_rules(tree, model.schema):
        progress.check()
        texts.append(rule_text(rule))
    return texts


def nodes_listing(facts: NodeFacts, model: TreeModel, progress: Progress) -> Listing:
    tree = model.tree
    nodes = tree.nodes
    is_leaf = tree.left[nodes] == LEAF
    questions = np.full(len(nodes), None)
    for place in np.flatnonzero(~is_leaf):
        progress.check()
        questions[place] = branch_conditions(tree, model.schema, nodes[place])[0].text

    def numbers(values: object, is_blank: object) -> tuple[object, Format]:
        return pd.Series(values, dtype="Int64").mask(np.asarray(is_blank)), Format.GENERAL

    def sides(is_left: object, applies: object) -> tuple[object, Format]:
        return np.where(np.asarray(applies), np.where(np.asarray(is_left), "Yes", "No"), ""), Format.GENERAL

    columns: Columns = {
        "Node": (nodes + 1, Format.GENERAL),
        "Parent": numbers(tree.parent[nodes] + 1, nodes == 0),
        "Type": (np.where(is_leaf, "Leaf", "Decision"), Format.GENERAL),
        "Question": (questions, Format.GENERAL),
        "If yes, node": numbers(tree.left[nodes] + 1, is_leaf),
        "If no, node": numbers(tree.left[nodes] + 2, is_leaf),
        "A blank is": sides(tree.blank_left[nodes], ~is_leaf),
        "A new level is": sides(tree.larger_left[nodes], ~is_leaf & np.isnan(tree.cut[nodes])),
        **_node_columns(facts, model, nodes),
    }
    return listing("Nodes", columns)


def picture_caption(facts: NodeFacts, cut_short: Sequence[int], is_folded: bool) -> str:
    """`cut_short` are the nodes whose questions do not fit their boxes."""
    model, rows = facts.analysis.model, f"{facts.analysis.main_part.title.lower()} rows"
    shown = f"predicted class. Counts and rates are of {rows}"
    if not model.target.classes:
        shown = f"prediction: orange above the average, blue below. Counts and SDs are of {rows}"
    text = f"Start at the top, and go left for yes. A rounded box gives the {shown}."
    text += " A box that counts leaves stands for a branch too large to draw." * is_folded
    questions = (
        f"Node {node + 1}: {question_at(facts.full, model.schema, node).text}?" for node in cut_short
    )
    return "\n".join([text, *questions])


def prune_log(model: TreeModel) -> Listing:
    path, verdict = model.path, model.path.verdict
    measure = in_a_phrase(path.measure)
    columns: dict[str, tuple[object, Format]] = {
        "Splits": (path.leaves - 1, Format.COUNT),
        "Leaves": (path.leaves, Format.COUNT),
    }
    if path.sequence.complexity is not None:
        columns["Cost complexity"] = (path.sequence.complexity, Format.DECIMAL)
    columns[f"Training {measure}"] = (path.training_error, Format.DECIMAL)
    if verdict is not None:
        columns[f"{verdict.source} {measure}"] = (verdict.error, Format.DECIMAL)
        columns["Standard error"] = (verdict.standard_error, Format.DECIMAL)
    names = dict(model.options.specs()["pruning"].choices)
    if model.steering:
        names["none"] = "Steered by hand"
    notes: list[list[str]] = [[] for _ in path.leaves]
    for key, step in path.named_steps.items():
        notes[step].append(names[key])
    notes[model.step].append("In use")
    columns["Tree"] = (["; ".join(each) for each in notes], Format.GENERAL)
    return listing("Prune log", columns)


def training_log(model: TreeModel) -> Listing:
    columns: Columns = {
        "Splits": (np.arange(len(model.growth_errors)), Format.COUNT),
        f"Training {in_a_phrase(model.path.measure)}": (model.growth_errors, Format.DECIMAL),
    }
    return listing("Training log", columns)


def error_name(model: TreeModel) -> str:
    return model.path.measure if model.target.classes else "RMSE"


def as_quoted(model: TreeModel, errors: Floats) -> Floats:
    """Pruning works with squared errors, but every screen quotes their root, in the target's own units."""
    return errors if model.target.classes else np.sqrt(np.maximum(errors, 0))


def pruning_chart(model: TreeModel) -> LineChart:
    path, verdict = model.path, model.path.verdict
    # A long sequence is thinned evenly on the log scale. Every point drawn is still a real tree.
    spread = np.geomspace(1, len(path.leaves), _CHART_POINTS).round().astype(np.int64) - 1
    steps = np.union1d(np.append(spread, model.step), list(path.named_steps.values()))
    if len(path.leaves) <= _CHART_POINTS:
        steps = np.arange(len(path.leaves))
    leaves = path.leaves[steps].astype(np.float64)
    training = as_quoted(model, path.training_error[steps])
    lines = [Line("Training", leaves, training, PARTITION_COLOURS[Part.TRAINING.title])]
    bands, marks = [], []
    if verdict is not None:
        colour, errors = PARTITION_COLOURS[Part.VALIDATION.title], as_quoted(model, verdict.error)
        lines.append(Line(verdict.source, leaves, errors[steps], colour))
        high = verdict.acceptable_error[steps]
        low, high = as_quoted(model, high - verdict.standard_error[steps]), as_quoted(model, high)
        bands.append(Band("Within one standard error", leaves, low, high, colour))
        marks = [
            Mark(name, float(path.leaves[step]), float(errors[step]), colour)
            for name, step, colour in (
                ("Minimum error", verdict.min_error_step, CLASS_COLOURS[3]),
                ("Best pruned", verdict.best_step, ACCENT_COLOUR),
            )
        ]
    log_x = bool(path.leaves[-1] > _LINEAR_LEAVES)
    return LineChart(
        "Error by tree size", "Leaves", error_name(model), tuple(lines), tuple(bands), tuple(marks), log_x
    )
