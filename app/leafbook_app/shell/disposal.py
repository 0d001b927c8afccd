"""Frees what a closed page, dialog or workbook held."""

from time import monotonic

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDialog

_SECONDS_AT_A_TIME, _MILLISECONDS_BETWEEN = 0.03, 12  # so that the window can paint meanwhile


def disposable[Dialog: QDialog](dialog: Dialog) -> Dialog:
    """For one that deletes itself when it closes."""
    dialog.finished.connect(lambda: empty_once_destroyed(dialog))
    return dialog


def empty_once_destroyed(owner: QObject) -> None:
    """Screens refer to each other in cycles, so their tables and models would wait for a full collection.

    That comes seldom, and never for what was open when the engine froze the collector's objects.
    """
    ours = [
        each for each in (owner, *owner.findChildren(QObject)) if type(each).__module__.startswith("leafbook")
    ]

    def empty() -> None:
        until = monotonic() + _SECONDS_AT_A_TIME
        while ours and monotonic() < until:
            vars(ours.pop()).clear()
        if ours:
            QTimer.singleShot(_MILLISECONDS_BETWEEN, empty)

    owner.destroyed.connect(lambda: QTimer.singleShot(_MILLISECONDS_BETWEEN, empty))
