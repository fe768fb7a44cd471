"""The steps of reading, in order."""

import hashlib
import io
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.reading import workbook
from srm_gui.files.reading.formats import FileText, load, read_bytes, text_lines
from srm_gui.study.data.parsing.wording import some
from srm_gui.study.data.table import Column, Origin, ReadOptions, Table
from srm_gui.work import Progress, part, silent
lazy from srm_gui.files.reading.columns import filled_down, read_columns
lazy from srm_gui.files.reading.layout import find_layout, no_data
lazy from srm_gui.files.reading.summaries import summary_rows, without
lazy from srm_gui.study.data.parsing.cells import MARKS
lazy from srm_gui.study.data.parsing.columns import ColumnParser
lazy from srm_gui.study.data.parsing.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST

_AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Reading:
    table: Table
    understood: ReadOptions  # each choice as it was resolved
    blocks: dict[tuple[int, int], str]  # the file's tables by header row and first row, each described


@dataclass(frozen=True)
class RawPreview:
    """A file before any rule is applied. `lines[0]` is row 1; a sheet's cells are joined by tabs."""

    sheets: tuple[str, ...]
    lines: tuple[str, ...]


def read(source: Path | str, options: ReadOptions = _AUTOMATIC, progress: Progress = silent) -> Reading:
    path = Path(source)
    if path.parts[:1] == ("~",):  # Windows would take ~old.csv for a user's folder
        path = path.expanduser()
    progress(f"Reading {path.name}", 0.0)
    raw = read_bytes(path)
    with ThreadPoolExecutor(1) as pool:  # hashing can use the core that decoding leaves idle
        checksum = pool.submit(hashlib.sha256, raw)
        loaded = load(path.name, raw, options, part(progress, 0, 0.2))
        reading = _interpret(loaded, options, part(progress, 0.2, 1))
    origin = Origin(str(path.resolve()), checksum.result().hexdigest(), options, reading.understood)
    return replace(reading, table=replace(reading.table, origin=origin))


def read_pasted(text: str, options: ReadOptions = _AUTOMATIC, progress: Progress = silent) -> Reading:
    limits.FILE_SIZE.check(len(text) / 1e6, "The pasted text")
    if not text or text.isspace():
        raise InputError("There is no text to paste. Copy a range of cells first.")
    lines = text_lines(io.StringIO(text, newline=None), silent)
    return _interpret(FileText("Pasted table", lines, _AUTOMATIC), options, progress)


def raw_preview(path: Path, options: ReadOptions = _AUTOMATIC) -> RawPreview:
    """Raises InputError only if the file cannot be opened at all."""
    raw = read_bytes(path)
    sheets = workbook.sheet_names(path.name, raw)
    try:
        lines = load(path.name, raw, options, silent).lines
    except InputError as error:  # the dialog is where a wrong sheet or encoding is mended
        start = raw[:4000].decode("latin-1").split("\n") if "encoding" in str(error) else []
        return RawPreview(sheets, tuple(start))
    return RawPreview(sheets, tuple(lines[number] for number in range(1, min(len(lines), 2000) + 1)))


def describe(table: Table) -> dict[str, Any]:
    """The JSON of `srm inspect`."""

    def entry(column: Column) -> dict[str, Any]:
        facts: dict[str, Any] = {"name": column.name, "kind": column.kind, "missing": column.missing}
        if column.kind == "number":
            with np.errstate(over="ignore", invalid="ignore"):
                total = float(column.present.sum())
            facts["sum"] = total if math.isfinite(total) else None
        return facts

    return {"rows": table.rows, "notes": list(table.notes), "columns": [entry(c) for c in table.columns]}


def _interpret(text: FileText, options: ReadOptions, progress: Progress) -> Reading:
    if options.decimal not in (None, ".", ","):
        raise InputError(f"“{options.decimal}” is not a decimal mark. Choose “.” or “,”.")
    name, given = text.name, text.given
    settled = {own: value for own, value in vars(given).items() if getattr(options, own) is None}
    options = replace(options, **settled)
    options = replace(options, separator=given.separator or options.separator, kinds=given.kinds + options.kinds)
    layout = find_layout(name, text.lines, options)
    table, numbers = layout.table, np.flatnonzero(layout.extents)
    parser = ColumnParser(options, numbers, table.profile.separator)
    parser.decimals["."] = len(layout.headings) if given.separator else 0  # as its numbers were turned into text
    columns = read_columns(name, layout, parser, progress) if len(numbers) else []
    if not columns:
        raise no_data(name)
    notes = [*text.notes, *layout.notes, *parser.notes]
    if len(summaries := summary_rows(columns)):
        columns = [without(column, summaries) for column in columns]
        rows = some([f"row {number}" for number in numbers[summaries[:3]]], len(summaries))
        notes.append(f"Left out as totals or statistics of the rows above: {rows}.")
    columns = [filled_down(column, notes, first=not at) for at, column in enumerate(columns)]
    labels = {label for column in columns if column.kind == "category" for label in column.labels}
    decimals, orders = list(+parser.decimals) or ["."], set(parser.orders) - {YEAR_FIRST}
    day_first = {DAY_FIRST: True, MONTH_FIRST: False}[orders.pop()] if len(orders) == 1 else None
    understood = replace(
        options,
        sheet=given.sheet,
        header_row=table.header.number if table.header else 0,
        first_row=int(numbers[0]),
        last_row=int(numbers[-1]),
        separator=None if given.separator else table.profile.separator,
        decimal=options.decimal or (decimals[0] if len(decimals) == 1 else None),
        missing=tuple(m for m in MARKS if m not in labels) if options.missing is None else options.missing,
        day_first=day_first if options.day_first is None else options.day_first,
        year_first=YEAR_FIRST in parser.orders if options.year_first is None else options.year_first,
        kinds=tuple((column.name, column.kind) for column in columns),
    )
    progress(f"Reading {name}", 1.0)
    return Reading(Table(name, tuple(columns), tuple(notes)), understood, layout.blocks)
