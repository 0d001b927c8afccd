"""Runs a Python program, and watches the memory that it and its helper processes take."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

_ROOT = Path(__file__).parents[2]
_SECONDS_BETWEEN_SAMPLES = 0.03
_SAMPLES_BETWEEN_SEARCHES = 10  # for new helpers, which is slow


class Watched:
    """Iterating gives the lines that it prints. Libraries that its processes share are counted for each."""

    def __init__(self, arguments, folder, **variables):
        # As `leafbook` itself sets; and a window needs no screen.
        variables |= {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(_ROOT)}
        if sys.platform == "linux" and "DISPLAY" not in os.environ:
            variables["QT_QPA_PLATFORM"] = "offscreen"
        self._samples = []
        self._process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=folder,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            text=True,
        )
        threading.Thread(target=self._watch, daemon=True).start()

    def __iter__(self):
        with self._process:
            yield from self._process.stdout
        if self._process.returncode:
            raise subprocess.CalledProcessError(self._process.returncode, self._process.args)

    def peak(self, start=0, end=float("inf")):
        """In megabytes, between those times. A step that fell between two samples gets the one before."""
        before = [size for when, size in self._samples if when < start][-1:]
        return max([size for when, size in self._samples if start <= when <= end] or before or [0])

    def _watch(self):
        with suppress(psutil.NoSuchProcess):
            main = psutil.Process(self._process.pid)
            while self._process.returncode is None:
                family = [main, *main.children(recursive=True)]
                for _ in range(_SAMPLES_BETWEEN_SEARCHES):
                    self._samples.append((time.time(), sum(map(_megabytes, family))))
                    time.sleep(_SECONDS_BETWEEN_SAMPLES)


def _megabytes(process):
    try:
        return process.memory_info().rss / 1e6
    except psutil.NoSuchProcess:
        return 0
