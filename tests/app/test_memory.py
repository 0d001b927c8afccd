"""What is deleted or closed is freed at once, with no help from the garbage collector."""

import weakref

from PySide6.QtCore import QCoreApplication, QEvent

from leafbook_app.document import document
from leafbook_engine.project.sizes import bytes_let_go


def settle(analyst):
    analyst.wait()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    analyst.wait()


def fit_and_view(analyst, method):
    page = analyst.fit("Loan", method)
    for place in range(page.tab_bar.count()):
        page.tab_bar.setCurrentIndex(place)
        analyst.wait()
    return weakref.ref(page), weakref.ref(page.fitted.analysis)


def test_a_deleted_model_is_freed_once_it_is_too_old_to_undo(analyst, loans, monkeypatch):
    analyst.open(loans)
    page, analysis = fit_and_view(analyst, "Tree")
    before, commands = analyst.project, analyst.workspace.commands
    commands["delete"].trigger()
    settle(analyst)
    analyst.qtbot.waitUntil(lambda: page() is None)
    assert bytes_let_go(before, analyst.project) > analysis().problem.training.matrix.nbytes
    del before

    monkeypatch.setattr(document, "_MOST_BYTES", 1_000)
    for target in ("Spend", "Region", "Age"):
        assert analysis() is not None
        sheet = analyst.project.sheets[0]
        analyst.workspace.operations.set_plan(sheet, sheet.plan.with_target(target), target)
        settle(analyst)
    analyst.qtbot.waitUntil(lambda: analysis() is None)
    for _ in range(3):
        commands["undo"].trigger()
    assert analyst.project.sheets[0].plan.settings.target == "Loan"
    assert not commands["undo"].isEnabled()


def test_models_share_their_rows_and_a_closed_project_is_freed(analyst, loans):
    analyst.open(loans)
    analyst.fit("Loan")
    fit_and_view(analyst, "Boosting")
    analyst.press("Compare")
    problems = {weakref.ref(each.analysis.problem) for each in analyst.project.models}
    table = weakref.ref(analyst.project.sheets[0].table)
    assert len(problems) == 1
    analyst.open(loans)
    analyst.press("Don't save")
    settle(analyst)
    (problem,) = problems
    analyst.qtbot.waitUntil(lambda: problem() is None and table() is None)
