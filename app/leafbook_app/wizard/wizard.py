"""The four-page wizard."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget, QWizard

from leafbook_app.document.operations import Operations
from leafbook_app.widgets.tab_order import move_focus, tab_stops
from leafbook_app.wizard.data_page import DataPage
from leafbook_app.wizard.draft import Draft
from leafbook_app.wizard.method_page import MethodPage
from leafbook_app.wizard.output_page import OutputPage
from leafbook_app.wizard.partition_page import PartitionPage
from leafbook_engine.project.records import DataSheet, Plan

_SIZE = (1040, 610)


class Wizard(QWizard):
    def __init__(self, parent: QWidget, operations: Operations, sheet: DataSheet, plan: Plan) -> None:
        super().__init__(parent)
        self.draft = Draft(operations, sheet, plan, self)
        self.setWindowTitle("Build a model")
        self.setWizardStyle(QWizard.WizardStyle.ClassicStyle)  # Windows' own ignores a dark palette
        self.setOption(QWizard.WizardOption.HaveFinishButtonOnEarlyPages)
        self.setOption(QWizard.WizardOption.NoCancelButton, False)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.data, self.partition = DataPage(self.draft), PartitionPage(self.draft)
        self.method, self.output = MethodPage(self.draft), OutputPage(self.draft)
        self._pages = [self.data, self.partition, self.method, self.output]
        for page in self._pages:
            self.addPage(page)
        self.currentIdChanged.connect(self._show_page)
        room = self.screen().availableSize()
        self.resize(min(_SIZE[0], room.width() - 40), min(_SIZE[1], room.height() - 60))

    def _show_page(self, place: int) -> None:
        if place >= 0:
            self._pages[place].show_draft()
            self.draft.operations.jobs.later(self._focus_first, self.draft, "focus")

    def _focus_first(self) -> None:
        """Qt chooses before the page has its fields, and may choose Back, which Enter would press.

        As after Tab, a box's text is selected, so that typing replaces it.
        """
        finish, page = self.button(QWizard.WizardButton.FinishButton), self.currentPage()
        is_ready = page is self.output and finish.isEnabled()
        first = finish if is_ready else next(tab_stops(page), finish)
        first.clearFocus()
        first.setFocus(Qt.FocusReason.TabFocusReason)

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next) or super().focusNextPrevChild(next)

    def done(self, result: int) -> None:
        draft = self.draft
        if result == QWizard.DialogCode.Accepted and draft.problem:  # Qt enables Finish anew when it restyles
            return
        if result == QWizard.DialogCode.Accepted and draft.objection:
            self.setCurrentId(self._pages.index(self.method))
            return
        draft.operations.jobs.cancel_all(draft)
        if result == QWizard.DialogCode.Accepted:
            draft.operations.set_plan(draft.sheet, draft.plan, "Change the settings")
            draft.operations.fits.start(draft.sheet, draft.plan)
        super().done(result)
