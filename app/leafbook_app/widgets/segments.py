"""A few exclusive choices, side by side."""

from collections.abc import Hashable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from leafbook_app.widgets.basics import button, literal, row, styled

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class Segments(QFrame):
    """As with radio buttons, Tab stops once, and the arrows choose."""

    chosen = Signal(object)  # by the user

    def __init__(self, name: str, choices: Mapping[Hashable, tuple[str, str]]) -> None:
        """Each choice has a title and a tooltip."""
        super().__init__()
        self.setAccessibleName(name)
        self.buttons = {
            value: button(literal(title), partial(self._choose, value), help=help)
            for value, (title, help) in choices.items()
        }
        for each in self.buttons.values():
            each.setCheckable(True)
            each.installEventFilter(self)
        styled(self, "segments").setLayout(row(*self.buttons.values(), margins=2, spacing=0))

    def select(self, value: Hashable) -> None:
        """A value that is not among the choices leaves none selected."""
        stop = value if value in self.buttons else next(iter(self.buttons))
        for each, its_button in self.buttons.items():
            its_button.setChecked(each == value)
            its_button.setFocusPolicy(
                Qt.FocusPolicy.StrongFocus if each == stop else Qt.FocusPolicy.ClickFocus
            )

    def _choose(self, value: Hashable) -> None:
        self.select(value)
        self.chosen.emit(value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (
            isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _STEPS
        ):
            return False
        offered = [each for each in self.buttons.values() if each.isVisible()]
        place = next(place for place, each in enumerate(offered) if each is watched)
        neighbour = offered[(place + _STEPS[Qt.Key(event.key())]) % len(offered)]
        neighbour.setFocus(Qt.FocusReason.TabFocusReason)
        neighbour.click()
        return True
