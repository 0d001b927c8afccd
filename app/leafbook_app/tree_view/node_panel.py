"""The selected node: its rule, its figures in each part, and the splits that came close."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame

from leafbook_app.widgets.basics import STRETCH, button, column, label, row, scrolling, styled, unbroken
from leafbook_app.widgets.figures import Figures
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import percent, rounded
from leafbook_engine.data.partition import Part
from leafbook_engine.evaluation.metrics import ratio
from leafbook_engine.reports.class_words import result_name
from leafbook_engine.trees.conditions import Condition, rule_of, unstated_cases
from leafbook_engine.trees.rivals import Rival
from leafbook_engine.trees.tree import LEAF, Tree

_RIVALS_SHOWN = 5
_SMOOTHED = "The probability is smoothed: drawn a little towards the average of all rows."


def _premise(rule: Collection[Condition]) -> str:
    return "IF " + "\nAND ".join(each.text for each in rule) if rule else "All rows:"


class NodePanel(QFrame):
    rows_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title, self.rule = label(look="headline"), label(wrap=True)
        self.verdict, self._also = label(look="heading", wrap=True), label(look="muted", wrap=True)
        self.figures, self.rivals = Figures(3), Figures(3, wraps=True)
        self._exact_rule = ""
        for each in (self.rule, self.verdict, self._also):
            each.setMinimumWidth(1)  # a long word is cut, and does not widen the panel
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.show_rows = button("Show rows", self.rows_wanted.emit, help="Show this node's rows on the sheet")
        copy = button(
            "Copy rule",
            lambda: QApplication.clipboard().setText(self._exact_rule),
            help="Copy the rule, with its cuts in full",
        )
        rule = column(self.title, self.rule, self.verdict, self._also, spacing=3)
        details = scrolling(
            column(rule, self.figures, self.rivals, STRETCH, margins=(12, 8, 12, 0), spacing=14),
            "The selected node",
        )
        details.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        styled(self, "surface").setLayout(column(details, row(self.show_rows, copy, margins=(12, 0, 12, 8))))

    def show_node(self, facts: NodeFacts, tree: Tree, readable: Tree, node: int) -> None:
        """`readable` is the tree with short cuts."""
        model, target = facts.analysis.model, facts.analysis.model.target
        self.title.setText(f"{'Leaf' if tree.left[node] == LEAF else 'Node'} {node + 1}")
        rule = rule_of(tree, model.schema, node).values()
        verdict = f"{'THEN ' if rule else ''}{facts.verdict(node)}"
        self._exact_rule = f"{_premise(rule)}\n{verdict}"
        self.rule.setText(_premise(rule_of(readable, model.schema, node).values()))
        self.verdict.setText(verdict)
        cases = unstated_cases(rule)
        notes = [f"Also takes {cases}."] * bool(cases) + [_SMOOTHED] * (bool(rule) and facts.is_smoothed)
        self._also.setText(" ".join(notes))
        self._also.setVisible(bool(notes))

        nodes, parts = np.array([node]), facts.tallies
        lines = [
            ["", *(part.title for part in parts)],
            ["Rows", *(figure(each.rows[node]) for each in parts.values())],
        ]
        if len(target.classes) > 2:
            for code in np.argsort(-parts[Part.TRAINING].class_weights[node, :-1], kind="stable")[:8]:
                shares = (ratio(each.class_weights[node, code], each.weight[node]) for each in parts.values())
                lines.append([target.class_names[code], *map(percent, shares)])
        else:
            words = percent if target.classes else rounded
            lines.append([result_name(target), *(words(facts.results(part, nodes)[0]) for part in parts)])
        self.figures.show_rows(lines)

    def show_rivals(self, rivals: list[Rival]) -> None:
        best = rivals[:_RIVALS_SHOWN]
        lines = [[unbroken(each.condition.brief), percent(max(each.improvement, 0))] for each in best]
        help = [
            f"{each.condition.text}\nImprovement is the share of this node's impurity that the split removes."
            for each in best
        ]
        self.rivals.show_rows([["Best splits here", "Improvement"], *lines] if lines else [], help=help)
