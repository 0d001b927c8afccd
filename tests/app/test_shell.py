import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QMessageBox

from leafbook_app.shell.recent import recent_files


def test_the_window_loads_no_heavy_library_to_show():
    code = "import sys, leafbook_app.shell.launch; print({'pandas', 'numba', 'pyqtgraph'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_bad_file_gets_a_sentence_and_what_was_open_stays(analyst, loans, tmp_path):
    analyst.open(loans)
    analyst.fit("Loan")
    for name, content, cause in (
        ("a.xlsx", b"PK\x03\x04 broken", "damaged"),
        ("b.csv", b"Size,Kind\n", "no data rows"),
    ):
        (tmp_path / name).write_bytes(content)
        analyst.open(tmp_path / name)
        assert cause in analyst.message()
    assert analyst.page.fitted.name == "Tree 1"
    assert recent_files() == [loans]


def test_closing_asks_before_losing_a_model(analyst, loans):
    analyst.open(loans)
    analyst.fit("Loan")
    analyst.window.close()
    analyst.press("Cancel", analyst.dialog(QMessageBox))
    assert analyst.window.isVisible()


def test_a_deleted_model_comes_back_with_undo(analyst, loans):
    analyst.open(loans)
    analyst.fit("Loan")
    analyst.workspace.commands["delete"].trigger()
    assert analyst.workspace.pages.count() == 1
    analyst.workspace.commands["undo"].trigger()
    assert analyst.workspace.pages.tabText(1) == "Tree 1"


@pytest.mark.parametrize("way", ["cancel", "close"])
def test_a_long_fit_shows_progress_and_can_be_left(analyst, tmp_path, way):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"Level": random.integers(0, 32, 5000), "Class": random.choice(list("abc"), 5000)})
    frame.assign(Level="L" + frame["Level"].astype(str)).to_csv(tmp_path / "slow.csv", index=False)
    analyst.open(tmp_path / "slow.csv")
    wizard = analyst.start_wizard("Class")
    analyst.next(wizard)
    analyst.next(wizard)
    analyst.press("More options", wizard)
    analyst.choose(wizard.method.cards["tree"].forms[2].fields["category_search"], "Exact: every subset")
    analyst.finish(wizard, wait=False)
    status = analyst.window.status
    analyst.qtbot.waitUntil(lambda: status.stage.text() == "Tree: Growing the tree")
    if way == "cancel":
        analyst.click(status.cancel)
    else:
        analyst.window.close()
        analyst.press("Don't save", analyst.dialog(QMessageBox), wait=False)
    assert not analyst.window.services.jobs.running
    assert not analyst.project.models
