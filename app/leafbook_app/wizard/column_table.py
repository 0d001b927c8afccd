"""The table in which predictors are ticked."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSortFilterProxyModel, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from leafbook_app.grid.model import Index
from leafbook_app.grid.roles import Role, doubts_about
from leafbook_app.widgets.basics import tip
from leafbook_app.widgets.numbers import shown
from leafbook_app.widgets.tables import cell_alignment, set_up_table
from leafbook_app.widgets.theme import colours
from leafbook_app.wizard.draft import Draft
from leafbook_engine.core.number_style import figure, local, number_style
from leafbook_engine.data.schema import ColumnType

_WIDTHS = {"Use": 190, "Type": 76, "Missing": 66, "Distinct": 66, "Examples": 150, "Note": 90}
_WIDEST_NAME = 270
_COUNT_COLUMNS = (2, 3)
_ROOT = QModelIndex()
_Data = Qt.ItemDataRole


class _Columns(QAbstractTableModel):
    def __init__(self, draft: Draft, parent: QTableView) -> None:
        super().__init__(parent)
        self._draft = draft
        self._lines: list[tuple[str, ...]] = []
        self._roles: list[Role] = []

    def refresh(self) -> None:
        draft, roles = self._draft, self._draft.roles
        doubts = doubts_about(draft.sheet, draft.plan, draft.study)
        lines: list[tuple[str, ...]] = []
        for name, found in draft.sheet.profiles.items():
            note = (
                doubts.get(name, "") if roles[name] in (Role.PREDICTOR, Role.IGNORED) else roles[name].value
            )
            counts = figure(found.missing) if found.missing else "", figure(found.distinct)
            kind = draft.sheet.table.types[name].capitalize()
            is_number = draft.sheet.table.types[name] is ColumnType.NUMBER
            examples = [local(each) if is_number else each for each in found.examples]
            separator = "; " if is_number and number_style().decimal == "," else ", "
            lines.append((name, kind, *counts, separator.join(examples), shown(note[:1].upper() + note[1:])))
        is_resized = len(lines) != len(self._lines)
        if is_resized:
            self.beginResetModel()
        self._lines, self._roles = lines, list(roles.values())
        if is_resized:
            self.endResetModel()
        else:  # keeps the selection and the scroll position
            self.dataChanged.emit(self.index(0, 0), self.index(len(lines) - 1, len(_WIDTHS) - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._lines)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_WIDTHS)

    def _can_be_ticked(self, index: Index) -> bool:
        return index.column() == 0 and self._roles[index.row()] in (Role.PREDICTOR, Role.IGNORED)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if self._can_be_ticked(index) else flags

    def data(self, index: Index, role: int = _Data.DisplayRole) -> object:
        text, its_role = self._lines[index.row()][index.column()], self._roles[index.row()]
        match role:
            case _Data.DisplayRole:
                return text
            case _Data.ToolTipRole:
                return tip(text)
            case _Data.CheckStateRole if self._can_be_ticked(index):
                return Qt.CheckState.Checked if its_role is Role.PREDICTOR else Qt.CheckState.Unchecked
            case _Data.ForegroundRole if its_role is not Role.PREDICTOR:
                return QColor(colours().muted if its_role is Role.IGNORED else colours().accent)
            case _Data.TextAlignmentRole:
                return cell_alignment(index.column() in _COUNT_COLUMNS)
        return None

    def setData(self, index: Index, value: object, role: int = _Data.EditRole) -> bool:
        is_used = self._roles[index.row()] is not Role.PREDICTOR
        self._draft.set_plan(self._draft.plan.using({self._lines[index.row()][0]}, is_used))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Data.TextAlignmentRole:
            return cell_alignment(section in _COUNT_COLUMNS)
        return list(_WIDTHS)[section] if role == _Data.DisplayRole else None


class ColumnTable(QTableView):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.columns = _Columns(draft, self)
        self.matches = QSortFilterProxyModel(self, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        self.matches.setSourceModel(self.columns)
        self.setModel(self.matches)
        set_up_table(self, "Predictors")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setSectionsClickable(False)
        for place, width in enumerate(_WIDTHS.values()):
            self.setColumnWidth(place, width)

    def refresh(self) -> None:
        self.columns.refresh()
        longest = max(self._draft.sheet.profiles, key=len)
        wanted = self.fontMetrics().horizontalAdvance(longest) + 40
        self.setColumnWidth(0, min(max(wanted, _WIDTHS["Use"]), _WIDEST_NAME))

    def selected_names(self) -> set[str]:
        return {index.data() for index in self.selectionModel().selectedRows()}

    def use(self, is_used: bool) -> None:
        """The selected columns or, if none is, all that the search shows."""
        shown = {self.matches.index(place, 0).data() for place in range(self.matches.rowCount())}
        names, plan = self.selected_names(), self._draft.plan
        if names or not is_used:
            self._draft.set_plan(plan.using(names or shown, is_used))
        else:  # ticking everything must not let an ID or a leak in by the way
            self._draft.set_plan(plan.with_settings(ignored=plan.settings.ignored - shown))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (names := self.selected_names()):
            roles = self._draft.roles
            self.use(not any(roles[name] is Role.PREDICTOR for name in names))
        else:
            super().keyPressEvent(event)
