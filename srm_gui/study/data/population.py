"""A loaded table as a population: fit on a few of its rows, and take true risks from the rest."""

from dataclasses import dataclass, replace

import numpy as np

from srm_gui.arrays import Indices
from srm_gui.errors import InputError
from srm_gui.stored import stored
from srm_gui.study.data.table import Table

MOST_REMAINING = 20_000


@stored("subsample")
@dataclass(frozen=True)
class Subsample:
    table: Table
    rows: int
    seed: int = 0
    sample: int = 0
    group: str | None = None  # whole groups are drawn, so that the rest are strangers
    time: str | None = None  # a run of rows is drawn, and the rest are its future

    def __post_init__(self) -> None:
        if self.table.rows < 8:
            raise InputError(f"With {self.table.rows} rows, the table is too small to draw subsamples from.")
        if not 4 <= self.rows <= 0.9 * self.table.rows:
            raise InputError(
                f"A subsample of this table must have 4 to {int(0.9 * self.table.rows):,} rows, not "
                f"{self.rows:,}, so that enough remain to measure true risks on."
            )

    @property
    def name(self) -> str:
        return f"{self.rows:,} rows of {self.table.name}"

    def redrawn(self, sample: int) -> "Subsample":
        return replace(self, sample=sample)

    def _parts(self) -> tuple[Indices, Indices]:
        rng, total = np.random.default_rng([self.seed, self.sample, 54]), self.table.rows
        if self.time:
            order = np.argsort(self.table[self.time].values, kind="stable")
            order = order[rng.integers(int(0.9 * total) - self.rows + 1) :]
            return order[: self.rows], order[self.rows : self.rows + MOST_REMAINING]
        order = rng.permutation(total)
        cut = self.rows
        if self.group:
            groups = np.unique(self.table[self.group].values, return_inverse=True)[1]
            turns = rng.permutation(groups.max() + 1)[groups]
            order = order[np.argsort(turns[order], kind="stable")]
            cut = int((turns < min(turns[order[cut - 1]] + 1, turns.max())).sum())
        return order[:cut], order[cut : cut + MOST_REMAINING]

    def _of(self, rows: Indices) -> Table:
        return Table(self.name, tuple(replace(c, values=c.values[rows]) for c in self.table.columns))

    def draw(self) -> Table:
        return self._of(self._parts()[0])

    def remainder(self) -> Table:
        return self._of(self._parts()[1])
