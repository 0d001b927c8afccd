"""The list beside the chart: predictors by importance, or pairs by how much they interact."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from leafbook_app.effects.painted import write
from leafbook_app.widgets.basics import column, label, styled, tip
from leafbook_app.widgets.segments import Segments
from leafbook_app.widgets.theme import colours
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import percent, rounded
from leafbook_engine.effects.interactions import Interaction

_LINE = 17
_LISTS: dict[Hashable, tuple[str, str]] = {
    False: ("Predictors", "One predictor at a time, the most important first"),
    True: ("Pairs", "Pairs whose effects depend on each other"),
}


@dataclass(frozen=True)
class _Entry:
    names: tuple[str, ...]
    size: float
    figure: str
    help: str


class _Painter(QStyledItemDelegate):
    entries: Sequence[_Entry] = ()

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(60, 15 + _LINE * len(self.entries[index.row()].names))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        theme, entry, room = colours(), self.entries[index.row()], QRectF(option.rect).adjusted(8, 4, -8, -5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(QColor(theme.accent) if has_focus else Qt.PenStyle.NoPen)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.setBrush(
                QColor(theme.selection if option.state & QStyle.StateFlag.State_Selected else theme.raised)
            )
            painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        length = room.width() * entry.size / (self.entries[0].size or 1)
        painter.fillRect(QRectF(room.left(), room.bottom() - 3, length, 3), QColor(theme.accent))
        first = QRectF(room.left(), room.top(), room.width(), _LINE)
        painter.setPen(QColor(theme.muted))
        write(painter, first, entry.figure, Qt.AlignmentFlag.AlignRight)
        painter.setPen(QColor(theme.text))
        for line, name in enumerate(entry.names):
            taken = 0 if line else painter.fontMetrics().horizontalAdvance(entry.figure) + 4
            place = first.adjusted(0, line * _LINE, -taken, line * _LINE)
            write(painter, place, "× " * line + name, Qt.AlignmentFlag.AlignLeft)
        painter.restore()


class Rail(QFrame):
    chosen = Signal(object)  # one name or two
    pairs_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._predictors: Sequence[_Entry] = ()
        self._pairs: Sequence[_Entry] | None = None
        self.shows_pairs = False
        self.lists, self.note = Segments("List", _LISTS), label(look="muted", wrap=True)
        self.list, self._painter = QListWidget(), _Painter(self)
        self.list.setUniformItemSizes(True)
        self.list.setMouseTracking(True)
        self.list.setItemDelegate(self._painter)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setAccessibleName("Predictors")
        styled(self, "surface").setLayout(
            column(self.lists, self.note, (self.list, 1), margins=(8, 10, 0, 4), spacing=6)
        )
        self.setFixedWidth(184)
        self.list.currentRowChanged.connect(
            lambda place: self.chosen.emit(self._painter.entries[place].names)
        )
        self.lists.chosen.connect(self._switch)

    def show_predictors(self, importance: dict[str, float]) -> None:
        """Most important first."""
        self._predictors = [
            _Entry(
                (name,),
                share,
                "<1%" if 0 < share < 0.005 else percent(share, 0),
                f"{name}\n{percent(share)} of the model's importance",
            )
            for name, share in importance.items()
        ]
        self._pairs, self.shows_pairs = None, False
        self._fill()

    def show_pairs(self, pairs: Sequence[Interaction] | None) -> None:
        """None while they are being worked out."""
        self._pairs = (
            None
            if pairs is None
            else [
                _Entry(
                    each.names,
                    each.size,
                    f"H {figure(each.h, '.2f')}",
                    f"{' × '.join(each.names)}\nTogether they differ from the sum of their own effects "
                    f"by about {rounded(each.size, 3)}. Friedman's H is that size over their whole effect.",
                )
                for each in pairs
            ]
        )
        self._fill()

    def mark(self, names: tuple[str, ...]) -> None:
        wanted = names if self.shows_pairs else names[:1]
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(
                next((at for at, each in enumerate(self._painter.entries) if each.names == wanted), -1)
            )

    def _switch(self, shows_pairs: bool) -> None:
        self.shows_pairs = shows_pairs
        self._fill()
        self.pairs_wanted.emit()

    def _fill(self) -> None:
        self.lists.select(self.shows_pairs)
        with QSignalBlocker(self.list):
            self.list.clear()
            self._painter.entries = (self._pairs or ()) if self.shows_pairs else self._predictors
            for entry in self._painter.entries:
                QListWidgetItem(" × ".join(entry.names), self.list).setToolTip(tip(entry.help))
        note = (
            "Working out the pairs…"
            if self._pairs is None
            else "Strongest interaction first"
            if self._pairs
            else "No two of the top predictors interact."
        )
        self.note.setText(note)
        self.note.setVisible(self.shows_pairs)
