"""Reports of the comparison or the model in view."""

from functools import partial

from PySide6.QtWidgets import QWidget

from leafbook_app.jobs.services import Services
from leafbook_app.results.compare_page import ComparePage
from leafbook_app.shell.disposal import disposable
from leafbook_app.shell.export_dialog import Exportable, ExportDialog
from leafbook_app.shell.pdf_summary import save_summary
from leafbook_app.tree_view.picture import illustrate
from leafbook_app.widgets.files import unused_path
from leafbook_app.widgets.messages import show_error
from leafbook_engine.analysis.comparison import Comparison
from leafbook_engine.core.errors import InputError
from leafbook_engine.project.records import Fitted
from leafbook_engine.reports.digest import comparison_digest, model_digest
from leafbook_engine.reports.workbook_plan import (
    FORMULAS,
    PlannedSheet,
    plan_comparison,
    plan_formulas,
    plan_sheets,
)

_COMPARISON = "Comparison"


def export_workbook(window: QWidget, services: Services, subject: ComparePage | Fitted) -> None:
    if isinstance(subject, Fitted):
        what = Exportable(
            subject.name, subject.analysis.study, _sheets(subject), subject.plan.skipped_sheets | {FORMULAS}
        )
    elif (comparison := _present_comparison(window, subject)) is not None:
        models = subject.models
        sheets = plan_comparison(comparison, [each.colour for each in models], list(map(_sheets, models)))
        skipped = models[-1].plan.skipped_sheets | {FORMULAS}
        what = Exportable(_COMPARISON, comparison.first.study, sheets, skipped)
    else:
        return
    disposable(ExportDialog(window, services, what)).open()


def export_summary(window: QWidget, services: Services, subject: ComparePage | Fitted) -> None:
    """Asks nothing: the PDF goes beside the source, under a name that is not in use."""
    tree = None
    if isinstance(subject, Fitted):
        name, study = subject.name, subject.analysis.study
        digest = partial(model_digest, name, subject.analysis, subject.colour)
        tree = subject.single_tree() if subject.nodes else None
    elif (comparison := _present_comparison(window, subject)) is not None:
        name, study = _COMPARISON, comparison.first.study
        digest = partial(comparison_digest, comparison, [each.colour for each in subject.models])
    else:
        return
    source = study.table.source
    path = unused_path(source.path, f"{source.origin.stem} - {name}", ".pdf")
    save_summary(window, services.jobs, path, digest, tree)


def _present_comparison(window: QWidget, page: ComparePage) -> Comparison | None:
    """The page keeps its last comparison in view while it works out one of other models."""
    comparison = page.comparison
    if comparison is not None and comparison.analyses == {each.name: each.analysis for each in page.models}:
        return comparison
    text = "The comparison is not ready; wait for it or, if you cancelled it, choose a measure under Rank by."
    show_error(window, InputError(text))
    return None


def _sheets(fitted: Fitted) -> list[PlannedSheet]:
    analysis = fitted.analysis
    return [*plan_sheets(analysis, fitted.new_rows, fitted.effects, illustrate), plan_formulas(analysis)]
