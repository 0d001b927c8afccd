"""The pruning chart, along which the user drags to choose a size."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from leafbook_app.charts.view import ChartView
from leafbook_app.widgets.theme import colours
from leafbook_engine.reports.tree_tables import pruning_chart
from leafbook_engine.trees.model import TreeModel

_STEPS_BY_KEY = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageDown: -10, Qt.Key.Key_PageUp: 10}


class PruningView(ChartView):
    step_chosen = Signal(int)

    def __init__(self, model: TreeModel) -> None:
        super().__init__()
        self._handle = pg.InfiniteLine()
        self._handle.addMarker("<|>", 0.94, 9)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription("The left and right arrows try a smaller or a larger tree.")
        self.canvas.viewport().installEventFilter(self)
        self.canvas.setCursor(Qt.CursorShape.SizeHorCursor)
        self.show_model(model)

    def show_model(self, model: TreeModel) -> None:
        chart = pruning_chart(model)
        self._positions = np.log10(model.path.leaves) if chart.log_x else model.path.leaves
        self._step = model.step
        self.show_chart(chart)

    def redraw(self) -> None:
        super().redraw()
        self._handle.setPen(pg.mkPen(colours().text, width=1.5))
        self.plot.addItem(self._handle, ignoreBounds=True)
        self.show_step(self._step)

    def show_step(self, step: int) -> None:
        self._step = step
        self._handle.setValue(float(self._positions[step]))

    def _choose(self, step: int) -> None:
        if (step := min(max(step, 0), len(self._positions) - 1)) != self._step:
            self.step_chosen.emit(step)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_drag = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove)
        if not (is_drag and isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton):
            return False
        self.setFocus()
        x = self.plot.getViewBox().mapSceneToView(self.canvas.mapToScene(event.position().toPoint())).x()
        self._choose(int(np.abs(self._positions - x).argmin()))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (steps := _STEPS_BY_KEY.get(Qt.Key(event.key()))) is not None:
            self._choose(self._step + steps)
        else:
            super().keyPressEvent(event)
