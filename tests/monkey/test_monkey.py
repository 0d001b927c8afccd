"""Random use of the window must never crash it, hang it, or leave a stale result in view.

MONKEY_MOVES and MONKEY_SEEDS make a longer run: MONKEY_MOVES=2000 MONKEY_SEEDS=1,2,3 pytest -s tests/monkey
"""

import os
import random
import time

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets import files
from leafbook_engine.core.errors import Cancelled, InputError
from tests.monkey.monkey import Monkey, hide_dialogs

MOVES = int(os.environ.get("MONKEY_MOVES", "120"))
SEEDS = [int(each) for each in os.environ.get("MONKEY_SEEDS", "1").split(",")]
_DELAYS = (0, 0, 0.05, 0.4)  # seconds


class Files:
    """A text file that changes now and then, and a workbook of two sheets."""

    def __init__(self, folder, seed):
        self.folder, self._random = folder, np.random.default_rng(seed)
        self.sources = [folder / "loans.csv", folder / "loans.xlsx"]
        self.write_text_file()
        with pd.ExcelWriter(self.sources[1]) as book:
            self.rows().to_excel(book, sheet_name="Old", index=False)
            self.rows()[:40].to_excel(book, sheet_name="New & <b>", index=False)

    def write_text_file(self):
        self.rows().to_csv(self.sources[0], index=False)

    def rows(self):
        random = self._random
        count = random.integers(150, 300)
        income, region = random.integers(20, 200, count), random.choice(["North", "north", "NA", "S"], count)
        columns = {
            "ID": [f"C{number}" for number in range(count)],
            "Income": income,
            "Region": region,
            "Age": np.where(random.random(count) < 0.1, np.nan, random.integers(20, 70, count)),
            "Day": np.datetime64("2024-01-01") + random.integers(0, 400, count),
            "Spend": (income * 3 + random.normal(0, 60, count)).round(2),
            "Loan": np.where(random.random(count) < np.where(income > 120, 0.8, 0.1), "Yes", "No"),
        }
        return pd.DataFrame(columns).drop(columns=["Age"] * (random.random() < 0.2))


@pytest.fixture
def faults(monkeypatch, seed):
    """Unexpected errors in slots and in jobs, even those that no screen goes on to show.

    Some jobs are also held back, as on a large sheet, so that they end out of turn and after later moves.
    """
    found, start, chance = [], Jobs.start, random.Random(seed)

    def watching(jobs, work, *arguments, **named):
        delay = chance.choice(_DELAYS) if named.get("title") else 0

        def watched(progress):
            time.sleep(delay)
            try:
                return work(progress)
            except InputError, Cancelled:
                raise
            except Exception as error:
                if not progress.cancelled:
                    found.append(error)
                raise

        return start(jobs, watched, *arguments, **named)

    monkeypatch.setattr(Jobs, "start", watching)
    monkeypatch.setattr("sys.excepthook", lambda kind, error, trace: found.append(error))
    return found


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("seed", SEEDS)
def test_random_moves_break_nothing(faults, analyst, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(files, "documents_folder", lambda: tmp_path)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkey = Monkey(analyst, Files(tmp_path, seed), seed, faults)
    try:
        monkey.run(MOVES)
    finally:
        hide_dialogs()
        for window in monkey.new_windows:
            window.shut_down()
            window.deleteLater()
        QApplication.clipboard().clear()
        print(f"\nSeed {seed}, {monkey.counts.total():,} moves: {dict(monkey.counts.most_common())}")
