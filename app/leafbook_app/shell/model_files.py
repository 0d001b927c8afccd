"""Export a model as SQL or PMML, for a database or another program to score with."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from leafbook_app.jobs.services import Services
from leafbook_app.widgets.actions import Action
from leafbook_app.widgets.files import ask_to_save, offer_to_show, unused_path
from leafbook_app.widgets.messages import show_error
from leafbook_engine.core.errors import InputError
from leafbook_engine.project.records import Fitted
from leafbook_engine.reports.portable.files import write_pmml, write_sql
from leafbook_engine.reports.portable.splits import as_trees

MODEL_FILE_MENU = ("sql", "pmml")


def model_file_actions(
    parent: QWidget, services: Services, model: Callable[[], Fitted], enabled: Callable[[], bool]
) -> list[Action]:
    def action(suffix: str, title: str, write: Callable[..., None], help: str) -> Action:
        def run() -> None:
            _export(parent.window(), services, model(), suffix, write)

        return Action(suffix, title, run, help=help, enabled=enabled)

    return [
        action("sql", "Export as S&QL…", write_sql, "Write a query that predicts inside a database"),
        action("pmml", "Export as PMM&L…", write_pmml, "Write the model in a form that other programs score"),
    ]


def _export(
    window: QWidget, services: Services, fitted: Fitted, suffix: str, write: Callable[..., None]
) -> None:
    form, source = suffix.upper(), fitted.analysis.study.table.source
    try:
        model = as_trees(fitted.analysis.model, form)
    except InputError as error:
        show_error(window, error)
        return

    def save(path: Path) -> None:
        services.jobs.start(
            lambda progress: services.processes.call(write, progress, model, path, source=source.path),
            lambda _: offer_to_show(window, f"The {form} is", path),
            owner=window,
            title=f"Exporting {fitted.name}",
            writes_file=True,
        )

    name = unused_path(source.path, f"{source.origin.stem} - {fitted.name}", f".{suffix}")
    ask_to_save(window, name, {suffix: f"{form} file"}, save)
