"""Numbers as the window shows them, and as they are typed."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QLocale, QModelIndex, QPersistentModelIndex
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from leafbook_engine.core.number_style import restyled

LARGEST_AMOUNT = 1e12

_own_words: Callable[[], Iterable[str]] = tuple


def spare(own_words: Callable[[], Iterable[str]]) -> None:
    """Says where `shown` finds the names and levels of the open project."""
    global _own_words
    _own_words = own_words


def shown(sentence: str) -> str:
    """A sentence that a job worded or a project kept, and so is plain, in the user's number style."""
    return restyled(sentence, _own_words())


def local_number(text: str, is_whole: bool) -> float | None:
    """None unless it is written in the user's way. Only a whole number may have thousands marks.

    Qt would skip one anywhere, and so read 0.001 as 1 in Germany.
    """
    locale = QLocale()
    if not is_whole or text.strip().startswith("0"):
        locale.setNumberOptions(QLocale.NumberOption.RejectGroupSeparator)
    number, is_read = locale.toDouble(text)
    return number if is_read else None


class DecimalBox(QDoubleSpinBox):
    """A point, or a comma after 0, turns into the user's own decimal mark as it is typed."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        mark = self.locale().decimalPoint()
        if mark != "." or text.lstrip("-").startswith("0,"):
            text = text.replace(".", mark).replace(",", mark)
        return super().validate(text, position)


class DecimalCells(QStyledItemDelegate):
    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        return DecimalBox(parent, minimum=-LARGEST_AMOUNT, maximum=LARGEST_AMOUNT)
