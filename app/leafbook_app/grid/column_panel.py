"""The current column: what it holds and how the target varies with it; the selection's role and type."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QFrame

from leafbook_app.charts.view import ChartView
from leafbook_app.grid.roles import Role
from leafbook_app.widgets.basics import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    combo,
    label,
    scrolling,
    set_choices,
    styled,
)
from leafbook_app.widgets.figures import Figures
from leafbook_app.widgets.numbers import shown
from leafbook_engine.core.chart import BarChart
from leafbook_engine.core.number_style import figure, local
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.data.profile import Profile
from leafbook_engine.data.schema import ColumnType

_WIDTH = 280
_MARGIN = 12


class ColumnPanel(QFrame):
    role_chosen = Signal(object)
    type_chosen = Signal(object)
    predict_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name, self.facts = ElidedLabel(look="headline"), label(look="muted", wrap=True)
        self.doubt = label(look="error", wrap=True)
        self.role = combo("Role", "Whether models predict the selected column, learn from it or ignore it")
        self.type = combo("Type", "How the selected columns' cells are read")
        self.chart, self._figures, self.target_chart = ChartView(), Figures(spacing=2), ChartView()
        self._target_title = ElidedLabel(look="heading")
        self.role.setPlaceholderText("Mixed")
        self.type.setPlaceholderText("Mixed")
        self.role.activated.connect(lambda: self.role_chosen.emit(Role(self.role.currentData())))
        self.type.activated.connect(lambda: self.type_chosen.emit(ColumnType(self.type.currentData())))
        form = QFormLayout(verticalSpacing=4)
        form.addRow("&Role", self.role)
        form.addRow("T&ype", self.type)
        self._predict = button("Predict this column…", self.predict_chosen.emit, "primary")
        details = scrolling(
            column(self.chart, self._figures, self._target_title, self.target_chart, STRETCH, spacing=6)
        )
        details.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        title = column(self.name, self.facts, self.doubt, spacing=0)
        styled(self, "panel").setLayout(column(title, form, (details, 1), self._predict, margins=_MARGIN))
        self.setFixedWidth(_WIDTH)

    def show_choices(self, roles: Collection[Role], types: Collection[ColumnType], is_one: bool) -> None:
        """`roles` and `types` are the distinct ones of the selected columns."""
        offered = [Role.PREDICTOR, *([Role.TARGET] if is_one else []), Role.IGNORED]
        role = next(iter(roles)) if len(roles) == 1 else None
        choices = {each.value: each.value for each in (*offered, role) if each}
        set_choices(self.role, choices, role and role.value)
        column_type = next(iter(types)).value if len(types) == 1 else None
        set_choices(self.type, {each.value: each.value.capitalize() for each in ColumnType}, column_type)
        self._predict.setEnabled(is_one)

    def show_column(self, name: str, column_type: ColumnType, profile: Profile, doubt: str) -> None:
        noun = "level" if column_type is ColumnType.CATEGORY else "distinct value"
        facts = f"{counted(profile.distinct, noun)}, {figure(profile.missing)} missing"
        self._show_texts(name, facts, doubt and f"This column {shown(doubt)}.")
        spread = profile.spread
        if column_type is ColumnType.NUMBER:
            spread = replace(spread, labels=tuple(map(local, spread.labels)))
        _show_bars(self.chart, None if profile.is_id else spread)
        self._figures.show_rows([(), *((title, local(text)) for title, text in profile.figures)])

    def show_columns(self, names: list[str]) -> None:
        self._show_texts(counted(len(names), "column"), listed(names, 12), "")
        self.chart.hide()
        self._figures.show_rows([])

    def show_target(self, bars: BarChart | None) -> None:
        self._target_title.setText(bars.title if bars else "")
        _show_bars(self.target_chart, bars)

    def _show_texts(self, name: str, facts: str, doubt: str) -> None:
        self.name.setText(name)
        self.facts.setText(facts)
        self.doubt.setText(doubt)
        self.doubt.setVisible(bool(doubt))


def _show_bars(view: ChartView, bars: BarChart | None) -> None:
    view.setVisible(bars is not None and bool(bars.labels))
    if bars is not None and bars.labels:
        view.setFixedHeight(48 + 20 * len(bars.labels) if bars.horizontal else 150)
        view.show_chart(bars)
