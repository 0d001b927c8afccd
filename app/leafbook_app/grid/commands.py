"""What can be done to a sheet, for the Edit and Data menus and for a right click."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from leafbook_app.grid.roles import Role
from leafbook_app.widgets.actions import Action
from leafbook_engine.data.schema import ColumnType

if TYPE_CHECKING:
    from leafbook_app.grid.page import SheetPage


@dataclass(frozen=True)
class _Command:
    title: str  # after a tab comes a key that the grid handles itself, and so only while it has the focus
    run: Callable[[SheetPage], object]
    icon: str = ""
    shortcut: str = ""
    applies: Callable[[SheetPage], bool] = lambda page: True  # else a right click does not offer it


def _as_type(column_type: ColumnType) -> _Command:
    return _Command(
        f"Treat as {column_type}",
        lambda page: page.set_type(column_type),
        applies=lambda page: any(
            page.sheet.table.types[name] is not column_type for name in page.selected_names
        ),
    )


def _as_role(title: str, role: Role) -> _Command:
    return _Command(title, lambda page: page.set_role(role), applies=lambda page: not page.has_selected(role))


_COMMANDS = {
    "cut": _Command("Cu&t\tCtrl+X", lambda page: page.editing.cut(), "content-cut"),
    "copy": _Command("&Copy\tCtrl+C", lambda page: page.view.copy(), "content-copy"),
    "paste_cells": _Command("&Paste\tCtrl+V", lambda page: page.editing.paste(), "content-paste"),
    "edit_cell": _Command("&Edit cell\tF2", lambda page: page.editing.begin(), "pencil-outline"),
    "clear": _Command("Clear co&ntents\tDel", lambda page: page.editing.clear()),
    "find": _Command("&Find", lambda page: page.find_box.start(), "magnify", "Ctrl+F"),
    "find_next": _Command("Find ne&xt", lambda page: page.find_box.go(1), "", "F3; Shift+F4"),
    "sort_up": _Command("Sort &ascending", lambda page: page.sort(False), "sort-ascending"),
    "sort_down": _Command("Sort &descending", lambda page: page.sort(True), "sort-descending"),
    "filter": _Command("&Filter…", lambda page: page.ask_for_filter(), "filter-outline", "Ctrl+Shift+L"),
    "filter_value": _Command(
        "Filter by this cell's &value", lambda page: page.filtering.keep_current_value()
    ),
    "show_all": _Command("&Show all rows", lambda page: page.filtering.clear(), "filter-off-outline"),
    "exclude": _Command(
        "E&xclude rows",
        lambda page: page.editing.exclude(),
        "table-row-remove",
        "Ctrl+-",
        lambda page: page.editing.has_selected(is_excluded=False),
    ),
    "include": _Command(
        "Inc&lude rows",
        lambda page: page.editing.exclude(False),
        "table-row-plus-after",
        "Ctrl++",
        lambda page: page.editing.has_selected(is_excluded=True),
    ),
    "predict": _Command(
        "P&redict this column…",
        lambda page: page.predict(),
        "target",
        "",
        lambda page: len(page.selected_names) == 1,
    ),
    "use": _as_role("&Use to predict", Role.PREDICTOR),
    "ignore": _as_role("&Ignore", Role.IGNORED),
    **{f"as_{each}": _as_type(each) for each in ColumnType},
}
_ROWS, _ROLES = ["exclude", "include"], ["predict", "use", "ignore"]
EDIT_MENU = ["cut", "copy", "paste_cells", "edit_cell", "clear", None, "find", "find_next"]
DATA_MENU = [
    *("sort_up", "sort_down", "filter", "filter_value", "show_all", None),
    *(*_ROWS, None, *_ROLES, None, *(f"as_{each}" for each in ColumnType)),
]
_CONTEXT_MENU = [
    *(*_ROLES, "as_number", "as_category", None, "copy", "paste_cells", "clear", None),
    *(*_ROWS, None, "filter", "filter_value"),
]


_HELP = {
    "cut": "Copy the selected cells, then clear them",
    "copy": "Copy the selected cells, to paste in Excel",
    "paste_cells": "Paste over cells. Your file is not changed",
    "edit_cell": "Change this cell. Your file is not changed",
    "clear": "Make the selected cells blank",
    "find": "Find a word, number or date",
    "find_next": "Go to the next match",
    "sort_up": "Smallest first. Only the view changes",
    "sort_down": "Largest first. Only the view changes",
    "filter": "Choose which rows to see, by this column",
    "filter_value": "See only the rows that match this cell",
    "show_all": "Remove every filter",
    "exclude": "Keep the selected rows out of every model",
    "include": "Let models use the selected rows again",
    "predict": "Make this column the target, and open the wizard",
    "use": "Let models use the selected columns",
    "ignore": "Keep the selected columns out of models",
    **{f"as_{each}": f"Give the selected columns the type {each}" for each in ColumnType},
}


def sheet_actions(current: Callable[[], SheetPage | None]) -> list[Action]:
    """They act on the sheet in view, and are disabled while a model is."""

    def run(command: _Command) -> None:
        if (page := current()) is not None:
            command.run(page)

    return [
        Action(
            id,
            each.title,
            partial(run, each),
            each.shortcut,
            each.icon,
            _HELP[id],
            enabled=lambda: current() is not None,
        )
        for id, each in _COMMANDS.items()
    ]


def context_actions(page: SheetPage) -> list[Action | None]:
    actions = {each.id: each for each in sheet_actions(lambda: page)}
    return [actions[id] if id else None for id in _CONTEXT_MENU if id is None or _COMMANDS[id].applies(page)]
