"""The rows of data, parsed chunk by chunk: plain numbers by pandas, all other cells kept as text."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from srm_gui import limits
from srm_gui.arrays import Indices
from srm_gui.errors import InputError
from srm_gui.files.reading.layout import Layout
from srm_gui.files.reading.separators import BLANKS, GAPS, aligned
from srm_gui.study.data.parsing.raw import RawColumn
from srm_gui.work import Progress, parallel_map


@dataclass(frozen=True)
class PlainNumbers:
    """The columns that pandas may parse as numbers, and how."""

    columns: Collection[int]
    decimal: str
    marks: list[str]


def read_body(name: str, layout: Layout, plain: PlainNumbers, progress: Progress) -> list[RawColumn]:
    numbers, width = np.flatnonzero(layout.extents), len(layout.headings)
    limits.ROWS.check(len(numbers), f"“{name}”")
    limits.CELLS.check(len(numbers) * width, f"“{name}”")
    columns = [RawColumn(values) for values in np.empty((width, len(numbers)))]
    chunks = layout.lines.chunks(int(numbers[0]), int(numbers[-1]))
    spans = [slice(*np.searchsorted(numbers, [chunk.start, chunk.stop])) for chunk in chunks]
    spans = [rows for rows in spans if rows.stop > rows.start]

    def parse(rows: slice) -> dict[int, tuple[Indices, list[str]]]:
        texts = {}
        for index, (_, series) in enumerate(_frame(numbers[rows], layout, plain).items()):
            numeric = series.dtype.kind in "fiu"
            columns[index].values[rows] = series.to_numpy()[1:] if numeric else np.nan
            if not numeric:  # integers too long for 64 bits arrive as objects
                cells = (series.astype("str") if index in plain.columns else series).to_numpy(object)[1:]
                codes, distinct = pd.factorize(cells)
                texts[index] = codes, distinct.tolist()
        return texts

    for rows, texts in zip(spans, parallel_map(parse, spans), strict=True):
        for index, found in texts.items():
            columns[index].add(rows, *found)
        progress(f"Reading {name}", rows.stop / len(numbers))
    return columns


def _frame(numbers: Indices, layout: Layout, plain: PlainNumbers) -> pd.DataFrame:
    """The rows, after one of zeros that fixes the width and keeps pandas from seeing booleans."""
    lines, separator, width = layout.lines, layout.table.profile.separator, len(layout.headings)
    if separator == GAPS or (separator == BLANKS and (layout.extents[numbers] < width).any()):
        # In aligned text, only its place shows which cell a short row lacks.
        texts = aligned([lines[number] for number in numbers], numbers.tolist(), separator, width)
        pieces, separator = ["".join(texts).encode()], "\t"
    else:
        cuts = np.flatnonzero(np.diff(numbers) > 1)
        starts, ends = lines.ends[numbers[np.r_[0, cuts + 1]] - 1], lines.ends[numbers[np.r_[cuts, -1]]]
        pieces = [lines.data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    data = b"".join([(separator.join("0" * width) + "\n").encode(), *pieces])
    as_text = {index: object for index in range(width) if index not in plain.columns}
    marks: Any = dict.fromkeys(plain.columns, plain.marks) if as_text else plain.marks
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if separator == BLANKS else separator,
            header=None,
            usecols=range(width),
            dtype=as_text or None,
            decimal=plain.decimal,
            na_values=marks,
            keep_default_na=False,
            skipinitialspace=b" " in data,
            skip_blank_lines=False,
            low_memory=False,
        )
        if len(frame) == len(numbers) + 1:
            return frame
    except pd.errors.ParserError:
        pass
    row = next((number for number in numbers if lines[number].split("\n")[0].count('"') % 2), numbers[0])
    raise InputError(f"A quotation mark in row {row} is never closed. Close it or remove it.")
