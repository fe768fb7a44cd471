"""A report as an A4 PDF."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontMetricsF,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QPen,
    QTextDocument,
)

from srm_gui.report.content import Block, Figure, Sheet, Text
from srm_gui.report.drawing import pictures
from srm_gui.report.drawing.lettering import font, write
from srm_gui.report.drawing.theme import LIGHT
from srm_gui.report.formats.pagination import HEIGHT, Box, paginate
from srm_gui.report.markup import markup
from srm_gui.report.plain import printable

WIDTH, FOOTER = 658, 30  # pixels at 96 to the inch, within margins of 18 mm
PADDING = 7

# Size, bold, ink, and the space above.
LOOKS: dict[str, tuple[int, bool, int | str, int]] = {
    "title": (21, True, "text", 0),
    "heading": (16, True, "text", 24),
    "caption": (12, True, "text", 16),
    "lead": (18, True, 0, 16),
    "body": (12, False, "text", 6),
    "bullet": (12, False, "text", 4),
    "warning": (12, False, "text", 6),
    "note": (11, False, "muted", 5),
}


def render(blocks: Sequence[Block]) -> bytes:
    with pictures.buffer(content := bytearray()) as device:
        writer = QPdfWriter(device)
        writer.setResolution(pictures.DPI)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(18, 18, 18, 12), QPageLayout.Unit.Millimeter)
        writer.setTitle(next(block.text for block in blocks if isinstance(block, Text)))
        writer.setCreator("srm-gui")
        pages = paginate([box for block in blocks for box in _boxes(block)])
        with QPainter(writer) as painter:
            for number, page in enumerate(pages, 1):
                if number > 1:
                    writer.newPage()
                for y, box in page:
                    painter.save()
                    painter.translate(0, y)
                    box.draw(painter, box.height)
                    painter.restore()
                painter.setFont(font(10))
                painter.setPen(LIGHT.colour("muted"))
                corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
                painter.drawText(QRectF(0, HEIGHT, WIDTH, FOOTER), corner, f"Page {number} of {len(pages)}")
    return bytes(content)


def _boxes(block: Block) -> Iterator[Box]:
    if isinstance(block, Figure):

        def draw(painter: QPainter, height: float) -> None:
            pictures.paint(block, painter, QRectF(0, 0, WIDTH, int(height)))

        yield Box(0.8 * WIDTH * block.shape, draw, above=12, stretch=0.4 * WIDTH * block.shape)
    elif isinstance(block, Sheet):
        yield from _table(block) if block.headed else _facts(block)
    elif block.style == "break":
        yield Box(0, lambda painter, height: None, ends_page=True)
    elif block.style == "code":
        yield _command(block.text)
    else:
        for start in range(0, len(block.text), 4000):  # a user's notes may outgrow a page
            box = _paragraph(block.text[start : start + 4000], block.style)
            yield replace(box, clings=box.clings or block.introduces)


def _document(rich: str, size: int, bold: bool, width: float) -> QTextDocument:
    document = QTextDocument()
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setDefaultFont(font(size, bold=bold))
    document.setHtml(f"<div>{rich}</div>")
    document.setTextWidth(width)
    return document


def _draw(painter: QPainter, document: QTextDocument, at: QPointF, colour: QColor) -> None:
    context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
    palette.setColor(QPalette.ColorRole.Text, colour)
    context.palette = palette
    painter.translate(at)
    document.documentLayout().draw(painter, context)
    painter.translate(-at)


def _paragraph(text: str, style: str) -> Box:
    size, bold, ink, above = LOOKS[style]
    indent = 14 if style in ("bullet", "warning") else 0
    document = _document(f'<p style="line-height:120%">{markup(text)}</p>', size, bold, WIDTH - indent)

    def draw(painter: QPainter, height: float) -> None:
        _draw(painter, document, QPointF(indent, 0), LIGHT.colour(ink))
        if style == "bullet":
            write(painter, QPointF(2, size), "•", font(size), LIGHT.colour(ink))
        elif style == "warning":
            painter.fillRect(QRectF(2, 0, 3, height), "#d55e00")

    return Box(document.size().height(), draw, above, clings=bold)


def _command(text: str) -> Box:
    """On one line however long it is, since a wrapped one would be pasted as several commands."""
    face = font(11)
    face.setFamilies(["Consolas", "DejaVu Sans Mono", "Menlo", "monospace"])
    scale = min(1, (WIDTH - 2 * PADDING) / QFontMetricsF(face).horizontalAdvance(text))

    def draw(painter: QPainter, height: float) -> None:
        painter.fillRect(QRectF(0, 0, WIDTH, height), "#f3f5f7")
        painter.translate(PADDING, height / 2 + 4 * scale)
        painter.scale(scale, scale)
        painter.setFont(face)
        painter.setPen(LIGHT.colour("text"))
        painter.drawText(QPointF(), printable(text))

    return Box(24, draw, above=6)


def _facts(sheet: Sheet) -> Iterator[Box]:
    rows, metrics = sheet.texts(), QFontMetricsF(font(13, bold=True))
    label, figure = (max(metrics.horizontalAdvance(row[at]) for row in rows) + 2 * PADDING for at in (0, 1))
    for at, row in enumerate(rows):
        detail = _document(markup(row[2]), 12, False, WIDTH - label - figure)

        def draw(painter: QPainter, height: float, row: list[str] = row, detail: QTextDocument = detail) -> None:
            write(painter, QPointF(0, 12), row[0], font(12), LIGHT.colour("text"))
            write(painter, QPointF(label, 12), row[1], font(13, bold=True), LIGHT.colour("text"))
            _draw(painter, detail, QPointF(label + figure, 1), LIGHT.colour("muted"))

        yield Box(detail.size().height() + 5, draw, above=0 if at else 12, clings=at < len(rows) - 1)
    if sheet.note:
        yield _paragraph(sheet.note, "note")


def _widths(sheet: Sheet, rows: Sequence[Sequence[str]], size: int) -> list[float]:
    """Each column's natural width; then, if the page is too narrow, the widest columns of text wrap."""
    metrics = QFontMetricsF(font(size, bold=True))
    widths = [max(map(metrics.horizontalAdvance, column)) + 2 * PADDING for column in zip(*rows, strict=True)]
    limit = max(widths)
    while sum(widths) > WIDTH and limit > 90:
        limit -= 2
        widths = [min(w, limit) if sheet.is_text(at) or w > 130 else w for at, w in enumerate(widths)]
    return widths


def _table(sheet: Sheet) -> Iterator[Box]:
    rows = [[field.name for field in sheet.fields], *sheet.texts()]
    size = next((size for size in (11, 10, 9, 8, 7) if sum(_widths(sheet, rows, size)) <= WIDTH), 6)
    widths, texts = _widths(sheet, rows, size), [sheet.is_text(at) for at in range(len(sheet.fields))]
    row = partial(_row, widths, texts, size)
    header = replace(row(rows[0], heads=True), above=3, clings=True)
    yield from (_paragraph(sheet.title, "caption"), header)
    for at, cells in enumerate(rows[1:]):
        left = len(sheet.rows) - 1 - at
        clings = (len(sheet.rows) <= 16 or at < 3 or left < 3) if left else bool(sheet.note)
        yield replace(row(cells, marked=at == sheet.marked), clings=clings, header=header)
    if sheet.note:
        yield _paragraph(sheet.note, "note")


def _row(
    widths: Sequence[float], texts: Sequence[bool], size: int, cells: Sequence[str], *, heads: bool = False,
    marked: bool = False,
) -> Box:  # fmt: skip
    face = font(size, bold=heads or marked)
    lengths = list(map(QFontMetricsF(face).horizontalAdvance, cells))
    wrapped = {
        at: _document(markup(cell), size, face.bold(), widths[at] - 2 * PADDING)
        for at, cell in enumerate(cells)
        if lengths[at] > widths[at] - 2 * PADDING + 0.5
    }
    height = max([1.2 * size] + [document.size().height() for document in wrapped.values()]) + 5

    def draw(painter: QPainter, height: float) -> None:
        if marked:
            painter.fillRect(QRectF(0, 0, sum(widths), height), "#e3f0f8")
        painter.setPen(QPen(LIGHT.colour("muted" if heads else "grid"), 0.8 if heads else 0.4))
        painter.drawLine(QPointF(0, height), QPointF(sum(widths), height))
        for at, cell in enumerate(cells):
            x = sum(widths[:at]) + PADDING
            if at in wrapped:
                _draw(painter, wrapped[at], QPointF(x, 2.5), LIGHT.colour("text"))
            else:
                x += 0 if texts[at] else widths[at] - 2 * PADDING - lengths[at]
                write(painter, QPointF(x, size + 2), cell, face, LIGHT.colour("text"))

    return Box(height, draw)
