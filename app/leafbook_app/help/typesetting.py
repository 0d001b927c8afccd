"""Sets a page of Markdown in the theme's colours. Qt's reader takes no style sheet."""

from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextLength,
    QTextTable,
    QTextTableFormat,
)

from leafbook_app.help.book import anchor
from leafbook_app.widgets.theme import Colours

_HEADING_SIZES = {1: 1.9, 2: 1.35, 3: 1.1}
_LINE_HEIGHT = 118  # per cent


def typeset(document: QTextDocument, markdown: str, theme: Colours) -> None:
    document.setMarkdown(markdown)
    document.setIndentWidth(24)
    edit = QTextCursor(document)
    edit.beginEditBlock()  # so that it is laid out once
    for number in range(document.blockCount()):
        _set_block(document.findBlockByNumber(number), theme)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _set_table(frame, theme)
    edit.endEditBlock()


def _set_block(block: QTextBlock, theme: Colours) -> None:
    cursor, form = QTextCursor(block), block.blockFormat()
    level, size = form.headingLevel(), block.document().defaultFont().pointSizeF()
    gap = 0 if cursor.currentTable() or not block.text() else 6 if block.textList() else 10
    form.setTopMargin(18 if level > 1 else 0)
    form.setBottomMargin(6 if level > 1 else gap)
    form.setLineHeight(
        100 if level else _LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value
    )
    cursor.setBlockFormat(form)
    for run in block.textFormats():
        look = QTextCharFormat(run.format)
        if level:
            look.clearProperty(QTextFormat.Property.FontSizeAdjustment)
            look.setFontPointSize(size * _HEADING_SIZES[level])
            look.setAnchor(True)
            look.setAnchorNames([anchor(block.text())])
        elif look.isAnchor():
            look.setForeground(QColor(theme.accent))
        elif look.fontFixedPitch():
            look.setFontPointSize(size * 0.93)
            look.setBackground(QColor(theme.raised))
        if look.fontWeight() > QFont.Weight.Normal:
            look.setFontWeight(QFont.Weight.DemiBold)
        cursor.setPosition(block.position() + run.start)
        cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
        cursor.setCharFormat(look)


def _set_table(table: QTextTable, theme: Colours) -> None:
    form = QTextTableFormat()
    form.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    share = 28 if table.columns() == 2 else 22
    rest = [(100 - share) / (table.columns() - 1)] * (table.columns() - 1)
    form.setColumnWidthConstraints(
        [QTextLength(QTextLength.Type.PercentageLength, each) for each in (share, *rest)]
    )
    form.setBorder(0)
    form.setBorderCollapse(True)
    form.setCellPadding(6)
    form.setTopMargin(8)
    form.setBottomMargin(14)
    table.setFormat(form)
    for down in range(table.rows()):
        for across in range(table.columns()):
            cell = table.cellAt(down, across)
            look = cell.format().toTableCellFormat()
            look.setBottomBorder(1)
            look.setBottomBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
            look.setBottomBorderBrush(QColor(theme.line))
            if not down:
                look.setBackground(QColor(theme.window))
            cell.setFormat(look)
