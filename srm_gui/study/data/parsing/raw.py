"""A column before it has a kind, and the cells that do not parse as that kind."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.study.data.parsing.cells import is_mark
from srm_gui.study.data.table import kind_of_labels

Piece = tuple[Indices, Indices, list[str]]  # rows, the index of each one's text (−1 if empty), and the texts
_LEVEL = re.compile(r"\d+ ?\+|\d+ or more|Y")  # among a few codes: “3+” children, or a chromosome
_LIMIT = re.compile(r"\s*(?:[<>≤≥]|(?:b?l[ol]?o[dq]|b[dq]l|below|above|over|not det|undet)\w*\b)", re.IGNORECASE)


class RawColumn:
    """`values` holds the numbers parsed so far. The cells of `rows` are still text: `codes` index into `texts`."""

    def __init__(self, values: Floats, pieces: Sequence[Piece]) -> None:
        self.values, self.parsed = values, int(np.count_nonzero(~np.isnan(values)))
        self.texts: list[str] = []  # distinct within a piece
        rows, codes = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        for own_rows, own_codes, texts in pieces:
            rows.append(own_rows)
            codes.append(np.where(own_codes < 0, len(texts), own_codes) + len(self.texts))
            self.texts += [*texts, ""]
        self.rows, self.codes = np.concatenate(rows), np.concatenate(codes)
        self.counts = np.bincount(self.codes, minlength=len(self.texts))

    def filled_with(self, meanings: Floats) -> Floats:
        """The column's values, given the value of each text."""
        self.values[self.rows] = meanings[self.codes]
        return self.values


class UnparsedCells:
    """The texts that are neither a value nor a missing mark, and whether the column is still one of values."""

    def __init__(self, cells: RawColumn, values: Floats, marks: Collection[str]) -> None:
        self._cells, self.mask = cells, np.isnan(values)
        self.good = int(cells.counts[~self.mask].sum()) + cells.parsed
        for index in np.flatnonzero(self.mask):
            text = cells.texts[index].strip()
            self.mask[index] = bool(text) and not is_mark(text) and text not in marks
        self.count = int(cells.counts[self.mask].sum())

    @property
    def few(self) -> bool:
        texts, counts = self._cells.texts, self._cells.counts
        repeated = (texts[at] for at in np.flatnonzero(self.mask & (counts > 1)))
        if len(set(texts[:1_000])) <= 30 and any(map(_LEVEL.fullmatch, repeated)):
            return False
        return self.count <= max(self.good / 9, min(2, self.good / 2))

    @property
    def among_measurements(self) -> bool:
        """Whether even many leave a column of measurements, which as labels would be of no use."""
        texts = self._cells.texts
        if self.good < self.count or kind_of_labels(len(set(texts[:5_000])), self.good + self.count) != "text":
            return False
        return self.good >= 4 * self.count or all(_LIMIT.match(texts[at]) for at in np.flatnonzero(self.mask))
