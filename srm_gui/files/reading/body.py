"""The rows of data, parsed block by block: plain numbers by pandas, all other cells kept as text."""

import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from srm_gui import limits
from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.files.reading.asides import without_asides
from srm_gui.files.reading.layout import Layout
from srm_gui.files.reading.lines import Block, Lines
from srm_gui.files.reading.separators import BLANKS, GAPS, Row, aligned, split
from srm_gui.work import Progress, parallel_map


@dataclass
class Cells:
    """One column. `values` holds the numbers parsed so far; each span of rows in `spans` is still text."""

    values: Floats
    texts: list[str] = field(default_factory=list)  # distinct within a span
    spans: list[tuple[slice, NDArray[np.intp]]] = field(default_factory=list)  # rows, indices into texts

    def add(self, rows: slice, codes: NDArray[np.intp], texts: list[str]) -> None:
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
    marks: list[str]


@dataclass(frozen=True)
class _Piece:
    """What a block gave, besides its numbers."""

    row_numbers: NDArray[np.intp]
    texts: dict[int, tuple[NDArray[np.intp], list[str]]]  # by column
    asides: list[Row]


class _OpenQuote(InputError):
    """A block ends inside a quoted cell."""


def read_body(name: str, lines: Lines, layout: Layout, plain: Plain, progress: Progress) -> Body:
    width, most = len(layout.headings), layout.last_row - layout.first_row + 1
    limits.ROWS.check(most, f"“{name}”")
    limits.CELLS.check(most * width, f"“{name}”")
    matrix, row_numbers = np.empty((width, most)), np.empty(most, dtype=np.intp)

    def parse(block: Block) -> _Piece | InputError:
        try:
            return _piece(lines.content(block), block, layout, plain, matrix[:, block.first - layout.first_row :])
        except InputError as error:  # no fault if the block begins inside a quoted cell
            return error

    columns, asides, done = [Cells(values) for values in matrix], [], 0
    blocks = lines.between(layout.first_row, layout.last_row)
    held: Block | None = None
    for block, piece in zip(blocks, parallel_map(parse, blocks), strict=True):
        if held:
            block = Block(held.first, held.count + block.count, held.start, block.end)
            piece = parse(block)
        if isinstance(piece, _OpenQuote) and block.end < blocks[-1].end and block.count < 1_000_000:
            held = block
            continue
        if isinstance(piece, InputError):
            raise piece
        held, count, offset = None, len(piece.row_numbers), block.first - layout.first_row
        rows = slice(done, done + count)
        if offset > done:  # close the gap that rows left out have made
            matrix[:, rows] = matrix[:, offset : offset + count]
        for index, texts in piece.texts.items():
            columns[index].add(rows, *texts)
        row_numbers[rows], done = piece.row_numbers, rows.stop
        asides += piece.asides
        progress(f"Reading {name}", done / most)
    for column in columns:
        column.values = column.values[:done]
    return Body(columns, row_numbers[:done], asides)


def _piece(data: bytes, block: Block, layout: Layout, plain: Plain, out: Floats) -> _Piece:
    data, dropped, asides = without_asides(data, block.first, layout)
    numbers = np.delete(np.arange(block.first, block.first + block.count), dropped)
    frame = _frame(data, numbers, layout, plain)
    if len(frame) - 1 != len(numbers):  # some quoted cell spans lines
        starts = [row.number for row in split(data.decode().split("\n"), layout.separator, 0)]
        numbers = numbers[starts] if len(starts) == len(frame) - 1 else numbers[: len(frame) - 1]
    texts = {}
    for index, (_, series) in enumerate(frame.items()):
        if series.dtype.kind in "fiu":
            out[index, : len(numbers)] = series.to_numpy()[1:]
            continue
        out[index, : len(numbers)] = np.nan
        # Integers too long for 64 bits arrive as objects.
        cells = (series.astype("str") if index in plain.columns else series).to_numpy(object)[1:]
        codes, distinct = pd.factorize(cells)
        texts[index] = np.where(codes < 0, len(distinct), codes), [*distinct.tolist(), ""]
    return _Piece(numbers, texts, asides)


def _frame(data: bytes, numbers: NDArray[np.intp], layout: Layout, plain: Plain) -> pd.DataFrame:
    separator, width = layout.separator, len(layout.headings)
    if separator != GAPS:
        frame = _parse(data, separator, numbers, width, plain)
        last = frame[width - 1]
        if separator != BLANKS or not (last.isna() | (last == "")).any():
            return frame
    # In aligned text, only its place shows which cell a short row lacks.
    text = "".join(aligned(data.decode().split("\n")[:-1], numbers.tolist(), separator, width))
    return _parse(text.encode(), "\t", numbers, width, plain)


def _parse(data: bytes, separator: str, numbers: NDArray[np.intp], width: int, plain: Plain) -> pd.DataFrame:
    """The rows, after one of zeros that fixes the width and keeps pandas from seeing booleans."""
    zeros = (separator.join("0" * width) + "\n").encode()
    as_text = {index: object for index in range(width) if index not in plain.columns}
    marks: Any = dict.fromkeys(plain.columns, plain.marks) if as_text else plain.marks
    try:
        return pd.read_csv(
            io.BytesIO(zeros + data),
            sep=r"\s+" if separator == BLANKS else separator,
            header=None,
            dtype=as_text or None,
            decimal=plain.decimal,
            na_values=marks,
            keep_default_na=False,
            skipinitialspace=b" " in data,
            skip_blank_lines=False,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        fault = str(error)
    lines = data.split(b"\n")[:-1]
    if "EOF inside string" in fault:
        row = next((n for n, line in zip(numbers, lines, strict=False) if line.count(b'"') % 2), numbers[0])
        raise _OpenQuote(f"A quotation mark in row {row} is never closed. Close it or remove it.")
    trimmed = b"".join(line.rstrip(f"{separator} \r".encode()) + b"\n" for line in lines)
    if trimmed != data:
        return _parse(trimmed, separator, numbers, width, plain)
    place = re.search(r"line (\d+), saw (\d+)", fault)
    row = f"Row {numbers[int(place[1]) - 2]} has {place[2]}" if place else "A row has too many"
    raise InputError(
        f"{row} cells, but the table has {width} columns. "
        "Put quotes around a cell that holds the separator, or set the separator or the header row."
    )
