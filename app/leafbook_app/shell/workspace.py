"""An open workbook: its navigator and pages, and what its commands do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QWidget

from leafbook_app.document.document import Document
from leafbook_app.document.operations import Operations
from leafbook_app.effects.tab import EffectsTab
from leafbook_app.grid.page import SheetPage
from leafbook_app.jobs.services import Services
from leafbook_app.results.compare_page import ComparePage
from leafbook_app.results.page import ModelPage
from leafbook_app.scoring.dialog import ScoreDialog
from leafbook_app.shell.disposal import disposable, empty_once_destroyed
from leafbook_app.shell.live_fit import LiveFit
from leafbook_app.shell.menus import MODEL_POP_UP, make_toolbar
from leafbook_app.shell.navigator import Navigator
from leafbook_app.shell.pages import Pages
from leafbook_app.shell.project_bar import ProjectBar
from leafbook_app.shell.recovery import Shelter
from leafbook_app.shell.saving import Saving
from leafbook_app.shell.search_dialog import SearchDialog
from leafbook_app.shell.status_bar import StatusBar
from leafbook_app.shell.workspace_actions import workspace_actions
from leafbook_app.widgets.actions import Actions
from leafbook_app.widgets.basics import column, literal, row
from leafbook_app.widgets.reserved_keys import ReservedKey
from leafbook_app.wizard.wizard import Wizard
from leafbook_engine.project.records import COMPARISON_ID, Fitted, Project

_COMPARED_AT_FIRST = ("tree", "forest", "boosting")


class Workspace(QWidget):
    def __init__(
        self,
        services: Services,
        project: Project,
        open_action: QAction,
        status: StatusBar,
        path: Path | None = None,
        recovered: Shelter | None = None,
    ) -> None:
        """`path` is that of the project's file, if it has one."""
        super().__init__()
        self.services, self._status = services, status
        self.document = Document(project, self)
        self.operations = Operations(self.document, services)
        self.saving = Saving(self, self.document, services.jobs, path, recovered)
        self.bar = ProjectBar(self.operations, path or (None if recovered else project.source.path))
        self.navigator, self.pages = Navigator(), Pages(self.operations)
        self.pages.make_pages(project.models[-1].id if project.models else None)
        self.commands = Actions(self)
        self.commands.add(*workspace_actions(self))
        ReservedKey(self, self.commands["export"].shortcut())
        self.toolbar = make_toolbar(self.commands, open_action)
        self.setLayout(
            column(self.toolbar, self.bar, (row(self.navigator, (self.pages, 1), spacing=0), 1), spacing=0)
        )
        self.live_fit = LiveFit(services.jobs, self)
        self.setFocusProxy(self.pages.current)

        self.document.changed.connect(self._follow_project)
        self.saving.autosave_failed.connect(self.bar.say)
        self.operations.added.connect(self.pages.open)
        self.pages.status_changed.connect(self._show_status)
        self.pages.predict_chosen.connect(lambda name: self.start_wizard(target=name))
        self.navigator.sheet_chosen.connect(self.operations.reads.open_sheet)
        self.navigator.model_chosen.connect(self.pages.open)
        self.navigator.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.navigator.addActions([self.commands[id] for id in MODEL_POP_UP])
        # What is left to do before it is shown.
        self.last_steps: list[Callable[[], object]] = [self.pages.make_pages, self._follow_project]
        if path is not None or recovered is not None:
            self.bar.check_source()

    def close_project(self) -> None:
        self.services.jobs.cancel_all(self.operations)
        for dialog in self.findChildren(SearchDialog):
            dialog.close()
        self.saving.close()
        empty_once_destroyed(self)

    def start_wizard(self, methods: tuple[str, ...] = (), target: str | None = None, page: int = 0) -> None:
        """It opens at a later `page` only if there is a target already."""
        sheet = self.pages.current_sheet
        plan = (
            sheet.plan
            if target in (None, sheet.plan.settings.target)
            else sheet.plan.with_target(str(target))
        )
        last = plan.methods if plan.needs_target or target is None else ("tree",)
        wizard = disposable(Wizard(self, self.operations, sheet, replace(plan, methods=methods or last)))
        wizard.open()
        for _ in range(page if wizard.draft.plan.is_answered else 0):
            wizard.next()

    def find_best(self) -> None:
        """A search that is running is brought forward, since a second would only slow it."""
        for dialog in self.findChildren(SearchDialog):
            if dialog.is_searching:
                dialog.activateWindow()
                return
            dialog.close()
        disposable(SearchDialog(self, self.operations, self.pages.current_sheet)).show()

    def compare(self) -> None:
        """With nothing to compare yet, the wizard opens with a few methods ticked."""
        if len(self.document.project.comparable_models) > 1:
            self.pages.open(COMPARISON_ID)
        else:
            self.start_wizard(_COMPARED_AT_FIRST, page=2)

    def show_effects(self) -> None:
        page = self.pages.open(self.model_in_hand().id)
        if isinstance(page, ModelPage):
            page.open_tab(EffectsTab)

    def score(self) -> None:
        project = self.document.project
        disposable(ScoreDialog(self.window(), self.services, project, self.model_in_hand())).open()

    def report(self, write: Callable[[QWidget, Services, ComparePage | Fitted], None]) -> None:
        page = self.pages.current
        write(self.window(), self.services, page if isinstance(page, ComparePage) else self.model_in_hand())

    def model_in_hand(self) -> Fitted:
        """The one in view, or else the newest."""
        return self.pages.current_model or self.document.project.models[-1]

    def rename_model(self) -> None:
        if (fitted := self.pages.current_model) is None:
            return
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename model")
        dialog.setLabelText("Name")
        dialog.setTextValue(fitted.name)
        dialog.textValueSelected.connect(partial(self.operations.rename, fitted.id))
        dialog.open()

    def delete_model(self) -> None:
        if (fitted := self.pages.current_model) is not None:
            self.document.change(f"Delete {fitted.name}", self.document.project.without_model(fitted.id))

    def turn_page(self, step: int) -> None:
        self.pages.setCurrentIndex((self.pages.currentIndex() + step) % self.pages.count())

    def _follow_project(self) -> None:
        self.navigator.show_project(self.document.project)
        self.pages.follow_project()
        self.commands["undo"].setText(f"&Undo {literal(self.document.undo_title)}".strip())
        self.commands["redo"].setText(f"&Redo {literal(self.document.redo_title)}".strip())

    def _show_status(self) -> None:
        page = self.pages.current
        self.commands.refresh()
        self.navigator.mark(
            page.sheet.name
            if isinstance(page, SheetPage)
            else page.fitted.id
            if isinstance(page, ModelPage)
            else COMPARISON_ID
        )
        self._status.summary.setText(page.status)
        self._status.selection.setText(page.selection_text if isinstance(page, SheetPage) else "")
