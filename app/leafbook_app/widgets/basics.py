"""Labels, buttons and layouts. Users' text is never taken for HTML or a mnemonic."""

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from leafbook_app.widgets.theme import icon
from leafbook_engine.core.wording import visible_text

Margins = int | tuple[int, int, int, int]

STRETCH = None  # in a layout, empty space that grows
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def tip(text: str) -> str:
    """For setToolTip, which guesses whether its text is HTML."""
    return f"<qt>{html.escape(visible_text(text)).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For buttons, menus and tabs, where & marks a mnemonic."""
    return visible_text(text).replace("&", "&&")


def styled[Widget: QWidget](widget: Widget, look: str) -> Widget:
    """The looks are in leafbook.qss."""
    if (widget.property("look") or "") != look:
        widget.setProperty("look", look)
        if widget.isVisible():
            widget.style().polish(widget)
    return widget


class _Label(QLabel):
    def setText(self, text: str) -> None:
        super().setText(visible_text(text))


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    made = _Label(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    return styled(made, look)


def buddy(text: str, field: QWidget, look: str = "") -> QLabel:
    """A field's label. Its & gives the key that moves to the field."""
    made = label(text, look)
    made.setBuddy(field)
    return made


class ElidedLabel(_Label):
    """One line that gives way when space is short, and then shows in full as a tooltip."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        styled(self, look).setText(text)
        self.elision = Qt.TextElideMode.ElideRight
        self.help = ""  # the tooltip while the text fits

    def minimumSizeHint(self) -> QSize:
        return QSize(min(40, self.sizeHint().width()), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), self.elision, self.width() + 1)
        self.setToolTip(self.help if shown == self.text() else tip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def button(text: str, action: Callable[[], object], look: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: action())
    if look == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    return styled(made, look)


def icon_button(icon_name: str, title: str, action: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name))
    made.setIconSize(QSize(18, 18))
    made.setToolTip(title)
    made.setAccessibleName(title)
    made.clicked.connect(lambda: action())
    return made


def combo(name: str) -> QComboBox:
    made = QComboBox(maxVisibleItems=22, minimumContentsLength=12)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setAccessibleName(name)
    return made


def set_choices(box: QComboBox, choices: Mapping[Any, str], chosen: object) -> None:
    """Connect to `activated`, which only the user's own choice emits."""
    choices = {value: visible_text(text) for value, text in choices.items()}
    if [(box.itemData(place), box.itemText(place)) for place in range(box.count())] != list(choices.items()):
        box.clear()
        for value, text in choices.items():
            box.addItem(text, value)
    box.setCurrentIndex(list(choices).index(chosen) if chosen in choices else -1)


def row(*items: Item, margins: Margins = 0, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margins, spacing)


def column(*items: Item, margins: Margins = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margins, spacing)


def _filled[Box: QBoxLayout](box: Box, items: tuple[Item, ...], margins: Margins, spacing: int) -> Box:
    """An item may be paired with its stretch factor."""
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    box.setSpacing(spacing)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if content is None:
            box.addStretch(1)
        elif isinstance(content, QLayout):
            box.addLayout(content, stretch)
        else:
            box.addWidget(content, stretch)
    return box


def frame(layout: QLayout, look: str = "") -> QFrame:
    made = QFrame()
    made.setLayout(layout)
    return styled(made, look)


def card(title: str, *items: Item) -> QFrame:
    return frame(column(label(title, "heading"), *items, margins=14), "card")


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(layout, "clear"))
    return area


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
