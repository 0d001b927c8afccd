"""Export to Excel: a checklist of sheets, and where to put them."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from leafbook_app.jobs.services import Services
from leafbook_app.widgets.basics import STRETCH, buddy, button, card, column, explained, label, row
from leafbook_app.widgets.checklist import Checklist
from leafbook_app.widgets.files import ask_to_save, offer_to_show, unused_path
from leafbook_app.widgets.messages import offer
from leafbook_engine.analysis.study import Study
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.reports.workbook_plan import PlannedSheet, build_report
from leafbook_engine.reports.xlsx import check_destination, write_workbook


@dataclass(frozen=True, eq=False)
class Exportable:
    name: str
    study: Study
    sheets: list[PlannedSheet]
    skipped: Collection[str] = ()  # the keys of those that start unticked


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, services: Services, what: Exportable) -> None:
        super().__init__(parent)
        self._owner, self._services, self._what = parent, services, what
        source = what.study.table.source
        self._source = source.path
        self._confirmed: Path | None = None  # a file that the user has agreed to replace
        self.setWindowTitle(f"Export {what.name} to Excel")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sheets, self.problem = Checklist(), label(look="error", wrap=True)
        # In a report of several models, one tick stands for that sheet of every model.
        titles = {each.key: (each.key if each.model else each.name, each.description) for each in what.sheets}
        self.sheets.show_items(titles, what.skipped)
        self.models = Checklist()
        self.models.show_items({each.model: (each.model, "") for each in what.sheets if each.model}, ())
        self._suggested = unused_path(source.path, f"{source.origin.stem} - {what.name}")
        self.path = explained(
            QLineEdit(str(self._suggested)), "The report is a new file. Your own workbook is never changed."
        )
        browse = button(
            "&Browse…",
            lambda: ask_to_save(self, self._chosen_path(), {"xlsx": "Excel workbook"}, self._browsed),
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export = buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export.setDefault(True)
        buttons.accepted.connect(self._check)
        buttons.rejected.connect(self.reject)
        where = row(buddy("New &workbook", self.path), (self.path, 1), browse)
        lists = row((card("Sheets", self.sheets), 1), spacing=12)
        if self.models.boxes:
            lists.addWidget(card("With the sheets of", self.models, STRETCH))
        self.setLayout(column(lists, where, self.problem, buttons, margins=16, spacing=12))
        self.problem.hide()
        self.setMinimumWidth(640)

    def _chosen_path(self) -> Path:
        typed = Path(self.path.text().strip() or self._suggested.name)
        path = self._suggested.parent / (typed.expanduser() if typed.parts[:1] == ("~",) else typed)
        return path if path.suffix else path.with_name(f"{path.name}.xlsx")

    def _browsed(self, path: Path) -> None:
        self._confirmed = path
        self.path.setText(str(path))

    def _ticked(self) -> list[PlannedSheet]:
        keys, models = self.sheets.unticked, self.models.unticked
        return [each for each in self._what.sheets if each.key not in keys and each.model not in models]

    def _check(self) -> None:
        path = self._chosen_path()
        try:
            if not self._ticked():
                raise InputError("Tick at least one sheet.")
            check_destination(path, self._source)
            for each in self._ticked():
                each.check()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        if path.exists() and path != self._confirmed:
            offer(self, f"{path.name} already exists.", {"Replace it": lambda: self._start(path)})
        else:
            self._start(path)

    def _start(self, path: Path) -> None:
        what, services, owner = self._what, self._services, self._owner
        planned, source = self._ticked(), self._source

        def work(progress: Progress) -> None:
            report = build_report(planned, what.study.target, progress.part(0, 0.1))
            services.processes.call(
                write_workbook, progress.part(0.1, 1, "Writing"), report, path, source=source
            )

        def done(_: None) -> None:
            offer_to_show(owner, "The report is", path)

        services.jobs.start(work, done, owner=owner, title=f"Exporting {what.name}", writes_file=True)
        self.accept()
