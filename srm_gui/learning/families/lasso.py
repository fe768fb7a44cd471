"""The lasso: half the mean squared error, or the mean log loss, plus λ‖w‖₁ on standardised terms."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.linear import active_set
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.linear.penalised_logistic import LassoLogistic
from srm_gui.learning.linear.standardised import Solution
from srm_gui.learning.sample import Sample


class Lasso(PenalisedFamily):
    name = "lasso"
    label = "Lasso"
    help = "A linear model whose penalty sets the coefficients of weak inputs to zero."
    in_sentence = "the lasso with {}"
    capacity = "the number of coefficients that are not zero"

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        basis = self.learn(sample)
        # At this penalty the first term is about to enter.
        highest = np.abs(self.moments(basis, sample).cross).max() * (1 + 1e-9) or 1.0
        return np.asarray(highest * np.geomspace(1, 1e-2 if basis.width > train_rows / 2 else 1e-3, 25))

    def regress(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        cross, slopes = moments.cross[:, 0], np.zeros((len(sizes), len(moments.cross)))
        if moments.wide:
            products, rank = active_set.of_root(np.ascontiguousarray(moments.rows.T)), len(moments.rows) - 1
        else:
            products, rank = active_set.of_gram(moments.gram), 4 * len(cross)
        for own, found in zip(slopes, active_set.path(products, cross, sizes.tolist(), rank), strict=True):
            own[found.terms] = found.weights
        return Solution.of_slopes(moments, slopes.T, 1.0 + np.count_nonzero(slopes, axis=1))

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        fits = LassoLogistic(moments, sample).path(sizes)
        dimension = np.minimum(np.count_nonzero(fits[1:], axis=(0, 2)), (sample.classes - 1) * (len(fits) - 1))
        log_odds = fits if sample.classes == 2 else fits[:, :, 1:] - fits[:, :, :1]
        return Solution(log_odds, dimension + sample.classes - 1.0)
