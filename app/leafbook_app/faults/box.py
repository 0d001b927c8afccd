"""The dialog for an unexpected error."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from leafbook_app.widgets.theme import icon

_MOST_LISTED = 5


class FaultBox(QMessageBox):
    """One serves for all the errors that come while it is open."""

    def __init__(self, parent: QWidget, save: Callable[[], object] | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Leafbook")
        self.setIconPixmap(icon("lifebuoy").pixmap(44))
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText("Something went wrong inside Leafbook.")
        self.setInformativeText(
            "It is nothing that you did, and you can carry on."
            + " Your work is still here; this is a good moment to save it." * (save is not None)
            + "\n\nThe details say where in the program it happened. They hold none of your data, "
            "and are sent nowhere."
        )
        self._details: list[str] = []
        if save is not None:
            self.addButton("&Save my work", QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: save())
        self._copy = self.addButton("&Copy details", QMessageBox.ButtonRole.ActionRole)
        self._copy.clicked.disconnect()  # or the box would close
        self._copy.clicked.connect(self._copy_details)
        carry_on = self.addButton("Carry &on", QMessageBox.ButtonRole.RejectRole)
        self.setEscapeButton(carry_on)
        self.setDefaultButton(carry_on)  # a key meant for the window must not start a save

    def add(self, details: str) -> None:
        if details not in self._details and len(self._details) < _MOST_LISTED:
            self._details.append(details)
            self.setDetailedText("\n\n".join(self._details))

    def _copy_details(self) -> None:
        QApplication.clipboard().setText(self.detailedText())
        self._copy.setText("&Copied")
