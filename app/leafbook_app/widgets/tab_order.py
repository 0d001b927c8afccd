"""Tab goes in reading order.

Qt's own is that of creation, which puts whatever is made late at the end. It also jumps to the focus proxy of
each page that it passes, and so skips all that lies between.
"""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from leafbook_app.widgets.focus import show_focus_rings


def move_focus(window: QWidget, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`. False leaves it to Qt, as when the focus has just been hidden."""
    stops, focus = list(tab_stops(window)), window.focusWidget()
    if focus not in stops:
        return False
    show_focus_rings(window)
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[(stops.index(focus) + (1 if forward else -1)) % len(stops)].setFocus(reason)
    return True


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """Those on view, and whatever has the focus now."""
    is_stop = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.focusProxy() is None
    if is_stop or widget is widget.window().focusWidget():
        yield widget
    if not is_stop:
        children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        on_view = [each for each in children if each.isVisible() and each.isEnabled() and not each.isWindow()]
        for child in _as_read(on_view):
            yield from tab_stops(child)


def _as_read(widgets: list[QWidget]) -> list[QWidget]:
    """Band by band from the top, and within a band, column by column."""
    for start, size in ((QWidget.y, QWidget.height), (QWidget.x, QWidget.width)):
        if len(groups := _apart(widgets, start, size)) > 1:
            return [each for group in groups for each in _as_read(group)]
    return sorted(widgets, key=QWidget.y)


def _apart(
    widgets: list[QWidget], start: Callable[[QWidget], int], size: Callable[[QWidget], int]
) -> list[list[QWidget]]:
    """In groups that do not overlap along one axis."""
    groups: list[list[QWidget]] = []
    end = 0
    for each in sorted(widgets, key=start):
        if not groups or start(each) >= end:
            groups.append([])
        groups[-1].append(each)
        end = max(end, start(each) + size(each))
    return groups
