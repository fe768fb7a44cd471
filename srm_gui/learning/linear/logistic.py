"""Logistic fits along a structure, for two or more classes. Each starts from its neighbour."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear import newton
from srm_gui.learning.linear.basis import Basis
from srm_gui.learning.linear.least_squares import NestedLeastSquares
from srm_gui.learning.linear.log_loss import LogLoss, Steering
from srm_gui.learning.linear.newton import Penalty
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.work import blocks, check_cancelled

FAINT = 1e-6  # a penalty on the variance of the log-odds: too faint to see, but it keeps separable fits finite
KEPT_VALUES = 10_000_000  # of the Hessians that are kept for the folds


def check_room(basis: Basis, sample: Sample) -> None:
    """For fits that hold the whole design, as logistic ones do to pass over it many times."""
    limits.CELLS.check(sample.rows * basis.width, "The design of the largest model")


def worth_following(splits: Splits) -> bool:
    """Whether there are several training sets, each with most of the rows."""
    return len(splits) > 2 and splits.fewest_training_rows > 0.6 * splits.rows


class Trail:
    """The fits to all rows along a structure, which training sets that differ little from them can follow."""

    def __init__(self, loss: LogLoss) -> None:
        self.loss = loss
        self.fits: list[Floats] = []
        self._penalties: list[Penalty] = []
        self._steering: list[Steering | None] = []

    def add(self, start: Floats, penalty: Penalty) -> None:
        """Fit the next position. The length of its penalty says how many of the terms it has."""
        count, fit = len(penalty.squares), np.zeros(start.shape)
        fit[:, :count], steer = newton.minimise(self.loss.leading(count), start[:, :count], penalty)
        self.fits.append(fit)
        self._penalties.append(penalty)
        self._steering.append(steer if len(self.fits) * fit[:, :count].size ** 2 < KEPT_VALUES else None)

    def follow(self, shares: Floats, penalties: Sequence[Penalty]) -> Floats:
        """Sets × positions × weights. A set moves on as all rows did, and their Hessian steers it from there."""
        sets, before, ceiling = self.loss.on_sets(shares), self.loss.start(), None
        found, current = np.zeros((len(shares), len(self.fits), *before.shape)), sets.start()
        for position, (fit, penalty) in enumerate(zip(self.fits, penalties, strict=True)):
            count = penalty.squares.shape[1]
            if count == 1:  # the start is exact, and classes that are tied stay so
                found[:, position] = current
                continue
            steer = self._steering[position] or newton.steering(
                self.loss.leading(count), fit[:, :count], self._penalties[position]
            )
            start, leading = (current + (fit - before))[..., :count], sets.leading(count)
            patience = min(10 + fit[:, :count].size // 10, 60)
            weights, values, settled = newton.descend(leading, start, penalty, steer, patience, ceiling)
            for alone in np.flatnonzero(~settled).tolist():
                astray = ceiling is not None and values[alone] > ceiling[alone]
                nearest = current[alone, :, :count] if astray else weights[alone]
                weights[alone] = newton.minimise(leading.of_sets(alone), nearest, penalty.of_sets(alone))[0]
            current[..., :count], before = weights, fit
            ceiling = 1.1 * (values if ceiling is None else np.minimum(values, ceiling))
            found[:, position] = current
        return found


class NestedLogistic:
    """The maximum-likelihood fit of each leading block of a basis, in terms that are orthonormal over all rows."""

    def __init__(self, basis: Basis, counts: Indices, sample: Sample) -> None:
        check_room(basis, sample)
        nested = NestedLeastSquares(basis, counts, replace(sample, intercept=True))
        self.whitening = nested.whitening * np.sqrt(sample.rows) * np.sign(nested.whitening[0, 0])
        terms = np.empty((self.whitening.shape[1], sample.rows))
        for cut in blocks(sample.rows, basis.width):
            check_cancelled()
            terms[:, cut] = nested.design.block(cut, self.whitening)[:, :-1].T
        if nested.design.roots is not None:
            terms /= nested.design.roots
        self.loss, self.ranks = LogLoss.of(terms, sample), nested.ranks
        self.trail = Trail(self.loss)
        for rank in self.ranks:
            start = self.trail.fits[-1] if self.trail.fits else self.loss.start()
            self.trail.add(start, Penalty.on_slopes(np.full(rank, FAINT)))

    def weights(self, fits: Floats | None = None) -> Floats:
        """Terms × positions × (classes − 1), of the basis itself."""
        return np.tensordot(self.whitening, np.array(self.trail.fits) if fits is None else fits, (1, 2))

    def determined(self, shares: Floats) -> bool:
        """Whether the rows that one set lacks leave every term well apart from the others."""
        lacking = np.flatnonzero(shares == 0)
        root = self.loss.terms[:, lacking] * np.sqrt(self.loss.shares[lacking])
        return bool(
            np.linalg.eigvalsh(root.T @ root if len(lacking) < len(root) else root @ root.T).max(initial=0)
            < 1 - 1e-6
        )

    def of_sets(self, shares: Floats) -> list[Floats]:
        own = [Penalty.on_slopes(np.zeros((len(shares), rank)), FAINT) for rank in self.ranks]
        return [self.weights(fits) for fits in self.trail.follow(shares, own)]
