"""A single tree, with the pruning chart that resizes it live and the panel that steers it."""

from collections.abc import Callable, Hashable
from functools import cached_property

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar

from leafbook_app.jobs.runner import Jobs
from leafbook_app.tree_view.browser import TreeBrowser
from leafbook_app.tree_view.faces import Faces
from leafbook_app.tree_view.pruning_view import PruningView
from leafbook_app.tree_view.steering_panel import SteeringPanel
from leafbook_app.widgets.basics import STRETCH, ElidedLabel, button, column, frame, label, row
from leafbook_app.widgets.figures import Figures
from leafbook_app.widgets.segments import Segments
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.core.wording import counted
from leafbook_engine.data.partition import Part
from leafbook_engine.evaluation.metrics import METRICS
from leafbook_engine.trees.model import TreeModel
from leafbook_engine.trees.steering import same_node

_SIZES: dict[Hashable, tuple[str, str]] = {
    "none": ("Full", "The whole tree, before any pruning"),
    "min_error": ("Min error", "The size with the lowest error on rows that it did not learn from"),
    "best": ("Best pruned", "The smallest tree within one standard error of that lowest error"),
}
_LIVE_METRICS = ("rmse", "r2", "average_cost", "accuracy", "auc", "log_loss")


class TreeViewer(TreeBrowser):
    tree_chosen = Signal(object)  # a TreeModel to put in use
    undo_wanted = Signal()

    def __init__(self, jobs: Jobs, facts: NodeFacts, model: TreeModel, part: Part) -> None:
        faces = Faces(facts, part)
        super().__init__(jobs, model.tree, faces)
        self._faces, self._in_use = faces, model
        self._rivals_of: tuple[object, int] | None = None
        self.shown = model
        self.pruning = PruningView(model)
        self.sizes = Segments("Size of tree", _SIZES)
        self.size_title, self.metrics = ElidedLabel(look="heading"), Figures(2)
        self.use = button(
            "Use this tree",
            lambda: self.tree_chosen.emit(self._in_use.at(self.shown.step)),
            "primary",
            "Make this size the one that the other tabs, scores and exports use",
        )
        self.can_undo: Callable[[], bool] = lambda: False
        self.modes, self._details = QTabBar(expanding=False), QStackedWidget()
        self.modes.setAccessibleName("Side panel")
        self.modes.setTabToolTip(self.modes.addTab("Node"), "The selected node's rule and figures")
        self.modes.setTabToolTip(self.modes.addTab("Steer by hand"), "Prune, grow or split the selected node")
        back = button("Back to the tree in use", lambda: self._preview(self._in_use.step), "link")
        advice = label("This size is only being tried. To steer it, first press Use this tree.", wrap=True)
        self._only_tried = frame(column(advice, row(back, STRETCH), STRETCH, margins=12), "surface")
        for each in (self.panel, self._only_tried):
            self._details.addWidget(each)
        overview = column(row((self.size_title, 1), self.use), self.metrics, spacing=4)
        self.arrange(self.sizes, self.pruning, overview, frame(column(self.modes, self._details, spacing=0)))
        self._name_sizes()
        self.modes.currentChanged.connect(self._change_mode)
        self.sizes.chosen.connect(lambda key: self._preview(self.shown.path.named_steps[key], key))
        self.pruning.step_chosen.connect(self._preview)
        self.node_shown.connect(self._follow_node)

    @cached_property
    def steering(self) -> SteeringPanel:
        """Built when first wanted, so that the tab opens quickly."""
        panel = SteeringPanel(self._jobs)
        panel.steered.connect(self.tree_chosen)
        panel.undo_wanted.connect(self.undo_wanted)
        self._details.addWidget(panel)
        return panel

    def show_model(self, facts: NodeFacts, model: TreeModel, part: Part) -> None:
        """A size that is only being tried stays in view until the one in use changes."""
        step = self.shown.step if model is self._in_use else model.step
        before, self._faces, self._in_use = self._in_use, Faces(facts, part), model
        if model.full is not before.full:  # steered, or that was undone
            self.canvas.start_afresh(same_node(before.full, self.canvas.selected, model.tree))
            self.pruning.show_model(model)
            self._name_sizes()
        if model is not before:
            self.shown = model
        self._preview(step)

    def _name_sizes(self) -> None:
        self.sizes.buttons["none"].setText("Steered" if self._in_use.steering else _SIZES["none"][0])
        for key, each in self.sizes.buttons.items():
            each.setHidden(key not in self._in_use.path.named_steps)

    def _change_mode(self, is_steering: int) -> None:
        self.widen_side(bool(is_steering))
        self._follow_node()

    def _follow_node(self) -> None:
        if not self.modes.currentIndex():
            self._details.setCurrentWidget(self.panel)
            self._find_rivals()
        elif (
            self.shown.step != self._in_use.step
        ):  # a change's cost would be against a tree that is not in use
            self._details.setCurrentWidget(self._only_tried)
        else:
            self._details.setCurrentWidget(self.steering)
            problem = self._faces.facts.analysis.problem
            self.steering.show_node(problem, self._in_use, self.canvas.selected, self.can_undo())

    def show_node(self, node: int) -> None:
        self._preview(self._in_use.step)
        self.canvas.select(node)

    def _preview(self, step: int, size_key: str | None = None) -> None:
        if step != self.shown.step:
            self.shown = self._in_use.at(step)
        model, faces = self.shown, self._faces
        self.sizes.select(size_key or model.size_key)
        self.pruning.show_step(step)
        self.show_tree(model.tree, faces, "Drag the chart below to prune")

        is_in_use = step == self._in_use.step
        self.size_title.setText(counted(int(model.path.leaves[step]), "leaf", "leaves"))
        self.use.setEnabled(not is_in_use)
        self.use.setText("In use" if is_in_use else "Use this tree")
        # Test rows are left out: a size or split chosen by their error would spoil them as a test.
        parts = [part for part in faces.facts.tallies if part is not Part.TEST]
        by_part = {part: faces.facts.metrics(model.tree, part) for part in parts}
        shown = [key for key in _LIVE_METRICS if key in by_part[parts[-1]]][:3]
        lines = [
            [METRICS[key].label, *(METRICS[key].text(each[key]) for each in by_part.values())]
            for key in shown
        ]
        self.metrics.show_rows(
            [["", *(part.title for part in by_part)], *lines],
            stressed=1 + parts.index(faces.part) if faces.part in parts else -1,
            help=[METRICS[key].help for key in shown],
        )

    def _find_rivals(self) -> None:
        facts, model, node = self._faces.facts, self.shown, self.canvas.selected
        if self._rivals_of != (model.full, node):
            self._rivals_of = model.full, node
            self.panel.show_rivals([])
            self._jobs.start(
                lambda progress: facts.rivals(model, node, progress),
                self.panel.show_rivals,
                owner=self,
                key="rivals",
            )
