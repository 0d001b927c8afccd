"""Holds the project, and is the only way to change it."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from leafbook_engine.project.records import Project
from leafbook_engine.project.sizes import bytes_let_go

_MOST_STEPS = 100
_FEWEST_STEPS = 3  # however much memory they take
_MOST_BYTES = 100e6  # that are held only so that steps can be undone


@dataclass(frozen=True)
class _Step:
    title: str
    project: Project
    undo_bytes: float


class Document(QObject):
    """Every change is named and can be undone, until it is among the oldest and memory is wanted back."""

    changed = Signal()

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._history = [_Step("", project, 0)]
        self._place = 0

    @property
    def project(self) -> Project:
        return self._history[self._place].project

    @property
    def undo_title(self) -> str:
        """Empty if there is nothing to undo."""
        return self._history[self._place].title if self._place else ""

    @property
    def redo_title(self) -> str:
        return self._history[self._place + 1].title if self._place + 1 < len(self._history) else ""

    def change(self, title: str, project: Project) -> None:
        history = [
            *self._history[: self._place + 1],
            _Step(title, project, bytes_let_go(self.project, project)),
        ]
        while _is_too_much(history[1:]):
            del history[0]
        self._history = history
        self._go_to(len(history) - 1)

    def undo(self) -> None:
        if self.undo_title:
            self._go_to(self._place - 1)

    def redo(self) -> None:
        if self.redo_title:
            self._go_to(self._place + 1)

    def _go_to(self, place: int) -> None:
        self._place = place
        self.changed.emit()


def _is_too_much(undoable: list[_Step]) -> bool:
    if len(undoable) <= _FEWEST_STEPS:
        return False
    return len(undoable) > _MOST_STEPS or sum(each.undo_bytes for each in undoable) > _MOST_BYTES
