"""The Rows tab: each row beside its prediction."""

import numpy as np
from PySide6.QtWidgets import QCheckBox

from leafbook_app.document.operations import Operations
from leafbook_app.grid.view import GridView
from leafbook_app.results.tab import ResultTab
from leafbook_app.widgets.basics import ElidedLabel, column, explained, frame, literal, row
from leafbook_engine.analysis.new_rows import Scorer, score_new_rows
from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.number_style import figure, in_style
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted
from leafbook_engine.data.partition import Part
from leafbook_engine.project.records import Fitted
from leafbook_engine.reports.new_scores import new_scores_listing
from leafbook_engine.reports.report import Listing
from leafbook_engine.reports.row_tables import scores_listing


class RowsTab(ResultTab):
    title = "Rows"
    help = "Each row beside its prediction"

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        self.view, self.caption = GridView(self.jobs, "Rows"), ElidedLabel(look="muted")
        self.only_wrong, self.new_rows = QCheckBox("Only &wrong predictions"), QCheckBox()
        explained(self.only_wrong, "List only the rows whose class the model gets wrong.")
        explained(
            self.new_rows, "List the predictions for the sheet that was chosen in the wizard's last step."
        )
        for each in (self.only_wrong, self.new_rows):
            each.toggled.connect(lambda: self.refresh())
        bar = row((self.caption, 1), self.only_wrong, self.new_rows, margins=(12, 8, 12, 8), spacing=16)
        self.setLayout(column(frame(bar, "bar"), (self.view, 1), spacing=0))
        self.setFocusProxy(self.view)

    def refresh(self) -> None:
        analysis, part, table = self.fitted.analysis, self.part, self.fitted.new_rows
        self.new_rows.setVisible(table is not None)
        if table is not None:
            self.new_rows.setText(f"Show the &new rows of {literal(table.source.title)}")
        table = table if self.new_rows.isChecked() else None
        can_be_wrong = bool(analysis.model.target.classes) and table is None
        self.only_wrong.setVisible(can_be_wrong)
        only_wrong = can_be_wrong and self.only_wrong.isChecked()

        def work(progress: Progress) -> tuple[Listing, Ints]:
            listing = (
                new_scores_listing(score_new_rows(Scorer.of(analysis), table, progress=progress))
                if table
                else scores_listing(analysis, part)
            )
            if not only_wrong:
                return listing, np.arange(len(listing.frame))
            scores = analysis.scores[part]
            return listing, np.flatnonzero(analysis.model.decide(scores.outputs) != scores.outcomes)

        def show(result: tuple[Listing, Ints]) -> None:
            listing, rows = result
            self.view.grid.show_frame(listing.frame, listing.formats)
            self.view.fit_columns()
            self.view.filter(rows)
            total = counted(len(listing.frame), f"{'new' if table else part.title.lower()} row")
            self.caption.setText(
                f"{f'{figure(len(rows))} of ' if only_wrong else ''}{total}. Click a heading to sort."
            )

        self.jobs.start(in_style(work), show, owner=self, title="Listing the rows", key="rows")
