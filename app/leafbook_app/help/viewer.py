"""The guide's window: contents and search on the left, the page on the right."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QMargins, QPoint, QRect, QSignalBlocker, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from leafbook_app.help import book
from leafbook_app.help.page_view import PageView
from leafbook_app.widgets.basics import ElidedLabel, column, frame, icon_button, row, styled, tip
from leafbook_app.widgets.theme import bold
from leafbook_engine.core.wording import counted
from leafbook_resources import GUIDE

_SIZE, _PINNED_SIZE = QSize(860, 680), QSize(190, 440)
_AROUND = QMargins(2, 40, 16, 32)  # room for the title bar
_MARGIN, _PINNED_MARGIN = 26, 8
_LIST_WIDTH = 220
_TOPIC = Qt.ItemDataRole.UserRole


@dataclass
class _Visit:
    topic: str
    scrolled: int = 0


class GuideViewer(QWidget):
    sample_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__(windowTitle="Leafbook guide")
        self._visits: list[_Visit] = []
        self._place = -1
        self.back = icon_button("arrow-left", "Back (Alt+Left)", lambda: self._step(-1))
        self.forward = icon_button("arrow-right", "Forward (Alt+Right)", lambda: self._step(1))
        self.search = QLineEdit(placeholderText="Search the guide", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the guide")
        self.search.setToolTip("Lists the sections that have all of your words (Ctrl+F)")
        self.search.setFixedWidth(_LIST_WIDTH + 40)
        self.list = styled(QTreeWidget(), "navigator")
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setIndentation(8)
        self.list.setAccessibleName("Contents")
        self.list.setFixedWidth(_LIST_WIDTH)
        self.list.setItemsExpandable(False)
        self.view, self._where = PageView(), ElidedLabel(look="muted")
        self.pin = icon_button("pin-outline", "Keep the guide small and on top while you work", self._arrange)
        self.pin.setCheckable(True)
        bar = row(self.back, self.forward, (self._where, 1), self.search, self.pin, margins=(8, 5, 8, 5))
        self.setLayout(column(frame(bar, "bar"), (row(self.list, (self.view, 1), spacing=0), 1), spacing=0))

        self.view.anchorClicked.connect(self._follow)
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemClicked.connect(self._choose)
        self.search.textChanged.connect(self._fill_list)
        self.search.returnPressed.connect(self._take_first_result)
        for keys, action in (
            (QKeySequence.StandardKey.Back, self.back.click),
            (QKeySequence.StandardKey.Forward, self.forward.click),
            (QKeySequence.StandardKey.Find, self._start_search),
            (QKeySequence.StandardKey.Close, self.close),
            (QKeySequence.StandardKey.Cancel, self._escape),
        ):
            QShortcut(keys, self).activated.connect(action)
        self._fill_list()
        self._arrange()
        self.view.setFocus()

    @property
    def topic(self) -> str:
        return self._visits[self._place].topic

    def go(self, topic: str) -> None:
        if not self._visits or topic != self.topic:
            self._note_scroll()
            self._place += 1
            self._visits[self._place :] = [_Visit(topic)]
        self._show()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        buttons = {Qt.MouseButton.BackButton: self.back, Qt.MouseButton.ForwardButton: self.forward}
        if event.button() in buttons:
            buttons[event.button()].click()

    def _note_scroll(self) -> None:
        if self._visits:
            self._visits[self._place].scrolled = self.view.verticalScrollBar().value()

    def _step(self, step: int) -> None:
        self._note_scroll()
        self._place += step
        self._show()
        self.view.verticalScrollBar().setValue(self._visits[self._place].scrolled)

    def _show(self) -> None:
        self.view.show_topic(self.topic)
        self.back.setEnabled(self._place > 0)
        self.forward.setEnabled(self._place < len(self._visits) - 1)
        for group, pages in book.contents().items():
            if self.view.page in pages:
                self._where.setText(f"{group}  ›  {pages[self.view.page]}")
        self._mark_current()

    def _follow(self, link: QUrl) -> None:
        if link.path() and not link.path().endswith(".md"):
            if not self.pin.isChecked():  # or the sample's window would bury the page
                self.pin.click()
            self.sample_chosen.emit((GUIDE / link.path()).resolve())
        else:
            self.go(f"{link.path() or self.view.page}#{link.fragment()}".removesuffix("#"))

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item is not None and (topic := item.data(0, _TOPIC)):
            self.go(topic)

    def _fill_list(self) -> None:
        words = self.search.text().split()
        with QSignalBlocker(self.list):
            self.list.clear()
            self._items: dict[str, QTreeWidgetItem] = {}
            if words:
                found = book.search(words)
                group = self._add_group(counted(len(found), "section") if found else "Nothing found")
                for each in found:
                    item = self._add(group, each.topic, f"{each.title}\n{book.glimpse(each, words[0])}")
                    item.setToolTip(0, tip(f"{each.page_title}: {each.title}"))
            else:
                for title, pages in book.contents().items():
                    group = self._add_group(title)
                    for page, page_title in pages.items():
                        self._add(group, page, page_title)
            self.list.expandAll()
        self.view.mark(words)
        self._mark_current()

    def _add_group(self, title: str) -> QTreeWidgetItem:
        item, font = QTreeWidgetItem(self.list, [title.upper()]), bold(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.85)
        item.setFont(0, font)
        item.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 9))
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        return item

    def _add(self, group: QTreeWidgetItem, topic: str, text: str) -> QTreeWidgetItem:
        self._items[topic] = item = QTreeWidgetItem(group, [text])
        item.setData(0, _TOPIC, topic)
        lines = len(text.splitlines())
        item.setSizeHint(0, QSize(0, (self.fontMetrics().height() + 6) * lines))
        return item

    def _mark_current(self) -> None:
        if self._visits and (item := self._items.get(self.topic) or self._items.get(self.view.page)):
            with QSignalBlocker(self.list):
                self.list.setCurrentItem(item)

    def _take_first_result(self) -> None:
        if self.search.text().strip() and self._items:
            self.go(next(iter(self._items)))
            self.list.setFocus()

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _arrange(self) -> None:
        """Pinned, it lies over the navigator's empty foot, since a laptop has no room for two windows."""
        is_pinned, was_visible = self.pin.isChecked(), self.isVisible()
        self.list.setVisible(not is_pinned)
        self.search.setVisible(not is_pinned)
        self.view.document().setDocumentMargin(_PINNED_MARGIN if is_pinned else _MARGIN)
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, is_pinned)  # which hides the window
        room = self.screen().availableGeometry().marginsRemoved(_AROUND)
        place = QRect(QPoint(), (_PINNED_SIZE if is_pinned else _SIZE).boundedTo(room.size()))
        if is_pinned:
            place.moveBottomLeft(room.bottomLeft())
        else:
            place.moveTopRight(room.topRight())
        self.setMinimumSize(_PINNED_SIZE)
        self.setGeometry(place)
        if was_visible:
            self.showNormal()

    def _escape(self) -> None:
        if self.search.text():
            self.search.clear()
        else:
            self.close()
