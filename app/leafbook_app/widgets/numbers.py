"""Numbers as the window shows them, and as they are typed."""

import math
import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from leafbook_engine.core.number_style import figure, number_style, restyled, unstyled

LARGEST_AMOUNT = 1e12
_PART_OF_NUMBER = re.compile(r"[-+−\d.,'’\seE]*")

_own_words: Callable[[], Iterable[str]] = tuple


def spare(own_words: Callable[[], Iterable[str]]) -> None:
    """Says where `shown` finds the names and levels of the open project."""
    global _own_words
    _own_words = own_words


def shown(sentence: str) -> str:
    """A sentence that a job worded or a project kept, and so is plain, in the user's number style.

    A figure that is spelt like one of the user's levels is left alone. So whatever can be worded on this
    thread or `in_style` should be, and a bare figure goes through `local`.
    """
    return restyled(sentence, _own_words())


def typed_number(text: str) -> float | None:
    """As the grid would read it, but with no unit. None if it is not a number."""
    from leafbook_engine.data.spelling import read_numbers  # the first window shows without NumPy

    if not _PART_OF_NUMBER.fullmatch(text):
        return None
    number = float(read_numbers([unstyled(text).strip().lower()]).values(other_way=False)[0])
    return None if math.isnan(number) else number


class DecimalBox(QDoubleSpinBox):
    """What is typed stays as it is until it is finished, since 1.5 may yet become 1.500."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        if not _PART_OF_NUMBER.fullmatch(self._bare(text)):
            return QValidator.State.Invalid, text, position
        number = typed_number(self._bare(text))
        is_allowed = number is not None and self.minimum() <= number <= self.maximum()
        return QValidator.State.Acceptable if is_allowed else QValidator.State.Intermediate, text, position

    def fixup(self, text: str) -> str:
        """Qt's own drops every thousands mark, wherever it is."""
        return text

    def valueFromText(self, text: str) -> float:
        number = typed_number(self._bare(text))
        return self.value() if number is None else round(number, self.decimals())

    def textFromValue(self, value: float) -> str:
        return figure(value, f"z.{self.decimals()}f")

    def _bare(self, text: str) -> str:
        return text.removesuffix(self.suffix()).strip().removesuffix(number_style().decimal)


class DecimalCells(QStyledItemDelegate):
    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        return DecimalBox(parent, minimum=-LARGEST_AMOUNT, maximum=LARGEST_AMOUNT)
