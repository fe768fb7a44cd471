"""The rows of data, parsed chunk by chunk: plain numbers by pandas, all other cells kept as text."""

import io
import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from srm_gui.arrays import Indices
from srm_gui.errors import InputError
from srm_gui.files.reading.layout import Layout
from srm_gui.files.reading.separators import BLANKS, GAPS, aligned
from srm_gui.study.data.parsing.cells import VALUES, CellType, is_mark
from srm_gui.study.data.parsing.codes import CODE_SHAPE
from srm_gui.study.data.parsing.columns import ColumnParser, View
from srm_gui.study.data.parsing.numbers import Numbers
from srm_gui.study.data.parsing.raw import Piece, RawColumn, UnparsedCells
from srm_gui.study.data.table import Kind
from srm_gui.work import Progress, cancellable, parallel_map, part

_PLAIN = {mark: re.compile(rf"[-+]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.A) for mark in ".,"}
_OTHER_MARK = str.maketrans(".,", ",.")


def read_body(
    layout: Layout, kinds: list[Kind | None], parser: ColumnParser, progress: Progress
) -> tuple[list[RawColumn], list[View]]:
    """A sample tells which columns are plain numbers. If other rows disagree, those are read again as text."""
    rows, profile = layout.table.rows, layout.table.profile
    samples = {}
    for at in (at for at in profile.typed if kinds[at] in (None, "number")):
        sample = [row.cells[at] for row in rows if at < len(row.cells) and row.types[at] in VALUES]
        if kinds[at] or not any(map(CODE_SHAPE.fullmatch, sample)):
            samples[at] = sample[:: 1 + len(sample) // 40]
    pooled = [cell for sample in samples.values() for cell in sample]
    numbers = Numbers(pooled, np.ones(len(pooled), np.intp))
    mark = parser.decimal or numbers.decimal or "."
    plain = {at for at in samples if mark != profile.separator and all(map(_PLAIN[mark].fullmatch, samples[at]))}
    parser.decimals[mark] += sum(mark in "".join(samples[at]) for at in plain) if numbers.decimal else 0
    cells = _parse(layout, plain, mark, part(progress, 0, 0.9))
    with cancellable(lambda: progress("Reading the rows", 0.9)):
        views = [parser.view(own, kind) for own, kind in zip(cells, kinds, strict=True)]
    kept = {at for at in plain if _stays_plain(cells[at], views[at], mark, parser)}
    if again := [at for at in plain - kept if cells[at].parsed]:
        second = _parse(layout, kept, mark, part(progress, 0.9, 0.9))
        for at in again:
            cells[at], views[at] = second[at], parser.view(second[at], kinds[at])
    if not parser.decimal and (doubtful := [cell for at in sorted(kept) for cell in samples[at] if "." in cell]):
        parser.note_assumed_mark(doubtful[0])
    return cells, views


def _stays_plain(cells: RawColumn, view: View, decimal: str, parser: ColumnParser) -> bool:
    """Whether what pandas could not parse is only a few stray words, and no other format."""
    if parser.decimal not in (None, decimal):
        return False
    if not isinstance(view, Numbers) or view.decimal not in (None, decimal):
        return not cells.texts
    values, unit = view.parse(decimal, cells.parsed)
    return not unit and UnparsedCells(cells, values, parser.marks).few


def _parse(layout: Layout, plain: set[int], decimal: str, progress: Progress) -> list[RawColumn]:
    numbers = np.flatnonzero(layout.extents)
    values = np.full((len(layout.headings), len(numbers)), np.nan)
    chunks = layout.lines.chunks(int(numbers[0]), int(numbers[-1]))
    spans = [slice(*np.searchsorted(numbers, [chunk.start, chunk.stop])) for chunk in chunks]
    spans = [rows for rows in spans if rows.stop > rows.start]
    # Each mark costs pandas time, so the rarer ones are recognised later.
    seen = {cell for row in layout.table.rows if CellType.MARK in row.types for cell in row.cells}
    marks = ["", "NA", "NaN", *filter(is_mark, seen)]

    # One stray word makes pandas leave a column as text, and a gap in aligned text is placed by the row above.
    # Such rows are parsed apart, so that the others stay quick.
    short = layout.extents[numbers] < len(values) * (layout.table.profile.separator == BLANKS)
    odd = (layout.words[numbers] > np.median(layout.words[numbers[::10]])) | short | np.roll(short, -1)

    def parse(span: slice) -> dict[int, Piece]:
        texts = defaultdict[int, Any](lambda: np.full(span.stop - span.start, None))
        for rows in filter(len, (np.flatnonzero(~odd[span]), np.flatnonzero(odd[span]))):
            for at, (_, series) in enumerate(_frame(numbers[span][rows], layout, plain, decimal, marks).items()):
                cells: Any = series.to_numpy()[1:]
                if cells.dtype.kind not in "fiu":
                    texts[at][rows] = cells
                    if at in plain and decimal == ",":
                        cells = [str(cell).translate(_OTHER_MARK) for cell in cells]
                    cells = pd.to_numeric(cells, errors="coerce") if at in plain else np.nan
                values[at, span][rows] = cells
        pieces = {}
        for at, cells in texts.items():
            codes, distinct = pd.factorize(cells[rows := np.flatnonzero(np.isnan(values[at, span]))])
            pieces[at] = rows + span.start, codes, distinct.tolist()
        return pieces

    found = []
    for span, pieces in zip(spans, parallel_map(parse, spans), strict=True):
        found.append(pieces)
        progress("Reading the rows", span.stop / len(numbers))
    return [RawColumn(own, [pieces[at] for pieces in found if at in pieces]) for at, own in enumerate(values)]


def _frame(numbers: Indices, layout: Layout, plain: set[int], decimal: str, marks: list[str]) -> pd.DataFrame:
    """The rows, after one of zeros that fixes the width and keeps pandas from seeing booleans."""
    lines, separator, width = layout.lines, layout.table.profile.separator, len(layout.headings)
    if separator == GAPS or (separator == BLANKS and (layout.extents[numbers] < width).any()):
        pieces, separator = ["".join(aligned(lines, numbers.tolist(), separator, width)).encode()], "\t"
    else:
        cuts = np.flatnonzero(np.diff(numbers) > 1)
        starts, ends = lines.ends[numbers[np.r_[0, cuts + 1]] - 1], lines.ends[numbers[np.r_[cuts, -1]]]
        pieces = [lines.data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    data = b"".join([(separator.join("0" * width) + "\n").encode(), *pieces])
    as_text = {at: object for at in range(width) if at not in plain}
    missing: Any = dict.fromkeys(plain, marks) if as_text else marks
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if separator == BLANKS else separator,
            header=None,
            usecols=range(width),
            dtype=as_text or None,
            decimal=decimal if plain else ".",
            na_values=missing,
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
