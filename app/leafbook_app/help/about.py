"""About Leafbook: its version, what it is built on, and where its log is."""

import re
from importlib.metadata import PackageMetadata, metadata, requires, version
from pathlib import Path
from platform import python_version

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QTreeWidget, QTreeWidgetItem, QWidget

from leafbook_app.faults.log import log_folder, versions
from leafbook_app.widgets.basics import STRETCH, ElidedLabel, button, column, label, row, tip
from leafbook_resources import NOTICES

_LONGEST_NAME = 60  # some libraries put the whole of their licence where its name belongs


def libraries() -> list[tuple[str, str, str]]:
    """The name, version and licence of each that Leafbook asks for."""
    names = [re.split(r"[^\w.-]", each)[0] for each in requires("leafbook") or () if "extra ==" not in each]
    found = [(about["Name"], about["Version"], _licence(about)) for about in map(metadata, names)]
    return sorted([("Python", python_version(), "PSF-2.0"), *found], key=lambda each: each[0].lower())


def _licence(about: PackageMetadata) -> str:
    if expression := about.get("License-Expression"):
        return expression
    if 0 < len(name := about.get("License") or "") <= _LONGEST_NAME:
        return name
    classifiers = about.get_all("Classifier") or ()
    return ", ".join(each.rpartition(" :: ")[2] for each in classifiers if each.startswith("License ::"))


def _open(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("About Leafbook")
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(64))
        name = column(label("Leafbook", "title"), label(f"Version {version('leafbook')}", "muted"), spacing=0)
        self.libraries = QTreeWidget()
        self.libraries.setRootIsDecorated(False)
        self.libraries.setAccessibleName("Libraries")
        self.libraries.setHeaderLabels(["Library", "Version", "Licence"])
        for line in libraries():
            QTreeWidgetItem(self.libraries, list(line)).setToolTip(2, tip(line[2]))
        self.libraries.setColumnWidth(0, 170)
        self.libraries.setColumnWidth(1, 90)
        folder = ElidedLabel(str(log_folder()), "muted")
        folder.elision = Qt.TextElideMode.ElideMiddle
        close = button("Close", self.accept)
        close.setDefault(True)
        buttons = [button("&Copy version", lambda: QApplication.clipboard().setText(versions()))]
        if NOTICES.exists():  # only where the libraries come inside the app
            buttons.append(button("&Third-party notices", lambda: _open(NOTICES)))
        self.setLayout(
            column(
                row(logo, name, STRETCH, spacing=14),
                label("Your data stays on this computer: Leafbook makes no network connection.", wrap=True),
                label("Built on", "heading"),
                (self.libraries, 1),
                label(
                    "It uses Qt and PySide6 under the GNU Lesser General Public License, version 3.",
                    "muted",
                    True,
                ),
                row(
                    label("Log", "heading"),
                    (folder, 1),
                    button("Show &folder", lambda: _open(log_folder()), "link"),
                ),
                row(*buttons, STRETCH, close),
                margins=20,
                spacing=10,
            )
        )
        self.resize(600, 540)
        close.setFocus()
