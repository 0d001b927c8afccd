"""The Tree tab."""

from leafbook_app.document.operations import Operations
from leafbook_app.results.tab import ResultTab
from leafbook_app.tree_view.viewer import TreeViewer
from leafbook_app.widgets.basics import column
from leafbook_engine.data.partition import Part
from leafbook_engine.project.records import Fitted


class TreeTab(ResultTab):
    title = "Tree"
    help = "Explore, prune and steer the tree"

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        self.viewer = TreeViewer(self.jobs, *fitted.single_tree(), part)
        self.viewer.tree_chosen.connect(lambda model: operations.use_tree(self.fitted, model))
        self.viewer.can_undo = lambda: operations.document.undo_title == f"Steer {self.fitted.name}"
        self.viewer.undo_wanted.connect(self._undo_steering)
        self.viewer.node_rows_wanted.connect(self.show_rows_of_node)
        self.setLayout(column(self.viewer))
        self.setFocusProxy(self.viewer)

    @staticmethod
    def applies_to(fitted: Fitted) -> bool:
        return fitted.nodes is not None

    def _undo_steering(self) -> None:
        if self.viewer.can_undo():
            self.operations.document.undo()

    def refresh(self) -> None:
        self.viewer.show_model(*self.fitted.single_tree(), self.part)
