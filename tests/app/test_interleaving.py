"""Orders of events that the monkey has found, or that it checks for."""

from concurrent.futures import wait

import pandas as pd
from PySide6.QtWidgets import QPushButton

from leafbook_engine.project.file import load_project


def without_delivering(analyst, start):
    """Starts a job and lets it end, but the window has yet to hear of that."""
    jobs, futures = analyst.window.services.jobs, []
    submit = jobs._threads.submit
    jobs._threads.submit = lambda *given: futures.append(submit(*given)) or futures[-1]
    start()
    del jobs._threads.submit
    wait(futures)
    return jobs.running[-1]


def saved_with_a_target(analyst, loans, path):
    analyst.open(loans)
    analyst.workspace.commands["save"].trigger()
    analyst.pick_file(path)
    sheet = analyst.project.sheets[0]
    analyst.workspace.operations.set_plan(sheet, sheet.plan.with_target("Loan"), "Target")
    analyst.wait()
    return analyst.workspace.commands


def test_a_save_that_is_cancelled_too_late_still_counts_as_changing_the_file(analyst, loans, tmp_path):
    commands = saved_with_a_target(analyst, loans, path := tmp_path / "work.leafbook")
    analyst.window.services.jobs.cancel(without_delivering(analyst, commands["save"].trigger))
    commands["undo"].trigger()
    assert load_project(path).sheets[0].plan != analyst.project.sheets[0].plan
    assert analyst.window.isWindowModified()


def test_saving_while_the_file_is_reopened_keeps_what_was_saved(analyst, loans, tmp_path):
    commands = saved_with_a_target(analyst, loans, path := tmp_path / "work.leafbook")
    analyst.open(path)
    discard = next(each for each in analyst.window.findChildren(QPushButton) if "t save" in each.text())
    without_delivering(analyst, discard.click)
    commands["save"].trigger()
    analyst.wait()
    assert analyst.project.sheets[0].plan.settings.target == "Loan"
    assert load_project(path).sheets[0].plan.settings.target == "Loan"


def test_a_fit_is_dropped_if_undo_closes_its_sheet(analyst, loans, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.read_csv(loans).to_excel(book, sheet_name="Old", index=False)
        pd.read_csv(loans)[:50].to_excel(book, sheet_name="New", index=False)
    analyst.open(path)
    operations = analyst.workspace.operations
    operations.reads.open_sheet("New")
    analyst.wait()
    sheet = analyst.project.sheets[1]
    operations.fits.start(sheet, sheet.plan.with_target("Loan"))
    operations.document.undo()
    analyst.wait()
    assert not analyst.project.models
    assert "Undo closed New" in analyst.workspace.bar.text.text()


def test_work_that_is_asked_for_as_the_window_closes_is_not_started(analyst, loans):
    analyst.open(loans)
    analyst.window.close()
    analyst.workspace.bar.check_source()
    assert not analyst.window.services.jobs.running


def test_a_comparison_that_is_behind_its_models_is_not_exported(analyst, loans):
    analyst.open(loans)
    for _ in range(3):
        analyst.fit("Loan")
    commands = analyst.workspace.commands
    analyst.press("Compare")
    commands["undo"].trigger()
    commands["export"].trigger()
    assert "not ready" in analyst.message()
