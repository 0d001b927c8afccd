"""Curves that stay on view while the model, the rows or a setting changes."""

from dataclasses import replace

from PySide6.QtCore import QObject

from leafbook_engine.analysis.effect_requests import Plot
from leafbook_engine.core.chart import MODEL_COLOURS
from leafbook_engine.effects.charts import AVERAGE, Curve, CurveChart

# Those that classes take last come first.
_COLOURS = (MODEL_COLOURS[6], MODEL_COLOURS[4], MODEL_COLOURS[3], MODEL_COLOURS[5], MODEL_COLOURS[7])


class Pins(QObject):
    """One set for a whole workbook, so that a curve of one model can lie over another's."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pinned: dict[tuple[object, ...], dict[bytes, Curve]] = {}

    @classmethod
    def of(cls, owner: QObject) -> Pins:
        return owner.findChild(cls) or cls(owner)

    def curves_for(self, plot: Plot) -> list[Curve]:
        return list(self._pinned.get(_subject(plot), {}).values())

    def pin(self, plot: Plot, name: str) -> None:
        if isinstance(chart := plot.chart, CurveChart):
            pinned = self._pinned.setdefault(_subject(plot), {})
            for curve in named(chart.curves, name):
                colour = _COLOURS[len(pinned) % len(_COLOURS)]
                pinned[curve.values.tobytes()] = replace(
                    curve, name=f"Pinned: {curve.name}", colour=colour, is_pinned=True
                )

    def clear(self, plot: Plot) -> None:
        self._pinned.pop(_subject(plot), None)


def named(curves: tuple[Curve, ...], name: str) -> tuple[Curve, ...]:
    """After their model and rows, and their class if they have one."""
    return tuple(
        replace(each, name=name if each.name == AVERAGE else f"{name}, {each.name}") for each in curves
    )


def _subject(plot: Plot) -> tuple[object, ...]:
    """Curves can share axes only if they measure the same thing along the same predictor."""
    chart = plot.chart
    return (
        (chart.grid.name, chart.grid.predictor.type, chart.measure) if isinstance(chart, CurveChart) else ()
    )
