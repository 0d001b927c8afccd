"""Typing, clearing and pasting cells, and excluding rows. Each is one step to undo."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from leafbook_app.document.edits import Edits
from leafbook_app.grid.cell_editor import CellEditor
from leafbook_app.grid.view import GridView
from leafbook_app.widgets.clipboard import from_tabbed_text
from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import number_style, unstyled_column, writing_in
from leafbook_engine.core.wording import counted
from leafbook_engine.data.changes import Changes, Edit
from leafbook_engine.data.editing import Edited, check_edits
from leafbook_engine.data.schema import ColumnType

_Key = Qt.Key
# On a Mac, Qt's Control is Command, which with Space opens Spotlight; the Control key itself is Meta.
_CONTROL_KEYS = (Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.MetaModifier)


class Editing(QObject):
    def __init__(self, view: GridView, edits: Edits, sheet_id: int) -> None:
        super().__init__(view)
        self._view, self._edits, self._sheet_id = view, edits, sheet_id
        self.first_column = 0  # those before it are not the sheet's own
        self.editor = CellEditor(view)
        self.editor.entered.connect(self._enter)
        view.doubleClicked.connect(lambda: self.begin())
        view.installEventFilter(self)

    def begin(self, typed: str | None = None) -> None:
        if self._view.currentIndex().column() >= self.first_column:
            self.editor.begin(typed)

    def clear(self) -> None:
        if selected := self._selected_cells():
            self._change("Clear cells", lambda: _filled(selected, ""))

    def cut(self) -> None:
        self._view.copy()
        self.clear()

    def paste(self) -> None:
        """One cell fills the selection; a block goes down and to the right from its corner."""
        text, selected = QApplication.clipboard().text(), self._selected_cells()
        if not text or not selected:
            return
        grid, blocks = self._view.grid, self._view.selected_blocks()
        numbers = self._numbers(grid.order[min(rows.start for rows, _ in blocks) :])
        all_names = [column.name for column in grid.columns[self.first_column :]]
        names = all_names[all_names.index(next(iter(selected))) :]

        def edits() -> dict[str, Edit]:
            columns = from_tabbed_text(text)
            if len(columns) == len(columns[0]) == 1:
                return _filled(selected, columns[0][0])
            if len(columns[0]) > 1 and all(column[0] in all_names for column in columns):
                columns = [column[1:] for column in columns]  # whole columns are copied with their names
            if len(columns) > len(names) or len(columns[0]) > len(numbers):
                raise InputError(
                    f"{counted(len(columns[0]), 'row')} by {counted(len(columns), 'column')} do not fit; "
                    "paste them further up or left, or open them with File > Paste from Excel."
                )
            return {
                name: Edit(numbers[: len(texts)], texts) for name, texts in zip(names, columns, strict=False)
            }

        self._change("Paste", edits)

    def exclude(self, is_excluded: bool = True) -> None:
        if len(numbers := self._numbers(self._view.selected_rows())):
            title = f"{'Exclude' if is_excluded else 'Include'} {counted(len(numbers), 'row')}"
            self._edits.make(self._sheet_id, title, lambda data: data.changes.excluding(numbers, is_excluded))

    def has_selected(self, is_excluded: bool) -> bool:
        """Whether some selected row is excluded, or is not."""
        flags, rows = self._view.grid.is_excluded, self._view.selected_rows()
        return (
            bool(len(rows)) and not is_excluded if flags is None else bool((flags[rows] == is_excluded).any())
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Cut):
            self.cut()
        elif event.key() == _Key.Key_Delete:
            self.clear()
        elif event.key() in (_Key.Key_F2, _Key.Key_Backspace):
            self.begin(None if event.key() == _Key.Key_F2 else "")
        elif event.key() in (_Key.Key_Return, _Key.Key_Enter):
            self._view.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1, 0)
        elif event.key() == _Key.Key_Space and event.modifiers() in _CONTROL_KEYS:
            self._view.selectColumn(self._view.currentIndex().column())
        elif event.key() == _Key.Key_Space and event.modifiers() == Qt.KeyboardModifier.ShiftModifier:
            self._view.selectRow(self._view.currentIndex().row())
        elif (
            event.text()
            and event.text().isprintable()
            and event.modifiers() != Qt.KeyboardModifier.ControlModifier
        ):
            self.begin(event.text())
        else:
            return False
        return True

    def _enter(self, row: int, place: int, text: str) -> None:
        name = self._view.grid.columns[place].name
        cell = {name: self._numbers([row])}
        self._change(f"Edit {name}", lambda: _filled(cell, text))

    def _numbers(self, rows: Ints | list[int]) -> Ints:
        assert self._view.grid.row_numbers is not None
        return self._view.grid.row_numbers[rows]

    def _selected_cells(self) -> dict[str, Ints]:
        """Row numbers by column. Columns that are selected alike share them."""
        blocks, cells = self._view.selected_blocks(), {}
        by_blocks: dict[tuple[bool, ...], Ints] = {}
        for place in self._view.selected_columns():
            if place >= self.first_column:
                key = tuple(place in columns for _, columns in blocks)
                if key not in by_blocks:
                    by_blocks[key] = self._numbers(self._view.selected_rows(place))
                cells[self._view.grid.columns[place].name] = by_blocks[key]
        return cells

    def _change(self, title: str, make_edits: Callable[[], dict[str, Edit]]) -> None:
        style = number_style()

        def amend(data: Edited) -> Changes:
            edits = make_edits()
            with writing_in(style):  # edits are stored, so their numbers are made plain
                edits |= {
                    name: replace(edit, texts=tuple(unstyled_column(edit.texts)))
                    for name, edit in edits.items()
                    if data.table.types[name] is ColumnType.NUMBER
                }
            check_edits(data.table, edits)
            return data.changes.with_edits(edits)

        self._edits.make(self._sheet_id, title, amend)


def _filled(cells: dict[str, Ints], text: str) -> dict[str, Edit]:
    return {name: Edit(numbers, (text,)) for name, numbers in cells.items()}
