"""Rows of cells as CSV, clipboard text or a workbook. A user's text never becomes a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence

lazy import xlsxwriter

from srm_gui import limits
from srm_gui.study.data.table import Column, Table
from srm_gui.work import blocks, check_cancelled

Cell = str | float | None
Rows = Iterable[Sequence[Cell]]

FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*$))|[\t\r]")


def _text(cell: Cell, decimal: str) -> str:
    if isinstance(cell, str):
        return "'" + cell if FORMULA.match(cell) else cell
    if cell is None or not math.isfinite(cell):
        return ""
    return repr(float(cell)).removesuffix(".0").replace(".", decimal)


def delimited(rows: Rows, separator: str = ",", decimal: str = ".") -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(
        [_text(c, decimal) for c in r] for r in rows
    )
    return out.getvalue()


def csv_file(rows: Rows) -> bytes:
    return delimited(rows).encode("utf-8-sig")  # without the mark, Excel takes it for a local code page


def workbook(sheets: Iterable[tuple[str, Rows]]) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        bold, names = book.add_format({"bold": True}), set[str]()
        for title, rows in sheets:
            name = re.sub(r"[\[\]:*?/\\']", " ", title)[:31]
            name = f"{name[:26]} {len(names)}" if name.lower() in names else name
            names.add(name.lower())
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                check_cancelled()
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):
                        sheet.write_string(row, column, cell, None if row else bold)
                    elif cell is not None and math.isfinite(cell):
                        sheet.write_number(row, column, cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return out.getvalue()


def table_file(table: Table, suffix: str) -> bytes:
    if suffix == ".csv":
        return csv_file(table_rows(table))
    limits.SHEET_ROWS.check(table.rows, table.name)
    limits.SHEET_COLUMNS.check(len(table.columns), table.name)
    return workbook([(table.name, table_rows(table))])


def table_rows(table: Table) -> Iterator[Sequence[Cell]]:
    def cells(column: Column, cut: slice) -> list[Cell]:
        values = column.values[cut].tolist()
        return values if column.kind == "number" else list(map(column.text, values))

    yield table.names
    for cut in blocks(table.rows, 40 * len(table.columns)):
        check_cancelled()
        yield from zip(*(cells(column, cut) for column in table.columns), strict=True)
