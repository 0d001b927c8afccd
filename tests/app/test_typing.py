"""Numbers in the user's own style, and mistakes that must not trap them in the wizard."""

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWizard

from leafbook_app.grid.filter_dialog import RangeForm
from leafbook_app.widgets import numbers
from leafbook_app.widgets.numbers import DecimalBox, typed_number
from leafbook_engine.core.number_style import NumberStyle, writing_in
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.data.queries import Between
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.effects.typed import typed_value


@pytest.fixture
def german():
    before = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    with writing_in(NumberStyle(".", ",")):
        yield
    QLocale.setDefault(before)


@pytest.mark.parametrize("text", ["0.001", "0,001"])
def test_either_mark_is_a_decimal_mark_in_germany(qtbot, german, text):
    qtbot.addWidget(box := DecimalBox(decimals=3, maximum=1e6))
    box.selectAll()
    qtbot.keyClicks(box, f"{text}\r")
    assert box.value() == typed_value(text, Predictor("x", ColumnType.NUMBER)) == 0.001
    assert typed_number(text) == 0.001


@pytest.mark.parametrize(
    ("marks", "text", "number"),
    [
        (".,", "1.500", 1500),
        (".,", "-1.250,50", -1250.5),
        (".,", "1,500", 1.5),
        (".,", "1.5", 1.5),
        (",.", "1,500", 1500),
        (",.", "1,5", 1.5),
        ("\u202f,", "1 250,5", 1250.5),
    ],
)
def test_a_box_reads_a_number_as_the_grid_does(qtbot, marks, text, number):
    with writing_in(NumberStyle(*marks)):
        qtbot.addWidget(box := DecimalBox(decimals=2, minimum=-1e6, maximum=1e6))
        box.selectAll()
        qtbot.keyClicks(box, f"{text}\r")
        assert box.value() == typed_number(text) == typed_number(box.text()) == number


def test_a_filter_s_bound_is_not_mistaken_for_a_level(qtbot, german, monkeypatch):
    monkeypatch.setattr(numbers, "_own_words", lambda: ["1.234"])
    qtbot.addWidget(form := RangeForm(None, Between("1.234")))
    assert form.low.text() == "1,234"
    assert form.condition(False) == Between("1.234")


def test_a_problem_blocks_finish_alone_and_only_while_it_matters(analyst, loans, german):
    analyst.open(loans)
    wizard = analyst.start_wizard("Loan")
    finish = wizard.button(QWizard.WizardButton.FinishButton)
    analyst.next(wizard)
    analyst.choose(wizard.partition.form.fields["method"], "From a column of t, v and s")
    wizard.back()
    assert not finish.isEnabled()
    analyst.next(wizard)
    assert not finish.isEnabled()
    method = wizard.partition.form.fields["method"]
    analyst.choose(method, method.itemText(method.findData("random")))
    analyst.next(wizard)

    card = wizard.method.cards["boosting"]
    card.tick.click()
    rate = next(form.fields["learning_rate"] for form in card.forms if "learning_rate" in form.fields)
    analyst.type(rate, "0.001")
    assert wizard.draft.plan.options["boosting"].learning_rate == 0.001
    for put_right in (lambda: analyst.press("Reset to defaults", card), card.tick.click):
        analyst.type(rate, "abc")
        assert not finish.isEnabled()
        put_right()
        assert finish.isEnabled()
        assert rate.text() != "abc"
    wizard.reject()


def test_a_step_s_name_opens_its_page_ready_for_typing(analyst, loans):
    analyst.open(loans)
    wizard = analyst.start_wizard("Loan")
    analyst.click(wizard.data.steps[1])
    assert wizard.currentPage() is wizard.partition
    analyst.qtbot.keyClicks(wizard.focusWidget(), "70\t")
    assert wizard.draft.plan.settings.partition.training == 70
