"""The tabs along the bottom: one for each open sheet and each model, kept in step with the project."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from leafbook_app.document.operations import Operations
from leafbook_app.grid.page import SheetPage
from leafbook_app.results.compare_page import ComparePage
from leafbook_app.results.page import ModelPage
from leafbook_app.shell.disposal import empty_once_destroyed
from leafbook_app.shell.reading_dialog import ReadingDialog, ask_date_order
from leafbook_app.widgets.basics import literal
from leafbook_app.widgets.messages import show_error
from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice, Remedy
from leafbook_engine.data.levels import OFTEN_MEANT_AS_MISSING
from leafbook_engine.project.records import COMPARISON_ID, DataSheet, Fitted

Page = SheetPage | ModelPage | ComparePage


class Pages(QTabWidget):
    predict_chosen = Signal(str)
    status_changed = Signal()

    def __init__(self, operations: Operations) -> None:
        super().__init__(tabPosition=QTabWidget.TabPosition.South)
        self._operations, self._document = operations, operations.document
        self._pages: dict[int, Page] = {}
        self.tabBar().setAccessibleName("Open sheets and models")
        self.currentChanged.connect(self._update_current)

    @property
    def current(self) -> Page:
        return next(page for page in self._pages.values() if page is self.currentWidget())

    @property
    def current_model(self) -> Fitted | None:
        return page.fitted if isinstance(page := self.current, ModelPage) else None

    @property
    def current_sheet(self) -> DataSheet:
        """The one in view, or that of the model in view."""
        page, project = self.current, self._document.project
        if isinstance(page, SheetPage):
            return project.sheet(page.sheet.id) or project.sheets[0]
        return (
            project.sheet((page.fitted if isinstance(page, ModelPage) else page.models[0]).sheet_id)
            or project.sheets[0]
        )

    def open(self, id: int) -> Page:
        self.setCurrentWidget(self._pages[id])
        self._pages[id].setFocus()
        return self._pages[id]

    def follow_project(self) -> None:
        self.make_pages()
        self._update_current()

    def redraw(self) -> None:
        """Every page is made afresh, since the number format has changed."""
        current = next(id for id, page in self._pages.items() if page is self.current)
        self.blockSignals(True)
        while self._pages:
            self._remove(next(iter(self._pages)))
        self.make_pages()
        self.blockSignals(True)
        self.open(current)
        self.blockSignals(False)
        self._update_current()

    def _remove(self, id: int) -> None:
        page = self._pages.pop(id)
        self._operations.jobs.cancel_all(page)
        self.removeTab(self.indexOf(page))
        empty_once_destroyed(page)
        page.deleteLater()

    def make_pages(self, only: int | None = None) -> None:
        """Empty ones, for whatever has none, or `only` for the one that will be seen first."""
        project = self._document.project
        wanted: dict[int, tuple[str, Callable[[], Page]]] = {
            each.id: (each.name, partial(self._sheet_page, each)) for each in project.sheets
        }
        wanted |= {each.id: (each.name, partial(self._model_page, each)) for each in project.models}
        if len(project.comparable_models) > 1:
            wanted[COMPARISON_ID] = "Compare", partial(ComparePage, self._operations)
        if only is not None:
            wanted = {only: wanted[only]}
        self.blockSignals(True)
        for id in self._pages.keys() - wanted.keys():
            self._remove(id)
        for place, (id, (title, make)) in enumerate(wanted.items()):
            if id not in self._pages:
                self._pages[id] = make()
                self.insertTab(place, self._pages[id], "")
            self.setTabText(self.indexOf(self._pages[id]), literal(title))
        self.blockSignals(False)

    def _update_current(self) -> None:
        """The other pages catch up when they are looked at."""
        self.current.show_project(self._document.project)
        self.status_changed.emit()

    def change_reading(self) -> None:
        sheet = self.current_sheet
        ReadingDialog(self, sheet.table.source, sheet.reading, self._operations.reads.read).open()

    def _sheet_page(self, sheet: DataSheet) -> SheetPage:
        page = SheetPage(self._operations, sheet)
        page.predict_chosen.connect(self.predict_chosen)
        page.status_changed.connect(self.status_changed)
        page.notices.remedy_chosen.connect(self._remedy)
        return page

    def _model_page(self, fitted: Fitted) -> ModelPage:
        page = ModelPage(self._operations, fitted)
        page.rows_wanted.connect(self._show_rows)
        page.remedy_chosen.connect(self._remedy)
        page.refit_wanted.connect(lambda: self._operations.fits.repeat([(page.fitted, page.fitted.plan)]))
        return page

    def _show_rows(self, rows: Ints, why: str, column: str | None = None) -> None:
        sheet, model = self.current_sheet, self.current_model
        if model is not None and not np.array_equal(
            model.analysis.study.table.row_numbers, sheet.table.row_numbers
        ):
            show_error(
                self,
                InputError(f"The rows of {sheet.name} have changed; fit {model.name} again to see them."),
            )
        elif isinstance(page := self.open(sheet.id), SheetPage):
            page.show_rows(rows, why, column)

    def _set_rules(self, notice: Notice, title: str, **rules: object) -> None:
        self._operations.edits.make(
            self.current_sheet.id, title, lambda data: data.changes.with_rules(notice.columns, **rules)
        )

    def _remedy(self, notice: Notice) -> None:
        sheet = self.current_sheet
        if notice.remedy is Remedy.CHANGE_READING:
            self.change_reading()
        elif notice.remedy is Remedy.SHOW_ROWS:
            self._show_rows(np.array(notice.rows, np.int64), "From the notice", notice.column)
        elif notice.remedy is Remedy.TREAT_AS_MISSING:
            self._set_rules(notice, "Treat as missing", missing_words=OFTEN_MEANT_AS_MISSING)
        elif notice.remedy is Remedy.KEEP_CASE:
            self._set_rules(notice, "Keep letter case", keeps_case=True)
        elif notice.remedy is Remedy.INCLUDE_TOTALS:
            self._operations.reads.read(None, **sheet.reading | {"totals": True})
        elif notice.remedy is Remedy.CHOOSE_DATE_ORDER:
            ask_date_order(self, notice, sheet, self._operations.reads.read)
        elif notice.remedy is Remedy.INCLUDE_EXCLUDED:
            self._operations.edits.make(
                sheet.id, "Include rows", lambda data: data.changes.excluding(data.changes.excluded, False)
            )
        elif notice.remedy is Remedy.USE_COLUMN and notice.column is not None:
            self._operations.set_plan(sheet, sheet.plan.using({notice.column}, True), f"Use {notice.column}")
            if (model := self.current_model) is not None:
                self._operations.fits.repeat([(model, model.plan.using({notice.column}, True))])
