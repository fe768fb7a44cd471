"""Logistic fits along a structure, for two or more classes. Each starts from its neighbour."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear import newton
from srm_gui.learning.linear.basis import Basis
from srm_gui.learning.linear.least_squares import NestedLeastSquares
from srm_gui.learning.linear.log_loss import LogLoss
from srm_gui.learning.linear.newton import Penalty
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.work import blocks, check_cancelled

FAINT = 1e-6  # a penalty on the variance of the log-odds: too faint to see, but it keeps separable fits finite


def check_room(basis: Basis, sample: Sample) -> None:
    """For fits that hold the whole design, as logistic ones do to pass over it many times."""
    limits.CELLS.check(sample.rows * basis.width, "The design of the largest model")


def worth_following(splits: Splits) -> bool:
    """Whether there are several training sets, each with most of the rows."""
    return len(splits) > 2 and splits.fewest_training_rows > 0.6 * splits.rows


def follow(
    loss: LogLoss, fits: Floats, penalties: Sequence[Penalty], shares: Floats, own: Sequence[Penalty]
) -> Floats:
    """Sets × positions × weights: the fits of training sets that differ little from all rows.

    `fits` are those of all rows under `penalties`, whose lengths say how many terms each position has.
    A set moves from one position to the next as all rows did, and their Hessian steers it the rest of the way.
    """
    sets, before = loss.on_sets(shares), loss.start()
    found, current = np.zeros((len(shares), *fits.shape)), sets.start()
    ceiling = None
    for position, (fit, penalty, theirs) in enumerate(zip(fits, penalties, own, strict=True)):
        count = len(penalty.squares)
        if count == 1:  # the start is exact, and classes that are tied stay so
            found[:, position] = current
            continue
        steer = newton.steering(loss.leading(count), fit[:, :count], penalty)
        start, leading = (current + (fit - before))[..., :count], sets.leading(count)
        patience = min(10 + fit[:, :count].size // 10, 60)
        weights, values, settled = newton.descend(leading, start, theirs, steer, patience, ceiling)
        for alone in np.flatnonzero(~settled):
            astray = ceiling is not None and values[alone] > ceiling[alone]
            nearest = current[alone, :, :count] if astray else weights[alone]
            weights[alone] = newton.minimise(leading.of_sets(alone), nearest, theirs.of_sets(alone))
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
        self.penalties = [Penalty.on_slopes(np.full(rank, FAINT)) for rank in self.ranks]
        current = self.loss.start()
        self.fits = np.zeros((len(counts), *current.shape))
        for fit, rank, penalty in zip(self.fits, self.ranks, self.penalties, strict=True):
            current[:, :rank] = newton.minimise(self.loss.leading(rank), current[:, :rank], penalty)
            fit[:] = current

    def weights(self, fits: Floats | None = None) -> Floats:
        """Terms × positions × (classes − 1), of the basis itself."""
        return np.tensordot(self.whitening, self.fits if fits is None else fits, (1, 2))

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
        return [self.weights(fits) for fits in follow(self.loss, self.fits, self.penalties, shares, own)]
