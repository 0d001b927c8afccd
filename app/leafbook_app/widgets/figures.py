"""A small table of figures to read, not to scroll."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from leafbook_app.widgets.basics import ElidedLabel, label, styled, tip
from leafbook_app.widgets.tables import cell_alignment


class Figures(QFrame):
    """The first row and column are headings. Labels are reused, so that it can update in every frame."""

    def __init__(self, spacing: int = 5, is_wide: bool = False, wraps: bool = False) -> None:
        """A wide one shares its spare width among all columns. One that `wraps` cuts no row's name short."""
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(spacing)
        self._grid.setColumnStretch(0, 1)
        self._is_wide, self._wraps = is_wide, wraps
        self._cells: dict[tuple[int, int], QLabel] = {}
        self.rows: Sequence[Sequence[str]] = ()

    def show_rows(self, rows: Sequence[Sequence[str]], stressed: int = -1, help: Sequence[str] = ()) -> None:
        """`stressed` is a column to set in bold, and `help` has a tooltip for each row after the first."""
        self.rows = rows
        texts = {(down, across): text for down, line in enumerate(rows) for across, text in enumerate(line)}
        for (down, across), text in texts.items():
            if (down, across) not in self._cells:
                self._cells[down, across] = cell = (
                    label(wrap=True) if self._wraps and not across else ElidedLabel()
                )
                if cell.wordWrap():
                    cell.setMinimumWidth(1)  # a long word does not widen the table
                cell.setAlignment(cell_alignment(bool(across)))
                self._grid.addWidget(cell, down, across)
                self._grid.setColumnStretch(across, int(self._is_wide or not across))
            look = "heading" if across == stressed else "" if down and (across or self._is_wide) else "muted"
            cell = styled(self._cells[down, across], look)
            cell.setText(text)
            cell.setToolTip(tip(help[down - 1]) if down and help else "")
        for place, cell in self._cells.items():
            cell.setVisible(place in texts)
