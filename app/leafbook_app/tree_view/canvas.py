"""The picture of the tree, which can be panned, zoomed, folded and walked."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from leafbook_app.charts.pictures import Picture, picture_actions
from leafbook_app.tree_view.faces import Faces
from leafbook_app.tree_view.layout import lay_out, unfolded_to_fit, unfolded_to_level
from leafbook_app.tree_view.minimap import Minimap
from leafbook_app.tree_view.painting import TreePainter, box_of
from leafbook_app.tree_view.picture import tree_picture
from leafbook_app.widgets.actions import context_menu
from leafbook_app.widgets.basics import tip
from leafbook_app.widgets.focus import paint_focus
from leafbook_app.widgets.theme import colours
from leafbook_engine.trees.conditions import question_at
from leafbook_engine.trees.tree import LEAF, Tree

_MARGIN = 12
_READABLE_SCALE = 0.8
_LARGEST_FITTED_SCALE = 1.2
_SCALES = (0.02, 3.0)
_Key = Qt.Key


class TreeCanvas(QWidget):
    """Until the user folds or zooms, it shows as much as fits at a readable size."""

    selected_changed = Signal()
    layout_changed = Signal()

    def __init__(self, tree: Tree, faces: Faces) -> None:
        super().__init__()
        self.tree, self.faces = tree, faces
        self.readable = faces.facts.full  # the same, with short cuts once they are worked out
        self.tree_layout = lay_out(tree, ())
        self.selected = 0
        self._in_focus = 0  # the automatic view reaches this node's children
        self.found: Collection[int] = ()
        self.scale, self._origin = 1.0, QPointF()
        self._unfolded: set[int] | None = None  # None while automatic
        self._levels: int | None = None
        self._fits_window = True
        self._pressed_at: QPointF | None = None
        self._drags_minimap = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Tree")
        self.setMinimumSize(300, 170)

    def show_tree(self, tree: Tree, faces: Faces) -> None:
        """Another size of the same tree, or another part's figures."""
        is_new, self.tree, self.faces = tree is not self.tree, tree, faces
        if is_new:
            self._lay_out()
        self.update()

    def start_afresh(self, selected: int = 0) -> None:
        """Before showing another tree, whose nodes have nothing to do with this one's."""
        self.selected, self._unfolded, self._fits_window = selected, None, True
        self._in_focus = selected

    def show_levels(self, levels: int) -> None:
        self._levels, self._unfolded = levels, None
        self._fits_window = True
        self._lay_out()

    def fit(self) -> None:
        """Back to the automatic view."""
        self._levels = self._unfolded = None
        self._in_focus = 0
        self._fits_window = True
        self._lay_out()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        about = QRectF(self.rect()).center() if about is None else about
        self._take_over()
        scale = min(max(self.scale * factor, _SCALES[0]), _SCALES[1])
        self._origin = about - (about - self._origin) * (scale / self.scale)
        self.scale = scale
        self._move_by(QPointF())

    def select(self, node: int) -> None:
        """Unfolds and scrolls as needed to show it."""
        if node not in self.tree_layout.places:
            self._refold(self.tree_layout.unfolded | set(self.tree.path_to(node)[:-1]), self.selected)
        self.selected = node
        box, view = self.box_on_screen(node).adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN), self.rect()
        if not self._fits_window:
            x = max(0, -box.left()) + min(0, view.width() - box.right())
            self._move_by(QPointF(x, max(0, -box.top()) + min(0, view.height() - box.bottom())))
        self.update()
        self.setAccessibleDescription(self._in_words(node))
        self.selected_changed.emit()

    def toggle_fold(self, node: int) -> None:
        if self.tree.left[node] != LEAF:
            self._refold(self.tree_layout.unfolded ^ {node}, node)
            self.select(int(self.tree.left[node]) if node in self.tree_layout.unfolded else node)
            self.select(node)

    def box_on_screen(self, node: int) -> QRectF:
        return self._transform().mapRect(box_of(self.tree_layout, node))

    def picture(self) -> Picture:
        return tree_picture(self.tree, self.tree_layout, self.faces, self.font())

    def _take_over(self) -> None:
        """From here on the user decides what is unfolded and in view."""
        self._fits_window = False
        if self._unfolded is None and self._levels is None:
            self._unfolded = set(self.tree_layout.unfolded)

    def _refold(self, unfolded: Collection[int], still: int) -> None:
        """The node `still` stays where it is on screen."""
        before = self.box_on_screen(still).center()
        self._fits_window, self._levels, self._unfolded = False, None, set(unfolded)
        self._lay_out()
        self._move_by(before - self.box_on_screen(still).center())

    def _lay_out(self) -> None:
        width, height = self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN
        unfolded = self._unfolded
        if self._levels is not None:
            unfolded = unfolded_to_level(self.tree, self._levels)
        elif unfolded is None:
            wanted = self.faces.facts.full.path_to(self._in_focus)
            unfolded = unfolded_to_fit(self.tree, width / _READABLE_SCALE, height / _READABLE_SCALE, wanted)
        self.tree_layout = layout = lay_out(self.tree, unfolded)
        if self._fits_window:
            self.scale = max(
                min(width / layout.width, height / layout.height, _LARGEST_FITTED_SCALE), _SCALES[0]
            )
            self._origin = QPointF((self.width() - layout.width * self.scale) / 2, _MARGIN)
        if self.selected not in layout.places:
            self.selected = next(
                each
                for each in reversed(self.faces.facts.full.path_to(self.selected))
                if each in layout.places
            )
            self.selected_changed.emit()
        self._move_by(QPointF())
        self.layout_changed.emit()

    def _move_by(self, shift: QPointF) -> None:
        """Never so far that the tree leaves the window."""
        origin, layout = self._origin + shift, self.tree_layout
        across, down = self.width() / 2, self.height() / 2
        x = min(max(origin.x(), across - layout.width * self.scale), across)
        y = min(max(origin.y(), min(down - layout.height * self.scale, _MARGIN)), down)
        self._origin = QPointF(x, y)
        self.update()

    def _transform(self) -> QTransform:
        return QTransform(self.scale, 0, 0, self.scale, self._origin.x(), self._origin.y())

    def _visible(self) -> QRectF:
        return self._transform().inverted()[0].mapRect(QRectF(self.rect()))

    def _node_at(self, position: QPointF) -> int | None:
        point, layout = self._transform().inverted()[0].map(position), self.tree_layout
        return next((node for node in layout.places if box_of(layout, node).contains(point)), None)

    def _minimap(self) -> Minimap | None:
        """Shown only while some of the tree is out of view."""
        if self._visible().contains(QRectF(0, 0, self.tree_layout.width, self.tree_layout.height)):
            return None
        return Minimap(self.tree_layout, QRectF(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, layout = colours(), self.tree_layout
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface))
            painter.setTransform(self._transform())
            lit = set(self.tree.path_to(self.selected))
            TreePainter(painter, self.tree, layout, self.faces, lit, self.selected, self.found).paint(
                self.font(), self._visible(), self.scale
            )
            if (minimap := self._minimap()) is not None:
                minimap.paint(painter, self._visible())
        paint_focus(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        minimap = self._minimap()
        self._pressed_at = event.position()
        self._drags_minimap = minimap is not None and minimap.area.contains(event.position())
        if self._drags_minimap:
            self.mouseMoveEvent(event)
        elif (node := self._node_at(event.position())) is not None:
            self.select(node)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None or not event.buttons() & Qt.MouseButton.LeftButton:
            return
        shift = event.position() - self._pressed_at
        if self._drags_minimap and (minimap := self._minimap()) is not None:
            shift = (self._visible().center() - minimap.place_in_tree(event.position())) * self.scale
        elif self._fits_window and shift.manhattanLength() < 8:
            return  # a click with an unsteady hand
        self._take_over()
        self._pressed_at = event.position()
        self._move_by(shift)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = None
        if (node := self._node_at(event.position())) is not None:
            self.toggle_fold(node)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = QPointF(event.angleDelta())
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.2 ** (turn.y() / 120), event.position())
        elif self._minimap() is not None:
            self._move_by(
                (
                    QPointF(turn.y(), turn.x())
                    if event.modifiers() & Qt.KeyboardModifier.ShiftModifier
                    else turn
                )
                / 2
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        node, places = self.selected, self.tree_layout.places
        level = sorted(each for each, (_, y) in places.items() if y == places[node][1])
        place = level.index(node)
        match event.key():
            case _Key.Key_Up:
                self.select(int(self.tree.parent[node]))
            case _Key.Key_Down:
                self.select(int(self.tree.left[node]) or node)
            case _Key.Key_Left:
                self.select(level[max(place - 1, 0)])
            case _Key.Key_Right:
                self.select(level[min(place + 1, len(level) - 1)])
            case _Key.Key_Home:
                self.select(0)
            case _Key.Key_Space | _Key.Key_Return | _Key.Key_Enter:
                self.toggle_fold(node)
            case _Key.Key_Plus | _Key.Key_Equal:
                self.zoom(1.25)
            case _Key.Key_Minus:
                self.zoom(0.8)
            case _ if event.matches(QKeySequence.StandardKey.Copy):
                self.picture().copy()
            case _:
                super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        context_menu(self, picture_actions(self, self.picture)).popup(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            node = self._node_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if node is None else tip(self._in_words(node)), self)
            return True
        return super().event(event)

    def _in_words(self, node: int) -> str:
        face = self.faces[node]
        lines = [
            f"Node {node + 1}: {self.faces.facts.verdict(node)}",
            f"{self.faces.part.title}: {face.rows}, {face.result}".removesuffix(", "),
        ]
        if self.tree.left[node] != LEAF:
            lines.append(question_at(self.readable, self.faces.facts.analysis.model.schema, node).text + "?")
            lines.append(
                f"Double-click or press Enter to {'fold' if node in self.tree_layout.unfolded else 'unfold'}."
            )
        return "\n".join(lines)
