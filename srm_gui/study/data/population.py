"""A loaded table as a population: fit on a few of its rows, and take true risks from the rest."""

from dataclasses import dataclass, replace

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.stored import stored
from srm_gui.study.data.table import Table

MOST_REMAINING = 20_000
FEWEST_COMING = 5  # rows


@stored("subsample")
@dataclass(frozen=True)
class Subsample:
    table: Table
    rows: int
    seed: int = 0
    sample: int = 0

    @property
    def name(self) -> str:
        return f"{self.rows:,} rows of {self.table.name}"

    def redrawn(self, sample: int) -> Subsample:
        return replace(self, sample=sample)

    def part(self, table: Table, rows: Indices) -> Table:
        return Table(self.name, tuple(replace(column, values=column.values[rows]) for column in table.columns))

    def _random(self, total: int) -> np.random.Generator:
        if total < 8:
            raise InputError(f"With {total} rows, the table is too small to draw subsamples from.")
        if not 4 <= self.rows <= 0.9 * total:
            raise InputError(
                f"A subsample of this table must have 4 to {int(0.9 * total):,} rows, not "
                f"{self.rows:,}, so that enough remain to measure true risks on."
            )
        return np.random.default_rng([self.seed, self.sample, 54])

    def at_random(self, total: int, groups: Floats | None = None) -> tuple[Indices, Indices]:
        """The rows that are drawn, and the rest. Groups are drawn whole, so that the rest are strangers."""
        rng = self._random(total)
        order, cut = rng.permutation(total), self.rows
        if groups is not None:
            group = np.unique(groups, return_inverse=True)[1]
            turns = rng.permutation(group.max() + 1)[group]
            order = order[np.argsort(turns[order], kind="stable")]
            cut = int((turns < min(turns[order[cut - 1]] + 1, turns.max())).sum())
        return order[:cut], order[cut : cut + MOST_REMAINING]

    def in_time(self, times: Floats) -> tuple[Indices, Indices]:
        """A run of rows, and the span that comes next: a tenth as long, as a fold's is. No moment is split."""
        order = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
        rng, times = self._random(len(order)), times[order]
        coming = min(max(self.rows // 10, FEWEST_COMING), MOST_REMAINING, len(order) - self.rows)
        start = int(rng.integers(len(order) - self.rows - coming + 1))
        cut = int(np.searchsorted(times, times[start + self.rows]))
        end = int(np.searchsorted(times, times[cut + coming - 1], side="right"))
        return order[np.searchsorted(times, times[start]) : cut], order[cut:end]

    def by_levels(self, amounts: Floats) -> tuple[Indices, Indices]:
        """The lowest and highest standards with some of the others, and the levels left between them."""
        rows = np.flatnonzero(~np.isnan(amounts))
        _, level, sizes = np.unique(amounts[rows], return_inverse=True, return_counts=True)
        if len(sizes) < 5:
            raise InputError(f"With {len(sizes)} levels, none can be spared to measure true risks on. It takes 5.")
        turns = np.append([0, len(sizes) - 1], 1 + self._random(len(rows)).permutation(len(sizes) - 2))
        count = np.clip(np.searchsorted(np.cumsum(sizes[turns]), self.rows) + 1, 4, len(sizes) - 1)
        drawn = np.isin(level, turns[:count])
        return rows[drawn], rows[~drawn][:MOST_REMAINING]
