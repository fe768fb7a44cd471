"""A sheet of an xlsx, xls or ods workbook as tab-separated lines, so that one set of rules reads all."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice, pairwise
from typing import Any
lazy from xml.etree import ElementTree

lazy from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.reading.lines import CHUNK, Lines
from srm_gui.study.data.table import ReadOptions
from srm_gui.work import Progress

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")
_FORMULA = re.compile(rb'(<c r="\w+")[^>]*><f(?:[^<]*</f>|[^<>]*/>)(?:<v ?/>|<v>([^<]*)</v>)?</c>')
_UNCALCULATED = "#UNCALCULATED"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def sheet_names(name: str, raw: bytes) -> tuple[str, ...]:
    return tuple(_open(name, raw).sheet_names) if raw.startswith(SIGNATURES) else ()


def read_sheet(
    name: str, raw: bytes, options: ReadOptions, progress: Progress
) -> tuple[Lines, ReadOptions, tuple[str, ...]]:
    notes: list[str] = []
    book = _open(name, _mended(name, raw, notes) if raw.startswith(_ZIP) else raw)
    ods, sheets = b"opendocument" in raw[:100], []
    for title in _wanted(name, book, options.sheet):
        progress(f"Reading the sheet {title}", 0.0)
        with _as_damage(name):
            sheets.append(book.get_sheet_by_name(title, load_merged_cells=not ods))
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        return Lines([]), ReadOptions(), ()
    sheet = max(filled, key=_numeric)  # a cover or the settings often come first
    limits.COLUMNS.check(sheet.width, f"The sheet “{sheet.name}”")
    limits.CELLS.check(sheet.width * sheet.height, f"The sheet “{sheet.name}”")
    if others := ", ".join(f"“{other.name}”" for other in filled if other is not sheet):
        notes.append(f"The sheet “{sheet.name}” was read. The workbook also has {others}.")
    texts = (cell for row in sheet.to_python(nrows=50) for cell in row if isinstance(cell, str))
    if not options.decimal and (text := next(filter(re.compile(r"[1-9]\d{0,2}\.\d{3}").fullmatch, texts), None)):
        notes.append(f"Texts such as “{text}” are read with a decimal point. If not so, set the decimal mark.")
    rows, pieces = _rows(sheet, _ods_merges(raw, sheet.name) if ods else sheet.merged_cell_ranges), list[str]()
    step, decimal = max(1, 50_000 // sheet.width), options.decimal or "."
    while piece := "".join("\t".join([_text(cell, decimal) for cell in row]) + "\n" for row in islice(rows, step)):
        progress(f"Reading the sheet {sheet.name}", min(1, len(pieces) * step / sheet.height))
        pieces.append(piece)
    if count := sum(piece.count(_UNCALCULATED) for piece in pieces):
        notes.append(
            f"Formulas that were never calculated count as missing: {count:,} in this sheet. "
            "Open the workbook in a spreadsheet program, and save it again."
        )
    lines = Lines(piece.replace(_UNCALCULATED, "").encode() for piece in pieces)
    return lines, ReadOptions(sheet=sheet.name, separator="\t"), tuple(notes)


def _mended(name: str, raw: bytes, notes: list[str]) -> bytes:
    """An xlsx with its uncalculated formulas marked, and without far-off cells: calamine fills all up to them."""
    with _as_damage(name):
        archive = zipfile.ZipFile(io.BytesIO(raw))
    limits.FILE_SIZE.check(sum(member.file_size for member in archive.infolist()) / 1e6, f"Unpacked, “{name}”")
    if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()):
        raise InputError(f"“{name}” is a zip archive, and no workbook. Unpack it, and open the table in it.")
    members = {}
    for member in archive.namelist():
        with _as_damage(name), archive.open(member) as packed:  # in pieces, which do not hold up the window
            members[member] = b"".join(iter(partial(packed.read, CHUNK), b""))
    before = dict(members)
    for member in (member for member in members if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member)):
        xml = members[member]
        # Programs that write formulas without calculating them store nothing or zero, and ask for a calculation.
        maybe = xml.find(b"f", xml.find(b"<sheetData"), xml.rfind(b"</sheetData")) > 0  # one letter is found fast
        if maybe and b"fullCalcOnLoad" in members.get("xl/workbook.xml", b""):
            zeros = all(match[2] in (None, b"", b"0") for match in _FORMULA.finditer(xml))
            xml = _FORMULA.sub(rb'\1 t="str"><v>%s</v></c>' % _UNCALCULATED.encode(), xml) if zeros else xml
        last = re.match(rb'<row r="(\d+)', xml[xml.rfind(b'<row r="') :][:20])
        if last and int(last[1]) > 10_000 + len(xml) / 100:
            rows = list(re.finditer(rb'<row r="(\d+)"[^>]*(?<!/)>(?=<c [^>]*(?<!/)>|.{0,999}?<v>)', xml))
            far = next((b for a, b in pairwise(rows[-100:]) if int(b[1]) > int(a[1]) + 10_000), None)
            if far:
                notes.append(f"Left out far below all other cells: row {int(far[1])} and any after it.")
                xml = xml[: far.start()] + xml[xml.rfind(b"</sheetData>") :]
        if re.search(rb'<dimension ref="\w+:[A-Z]{3}', xml[:2000]) and b'<c r="ZZ' not in xml:
            xml, count = re.subn(rb'<c r="[A-Z]{3}\d+"[^>]*(?<!/)>.*?</c>', b"", xml, flags=re.DOTALL)
            notes += [f"Left out far to the right of all other cells: {count:,}."] if count else []
        members[member] = xml
    if members == before:
        return raw
    with zipfile.ZipFile(mended := io.BytesIO(), "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return mended.getvalue()


def _open(name: str, raw: bytes) -> CalamineWorkbook:
    with _as_damage(name):
        return CalamineWorkbook.from_filelike(io.BytesIO(raw))


@contextmanager
def _as_damage(name: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt, SystemExit, MemoryError:
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise InputError(
            f"“{name}” is damaged, has a password, or is not a workbook. "
            "Open it in a spreadsheet program, and save it as xlsx or CSV without a password."
        ) from error


def _wanted(name: str, book: CalamineWorkbook, sheet: str | None) -> list[str]:
    if sheet is None:
        return [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    alike = [title for title in book.sheet_names if title.strip().casefold() == sheet.strip().casefold()]
    if not alike:
        raise InputError(f"“{name}” has no sheet “{sheet}”. Choose one of {', '.join(book.sheet_names)}.")
    return [sheet] if sheet in alike else alike[:1]


def _numeric(sheet: CalamineSheet) -> tuple[bool, bool]:
    """Whether it holds numbers at all, and whether most of its rows do."""
    rows = [row for row in sheet.to_python(nrows=max(5, 5000 // sheet.width)) if row.count("") < len(row)]
    count = sum(any(type(cell) in (int, float) for cell in row) for row in rows)
    return count > 2, count > max(2, 0.4 * len(rows))


def _ods_merges(raw: bytes, title: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The corners of each merged range, which calamine gives only for Excel's formats."""
    xml, top = zipfile.ZipFile(io.BytesIO(raw)).read("content.xml"), 0
    tables = ElementTree.fromstring(xml).iter(f"{_ODS}table") if b"-spanned" in xml else ()
    for row in (row for own in tables if own.get(f"{_ODS}name") == title for row in own.iter(f"{_ODS}table-row")):
        left = 0
        for cell in row:
            down, across = (int(cell.get(f"{_ODS}number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if down * across > 1:
                yield (top, left), (top + down - 1, left + across - 1)
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))


def _rows(sheet: CalamineSheet, merged: Iterable[Any]) -> Iterator[list[Any]]:
    """The rows, with merged cells filled, and with the times that calamine gives as dates in 1900 as durations."""
    durations = [
        index
        for index, cells in enumerate(zip(*sheet.to_python(nrows=100), strict=True))
        if (years := {(cell.year, cell.month > 2) for cell in cells if isinstance(cell, date)}) == {(1900, False)}
        or (years <= {(1900, False), (1900, True)} and any(isinstance(cell, time) for cell in cells))
    ]
    waiting, filling, margin = sorted(merged, reverse=True), [], (sheet.start or (0, 0))[1]
    row: list[Any]
    for number, row in enumerate(sheet.iter_rows()):
        while waiting and waiting[-1][0][0] <= number:
            (_, left), (bottom, right) = waiting.pop()
            places = range(left - margin, min(right - margin + 1, len(row)))
            title = len(places) > 1 and row.count("") + 1 == len(row)
            if places and left >= margin and not title:
                filling.append((bottom, places, row[places[0]]))
        filling = [merge for merge in filling if merge[0] >= number]
        for _, places, cell in filling:
            row[places.start : places.stop] = [cell] * len(places)
        for index in durations:
            if isinstance(day := row[index], date) and day.year == 1900:
                row[index] = datetime.fromisoformat(str(day)) - datetime(1899, 12, 30 if day.month > 2 else 31)
        yield row if row.count("") < len(row) else []


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, timedelta):  # by itself it would count days apart
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return f"{'-' if cell.days < 0 else ''}{hours}{str(rest)[1:]}"
    text = " ".join(str(cell).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
