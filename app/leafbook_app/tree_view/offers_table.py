"""The changes that could be made at a node, each with what it would cost."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from leafbook_app.widgets.basics import readable, tip, unbroken
from leafbook_app.widgets.tables import cell_alignment, set_up_table
from leafbook_app.widgets.theme import colours
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import percent
from leafbook_engine.reports.steering_words import cost_text, direction, verdict_text
from leafbook_engine.trees.steering import Trial

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_WIDEST = ("", "100.0%", "Leaves", "<0.1% better")
_VERDICT_COLUMN = 3


class Offers(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.trials: Sequence[Trial] = ()

    def show_trials(self, trials: Sequence[Trial]) -> None:
        self.beginResetModel()
        self.trials = trials
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.trials)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_WIDEST)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        measure = self.trials[0].change.measure if self.trials else "Cost"
        title, help = (
            ("Change", ""),
            ("Gain", "The share of this node's training impurity that the split removes"),
            ("Leaves", "Of the whole tree, after the change"),
            (measure.split()[0], f"{measure} of the whole tree, against now"),
        )[section]
        by_role: dict[int, object] = {
            _Role.DisplayRole: title,
            _Role.ToolTipRole: help,
            _Role.TextAlignmentRole: cell_alignment(section > 0),
        }
        return by_role.get(role)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        trial, place = self.trials[index.row()], index.column()
        if role == _Role.DisplayRole:
            gain = "" if trial.improvement is None else percent(trial.improvement)
            leaves = figure(trial.change.leaves_after)
            title = trial.condition.brief if trial.condition else trial.title
            return (unbroken(readable(title)), gain, leaves, verdict_text(trial.change))[place]
        if role == _Role.ToolTipRole:
            return tip(
                f"{trial.condition.text if trial.condition else trial.title}\n{cost_text(trial.change)}"
            )
        if role == _Role.ForegroundRole and place == _VERDICT_COLUMN:
            theme = colours()
            return QColor({-1: theme.accent, 0: theme.muted, 1: theme.error}[direction(trial.change)])
        return cell_alignment(place > 0) if role == _Role.TextAlignmentRole else None


class OffersTable(QTableView):
    """A row grows until its change can be read in full."""

    def __init__(self, offers: Offers) -> None:
        super().__init__()
        self.setModel(offers)
        set_up_table(self, "Changes")
        self.setWordWrap(True)
        self.setShowGrid(False)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that widths hold still
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        for place, widest in enumerate(_WIDEST):
            header.resizeSection(place, self.fontMetrics().horizontalAdvance(widest) + 14)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        offers.modelReset.connect(self._fit_rows)

    def _fit_rows(self) -> None:
        offers, room = self.model(), self.columnWidth(0) - 16
        for place in range(offers.rowCount()):
            if self.fontMetrics().horizontalAdvance(offers.index(place, 0).data()) > room:
                self.setRowHeight(place, self.sizeHintForRow(place) + 4)
