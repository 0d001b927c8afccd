"""One page of the guide."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import QFrame, QTextBrowser, QTextEdit

from leafbook_app.help.book import markdown
from leafbook_app.help.typesetting import typeset
from leafbook_app.widgets.theme import Colours, colours

_LARGER = 1.08  # than the window's text


class PageView(QTextBrowser):
    """It follows no link itself, so that none can lead out of the guide."""

    def __init__(self) -> None:
        self.page = ""
        self._theme: Colours | None = None
        self._words: list[str] = []
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the guide")
        self.setFrameShape(QFrame.Shape.NoFrame)

    def show_topic(self, topic: str) -> None:
        page, _, section = topic.partition("#")
        if page != self.page:
            self.page = page
            self._set_page()
        self.verticalScrollBar().setValue(0)
        if section:
            self.scrollToAnchor(section)

    def mark(self, words: list[str]) -> None:
        self._words, marks = words, []
        for word in words:
            found = QTextCursor(self.document())
            while not (found := self.document().find(word, found)).isNull():
                marks.append(mark := QTextEdit.ExtraSelection())
                mark.cursor = found
                mark.format.setBackground(QColor(colours().selection))
        self.setExtraSelections(marks)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self.page and self._theme != colours():
            place = self.verticalScrollBar().value()
            self._set_page()
            self.verticalScrollBar().setValue(place)

    def _set_page(self) -> None:
        self._theme, font = colours(), self.font()
        font.setPointSizeF(font.pointSizeF() * _LARGER)
        self.document().setDefaultFont(font)
        typeset(self.document(), markdown(self.page), self._theme)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.mark(self._words)
