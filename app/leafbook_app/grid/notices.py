"""One line for each guess or doubt, with its fix."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from leafbook_app.widgets.basics import STRETCH, ElidedLabel, button, clear, column, row, scrolling, styled
from leafbook_app.widgets.numbers import shown
from leafbook_engine.core.notices import Notice, Remedy

_TITLES = {
    Remedy.CHANGE_READING: "Change",
    Remedy.SHOW_ROWS: "Show rows",
    Remedy.USE_COLUMN: "Use it",
    Remedy.TREAT_AS_MISSING: "Treat as missing",
    Remedy.KEEP_CASE: "Keep them apart",
    Remedy.INCLUDE_TOTALS: "Include",
    Remedy.INCLUDE_EXCLUDED: "Include all",
    Remedy.CHOOSE_DATE_ORDER: "Day or month first?",
}
_LINES_FOLDED, _LINES_UNFOLDED = 3, 10


class NoticeList(QFrame):
    """Folded if there are many."""

    remedy_chosen = Signal(object)  # the Notice

    def __init__(self, look: str = "notice", margins: tuple[int, int, int, int] = (10, 3, 10, 3)) -> None:
        super().__init__()
        self.notices: Sequence[Notice] = ()
        self._lines = column(spacing=0)
        self._area = scrolling(self._lines)
        self._is_unfolded = False
        self._more = button("", self._fold, "link")
        styled(self, look).setLayout(row((self._area, 1), column(STRETCH, self._more), margins=margins))
        self.hide()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        if notices == self.notices:
            return
        self.notices = notices
        clear(self._lines)
        for notice in notices:
            text = ElidedLabel(shown(notice.text))
            text.setFixedHeight(self._line_height)
            remedies = dict.fromkeys(filter(None, [notice.remedy, Remedy.SHOW_ROWS if notice.rows else None]))
            fixes = [
                button(_TITLES[each], partial(self.remedy_chosen.emit, replace(notice, remedy=each)), "link")
                for each in remedies
            ]
            self._lines.addLayout(row(text, *fixes, STRETCH, spacing=4))
        self._fit()
        self.setVisible(bool(notices))

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() + 4

    def _fold(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self._fit()

    def _fit(self) -> None:
        count, policies = len(self.notices), Qt.ScrollBarPolicy
        lines = min(count, _LINES_UNFOLDED if self._is_unfolded else _LINES_FOLDED)
        self._area.setFixedHeight(lines * self._line_height)
        self._area.setVerticalScrollBarPolicy(
            policies.ScrollBarAsNeeded if self._is_unfolded else policies.ScrollBarAlwaysOff
        )
        self._area.verticalScrollBar().setValue(0)
        self._more.setText("Show fewer" if self._is_unfolded else f"Show {count - lines} more")
        self._more.setVisible(count > _LINES_FOLDED)
