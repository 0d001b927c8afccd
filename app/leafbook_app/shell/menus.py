"""Where the workspace's commands go: on the toolbar and in the menus."""

from typing import cast

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QToolBar, QToolButton

from leafbook_app.grid.commands import DATA_MENU, EDIT_MENU
from leafbook_app.shell.model_files import MODEL_FILE_MENU
from leafbook_app.widgets.actions import Actions, add_heading, fill, prepare
from leafbook_app.widgets.theme import icon
from leafbook_app.widgets.toolbar import Toolbar
from leafbook_engine.analysis.methods import MORE_METHODS, TREE_METHODS

MODEL_POP_UP = ("score", "export", "pdf", *MODEL_FILE_MENU, "rename", "delete")
_FIRST_TO_LOSE_TEXT = ("save", "pdf", "partition", "score", "effects", "compare", "export")
_METHOD_IDS = [method.name for method in TREE_METHODS]
_MORE_BY_PURPOSE = {
    "An equation or curves to read": ("linear", "glm", "regularized", "gam", "nonlinear"),
    "Rows that come in groups": ("mixed", "glmm"),
    "Flexible, but hard to explain": ("neural", "svm", "knn", "gp", "kernel"),
    "Only for categories": ("discriminant", "bayes", "ecoc"),
    "Unusual rows, with no target": ("one-class-svm",),
}


def make_toolbar(commands: Actions, open_action: QAction) -> Toolbar:
    toolbar = Toolbar([open_action, *(commands[id] for id in _FIRST_TO_LOSE_TEXT)])
    toolbar.addAction(open_action)
    fill(toolbar, commands, ["save", None, "partition", None, *_METHOD_IDS])
    more = _add_more_methods(commands, toolbar, "More")
    more.setIcon(icon("chevron-down-circle-outline"))
    cast(QToolButton, toolbar.widgetForAction(more)).setPopupMode(
        QToolButton.ToolButtonPopupMode.InstantPopup
    )
    fill(toolbar, commands, [None, "best", "compare", None, "effects", "score", None, "export", "pdf"])
    return toolbar


def add_menus(commands: Actions, bar: QMenuBar, file: QMenu) -> None:
    fill(file, commands, [None, "save", "save_as", None, "reload", "reload_other", None, "export", "pdf"])
    fill(file, commands, MODEL_FILE_MENU)
    fill(bar.addMenu("&Edit"), commands, ["undo", "redo", None, *EDIT_MENU])
    fill(bar.addMenu("&Data"), commands, ["reading", None, *DATA_MENU])
    fill(models := bar.addMenu("&Model"), commands, ["partition", None, *_METHOD_IDS])
    _add_more_methods(commands, models, "M&ore methods")
    fill(models, commands, [None, "best", "compare", None, "effects", "score", None, "rename", "delete"])
    fill(bar.addMenu("&View"), commands, ["next", "previous"])


def _add_more_methods(commands: Actions, holder: QToolBar | QMenu, title: str) -> QAction:
    menu = QMenu(title, holder)
    menu.setObjectName(title)
    grouped = {name for names in _MORE_BY_PURPOSE.values() for name in names}
    others = tuple(each.name for each in MORE_METHODS if each.name not in grouped)
    for purpose, names in (_MORE_BY_PURPOSE | {"Others": others}).items():
        if names:
            add_heading(menu, purpose)
            fill(menu, commands, names)
    prepare(menu)
    menu.menuAction().setToolTip("Regression, neural networks and other methods that are not trees")
    holder.addAction(menu.menuAction())
    return menu.menuAction()
