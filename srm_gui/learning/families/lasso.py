"""The lasso: half the mean squared error, or the mean log loss, plus λ‖w‖₁ on standardised terms."""

from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import FoldFitter, ModelPath
from srm_gui.learning.linear import lasso_paths
from srm_gui.learning.linear.lasso_logistic import LassoLogistic, paths_of_each
from srm_gui.learning.linear.logistic import worth_following
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.linear.quadratic import LARGE, RootQuadratic
from srm_gui.learning.linear.standardised import MomentFitter, Solution
from srm_gui.learning.linear.training_sets import BatchFitter, set_moments
from srm_gui.learning.preparation.step import FitsInStep
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits

MOST_ROWS = 200  # of a wide table whose folds gain by going in step


class Lasso(PenalisedFamily, FitsInStep):
    name = "lasso"
    label = "Lasso"
    help = "A linear model whose penalty sets the coefficients of weak inputs to zero."
    in_sentence = "the lasso with {}"
    capacity = "the number of coefficients that are not zero"
    couples_classes = True

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        basis = self.learn(sample)
        # At this penalty the first term is about to enter.
        highest = np.abs(self.moments(basis, sample).cross).max() * (1 + 1e-9) or 1.0
        return np.asarray(highest * np.geomspace(1, 1e-2 if basis.width > train_rows / 2 else 1e-3, 25))

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        rows, columns = sample.x.shape
        alike = not self.expansion and worth_following(splits)
        if sample.classes:
            unlike = RefitsInStep if self.at_once(sample) > 1 else FoldFitter
            return (LogisticFitter if alike else unlike)(self, sample, sizes, splits)
        if not self.expansion and columns <= LARGE and rows < 20_000:
            return NarrowFitter(self, sample, sizes, splits)
        wide = alike and sample.intercept and rows < min(columns, MOST_ROWS)
        return (WideFitter if wide else MomentFitter)(self, sample, sizes, splits)

    def at_once(self, sample: Sample) -> int:
        terms = self.learn(sample).width
        if sample.classes:
            return 10 if sample.rows * terms * (sample.classes - 1) < 100_000 else 1
        return 10 if not self.expansion and terms <= LARGE and sample.rows * terms < 300_000 else 1

    def fit_each(self, samples: Sequence[Sample], sizes: Floats) -> list[ModelPath]:
        bases = [self.learn(sample) for sample in samples]
        if len({basis.width for basis in bases}) > 1:
            return [self.fit(sample, sizes) for sample in samples]
        moments = [self.moments(*own) for own in zip(bases, samples, strict=True)]
        if classes := samples[0].classes:
            solvers = [LassoLogistic(*own) for own in zip(moments, samples, strict=True)]
            solutions = [_classification(fits, classes) for fits in paths_of_each(solvers, sizes)]
        else:
            solutions = _of_grams(moments, sizes, samples[0].rows)
        return [self.assemble(*own) for own in zip(bases, moments, samples, solutions, strict=True)]

    def regress(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        if moments.wide and len(moments.cross) > LARGE:
            quadratic, rank = RootQuadratic(moments.rows.T), len(moments.rows) - 1
            return _regression(moments, lasso_paths.alone(quadratic, moments.cross[:, 0], sizes, rank))
        return _of_grams([moments], sizes, sample.rows)[0]

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        return _classification(LassoLogistic(moments, sample).path(sizes), sample.classes)


def _of_grams(moments: Sequence[Moments], sizes: Floats, rows: int) -> list[Solution]:
    grams, cross = np.array([own.gram for own in moments]), np.array([own.cross[:, 0] for own in moments])
    return [
        _regression(*own) for own in zip(moments, lasso_paths.of_grams(grams, cross, sizes, rows), strict=True)
    ]


def _regression(moments: Moments, slopes: Floats) -> Solution:
    """From positions × terms."""
    return Solution.of_slopes(moments, slopes.T, 1.0 + np.count_nonzero(slopes, axis=1))


def _classification(fits: Floats, classes: int) -> Solution:
    dimension = np.minimum(np.count_nonzero(fits[1:], axis=(0, 2)), (classes - 1) * (len(fits) - 1))
    return Solution(fits if classes == 2 else fits[:, :, 1:] - fits[:, :, :1], dimension + classes - 1.0)


class NarrowFitter(BatchFitter, MomentFitter):
    """The folds' own small Gram matrices, side by side."""

    rows_per_term = 0

    def together(self, folds: Sequence[int], shares: Floats) -> list[ModelPath | None]:
        known = {fold: moments for fold in folds if (moments := self.fold_moments(fold))}
        paths = dict[int, ModelPath]()
        if known:
            solutions = _of_grams(list(known.values()), self.sizes, self.splits.fewest_training_rows)
            for (fold, moments), solution in zip(known.items(), solutions, strict=True):
                paths[fold] = self.family.assemble(self.basis, moments, self.sample, solution)
        return [paths.get(fold) for fold in folds]


class RefitsInStep(BatchFitter):
    family: Lasso

    def together(self, folds: Sequence[int], shares: Floats) -> list[ModelPath]:
        return self.family.fit_each([self.sample.take(self.splits.train(fold)) for fold in folds], self.sizes)


class RowFitter(BatchFitter):
    """The folds as weightings of all rows."""

    family: Lasso

    def heavy(self) -> bool:
        side: int = min(self.sample.x.shape) * max(1, self.sample.classes - 1)
        return self.sample.rows * side**2 > 1e7

    def full(self) -> ModelPath:
        self.basis = self.family.learn(self.sample)
        self.moments = self.family.moments(self.basis, self.sample)
        return self.family.path(self.basis, self.moments, self.sample, self.sizes)

    def _path(self, solution: Solution) -> ModelPath:
        return self.family.assemble(self.basis, self.moments, self.sample, solution)


class WideFitter(RowFitter):
    def together(self, folds: Sequence[int], shares: Floats) -> list[ModelPath | None]:
        terms = self.moments.unweighted(self.moments.rows).T
        means, variances, sound = set_moments(terms, shares)
        inverse, levels = np.where(variances > 0, variances, np.inf) ** -0.5, shares @ self.sample.y
        sets = lasso_paths.Sets(terms, np.sqrt(shares), means, inverse)
        found = lasso_paths.of_rows(sets, sets.roots * (self.sample.y - levels[:, None]), self.sizes)
        found *= inverse[:, None]
        solutions = [_regression(self.moments, slopes) for slopes in found]
        for solution, intercepts in zip(solutions, levels[:, None] - np.matvec(found, means), strict=True):
            solution.weights[0, :, 0] = intercepts
        return [self._path(own) if trusted else None for own, trusted in zip(solutions, sound, strict=True)]


class LogisticFitter(RowFitter):
    def together(self, folds: Sequence[int], shares: Floats) -> list[ModelPath | None]:
        found = LassoLogistic(self.moments, self.sample).of_sets(shares, self.sizes)
        return [None if fits is None else self._path(_classification(fits, self.sample.classes)) for fits in found]
