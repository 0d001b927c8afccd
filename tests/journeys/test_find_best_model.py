"""Find best model and the GAM, by clicks and from the command line."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

from leafbook_app.effects.tab import EffectsTab
from leafbook_app.main import main
from leafbook_app.shell.search_dialog import SearchDialog
from leafbook_engine import GamOptions
from leafbook_engine.analysis.search.options import SearchOptions
from leafbook_engine.data.partition import Part
from leafbook_engine.project.file import load_project, save_project
from tests.app.analyst import PATIENCE
from tests.engine.test_gam import table


def start_search(analyst, path, target):
    analyst.open(path)
    analyst.press("Find best model", analyst.workspace.toolbar)
    dialog = analyst.dialog(SearchDialog)
    dialog.target.setCurrentText(target)
    dialog.target.activated.emit(dialog.target.currentIndex())
    analyst.click(dialog.start, wait=False)
    return dialog


def test_a_search_adds_its_choices_as_one_change(analyst, loans, monkeypatch):
    monkeypatch.setattr(SearchDialog, "_options", lambda _: SearchOptions(trials=4))
    dialog = start_search(analyst, loans, "Spend")
    analyst.wait()
    toolbar, best = analyst.workspace.toolbar, analyst.page.fitted
    assert all(toolbar.widgetForAction(each).isVisible() for each in toolbar.actions())
    assert max(each.geometry().right() for each in analyst.shown(QToolButton, toolbar)) < 1366
    assert best.name.endswith("(best)")
    assert f"{best.analysis.scores[Part.TEST].metrics['rmse']:.2f} on 120 test rows" in dialog.headline.text()
    assert dialog.table.rowCount() == 4
    assert dialog.table.lines[1][-1] == "Best"
    assert analyst.project.sheets[0].plan.settings.partition.test == 0
    analyst.click(dialog.adopt)
    assert analyst.project.sheets[0].plan.settings.partition == best.plan.settings.partition

    analyst.press("Find best model", toolbar)  # there is a target now, so one click is enough
    assert analyst.page.fitted.name == f"{best.name} (2)"
    for _ in range(3):
        analyst.workspace.document.undo()
    assert not analyst.project.models


@pytest.mark.parametrize("button", ["Stop", "Cancel"])
def test_the_leaderboard_fills_and_can_be_stopped(analyst, loans, qtbot, button):
    dialog = start_search(analyst, loans, "Loan")
    qtbot.waitUntil(lambda: dialog.table.rowCount() > 0, timeout=PATIENCE)
    assert not analyst.project.models
    analyst.press(button, dialog)
    assert bool(analyst.project.models) == (button == "Stop")
    if button == "Stop":
        assert dialog.status.text().startswith("Stopped after")


def test_a_target_that_cannot_be_used_says_why(analyst, tmp_path):
    table(8).to_csv(tmp_path / "few.csv", index=False)
    dialog = start_search(analyst, tmp_path / "few.csv", "y")
    analyst.wait()
    assert "at least 10 training rows" in dialog.findings.text()
    assert dialog.start.isEnabled()


def test_the_command_line_searches_saves_and_scores(loans, tmp_path, capsys):
    def run(*words):
        return main([str(each) for each in words]), capsys.readouterr()

    saved, search = tmp_path / "best.leafbook", ("fit", loans, "--target", "Loan", "--method", "best")
    code, printed = run(*search, "--set", "trials=3", "--json", "--save", saved)
    result = json.loads(printed.out)
    assert (code, result["trials"], result["rows"]["test"]) == (0, 3, 119)
    assert result["leaderboard"][0]["error"] == pytest.approx(result["metrics"]["validation"]["log_loss"])
    assert load_project(saved).models[-1].name == result["best"]
    assert run("score", saved, loans, "--out", tmp_path / "scores.csv")[0] == 0
    assert "on 60 test rows" in run(*search, "--set", "trials=1", "--partition", "70/20/10")[1].out
    assert run(*search, "--method", "tree")[0] == run(*search, "--set", "seconds=0")[0] == 2


def test_a_gams_effect_is_overlaid_with_and_without_interactions(analyst, tmp_path):
    rows = table(600)
    rows.assign(y=np.where(rows.y > 11, "High", "Low")).to_csv(tmp_path / "rows.csv", index=False)
    analyst.open(tmp_path / "rows.csv")
    sheet = analyst.project.sheets[0]
    plan = replace(
        sheet.plan.with_target("y"), methods=("gam",), options={"gam": GamOptions(learning_rate=0.3)}
    )
    analyst.workspace.operations.fits.start(sheet, plan)
    analyst.wait()
    tab = analyst.page.open_tab(EffectsTab)
    analyst.press("In detail", tab)
    analyst.press("Pin curve", tab)
    analyst.press("Include interactions", tab)
    without, pinned = tab.detail.plot.chart.curves
    assert "no interactions" in without.name
    assert np.abs(without.values - pinned.values).max() > 0.01

    analyst.choose(tab.settings.scale, "Raw score")
    (before,) = tab.detail.plot.chart.curves
    analyst.press("Include intercept", tab)
    model = analyst.page.fitted.analysis.model
    assert np.abs(before.values - tab.detail.plot.chart.curves[0].values) == pytest.approx(
        abs(model.terms.base[0])
    )

    analyst.press("Add to report", tab)
    save_project(analyst.project, tmp_path / "gam.leafbook")
    (reopened,) = load_project(tmp_path / "gam.leafbook").models
    assert reopened.effects[0].request.without == ("interactions", "intercept")
    assert reopened.analysis.model.facts == model.facts
    for terms in ((), ("interactions",)):
        assert (
            reopened.analysis.model.without(*terms)
            .predict_proba(rows)
            .equals(model.without(*terms).predict_proba(rows))
        )
