"""Every screen can be learned from its tooltips, read aloud, and worked from the keyboard."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenuBar,
    QSlider,
    QTabBar,
    QToolBar,
    QWidget,
)

from leafbook_app.charts.view import ChartView
from leafbook_app.effects.dials import CurveSlider
from leafbook_app.effects.painted import PaintedChart
from leafbook_app.tree_view.canvas import TreeCanvas
from leafbook_app.widgets.segments import Segments
from tests.app.screens import every_screen

INPUTS = (QLineEdit, QComboBox, QAbstractSpinBox, QCheckBox, QSlider)
CONTROLS = (
    *INPUTS,
    QAbstractButton,
    QAbstractItemView,
    QTabBar,
    ChartView,
    PaintedChart,
    TreeCanvas,
    CurveSlider,
)
# What is inside these is worked through them, or through the menus.
WHOLES = (*INPUTS, QAbstractItemView, QTabBar, QToolBar, QMenuBar)


def on_view(window, kinds):
    found = (each for each in window.findChildren(QWidget) if isinstance(each, kinds))
    return [each for each in found if each.isVisible() and each.isEnabled() and each.window() is window]


def reached_by_tab(analyst, window):
    window.activateWindow()
    analyst.qtbot.waitUntil(window.isActiveWindow)
    reached = []
    while True:
        analyst.qtbot.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
        if (focus := QApplication.focusWidget()) in reached:
            return reached
        reached.append(focus)


def faults_of(analyst, window):
    labels = {each.buddy(): each.text() for each in on_view(window, QLabel) if each.buddy()}
    reached = reached_by_tab(analyst, window)
    for each in on_view(window, CONTROLS):
        holder = each.parentWidget()
        if isinstance(holder, WHOLES) or isinstance(each, QHeaderView):
            continue
        name = (
            each.accessibleName() or labels.get(each) or (isinstance(each, QAbstractButton) and each.text())
        )
        what = f"{type(each).__name__} '{name or ''}' in {type(holder).__name__}"
        is_choice = isinstance(holder, Segments)
        if not name:
            yield f"{what} has no accessible name"
        if (isinstance(each, INPUTS) or is_choice) and not each.toolTip():
            yield f"{what} has no tooltip"
        if not any(stop in reached for stop in (holder.buttons.values() if is_choice else [each])):
            yield f"{what} is not reached by Tab"
    texts = [*labels.values(), *(each.text() for each in on_view(window, QAbstractButton))]
    texts += [menu.text() for bar in on_view(window, QMenuBar) for menu in bar.actions()]
    keys = Counter(QKeySequence.mnemonic(text).toString() for text in texts)
    yield from (f"{key} means {count} things" for key, count in keys.items() if key and count > 1)


def test_every_control_has_a_name_a_tooltip_and_a_place_in_the_tab_order(analyst, loans):
    faults = []
    for screen, window in every_screen(analyst, loans, "Loan"):
        analyst.wait()
        faults += [f"{screen}: {fault}" for fault in faults_of(analyst, window)]
    assert not faults, "\n".join(faults)


def test_enter_alone_goes_through_the_wizard(analyst, loans):
    analyst.open(loans)
    wizard = analyst.start_wizard("Loan")
    for _ in wizard.pageIds():
        analyst.qtbot.keyClick(wizard.focusWidget(), Qt.Key.Key_Return)
        analyst.wait()
    assert len(analyst.project.models) == 1
