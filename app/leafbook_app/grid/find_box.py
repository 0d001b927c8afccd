"""Finds cells among the rows in view, as the text is typed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from leafbook_app.grid.view import GridView
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.basics import label
from leafbook_app.widgets.theme import icon
from leafbook_engine.core.number_style import figure, in_style
from leafbook_engine.data.queries import Hits, find

_WIDTH = 170


class FindBox(QLineEdit):
    def __init__(self, view: GridView, jobs: Jobs) -> None:
        super().__init__(placeholderText="Find", clearButtonEnabled=True)
        self.setAccessibleName("Find")
        self._view, self._jobs = view, jobs
        self._hits: Hits | None = None
        self.tally = label(look="muted")
        self.setFixedWidth(_WIDTH)
        self.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.setToolTip("Words match in part, numbers and dates by value. Enter finds the next (Ctrl+F)")
        self.textChanged.connect(self._search_afresh)
        view.grid.modelReset.connect(self.forget)

    def start(self) -> None:
        self.setFocus()
        self.selectAll()

    def forget(self) -> None:
        """The cells or their order have changed."""
        self._jobs.cancel_all(self)
        self._hits = None
        self.tally.clear()

    def go(self, step: int) -> None:
        view, text = self._view, self.text().strip()
        if not text:
            return
        if self._hits is None:
            columns, rows = [column.series for column in view.grid.columns], view.grid.order

            def found(hits: Hits) -> None:
                self._hits = hits
                self.go(step)

            self._jobs.start(
                in_style(lambda progress: find(columns, rows, text, progress)),
                found,
                owner=self,
                title="Finding",
                key="find",
            )
        elif len(self._hits.cells):
            here = view.currentIndex()
            number, row, column = self._hits.nearest(here.row(), here.column(), step)
            view.go_to(row, column)
            self.tally.setText(f"{figure(number + 1)} of {figure(len(self._hits.cells))}")
        else:
            self.tally.setText("Not found")

    def _search_afresh(self) -> None:
        self.forget()
        self.go(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.go(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self._view.setFocus()
        else:
            super().keyPressEvent(event)
