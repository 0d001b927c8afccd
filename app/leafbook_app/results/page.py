"""A model's tab in the window, which holds its result tabs."""

from functools import partial
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from leafbook_app.document.operations import Operations
from leafbook_app.effects.tab import EffectsTab
from leafbook_app.results.importance_tab import ImportanceTab
from leafbook_app.results.members_tab import MembersTab
from leafbook_app.results.part_switch import part_switch
from leafbook_app.results.performance_tab import PerformanceTab
from leafbook_app.results.rows_tab import RowsTab
from leafbook_app.results.rules_tab import RulesTab
from leafbook_app.results.summary_tab import SummaryTab
from leafbook_app.results.tab import ResultTab
from leafbook_app.results.tables_tab import TablesTab
from leafbook_app.results.tree_tab import TreeTab
from leafbook_app.widgets.basics import STRETCH, ElidedLabel, button, column, frame, row
from leafbook_engine.data.partition import Part
from leafbook_engine.project.records import Fitted, Project

_TABS: tuple[type[ResultTab], ...] = (
    SummaryTab,
    TreeTab,
    MembersTab,
    RulesTab,
    TablesTab,
    PerformanceTab,
    ImportanceTab,
    EffectsTab,
    RowsTab,
)


class ModelPage(QWidget):
    """Each tab is built, and brought up to date, only when it is looked at."""

    rows_wanted = Signal(object, str)
    remedy_chosen = Signal(object)
    refit_wanted = Signal()

    def __init__(self, operations: Operations, fitted: Fitted) -> None:
        super().__init__()
        self._operations = operations
        self.fitted, self.part = fitted, fitted.analysis.main_part
        self._kinds = [kind for kind in _TABS if kind.applies_to(fitted)]
        self._filled: set[ResultTab] = set()
        self._tabs: dict[type[ResultTab], ResultTab] = {}
        self.tab_bar, self._stack = QTabBar(expanding=False), QStackedWidget()
        self.tab_bar.setAccessibleName("Results")
        for kind in self._kinds:
            self.tab_bar.setTabToolTip(self.tab_bar.addTab(kind.title_for(fitted)), f"{kind.help} (Ctrl+Tab)")
        self.parts = part_switch(fitted.analysis.scores)
        self.parts.select(self.part)
        self._about = ElidedLabel(look="muted")
        stale = ElidedLabel("The sheet has changed since this model was fitted.")
        refit = button(
            "Fit again", self.refit_wanted.emit, "link", "With the same settings, on the sheet as it is now"
        )
        self.out_of_date = frame(row(stale, refit, STRETCH, margins=(12, 3, 10, 3)), "notice")
        bar = row(self.tab_bar, STRETCH, self._about, self.parts, margins=(4, 0, 10, 0), spacing=14)
        self.setLayout(column(frame(bar, "bar"), self.out_of_date, (self._stack, 1), spacing=0))

        self.tab_bar.setCurrentIndex(self._kinds.index(TreeTab if fitted.nodes else SummaryTab))
        self.tab_bar.currentChanged.connect(lambda: self._show_soon())
        self.parts.chosen.connect(self._set_part)
        for keys, step in (("Ctrl+Tab", 1), ("Ctrl+Shift+Tab", -1)):
            QShortcut(QKeySequence(keys), self, partial(self._turn, step))

    @property
    def status(self) -> str:
        return self.fitted.analysis.study.partition.description

    def show_project(self, project: Project) -> None:
        fitted = project.model(self.fitted.id) or self.fitted
        self.out_of_date.setVisible(project.is_out_of_date(fitted))
        self._about.setText(f"Predicting {fitted.analysis.model.target.name}")
        self.fitted = fitted
        self._show_soon()

    def open_tab[Tab: ResultTab](self, kind: type[Tab]) -> Tab:
        self.tab_bar.setCurrentIndex(self._kinds.index(kind))
        self._show_tab()
        return cast(Tab, self._tabs[kind])

    def _turn(self, step: int) -> None:
        self.tab_bar.setCurrentIndex((self.tab_bar.currentIndex() + step) % self.tab_bar.count())
        self.setFocus()

    def _set_part(self, part: Part) -> None:
        self.part = Part(part)
        self._show_tab()

    def _show_soon(self, steps_done: int = 0) -> None:
        """Making a tab, filling it and first painting it are each slow, so each gets a turn of its own."""
        steps = self._made_tab, self._current_tab, self._show_tab
        if not steps_done and self._tabs.get(self._kinds[self.tab_bar.currentIndex()]) in self._filled:
            self._show_tab()
        elif steps_done < len(steps):

            def step() -> None:
                steps[steps_done]()
                self._show_soon(steps_done + 1)

            self._operations.jobs.later(step, self, "tab")

    def _made_tab(self) -> ResultTab:
        kind = self._kinds[self.tab_bar.currentIndex()]
        if (tab := self._tabs.get(kind)) is None:
            self._tabs[kind] = tab = kind(self._operations, self.fitted, self.part)
            tab.setParent(self._stack)
            tab.rows_wanted.connect(self.rows_wanted)
            tab.remedy_chosen.connect(self.remedy_chosen)
            tab.node_wanted.connect(lambda node: self.open_tab(TreeTab).viewer.show_node(node))
        return tab

    def _current_tab(self) -> ResultTab:
        tab = self._made_tab()
        if tab not in self._filled or (tab.fitted, tab.part) != (self.fitted, self.part):
            self._filled.add(tab)
            tab.show_results(self.fitted, self.part)
        return tab

    def _show_tab(self) -> None:
        tab = self._current_tab()
        if self._stack.indexOf(tab) < 0:
            self._stack.addWidget(tab)
        self.parts.setVisible(tab.follows_part)
        focus, is_new = self.window().focusWidget(), tab is not self.focusProxy()
        takes_focus = focus is not None and (focus is self or self._stack.isAncestorOf(focus))
        self._stack.setCurrentWidget(tab)
        self.setFocusProxy(tab)
        if takes_focus and is_new:
            tab.setFocus()
