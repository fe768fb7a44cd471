"""The steps of reading, in order."""

import hashlib
import math
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.reading import workbook
from srm_gui.files.reading.lines import Lines
from srm_gui.files.reading.source import Source, load, read_bytes
from srm_gui.files.reading.wording import left_out, some
from srm_gui.study.data.table import Column, Origin, ReadOptions, Table
from srm_gui.work import Progress, cancellable, part, silent

_AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Reading:
    table: Table
    understood: ReadOptions  # each choice as it was resolved


@dataclass(frozen=True)
class Glance:
    """A file before any rule is applied. `lines[0]` is row 1; a sheet's cells are joined by tabs."""

    sheets: tuple[str, ...]
    lines: tuple[str, ...]


def read(source: Path | str, options: ReadOptions = _AUTOMATIC, progress: Progress = silent) -> Reading:
    path = Path(source).expanduser()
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
    lines = Lines(text.encode(errors="replace"))  # a clipboard can hold half a character
    return _interpret(Source("Pasted table", lines), options, progress)


def glance(source: Path | str, options: ReadOptions = _AUTOMATIC) -> Glance:
    """Raises InputError only if the file cannot be opened at all."""
    path = Path(source).expanduser()
    raw = read_bytes(path)
    sheets = workbook.sheet_names(path.name, raw)
    try:
        lines = load(path.name, raw, options, silent).lines.take(1, 200)
    except InputError:  # the dialog is where a wrong sheet or encoding is mended
        lines = []
    return Glance(sheets, tuple(lines))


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


def _interpret(source: Source, options: ReadOptions, progress: Progress) -> Reading:
    # These bring in pandas, which the window does not need in order to appear.
    from srm_gui.files.reading.body import Body, read_body
    from srm_gui.files.reading.cells import MARKS
    from srm_gui.files.reading.columns import Interpreter
    from srm_gui.files.reading.labels import filled_down
    from srm_gui.files.reading.layout import find_layout, no_data
    from srm_gui.files.reading.summaries import summary_rows, without

    if options.decimal not in (None, ".", ","):
        raise InputError(f"“{options.decimal}” is not a decimal mark. Choose “.” or “,”.")
    name, lines, is_workbook = source.name, source.lines, source.sheet is not None
    layout = find_layout(name, lines, replace(options, separator="\t") if is_workbook else options)
    interpreter = Interpreter(layout, options, workbook=is_workbook)
    plain = interpreter.plain

    def as_text(columns: Collection[int]) -> Body:
        fewer = replace(plain, columns=set(plain.columns) - set(columns))
        return read_body(name, lines, layout, fewer, part(progress, 0.9, 0.9))

    body = read_body(name, lines, layout, plain, part(progress, 0, 0.9))
    if not len(body.row_numbers):
        raise no_data(name)
    with cancellable(lambda: progress(f"Reading {name}", 0.9)):
        columns = interpreter.columns(body, as_text)
    if not columns:
        raise no_data(name)
    notes = [
        *source.notes,
        *layout.notes,
        *left_out("among the data", [(row.number, row.text) for row in body.asides]),
        *interpreter.notes,
    ]
    if len(summaries := summary_rows(columns)):
        columns = [without(column, summaries) for column in columns]
        rows = some([f"row {number}" for number in body.row_numbers[summaries[:3]]], len(summaries))
        notes.append(f"Left out as totals or statistics of the rows above: {rows}.")
    columns = [filled_down(column, notes, first=not at) for at, column in enumerate(columns)]
    labels = {label for column in columns if column.kind == "category" for label in column.labels}
    understood = ReadOptions(
        sheet=source.sheet,
        header_row=layout.header.number if layout.header else 0,
        first_row=layout.first_row,
        separator=None if is_workbook else layout.separator,
        decimal=options.decimal or _only(interpreter.decimals or "."),
        encoding=source.encoding,
        missing=tuple(m for m in MARKS if m not in labels) if options.missing is None else options.missing,
        day_first=_only(interpreter.orders) if options.day_first is None else options.day_first,
        kinds=tuple((column.name, column.kind) for column in columns),
    )
    progress(f"Reading {name}", 1.0)
    return Reading(Table(name, tuple(columns), tuple(notes)), understood)


def _only(choices: Collection[Any]) -> Any:
    """The choice that holds for the whole file, if its columns agree."""
    return next(iter(choices)) if len(choices) == 1 else None
