"""A sheet of an xlsx, xls or ods workbook as tab-separated lines, so that one set of rules reads all."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import TYPE_CHECKING

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.reading.lines import Lines
from srm_gui.study.data.table import ReadOptions
from srm_gui.work import Progress

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")


def sheet_names(name: str, raw: bytes) -> tuple[str, ...]:
    return tuple(_open(name, raw).sheet_names) if raw.startswith(SIGNATURES) else ()


def read_sheet(
    name: str, raw: bytes, options: ReadOptions, progress: Progress
) -> tuple[str, Lines, tuple[str, ...]]:
    book = _open(name, raw)
    sheets = []
    for title in _wanted(name, book, options.sheet):
        progress(f"Reading the sheet {title}", 0.0)
        with _as_damage(name):
            sheets.append(book.get_sheet_by_name(title, load_merged_cells=False))
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        return sheets[0].name if sheets else "", Lines(b""), ()
    sheet = next(filter(_holds_numbers, filled), filled[0])  # a cover sheet often comes first
    limits.COLUMNS.check(sheet.width, f"The sheet “{sheet.name}”")
    limits.CELLS.check(sheet.width * sheet.height, f"The sheet “{sheet.name}”")
    others = ", ".join(f"“{other.name}”" for other in filled if other is not sheet)
    notes = (f"The sheet “{sheet.name}” was read. The workbook also has {others}.",) if others else ()
    rows, blocks = sheet.iter_rows(), list[bytes]()
    step, decimal = max(1, 50_000 // sheet.width), options.decimal or "."
    while block := "".join("\t".join([_text(cell, decimal) for cell in row]) + "\n" for row in islice(rows, step)):
        progress(f"Reading the sheet {sheet.name}", min(1, len(blocks) * step / sheet.height))
        blocks.append(block.encode())
    return sheet.name, Lines(b"".join(blocks)), notes


def _open(name: str, raw: bytes) -> "CalamineWorkbook":
    from python_calamine import CalamineWorkbook

    if raw.startswith(_ZIP):
        with _as_damage(name):
            size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(raw)).infolist())
        limits.FILE_SIZE.check(size / 1e6, f"Unpacked, “{name}”")
    with _as_damage(name):
        return CalamineWorkbook.from_filelike(io.BytesIO(raw))


@contextmanager
def _as_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise InputError(
            f"“{name}” is damaged, has a password, or is not a workbook. "
            "Open it in a spreadsheet program, and save it as xlsx or CSV without a password."
        ) from error


def _wanted(name: str, book: "CalamineWorkbook", sheet: str | None) -> list[str]:
    from python_calamine import SheetVisibleEnum

    if sheet is None:
        return [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    alike = [title for title in book.sheet_names if title.strip().casefold() == sheet.strip().casefold()]
    if not alike:
        raise InputError(f"“{name}” has no sheet “{sheet}”. Choose one of {', '.join(book.sheet_names)}.")
    return [sheet] if sheet in alike else alike[:1]


def _holds_numbers(sheet: "CalamineSheet") -> bool:
    rows = sheet.to_python(nrows=max(5, 2000 // sheet.width))
    return sum(any(type(cell) in (int, float) for cell in row) for row in rows) > 2


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, timedelta):  # by itself it would count days apart
        hours, rest = divmod(cell, timedelta(hours=1))
        return f"{hours}{str(rest)[1:]}"
    text = " ".join(str(cell).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
