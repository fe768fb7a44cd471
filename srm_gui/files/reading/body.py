"""The rows of data, parsed block by block: plain numbers by pandas, all other cells kept as text."""

import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from srm_gui import limits
from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.files.reading.layout import Layout
from srm_gui.files.reading.lines import Lines
from srm_gui.files.reading.profile import TOTALS
from srm_gui.files.reading.separators import BLANKS, GAP, GAPS, Row, split
from srm_gui.work import Progress


@dataclass
class Cells:
    """One column. `values` holds the numbers parsed so far; each span of rows in `spans` is still text."""

    values: Floats
    texts: list[str] = field(default_factory=list)  # distinct within a span
    spans: list[tuple[slice, NDArray[np.intp]]] = field(default_factory=list)  # rows, indices into texts

    def add(self, rows: slice, cells: NDArray[np.object_]) -> None:
        codes, distinct = pd.factorize(cells)
        texts = distinct.tolist()
        if (codes < 0).any():
            codes[codes < 0] = len(texts)
            texts.append("")
        self.spans.append((rows, codes + len(self.texts)))
        self.texts += texts

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(np.concatenate([codes for _, codes in self.spans]), minlength=len(self.texts))

    def filled_with(self, meanings: Floats) -> Floats:
        """The column's values, given the value of each text."""
        for rows, codes in self.spans:
            self.values[rows] = meanings[codes]
        return self.values

    def find(self, chosen: NDArray[np.bool_]) -> Iterator[tuple[int, str]]:
        """The index and text of each row whose text is among the chosen."""
        for rows, codes in self.spans:
            for index in np.flatnonzero(chosen[codes]):
                yield rows.start + int(index), self.texts[codes[index]]


@dataclass(frozen=True)
class Body:
    columns: list[Cells]
    row_numbers: NDArray[np.intp]  # as in the file
    asides: list[Row]  # repeated headers, subtotals and comments among the rows


@dataclass(frozen=True)
class Plain:
    """The columns that pandas may parse as numbers, and how."""

    columns: Collection[int]
    decimal: str
    marks: Collection[str]


def read_body(name: str, lines: Lines, layout: Layout, plain: Plain, progress: Progress) -> Body:
    width, most = len(layout.headings), layout.last_row - layout.first_row + 1
    limits.ROWS.check(most, f"“{name}”")
    limits.CELLS.check(most * width, f"“{name}”")
    matrix, numbers = np.empty((width, most)), np.empty(most, dtype=np.intp)
    columns = [Cells(values) for values in matrix]
    asides: list[Row] = []
    done = 0
    for frame, block_numbers, block_asides in _frames(lines, layout, plain):
        rows = slice(done, done + len(frame))
        parsed = np.array([dtype.kind in "fiu" for dtype in frame.dtypes])
        if width > 100:  # taking columns one at a time costs more than copying them all
            matrix[parsed, rows] = frame.loc[:, parsed].to_numpy(float).T
        else:
            for index in np.flatnonzero(parsed):
                matrix[index, rows] = frame[index].to_numpy()
        for index in np.flatnonzero(~parsed):
            matrix[index, rows] = np.nan
            cells = frame[index] if index not in plain.columns else frame[index].astype("str")
            columns[index].add(rows, cells.to_numpy(object))
        numbers[rows], done = block_numbers, rows.stop
        asides += block_asides
        progress(f"Reading {name}", done / most)
    for column in columns:
        column.values = column.values[:done]
    return Body(columns, numbers[:done], asides)


def _frames(
    lines: Lines, layout: Layout, plain: Plain
) -> Iterator[tuple[pd.DataFrame, NDArray[np.intp], list[Row]]]:
    held, start = "", layout.first_row
    for first, count, block in lines.between(layout.first_row, layout.last_row):
        held += block
        text, dropped, asides = _without_asides(held, start, layout)
        numbers = np.delete(np.arange(start, first + count), dropped)
        frame = _parse(text, numbers, layout, plain)
        if frame is not None:
            if len(frame) != len(numbers):  # some quoted cell spans lines
                starts = [row.number for row in split(text.split("\n"), layout.separator, 0)]
                numbers = numbers[starts] if len(starts) == len(frame) else numbers[: len(frame)]
            yield frame, numbers, asides
            held, start = "", first + count
        elif len(held) > len(block):  # the next block did not close the quote either
            break
    if held:
        opening = next((i for i, line in enumerate(held.split("\n")) if line.count('"') % 2), 0)
        raise InputError(f"A quotation mark in row {start + opening} is never closed. Close it or remove it.")


def _without_asides(block: str, first: int, layout: Layout) -> tuple[str, list[int], list[Row]]:
    """The block without rows that are no data, the indices of those, and the ones worth a note."""
    headers = [
        [cell.casefold() for cell in row.cells if cell] for row in (layout.header, *layout.units) if row
    ]
    openings = "|".join([TOTALS, *(re.escape(cells[0]) for cells in headers)])
    padding = re.escape(layout.separator) + r' \t\xa0"'
    suspect = re.compile(rf"\n(?=[{padding}]*+(?:[\n#]|:?---|===|(?i:{openings})))[^\n]*")
    block = "\n" + block
    kept, dropped, asides = [], [], []
    taken = seen = index = quotes = 0
    for match in suspect.finditer(block):
        index += block.count("\n", seen, match.start())
        quotes += block.count('"', seen, match.start())
        seen = match.start()
        rows = split([match[0][1:]], layout.separator, first + index)
        if rows and (quotes % 2 or match[0].count('"') % 2 or not _is_aside(rows[0], headers, layout)):
            continue
        if not rows and match[0].count('"') % 2:  # the end of a quoted cell
            continue
        kept.append(block[taken : match.start()])
        dropped.append(index)
        asides += rows
        taken = match.end()
    return "".join([*kept, block[taken:]])[1:], dropped, asides


def _is_aside(row: Row, headers: list[list[str]], layout: Layout) -> bool:
    profile = layout.profile
    if [cell.casefold() for cell in row.cells if cell] in headers:
        return not profile.is_data(row) or bool(profile.words(row))
    if row.cells[0].startswith("#"):
        return profile.is_remark(row) or (row.cells[0] == "#" and layout.separator == BLANKS)
    return profile.is_summary(row, last=False)


def _parse(text: str, numbers: NDArray[np.intp], layout: Layout, plain: Plain) -> pd.DataFrame | None:
    """None if the text ends inside a quoted cell."""
    separator, width = layout.separator, len(layout.headings)
    if separator == GAPS:
        text, separator = "\n".join(GAP.sub("\t", line.strip()) for line in text.split("\n")), "\t"
    marks = ["", *plain.marks]
    # A first row of zeros fixes the width, and keeps pandas from taking a column for booleans.
    zeros = separator.join("0" * width) + "\n"
    try:
        frame = pd.read_csv(
            io.BytesIO((zeros + text).encode()),
            sep=r"\s+" if separator == BLANKS else separator,
            header=None,
            dtype={index: object for index in range(width) if index not in plain.columns},
            decimal=plain.decimal,
            na_values=marks if len(plain.columns) == width else dict.fromkeys(plain.columns, marks),
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        ).iloc[1:]
    except pd.errors.ParserError as error:
        if "EOF inside string" in str(error):
            return None
        trimmed = (
            "\n".join(line.rstrip(separator + " ") or separator for line in text[:-1].split("\n")) + "\n"
        )
        if trimmed != text:
            return _parse(trimmed, numbers, layout, plain)
        place = re.search(r"line (\d+), saw (\d+)", str(error))
        row = f"Row {numbers[int(place[1]) - 2]} has {place[2]}" if place else "A row has too many"
        raise InputError(
            f"{row} cells, but the table has {width} columns. "
            "Put quotes around a cell that holds the separator, or set the separator or the header row."
        ) from None
    return frame
