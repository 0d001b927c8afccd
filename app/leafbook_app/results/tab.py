"""What every tab of a model's page has in common."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from leafbook_app.document.operations import Operations
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.data.partition import Part
from leafbook_engine.project.records import Fitted


class ResultTab(QWidget):
    title = ""
    help = ""  # its tooltip
    follows_part = True  # whether the Training / Validation / Test switch bears on it

    rows_wanted = Signal(object, str)  # positions in the table, and what they are
    node_wanted = Signal(int)
    remedy_chosen = Signal(object)  # a Notice

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__()
        self.operations, self.jobs = operations, operations.jobs
        self.fitted, self.part = fitted, part

    @staticmethod
    def applies_to(fitted: Fitted) -> bool:
        return True

    @classmethod
    def title_for(cls, fitted: Fitted) -> str:
        return cls.title

    def show_results(self, fitted: Fitted, part: Part) -> None:
        self.fitted, self.part = fitted, part
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def show_rows_of_node(self, facts: NodeFacts, node: int) -> None:
        self.rows_wanted.emit(facts.rows_under(node), f"Node {node + 1} of {self.fitted.name}")
