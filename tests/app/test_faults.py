"""An unexpected error: one calm dialog, a log with none of the user's data, and a project that saves."""

import faulthandler
import logging
import os
import sys
import threading
from collections import Counter

import pytest
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from leafbook_app.faults import log
from leafbook_app.faults.box import FaultBox
from leafbook_app.faults.hooks import Hooks
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress

pytestmark = pytest.mark.qt_no_exception_capture

SECRET = "Zebulon"


@pytest.fixture
def logs(tmp_path, monkeypatch):
    logger = logging.getLogger("leafbook")
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(log, "_times", Counter())
    monkeypatch.setattr(log, "_crash_file", None)
    monkeypatch.setattr(faulthandler, "enable", lambda file: file.close())  # here pytest has its own
    log.start_log(tmp_path / "logs")
    yield tmp_path / "logs"
    for each in logger.handlers:
        each.close()


@pytest.fixture
def hooked(logs, analyst, monkeypatch):
    for module, name in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(module, name, getattr(module, name))
    Hooks(analyst.window, analyst.window.show_failure)
    return analyst


def fail(progress=None):
    """With the secret everywhere that an error can carry one."""
    try:
        try:
            raise FileNotFoundError(2, SECRET, f"{SECRET}.xlsx")
        except OSError as error:
            raise ExceptionGroup(SECRET, [SyntaxError(SECRET, (SECRET, 1, 1, SECRET))]) from error
    except ExceptionGroup:
        error = KeyError(SECRET)
        error.add_note(SECRET)
        raise error  # noqa: B904


def crash(progress):
    os.abort()


class Broken(QWidget):
    def paintEvent(self, event):
        with QPainter(self):
            fail()


def test_a_fault_from_anywhere_is_told_without_data_and_the_project_saves(hooked, logs, loans, tmp_path):
    analyst, services = hooked, hooked.window.services
    analyst.open(loans)
    analyst.fit("Loan")
    wizard = analyst.start_wizard()
    services.jobs.later(fail, analyst.window)
    services.jobs.start(fail, print, owner=analyst.window)
    services.jobs.start(lambda progress: services.processes.call(fail, progress), print, owner=analyst.window)
    (thread := threading.Thread(target=fail)).start()
    thread.join()
    analyst.wait()

    box = analyst.dialog(FaultBox)
    analyst.press("Copy details", box)
    for text in (QApplication.clipboard().text(), (logs / log.ERRORS).read_text("utf-8")):
        assert SECRET not in text
        assert text.count("Leafbook ") == 4
        for told in ("in a helper process: KeyError", "FileNotFoundError 2", "SyntaxError", "in fail"):
            assert told in text
    analyst.press("Save my work", box)
    analyst.pick_file(tmp_path / "rescued.leafbook")
    wizard.reject()
    analyst.open(tmp_path / "rescued.leafbook")
    assert [each.name for each in analyst.project.models] == ["Tree 1"]


def test_a_fault_in_painting_gets_one_dialog(hooked, logs):
    broken = Broken(hooked.window)
    broken.show()
    for turn in range(30):
        broken.update()
        hooked.qtbot.wait(1)
        if turn == 10:
            hooked.press("Carry on", hooked.dialog(FaultBox))
    broken.hide()
    hooked.wait()
    assert not hooked.shown(QMessageBox)
    assert "again" in hooked.window.statusBar().currentMessage()
    assert (logs / log.ERRORS).read_text("utf-8").count("\nKeyError") < 8


def test_a_native_crash_in_a_helper_leaves_a_trace(logs, analyst):
    analyst.wait()
    with pytest.raises(InputError):
        analyst.window.services.processes.isolate(crash, Progress())
    assert " in crash" in (logs / log.CRASHES).read_text("utf-8")


def test_the_logs_stay_small(logs):
    for number in range(3000):
        log.record(type(f"Kind{number}" + "x" * 200, (Exception,), {})())
    (logs / log.CRASHES).write_bytes(b"old\n" * log.MOST_BYTES + b"newest")
    log.trace_crashes(logs / log.CRASHES)
    assert sorted(each.name for each in logs.iterdir()) == ["crashes.log", "errors.log", "errors.log.1"]
    assert max(each.stat().st_size for each in logs.iterdir()) < log.MOST_BYTES + 1000
    assert "Kind2999" in (logs / log.ERRORS).read_text("utf-8")
    assert (logs / log.CRASHES).read_bytes().endswith(b"newest")
