"""Which rows are in view: those of a notice, node or rule, narrowed by a filter on any column."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtWidgets import QWidget

from leafbook_app.grid.filter_dialog import FilterDialog
from leafbook_app.grid.view import GridView
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.basics import ElidedLabel, button, row
from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.data.profile import Profile
from leafbook_engine.data.queries import Among, Condition, equal_to, filtered


class Filtering(QWidget):
    """Says what is in view, and offers to show all."""

    def __init__(self, view: GridView, jobs: Jobs) -> None:
        super().__init__()
        self._view, self._jobs = view, jobs
        self._subset: Ints | None = None
        self._why = ""
        self._conditions: dict[int, Condition] = {}  # by column in view
        self.text, self.show_all = ElidedLabel(look="heading"), button("Show all rows", self.clear, "link")
        self.setLayout(row(self.text, self.show_all))
        self.hide()

    def forget(self) -> None:
        """The grid has a new frame, with all of its rows in view."""
        self._jobs.cancel_all(self)
        self._subset, self._why, self._conditions = None, "", {}
        self._describe()

    def clear(self) -> None:
        self.show_subset(None, "")

    def show_subset(self, rows: Ints | None, why: str) -> None:
        self._jobs.cancel_all(self)
        self._subset, self._why, self._conditions = rows, why, {}
        self._show(np.arange(self._total) if rows is None else rows)

    def ask(self, profiles: Mapping[str, Profile]) -> None:
        """For the current column's filter."""
        place = max(0, self._view.header.current)
        column = self._view.grid.columns[place]
        FilterDialog(
            self._view,
            self._jobs,
            column.series,
            profiles.get(column.name),
            self._conditions.get(place),
            lambda condition: self._set(place, condition),
        ).open()

    def keep_current_value(self) -> None:
        grid, index = self._view.grid, self._view.currentIndex()
        if index.isValid():
            column = grid.columns[index.column()]
            self._set(index.column(), equal_to(column.series, column.in_full(grid.order.item(index.row()))))

    @property
    def _total(self) -> int:
        return len(self._view.grid.columns[0].values)

    def _set(self, place: int, condition: Condition | None) -> None:
        columns = self._view.grid.columns
        # A change of type may have left a filter that no longer suits its column.
        self._conditions = {
            key: each
            for key, each in (self._conditions | {place: condition}).items()
            if each is not None and isinstance(each, Among) == (columns[key].levels is not None)
        }
        rows = np.arange(self._total) if self._subset is None else self._subset
        conditions = [(columns[key].series, each) for key, each in self._conditions.items()]
        self._jobs.start(
            lambda _: filtered(rows, conditions), self._show, owner=self, title="Filtering", key="filter"
        )

    def _show(self, rows: Ints) -> None:
        order = self._view.header.sorted
        self._view.filter(rows)
        if order is not None:
            self._view.sort(*order)
        self._describe()

    def _describe(self) -> None:
        grid = self._view.grid
        names = listed([grid.columns[place].name for place in self._conditions], 3)
        why = ", ".join(filter(None, [self._why, names and f"{'f' if self._why else 'F'}iltered by {names}"]))
        self.text.setText(why and f"{why}: {figure(len(grid.order))} of {counted(self._total, 'row')}")
        self.setVisible(bool(why))
        self._view.header.filtered = set(self._conditions)
        self._view.header.viewport().update()
