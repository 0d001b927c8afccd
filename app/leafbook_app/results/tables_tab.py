"""The tab for a model's own tables, such as its coefficients."""

from leafbook_app.document.operations import Operations
from leafbook_app.grid.notices import NoticeList
from leafbook_app.grid.view import GridView
from leafbook_app.results.tab import ResultTab
from leafbook_app.widgets.basics import STRETCH, column, frame, label, row
from leafbook_app.widgets.numbers import shown
from leafbook_app.widgets.segments import Segments
from leafbook_engine.data.partition import Part
from leafbook_engine.project.records import Fitted
from leafbook_engine.reports.model_tables import even_decimals, table_listing
from leafbook_engine.reports.report import Format

_WIDEST_TERM = 520  # its level comes last, and must not be cut off


class TablesTab(ResultTab):
    help = "The figures that make up the model"
    follows_part = False

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        model = fitted.analysis.model
        self._tables, self._place = model.tables, 0
        self.view, self.note = GridView(self.jobs, model.tables[0].title), label(look="muted", wrap=True)
        self.choices = Segments(
            "Table", {at: (each.title, shown(each.note)) for at, each in enumerate(model.tables)}
        )
        self.choices.select(0)
        self.choices.chosen.connect(self._choose)
        self.notices = NoticeList()
        self.notices.remedy_chosen.connect(self.remedy_chosen)
        self.notices.show_notices(model.notices)
        bar = column(row(self.choices, STRETCH), self.note, margins=(12, 8, 12, 8), spacing=6)
        self.setLayout(column(frame(bar, "bar"), self.notices, (self.view, 1), spacing=0))
        self.choices.setVisible(len(model.tables) > 1)
        self.setFocusProxy(self.view)

    @staticmethod
    def applies_to(fitted: Fitted) -> bool:
        return bool(fitted.analysis.model.tables)

    @classmethod
    def title_for(cls, fitted: Fitted) -> str:
        return fitted.analysis.model.tables[0].title

    def _choose(self, place: int) -> None:
        self._place = place
        self.refresh()

    def refresh(self) -> None:
        table = self._tables[self._place]
        listing = table_listing(table)
        self.note.setText(shown(table.note))
        self.view.grid.show_frame(listing.frame, listing.formats)
        for place, numbers in enumerate(table.numbers.values(), len(table.words)):
            if listing.formats[place] is Format.SIGNIFICANT and len(table.numbers) > 1:
                self.view.grid.columns[place].words = even_decimals(numbers)
        self.view.fit_columns(_WIDEST_TERM)
