"""Words among numbers or dates, and whether the column is still one of values."""

import re
from collections.abc import Collection

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.files.reading.body import Cells
from srm_gui.files.reading.cells import is_mark
from srm_gui.study.data.table import kind_of_labels

_LEVEL = re.compile(r"\d+ ?\+|\d+ or more|Y")  # among a few codes: “3+” children, or a chromosome
_LIMIT = re.compile(r"\s*(?:[<>≤≥]|(?:b?l[ol]?o[dq]|b[dq]l|below|above|over|not det|undet)\w*\b)", re.IGNORECASE)


class Strays:
    """The texts that are neither a value nor a missing mark. `bare` more cells were parsed already."""

    def __init__(self, cells: Cells, values: Floats, marks: Collection[str], bare: int = 0) -> None:
        self._cells, self.mask = cells, np.isnan(values)
        self.good = int(cells.counts[~self.mask].sum()) + bare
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
