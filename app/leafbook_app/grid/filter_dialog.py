"""Asks which of a column's values to show."""

from collections.abc import Callable

import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.basics import STRETCH, button, column, explained, label, row, styled
from leafbook_app.widgets.tab_order import move_focus
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import figure, local, restyled, unstyled
from leafbook_engine.core.wording import counted
from leafbook_engine.data.profile import Profile
from leafbook_engine.data.queries import Among, Between, Condition, commonest_levels

_MOST_LISTED = 500
_LEVEL = Qt.ItemDataRole.UserRole


class RangeForm(QWidget):
    def __init__(self, profile: Profile | None, before: Between) -> None:
        super().__init__()
        figures = dict(profile.figures) if profile else {}
        self.low = QLineEdit(restyled(before.low), placeholderText=local(figures.get("Lowest", "")))
        self.high = QLineEdit(restyled(before.high), placeholderText=local(figures.get("Highest", "")))
        self.values = QCheckBox("&Values in this range")
        explained(self.low, "The lowest value to show. Leave it empty for no limit.", "From")
        explained(self.high, "The highest value to show. Leave it empty for no limit.", "To")
        explained(self.values, "Untick this to see only the blank cells.")
        self.values.toggled.connect(self.low.setEnabled)
        self.values.toggled.connect(self.high.setEnabled)
        self.values.setChecked(True)
        self.values.setChecked(before.values)
        form = QFormLayout()
        form.addRow("&From", self.low)
        form.addRow("&To", self.high)
        self.setLayout(column(self.values, form))
        self.setFocusProxy(self.low)

    def condition(self, blanks: bool) -> Condition:
        return Between(unstyled(self.low.text()), unstyled(self.high.text()), self.values.isChecked(), blanks)


class LevelForm(QWidget):
    """Only the commonest levels are listed; the search reaches the rest."""

    swept = Signal(bool)  # whether everything is now wanted, blanks too

    def __init__(self, values: pd.Series, before: Among, jobs: Jobs) -> None:
        super().__init__()
        self._values, self._jobs = values, jobs
        self._named, self._only_named = set(before.named), before.only_named
        self.search = QLineEdit(before.containing, placeholderText="Contains", clearButtonEnabled=True)
        self.levels, self._more = styled(QListWidget(), "boxed"), label(look="muted")
        explained(self.search, "Show only the values that contain this text.", "Contains")
        explained(self.levels, "Tick the values whose rows you want to see.", "Values")
        self.levels.itemChanged.connect(self._note_tick)
        self.search.textChanged.connect(self._list_levels)
        self.search.textEdited.connect(lambda text: self.swept.emit(not text))
        ticks = row(
            button("Tick all", lambda: self._tick_all(True), "link"),
            button("Untick all", lambda: self._tick_all(False), "link"),
            STRETCH,
            self._more,
        )
        self.setLayout(column(self.search, ticks, (self.levels, 1), spacing=4))
        self.setFocusProxy(self.search)
        self._list_levels()

    def condition(self, blanks: bool) -> Condition:
        return Among(self.search.text().strip(), frozenset(self._named), self._only_named, blanks)

    def _list_levels(self) -> None:
        values, text = self._values, self.search.text().strip()
        self._jobs.start(
            lambda _: commonest_levels(values, text, _MOST_LISTED), self._show, owner=self, key="list"
        )

    def _show(self, found: tuple[dict[str, int], int]) -> None:
        counts, more = found
        self._more.setText(f"{figure(more)} more; search for them" if more else "")
        self.levels.clear()
        for level, count in counts.items():
            item = QListWidgetItem(f"{level}  ({figure(count)})")
            item.setData(_LEVEL, level)
            item.setCheckState(_state((level in self._named) == self._only_named))
            self.levels.addItem(item)

    def _note_tick(self, item: QListWidgetItem) -> None:
        is_named = (item.checkState() == Qt.CheckState.Checked) == self._only_named
        (self._named.add if is_named else self._named.discard)(item.data(_LEVEL))

    def _tick_all(self, is_ticked: bool) -> None:
        self._named, self._only_named = set(), not is_ticked
        self.swept.emit(is_ticked)
        for place in range(self.levels.count()):
            self.levels.item(place).setCheckState(_state(is_ticked))


class FilterDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        values: pd.Series,
        profile: Profile | None,
        before: Condition | None,
        chosen: Callable[[Condition | None], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Filter by {values.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._values, self._chosen = values, chosen
        self.form: RangeForm | LevelForm
        if isinstance(values.dtype, pd.CategoricalDtype):
            self.form = LevelForm(values, before if isinstance(before, Among) else Among(), jobs)
        else:
            self.form = RangeForm(profile, before if isinstance(before, Between) else Between())
        missing = profile.missing if profile else 0
        self.blanks = QCheckBox(f"&Blanks ({counted(missing, 'row')})")
        explained(self.blanks, "Also show the rows in which this column is blank.")
        self.blanks.setChecked(isinstance(self.form, LevelForm) if before is None else before.blanks)
        if isinstance(self.form, LevelForm):
            self.form.swept.connect(self.blanks.setChecked)
        self.problem = label(look="error", wrap=True)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        remove = button("&Clear filter", lambda: self._finish(None))
        remove.setEnabled(before is not None)
        self.setLayout(column((self.form, 1), self.blanks, self.problem, row(remove, buttons), margins=16))
        self.blanks.setVisible(bool(missing))
        self.problem.hide()
        self.setMinimumWidth(380)
        self.form.setFocus()

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next) or super().focusNextPrevChild(next)

    def _apply(self) -> None:
        condition = self.form.condition(self.blanks.isChecked())
        try:
            if isinstance(condition, Between):
                condition.matches(self._values.iloc[:0])
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self._finish(condition)

    def _finish(self, condition: Condition | None) -> None:
        self._chosen(condition)
        self.accept()


def _state(is_ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
