"""A column before it has a kind, and the cells that do not parse as that kind."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.study.data.parsing.cells import is_mark
from srm_gui.study.data.table import kind_of_labels

_LEVEL = re.compile(r"\d+ ?\+|\d+ or more|Y")  # among a few codes: “3+” children, or a chromosome
_LIMIT = re.compile(r"\s*(?:[<>≤≥]|(?:b?l[ol]?o[dq]|b[dq]l|below|above|over|not det|undet)\w*\b)", re.IGNORECASE)


@dataclass
class RawColumn:
    """`values` holds the numbers parsed so far; each span of rows in `spans` is still text."""

    values: Floats
    texts: list[str] = field(default_factory=list)  # distinct within a span
    spans: list[tuple[slice, Indices]] = field(default_factory=list)  # rows, indices into texts

    def add(self, rows: slice, codes: Indices, texts: list[str]) -> None:
        """A code of −1 is an empty cell."""
        self.spans.append((rows, np.where(codes < 0, len(texts), codes) + len(self.texts)))
        self.texts += [*texts, ""]

    @cached_property
    def parsed(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))

    @cached_property
    def codes(self) -> Indices:
        return np.concatenate([codes for _, codes in self.spans])

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.codes, minlength=len(self.texts))

    def filled_with(self, meanings: Floats) -> Floats:
        """The column's values, given the value of each text."""
        for rows, codes in self.spans:
            self.values[rows] = meanings[codes]
        return self.values

    def find(self, chosen: Mask) -> Iterator[tuple[int, str]]:
        """The index and text of each row whose text is among the chosen."""
        for rows, codes in self.spans:
            for index in np.flatnonzero(chosen[codes]):
                yield rows.start + int(index), self.texts[codes[index]]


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
