"""The manual, offline: the same pages as in docs/."""

import re
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from srm_gui.assets import DOCS
from srm_gui.ui import appearance
from srm_gui.ui.widgets.basics import column, row

INDEX = "index.md"


class Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        ratio, image = self.devicePixelRatioF(), QImage(str(DOCS / QUrl(name).path()))
        image = image.scaledToWidth(
            round(min(image.width(), 680) * ratio), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image

    def show_page(self, text: str) -> None:
        self.setMarkdown(text)
        document = self.document()
        document.setDocumentMargin(18)
        block = document.begin()
        while block.isValid():  # Qt sets Markdown very tight, and never wraps code
            cursor, form = QTextCursor(block), block.blockFormat()
            if not cursor.currentTable() and not form.nonBreakableLines():
                form.setTopMargin(18 if form.headingLevel() else 4 if block.textList() else 8)
                form.setBottomMargin(6 if form.headingLevel() else 4 if block.textList() else 8)
            form.setNonBreakableLines(False)
            cursor.setBlockFormat(form)
            block = block.next()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                grid = frame.format()
                grid.setCellPadding(4)
                grid.setBorderBrush(appearance.current().colour("grid"))
                frame.setFormat(grid)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("srm-gui manual")
        self.resize(980, 660)
        links = re.findall(r"\[([^\]]+)\]\(([\w-]+\.md)\)", (DOCS / INDEX).read_text("utf-8"))
        self.pages = [(title, name, (DOCS / name).read_text("utf-8")) for title, name in links]
        self.search, self.contents = QLineEdit(placeholderText="Search", clearButtonEnabled=True), QListWidget()
        self.browser = Browser(openLinks=False)
        for widget, name in ((self.search, "Search the manual"), (self.contents, "Pages"), (self.browser, "Page")):
            widget.setAccessibleName(name)
        self.contents.addItems([title for title, _, _ in self.pages])
        self.contents.setSpacing(2)
        self.contents.currentRowChanged.connect(self._turn)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(lambda: self.browser.find(self.search.text()))
        self.browser.anchorClicked.connect(self._follow)
        side = column(self.search, self.contents)
        side.setFixedWidth(self.contents.sizeHintForColumn(0) + 24)
        row(side, self.browser, into=self, margin=8)
        self.contents.setCurrentRow(0)
        self.contents.setFocus()

    def _turn(self, at: int) -> None:
        self.browser.show_page(self.pages[at][2])
        self.browser.find(self.search.text())

    def _follow(self, url: QUrl) -> None:
        names = [name for _, name, _ in self.pages]
        if url.path() in names:
            self.contents.setCurrentRow(names.index(url.path()))

    def _filter(self, words: str) -> None:
        found = [at for at, (_, _, text) in enumerate(self.pages) if words.casefold() in text.casefold()]
        for at in range(len(self.pages)):
            self.contents.setRowHidden(at, at not in found)
        if found and self.contents.currentRow() not in found:
            self.contents.setCurrentRow(found[0])
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        self.browser.find(words)
