"""Score: choose a model and new rows, match their columns, look at the predictions, and save them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

from leafbook_app.document.new_rows import opened_sheet, read_new_rows
from leafbook_app.grid.view import GridView
from leafbook_app.jobs.services import Services
from leafbook_app.scoring.matching_table import MatchingTable
from leafbook_app.shell.reading_dialog import ReadingDialog
from leafbook_app.shell.status_bar import StatusBar
from leafbook_app.widgets.basics import (
    buddy,
    button,
    column,
    combo,
    explained,
    frame,
    label,
    readable,
    row,
    set_choices,
    styled,
)
from leafbook_app.widgets.files import ask_to_open, ask_to_save, data_filters, offer_to_show, unused_path
from leafbook_app.widgets.messages import explain, show_error
from leafbook_app.widgets.numbers import shown
from leafbook_engine.analysis.new_rows import (
    Scored,
    Scorer,
    match_columns,
    needed_predictors,
    score_new_rows,
    unmatched,
)
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.data.reading import read_cells
from leafbook_engine.data.table import RawTable, Source
from leafbook_engine.project.records import Fitted, Project
from leafbook_engine.reports.new_scores import SCORE_FILES, new_scores_listing, write_scores
from leafbook_engine.reports.report import Listing
from leafbook_engine.sheets.pasted import Pasted

_SIZE = QSize(1220, 660)
_MATCHING_WIDTH = 390
_NOTES_WIDTH = 260
_NOTICE_LINES = 5
_START = "Choose a sheet or a file of new rows, or paste them from Excel with their headings."


class ScoreDialog(QDialog):
    def __init__(self, parent: QWidget, services: Services, project: Project, fitted: Fitted) -> None:
        super().__init__(parent)
        self._services, self._jobs, self._project, self._fitted = services, services.jobs, project, fitted
        self._places: list[tuple[Path | Pasted, str]] = []  # a file and sheet for each entry of the list
        self._reading: dict[str, Any] = {}
        self._rows: RawTable | None = None
        self._needed: Sequence[Predictor] = ()
        self._matching: dict[str, str | None] = {}
        self._by_hand: dict[str, str | None] = {}  # outlives a change of model
        self.scored: Scored | None = None
        self.setWindowTitle("Score new rows")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.model = combo("Model", "The model that makes the predictions.")
        self.sheet = combo(
            "Sheet of new rows", "The rows to predict for. Columns are matched by name, in any order."
        )
        self.matching, self.view = MatchingTable(), styled(GridView(self._jobs, "Scored rows"), "boxed")
        self.message, self.notices = label(wrap=True), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.rest_missing = button("Treat them as &missing", self._declare_rest_missing, "link")
        self.only_noted = explained(
            QCheckBox("Only rows with no&tes"),
            "Rows with new levels, blanks or values beyond those in training. All rows are saved.",
        )
        self.change_reading = button("Change how they are &read…", self._change_reading, "link")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.save = buttons.addButton("&Save scores…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)

        set_choices(self.model, {each.id: _model_title(each) for each in project.models}, fitted.id)
        self.model.activated.connect(self._choose_model)
        self.sheet.activated.connect(self._choose_sheet)
        self.only_noted.toggled.connect(self._filter)
        self.matching.chosen.connect(lambda predictor, name: self._match({predictor: name}))
        buttons.accepted.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: self._jobs.cancel_all(self, "score"))
        self._list_sheets(None)
        self._say("The new rows need the columns on the left. Any others are kept as they are.")
        self._match_by_name()
        if fitted.new_rows is not None:
            self._use(fitted.new_rows)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        self.sheet.setPlaceholderText("Choose a sheet")
        self.matching.setFixedWidth(_MATCHING_WIDTH)
        self.notices.setAccessibleName("Notices")
        self.notices.setFixedHeight(_NOTICE_LINES * self.fontMetrics().lineSpacing() + 16)
        self.save.setDefault(True)
        choices = row(
            buddy("M&odel", self.model),
            (self.model, 1),
            buddy("&New rows", self.sheet),
            (self.sheet, 1),
            button(
                "Other &file…",
                lambda: ask_to_open(self, data_filters(), self._read),
                help="A workbook or CSV file of new rows",
            ),
            button("&Paste", self._paste, help="Rows copied from Excel, with their headings"),
        )
        self._waiting = label(_START, "muted", wrap=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._results = QStackedWidget()
        self._results.addWidget(frame(column(self._waiting, margins=40), "card"))
        self._results.addWidget(frame(column((self.view, 1), self.notices)))
        body = row(self.matching, (self._results, 1), spacing=12)
        status = StatusBar(self._jobs)
        status.setStyleSheet("QStatusBar { border: none; }")
        bottom = row(self.change_reading, (status, 1), buttons)
        self.change_reading.setEnabled(False)
        verdict = row((self.message, 1), self.rest_missing, self.only_noted)
        self.setLayout(column(choices, verdict, (body, 1), bottom, margins=16, spacing=12))
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))

    def _paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self._read(Pasted.by_user(text, "Pasted rows"))
        else:
            show_error(
                self, InputError("The clipboard holds no cells; copy the rows and their headings first.")
            )

    def _list_sheets(self, chosen: Source | None) -> None:
        """The project's own, then those of the file in hand."""
        own, titles = self._project.source, {}
        for source in (own, chosen or own):
            for name in dict.fromkeys([*source.sheets, source.title]):
                is_text = source.sheet is None
                titles[source.origin, name] = (
                    source.origin.name if is_text else f"{name}, in {source.origin.name}"
                )
        self._places = list(titles)
        place = self._places.index((chosen.origin, chosen.title)) if chosen else None
        set_choices(self.sheet, dict(enumerate(titles.values())), place)

    def _choose_sheet(self, place: int) -> None:
        origin, name = self._places[place]
        opened = opened_sheet(self._project, origin, name)
        self._reading = opened.reading if opened else {"sheet": name}
        self._start(
            partial(read_new_rows, self._services, self._project, origin, name), self._use, f"Reading {name}"
        )

    def _change_reading(self) -> None:
        if (rows := self._rows) is not None:
            ReadingDialog(self, rows.source, self._reading, partial(self._read, rows.source.origin)).open()

    def _read(self, origin: Path | Pasted, **reading: Any) -> None:
        self._reading = reading
        self._start(
            lambda progress: self._services.processes.call(read_cells, progress, origin, **reading),
            self._use,
            f"Reading {origin.name}",
        )

    def _use(self, rows: RawTable) -> None:
        self._rows = rows
        self._by_hand = {key: name for key, name in self._by_hand.items() if name in rows.columns}
        self.change_reading.setEnabled(True)
        self._list_sheets(rows.source)
        self._match_by_name()

    def _choose_model(self) -> None:
        self._fitted = self._project.model(self.model.currentData()) or self._fitted
        self._match_by_name()

    def _match_by_name(self) -> None:
        model, rows = self._fitted.analysis.model, self._rows
        self._needed = needed_predictors(model)
        self._matching = {} if rows is None else match_columns(model.schema, rows) | self._by_hand
        columns = [] if rows is None else list(rows.columns)
        self.matching.show_predictors([each.name for each in self._needed], columns, self._matching)
        self._score()

    def _declare_rest_missing(self) -> None:
        self._match(dict.fromkeys(unmatched(self._needed, self._matching)))

    def _match(self, columns: dict[str, str | None]) -> None:
        self._by_hand |= columns
        self._matching = self._matching | columns
        self.matching.show_matching(self._matching)
        self._score()

    def _score(self) -> None:
        analysis, rows, matching = self._fitted.analysis, self._rows, self._matching
        if rows is None:
            return
        if absent := unmatched(self._needed, matching):
            self._jobs.cancel_all(self, "score")
            self._say(f"No column matches {listed(absent, 5)}. Choose one for each, on the left.", "error")
            self.rest_missing.show()
            return

        def work(progress: Progress) -> tuple[Scored, Listing]:
            self._services.engine.kernels("tree", progress)
            scored = score_new_rows(Scorer.of(analysis), rows, matching, progress)
            return scored, new_scores_listing(scored)

        self._start(work, lambda result: self._show(*result), "Scoring")

    def _start(self, work: Callable[[Progress], object], done: Callable[..., None], title: str) -> None:
        def failed(error: BaseException) -> None:
            self._say(explain(error), "error")
            if not isinstance(error, InputError):
                show_error(self, error)

        self._say(f"{title}…")
        self._jobs.start(work, done, owner=self, title=title, key="score", failed=failed)

    def _say(self, text: str, look: str = "") -> None:
        """Whatever is said, the scores so far no longer stand."""
        self.scored = None
        styled(self.message, look).setText(text)
        self._waiting.setText(_START if self._rows is None else "The predictions will appear here.")
        self._results.setCurrentIndex(0)
        self.rest_missing.hide()
        self.only_noted.hide()
        self.only_noted.setChecked(False)
        self.save.setEnabled(False)

    def _show(self, scored: Scored, listing: Listing) -> None:
        """Predictions come first here, where they would otherwise be out of sight."""
        self.scored, given, width = scored, len(scored.rows.columns), listing.frame.shape[1]
        formats = {place - given: each for place, each in listing.formats.items()}
        self.view.grid.show_frame(listing.frame.iloc[:, [*range(given, width), *range(given)]], formats)
        self.view.fit_columns()
        self._results.setCurrentIndex(1)
        noted = int(scored.added.iloc[:, -1].count())
        if noted:
            self.view.setColumnWidth(width - given - 1, _NOTES_WIDTH)
            self.only_noted.show()
        text = f"{self._fitted.name} scored {counted(len(scored.added), 'row')}"
        text += f"; {figure(noted)} of them {'has a note' if noted == 1 else 'have notes'}." if noted else "."
        styled(self.message, "").setText(
            f"{text} The saved file has your columns first, then the predictions."
        )
        self.notices.setPlainText("\n".join(readable(shown(each.text)) for each in scored.notices))
        self.save.setEnabled(True)

    def _filter(self, only_noted: bool) -> None:
        if self.scored is not None:
            self.view.filter(np.flatnonzero(self.scored.added.iloc[:, -1].notna() | (not only_noted)))

    def _ask_where(self) -> None:
        if (scored := self.scored) is not None:
            origin = scored.rows.source.origin
            name = unused_path(
                scored.rows.source.path or self._project.source.path, f"{origin.stem} - scores"
            )
            ask_to_save(self, name, SCORE_FILES, partial(self._write, scored))

    def _write(self, scored: Scored, path: Path) -> None:
        """The window owns the job, so that closing this does not lose the file."""
        window, fitted_on = self.parentWidget() or self, self._project.source.path
        processes = self._services.processes

        def done(_: None) -> None:
            offer_to_show(QApplication.activeModalWidget() or window, "The scores are", path)

        self._jobs.start(
            lambda progress: processes.call(write_scores, progress, scored, path, fitted_on),
            done,
            owner=window,
            title=f"Saving {path.name}",
            writes_file=True,
        )


def _model_title(fitted: Fitted) -> str:
    return f"{fitted.name}: {fitted.analysis.model.description} for {fitted.analysis.model.target.name}"
