"""A data sheet's tab: notices, the grid and the current column's panel."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from leafbook_app.document.operations import Operations
from leafbook_app.grid.column_panel import ColumnPanel
from leafbook_app.grid.commands import context_actions
from leafbook_app.grid.editing import Editing
from leafbook_app.grid.filtering import Filtering
from leafbook_app.grid.find_box import FindBox
from leafbook_app.grid.model import Heading
from leafbook_app.grid.notices import NoticeList
from leafbook_app.grid.roles import Role, doubts_about, roles_of
from leafbook_app.grid.selection_sum import describe_cells
from leafbook_app.grid.target_check import TargetCheck
from leafbook_app.grid.view import GridView
from leafbook_app.widgets.basics import ElidedLabel, column, frame, icon_button, label, row
from leafbook_engine.analysis.study import Study, left_out_notices
from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.chart import PARTITION_COLOURS
from leafbook_engine.core.number_style import figure, in_style
from leafbook_engine.core.wording import counted
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.data.table import Table
from leafbook_engine.project.records import DataSheet, Project
from leafbook_engine.reports.row_tables import part_titles

_PARTITION_TINTS = {part: QColor(f"#30{colour[1:]}") for part, colour in PARTITION_COLOURS.items()}


class SheetPage(QWidget):
    predict_chosen = Signal(str)
    status_changed = Signal()

    def __init__(self, operations: Operations, sheet: DataSheet) -> None:
        super().__init__()
        self._operations, jobs = operations, operations.jobs
        self.sheet = sheet
        self._study: Study | None = None  # of the newest model of these rows, whose partition is shown
        self._table: Table | None = None
        self._roles: Mapping[str, Role] = {}
        self._doubts: Mapping[str, str] = {}
        self.selection_text = ""

        self.notices, self.panel = NoticeList(), ColumnPanel()
        view = GridView(jobs, "Data", is_sheet=True, more_actions=lambda _: context_actions(self))
        self.view: GridView = view
        self.editing: Editing = Editing(view, operations.edits, sheet.id)
        self.filtering: Filtering = Filtering(view, jobs)
        self.find_box: FindBox = FindBox(view, jobs)
        self._check = TargetCheck(jobs, self)
        self._address, self._content = label(look="muted"), ElidedLabel()
        self._address.setMinimumWidth(64)
        tools = row(
            icon_button("sort-ascending", "Sort ascending", partial(self.sort, False)),
            icon_button("sort-descending", "Sort descending", partial(self.sort, True)),
            icon_button("filter-outline", "Filter by this column (Ctrl+Shift+L)", self.ask_for_filter),
            spacing=0,
        )
        search = row(self.find_box.tally, self.find_box)
        bar = row(self._address, (self._content, 1), self.filtering, tools, search, margins=(10, 2, 6, 2))
        left = column(self.notices, frame(bar, "bar"), (view, 1), spacing=0)
        self.setLayout(row((left, 1), self.panel, spacing=0))
        self.setFocusProxy(view)

        view.current_moved.connect(self._show_cell)
        view.selectionModel().selectionChanged.connect(self._follow_selection)
        self._check.checked.connect(self._show_roles)
        self._check.charted.connect(self.panel.show_target)
        self.panel.role_chosen.connect(self.set_role)
        self.panel.type_chosen.connect(self.set_type)
        self.panel.predict_chosen.connect(self.predict)

    @property
    def _first_column(self) -> int:
        """The partition, once there is one, comes before the sheet's own columns."""
        return int(self._study is not None)

    @property
    def selected_names(self) -> list[str]:
        """Of the sheet's own columns. Never none: the current one stands in."""
        names, first = list(self.sheet.profiles), self._first_column
        selected = [names[place - first] for place in self.view.selected_columns() if place >= first]
        return selected or [names[min(max(0, self.view.header.current - first), len(names) - 1)]]

    @property
    def status(self) -> str:
        table = self.sheet.table
        if self._study is not None and self._study.table is table:
            return self._study.partition.description
        excluded = f" ({figure(len(table.excluded))} excluded)" if len(table.excluded) else ""
        return f"{counted(len(table.frame), 'row')}{excluded}, {counted(len(table.types), 'column')}"

    def show_project(self, project: Project) -> None:
        self.sheet = sheet = project.sheet(self.sheet.id) or self.sheet
        # An edit keeps the old partition in view, so that the columns do not jump while the user types.
        studies = [each.analysis.study for each in reversed(project.models) if each.sheet_id == sheet.id]
        study = project.latest_study(sheet) or next(
            (each for each in studies if each.table.row_numbers is sheet.table.row_numbers), None
        )
        self._check.follow(sheet, study)
        if self._table is not sheet.table or self._study is not study:
            self._show_table(sheet.table, study)
        else:
            self._show_roles()

    def show_rows(self, rows: Ints | None, why: str, column: str | None = None) -> None:
        """Only those rows, or all."""
        self.filtering.show_subset(rows, why)
        names = list(self.sheet.profiles)
        self.view.go_to(0, self._first_column + (names.index(column) if column in names else 0))

    def sort(self, falling: bool) -> None:
        self.view.sort(max(0, self.view.header.current), falling)

    def ask_for_filter(self) -> None:
        self.filtering.ask(self.sheet.profiles)

    def predict(self) -> None:
        self.predict_chosen.emit(self.selected_names[0])

    def has_selected(self, role: Role) -> bool:
        """Whether every selected column has that role."""
        return all(self._roles[name] is role for name in self.selected_names)

    def set_role(self, role: Role) -> None:
        plan, names = self.sheet.plan, self.selected_names
        if role is Role.TARGET:
            plan = plan.with_target(names[0])
        elif role in (Role.PREDICTOR, Role.IGNORED):
            if len(names) > 1:  # a sweep across the columns is not meant to take the target with it
                names = [name for name in names if self._roles[name] in (Role.PREDICTOR, Role.IGNORED)]
            for name in names:
                plan = plan.releasing(name)
            plan = plan.using(set(names), role is Role.PREDICTOR)
        which = names[0] if len(names) == 1 else counted(len(names), "column")
        self._operations.set_plan(self.sheet, plan, f"Change the role of {which}")
        self._show_panel()

    def set_type(self, column_type: ColumnType) -> None:
        self._show_panel()  # the box follows the sheet, which changes only if the columns convert
        self._operations.set_type(self.sheet, self.selected_names, column_type)

    def _show_table(self, table: Table, study: Study | None) -> None:
        view, grid, place = self.view, self.view.grid, self.view.header.current - self._first_column
        has_same_cells = grid.row_numbers is table.row_numbers and (study is None) == (self._study is None)
        self._table, self._study = table, study
        self.editing.first_column = first = self._first_column
        partition = [] if study is None else [part_titles(study.partition).to_frame()]
        shown = pd.concat([*partition, table.frame], axis=1)
        if has_same_cells:
            grid.refresh_frame(shown)
        else:
            grid.show_frame(shown, {}, table.row_numbers)
        grid.tints = {} if study is None else {0: dict(_PARTITION_TINTS.items())}
        grid.is_excluded = None
        if len(table.excluded):
            grid.is_excluded = np.zeros(len(table.frame), bool)
            grid.is_excluded[table.excluded] = True
        for each in grid.columns[first:]:
            each.is_edited, each.as_written = (
                self.sheet.data.is_edited.get(each.name),
                table.as_written.get(each.name),
            )
        self._show_roles()
        self.find_box.forget()
        if not has_same_cells:
            view.fit_columns()
            self.filtering.forget()
            view.go_to(0, min(max(place, 0), len(table.types) - 1) + first)
        self._show_cell()
        self._add_up_selection()

    def _show_roles(self) -> None:
        sheet, table, study = self.sheet, self.sheet.table, self._check.study
        self._roles, self._doubts = roles_of(sheet, sheet.plan, study), doubts_about(sheet, sheet.plan, study)
        is_stale = self._study is not None and self._study.table is not table
        headings = [Heading(note="out of date" if is_stale else "", is_dimmed=is_stale)] * self._first_column
        headings += [
            Heading(
                letter,
                table.types[name].value if role is Role.PREDICTOR else role.value.lower(),
                is_stressed=role is Role.TARGET,
                is_dimmed=role is Role.IGNORED,
                bars=None if sheet.profiles[name].is_id else sheet.profiles[name].spread.values,
                doubt=self._doubts.get(name, ""),
            )
            for letter, (name, role) in zip(table.column_letters, self._roles.items(), strict=True)
        ]
        self.view.grid.show_headings(headings)
        self.view.viewport().update()
        self._show_panel()
        left_out = {name: why for name, why in self._doubts.items() if self._roles.get(name) is Role.IGNORED}
        rows = study.row_notices if study is not None else ()
        self.notices.show_notices((*table.notices, *rows, *left_out_notices(left_out, sheet.plan.settings)))

    def _show_cell(self) -> None:
        index, grid = self.view.currentIndex(), self.view.grid
        if not index.isValid():
            return
        cells, place = grid.columns[index.column()], grid.order.item(index.row())
        self._address.setText(f"{grid.headings[index.column()].letter}{grid.row_number(index.row())}")
        word = cells.unread_word(place)
        self._content.setText(f"{word}  (treated as missing)" if word else cells.as_typed(place))

    def _follow_selection(self) -> None:
        self._show_panel()
        self._add_up_selection()

    def _show_panel(self) -> None:
        names, sheet = self.selected_names, self.sheet
        types = sheet.table.types
        self.panel.show_choices({self._roles[n] for n in names}, {types[n] for n in names}, len(names) == 1)
        if len(names) == 1:
            (name,) = names
            self.panel.show_column(name, types[name], sheet.profiles[name], self._doubts.get(name, ""))
        else:
            self.panel.show_columns(names)
        self._check.chart(names[0] if len(names) == 1 and not sheet.profiles[names[0]].is_id else None)

    def _add_up_selection(self) -> None:
        grid = self.view.grid
        blocks = [
            (grid.order[rows.start : rows.stop], grid.columns[columns.start : columns.stop])
            for rows, columns in self.view.selected_blocks()
        ]

        def show(text: str) -> None:
            self.selection_text = text
            self.status_changed.emit()

        self._operations.jobs.start(
            in_style(partial(describe_cells, blocks)), show, owner=self, key="selection"
        )
