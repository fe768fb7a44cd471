"""Many training sets fitted at once. Each is a weighting of all rows, so one matrix product serves them all."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.learning.family import Family, FoldFitter, ModelPath
from srm_gui.learning.linear.design import row_weights
from srm_gui.learning.linear.log_loss import dense
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits

BATCH_VALUES = 130_000  # an array of all the sets' rows should stay near the cache
FEWEST_SETS, MOST_SETS = 5, 64


class BatchFitter(FoldFitter):
    """Fits a batch of folds when the first of them is asked for."""

    def __init__(self, family: Family, sample: Sample, sizes: Floats, splits: Splits) -> None:
        super().__init__(family, sample, sizes, splits)
        width = max(sample.rows * max(1, sample.classes - 1), 2 * sample.x.shape[1])
        self._size = FEWEST_SETS if self.heavy() else int(np.clip(BATCH_VALUES // width, FEWEST_SETS, MOST_SETS))
        # Even and odd folds go to different batches, so that two threads can work at once.
        self._lanes = 1 if len(splits) <= self._size else 2
        self._locks = [Lock() for _ in range(self._lanes)]
        self._batch = lru_cache(4 * self._lanes)(self._fit_from)

    def heavy(self) -> bool:
        """Whether a second thread gains more than a large batch."""
        return False

    @abstractmethod
    def together(self, folds: Sequence[int], shares: Floats) -> Sequence[ModelPath | None]:
        """The fits of these folds, whose rows have these `shares`, sets × rows. `None` asks for a refit."""

    def _fit_from(self, first: int) -> Sequence[ModelPath | None]:
        folds = range(first, len(self.splits), self._lanes)[: self._size]
        shares = np.array([self.splits.training(fold) for fold in folds]) * row_weights(self.sample)
        return self.together(folds, shares / shares.sum(axis=1, keepdims=True))

    def fold(self, index: int) -> ModelPath:
        place = index // self._lanes % self._size
        with self._locks[index % self._lanes]:
            path = self._batch(index - place * self._lanes)[place]
        return super().fold(index) if path is None else path


def set_moments(terms: Any, shares: Floats) -> tuple[Floats, Floats, Mask]:
    """Each set's means and variances of the terms (terms × rows, of variance 1), and whether those can be trusted.

    A term that is constant in a set has variance 0. One that owes nearly all its variance to the rows left out
    has lost its digits.
    """
    means = shares @ terms.T
    squares = shares @ (terms * terms).T
    variances, sound = squares - means**2, np.ones(len(shares), bool)
    for term in np.flatnonzero((variances <= 1e-6 * squares).any(axis=0)):
        values = dense(terms[[term]])[0]
        for own in np.flatnonzero(variances[:, term] <= 1e-6 * squares[:, term]):
            sound[own] &= np.ptp(values[shares[own] > 0]) == 0
            variances[own, term] = 0
    return means, variances, sound
