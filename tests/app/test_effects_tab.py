"""The Effects tab, by clicks and keys."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QToolButton

from leafbook_app.effects.tab import EffectsTab
from leafbook_app.grid.page import SheetPage
from leafbook_app.shell.export_dialog import ExportDialog
from leafbook_engine import partial_dependence

LEFT = Qt.MouseButton.LeftButton


def open_effects(analyst, target, method="Tree"):
    analyst.qtbot.waitUntil(lambda: len(analyst.shown(QToolButton, analyst.workspace.toolbar)) > 2)
    analyst.fit(target, method)
    analyst.press("Effects", analyst.workspace.toolbar)
    return analyst.page.open_tab(EffectsTab)


def pick(analyst, tab, name, wait=True):
    (item,) = tab.rail.list.findItems(name, Qt.MatchFlag.MatchExactly)
    analyst.qtbot.mouseClick(tab.rail.list.viewport(), LEFT, pos=tab.rail.list.visualItemRect(item).center())
    if wait:
        analyst.wait()


def on_screen(view, x, y):
    return view.canvas.mapFromScene(view.box.mapViewToScene(QPointF(x, y)))


def drag(analyst, widget, start, end):
    analyst.qtbot.mousePress(widget, LEFT, pos=start)
    for point in ((start + end) / 2, end):
        analyst.qtbot.wait(15)  # pyqtgraph drops moves that come faster than a hand could make them
        analyst.qtbot.mouseMove(widget, point)
    analyst.qtbot.mouseRelease(widget, LEFT, pos=end)
    analyst.wait()


def test_from_the_overview_to_rows_in_the_grid(analyst, loans):
    analyst.open(loans)
    tab = open_effects(analyst, "Loan", "Boosting")
    assert tab.overview.plots[0].chart.grid.name in ("Income", "Region", "Spend")
    analyst.click(tab.overview.views[0].canvas.viewport())
    assert tab.detail.plot.request.predictors == (tab.overview.plots[0].chart.grid.name,)

    next(each for each in tab.settings.classes.menu.actions() if each.text() == "No").trigger()
    pick(analyst, tab, "Income")
    yes, no = tab.detail.plot.chart.curves
    assert (yes.name, no.name) == ("Yes", "No")
    assert yes.values + no.values == pytest.approx(1)
    analyst.press("Each row", tab)
    analyst.choose(tab.settings.colour, "Region")
    view, fan = tab.detail.flat, tab.detail.plot.chart.fan
    assert fan.groups.names == ("<b>East & Co", "North", "South")
    assert "200 curves drawn" in tab.detail.caption.text()
    analyst.qtbot.waitUntil(lambda: view.fan.is_sharp)

    drag(analyst, view.canvas.viewport(), on_screen(view, 170, 0.45), on_screen(view, 190, fan.values.max()))
    chosen = fan.rows[view.fan.chosen]
    assert len(chosen) > 50
    assert "North" not in set(analyst.project.sheets[0].table.frame["Region"][chosen])
    analyst.press("Show rows", tab)
    assert isinstance(analyst.page, SheetPage)
    assert analyst.page.view.grid.rowCount() == len(chosen)


def test_what_if(analyst, loans):
    analyst.open(loans)
    tab = open_effects(analyst, "Spend", "Random forest")
    analyst.press("In detail", tab)
    analyst.press("Each row", tab)
    view, fan = tab.detail.flat, tab.detail.plot.chart.fan
    top = int(fan.at(60).argmax())
    analyst.qtbot.mouseClick(view.canvas.viewport(), LEFT, pos=on_screen(view, 60, fan.at(60)[top]))
    analyst.wait()
    panel, model = tab.what_if, tab.fitted.analysis.model
    assert panel.isVisible()
    assert panel.row_box.value() in fan.row_numbers[fan.at(60) > fan.at(60)[top] - 3]

    row = analyst.project.sheets[0].table.frame.iloc[[panel.row_box.value() - 2]]
    income, others_before = panel.dials[0], panel.dials[1].slider.values
    analyst.type(income.editor, "900\r")
    assert panel.scenario.prediction == pytest.approx(model.predict(row.assign(Income=900))[0])
    assert panel.waterfall.effect.running[-1] == pytest.approx(panel.scenario.prediction)
    assert "outside the training range" in panel.warning.text()
    assert not np.array_equal(panel.dials[1].slider.values, others_before)
    analyst.type(income.editor, "lots\r")
    assert panel.warning.text() == "'lots' is not a number."
    analyst.press("Reset", panel)
    assert panel.scenario.prediction == pytest.approx(model.predict(row)[0])
    assert not panel.warning.isVisible()
    drag(analyst, income.slider, income.slider.rect().center(), QPoint(2, 20))
    assert float(income.editor.text()) == tab.fitted.analysis.problem.training.matrix[0].min()


def test_switching_predictor_cancels_the_job_before(analyst, loans):
    analyst.open(loans)
    tab = open_effects(analyst, "Spend")
    analyst.press("In detail", tab)
    pick(analyst, tab, "Age", wait=False)
    (first,) = [job for job in tab.jobs.running if job.owner is tab]
    pick(analyst, tab, "Region")
    assert first.progress.cancelled
    assert tab.detail.plot.chart.grid.name == "Region"


def test_pairs_surfaces_and_pictures(analyst, loans, tmp_path):
    analyst.open(loans)
    tab = open_effects(analyst, "Loan")
    pictures = [tab.overview.picture()]
    analyst.press("In detail", tab)
    analyst.press("Centred", tab)
    for kind, start in (("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")):
        tab.detail.picture().saver(tmp_path / f"fan.{kind}")()
        assert (tmp_path / f"fan.{kind}").read_bytes().startswith(start)
    picture = QImage(tmp_path / "fan.png")
    blank = [picture.pixelColor(picture.width() // 4, y) == QColor("white") for y in range(picture.height())]
    assert 0.6 < np.mean(blank) < 0.99
    analyst.press("Pairs", tab)
    assert set(tab.detail.plot.request.predictors) == {"Income", "Region"}
    analyst.press("3-D surface", tab)
    surface = tab.detail.solid
    before, centre = surface.picture().image(), surface.rect().center()
    drag(analyst, surface, centre, centre * 1.3)
    assert surface.picture().image() != before
    for picture in [*pictures, tab.detail.picture()]:
        pixels = picture.image().convertToFormat(QImage.Format.Format_Grayscale8)
        assert np.frombuffer(pixels.constBits(), np.uint8).std() > 5


def test_other_rows_own_points_pins_and_the_report(analyst, loans, tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        (frame := pd.read_csv(loans)).to_excel(writer, sheet_name="Loans", index=False)
        frame[:30].drop(columns="Spend").to_excel(writer, sheet_name="New", index=False)
        frame[["Age"]][:20].to_excel(writer, sheet_name="Ages", index=False)
    analyst.open(book)
    tab = open_effects(analyst, "Spend")
    analyst.press("In detail", tab)
    analyst.press("Pin curve", tab)
    tab = open_effects(analyst, "Spend", "Bagging")
    analyst.press("In detail", tab)
    assert [each.is_pinned for each in tab.detail.plot.chart.curves] == [False, True]
    analyst.press("Clear pins", tab)

    analyst.choose(tab.settings.rows, "Sheet: Ages")
    assert "no column for Income" in tab.problem.text()
    analyst.choose(tab.settings.rows, "Sheet: New")
    analyst.type(tab.settings.points[0], "50 to 150 by 50\r")
    assert not tab.problem.isVisible()
    tab.detail.flat.copy_numbers()
    lines = [line.split("\t") for line in QApplication.clipboard().text().splitlines()[1:]]
    direct = partial_dependence(
        tab.fitted.analysis.model, frame[:30], ["Income"], grid={"Income": [50, 100, 150]}
    )
    assert np.array(lines, float).T.tolist() == [[50, 100, 150], direct.values.tolist()]

    analyst.click(tab.detail.edit)
    dialog = analyst.dialog(QDialog)
    analyst.type(analyst.shown(QLineEdit, dialog)[0], "Spend <rises>\r")
    analyst.press("Add to report", tab)
    analyst.workspace.document.undo()
    assert not analyst.project.models[-1].effects
    analyst.workspace.document.redo()
    analyst.press("Export to Excel", analyst.workspace.toolbar)
    dialog = analyst.dialog(ExportDialog)
    analyst.type(dialog.path, str(tmp_path / "report.xlsx"))
    analyst.click(dialog.export)
    assert "saved" in analyst.message()
    sheet = openpyxl.load_workbook(tmp_path / "report.xlsx")["RT_Effects"]
    assert len(sheet._charts) == 1
    assert "Spend <rises>" in [row[0] for row in sheet.values]
