"""Which page of the guide explains each screen."""

from PySide6.QtWidgets import QWidget, QWizard

FIRST_PAGE, TUTORIAL = "window.md", "tutorial.md"

# By the name of a widget's class, so that nothing heavy is imported.
TOPICS = {
    "QInputDialog": "window.md#the-list-on-the-left",
    "QFileDialog": "projects.md",
    "SheetPage": "grid.md",
    "NoticeList": "grid.md#notices",
    "ColumnPanel": "grid.md#columns",
    "FilterDialog": "grid.md#find-sort-and-filter",
    "ReadingDialog": "reading.md#changing-how-a-sheet-is-read",
    "Wizard": "wizard.md",
    "DataPage": "wizard.md#data",
    "PartitionPage": "wizard.md#partition",
    "MethodPage": "wizard.md#method",
    "OutputPage": "wizard.md#output",
    "TableDialog": "wizard.md#costs-and-class-shares",
    "DirectionsDialog": "wizard.md#directions",
    "ModelPage": "results.md",
    "SummaryTab": "results.md#summary",
    "RulesTab": "results.md#rules",
    "MembersTab": "results.md#trees",
    "TablesTab": "results.md#coefficients",
    "ImportanceTab": "results.md#importance",
    "RowsTab": "results.md#rows",
    "TreeTab": "tree.md",
    "SteeringPanel": "steering.md",
    "PerformanceTab": "performance.md",
    "CutoffCard": "performance.md#the-cutoff",
    "EffectsTab": "effects.md",
    "WhatIfPanel": "effects.md#what-if",
    "TitlesDialog": "effects.md#the-charts",
    "ComparePage": "compare.md",
    "SearchDialog": "find-best-model.md",
    "ScoreDialog": "scoring.md",
    "ExportDialog": "reports.md",
    "PreferencesDialog": "preferences.md",
    "AboutDialog": "problems.md#about-leafbook",
    "FaultBox": "problems.md",
}


def topic_for(window: QWidget) -> str:
    """Of the part that has the focus, if that is on the tab or page in view, and otherwise of that page."""
    page = _page_in_view(window)
    focus = window.focusWidget()
    widget: QWidget | None = focus if focus is not None and page.isAncestorOf(focus) else page
    # This panel is opened from a tab bar outside it, which keeps the focus.
    if any(
        type(each).__name__ == "SteeringPanel" and each.isVisible() for each in page.findChildren(QWidget)
    ):
        return TOPICS["SteeringPanel"]
    while widget is not None:
        if topic := TOPICS.get(type(widget).__name__):
            return topic
        widget = widget.parentWidget()
    return FIRST_PAGE


def _page_in_view(holder: QWidget) -> QWidget:
    if isinstance(holder, QWizard):
        return holder.currentPage()
    for inner in holder.findChildren(QWidget):
        is_page = type(inner).__name__.endswith(("Page", "Tab")) and type(inner).__name__ in TOPICS
        if is_page and inner.isVisible() and inner.window() is holder.window():
            return _page_in_view(inner)
    return holder
