"""Labels, buttons and layouts. Users' text is never taken for HTML or a mnemonic."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Any, cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from leafbook_app.widgets.theme import icon
from leafbook_engine.core.wording import visible_text

Margins = int | tuple[int, int, int, int]

_WIDEST_LIST = 560

STRETCH = None  # in a layout, empty space that grows
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"  # Hebrew, Arabic and their neighbours
_RIGHT_TO_LEFT_NAME = re.compile(
    rf"{_RIGHT_TO_LEFT}(?:[ \d_/.-]*{_RIGHT_TO_LEFT}| ?\({_RIGHT_TO_LEFT}[^()]*\))*"
)
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def readable(text: str) -> str:
    """For the screen alone. Left unfenced, an Arabic name would turn "x < 5 AND y" round with it."""
    text = visible_text(text)
    return text if text.isascii() else _RIGHT_TO_LEFT_NAME.sub("\u200e\u2067\\g<0>\u2069\u200e", text)


def unbroken(rule: str) -> str:
    """A line is not to break beside a rule's < or ≥."""
    return re.sub(" ([<≤≥]) ", "\xa0\\1\xa0", rule)


def tip(text: str) -> str:
    """For setToolTip, which guesses whether its text is HTML."""
    return f"<qt>{html.escape(readable(text)).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For buttons, menus and tabs, where & marks a mnemonic."""
    return visible_text(text).replace("&", "&&")


def explained[Widget: QWidget](widget: Widget, help: str, name: str = "") -> Widget:
    """`help` is its tooltip. A screen reader says both; a button needs no `name` beyond its text."""
    widget.setToolTip(tip(help))
    widget.setAccessibleDescription(help)
    if name:
        widget.setAccessibleName(name)
    return widget


def styled[Widget: QWidget](widget: Widget, look: str) -> Widget:
    """The looks are in leafbook.qss."""
    if (widget.property("look") or "") != look:
        widget.setProperty("look", look)
        if widget.isVisible():
            widget.style().polish(widget)
    return widget


class _Label(QLabel):
    def setText(self, text: str) -> None:
        super().setText(readable(text))


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    made = _Label(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    return styled(made, look)


def buddy(text: str, field: QWidget, look: str = "") -> QLabel:
    """A field's label. Its & gives the key that moves to the field."""
    made = label(text, look)
    made.setBuddy(field)
    made.setToolTip(field.toolTip())
    return made


class ElidedLabel(_Label):
    """One line that gives way when space is short, and then shows in full as a tooltip."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        styled(self, look).setText(text)
        self.elision = Qt.TextElideMode.ElideRight
        self._help = ""

    def setText(self, text: str) -> None:
        super().setText(text)
        self._in_full = tip(text)

    def setToolTip(self, text: str) -> None:
        """For while the text fits."""
        self._help = text
        super().setToolTip(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(40, self.sizeHint().width()), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), self.elision, self.width() + 1)
        super().setToolTip(self._help if shown == self.text() else self._in_full)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, and not a dialog's default one."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, action: Callable[[], object], look: str = "", help: str = "") -> QPushButton:
    made = explained(_Button(text, autoDefault=False), help)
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


class ComboBox(QComboBox):
    """A long choice ends in an ellipsis, and the list is wide enough to show it."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option, style = QStyleOptionComboBox(), self.style()
        self.initStyleOption(option)
        control = QStyle.ComplexControl.CC_ComboBox
        room = style.subControlRect(control, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        text = self.currentText() if self.currentIndex() >= 0 else self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(readable(text), Qt.TextElideMode.ElideRight, room)
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(control, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        choices = cast(QListView, self.view())
        choices.setSpacing(2)
        choices.setMinimumWidth(min(choices.sizeHintForColumn(0) + 30, _WIDEST_LIST))
        super().showPopup()


def combo(name: str, help: str = "") -> QComboBox:
    made = ComboBox(maxVisibleItems=22, minimumContentsLength=12)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return explained(made, help, name)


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


class Banner(QFrame):
    """A line of caution, which is there only while it has something to say."""

    def __init__(self) -> None:
        super().__init__()
        self._words = label(wrap=True)
        styled(self, "notice").setLayout(row(self._words, margins=(12, 5, 12, 5)))
        self.hide()

    def text(self) -> str:
        return self._words.text()

    def say(self, text: str) -> None:
        self._words.setText(text)
        self.setVisible(bool(text))


def scrolling(layout: QLayout, name: str = "") -> QScrollArea:
    """Name one that holds nothing for Tab to stop at. It is then a stop itself, and keys scroll it."""
    area = styled(QScrollArea(widgetResizable=True), "stop" if name else "")
    area.setAccessibleName(name)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus if name else Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(layout, "clear"))
    return area


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
