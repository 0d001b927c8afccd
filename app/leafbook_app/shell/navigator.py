"""The list of sheets and models at the left."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from leafbook_app.widgets.basics import readable, styled, tip
from leafbook_app.widgets.tables import cell_alignment
from leafbook_app.widgets.theme import bold, colours, icon
from leafbook_engine.core.number_style import figure
from leafbook_engine.evaluation.metrics import METRICS, headline_metric
from leafbook_engine.project.records import COMPARISON_ID, Fitted, Project

_WIDTH = 190
_WARNING, _AMBER = "alert-outline", "#C77700"  # it reads on both themes
_KEY = Qt.ItemDataRole.UserRole


class _Muted(QStyledItemDelegate):
    """Asks for the colour each time, and so follows a change of theme."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        option.palette.setColor(QPalette.ColorRole.Text, QColor(colours().muted))


class Navigator(QTreeWidget):
    sheet_chosen = Signal(str)
    model_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setItemDelegateForColumn(1, _Muted(self))
        styled(self, "navigator").setFixedWidth(_WIDTH)
        self.setAccessibleName("Sheets and models")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setViewportMargins(6, 4, 4, 0)
        self._items: dict[str | int, QTreeWidgetItem] = {}
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def show_project(self, project: Project) -> None:
        self.clear()
        self._items = {}
        # Models come first: a workbook may have dozens of sheets.
        if project.models:
            self._add_heading("MODELS", "ERROR")
        for model in project.models:
            error, help = _error_of(model)
            is_stale = project.is_out_of_date(model)
            self._add(
                model.id,
                model.name,
                _WARNING if is_stale else "file-tree-outline",
                error,
                help + "\nOut of date" * is_stale,
            )
        if len(project.comparable_models) > 1:
            self._add(COMPARISON_ID, "Compare", "compare-horizontal", "", "The models side by side")
        self._add_heading("DATA", "ROWS")
        rows = {sheet.name: figure(len(sheet.table.frame)) for sheet in project.sheets}
        for name in project.source.sheets or rows:
            self._add(name, name, "table", rows.get(name, ""), name)

    def mark(self, key: str | int) -> None:
        """A sheet's name or a model's id."""
        if key in self._items:
            self.setCurrentItem(self._items[key])

    def _add_heading(self, title: str, amount: str) -> None:
        item = self._add(None, title, "", amount, "")
        item.setFlags(Qt.ItemFlag.NoItemFlags)  # so that the arrow keys pass over it
        font = bold(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.85)
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 14))
        for column in range(2):
            item.setFont(column, font)
            item.setTextAlignment(
                column,
                cell_alignment(bool(column)) & ~Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignBottom,
            )

    def _add(
        self, key: str | int | None, title: str, icon_name: str, amount: str, help: str
    ) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, [readable(title), amount])
        item.setData(0, _KEY, key)
        item.setTextAlignment(1, cell_alignment(True))
        for column in range(2):
            item.setToolTip(column, tip(help))
        if key is not None:
            item.setIcon(0, icon(icon_name, _AMBER) if icon_name == _WARNING else icon(icon_name))
            self._items[key] = item
        return item

    def _choose(self, item: QTreeWidgetItem) -> None:
        if (key := item.data(0, _KEY)) is not None:
            (self.model_chosen if isinstance(key, int) else self.sheet_chosen).emit(key)


def _error_of(fitted: Fitted) -> tuple[str, str]:
    analysis, target = fitted.analysis, fitted.analysis.model.target
    key, part = headline_metric(analysis.model), analysis.main_part
    text = METRICS[key].text(analysis.scores[part].metrics[key])
    what = f"{fitted.name}: {analysis.model.description} for {target.name}"
    return text * target.is_known, f"{what}\n{METRICS[key].label} on {part.title.lower()} rows: {text}"
