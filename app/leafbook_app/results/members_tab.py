"""The Trees tab of an ensemble."""

from typing import cast

from leafbook_app.document.operations import Operations
from leafbook_app.results.tab import ResultTab
from leafbook_app.tree_view.member_viewer import MemberViewer
from leafbook_app.widgets.basics import column
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.data.partition import Part
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.project.records import Fitted


class MembersTab(ResultTab):
    title = "Trees"
    help = "The model's trees, one at a time"

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        self.viewer: MemberViewer | None = None  # made once the rows have been dropped through a tree
        self._layout = column()
        self.setLayout(self._layout)

    @staticmethod
    def applies_to(fitted: Fitted) -> bool:
        return isinstance(fitted.analysis.model, EnsembleModel)

    def refresh(self) -> None:
        analysis, place = self.fitted.analysis, self.viewer.stepper.value() - 1 if self.viewer else 0
        model = cast(EnsembleModel, analysis.model)

        def show(facts: NodeFacts) -> None:
            if self.viewer is None:
                self.viewer = MemberViewer(self.jobs, model, facts, self.part)
                self.viewer.stepper.valueChanged.connect(lambda: self.refresh())
                self.viewer.node_rows_wanted.connect(self.show_rows_of_node)
                self._layout.addWidget(self.viewer)
            self.viewer.show_member(facts, self.part)

        self.jobs.start(
            lambda progress: NodeFacts.of_member(analysis, model, place),
            show,
            owner=self,
            title="Opening the tree",
            key="member",
        )
