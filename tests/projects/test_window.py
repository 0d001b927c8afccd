"""Saving, recovering, reloading and scoring by clicks."""

import csv
import shutil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from leafbook_app.scoring.dialog import ScoreDialog
from leafbook_app.shell.recent import recent_files
from leafbook_app.shell.recovery import newest_orphan
from leafbook_engine.project.file import FORMAT, load_project
from tests.projects.make_project import FOLDER, loan_rows


def save_as(analyst, path):
    analyst.press("Save", analyst.workspace.toolbar)
    analyst.pick_file(path)


def test_closing_saves_and_the_project_opens_without_its_source(analyst, loans, tmp_path):
    analyst.open(loans)
    assert not analyst.window.isWindowModified()
    metrics = analyst.fit("Loan").fitted.analysis.confusion(1)
    assert analyst.window.isWindowModified()
    analyst.open(loans)
    analyst.press("Save", analyst.dialog(QMessageBox))
    analyst.pick_file(tmp_path / "work")
    assert not analyst.project.models

    loans.unlink()
    (tmp_path / "cut.leafbook").write_bytes((tmp_path / "work.leafbook").read_bytes()[:900])
    analyst.open(tmp_path / "work.leafbook")
    analyst.open(tmp_path / "cut.leafbook")
    assert "damaged" in analyst.message()
    assert (analyst.page.fitted.analysis.confusion(1) == metrics).all()
    assert recent_files()[0].name == "work.leafbook"
    analyst.window.close()
    assert not analyst.window.isVisible()


def test_a_failed_save_keeps_the_window_open(analyst, loans, tmp_path):
    analyst.open(loans)
    (folder := tmp_path / "drive").mkdir()
    save_as(analyst, folder / "work.leafbook")
    analyst.fit("Loan")
    shutil.rmtree(folder)
    analyst.window.close()
    analyst.press("Save", analyst.dialog(QMessageBox))
    assert "does not exist" in analyst.message()
    assert analyst.window.isVisible()
    assert analyst.window.isWindowModified()


def test_autosaved_work_is_recovered_after_a_crash(analyst, loans, tmp_path):
    analyst.open(loans)
    save_as(analyst, tmp_path / "work.leafbook")
    analyst.workspace.saving.timer.setInterval(1)
    analyst.fit("Loan")
    recovery = tmp_path / "recovery"
    analyst.qtbot.waitUntil(lambda: any(recovery.glob("*/work.leafbook")))
    analyst.wait()
    assert newest_orphan() is None  # its window is alive

    # What a crash leaves: the folder, and no process that holds its lock.
    shutil.copytree(next(recovery.glob("*/work.leafbook")).parent, recovery / "crashed")
    analyst.open(loans)
    analyst.press("Don't save", analyst.dialog(QMessageBox))
    analyst.window.offer_recovery()
    analyst.press("Recover", analyst.dialog(QMessageBox))
    assert analyst.page.fitted.name == "Tree 1"
    assert analyst.window.isWindowModified()
    analyst.press("Save", analyst.workspace.toolbar)
    assert len(load_project(tmp_path / "work.leafbook").models) == 1
    assert not list(recovery.iterdir())


def test_a_changed_source_is_reloaded_and_refitted(analyst, tmp_path):
    loan_rows(200).to_csv(path := tmp_path / "loans.csv", index=False)
    analyst.open(path)
    fitted = analyst.fit("Loan").fitted
    analyst.workspace.operations.set_cutoff(fitted, 0.3, fitted.analysis.payoffs)
    bar = analyst.workspace.bar
    bar.check_source()
    analyst.wait()
    assert not bar.isVisible()
    loan_rows(300).to_csv(path, index=False)
    bar.check_source()
    analyst.wait()
    analyst.press("Reload and refit", bar)
    (again,) = analyst.project.models
    assert (again.name, again.analysis.model.cutoff) == ("Tree 1", 0.3)
    assert len(again.analysis.study.table.frame) == 300
    assert not bar.isVisible()


def test_new_rows_are_matched_scored_and_saved(analyst, tmp_path):
    analyst.open(FOLDER / f"format-{FORMAT}.leafbook")
    analyst.press("Score", analyst.workspace.toolbar)
    dialog = analyst.dialog(ScoreDialog)
    assert "scored 12 rows" in dialog.message.text()  # the sheet of new rows is in the project

    analyst.choose(dialog.sheet, "Loans, in Loans.xlsx")  # the workbook has gone, so as the grid shows it
    assert dialog.scored.rows.columns["Income"].text(0) == "77"
    analyst.click(dialog.only_noted)
    assert 3 in dialog.view.grid.order  # its Income reads "tbc"
    assert len(dialog.view.grid.order) < 30

    rows = loan_rows(20, 4).drop(columns=["Age", "Loan"]).rename(columns={"Income": "Salary"})
    QApplication.clipboard().setText(rows.to_csv(index=False, sep="\t"))
    analyst.press("Paste", dialog)
    assert "No column matches Income, Age" in dialog.message.text()
    assert not dialog.save.isEnabled()
    dialog.matching.setCurrentCell(0, 1)
    analyst.qtbot.keyClick(dialog.matching, " ")
    choices = dialog.matching.chooser.view()
    assert choices.isVisible()
    analyst.qtbot.keyClicks(choices, "Sal")
    analyst.qtbot.keyClick(choices, Qt.Key.Key_Return)
    analyst.press("Treat them as missing", dialog)
    assert "Age is treated as missing" in dialog.notices.toPlainText()
    analyst.click(dialog.save)
    analyst.pick_file(tmp_path / "scores.csv")
    assert "saved as scores.csv" in analyst.message()
    with (tmp_path / "scores.csv").open(encoding="utf-8-sig") as file:
        written = list(csv.DictReader(file))
    assert [row["Branch"] for row in written] == rows["Branch"].tolist()
    assert [row["Prediction"] for row in written] == dialog.scored.added["Prediction"].tolist()
    assert len({row["Leaf"] for row in written}) > 1
    QApplication.clipboard().clear()
