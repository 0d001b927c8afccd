"""Page 1: the sheet, the target and the predictors."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QLineEdit

from leafbook_app.charts.view import ChartView
from leafbook_app.shell.reading_dialog import CELLS_HELP
from leafbook_app.widgets.basics import (
    STRETCH,
    buddy,
    button,
    card,
    column,
    combo,
    explained,
    row,
    set_choices,
)
from leafbook_app.wizard.column_table import ColumnTable
from leafbook_app.wizard.draft import Draft
from leafbook_app.wizard.page import Page
from leafbook_engine.core.chart import BarChart
from leafbook_engine.data.schema import ColumnType

_LEVEL_BARS = 10


class DataPage(Page):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, "Data", "Choose what to predict. You can press Finish from here on.")
        self.sheet = combo("Sheet", "The sheet that holds the rows to learn from.")
        self.cells = explained(QLineEdit(), CELLS_HELP)
        self.target = combo("Target", "The column that the model learns to predict from the others.")
        self.task = combo(
            "Kind of target", "A number gives a regression model, and categories a classification model."
        )
        self.positive = combo(
            "Class of interest", "The class that rates, sensitivity and lift refer to. Usually the rarest."
        )
        self.weights = combo(
            "Weights", "A column that says how much each row counts. Whole numbers count as repeats."
        )
        self.search = QLineEdit(placeholderText="Find a column", clearButtonEnabled=True)
        explained(self.search, "List only the columns whose names hold this text.", "Find a column")
        self.table, self._levels = ColumnTable(draft), ChartView()
        self._tick = button(
            "Tick all", partial(self.table.use, True), help="Use these columns as predictors (Space)"
        )
        self._untick = button(
            "Untick all", partial(self.table.use, False), help="Leave these columns out (Space)"
        )
        self.as_category = button(
            "Treat as category",
            partial(self._set_type, ColumnType.CATEGORY),
            help="For selected columns whose numbers are codes, such as postcodes",
        )
        self.as_number = button(
            "Treat as number",
            partial(self._set_type, ColumnType.NUMBER),
            help="For selected columns that hold amounts. Any other text in them counts as missing.",
        )
        self._levels_card = card("Levels of each category", self._levels, STRETCH)
        self._arrange()

        self.sheet.activated.connect(self._choose_sheet)
        self.cells.editingFinished.connect(self._choose_range)
        self.target.activated.connect(
            lambda: draft.set_plan(draft.plan.with_target(self.target.currentData()))
        )
        self.task.activated.connect(
            lambda: draft.set_plan(
                draft.plan.with_target(draft.plan.settings.target, self.task.currentData())
            )
        )
        self.positive.activated.connect(
            lambda: draft.set_plan(draft.plan.with_settings(positive_class=self.positive.currentData()))
        )
        self.weights.activated.connect(
            lambda: draft.set_plan(draft.plan.with_settings(weights=self.weights.currentData()))
        )
        self.search.textChanged.connect(self.table.matches.setFilterFixedString)
        self.table.selectionModel().selectionChanged.connect(self._show_buttons)

    def _arrange(self) -> None:
        self.target.setPlaceholderText("Choose a column")
        fields = {
            "What do you want to &predict?": self.target,
            "Predict it &as": self.task,
            "Class of &interest": self.positive,
            "&Weights": self.weights,
            "&Sheet": self.sheet,
            "&Range": self.cells,
        }
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(10)
        for place, (title, field) in enumerate(fields.items()):
            grid.addWidget(buddy(title, field, "muted" if place else "heading"), 0, place)
            grid.addWidget(field, 1, place)
            grid.setColumnStretch(place, 2 if place else 4)
        tools = row((self.search, 1), self._tick, self._untick, self.as_category, self.as_number, spacing=6)
        self._levels_card.setFixedWidth(260)
        self.set_body(
            column(grid, (row((column(tools, self.table, spacing=6), 1), self._levels_card), 1), spacing=14)
        )

    def refresh(self) -> None:
        draft, study = self.draft, self.draft.study
        settings, table = draft.plan.settings, draft.sheet.table
        set_choices(
            self.sheet, {name: name for name in table.source.sheets or [draft.sheet.name]}, draft.sheet.name
        )
        self.sheet.setEnabled(self.sheet.count() > 1)
        if not self.cells.isModified():
            self.cells.setText(table.source.cells)
        targets: dict[object, str] = {name: name for name in table.types}
        if not draft.plan.needs_target:
            targets = {settings.target: "Nothing: find unusual rows"}
        set_choices(self.target, targets, settings.target)
        self.target.setEnabled(draft.plan.needs_target)
        numeric = [name for name, kind in table.types.items() if kind is ColumnType.NUMBER]
        task = settings.task or (study and ("classification" if study.target.classes else "regression"))
        set_choices(self.task, {"regression": "A number", "classification": "Categories"}, task)
        self.task.setEnabled(settings.target in numeric and draft.plan.needs_target)
        classes = study.target.class_names if study else []
        set_choices(
            self.positive,
            {each: each for each in classes},
            (study and classes and classes[study.target.positive]) or None,
        )
        self.positive.setEnabled(bool(classes))
        weights: dict[object, str] = {None: "None"} | {
            name: name for name in numeric if name != settings.target
        }
        set_choices(self.weights, weights, settings.weights)
        self.table.refresh()
        self._show_buttons()

        levels = sorted(draft.levels.items(), key=lambda each: -each[1])[:_LEVEL_BARS]
        self._levels_card.setVisible(bool(levels))
        if levels:
            names, counts = zip(*levels, strict=True)
            self._levels.setFixedHeight(56 + 24 * len(names))
            self._levels.show_chart(
                BarChart("Levels", "Predictor", "Levels", names, np.array(counts, np.float64))
            )

    def _show_buttons(self) -> None:
        names, types = self.table.selected_names(), self.draft.sheet.table.types
        self._tick.setText("Tick" if names else "Tick all")
        self._untick.setText("Untick" if names else "Untick all")
        self.as_category.setEnabled(any(types[name] is not ColumnType.CATEGORY for name in names))
        self.as_number.setEnabled(any(types[name] is not ColumnType.NUMBER for name in names))

    def _set_type(self, column_type: ColumnType) -> None:
        self.draft.operations.set_type(self.draft.sheet, self.table.selected_names(), column_type)

    def _choose_sheet(self) -> None:
        self.draft.operations.reads.open_sheet(self.sheet.currentData(), self.draft.switch_to)
        self.refresh()  # the box follows the draft, which changes only if the sheet can be read

    def _choose_range(self) -> None:
        if self.cells.isModified():
            self.cells.setModified(False)
            how = self.draft.sheet.reading | {"cells": self.cells.text().strip() or None}
            self.draft.operations.reads.read(self.draft.switch_to, **how)
            self.refresh()
