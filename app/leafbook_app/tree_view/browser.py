"""Any one tree to explore: its picture, its tools and the selected node. Callers add a chart below."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QSpinBox, QSplitter, QWidget

from leafbook_app.charts.legend import Entry, Legend
from leafbook_app.charts.pictures import picture_actions
from leafbook_app.jobs.runner import Jobs
from leafbook_app.tree_view.canvas import TreeCanvas
from leafbook_app.tree_view.faces import Faces
from leafbook_app.tree_view.node_panel import NodePanel
from leafbook_app.widgets.basics import (
    STRETCH,
    buddy,
    column,
    explained,
    frame,
    icon_button,
    label,
    row,
    styled,
)
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.reports.short_cuts import with_short_cuts
from leafbook_engine.trees.tree import Tree

_PANEL_WIDTH = 290
_WIDE_PANEL_WIDTH = 390
_COLOURS_IN_KEY = 6


class TreeBrowser(QWidget):
    node_shown = Signal()
    node_rows_wanted = Signal(object, int)  # the NodeFacts and the node

    def __init__(self, jobs: Jobs, tree: Tree, faces: Faces) -> None:
        super().__init__()
        self._jobs = jobs
        self._shortened: Tree | None = None  # the full tree whose short cuts were last asked for
        self.canvas, self.panel = TreeCanvas(tree, faces), NodePanel()
        self.levels = QSpinBox(minimum=1, maximum=999)
        self.search = QLineEdit(placeholderText="Find a predictor or node", clearButtonEnabled=True)
        self._key, self._caption = Legend(), label(look="muted")
        self.levels.valueChanged.connect(self.canvas.show_levels)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._go_to_next_found)
        self.canvas.selected_changed.connect(self._show_node)
        self.canvas.layout_changed.connect(self._show_levels)
        self.panel.rows_wanted.connect(
            lambda: self.node_rows_wanted.emit(self.canvas.faces.facts, self.canvas.selected)
        )
        self.setFocusProxy(self.canvas)

    def arrange(
        self, chooser: QWidget | QLayout, chart: QWidget, overview: QLayout, details: QWidget | None = None
    ) -> None:
        """`chooser` leads the tools, `chart` goes under the picture, and `overview` over the `details`.

        Those are the node's panel, unless given.
        """
        copy, save = picture_actions(self, self.canvas.picture)
        self.levels.setKeyboardTracking(False)
        explained(self.levels, "How many levels of questions to show")
        explained(
            self.search, "Part of a predictor's name, or a node's number. Enter goes to the next.", "Find"
        )
        self.search.setMaximumWidth(200)
        tools = row(
            icon_button("fit-to-screen-outline", "Fit to window", self.canvas.fit),
            icon_button("magnify-minus-outline", "Zoom out (−)", lambda: self.canvas.zoom(0.8)),
            icon_button("magnify-plus-outline", "Zoom in (+, or Ctrl+wheel)", lambda: self.canvas.zoom(1.25)),
            icon_button(copy.icon, "Copy picture", copy.run),
            icon_button(save.icon, "Save picture as PNG, SVG or PDF", save.run),
            spacing=0,
        )
        levels = row(buddy("&Levels", self.levels), self.levels, margins=(8, 0, 0, 0))
        bar = row(chooser, levels, (self.search, 3), STRETCH, tools, margins=(10, 5, 6, 0))
        key = row((self._key, 1), self._caption, margins=(12, 0, 10, 3))
        left = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        left.addWidget(frame(column(bar, (self.canvas, 1), key, spacing=0), "surface"))
        left.addWidget(frame(column(chart, margins=(10, 6, 4, 0)), "surface"))
        left.setStretchFactor(0, 1)
        left.setCollapsible(0, False)
        left.setSizes([1000, 165])
        top = frame(column(overview, margins=(12, 8, 12, 8)), "bar")
        self._side = frame(column(top, (details or self.panel, 1), spacing=0), "panel")
        self.widen_side(False)
        self.setLayout(row((left, 1), self._side, spacing=0))

    def widen_side(self, is_wide: bool) -> None:
        usual = _PANEL_WIDTH + 40 * (len(self.canvas.faces.facts.tallies) > 2)
        self._side.setFixedWidth(_WIDE_PANEL_WIDTH if is_wide else usual)

    def show_tree(self, tree: Tree, faces: Faces, hint: str) -> None:
        self._shorten_cuts(faces.facts)
        self.canvas.show_tree(tree, faces)
        self._key.show_entries([Entry(name, colour, "dot") for name, colour in faces.key[:_COLOURS_IN_KEY]])
        self._caption.setText(f"Nodes show {faces.part.title.lower()} rows  ·  {hint}")
        self._show_node()
        self._find()

    def _shorten_cuts(self, facts: NodeFacts) -> None:
        def show(tree: Tree) -> None:
            self.canvas.readable = tree
            self._show_node()

        if facts.full is not self._shortened:
            self._shortened = self.canvas.readable = facts.full
            self._jobs.start(
                partial(with_short_cuts, facts.full, facts.analysis), show, owner=self, key="cuts"
            )

    def _show_node(self) -> None:
        canvas = self.canvas
        self.panel.show_node(canvas.faces.facts, canvas.tree, canvas.readable, canvas.selected)
        self.node_shown.emit()

    def _show_levels(self) -> None:
        self.levels.blockSignals(True)
        self.levels.setValue(self.canvas.tree_layout.levels)
        self.levels.blockSignals(False)

    def _find(self) -> None:
        """A number finds that node; other text, the splits on predictors whose names hold it."""
        text, tree = self.search.text().strip().casefold(), self.canvas.tree
        found = tree.splits[:0]
        if text.isdecimal():
            found = tree.nodes[tree.nodes == int(text[:15]) - 1]
        if text and not len(found):
            schema = self.canvas.faces.facts.analysis.model.schema
            is_named = np.array([text in each.name.casefold() for each in schema])
            found = tree.splits[is_named[tree.predictor[tree.splits]]]
        self.canvas.found = set(found.tolist())
        self.canvas.update()
        styled(self.search, "error" if text and not len(found) else "")

    def _go_to_next_found(self) -> None:
        if found := sorted(self.canvas.found):
            self.canvas.select(next((node for node in found if node > self.canvas.selected), found[0]))
