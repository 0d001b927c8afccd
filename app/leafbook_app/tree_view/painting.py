"""Paints a laid-out tree, in the layout's own coordinates."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from leafbook_app.tree_view.faces import Face, Faces
from leafbook_app.tree_view.layout import HEIGHT, LEVEL, QUESTION_WIDTH, Layout
from leafbook_app.widgets.basics import readable
from leafbook_app.widgets.theme import blend, bold, colours
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import visible_text
from leafbook_engine.trees.tree import LEAF, Tree

_MORE_LEVELS = re.compile(r" \+[\d,]+\?$")
_PADDING = 6
_LINE = 16
_READABLE_SCALE = 0.4
_Align = Qt.AlignmentFlag


def box_of(layout: Layout, node: int) -> QRectF:
    (x, y), width = layout.places[node], layout.node_width(node)
    return QRectF(x - width / 2, y, width, HEIGHT)


def _box_font(font: QFont) -> QFont:
    font = QFont(font)
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def question_fits(face: Face, font: QFont) -> bool:
    font = _box_font(font)
    name = QFontMetricsF(bold(font)).horizontalAdvance(visible_text(face.predictor))
    test = QFontMetricsF(font).horizontalAdvance(visible_text(face.tests[0]))
    return max(name, test) <= QUESTION_WIDTH - 2 * _PADDING and not _MORE_LEVELS.search(face.tests[0])


@dataclass
class TreePainter:
    painter: QPainter
    tree: Tree
    layout: Layout
    faces: Faces
    lit: Collection[int] = ()  # the path to the selected node
    selected: int | None = None
    found: Collection[int] = ()
    is_numbered: bool = False

    def paint(self, font: QFont, visible: QRectF, scale: float) -> None:
        self._theme = colours()
        self._font = _box_font(font)
        self._bold = bold(self._font)
        self._metrics = {False: QFontMetricsF(self._font), True: QFontMetricsF(self._bold)}
        is_readable = scale >= _READABLE_SCALE
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_readable)
        places = self.layout.places
        low, high, top, bottom = (
            visible.left(),
            visible.right(),
            visible.top() - LEVEL - HEIGHT,
            visible.bottom(),
        )
        for node in self.layout.unfolded:
            left = int(self.tree.left[node])
            if top < places[node][1] < bottom and places[left][0] < high and places[left + 1][0] > low:
                for side in (0, 1):
                    self._edge(node, left + side, side, is_readable)
        for node, (x, y) in places.items():
            if top < y < bottom and low - 100 < x < high + 100:
                self._node(node, is_readable)

    def _edge(self, parent: int, child: int, side: int, is_readable: bool) -> None:
        painter, theme = self.painter, self._theme
        (x, y), (child_x, child_y) = self.layout.places[parent], self.layout.places[child]
        start, end = QPointF(x + (12 if side else -12), y + HEIGHT), QPointF(child_x, child_y)
        colour = QColor(theme.accent if child in self.lit else theme.border)
        if not is_readable:
            painter.setPen(QPen(colour, 0))
            painter.drawLine(start, end)
            return
        middle = (start.y() + end.y()) / 2
        path = QPainterPath(start)
        path.cubicTo(QPointF(start.x(), middle + 4), QPointF(end.x(), middle - 4), end)
        painter.strokePath(path, QPen(colour, 1.2 + 7 * self.faces[child].share, c=Qt.PenCapStyle.FlatCap))

        text = ("yes", "no")[side] + (", blank" if self.faces[parent].blank_side == side else "")
        width = self._metrics[False].horizontalAdvance(text) + 8
        centre = max(abs(start.x() + end.x() - 2 * x) / 2, width / 2 + 3) * (1 if side else -1) + x
        pill = QRectF(centre - width / 2, middle - 7.5, width, 15)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.surface))
        painter.drawRoundedRect(pill, 7, 7)
        self._text(pill.translated(0, -1), text, theme.accent if child in self.lit else theme.muted)

    def _node(self, node: int, is_readable: bool) -> None:
        painter, theme, face, box = self.painter, self._theme, self.faces[node], box_of(self.layout, node)
        is_question = node in self.layout.unfolded
        is_folded = not is_question and self.tree.left[node] != LEAF
        fill = blend(
            theme.surface,
            face.colour,
            (0.03 + 0.12 * face.strength) if is_question else 0.1 + 0.3 * face.strength,
        )
        if not is_readable:
            painter.fillRect(
                box,
                QColor(theme.accent)
                if node in self.lit
                else blend(theme.surface, face.colour, 0.3 + 0.6 * face.strength),
            )
            return
        radius = 4 if is_question else 11
        outline = QPen(blend(theme.border, face.colour, 0.15 if is_question else 0.6), 1)
        painter.setPen(outline)
        painter.setBrush(fill)
        if is_folded:  # a card peeping out behind says that there is more
            painter.drawRoundedRect(box.adjusted(5, 5, -5, 4), radius, radius)
        if node in self.lit or node in self.found:
            painter.setPen(
                QPen(
                    QColor("#E69F00" if node in self.found else theme.accent),
                    2.5 if node == self.selected or node in self.found else 1.4,
                )
            )
        painter.drawRoundedRect(box, radius, radius)

        lines = [
            QRectF(box.left() + _PADDING, box.top() + 2 + place * _LINE, box.width() - 2 * _PADDING, _LINE)
            for place in range(3)
        ]
        if is_question:
            name, test = self._question(face, lines[0].width())
            self._text(lines[0], name, theme.text, is_bold=True)
            self._text(lines[1], test, theme.text)
            figures = f"{face.result} · {face.rows}".removeprefix(" · ")
            if self._metrics[False].horizontalAdvance(figures) > lines[2].width():
                figures = figures.removesuffix(" rows")
            self._text(lines[2], figures, theme.muted)
        else:
            self._text(lines[0], face.prediction, theme.text, is_bold=True)
            result = self._metrics[False].elidedText(
                face.result, Qt.TextElideMode.ElideRight, lines[1].width()
            )
            self._text(lines[1], result, theme.text)
            if is_folded:
                self._text(
                    lines[2],
                    f"+{figure(self.tree.leaf_counts[node])} leaves",
                    blend(theme.accent, theme.text, 0.45).name(),
                    is_bold=True,
                )
            else:
                self._text(lines[2], face.rows, blend(theme.muted, theme.text, 0.5).name())
        self._bar(QRectF(box.left() + 10, box.bottom() - 8, box.width() - 20, 4), face)
        if self.is_numbered:
            self._number(node, box)

    def _question(self, face: Face, width: float) -> tuple[str, str]:
        """Two lines. A long name runs on into the second, and a long list loses whole levels."""
        words = face.predictor.split(" ")
        kept = len(words)
        while kept > 1 and self._metrics[True].horizontalAdvance(" ".join(words[:kept])) > width:
            kept -= 1
        tests = [" ".join([*words[kept:], test]) for test in face.tests]
        fitting = (test for test in tests if self._metrics[False].horizontalAdvance(test) <= width)
        return " ".join(words[:kept]), next(fitting, tests[-1])

    def _number(self, node: int, box: QRectF) -> None:
        """On a tab over the corner, clear of the edge that comes in at the middle."""
        painter, text, small = self.painter, str(node + 1), QFont(self._font)
        small.setPixelSize(9)
        tab = QRectF(box.left() - 3, box.top() - 6, QFontMetricsF(small).horizontalAdvance(text) + 8, 12)
        painter.setPen(QPen(QColor(self._theme.border), 0.8))
        painter.setBrush(QColor(self._theme.surface))
        painter.drawRoundedRect(tab, 6, 6)
        painter.setFont(small)
        painter.setPen(self._theme.muted)
        painter.drawText(tab, _Align.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _bar(self, area: QRectF, face: Face) -> None:
        for start, end, colour in face.bar:
            piece = QRectF(
                area.left() + start * area.width(), area.top(), (end - start) * area.width(), area.height()
            )
            self.painter.fillRect(piece, QColor(colour))

    def _text(self, area: QRectF, text: str, colour: str, is_bold: bool = False) -> None:
        self.painter.setFont(self._bold if is_bold else self._font)
        self.painter.setPen(colour)
        # Eliding the middle keeps what tells long names apart, and a level list's "+12".
        shown = self._metrics[is_bold].elidedText(readable(text), Qt.TextElideMode.ElideMiddle, area.width())
        self.painter.drawText(
            area, _Align.AlignCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine, shown
        )
