"""The main window. It imports nothing heavy, so that it shows at once; the workspace comes with a file."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from leafbook_app.faults.teller import Teller
from leafbook_app.help.opening import Guide
from leafbook_app.help.topics import TUTORIAL
from leafbook_app.jobs.services import Services
from leafbook_app.preferences.dialog import PreferencesDialog
from leafbook_app.shell.recent import remember
from leafbook_app.shell.recovery import Shelter, newest_orphan
from leafbook_app.shell.status_bar import StatusBar
from leafbook_app.shell.welcome import Welcome
from leafbook_app.shell.window_menus import build_menus, window_commands
from leafbook_app.widgets.files import ask_to_open, data_filters
from leafbook_app.widgets.messages import offer, show_error
from leafbook_app.widgets.numbers import spare
from leafbook_app.widgets.tab_order import move_focus
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.sheets.pasted import Pasted
from leafbook_engine.sheets.suffixes import PROJECT_SUFFIX
from leafbook_resources import SAMPLES

if TYPE_CHECKING:
    from leafbook_app.shell.workspace import Workspace
    from leafbook_engine.project.records import Project

_SIZE = (1366, 768)
_FRAME = (20, 60)  # room for the title bar and borders


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.services = Services(self)
        self.workspace: Workspace | None = None
        self.guide = Guide(self)
        self.guide.sample_chosen.connect(self._open_sample)
        Teller(self, lambda: self.workspace.saving.save if self.workspace else None)
        self.commands = window_commands(self)
        self.status = StatusBar(self.services.jobs)
        self.welcome = Welcome(
            self.ask_for_file, self.open_file, self.paste, partial(self.guide.open, TUTORIAL)
        )
        self.setStatusBar(self.status)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.welcome)
        self.setCentralWidget(self._screens)
        self.setWindowTitle("Leafbook")
        self.setAcceptDrops(True)
        build_menus(self)
        room = self.screen().availableSize() - QSize(*_FRAME)
        self.resize(room.boundedTo(QSize(*_SIZE)))
        if room.height() < _SIZE[1]:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreGeometry(cast(QByteArray, QSettings().value("geometry", QByteArray())))
        self.services.jobs.failed.connect(self.show_failure)
        QTimer.singleShot(0, self, self._start_engine)

    def _start_engine(self) -> None:
        self.services.jobs.start(self.services.engine.everything, lambda _: None, owner=self, key="engine")

    def show_failure(self, error: BaseException) -> None:
        show_error(QApplication.activeModalWidget() or self, error)

    def show_preferences(self) -> None:
        dialog = PreferencesDialog(self)
        dialog.numbers_changed.connect(self._redraw)
        dialog.open()

    def _redraw(self) -> None:
        if (workspace := self.workspace) is not None:
            workspace.navigator.show_project(workspace.document.project)
            workspace.pages.redraw()

    def show_about(self) -> None:
        from leafbook_app.help.about import AboutDialog

        AboutDialog(self).open()

    def _open_sample(self, path: Path) -> None:
        """The guide can be used while a dialog is open, whose project must not be taken from under it."""
        if (dialog := QApplication.activeModalWidget()) is None:
            self.open_file(path)
        (dialog or self).activateWindow()

    def ask_for_file(self) -> None:
        ask_to_open(self, data_filters("Workbooks, text files and projects", PROJECT_SUFFIX), self.open_file)

    def paste(self) -> None:
        """Opens the cells on the clipboard or, if a file was copied, that file."""
        content = QApplication.clipboard().mimeData()
        if content is not None and (urls := content.urls()) and urls[0].isLocalFile():
            self.open_file(Path(urls[0].toLocalFile()))
        elif (text := QApplication.clipboard().text()).strip():
            self.open_file(Pasted.by_user(text))
        else:
            show_error(
                self, InputError("There are no cells to paste; copy a table in Excel, with its header.")
            )

    def open_file(self, origin: Path | Pasted) -> None:
        """What is open stays until the new file has been read."""
        origin = origin.absolute() if isinstance(origin, Path) else origin
        home = origin if isinstance(origin, Path) and origin.suffix.lower() == PROJECT_SUFFIX else None
        show = partial(self._show_workspace, path=home)
        if home is not None and self.workspace is not None and home == self.workspace.saving.path:
            self._unless_work_is_lost(lambda: self._read(origin, show))  # saving would change what is read
        else:
            self._read(origin, lambda project: self._unless_work_is_lost(partial(show, project)))

    def offer_recovery(self) -> None:
        """Of unsaved work that a crash left behind."""
        if (orphan := newest_orphan()) is None:
            return
        shelter, copy = orphan
        show = partial(self._show_workspace, path=shelter.home, recovered=shelter)

        def recover() -> None:
            self._read(copy, lambda project: self._unless_work_is_lost(partial(show, project)))

        def discard() -> None:
            shelter.discard()
            self.offer_recovery()

        when = f"{datetime.fromtimestamp(copy.stat().st_mtime):%H:%M on %d %B}"
        text = f"Leafbook closed before your work on {copy.stem} was saved. It kept a copy at {when}."
        offer(self, text, {"&Recover": recover, "&Discard": discard}, "Not now")

    def _read(self, origin: Path | Pasted, done: Callable[[Project], object]) -> None:
        def work(progress: Progress) -> Project:
            self.services.engine.imports()
            from leafbook_app.document.reads import read_project

            return read_project(self.services, progress, origin)

        self.services.jobs.start(work, done, owner=self, title=f"Reading {origin.name}", key="open")

    def _show_workspace(self, project: Project, path: Path | None, recovered: Shelter | None = None) -> None:
        from leafbook_app.preferences.own_words import own_words
        from leafbook_app.shell.workspace import Workspace

        workspace = Workspace(self.services, project, self.commands["open"], self.status, path, recovered)
        spare(lambda: own_words(workspace.document.project))
        self._ready(workspace)

    def _ready(self, workspace: Workspace) -> None:
        """Each step takes a turn of the event loop, since together they would stall it."""

        def step(_: None) -> None:
            if workspace.last_steps:
                workspace.last_steps.pop(0)()
                self._ready(workspace)
            else:
                self._take_workspace(workspace)

        self.services.jobs.start(lambda _: None, step, owner=self)

    def _take_workspace(self, workspace: Workspace) -> None:
        if self.workspace is not None:
            self.workspace.close_project()
        # Destroying the old screen would stall the turn that first paints the new one.
        self.services.jobs.later((self.workspace or self.welcome).deleteLater, self)
        self.workspace = workspace
        self._screens.setCurrentIndex(self._screens.addWidget(workspace))
        self.workspace.setFocus()
        self.workspace.saving.changed.connect(self._show_title)
        self.workspace.saving.saved.connect(self._remember)
        self._show_title()
        self._remember(workspace.saving.path or workspace.document.project.source.path)

    def _show_title(self) -> None:
        if self.workspace is not None:
            saving = self.workspace.saving
            self.setWindowTitle(f"{saving.title.replace('[*]', '[*][*]')}[*] – Leafbook")
            self.setWindowModified(saving.is_unsaved)

    def _remember(self, path: Path | None) -> None:
        if path is not None and path not in [each.path for each in SAMPLES]:
            remember(path)
        build_menus(self)

    def _unless_work_is_lost(self, proceed: Callable[[], object]) -> None:
        if self.workspace is None:
            proceed()
        else:
            self.workspace.saving.unless_work_is_lost(proceed)

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next) or super().focusNextPrevChild(next)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if (urls := event.mimeData().urls()) and urls[0].isLocalFile():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_file(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        close = partial(self._unless_work_is_lost, self.shut_down)
        if any(job.writes_file for job in self.services.jobs.running):
            text = "A file is still being written, and will be lost if Leafbook closes now."
            offer(self, text, {"&Close anyway": close}, "Wait")
        else:
            close()

    def shut_down(self) -> None:
        QSettings().setValue("geometry", self.saveGeometry())
        self.hide()
        self.guide.close()
        spare(tuple)
        if self.workspace is not None:
            self.workspace.close_project()
        self.services.shut_down()
        self.closed.emit()
