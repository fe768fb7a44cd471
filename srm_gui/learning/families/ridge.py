"""Ridge: the mean loss plus λ‖w‖², on terms standardised within each training set."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import FoldFitter, ModelPath
from srm_gui.learning.linear.design import row_weights
from srm_gui.learning.linear.logistic import worth_following
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.linear.penalised_logistic import RidgeLogistic
from srm_gui.learning.linear.standardised import MomentFitter, Solution
from srm_gui.learning.linear.training_sets import BatchFitter
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.work import blocks, check_cancelled, parallel_map

MOST_EXACT = 1_000  # rows; on more, one row hardly moves a scale
MOST_FORMED = 400  # components; the matrix of more costs more than the few products with it


class Ridge(PenalisedFamily):
    name = "ridge"
    label = "Ridge"
    help = "A linear model with all its coefficients shrunk by a penalty on their squares."
    in_sentence = "ridge regression with {}"
    capacity = "the effective degrees of freedom"

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        high, low = (1, -5) if sample.classes else (3, -6 if self.expansion else -5)
        return np.array([float(f"{step}e{power}") for power in range(low, high) for step in (1, 2, 5)])

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        if not sample.classes:
            return RidgeFitter(self, sample, sizes, splits)
        alike = not self.expansion and sample.x.shape[1] <= sample.rows and worth_following(splits)
        return (LogisticRidgeFitter if alike else FoldFitter)(self, sample, sizes, splits)

    def regress(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        variances, directions = moments.spectrum(sizes.min())
        shrink = 1 / (variances[:, None] + sizes)
        slopes = np.dot(directions, np.dot(directions.T, moments.cross) * shrink)
        return Solution.of_slopes(moments, slopes, 1 + variances @ shrink)

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        return Solution(
            RidgeLogistic(moments, sample, sizes).weights(), _logistic_dimension(moments, sample, sizes)
        )


def _logistic_dimension(moments: Moments, sample: Sample, sizes: Floats) -> Floats:
    curvature = moments.variances()[:, None] * moments.variance / sample.classes
    return np.asarray((1 + (curvature / (curvature + 2 * sizes)).sum(axis=0)) * (sample.classes - 1))


class LogisticRidgeFitter(BatchFitter):
    family: Ridge

    def full(self) -> ModelPath:
        self.basis = self.family.learn(self.sample)
        self.moments = self.family.moments(self.basis, self.sample)
        self.solver = RidgeLogistic(self.moments, self.sample, self.sizes)
        self.dimension = _logistic_dimension(self.moments, self.sample, self.sizes)
        return self._path(self.solver.weights())

    def _path(self, weights: Floats) -> ModelPath:
        return self.family.assemble(self.basis, self.moments, self.sample, Solution(weights, self.dimension))

    def together(self, folds: Sequence[int], shares: Floats) -> list[ModelPath | None]:
        return [None if weights is None else self._path(weights) for weights in self.solver.of_sets(shares)]


class RidgeFitter(MomentFitter):
    """Leave-one-out by the closed form, corrected for how each row moves the penalty.

    Without a row the terms have other scales, which amounts to a slack in each term's penalty. What that does
    to the slopes is a series among the principal components, which shrinks at least as fast as the largest slack.
    """

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        return self.moments.spectrum(self.sizes.min())

    @cached_property
    def shares(self) -> Floats:
        return row_weights(self.sample) / self.sample.rows

    def left_out(self, rows: slice) -> Floats | None:
        if not self.anchored.possible or not self.sample.intercept:
            return None
        total, shares, y = self.sample.rows, self.shares[rows, None], self.sample.y[rows, None]
        (variances, directions), penalties = self.spectrum, self.sizes * (total - 1) / total
        z = (self.basis.design(self.sample.x[rows])[:, 1:] - self.moments.centre) / self.moments.scale
        scores, cross = np.dot(z, directions), np.dot(directions.T, self.moments.cross)
        shrink = 1 / (variances[:, None] + penalties)
        if self.moments.wide and len(variances) == total - 1:
            # Only the penalty keeps the fit from each row, by so little that subtraction would lose it.
            withheld = shrink * penalties / variances[:, None]
            spare, residuals = np.dot(scores**2, withheld) * shares, np.dot(scores, cross * withheld)
            spare[spare < 1e-12] = np.nan
        else:
            spare = 1 - (1 + np.dot(scores**2, shrink)) * shares
            residuals = y - self.moments.level - np.dot(scores, cross * shrink)
            spare[spare < 1e-6] = np.nan
        errors = residuals / spare
        relief = 1 - (1 - z**2 * shares / np.maximum(1 - shares, 1e-12)) * total / (total - 1)
        sway = np.abs(relief).max(axis=1)
        errors[self.anchored.alone[rows] | (sway > 0.4)] = np.nan
        exact = ~np.isnan(errors).any(axis=1)
        if total > MOST_EXACT:
            exact &= sway > 0.02
            self.notes[:] = [
                "Leave-one-out ridge on this many rows keeps the inputs' scales from all rows, "
                "but for rows that move a scale by over 1%."
            ]
        chosen, rough = np.flatnonzero(exact), directions.T.astype(np.float32, order="C")

        def correction(cut: slice) -> Floats:
            own = chosen[cut]
            slackened = _slackened(rough, relief[own] / (1 - relief[own]))
            levers = scores[own, None] * shrink.T * shares[own, None]
            change = (cross * shrink).T - errors[own, :, None] * levers
            gain, moved = penalties / (spare[own] * shares[own]), np.zeros(errors[own].shape)
            while np.abs(change).max() * sway[own].max() > 1e-10 * self.moments.variance**0.5:
                check_cancelled()
                push = slackened(change)
                step = gain * np.vecdot(levers, push)
                change, moved = step[..., None] * levers - push * (variances * shrink.T), moved + step
            return moved

        cuts = blocks(len(chosen), (8 * len(self.sizes) + len(rough)) * len(rough) + 1, 1)
        for cut, moved in zip(cuts, parallel_map(correction, cuts), strict=True):
            errors[chosen[cut]] -= moved
        return np.asarray(y - errors)


def _slackened(directions: Floats, slack: Floats) -> Callable[[Floats], Floats]:
    """The product of rows × positions × components with each row's directions·diag(slack)·directionsᵀ.

    Single precision will do: it moves a penalty by a ten-millionth of its slack.
    """
    if len(directions) > MOST_FORMED:
        slack = slack.astype(np.float32)
        return lambda change: (change.astype(np.float32) @ directions * slack[:, None]) @ directions.T
    # Above the least a slack has a root, and a symmetric product is half the work.
    least = slack.min(axis=1, keepdims=True)
    roots = (directions * root for root in np.sqrt(slack - least).astype(np.float32))
    matrices = np.array([root @ root.T for root in roots])
    return lambda change: change.astype(np.float32) @ matrices + least[..., None] * change
