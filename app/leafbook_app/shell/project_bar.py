"""A line above the pages: the source has changed, autosave has failed, or a change has cost something."""

from pathlib import Path, PurePath

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from leafbook_app.document.operations import Operations
from leafbook_app.widgets.basics import button, icon_button, label, row, styled
from leafbook_app.widgets.files import ask_to_open, data_filters
from leafbook_app.widgets.messages import offer
from leafbook_engine.project.repeating import source_has_changed


def is_on_other_server(source: PurePath | None, opened: PurePath | None) -> bool:
    """A project that someone sent may name any server, and on Windows merely looking there signs in to it."""
    share = source.drive.casefold() if source else ""
    return share.startswith("\\\\") and (opened is None or opened.drive.casefold() != share)


class ProjectBar(QFrame):
    def __init__(self, operations: Operations, opened: Path | None = None) -> None:
        """`opened` is the file that the user chose: the project's, or the source itself."""
        super().__init__()
        self._opened = opened
        self._reads, self._jobs, self._document = operations.reads, operations.jobs, operations.document
        self.text, self._reload = label(wrap=True), button("Reload and refit", self.reload, "link")
        close = icon_button("close", "Hide this", self.hide)
        styled(self, "notice").setLayout(row((self.text, 1), self._reload, close, margins=(12, 0, 4, 0)))
        self.hide()
        operations.reads.reloaded.connect(self.hide)
        operations.noted.connect(self._add)
        # The analyst changes the file in Excel and then comes back, so there is no need to watch it.
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.applicationStateChanged.connect(self._follow_application)

    def say(self, text: str, offers_reload: bool = False) -> None:
        self.text.setText(text)
        self._reload.setVisible(offers_reload)
        self.setVisible(bool(text))

    def _add(self, text: str) -> None:
        """One reload may have something to say of each sheet and model."""
        earlier = "" if self.isHidden() or not self._reload.isHidden() else self.text.text()
        self.say(f"{earlier.replace(text, '')} {text}".strip())

    def check_source(self) -> None:
        project = self._document.project
        if is_on_other_server(project.source.path, self._opened):
            return

        def show(has_changed: bool) -> None:
            if has_changed and self._document.project.sheets == project.sheets:
                self.say(f"{project.source.origin.name} has changed since it was read.", offers_reload=True)

        self._jobs.start(lambda _: source_has_changed(project), show, owner=self, key="check")

    def reload(self) -> None:
        if (path := self._document.project.source.path) is None:
            return
        if path.exists():
            self._reads.reload(path)
        else:
            offer(
                self.window(), f"{path.name} is no longer in {path.parent}.", {"&Find it…": self.reload_other}
            )

    def reload_other(self) -> None:
        ask_to_open(self.window(), data_filters(), self._reads.reload)

    @Slot(Qt.ApplicationState)
    def _follow_application(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self.check_source()
