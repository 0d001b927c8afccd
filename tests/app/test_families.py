"""The methods under More, in the window and on the command line."""

import json
import multiprocessing

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QMenu, QWizard

from leafbook_app.cli.arguments import command_parser
from leafbook_app.cli.commands import run
from leafbook_app.results.compare_page import ComparePage
from leafbook_app.results.tables_tab import TablesTab
from leafbook_app.wizard.wizard import Wizard
from leafbook_engine.analysis.methods import MORE_METHODS
from tests.app.analyst import PATIENCE


def choose_from_more(analyst, title, target=None):
    (menu,) = analyst.workspace.toolbar.findChildren(QMenu, "More")
    choices = [each for each in menu.actions() if each.text()]  # not the headings and separators
    assert len(choices) == len(MORE_METHODS)
    next(each for each in choices if each.text().replace("&", "") == f"{title}…").trigger()
    analyst.wait()
    wizard = analyst.dialog(Wizard)
    if target:
        analyst.choose(wizard.data.target, target)
    return wizard


def tab_titles(page):
    return [page.tab_bar.tabText(place) for place in range(page.tab_bar.count())]


def test_families_go_from_the_wizard_to_coefficients_and_compare(analyst, loans):
    analyst.open(loans)
    wizard = choose_from_more(analyst, "One-class SVM")
    assert wizard.data.target.currentText() == "Nothing: find unusual rows"
    analyst.finish(wizard)
    assert tab_titles(analyst.page) == ["Summary", "Effects", "Rows"]

    wizard = choose_from_more(analyst, "Nonlinear regression", "Spend")
    analyst.finish(wizard)  # there is no formula yet, so this leads to where one is typed
    assert wizard.currentPage() is wizard.method
    formula = wizard.method.cards["nonlinear"].forms[0].fields["formula"]
    analyst.type(formula, "b1 * Incme")
    assert "'Incme' in the formula" in wizard.method.problem.text()
    analyst.type(formula, "b1 + b2 * Income^1.0")
    assert "linear" not in wizard.method.cards
    analyst.click(wizard.method.more)
    wizard.method.cards["bayes"].tick.click()
    assert "Naive Bayes predicts categories" in wizard.method.problem.text()
    for name in ("bayes", "linear"):
        wizard.method.cards[name].tick.click()
    analyst.click(wizard.button(QWizard.WizardButton.FinishButton))
    assert isinstance(analyst.page, ComparePage)
    assert len(analyst.page.comparison.standings) == 3

    page = analyst.workspace.pages.open(analyst.project.models[1].id)
    assert tab_titles(page)[:2] == ["Summary", "Coefficients"]
    grid = page.open_tab(TablesTab).view.grid
    analyst.wait()
    lines = [[grid.index(row, column).data() for column in range(6)] for row in range(grid.rowCount())]
    assert (lines[1][0], lines[1][5]) == ("Income", "<0.0001")
    assert 2.8 < float(lines[1][2]) < 3.2
    assert any(line[0] == "Region = <b>East & Co" or line[1] == "<b>East & Co" for line in lines)


def test_cancel_kills_a_fit_inside_its_library(analyst, tmp_path):
    values = np.random.default_rng(0).normal(size=(30_000, 12))
    pd.DataFrame(values.round(3), columns=[*"abcdefghijky"]).to_csv(tmp_path / "noise.csv", index=False)
    analyst.open(tmp_path / "noise.csv")
    jobs = analyst.window.services.jobs
    analyst.finish(choose_from_more(analyst, "SVM", "y"), wait=False)
    analyst.qtbot.waitUntil(
        lambda: any(job.stage in ("Fitting", "Weighing the predictors") for job in jobs.running),
        timeout=PATIENCE,
    )
    busy = multiprocessing.active_children()
    (job,) = [job for job in jobs.running if job.stage == "Fitting"]
    jobs.cancel(job)
    assert job not in jobs.running
    analyst.qtbot.waitUntil(lambda: not set(busy) <= set(multiprocessing.active_children()), timeout=PATIENCE)
    assert job.stage == "Fitting"
    assert not analyst.project.models


def command(capsys, *words):
    code = run(command_parser().parse_args([str(each) for each in words]))
    captured = capsys.readouterr()
    return code, captured.out or captured.err


def test_the_command_line_prints_coefficients(loans, capsys):
    words = ["fit", loans, "--target", "Loan", "--method", "glm", "--seed", 3]
    assert "Odds ratio" in command(capsys, *words)[1]
    lines = json.loads(command(capsys, *words, "--json")[1])["tables"]["Coefficients"]
    assert (lines[0]["Odds ratio"], lines[1]["Term"]) == (None, "Income")
    code, text = command(capsys, "fit", loans, "--method", "glm")
    assert (code, text.count("\n")) == (2, 1)


def test_the_command_line_finds_outliers_with_no_target(loans, capsys, tmp_path):
    project, scores = tmp_path / "odd.leafbook", tmp_path / "scores.csv"
    words = ["--method", "one-class-svm", "--partition", 100, "--report", tmp_path / "odd.xlsx"]
    assert "marks 5.0% of 600 training rows" in command(capsys, "fit", loans, *words, "--save", project)[1]
    assert command(capsys, "score", project, loans, "--out", scores)[0] == 0
    assert (pd.read_csv(scores).Outlier == "Yes").sum() == 30
    assert "marks 5.0%" in command(capsys, "fit", loans, "--like", project)[1]
