"""Find best model: a leaderboard that fills as the search runs. The window stays usable beside it."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QProgressBar,
    QWidget,
)

from leafbook_app.document.finding import TITLE, add_found, search
from leafbook_app.document.operations import Operations
from leafbook_app.jobs.runner import Job
from leafbook_app.shell.leaderboard_table import LeaderboardTable
from leafbook_app.widgets.basics import (
    STRETCH,
    ElidedLabel,
    buddy,
    button,
    column,
    combo,
    frame,
    label,
    row,
    set_choices,
)
from leafbook_app.widgets.clipboard import as_tabbed_text
from leafbook_app.widgets.messages import explain
from leafbook_app.widgets.numbers import shown
from leafbook_engine.analysis.search.leaderboard import Found, Leaderboard
from leafbook_engine.analysis.search.options import SearchOptions
from leafbook_engine.core.errors import InputError
from leafbook_engine.data.partition import PartitionOptions
from leafbook_engine.project.records import DataSheet, Fitted
from leafbook_engine.reports import search_tables

_SIZE = (960, 560)
_TICK_MILLISECONDS = 100
_STEPS = 1000
_LIMITS = {10: "10 seconds", 30: "30 seconds", 60: "1 minute", 300: "5 minutes", 1800: "30 minutes"}
_INVITATION = "Choose the column to predict and press Search. Leafbook will try several methods and settings."


class SearchDialog(QDialog):
    """It starts at once if the sheet has a target."""

    def __init__(self, parent: QWidget, operations: Operations, sheet: DataSheet) -> None:
        super().__init__(parent)
        self._operations, self._sheet = operations, sheet
        self._job: Job | None = None
        self._board: Leaderboard | None = None
        self.setWindowTitle(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.target = combo("Target", "The column that the models learn to predict from the others.")
        self.limit = combo("Time limit", SearchOptions.specs()["seconds"].help)
        self.target.setPlaceholderText("Choose a column")
        self.target.setMinimumWidth(240)
        set_choices(self.target, {name: name for name in sheet.table.types}, sheet.plan.settings.target)
        set_choices(self.limit, _LIMITS, SearchOptions().seconds)
        self.start, self.stop = button("&Search", self._start), button("S&top", self._stop, "primary")
        self.stop.setToolTip("Finish now, and keep the best so far.")
        self.copy, self.leave = button("&Copy table", self._copy), button("Close", self.reject)
        self.copy.setShortcut(QKeySequence.StandardKey.Copy)
        self.headline, self.findings = label(_INVITATION, "headline", wrap=True), label(wrap=True)
        self._caption, self.status = label(look="muted", wrap=True), ElidedLabel(look="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.table = LeaderboardTable()
        self._found_on: PartitionOptions | None = None
        self._other_partition = label(wrap=True)
        self.adopt = button(
            "&Use it for the sheet",
            self._adopt_partition,
            "link",
            "Models that you fit from now on will then compare with these. Earlier ones do not change.",
        )
        self._offer = frame(row((self._other_partition, 1), self.adopt, margins=(10, 4, 6, 4)), "notice")
        self._offer.hide()

        choices = row(
            buddy("&Predict", self.target),
            self.target,
            buddy("Time &limit", self.limit),
            self.limit,
            self.start,
            STRETCH,
        )
        self.setLayout(
            column(
                choices,
                self.headline,
                self.findings,
                self._bar,
                (self.table, 1),
                self._caption,
                self._offer,
                row((self.status, 1), self.copy, self.stop, self.leave),
                margins=16,
                spacing=10,
            )
        )
        self.resize(*_SIZE)
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS)
        self._timer.timeout.connect(self._refresh)
        self.target.activated.connect(self._show_controls)
        self.start.setDefault(True)
        operations.jobs.changed.connect(self._notice_cancelling)
        self._show_controls()
        if sheet.plan.settings.target:
            self._start()

    @property
    def is_searching(self) -> bool:
        return self._job is not None

    def _start(self) -> None:
        operations, target = self._operations, self.target.currentData()
        sheet = self._sheet_now()
        plan = sheet.plan if target == sheet.plan.settings.target else sheet.plan.with_target(target)
        work = partial(search, operations.services, sheet, plan, self._options())
        self._job = operations.jobs.start(work, self._finish, owner=self, title=TITLE, failed=self._fail)
        self._board = None
        self.table.show_lines([])
        self._caption.clear()
        self._offer.hide()
        self._say(f"Looking for the best model for {target}…")
        self._timer.start()
        self._refresh()
        self.stop.setFocus()

    def _options(self) -> SearchOptions:
        return SearchOptions(seconds=self.limit.currentData())

    def _stop(self) -> None:
        if self._job is not None and self._job.progress.so_far is None:
            self._operations.jobs.cancel(self._job)  # it has not begun to try models
        elif self._job is not None:
            self._job.progress.stop()
            self._show_controls()

    def _refresh(self) -> None:
        if (job := self._job) is None:
            return
        self._bar.setValue(round(job.share * _STEPS))
        board, status = job.progress.so_far, job.stage
        if isinstance(board, Leaderboard):
            status = search_tables.search_status(board)
            if self._board is None or board.trials != self._board.trials:
                self._show_board(board)
        self.status.setText(status)
        self._show_controls()

    def _finish(self, result: tuple[Found, list[Fitted]]) -> None:
        found, models = result
        self._show_board(found.board, found)
        self._end(search_tables.search_headline(found), " ".join(search_tables.search_findings(found)))
        self.status.setText(
            f"{shown(found.ending)} {'Both models are' if models[1:] else 'The model is'} in the project."
        )
        add_found(self._operations, models)
        self._found_on = used = models[-1].plan.settings.partition
        if used != (own := self._sheet_now().plan.settings.partition):
            self._other_partition.setText(search_tables.partition_note(used, own))
            self._offer.show()

    def _sheet_now(self) -> DataSheet:
        return self._operations.document.project.sheet(self._sheet.id) or self._sheet

    def _adopt_partition(self) -> None:
        sheet = self._sheet_now()
        self._operations.set_plan(
            sheet, sheet.plan.with_settings(partition=self._found_on), "Change the partition"
        )
        self._offer.hide()

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self._end("The search could not run.", explain(error))
        else:
            self._end("The search failed.")
            self._operations.jobs.failed.emit(error)

    def _notice_cancelling(self) -> None:
        """The status bar can cancel the job too."""
        if self._job is not None and self._job not in self._operations.jobs.running:
            self._end("The search was cancelled, and no model was added.")

    def _end(self, headline: str, findings: str = "") -> None:
        self._job = None
        self._timer.stop()
        self.status.clear()
        self._say(headline, findings)
        self._show_controls()
        self.leave.setFocus()

    def _say(self, headline: str, findings: str = "") -> None:
        self.headline.setText(headline)
        self.findings.setText(findings)

    def _show_controls(self) -> None:
        job = self._job
        for each in (self.target, self.limit):
            each.setEnabled(job is None)
        self.start.setEnabled(job is None and self.target.currentIndex() >= 0)
        self.stop.setVisible(job is not None)
        self.stop.setEnabled(job is not None and not job.progress.stopping)
        self.leave.setText("Close" if job is None else "Cancel")
        self.copy.setEnabled(len(self.table.lines) > 1)
        self._bar.setVisible(job is not None)
        self.findings.setVisible(bool(self.findings.text()))

    def _show_board(self, board: Leaderboard, found: Found | None = None) -> None:
        self._board = board
        self.table.show_lines(search_tables.leaderboard_text(board, found))
        self._caption.setText(search_tables.search_caption(board))

    def _copy(self) -> None:
        QApplication.clipboard().setText(as_tabbed_text(self.table.lines))

    def done(self, result: int) -> None:
        self._operations.jobs.cancel_all(self)
        super().done(result)
