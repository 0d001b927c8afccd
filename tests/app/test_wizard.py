import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWizard

from leafbook_app.grid.roles import Role
from leafbook_app.wizard.table_editors import TableDialog
from leafbook_engine.data.partition import Part


def can_finish(wizard):
    return wizard.button(QWizard.WizardButton.FinishButton).isEnabled()


def test_finish_needs_only_a_target_and_doubtful_columns_start_unticked(analyst, loans):
    frame = pd.read_csv(loans)
    frame.assign(Approved=frame["Loan"].map({"Yes": 1, "No": 0})).to_csv(loans, index=False)
    analyst.open(loans)
    wizard = analyst.start_wizard()
    assert not can_finish(wizard)
    analyst.choose(wizard.data.target, "Loan")
    assert can_finish(wizard)
    assert wizard.data.positive.currentText() == "Yes"
    columns = wizard.data.table.columns
    notes = {columns.index(row, 0).data(): columns.index(row, 5).data() for row in range(columns.rowCount())}
    assert (notes["ID"], notes["Approved"]) == ("Looks like an ID", "Alone gives Loan away")

    analyst.press("Untick all", wizard)
    assert "No column is left" in wizard.data.problem.text()
    assert not can_finish(wizard)
    analyst.press("Tick all", wizard)
    used = [name for name, role in wizard.draft.roles.items() if role is Role.PREDICTOR]
    assert used == ["Income", "Region", "Age", "Spend"]


def test_a_target_that_cannot_be_predicted_is_explained_in_place(analyst, tmp_path):
    names = [f"name {number}" for number in range(3000)]
    frame = pd.DataFrame({"x": [1.5, 2.5] * 1500, "Same": "a", "Empty": None, "Names": names})
    frame.to_csv(tmp_path / "bad.csv", index=False)
    analyst.open(tmp_path / "bad.csv")
    wizard = analyst.start_wizard()
    for target, cause in (("Same", "is a in every row"), ("Empty", "is empty"), ("Names", "3,000 different")):
        analyst.choose(wizard.data.target, target)
        assert cause in wizard.data.problem.text()
        assert not can_finish(wizard)


def test_shares_are_dragged_or_typed_and_are_remembered(analyst, loans):
    analyst.open(loans)
    wizard = analyst.start_wizard("Spend")
    analyst.next(wizard)
    page = wizard.partition
    analyst.qtbot.mouseClick(page.bar, Qt.MouseButton.LeftButton, pos=QPoint(round(page.bar.x_of(50)), 20))
    page.shares[Part.TEST].setValue(20)
    analyst.wait()
    assert [line[1] for line in page.counts.rows[1:]] == ["300", "180", "120"]
    analyst.finish(wizard)
    assert list(analyst.page.parts.buttons) == [Part.TRAINING, Part.VALIDATION, Part.TEST]

    settings = analyst.start_wizard().draft.plan.settings
    assert (settings.target, settings.partition.training, settings.partition.test) == ("Spend", 50, 20)


def test_a_mistyped_option_blocks_finish_until_it_is_put_right(analyst, loans):
    analyst.open(loans)
    wizard = analyst.start_wizard("Loan")
    analyst.next(wizard)
    analyst.next(wizard)
    card = wizard.method.cards["tree"]
    analyst.type(card.forms[0].fields["min_leaf"], "0")
    assert "must be a whole number from 1" in wizard.method.problem.text()
    assert not can_finish(wizard)
    analyst.type(card.forms[0].fields["min_leaf"], "")
    analyst.click(card.forms[1].fields["match_xlminer"])
    analyst.finish(wizard)
    options = analyst.page.fitted.analysis.model.options
    assert (options.min_leaf, options.smoothing, options.prune_on) == (1, 0, "misclassification")


def test_costs_are_typed_in_a_table_and_go_with_their_target(analyst, loans):
    analyst.open(loans)
    wizard = analyst.start_wizard("Loan")
    analyst.next(wizard)
    analyst.next(wizard)
    analyst.press("More options", wizard)
    analyst.press("All equal", wizard)
    dialog = analyst.dialog(TableDialog)
    dialog.table.item(1, 0).setData(Qt.ItemDataRole.EditRole, 5.0)
    analyst.press("OK", dialog)
    analyst.finish(wizard)
    assert analyst.page.fitted.analysis.model.costs.tolist() == [[0, 1], [5, 0]]
    assert analyst.fit("Spend").fitted.analysis.model.costs is None


@pytest.mark.parametrize("leave", ["Cancel", "Finish"])
def test_only_finish_changes_the_plan(analyst, loans, leave):
    analyst.open(loans)
    analyst.press(leave, analyst.start_wizard("Loan"))
    assert analyst.project.sheets[0].plan.settings.target == ("Loan" if leave == "Finish" else "")


def test_closing_the_wizard_while_another_sheet_is_read_keeps_that_sheet(analyst, loans, tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        for name, rows in (("Old", 300), ("New", 40)):
            pd.read_csv(loans)[:rows].to_excel(book, sheet_name=name, index=False)
    analyst.open(tmp_path / "two.xlsx")
    wizard = analyst.start_wizard()
    wizard.data.sheet.setCurrentText("New")
    wizard.data.sheet.activated.emit(wizard.data.sheet.currentIndex())
    wizard.reject()
    analyst.wait()
    assert [each.name for each in analyst.project.sheets] == ["Old", "New"]
