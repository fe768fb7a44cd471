"""Ways to part the rows into training and testing sets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.errors import InputError


@dataclass(frozen=True, eq=False)
class Splits:
    """Fold j tests on `pieces[j]`, and trains on all rows but those and the pieces in `unused[j]`.

    So a sum over a training set is the total less a few pieces, which the folds can share.
    """

    rows: int
    count: int
    pieces: Sequence[Indices] | Indices
    tiling: int = 0  # this many leading pieces hold each row once
    unused: dict[int, Sequence[int]] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.count

    @property
    def one_by_one(self) -> bool:
        return isinstance(self.pieces, np.ndarray)

    @property
    def fewest_training_rows(self) -> int:
        folds = range(1 if self.one_by_one else self.count)
        return self.rows - max(sum(len(self.pieces[p]) for p in self.left_out(fold)) for fold in folds)

    def test(self, fold: int) -> Indices:
        return self.pieces[fold]

    def left_out(self, fold: int) -> list[int]:
        return [fold, *self.unused.get(fold, ())]

    def training(self, fold: int) -> Mask:
        mask = np.ones(self.rows, bool)
        for piece in self.left_out(fold):
            mask[self.pieces[piece]] = False
        return mask

    def train(self, fold: int) -> Indices:
        return np.flatnonzero(self.training(fold))

    def first(self) -> Splits:
        """The one fold that (17) needs."""
        pieces = [self.pieces[piece] for piece in self.left_out(0)]
        return Splits(self.rows, 1, pieces, unused={0: range(1, len(pieces))})


@dataclass(frozen=True, eq=False)
class Shuffler:
    """Deals rows out at random, keeping each unit together and each stratum in proportion."""

    rows: int
    rng: np.random.Generator
    units: Indices | None = None  # for each row, its unit: 0, 1, …
    strata: Indices | None = None

    def _shuffled_units(self) -> tuple[Indices, Indices | None]:
        """The units in random order within each stratum, and their strata in that order."""
        order = self.rng.permutation(self.rows if self.units is None else int(self.units.max()) + 1)
        if self.strata is None:
            return order, None
        strata = self.strata
        if self.units is not None:
            strata = np.empty(len(order), self.strata.dtype)
            strata[self.units] = self.strata
        order = order[np.argsort(strata[order].astype(np.int16), kind="stable")]
        return order, strata[order]

    def _rows_of(self, by_unit: Indices) -> Indices:
        return by_unit if self.units is None else by_unit[self.units]

    def partition(self, folds: int, *, by_size: bool = False) -> list[Indices]:
        order, _ = self._shuffled_units()
        turns = np.arange(len(order)) % folds
        if by_size and self.units is not None:
            # Largest first, there and back again, so that the folds get like numbers of rows.
            order = order[np.argsort(-np.bincount(self.units)[order], kind="stable")]
            turns = np.where(np.arange(len(order)) // folds % 2, folds - 1 - turns, turns)
        fold = np.empty(len(order), np.int16)
        fold[order] = turns
        fold = self._rows_of(fold)
        return np.split(np.argsort(fold, kind="stable"), np.cumsum(np.bincount(fold))[:-1])

    def draw(self, share: float) -> Indices:
        order, strata = self._shuffled_units()
        count = min(max(round(share * len(order)), 1), len(order) - 1)
        steps = np.arange(count) if strata is None else (np.arange(count) + self.rng.random()) * len(order) / count
        chosen = np.zeros(len(order), bool)
        chosen[order[steps.astype(int)]] = True
        return np.flatnonzero(self._rows_of(chosen))


def k_fold(shuffler: Shuffler, folds: int, repeats: int, *, by_size: bool = False) -> Splits:
    pieces = [piece for _ in range(repeats) for piece in shuffler.partition(folds, by_size=by_size)]
    return Splits(shuffler.rows, len(pieces), pieces, tiling=folds)


def independent(shuffler: Shuffler, share: float, count: int) -> Splits:
    """The paper's scheme (§1.2): each testing set is drawn afresh. One alone is hold-out validation."""
    return Splits(shuffler.rows, count, [shuffler.draw(share) for _ in range(count)])


def leave_one_out(rows: int) -> Splits:
    return Splits(rows, rows, np.arange(rows)[:, None])


def _spans(times: Floats, count: int, what: str) -> list[Indices]:
    """Consecutive spans with like numbers of rows. Rows of one moment stay together."""
    order = np.argsort(times, kind="stable")
    starts = np.flatnonzero(np.diff(times[order])) + 1
    if len(starts) + 1 < count:
        raise InputError(
            f"{what} needs {count} different times, and there are {len(starts) + 1}. Use fewer folds."
        )
    steps = np.arange(count - 1)
    wanted = np.searchsorted(starts, (steps + 1) * len(times) / count)
    distinct = np.minimum(np.maximum.accumulate(wanted - steps), len(starts) - len(steps)) + steps
    return [np.sort(span) for span in np.split(order, starts[distinct])]


def forward(times: Floats, folds: int) -> Splits:
    """Cut time into n + 1 spans, and test each but the first on a fit to all before it."""
    first, *later = _spans(times, folds + 1, f"Forward validation with {folds} folds")
    unused: dict[int, Sequence[int]] = {fold: range(fold + 1, folds) for fold in range(folds)}
    return Splits(len(times), folds, [*later, first], tiling=folds + 1, unused=unused)


def blocked(times: Floats, folds: int) -> Splits:
    """Cut the rows into n unbroken blocks, and test each on a fit to the others."""
    return Splits(len(times), folds, _spans(times, folds, f"Validation in {folds} blocks"), tiling=folds)


def inner_levels(level: Indices, folds: int) -> Splits:
    """Deal the levels 1, 2, … out to the folds in turn. The lowest and the highest always train."""
    fold = np.where((level == 0) | (level == level.max()), folds, (level - 1) % folds)
    pieces = np.split(np.argsort(fold, kind="stable"), np.cumsum(np.bincount(fold))[:-1])
    return Splits(len(level), folds, pieces, tiling=folds + 1)


def given(pairs: Iterable[tuple[Any, Any]], used: Mask) -> Splits:
    """The user's own (train, test) pairs. They count all rows, of which only `used` are analysed."""
    renumbered, rows = np.cumsum(used) - 1, int(used.sum())
    tests, rests = [], []
    for number, pair in enumerate(pairs, 1):
        limits.REFITS.check(number, "The list of splits")
        try:
            train, test = (np.arange(len(used))[np.asarray(side)] for side in pair)
        except IndexError, TypeError, ValueError:
            raise InputError(
                f"Split {number} must be a (train, test) pair of row indices from 0 to {len(used) - 1}."
            ) from None
        train, test = (renumbered[side[used[side]]] for side in (train, test))
        uses = np.bincount(np.concatenate([train, test]), minlength=rows)
        if uses.max() > 1:
            raise InputError(f"Split {number} lists a row twice, or both trains and tests on it.")
        if not len(train) or not len(test):
            raise InputError(f"Split {number} has no complete rows to train on, or none to test on.")
        tests.append(np.sort(test))
        rests.append(np.flatnonzero(uses == 0))
    if not tests:
        raise InputError("The list of splits is empty.")
    tiles = bool((np.bincount(np.concatenate(tests), minlength=rows) == 1).all())
    unused: dict[int, Sequence[int]] = {j: [len(tests) + j] for j, rest in enumerate(rests) if len(rest)}
    return Splits(rows, len(tests), tests + rests, len(tests) if tiles else 0, unused)
