"""A report as an editable Word document."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Mm, Pt, RGBColor

from srm_gui.report.content import Block, Figure, Sheet
from srm_gui.report.drawing import pictures
from srm_gui.report.markup import pieces
from srm_gui.report.plain import printable

STYLES = {
    "title": "Title",
    "heading": "Heading 1",
    "lead": "Heading 2",
    "bullet": "List Bullet",
    "note": "Quote",
    "warning": "Warning",
}
WIDTH = 174  # mm


def render(blocks: Sequence[Block]) -> bytes:
    document = docx.Document()
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(18)
    document.core_properties.author, document.core_properties.comments = "srm-gui", ""
    styles: Any = document.styles
    styles["Normal"].font.name, styles["Normal"].font.size, styles["Title"].font.size = "Calibri", Pt(10), Pt(20)
    styles["Quote"].font.italic, styles["Quote"].font.color.rgb = False, RGBColor(0x57, 0x60, 0x6A)
    styles["Quote"].paragraph_format.space_before = Pt(4)
    styles.add_style("Table text", WD_STYLE_TYPE.PARAGRAPH).font.size = Pt(8)
    styles["Table text"].font.name = "Calibri"
    spacing = styles["Table text"].paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(2), Pt(2), 1
    styles["Normal"].paragraph_format.space_before, styles["Normal"].paragraph_format.space_after = Pt(4), Pt(4)
    styles["Normal"].paragraph_format.line_spacing, styles["Title"].paragraph_format.space_after = 1.05, Pt(4)
    styles["Heading 3"].paragraph_format.space_before = Pt(14)
    styles["Heading 3"].paragraph_format.space_after = Pt(4)
    styles.add_style("Warning", WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    styles["Warning"].font.color.rgb = RGBColor(0xA8, 0x43, 0x00)
    for block in blocks:
        if isinstance(block, Figure):
            document.add_picture(io.BytesIO(pictures.png(block, block.size())), width=Mm(WIDTH))
            document.paragraphs[-1].paragraph_format.space_before = Pt(8)
        elif isinstance(block, Sheet):
            (_table if block.headed else _facts)(document, block)
        elif block.style == "break":
            continue  # Word reflows the pages, and a fixed break could leave one nearly empty
        elif block.style == "code":
            document.add_paragraph().add_run(
                "\n".join(map(printable, block.text.split("\n")))
            ).font.name = "Consolas"
        else:
            _write(paragraph := document.add_paragraph(style=STYLES.get(block.style)), block.text)
            paragraph.paragraph_format.keep_with_next = block.introduces or None
    document.save(out := io.BytesIO())
    return out.getvalue()


def _write(paragraph: Any, text: str, *, bold: bool = False) -> None:
    for part, low in pieces(text):
        run = paragraph.add_run(part)
        if low:
            run.font.subscript = True
        if bold:
            run.bold = True


def _facts(document: Any, sheet: Sheet) -> None:
    gap = document.add_paragraph().paragraph_format  # or it would join a table above it
    gap.space_before, gap.space_after, gap.line_spacing = Pt(0), Pt(0), Pt(5)
    table = document.add_table(0, 3)
    table.autofit = False
    for column, width in zip(table.columns, (38, 26, WIDTH - 64), strict=True):
        column.width = Mm(width)
    for texts in sheet.texts():
        for at, (cell, text) in enumerate(zip(table.add_row().cells, texts, strict=True)):
            spacing = cell.paragraphs[0].paragraph_format
            spacing.space_before = spacing.space_after = Pt(1)
            _write(cell.paragraphs[0], text, bold=at == 1)
    if sheet.note:
        _write(document.add_paragraph(style="Quote"), sheet.note)


def _table(document: Any, sheet: Sheet) -> None:
    _write(document.add_paragraph(style="Heading 3"), sheet.title)
    rows = [[field.name for field in sheet.fields], *sheet.texts()]
    numeric = [not sheet.is_text(at) for at in range(len(sheet.fields))]
    # In mm, with room for a wide font in Calibri's place. Numbers must never wrap, so columns of text give way.
    widths = [4.6 + 2 * min(max(map(len, column)), 70) for column in zip(*rows, strict=True)]
    while sum(widths) > WIDTH:
        widest = max(range(len(widths)), key=lambda at: widths[at] + 100 * (not numeric[at] and widths[at] > 25))
        widths[widest] -= 1
    table = document.add_table(0, len(widths), "Light List Accent 1")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    style = document.styles["Table text"].style_id
    for at, texts in enumerate(rows):
        row = table.add_row()
        if not at:  # repeat the header on each page
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for cell, text, right in zip(row.cells, texts, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by name, each cell would search all styles
            _write(paragraph, text, bold=at - 1 == sheet.marked)
            if right:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        if at < (len(rows) - 1 if len(rows) <= 17 else 3):
            row.cells[0].paragraphs[0].paragraph_format.keep_with_next = True
    if sheet.note:
        _write(document.add_paragraph(style="Quote"), sheet.note)
