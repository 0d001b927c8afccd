"""The empty window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QWidget

from leafbook_app.shell.recent import recent_files
from leafbook_app.widgets.basics import STRETCH, ElidedLabel, button, column, frame, label, row, tip
from leafbook_app.widgets.theme import icon
from leafbook_resources import SAMPLES

_WIDTH = 800
_RECENT_SHOWN = 3


class Welcome(QWidget):
    def __init__(
        self,
        ask_for_file: Callable[[], None],
        open_file: Callable[[Path], None],
        paste: Callable[[], None],
        tutorial: Callable[[], None],
    ) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(56))
        name = column(
            label("Leafbook", "title"),
            label("Decision trees for people who live in Excel", "muted"),
            spacing=0,
        )
        self.open_button = button("Open a workbook…", ask_for_file, "primary")
        self.open_button.setMinimumSize(190, 36)
        self.open_button.setToolTip("An Excel workbook, a CSV file or a Leafbook project (Ctrl+O)")
        self.paste_button = button("Paste from Excel", paste)
        self.paste_button.setMinimumSize(190, 36)
        self.paste_button.setToolTip("Copy a table with its header, and press Ctrl+V")
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(paste)
        hint = label("or drop an Excel or CSV file here. Leafbook never changes your file.", "muted")
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        drop = frame(
            column(row(STRETCH, self.open_button, self.paste_button, STRETCH), hint, margins=36, spacing=12),
            "drop",
        )

        self.samples = [
            _tile("table-large", each.title, each.description, partial(open_file, each.path))
            for each in SAMPLES
        ]
        self.tutorial = _tile(
            "school-outline", "Five-minute tutorial", "From a sample to a tree and a report", tutorial
        )
        recent: list[QWidget] = [
            _tile("history", each.name, str(each.parent), partial(open_file, each))
            for each in recent_files()[:_RECENT_SHOWN]
        ]
        lists = [
            column(label("Learn on made-up data", "heading"), self.tutorial, *self.samples, STRETCH),
            column(
                label("Recent files", "heading"),
                *(recent or [label("The files that you open will be listed here.", "muted")]),
                STRETCH,
            ),
        ]
        body = frame(
            column(
                row(logo, name, STRETCH, spacing=14),
                drop,
                row(*((each, 1) for each in lists), spacing=20),
                spacing=22,
            )
        )
        body.setFixedWidth(_WIDTH)
        self.setLayout(column(STRETCH, row(STRETCH, body, STRETCH), STRETCH, margins=12))


def _tile(icon_name: str, title: str, detail: str, action: Callable[[], None]) -> QPushButton:
    tile = button("", action, "tile")
    picture = QLabel()
    picture.setPixmap(icon(icon_name).pixmap(24))
    words = column(ElidedLabel(title, "heading"), ElidedLabel(detail, "muted"), spacing=0)
    lines = row(picture, (words, 1), margins=(12, 8, 12, 8), spacing=12)
    tile.setLayout(lines)
    tile.setMinimumHeight(lines.sizeHint().height())
    tile.setAccessibleName(title)
    tile.setToolTip(tip(detail))
    tile.setCursor(Qt.CursorShape.PointingHandCursor)
    return tile
