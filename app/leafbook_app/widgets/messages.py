"""Message boxes. None runs an event loop of its own, so jobs never finish in the middle of a caller."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from leafbook_app.faults.log import record
from leafbook_app.faults.teller import Teller
from leafbook_app.widgets.family import of_main_window
from leafbook_app.widgets.numbers import shown
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import PLAIN


def explain(error: BaseException) -> str:
    """In a sentence. Whatever is not the user's own mistake is logged too."""
    if isinstance(error, InputError):
        return shown(str(error)) if error.style == PLAIN else str(error)
    record(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that; close other programs, or use fewer rows or columns."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    return "Leafbook could not finish that because of a fault of its own. Your work is unchanged."


def show_error(parent: QWidget, error: BaseException) -> None:
    is_explained = isinstance(error, InputError | MemoryError) or (
        isinstance(error, OSError) and error.strerror
    )
    if not is_explained and (teller := of_main_window(parent, Teller)) is not None:
        teller.tell(error)
        return
    text = explain(error)
    if not any(each.isVisible() and each.text() == text for each in _boxes_around(parent)):
        _box(parent, QMessageBox.Icon.Warning, text).open()


def _boxes_around(parent: QWidget) -> list[QMessageBox]:
    return [parent] if isinstance(parent, QMessageBox) else parent.findChildren(QMessageBox)


def offer(
    parent: QWidget, text: str, choices: Mapping[str, Callable[[], object]], decline: str = "Cancel"
) -> None:
    box = _box(parent, QMessageBox.Icon.NoIcon, text)
    for title, action in choices.items():
        choice = box.addButton(title, QMessageBox.ButtonRole.AcceptRole)
        choice.clicked.connect(lambda *_, action=action: action())
    box.setEscapeButton(box.addButton(decline, QMessageBox.ButtonRole.RejectRole))
    box.open()


def _box(parent: QWidget, picture: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(picture, "Leafbook", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box
