"""The log of unexpected errors and native crashes. It holds outlines alone, and none of the user's data."""

import faulthandler
import logging
import platform
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

from leafbook_app.faults.outline import outline

ERRORS, CRASHES = "errors.log", "crashes.log"
MOST_BYTES = 200_000  # of each, and of the one older errors.log.1

_logger = logging.getLogger("leafbook")
_logger.addHandler(logging.NullHandler())
_times: Counter[str] = Counter()
_crash_file: Path | None = None


class _WithoutMessages(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"{self.formatTime(record)} {record.getMessage()}\n"


def log_folder() -> Path:
    return user_log_path("Leafbook", appauthor=False)


@cache
def versions() -> str:
    return f"Leafbook {version('leafbook')}, Python {platform.python_version()}, {platform.platform()}"


def start_log(folder: Path) -> None:
    """A folder that cannot be written to must not keep the window from opening."""
    if sys.stderr is not None and sys.stderr.isatty():  # for a programmer: in full, and kept nowhere
        _logger.addHandler(logging.StreamHandler())
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(folder / ERRORS, "a", MOST_BYTES, 1, "utf-8", delay=True)
        handler.setFormatter(_WithoutMessages())
        _logger.addHandler(handler)
        trace_crashes(folder / CRASHES)


def crash_file() -> Path | None:
    return _crash_file


def trace_crashes(file: Path | None) -> None:
    """Of this process. Each helper calls it too, with the window's `crash_file`."""
    global _crash_file
    if file is not None:
        with suppress(OSError):
            if file.exists() and file.stat().st_size > MOST_BYTES:
                file.write_bytes(file.read_bytes()[-MOST_BYTES // 2 :])
            faulthandler.enable(file.open("ab"))
            _crash_file = file


def record(error: BaseException) -> str:
    """Returns what there is to tell. One that repeats is logged the 1st, 10th, 100th time, and so on."""
    details = f"{versions()}\n{outline(error)}"
    _times[details] += 1
    if str(times := _times[details]).rstrip("0") == "1":
        # The error goes along for a programmer's own handler, such as pytest's; the file never gets it.
        _logger.error("%s%s", f"({times} times) " * (times > 1), details, exc_info=error)
    return details
