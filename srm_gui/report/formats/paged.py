"""A report as an A4 PDF. Blocks are placed one by one, so that no heading or row is ever stranded."""

import html
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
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
from srm_gui.report.markup import markup

WIDTH, HEIGHT, FOOTER = 658, 960, 30  # pixels at 96 to the inch, within margins of 18 mm
PADDING = 7

# Size, bold, ink, and the space above.
LOOKS: dict[str, tuple[int, bool, int | str, int]] = {
    "title": (21, True, "text", 0),
    "heading": (16, True, "text", 24),
    "caption": (12, True, "text", 16),
    "lead": (18, True, 0, 16),
    "body": (12, False, "text", 6),
    "bullet": (12, False, "text", 4),
    "note": (11, False, "muted", 5),
    "code": (11, False, "text", 8),
}


@dataclass(frozen=True)
class Box:
    """Something that is never split, drawn from (0, 0)."""

    height: float
    draw: Callable[[QPainter], None]
    above: float = 0
    clings: bool = False  # to the next box
    header: "Box | None" = None  # drawn again if this box begins a page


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
                    box.draw(painter)
                    painter.restore()
                painter.setFont(font(10))
                painter.setPen(LIGHT.colour("muted"))
                corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
                painter.drawText(QRectF(0, HEIGHT, WIDTH, FOOTER), corner, f"Page {number} of {len(pages)}")
    return bytes(content)


def paginate(boxes: Sequence[Box]) -> list[list[tuple[float, Box]]]:
    pages: list[list[tuple[float, Box]]] = [[]]
    y = 0.0
    for at, box in enumerate(boxes):
        last = next((end for end in range(at, len(boxes)) if not boxes[end].clings), at)
        needed = sum(own.above + own.height for own in boxes[at : last + 1])
        if y and y + (needed if needed <= HEIGHT else box.above + box.height) > HEIGHT:
            pages.append([(0, box.header)] if box.header else [])
            y = box.header.height if box.header else 0
        y += box.above if y else 0
        pages[-1].append((y, box))
        y += box.height
    return pages


def _boxes(block: Block) -> Iterator[Box]:
    if isinstance(block, Figure):
        area = QRectF(0, 0, WIDTH, round(WIDTH * block.shape))
        yield Box(area.height(), lambda painter: pictures.paint(block, painter, area), 10)
    elif isinstance(block, Sheet):
        yield from _table(block)
    else:
        for start in range(0, len(block.text), 4000):  # a command with thousands of inputs outgrows a page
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
    indent = 14 * (style == "bullet")
    rich = f'<tt style="white-space:pre-wrap">{html.escape(text)}</tt>' if style == "code" else markup(text)
    document = _document(f'<p style="line-height:120%">{rich}</p>', size, bold, WIDTH - indent)

    def draw(painter: QPainter) -> None:
        _draw(painter, document, QPointF(indent, 0), LIGHT.colour(ink))
        if indent:
            write(painter, QPointF(2, size), "•", font(size), LIGHT.colour(ink))

    return Box(document.size().height(), draw, above, clings=bold)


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

    def draw(painter: QPainter) -> None:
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
