"""An ensemble's trees, one at a time, over its error-by-trees chart."""

from PySide6.QtWidgets import QSpinBox

from leafbook_app.charts.view import ChartView
from leafbook_app.jobs.runner import Jobs
from leafbook_app.tree_view.browser import TreeBrowser
from leafbook_app.tree_view.faces import Faces
from leafbook_app.widgets.basics import buddy, column, explained, label, row
from leafbook_app.widgets.numbers import shown
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import counted
from leafbook_engine.data.partition import Part
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.reports.model_charts import ensemble_chart


class MemberViewer(TreeBrowser):
    def __init__(self, jobs: Jobs, model: EnsembleModel, first: NodeFacts, part: Part) -> None:
        super().__init__(jobs, first.full, Faces(first, part))
        count = len(model.members.trees)
        self.stepper = QSpinBox(minimum=1, maximum=count, suffix=f" of {figure(count)}")
        explained(self.stepper, "Which of the model's trees to show").setKeyboardTracking(False)
        self.history = ChartView()
        self.history.show_chart(ensemble_chart(model))
        overview = column(
            label(model.description, "heading"), label(shown(model.ending), "muted", wrap=True), spacing=2
        )
        self.arrange(row(buddy("&Tree", self.stepper), self.stepper), self.history, overview)

    def show_member(self, facts: NodeFacts, part: Part) -> None:
        if facts.full is not self.canvas.tree:
            self.canvas.start_afresh()
        self.show_tree(facts.full, Faces(facts, part), counted(len(facts.full.leaves), "leaf", "leaves"))
