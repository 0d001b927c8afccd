"""`leafbook --self-check FOLDER`: does a small job in the real window, to show that an installation works."""

import json
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QWidget, QWizard

from leafbook_app.shell.launch import start_window
from leafbook_app.shell.window import MainWindow
from leafbook_resources import HOUSE_PRICES

_POLL_MILLISECONDS = 20
_METHODS = ("linear", "tree")  # one that a library fits in a helper process, and one of the engine's own


def self_check(folder: Path) -> int:
    """Leaves result.json, a report and a picture of the window in `folder`."""
    folder = folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    # The user's own settings, recent files and recovery copies stay out of it.
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    app = QApplication(sys.argv[:1])
    app.setOrganizationName("Leafbook")
    app.setApplicationName("Leafbook self-check")
    check = _Check(start_window(app), folder)
    sys.excepthook = lambda kind, error, trace: check.end("".join(traceback.format_exception(error)))
    return app.exec()


class _Check:
    def __init__(self, window: MainWindow, folder: Path) -> None:
        self._window, self._folder = window, folder
        self._times: dict[str, float] = {}  # when each step ended, in seconds since 1970
        self._faults: list[BaseException] = []
        window.services.jobs.failed.connect(self._faults.append)
        self._steps = self._job()
        self._doing = "window"
        self._timer = QTimer(window, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._go_on)
        self._timer.start()

    def end(self, failure: str | None) -> None:
        self._timer.stop()
        result = {"failure": failure, "ended": self._times}
        try:
            self._window.grab().save(str(self._folder / "window.png"))
            self._window.shut_down()
            (self._folder / "result.json").write_text(json.dumps(result, indent=2), "utf-8")
            print(failure or "Leafbook works.", file=sys.stderr)
        finally:
            QApplication.exit(1 if failure else 0)

    def _go_on(self) -> None:
        running = self._window.services.jobs.running
        if not any(job.key != "engine" or self._doing == "engine" for job in running):
            self._times[self._doing] = time.time()
            if doing := next(self._steps, None):
                self._doing = doing
            else:
                self.end(None)

    def _job(self) -> Iterator[str]:
        """Yields the name of each step that it starts, and goes on when the window has finished it."""
        window = self._window
        window.open_file(HOUSE_PRICES.path)
        yield "open"
        if (workspace := window.workspace) is None:
            raise self._failure("The sample did not open.")
        for count, method in enumerate(_METHODS, 1):
            workspace.start_wizard((method,), HOUSE_PRICES.target)
            yield f"wizard for {method}"
            self._shown(QWizard)[0].accept()
            yield method
            if len(workspace.document.project.models) < count:
                raise self._failure(f"No {method} model was fitted.")
        yield "engine"
        if self._faults:
            raise self._failure("The engine could not get ready, or a model could not be shown.")

        from leafbook_app.shell.export_dialog import ExportDialog

        report = self._folder / f"report {time.time_ns()}.xlsx"  # a new name, so that nothing is replaced
        workspace.commands["export"].trigger()
        yield "export dialog"
        dialog = self._shown(ExportDialog)[0]
        dialog.path.setText(str(report))
        dialog.export.click()
        yield "report"
        if not report.exists():
            raise self._failure("No report was written.")

    def _shown[Kind: QWidget](self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self._window.findChildren(kind) if each.isVisible()]

    def _failure(self, what: str) -> BaseException:
        return BaseExceptionGroup(what, self._faults) if self._faults else RuntimeError(what)
