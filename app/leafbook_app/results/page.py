"""A model's tab in the window, which holds its result tabs."""

from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from leafbook_app.document.operations import Operations
from leafbook_app.effects.tab import EffectsTab
from leafbook_app.results.importance_tab import ImportanceTab
from leafbook_app.results.members_tab import MembersTab
from leafbook_app.results.performance_tab import PerformanceTab
from leafbook_app.results.rows_tab import RowsTab
from leafbook_app.results.rules_tab import RulesTab
from leafbook_app.results.summary_tab import SummaryTab
from leafbook_app.results.tab import ResultTab
from leafbook_app.results.tables_tab import TablesTab
from leafbook_app.results.tree_tab import TreeTab
from leafbook_app.widgets.basics import STRETCH, ElidedLabel, button, column, frame, row
from leafbook_app.widgets.segments import Segments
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
        self._tabs: dict[type[ResultTab], ResultTab] = {}
        self.tab_bar, self._stack = QTabBar(expanding=False), QStackedWidget()
        for kind in self._kinds:
            self.tab_bar.addTab(kind.title_for(fitted))
        self.parts = Segments({part: part.title for part in fitted.analysis.scores})
        self.parts.select(self.part)
        self._about = ElidedLabel(look="muted")
        stale = ElidedLabel("The sheet has changed since this model was fitted.")
        refit = button("Fit again", self.refit_wanted.emit, "link")
        self.out_of_date = frame(row(stale, refit, STRETCH, margins=(12, 3, 10, 3)), "notice")
        bar = row(self.tab_bar, STRETCH, self._about, self.parts, margins=(4, 0, 10, 0), spacing=14)
        self.setLayout(column(frame(bar, "bar"), self.out_of_date, (self._stack, 1), spacing=0))

        self.tab_bar.setCurrentIndex(self._kinds.index(TreeTab if fitted.nodes else SummaryTab))
        self.tab_bar.currentChanged.connect(self._show_tab)
        self.parts.chosen.connect(self._set_part)

    @property
    def status(self) -> str:
        return self.fitted.analysis.study.partition.description

    def show_project(self, project: Project) -> None:
        fitted = project.model(self.fitted.id) or self.fitted
        self.out_of_date.setVisible(project.is_out_of_date(fitted))
        self._about.setText(f"Predicting {fitted.analysis.model.target.name}")
        self.fitted = fitted
        if self._stack.count():
            self._show_tab()
        else:
            self._operations.jobs.later(self._make_first_tab, self, "tab")

    def open_tab[Tab: ResultTab](self, kind: type[Tab]) -> Tab:
        self.tab_bar.setCurrentIndex(self._kinds.index(kind))
        self._show_tab()
        return cast(Tab, self._tabs[kind])

    def _set_part(self, part: Part) -> None:
        self.part = Part(part)
        self._show_tab()

    def _make_first_tab(self) -> None:
        """Making a tab and first painting it are each slow, so the window gets a turn between them."""
        self._current_tab()
        self._operations.jobs.later(self._show_tab, self, "tab")

    def _current_tab(self) -> ResultTab:
        kind = self._kinds[self.tab_bar.currentIndex()]
        if (tab := self._tabs.get(kind)) is None:
            self._tabs[kind] = tab = kind(self._operations, self.fitted, self.part)
            tab.setParent(self._stack)
            tab.rows_wanted.connect(self.rows_wanted)
            tab.remedy_chosen.connect(self.remedy_chosen)
            tab.node_wanted.connect(lambda node: self.open_tab(TreeTab).viewer.show_node(node))
            tab.refresh()
        elif (tab.fitted, tab.part) != (self.fitted, self.part):
            tab.show_results(self.fitted, self.part)
        return tab

    def _show_tab(self) -> None:
        tab = self._current_tab()
        if self._stack.indexOf(tab) < 0:
            self._stack.addWidget(tab)
        self.parts.setVisible(tab.follows_part)
        self._stack.setCurrentWidget(tab)
        had_focus = self.hasFocus()
        self.setFocusProxy(tab)
        if had_focus:
            tab.setFocus()
