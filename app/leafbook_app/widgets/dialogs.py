"""What small dialogs have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox

_Buttons = QDialogButtonBox.StandardButton


def set_up_dialog(dialog: QDialog, title: str) -> QDialogButtonBox:
    """Returns its OK and Cancel. It deletes itself once it is closed."""
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(_Buttons.Ok | _Buttons.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons
