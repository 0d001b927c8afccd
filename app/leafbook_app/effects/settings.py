"""The panel of settings beside the charts."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QLineEdit, QMenu, QSizePolicy, QSpinBox, QWidget

from leafbook_app.widgets.basics import (
    ComboBox,
    buddy,
    column,
    combo,
    explained,
    literal,
    scrolling,
    set_choices,
    styled,
    tip,
)
from leafbook_app.widgets.files import ask_to_open, data_filters
from leafbook_engine.analysis.effect_requests import EffectRequest, Plot, RowChoice
from leafbook_engine.core.number_style import PLAIN, figure, number_style, unstyled
from leafbook_engine.core.wording import listed
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.effects.grids import OMITS, WHOLE_RANGE
from leafbook_engine.effects.interface import AVERAGING
from leafbook_engine.effects.response import Response, has_raw_scores
from leafbook_engine.effects.typed import styled_points
from leafbook_engine.project.records import Fitted

_SAMPLES = (None, 100, 200, 500, 2_000, 20_000, 100_000)
_CURVES = (20, 50, 200, 500, 1_000, 2_000)
_POINTS_HELP = "Your own points, such as 1, 2, 5 or 10 to 50 by 5; or the levels to show, in order."


class _TickingBox(ComboBox):
    """Looks like the other boxes, and opens a menu in which several things can be ticked."""

    def __init__(self) -> None:
        super().__init__()
        self.menu = QMenu(self)
        self.addItem("")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def showPopup(self) -> None:
        self.menu.setMinimumWidth(self.width())
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class SettingsPanel(QFrame):
    changed = Signal(object)  # the new request

    def __init__(self) -> None:
        super().__init__()
        self._request = EffectRequest()
        self._row_choices: list[RowChoice | None] = []
        self._files: list[str] = []
        self._fields: dict[QWidget, QWidget] = {}
        self._list = column(spacing=7, margins=(12, 10, 12, 10))
        self.second = self._choice("Second predictor", "Shows the two together, as a heat map or a surface.")
        self.classes = self._add("Classes", _TickingBox(), "The classes whose probability is plotted.")
        self.scale = self._choice(
            "Scale", "A raw score is what the trees add up to before it becomes a probability."
        )
        self.terms: dict[str, QCheckBox] = {}
        self._terms_list = column(spacing=3)
        self._list.addLayout(self._terms_list)
        self.colour = self._choice("Colour by", "Curves that fan out by colour show an interaction.")
        self.curves = self._choice("Curves drawn", "The average still uses all of the rows.")
        self.rows = self._choice("Rows", "The rows that are averaged and drawn.")
        self.node = self._add("In tree node", QSpinBox(), "By its number on the Tree tab.")
        self.node.setKeyboardTracking(False)
        self.node.setSpecialValueText("Any")
        self.sample = self._choice(
            "Sample", "A random sample of the rows is quicker, and always the same one."
        )
        self.method = self._choice(
            "Method",
            "Exact averaging predicts every row. Weighted traversal follows each tree's training shares "
            "instead, and differs when predictors are correlated.",
        )
        self.points = [
            self._add(title, QLineEdit(placeholderText="Automatic"), _POINTS_HELP)
            for title in ("Points", "Points of the second")
        ]
        self.whole_range = explained(
            QCheckBox("Whole range"), "Show the few far values too, which would squeeze the rest of the axis."
        )
        self._list.addWidget(self.whole_range)
        self._list.addStretch(1)
        styled(self, "panel").setLayout(column(scrolling(self._list)))
        self.setFixedWidth(204)

        self.whole_range.clicked.connect(self._set_whole_range)
        self.second.activated.connect(self._set_second)
        self.rows.activated.connect(self._set_rows)
        self.node.valueChanged.connect(self._set_node)
        for field, name in (
            (self.scale, "raw"),
            (self.colour, "colour_by"),
            (self.curves, "curves"),
            (self.sample, "sample"),
            (self.method, "method"),
        ):
            field.activated.connect(
                lambda _, field=field, name=name: self._change(**{name: field.currentData()})
            )
        for each in self.points:
            each.editingFinished.connect(lambda: self._change(points=self._typed_points()))

        self._numeric: set[str] = set()

    def _add[Widget: QWidget](self, title: str, field: Widget, help: str) -> Widget:
        explained(field, help, title)
        self._fields[field] = holder = QWidget()
        holder.setLayout(column(buddy(title, field, "muted"), field, spacing=1))
        self._list.addWidget(holder)
        return field

    def _choice(self, title: str, help: str) -> QComboBox:
        return self._add(title, combo(title), help)

    def show_request(
        self, fitted: Fitted, request: EffectRequest, ranking: list[str], is_single: bool
    ) -> None:
        """`is_single` is whether one chart is in view, and not the overview."""
        self._request, analysis = request, fitted.analysis
        model, is_pair = analysis.model, is_single and len(request.predictors) == 2
        has_fan, is_local = (
            request.kind in ("ice", "centred") and not is_pair,
            request.kind == "ale" and not is_pair,
        )
        others = {each: each for each in ranking if each not in request.predictors[:1]}
        set_choices(self.second, {None: "None", **others}, request.predictors[1] if is_pair else None)
        set_choices(self.scale, {False: "Probability", True: "Raw score"}, request.raw)
        columns = {each: each for each in analysis.study.table.types}
        set_choices(self.colour, {None: "Nothing", **columns}, request.colour_by)
        set_choices(self.curves, {each: f"Up to {figure(each)}" for each in _CURVES}, request.curves)
        set_choices(
            self.sample,
            {each: f"{figure(each)} rows" if each else "All of them" for each in _SAMPLES},
            request.sample,
        )
        set_choices(self.method, AVERAGING, request.method)
        self._show_terms(model.optional_terms)
        self._numeric = {each.name for each in model.schema if each.type is ColumnType.NUMBER}
        self._show_rows(fitted)
        self._show_classes(model.target.class_names, only_one=has_fan or is_pair)
        for field, name, text in zip_longest(self.points, request.predictors, request.points):
            field.setText(styled_points(text) if name in self._numeric else text)
        self.whole_range.setChecked(WHOLE_RANGE in request.points)
        if not is_single:
            self.whole_range.hide()
        applies: dict[QWidget, bool] = {
            self.second: is_single and bool(others),
            self.classes: bool(model.target.classes),
            self.scale: has_raw_scores(model),
            self.colour: has_fan,
            self.curves: has_fan,
            self.node: fitted.nodes is not None,
            self.method: Response(model, request.raw).is_additive and not is_local,
            self.points[0]: is_single and not is_local,
            self.points[1]: is_pair,
        }
        for each, is_shown in applies.items():
            self._fields[each].setVisible(is_shown)

    def _show_terms(self, terms: tuple[str, ...]) -> None:
        for term in terms:
            if term not in self.terms:
                self.terms[term] = box = QCheckBox(f"Include {term}")
                box.setToolTip(tip(f"Untick to plot the model without its {term}. Pin a curve to see both."))
                box.clicked.connect(self._set_terms)
                self._terms_list.addWidget(box)
            self.terms[term].setChecked(term not in self._request.without)

    def follow_plot(self, plot: Plot) -> None:
        self.whole_range.setVisible(OMITS in plot.caption or WHOLE_RANGE in plot.request.points)

    def _typed_points(self) -> tuple[str, ...]:
        """Numbers are made plain, since they may be stored. In the plain style, 100,200 is two points."""
        numbers = self._numeric if number_style() != PLAIN else set()
        return tuple(
            (unstyled(field.text()) if name in numbers else field.text()) if field.isModified() else before
            for field, name, before in zip_longest(
                self.points, self._request.predictors, self._request.points
            )
        )

    def _set_terms(self) -> None:
        self._change(without=tuple(term for term, box in self.terms.items() if not box.isChecked()))

    def _show_rows(self, fitted: Fitted) -> None:
        source, now = fitted.analysis.study.table.source, self._request.rows
        choices: dict[RowChoice | None, str] = {
            RowChoice(part): part.title for part in fitted.analysis.scores
        }
        if len(choices) > 1:
            choices[RowChoice(None)] = "All rows"
        choices |= {
            RowChoice(None, sheet=each): f"Sheet: {each}" for each in source.sheets if each != source.sheet
        }
        choices |= {RowChoice(None, file=each): Path(each).name for each in self._files}
        choices[None] = "Another file…"
        self._row_choices = list(choices)
        set_choices(
            self.rows, dict(enumerate(choices.values())), self._row_choices.index(replace(now, node=None))
        )
        with QSignalBlocker(self.node):
            self.node.setRange(1, len(fitted.nodes.full) if fitted.nodes else 1)
            self.node.setValue((now.node or 0) + 1)

    def _show_classes(self, names: list[str], only_one: bool) -> None:
        chosen, menu = self._request.classes[: 1 if only_one else None], self.classes.menu
        text = (
            "All classes" if len(chosen) == len(names) else listed([names[each] for each in chosen if names])
        )
        self.classes.setItemText(0, text)
        for action in menu.actions():  # one of them may be what is calling
            menu.removeAction(action)
            action.deleteLater()
        if not only_one:
            menu.addAction(
                "All classes",
                lambda: self._change(classes=tuple(dict.fromkeys([*chosen, *range(len(names))]))),
            )
        for code, name in enumerate(names):
            toggled = tuple(each for each in chosen if each != code) if code in chosen else (*chosen, code)
            wanted = (code,) if only_one or not toggled else toggled
            action = menu.addAction(literal(name), partial(self._change, classes=wanted))
            action.setCheckable(True)
            action.setChecked(code in chosen)

    def _change(self, **changes: Any) -> None:
        if (request := replace(self._request, **changes)) != self._request:
            self.changed.emit(request)

    def _set_whole_range(self, is_whole: bool) -> None:
        pairs = zip_longest(self._request.predictors, self._request.points)
        self._change(
            points=tuple(WHOLE_RANGE * is_whole if name in self._numeric else text for name, text in pairs)
        )

    def _set_second(self) -> None:
        second, request = self.second.currentData(), self._request
        self.changed.emit(request.about(*request.predictors[:1], *([second] if second else [])))

    def _set_node(self, number: int) -> None:
        self._change(rows=replace(self._request.rows, node=number - 1 or None))

    def _set_rows(self, place: int) -> None:
        if (choice := self._row_choices[place]) is not None:
            self._change(rows=replace(choice, node=self._request.rows.node))
            return
        self.rows.setCurrentIndex(self._row_choices.index(replace(self._request.rows, node=None)))
        ask_to_open(self, data_filters(), self._use_file)

    def _use_file(self, path: Path) -> None:
        self._files.append(str(path))
        self._change(rows=RowChoice(None, file=str(path)))
