"""Finding, filtering, editing and the notices' remedies, by keys and clicks."""

import openpyxl
import pandas as pd
from openpyxl.worksheet.table import Table
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from leafbook_app.grid.filter_dialog import FilterDialog
from leafbook_app.grid.model import Ink
from leafbook_app.shell.reading_dialog import ReadingDialog

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
SHOPS = (
    "Shop\tRegion\tOpened\tSales\r\n"
    "Ash\tNorth\t01/02/2024\t10\r\n"
    "Birch\tnorth\t03/04/2024\t20\r\n"
    "Cedar\tNA\t05/06/2024\tn/a\r\n"
    "Elm\tNorth\t07/08/2024\t40\r\n"
    "Total\t\t\t70\r\n"
)


def paste_shops(analyst):
    QApplication.clipboard().setText(SHOPS)
    analyst.press("Paste from Excel")
    return analyst.page


def shown(page, column):
    grid = page.view.grid
    return [grid.index(row, column).data() for row in range(grid.rowCount())]


def select(page, top, left, bottom, right):
    page.view.go_to(top, left)
    block = QItemSelection(page.view.grid.index(top, left), page.view.grid.index(bottom, right))
    page.view.selectionModel().select(block, QItemSelectionModel.SelectionFlag.ClearAndSelect)


def run(analyst, *commands):
    for command in commands:
        analyst.workspace.commands[command].trigger()
        analyst.wait()


def enter(analyst, text, key=Key.Key_Return):
    analyst.qtbot.keyClicks(analyst.page.view, text[0])
    analyst.qtbot.keyClicks(analyst.page.editing.editor, text[1:])
    analyst.qtbot.keyClick(analyst.page.editing.editor, key)


def test_pasted_cells_open_and_each_doubt_has_its_fix(analyst):
    QApplication.clipboard().clear()
    analyst.press("Paste from Excel")
    assert "no cells to paste" in analyst.message()
    page = paste_shops(analyst)
    assert analyst.window.windowTitle().startswith("Pasted data")
    assert shown(page, 1) == ["North", "North", "NA", "North"]
    analyst.press("Treat as missing")
    analyst.press("Keep them apart")
    assert shown(page, 1) == ["North", "north", "", "North"]
    analyst.press("Day or month first?")
    analyst.press("Day first: 1 February", analyst.dialog(QMessageBox))
    analyst.press("Include")
    assert shown(page, 2)[0] == "2024-02-01"
    assert shown(page, 1) == ["North", "north", "", "North", ""]
    assert shown(page, 3) == ["10", "20", "n/a", "40", "70"]
    run(analyst, *["undo"] * 4)
    assert shown(page, 1) == ["North", "North", "NA", "North"]


def test_cells_are_typed_cleared_pasted_and_undone(analyst):
    page, keys = paste_shops(analyst), analyst.qtbot
    page.view.go_to(0, 3)
    for text in ("11", "$2,200", "33"):  # faster than the edits are made
        enter(analyst, text)
    enter(analyst, "99", Key.Key_Escape)
    analyst.wait()
    assert shown(page, 3) == ["11", "2200", "33", "40"]
    keys.keyClick(page.view, Key.Key_F2)
    keys.keyClicks(page.editing.editor, ".5")
    keys.keyClick(page.editing.editor, Key.Key_Tab)
    enter(analyst, "many")
    analyst.wait()
    assert 'cannot take "many"' in analyst.message()
    assert shown(page, 3)[3] == "40.5"

    page.sort(falling=True)
    analyst.wait()
    page.view.go_to(0, 0)
    QApplication.clipboard().setText("=Oak\tWest\nYew\tNORTH\n")
    keys.keyClick(page.view, Key.Key_V, CONTROL)
    select(page, 2, 1, 3, 2)
    keys.keyClick(page.view, Key.Key_Delete)
    analyst.wait()
    assert (shown(page, 0), shown(page, 1)) == (["=Oak", "Yew", "Cedar", "Ash"], ["West", "North", "", ""])
    assert page.sheet.table.frame["Shop"].tolist() == ["Ash", "=Oak", "Cedar", "Yew"]
    page.view.go_to(3, 0)
    run(analyst, "paste_cells")
    assert "do not fit" in analyst.message()
    run(analyst, *["undo"] * 6)
    pd.testing.assert_frame_equal(page.sheet.table.frame, page.sheet.data.original.frame)
    run(analyst, "redo")
    assert shown(page, 3) == ["20", "40", "n/a", "11"]


def test_find_and_filter_change_only_the_view(analyst):
    page = paste_shops(analyst)
    analyst.type(page.find_box, "nor")
    analyst.qtbot.keyClick(page.find_box, Key.Key_Return)
    assert (page.find_box.tally.text(), page.view.currentIndex().row()) == ("2 of 3", 1)
    run(analyst, "filter")
    dialog = analyst.dialog(FilterDialog)
    assert dialog.form.levels.item(0).text() == "NA  (1)"
    dialog.form.levels.item(0).setCheckState(Qt.CheckState.Unchecked)
    analyst.press("OK", dialog)
    page.view.go_to(0, 3)
    run(analyst, "sort_down", "filter")
    dialog = analyst.dialog(FilterDialog)
    analyst.type(dialog.form.low, "lots")
    analyst.press("OK", dialog)
    assert "not a number" in dialog.problem.text()
    analyst.type(dialog.form.low, "20")
    analyst.press("OK", dialog)
    assert shown(page, 0) == ["Elm", "Birch"]
    assert page.filtering.text.text() == "Filtered by Region, Sales: 2 of 4 rows"
    run(analyst, "filter_value")
    assert shown(page, 0) == ["Elm"]
    analyst.press("Show all rows")
    assert len(shown(page, 0)) == 4
    assert not analyst.workspace.document.undo_title


def test_excluded_rows_are_counted_and_mark_the_model(analyst, loans):
    before = loans.read_bytes()
    analyst.open(loans)
    page, model_page = analyst.page, analyst.fit("Loan")
    analyst.workspace.pages.open(page.sheet.id)
    select(page, 0, 1, 4, 1)
    run(analyst, "exclude")
    assert page.status == "600 rows (5 excluded), 6 columns"
    assert [page.view.grid.ink(row, 2) for row in (4, 5)] == [Ink.STRUCK, Ink.PLAIN]
    analyst.workspace.pages.open(model_page.fitted.id)
    analyst.press("Fit again")
    assert page.status == "600 rows: 355 training, 237 validation, 3 no target, 5 excluded"
    analyst.workspace.pages.open(page.sheet.id)
    analyst.press("Include all")
    assert not len(page.sheet.table.excluded)
    assert loans.read_bytes() == before


def test_columns_change_in_bulk_and_a_target_brings_flags_and_rates(analyst, loans):
    frame = pd.read_csv(loans)
    frame.assign(Copy=frame["Loan"]).to_csv(loans, index=False)
    analyst.open(loans)
    page = analyst.page
    page.view.go_to(0, 5)
    analyst.choose(page.panel.role, "Target")
    doubts = [heading.doubt for heading in page.view.grid.headings]
    assert (doubts[0], doubts[1], doubts[6]) == ("looks like an ID", "", "alone gives Loan away")
    page.view.go_to(0, 2)
    analyst.wait()
    rates = frame.dropna(subset="Loan").groupby("Region")["Loan"].agg(lambda loan: (loan == "Yes").mean())
    chart = page.panel.target_chart.chart
    assert dict(zip(chart.labels, chart.values, strict=True)) == rates.to_dict()

    select(page, 0, 3, 0, 5)
    analyst.choose(page.panel.role, "Ignored")
    analyst.choose(page.panel.type, "Category")
    assert (page.sheet.plan.settings.ignored, page.sheet.plan.settings.target) == ({"Age", "Spend"}, "Loan")
    assert [page.sheet.table.types[name] for name in ("Income", "Age", "Spend")] == [
        "number",
        *["category"] * 2,
    ]


def test_the_change_dialog_offers_tables_and_the_first_row(analyst, tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, 5], [2, 3], [7, 4], [], ["c", "d"], [8, 6], [9, 1]):
        book.active.append(row)
    book.active.add_table(Table(displayName="Lower", ref="A6:B8"))
    book.save(tmp_path / "two.xlsx")
    analyst.open(tmp_path / "two.xlsx")
    analyst.press("Change")
    dialog = analyst.dialog(ReadingDialog)
    analyst.choose(dialog.tables, "Lower  (Sheet!A6:B8)")
    analyst.choose(dialog.boxes["header"], "Is data")
    analyst.press("OK", dialog)
    assert shown(analyst.page, 0) == ["c", "8", "9"]
