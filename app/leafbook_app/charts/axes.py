"""Axes whose labels read as an analyst would write them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from leafbook_engine.core.wording import compact, rounded

_COMPACT_FROM = 10_000

Ticks = list[tuple[float, list[float]]]


def _plain(value: float) -> str:
    return compact(value, 8) if abs(value) >= _COMPACT_FROM else rounded(value, 8, grouped=False)


class Axis(pg.AxisItem):  # type: ignore[misc]
    """One tier of round ticks, or one tick per label. On a log axis positions are logarithms."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, tickTextOffset=5, hideOverlappingLabels=False, tickAlpha=255)
        self.show_numbers()

    def show_numbers(
        self, words: Callable[[float], str] = _plain, log: bool = False, whole: bool = False
    ) -> None:
        self._words, self._log, self._whole = words, log, whole
        self._labels: Sequence[str] = ()
        self.picture = None

    def show_labels(self, labels: Sequence[str]) -> None:
        self.show_numbers()
        self._labels = labels

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a label that strays outside it, as that of a tick at either end does."""
        room = (-20, 0, 10, 0) if self.orientation == "bottom" else (0, -6, 0, 10)
        return QRectF(super().boundingRect().adjusted(*room))

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        low, high = sorted((low, high))
        if not (pixels > 0 and math.isfinite(high - low) and high > low):
            return []
        if self._log:
            return [(1, self._log_ticks(low, high, pixels))]
        metrics = QFontMetrics(QApplication.font())
        texts = self._labels or [self._words(self._typical(each, high - low)) for each in (low, high)]
        room = metrics.height() * (1 if self._labels else 1.15 if pixels < 150 else 2)
        if self.orientation == "bottom":
            room = max(map(metrics.horizontalAdvance, texts)) + (6 if self._labels else 16)
        least = max((high - low) * room / pixels, 1 if self._whole or self._labels else 0)
        power = 10 ** math.floor(math.log10(least))
        multiples = (1, 2, 5, 10) if self._whole and power < 10 else (1, 2, 2.5, 5, 10)
        step = next(each * power for each in multiples if each * power >= least)
        if self._labels:
            step = math.ceil(least)
        return [(step, [each * step for each in range(math.ceil(low / step), math.floor(high / step) + 1)])]

    def _typical(self, end: float, span: float) -> float:
        """A tick near that end, with about as many digits as the real ones will have."""
        return round(end, 0 if self._whole else 1 - math.floor(math.log10(span)))

    def _log_ticks(self, low: float, high: float, pixels: float) -> list[float]:
        multiples = (1, 2, 5) if pixels / (high - low) > 130 else (1,)
        powers = range(max(math.floor(low), 0), min(math.ceil(high), 15) + 1)
        ticks = (power + math.log10(multiple) for power in powers for multiple in multiples)
        return [tick for tick in ticks if low <= tick <= high]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        if self._labels:
            return [self._labels[round(each)] if 0 <= each < len(self._labels) else "" for each in values]
        numbers = [round(10**each) if self._log else float(f"{each:.12g}") for each in values]
        if self._words is _plain and max(map(abs, numbers), default=0) >= _COMPACT_FROM:
            return [compact(each, 8) for each in numbers]  # 5k beside 10k
        return list(map(self._words, numbers))
