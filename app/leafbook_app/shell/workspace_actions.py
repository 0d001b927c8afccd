"""The commands that an open workbook offers: their titles, keys and icons, and when they apply."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from leafbook_app.grid.commands import sheet_actions
from leafbook_app.grid.page import SheetPage
from leafbook_app.shell.exporting import export_summary, export_workbook
from leafbook_app.shell.model_files import model_file_actions
from leafbook_app.widgets.actions import Action
from leafbook_engine.analysis.methods import METHODS, TREE_METHODS

if TYPE_CHECKING:
    from leafbook_app.shell.workspace import Workspace

_METHOD_ICONS = {
    "tree": "file-tree-outline",
    "bagging": "shopping-outline",
    "forest": "forest",
    "adaboost": "scale-balance",
    "boosting": "trending-up",
}


def workspace_actions(workspace: Workspace) -> list[Action]:
    document, keys = workspace.document, QKeySequence.StandardKey

    def is_model_in_view() -> bool:
        return workspace.pages.current_model is not None

    def has_models() -> bool:
        return bool(document.project.models)

    return [
        Action(
            "save",
            "&Save",
            workspace.saving.save,
            keys.Save,
            "content-save-outline",
            "Save the data, edits and models in a project file",
        ),
        Action(
            "save_as",
            "Save &as…",
            workspace.saving.save_as,
            "F12",
            help="Save the project under another name",
        ),
        Action(
            "reload",
            "Reloa&d and refit",
            workspace.bar.reload,
            "F5; Ctrl+Alt+F5",
            "refresh",
            help="Read the source file again, and fit every model afresh",
            enabled=lambda: document.project.source.path is not None,
        ),
        Action(
            "reload_other",
            "Refit on another &file…",
            workspace.bar.reload_other,
            help="Fit the same models to another file with the same columns",
        ),
        Action(
            "score",
            "&Score…",
            workspace.score,
            "Ctrl+R",
            "table-arrow-right",
            "Predict for new rows",
            has_models,
        ),
        Action(
            "undo",
            "&Undo",
            document.undo,
            keys.Undo,
            "undo",
            help="Take back the last change",
            enabled=lambda: bool(document.undo_title),
        ),
        Action(
            "redo",
            "&Redo",
            document.redo,
            "Ctrl+Y",
            "redo",
            help="Make the change that you took back",
            enabled=lambda: bool(document.redo_title),
        ),
        *sheet_actions(lambda: page if isinstance(page := workspace.pages.current, SheetPage) else None),
        Action(
            "reading",
            "Change how the s&heet is read…",
            workspace.pages.change_reading,
            help="Choose the range, the header, the date order and the decimal mark",
        ),
        Action(
            "partition",
            "&Partition…",
            lambda: workspace.start_wizard(page=1),
            "",
            "chart-pie",
            "Choose which rows train, validate and test",
        ),
        *(
            Action(
                each.name,
                f"{each.title}…",
                partial(workspace.start_wizard, (each.name,)),
                f"Ctrl+{number}" if each in TREE_METHODS else "",
                _METHOD_ICONS.get(each.name, ""),
                each.summary,
            )
            for number, each in enumerate(METHODS, 1)
        ),
        Action(
            "best",
            "F&ind best model",
            workspace.find_best,
            "Ctrl+B",
            "trophy-outline",
            "Try several methods and settings, and keep the best and the simplest that is as good",
        ),
        Action(
            "compare",
            "&Compare",
            workspace.compare,
            "",
            "compare-horizontal",
            "Judge several methods on the same rows",
        ),
        Action(
            "effects",
            "&Effects",
            workspace.show_effects,
            "",
            "chart-bell-curve-cumulative",
            "See how each predictor moves the prediction",
            has_models,
        ),
        Action(
            "export",
            "Expor&t to Excel…",
            partial(workspace.report, export_workbook),
            "Ctrl+E",
            "microsoft-excel",
            "Write the model's report to a new workbook",
            has_models,
        ),
        *model_file_actions(workspace, workspace.services, workspace.model_in_hand, has_models),
        Action(
            "pdf",
            "PDF su&mmary",
            partial(workspace.report, export_summary),
            "Ctrl+P",
            "file-pdf-box",
            "PDF summary: the findings, the tree and the main charts",
            has_models,
        ),
        Action(
            "rename",
            "Re&name model…",
            workspace.rename_model,
            help="Give the model in view another name",
            enabled=is_model_in_view,
        ),
        Action(
            "delete",
            "&Delete model",
            workspace.delete_model,
            help="Remove the model in view. Undo brings it back",
            icon="delete-outline",
            enabled=is_model_in_view,
        ),
        Action(
            "next",
            "&Next tab",
            partial(workspace.turn_page, 1),
            "Ctrl+PgDown",
            help="Go to the next sheet or model",
        ),
        Action(
            "previous",
            "&Previous tab",
            partial(workspace.turn_page, -1),
            "Ctrl+PgUp",
            help="Go to the sheet or model before this one",
        ),
    ]
