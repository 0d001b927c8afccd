import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from leafbook_app.results.tree_tab import TreeTab
from leafbook_app.shell.export_dialog import ExportDialog
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted, rounded
from leafbook_engine.data.partition import Part
from leafbook_engine.project.file import load_project, save_project


@pytest.fixture
def viewer(analyst, loans):
    analyst.open(loans)
    viewer = analyst.fit("Loan").open_tab(TreeTab).viewer
    viewer.modes.setCurrentIndex(1)
    analyst.wait()
    return viewer


def choose(analyst, panel, start):
    place = next(place for place, each in enumerate(panel.offers.trials) if each.title.startswith(start))
    spot = panel.table.visualRect(panel.offers.index(place, 0)).center()
    analyst.qtbot.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def test_a_typed_cut_is_costed_made_saved_exported_and_undone(analyst, viewer, tmp_path):
    panel, original = viewer.steering, analyst.project.models[0].analysis
    choose(analyst, panel, "Income")
    analyst.type(panel.cut, "5000")
    assert "the same way" in panel.cost.text()
    assert not panel.apply.isEnabled()
    analyst.type(panel.cut, "100")
    promised = panel.cost.text()
    assert analyst.project.models[0].analysis is original
    analyst.click(panel.apply)

    steered = analyst.project.models[0].analysis
    assert steered.model.tree.cut[0] == 100
    assert f"→ {rounded(steered.scores[Part.VALIDATION].metrics['log_loss'])} " in promised
    assert promised in panel.last.text()
    assert viewer.canvas.faces[0].tests[0] == "< 100?"

    save_project(analyst.project, tmp_path / "steered.leafbook")
    reopened = load_project(tmp_path / "steered.leafbook", Progress()).models[0].analysis.model
    frame = steered.study.table.frame
    np.testing.assert_array_equal(reopened.predict_proba(frame), steered.model.predict_proba(frame))
    assert reopened.steering == steered.model.steering

    analyst.press("Export to Excel")
    analyst.click(analyst.dialog(ExportDialog).export)
    analyst.message()
    report = tmp_path / "loans - Tree 1.xlsx"
    assert pd.read_excel(report, "CT_SteeredTree", engine="openpyxl")["Question"][0] == "Income < 100"
    book = openpyxl.load_workbook(report)
    assert any(promised in str(row[0]) for row in book["CT_Output"].values)
    assert [len(book[name]._images) for name in ("CT_Output", "CT_SteeredTree", "CT_Rules")] == [1, 1, 0]

    analyst.click(panel.undo)
    assert analyst.project.models[0].analysis is original
    assert viewer.canvas.tree is original.model.tree
    assert not panel.undo.isVisible()


def test_it_says_what_a_split_drops_and_steers_only_the_tree_in_use(analyst, viewer):
    panel = viewer.steering

    def said():
        return " ".join(each.text() for each in analyst.shown(QLabel, viewer))

    assert f"drops the {counted(len(viewer.shown.tree.splits) - 1, 'question')} below" in said()
    analyst.choose(panel.below, "Grow and prune afresh")
    assert "drops" not in said()
    analyst.press("Full", viewer)
    assert not panel.isVisible()
    analyst.press("Use this tree", viewer)
    assert panel.isVisible()
    error = analyst.project.models[0].analysis.scores[Part.VALIDATION].metrics["log_loss"]
    assert panel.offers.trials[0].change.error_before == pytest.approx(error)


def test_pruning_and_growing_follow_the_selected_node_and_enter_applies(analyst, viewer):
    panel = viewer.steering
    viewer.canvas.select(2)
    analyst.wait()
    choose(analyst, panel, "Prune here")
    analyst.click(panel.apply)
    assert viewer.canvas.selected == 2
    assert 2 in viewer.canvas.tree.leaves
    choose(analyst, panel, "Grow one level")
    analyst.click(panel.apply)
    assert viewer.canvas.tree.leaf_counts[2] == 2

    choose(analyst, panel, "Age")
    panel.cut.selectAll()
    analyst.qtbot.keyClicks(panel.cut, "40")
    analyst.qtbot.keyClick(panel.cut, Qt.Key.Key_Return)
    analyst.wait()
    assert viewer.canvas.tree.cut[2] == 40
    assert len(analyst.project.models[0].analysis.model.steering) == 3
