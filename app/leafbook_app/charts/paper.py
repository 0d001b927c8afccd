"""Lays text, tables and pictures down the pages of a PDF. Lengths are pixels at 96 to the inch."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QIODevice, QLocale, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPageSize, QPainter, QPdfWriter, QTextOption
from PySide6.QtWidgets import QApplication

from leafbook_app.charts.pictures import Picture
from leafbook_app.widgets.theme import bold, scheme
from leafbook_engine.core.wording import visible_text

Look = Literal["title", "lead", "heading", "body", "strong", "muted"]

_SIZES: dict[Look, int] = {"title": 24, "lead": 14, "heading": 13, "body": 11, "strong": 11, "muted": 10}
_MARGIN = 52
_ROW = 19
_LABEL_WIDTH = 150
_LONGEST_TEXT = 1_200  # characters: a third of a page
_Align = Qt.AlignmentFlag


class Paper:
    """The caller ends `painter`, which finishes the file."""

    def __init__(self, device: QIODevice, title: str) -> None:
        device.open(QIODevice.OpenModeFlag.WriteOnly)
        self._title, self._theme, self._page = title, scheme("light"), 0
        self._writer = writer = QPdfWriter(device)
        # pyqtgraph records its axes at the screen's resolution, and would rescale them for any other.
        writer.setResolution(round(QApplication.primaryScreen().logicalDotsPerInch()))
        is_american = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        writer.setPageSize(QPageSize.PageSizeId.Letter if is_american else QPageSize.PageSizeId.A4)
        writer.setPageMargins(QMarginsF())
        writer.setTitle(visible_text(title))
        writer.setCreator("Leafbook")
        dots = writer.resolution() / 96
        self.width = writer.width() / dots - 2 * _MARGIN
        self._height = writer.height() / dots - 2 * _MARGIN
        self.painter = QPainter(writer)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter.scale(dots, dots)
        self.painter.translate(_MARGIN, _MARGIN)
        self._start_page()

    def text(self, text: str, look: Look, after: float = 3) -> None:
        height = self._height_of(text, look, self.width)
        self._wrap(QRectF(0, self._take(height), self.width, height), text, look)
        self._y += after

    def table(self, lines: Sequence[Sequence[str]]) -> None:
        """The first line and column are headings."""
        metrics = QFontMetricsF(self._font("strong"))
        wanted = [
            min(max(metrics.horizontalAdvance(text) for text in cells), self.width / 3) + 14
            for cells in zip(*lines, strict=True)
        ]
        widths = [each * self.width / sum(wanted) for each in wanted]
        for down, line in enumerate(lines):
            x, y = 0.0, self._take(_ROW)
            for text, width in zip(line, widths, strict=True):
                side = _Align.AlignRight if x else _Align.AlignLeft
                self._line(QRectF(x, y, width, _ROW), text, "body" if down else "strong", side)
                x += width
            rule = QColor(self._theme.line if down else self._theme.accent)
            self.painter.fillRect(QRectF(0, self._y - 0.5, self.width, 0.7), rule)
        self._y += 6

    def facts(self, title: str, items: Sequence[tuple[str, str]]) -> None:
        width = self.width - _LABEL_WIDTH
        heights = [self._height_of(value, "body", width) + 2 for _, value in items]
        self._keep_together(min(sum(heights) + _ROW + 3, self._height))
        self.text(title, "heading")
        for (name, value), height in zip(items, heights, strict=True):
            y = self._take(height)
            self._line(QRectF(0, y, _LABEL_WIDTH - 8, 15), name, "muted")
            self._wrap(QRectF(_LABEL_WIDTH, y, width, height), value, "body")

    def panels(self, panels: Sequence[tuple[str, Picture, str]], width: float, scale: float) -> None:
        """One or two pictures abreast, each under its heading and over its caption."""
        tall = max(picture.size.height() for _, picture, _ in panels) * scale
        caption_height = max(self._height_of(caption, "muted", width) for _, _, caption in panels)
        y = self._take(_ROW + tall + caption_height)
        for x, (heading, picture, caption) in zip((0, self.width - width), panels, strict=False):
            self._line(QRectF(x, y, width, _ROW), heading, "heading")
            self.painter.save()
            self.painter.translate(x + (width - picture.size.width() * scale) / 2, y + _ROW)
            self.painter.scale(scale, scale)
            picture.paint(self.painter)
            self.painter.restore()
            self._wrap(QRectF(x, y + _ROW + tall, width, caption_height), caption, "muted")
        self._y += 16

    def _take(self, height: float) -> float:
        """The top of that much room."""
        self._keep_together(height)
        self._y += height
        return self._y - height

    def _keep_together(self, height: float) -> None:
        if self._y and self._y + height > self._height:
            self._writer.newPage()
            self._start_page()

    def _start_page(self) -> None:
        self._page += 1
        self._y: float = 0
        foot = QRectF(0, self._height + 14, self.width, _ROW)
        self._line(foot.adjusted(0, 0, -60, 0), self._title, "muted")
        self._line(foot, f"Page {self._page}", "muted", _Align.AlignRight)

    def _font(self, look: Look) -> QFont:
        font = QFont()
        font.setPixelSize(_SIZES[look])
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return bold(font) if look in ("title", "heading", "strong") else font

    def _use(self, look: Look) -> None:
        theme = self._theme
        self.painter.setFont(self._font(look))
        self.painter.setPen(
            {"title": theme.accent, "heading": theme.accent, "muted": theme.muted}.get(look, theme.text)
        )

    def _line(self, area: QRectF, text: str, look: Look, side: Qt.AlignmentFlag = _Align.AlignLeft) -> None:
        self._use(look)
        metrics = QFontMetricsF(self._font(look))
        shown = metrics.elidedText(visible_text(text), Qt.TextElideMode.ElideMiddle, area.width())
        self.painter.drawText(area, side | _Align.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)

    def _wrap(self, area: QRectF, text: str, look: Look) -> None:
        self._use(look)
        self.painter.drawText(area, _shown(text), _wrapping())

    def _height_of(self, text: str, look: Look, width: float) -> float:
        self._use(look)
        return self.painter.boundingRect(
            QRectF(0, 0, width, self._height), _shown(text), _wrapping()
        ).height()


def _wrapping() -> QTextOption:
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


def _shown(text: str) -> str:
    cut = "… (the Excel report has it in full)" * (len(text) > _LONGEST_TEXT)
    return visible_text(text[:_LONGEST_TEXT]) + cut
