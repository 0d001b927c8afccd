"""A list of things to tick, each with a few words on what it is."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from leafbook_app.widgets.basics import ElidedLabel, clear, explained, literal


class Checklist(QWidget):
    changed = Signal()  # by the user

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self._items: Mapping[str, tuple[str, str]] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(18)
        self._grid.setVerticalSpacing(5)
        self._grid.setColumnStretch(1, 1)

    def show_items(self, items: Mapping[str, tuple[str, str]], unticked: Collection[str]) -> None:
        """`items` gives each key's title and description."""
        if items != self._items:
            clear(self._grid)
            self._items, self.boxes = (
                items,
                {key: QCheckBox(literal(title)) for key, (title, _) in items.items()},
            )
            for place, (key, box) in enumerate(self.boxes.items()):
                explained(box, items[key][1] or f"Include {items[key][0]}").clicked.connect(self.changed)
                self._grid.addWidget(box, place, 0)
                self._grid.addWidget(ElidedLabel(items[key][1], "muted"), place, 1)
        for key, box in self.boxes.items():
            box.setChecked(key not in unticked)

    @property
    def unticked(self) -> frozenset[str]:
        return frozenset(key for key, box in self.boxes.items() if not box.isChecked())
