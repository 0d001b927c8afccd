"""A whole job opens no socket, in the window's process or in any helper."""

import os
import socket
import sys

import pytest

from leafbook_app.shell.export_dialog import ExportDialog

# Python runs this first in each helper. Their pipes are Unix sockets, which lead nowhere else.
WATCH = """
import os, socket, sys

def watch(event, arguments):
    is_pipe = event == "socket.__new__" and arguments[1] == getattr(socket, "AF_UNIX", None)
    if event.startswith("socket.") and not is_pipe and (file := os.environ.get("SOCKETS_SEEN")):
        with open(file, "a") as seen:
            print(event, file=seen)

sys.addaudithook(watch)
"""


def make_a_socket(progress=None):
    socket.socket().close()


@pytest.fixture
def seen(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    (file := tmp_path / "sockets.txt").touch()
    monkeypatch.setenv(
        "PYTHONPATH", str(tmp_path), prepend=os.pathsep if "PYTHONPATH" in os.environ else None
    )
    monkeypatch.setenv("SOCKETS_SEEN", str(file))
    exec(WATCH, {})
    return file


def test_a_whole_job_opens_no_socket(seen, analyst, loans, tmp_path):
    window = analyst.window
    analyst.open(loans)
    analyst.fit("Loan")
    analyst.workspace.start_wizard(("glm",))
    analyst.wait()
    analyst.press("Finish")
    analyst.press("Effects", analyst.workspace.toolbar)
    analyst.press("Export to Excel", analyst.workspace.toolbar)
    analyst.press("Export", analyst.dialog(ExportDialog))
    assert "saved as" in analyst.message()
    analyst.workspace.saving.save()
    analyst.pick_file(tmp_path / "loans.leafbook")
    window.commands["help"].trigger()
    assert len(analyst.project.models) == 2
    assert seen.read_text() == ""
    assert "PySide6.QtNetwork" not in sys.modules  # whose sockets Python would not see

    make_a_socket()
    window.services.jobs.start(lambda progress: progress.isolated(make_a_socket), print, owner=window)
    analyst.wait()
    assert seen.read_text().split() == ["socket.__new__"] * 2
