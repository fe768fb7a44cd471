"""Blocks as plain text, for a terminal."""

import re
import textwrap
from collections.abc import Iterable

from srm_gui.report.content import Sheet, Text

WIDTH = 100
MARKS = {"bullet": "- ", "warning": "! "}


def plain_text(blocks: Iterable[Text | Sheet]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Sheet):
            parts += ["", *_table(block), *textwrap.wrap(block.note, WIDTH)]
        else:
            mark = MARKS.get(block.style, "")
            if block.style == "heading":
                parts.append("")
            parts += textwrap.wrap(block.text, WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark))
    return "\n".join(map(printable, parts)).strip("\n")


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey and a document would refuse."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ufffc-\uffff]", " ", text)


def _table(sheet: Sheet) -> list[str]:
    if not sheet.headed:
        widths = [max(map(len, column)) for column in zip(*sheet.texts(), strict=True)]
        return ["  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in sheet.texts()] + [
            ""
        ]
    rows = [[field.name for field in sheet.fields], *sheet.texts()]
    aligned = [
        [cell.ljust(width) if sheet.is_text(at) else cell.rjust(width) for cell in column]
        for at, column in enumerate(zip(*rows, strict=True))
        for width in [max(map(len, column))]
    ]
    marks = [" "] + ["*" if at == sheet.marked else " " for at in range(len(sheet.rows))]
    return [f"{mark} {'  '.join(cells)}".rstrip() for mark, *cells in zip(marks, *aligned, strict=True)]
