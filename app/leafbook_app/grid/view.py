"""The table view, with Excel's keys."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableView

from leafbook_app.grid.header import GridHeader, RowHeader
from leafbook_app.grid.model import GridModel, Index
from leafbook_app.grid.painting import Block, paint_cells
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.actions import Action, context_menu
from leafbook_app.widgets.clipboard import as_tabbed_text
from leafbook_engine.core.arrays import Flags, Ints
from leafbook_engine.core.number_style import in_style
from leafbook_engine.core.progress import Progress

_Move = QAbstractItemView.CursorAction
_JUMPS = {_Move.MoveUp: (-1, 0), _Move.MoveDown: (1, 0), _Move.MoveLeft: (0, -1), _Move.MoveRight: (0, 1)}
_Flag = QItemSelectionModel.SelectionFlag
_WIDEST_COLUMN = 240
_NARROWEST_WRAPPED = 360
_ROWS_MEASURED = 30
_MANY_COLUMNS = 100


class GridView(QTableView):
    current_moved = Signal()

    def __init__(
        self,
        jobs: Jobs,
        name: str,
        is_sheet: bool = False,
        more_actions: Callable[[int], list[Action | None]] = lambda column: [],
    ) -> None:
        """A sheet's header shows roles and selects its column. Any other header sorts."""
        super().__init__()
        self._jobs, self._more_actions, self._is_sheet = jobs, more_actions, is_sheet
        self.grid = GridModel()
        self.grid.setParent(self)
        self.header = GridHeader(self.grid, is_sheet)
        self._unsorted: Ints = self.grid.order
        self.setHorizontalHeader(self.header)
        self.setVerticalHeader(rows := RowHeader(self.grid))
        self._wrapped: int | None = None
        self.setModel(self.grid)
        self.grid.modelReset.connect(self._fit_wrapped_text)
        self.verticalScrollBar().valueChanged.connect(self._fit_wrapped_text)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        modes = QAbstractItemView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if is_sheet else modes.ContiguousSelection)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 6)
        rows.setVisible(is_sheet)
        self.header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header.customContextMenuRequested.connect(
            lambda at: self._open_menu(self.header.logicalIndexAt(at), self.header.mapToGlobal(at))
        )
        rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        rows.customContextMenuRequested.connect(self._open_row_menu)
        self.setCornerButtonEnabled(is_sheet)
        if not is_sheet:
            self.header.sectionPressed.disconnect()
            self.header.sectionClicked.connect(
                lambda column: self.sort(column, self.header.sorted == (column, False))
            )

    def fit_columns(self, widest: int = _WIDEST_COLUMN) -> None:
        """Call after showing a new frame."""
        self.header.sorted, self._unsorted = None, self.grid.order
        self._jobs.cancel_all(self, "sort")
        measure = self.fontMetrics().horizontalAdvance
        count = len(self.grid.order)
        measured = _ROWS_MEASURED if len(self.grid.columns) < _MANY_COLUMNS else _ROWS_MEASURED // 6
        rows = np.unique(np.linspace(0, count - 1, min(count, measured), dtype=np.int64)).tolist()
        for place, column in enumerate(self.grid.columns):
            longest = max(map(column.text, rows), key=len, default="")
            self.setColumnWidth(
                place, min(max(measure(longest) + 26, self.header.needed_width(place)), widest)
            )

    def wrap_column(self, place: int) -> None:
        """It takes the spare width, and rows grow to show all of its text."""
        self._wrapped = place
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._fit_wrapped_text()

    def _fit_wrapped_text(self) -> None:
        """Only the rows in view are measured."""
        if self._wrapped is None or not self.grid.rowCount():
            return
        others = self.header.length() - self.columnWidth(self._wrapped)
        self.setColumnWidth(self._wrapped, max(self.viewport().width() - others, _NARROWEST_WRAPPED))
        room = QRect(0, 0, self.columnWidth(self._wrapped) - 16, 0)
        row = max(self.rowAt(0), 0)
        while row < self.grid.rowCount() and self.rowViewportPosition(row) < self.viewport().height():
            text = self.grid.index(row, self._wrapped).data()
            self.setRowHeight(
                row, self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() + 10
            )
            row += 1

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_wrapped_text()

    def filter(self, rows: Ints) -> None:
        self._jobs.cancel_all(self, "sort")
        self.header.sorted, self._unsorted = None, rows
        self._reorder(rows)

    def _reorder(self, order: Ints) -> None:
        """The current column stays current, and in view."""
        column, scrolled = self.header.current, self.horizontalScrollBar().value()
        self.grid.show_rows(order)
        self.go_to(0, column)
        self.scrollToTop()
        self.horizontalScrollBar().setValue(scrolled)

    def sort(self, place: int, falling: bool) -> None:
        column, rows = self.grid.columns[place], self._unsorted

        def work(progress: Progress) -> Ints:
            keys = column.sort_keys()[rows]
            return rows[np.argsort(-keys if falling else keys, kind="stable")]

        def show(order: Ints) -> None:
            self.header.sorted = place, falling
            self._reorder(order)

        self._jobs.start(work, show, owner=self, title="Sorting", key="sort")

    def selected_blocks(self) -> list[Block]:
        """Rows and columns in view. From the selection's ranges, never its cells: there may be millions."""
        selection = self.selectionModel().selection()
        return [
            (range(block.top(), block.bottom() + 1), range(block.left(), block.right() + 1))
            for block in map(selection.at, range(selection.count()))
        ]

    def selected_columns(self) -> list[int]:
        return sorted({place for _, columns in self.selected_blocks() for place in columns})

    def selected_rows(self, column: int | None = None) -> Ints:
        """Positions in the frame of the rows with a selected cell, in any column or in that one."""
        is_selected = np.zeros(len(self.grid.order), bool)
        for rows, columns in self.selected_blocks():
            if column is None or column in columns:
                is_selected[rows.start : rows.stop] = True
        return self.grid.order if is_selected.all() else self.grid.order[is_selected]

    def step(self, down: int, across: int) -> None:
        here = self.currentIndex()
        self.go_to(here.row() + down, here.column() + across)

    def go_to(self, row: int, column: int) -> None:
        """Select that cell alone, if there is one."""
        if (index := self.grid.index(row, column)).isValid():
            self.selectionModel().setCurrentIndex(index, _Flag.ClearAndSelect)

    def copy(self) -> None:
        """Whole columns come with their names."""
        rows = self.selected_rows()
        columns = [self.grid.columns[place] for place in self.selected_columns()]
        with_names = len(rows) == len(self.grid.order) > 1

        def work(progress: Progress) -> str:
            def lines() -> Iterable[Sequence[object]]:
                if with_names:
                    yield [column.name for column in columns]
                for place, row in enumerate(rows.tolist()):
                    if not place % 1000:
                        progress.report(place / len(rows))
                    yield [column.value(row) for column in columns]

            return as_tabbed_text(lines())

        if columns:
            self._jobs.start(
                in_style(work), QApplication.clipboard().setText, owner=self, title="Copying", key="copy"
            )

    def column_actions(self, place: int) -> list[Action | None]:
        return [
            *(self._more_actions(place) or [Action("copy", "&Copy", self.copy, icon="content-copy")]),
            None,
            Action("up", "Sort &ascending", lambda: self.sort(place, False), icon="sort-ascending"),
            Action("down", "Sort &descending", lambda: self.sort(place, True), icon="sort-descending"),
            Action(
                "unsort",
                "&Original order",
                lambda: self.filter(self._unsorted),
                enabled=lambda: bool(self.header.sorted),
            ),
        ]

    def _open_menu(self, place: int, at: QPoint) -> None:
        if place < 0:
            return
        if self._is_sheet and place not in self.selected_columns():
            self.selectColumn(place)
        context_menu(self, self.column_actions(place)).popup(at)

    def _open_row_menu(self, at: QPoint) -> None:
        if (row := self.rowAt(at.y())) >= 0 and not any(row in rows for rows, _ in self.selected_blocks()):
            self.selectRow(row)
        self._open_menu(self.currentIndex().column(), self.verticalHeader().mapToGlobal(at))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu(self.currentIndex().column(), event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def moveCursor(self, move: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Ctrl and an arrow goes to the edge of the run of filled or blank cells, as in Excel."""
        here = self.currentIndex()
        if move not in _JUMPS or not modifiers & Qt.KeyboardModifier.ControlModifier or not here.isValid():
            return super().moveCursor(move, modifiers)
        (down, across), row, column = _JUMPS[move], here.row(), here.column()
        if down:
            filled = self.grid.columns[column].series.notna().to_numpy()[self.grid.order][row::down]
        else:
            cells = [each.value(self.grid.order[row]) is not None for each in self.grid.columns]
            filled = np.array(cells)[column::across]
        steps = _jump_length(filled)
        return self.grid.index(row + down * steps, column + across * steps)

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        # Qt takes Ctrl for "extend the selection"; in Excel that is Shift alone.
        if isinstance(event, QKeyEvent) and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
            return QItemSelectionModel.SelectionFlag.ClearAndSelect
        flags = super().selectionCommand(index, event)
        if flags & _Flag.Toggle:  # before it toggles a column, Qt looks at every row of it
            return flags & ~_Flag.Toggle | _Flag.Select
        return flags

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.header.current = current.column()
        self.header.viewport().update()
        self.current_moved.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_cells(self, self.grid, self.selected_blocks(), self._wrapped, event.rect())


def _jump_length(filled: Flags) -> int:
    """`filled` starts at the current cell."""
    is_in_run = len(filled) > 1 and filled[0] and filled[1]
    ends = np.flatnonzero(~filled) - 1 if is_in_run else np.flatnonzero(filled[1:]) + 1
    return int(ends[0]) if len(ends) else len(filled) - 1
