"""The wizard's answers so far, and what the engine makes of them."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from leafbook_app.document.operations import Operations
from leafbook_app.grid.roles import Role, roles_of
from leafbook_app.widgets.messages import explain
from leafbook_engine.analysis.methods import Method, method_named
from leafbook_engine.analysis.objections import objection
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.analysis.study import Study, prepare
from leafbook_engine.core.options import Options
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.schema import Column
from leafbook_engine.project.records import DataSheet, Plan


class Draft(QObject):
    """Nothing here reaches the document until Finish."""

    changed = Signal()

    def __init__(self, operations: Operations, sheet: DataSheet, plan: Plan, parent: QObject) -> None:
        super().__init__(parent)
        self.operations, self.sheet, self.plan = operations, sheet, plan
        self.study: Study | None = None  # of this target, though other settings may have moved on
        self._problem = ""
        self._typing_errors: dict[object, str] = {}
        operations.document.changed.connect(self._follow_sheet)
        self._check()

    @property
    def roles(self) -> dict[str, Role]:
        return roles_of(self.sheet, self.plan, self.study)

    @property
    def levels(self) -> dict[str, int]:
        """How many each categorical predictor has."""
        types, profiles = self.sheet.table.types, self.sheet.profiles
        return {
            name: profiles[name].distinct
            for name, role in self.roles.items()
            if role is Role.PREDICTOR and Column(name, types[name]).has_levels
        }

    @property
    def has_classes(self) -> bool:
        return self.study is not None and bool(self.study.target.classes)

    @property
    def problem(self) -> str:
        """Why Finish would fail, where that is known."""
        if not self.plan.methods:
            return "Tick at least one method."
        return next(iter(self._typing_errors.values()), self._problem)

    @property
    def objection(self) -> str:
        """Why a ticked method would refuse. It must not block the way to the page where that is put right."""
        if self.study is None or self.study.settings != self._settings:
            return ""
        methods = map(method_named, self.plan.methods)
        return next(filter(None, (objection(self.study, self.options(each)) for each in methods)), "")

    @property
    def _settings(self) -> Settings:
        """As the ticked methods will take them."""
        return self.plan.settings if self.plan.needs_target else self.plan.settings.without_target()

    def options(self, method: Method) -> Options:
        return self.plan.options.get(method.name) or method.options()

    def set_plan(self, plan: Plan) -> None:
        before, was_answered, self.plan = self._settings, self.plan.is_answered, plan
        now = self._settings
        if (before.target, before.task, was_answered) != (now.target, now.task, plan.is_answered):
            self.study = None
        if (before, was_answered) != (now, plan.is_answered):
            self._check()
        self.changed.emit()

    def set_typing_error(self, field: object, text: str) -> None:
        self._typing_errors = {
            key: each for key, each in (self._typing_errors | {field: text}).items() if each
        }
        self.changed.emit()

    def switch_to(self, sheet_id: int) -> None:
        if not isValid(self):  # the wizard was closed while that sheet was being read
            return
        sheet = self.operations.document.project.sheet(sheet_id)
        if sheet is not None and sheet is not self.sheet:
            self._use(
                sheet,
                self.plan.carried_over(self.sheet.table, sheet.table)
                if sheet.id == self.sheet.id
                else replace(sheet.plan, methods=self.plan.methods),
            )

    def _follow_sheet(self) -> None:
        self.switch_to(self.sheet.id)

    def _use(self, sheet: DataSheet, plan: Plan) -> None:
        self.sheet, self.plan, self.study = sheet, plan, None
        self._check()
        self.changed.emit()

    def _check(self) -> None:
        table, settings, jobs = self.sheet.table, self._settings, self.operations.jobs
        self._problem = ""
        jobs.cancel_all(self)
        if not self.plan.is_answered:
            return

        def work(progress: Progress) -> Study:
            return prepare(table, settings, progress)

        def done(study: Study) -> None:
            self.study, self._problem = study, study.lack_of_predictors
            self.changed.emit()

        def failed(error: BaseException) -> None:
            self._problem = explain(error)
            self.changed.emit()

        jobs.start(work, done, owner=self, failed=failed)
