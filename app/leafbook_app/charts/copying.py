"""What the user can take away from any chart: its picture and its numbers."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QWidget

from leafbook_app.charts.pictures import Picture, picture_actions
from leafbook_app.widgets.actions import Action
from leafbook_app.widgets.clipboard import as_tabbed_text
from leafbook_engine.reports.chart_tables import chart_table
from leafbook_engine.reports.report import ReportChart


def copy_numbers_of(*charts: ReportChart) -> None:
    frames = (chart_table(chart).frame for chart in charts)
    tables = (as_tabbed_text([list(each.columns), *each.to_numpy(object).tolist()]) for each in frames)
    QApplication.clipboard().setText("\n".join(tables))


def copy_actions(
    parent: QWidget, picture: Callable[[], Picture], numbers: Callable[[], None]
) -> list[Action | None]:
    return [*picture_actions(parent, picture), Action("numbers", "Copy &numbers", numbers, icon="table")]
