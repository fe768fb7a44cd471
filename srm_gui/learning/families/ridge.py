"""Ridge: the mean loss plus λ‖w‖², on terms standardised within each training set."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import Fits
from srm_gui.learning.linear.logistic import FAINT, LogLoss
from srm_gui.learning.linear.moments import MomentFits, Moments
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits

MOST_REFITS = 1_000


class Ridge(PenalisedFamily):
    name = "ridge"
    label = "Ridge"
    help = "A linear model with all its coefficients shrunk by a penalty on their squares."
    capacity = "the effective degrees of freedom"

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        high, low = (1, -5) if sample.classes else (3, -6 if self.expansion else -5)
        return np.array([float(f"{step}e{power}") for power in range(low, high) for step in (1, 2, 5)])

    def fits(self, sample: Sample, sizes: Floats, splits: Splits) -> Fits:
        return (Fits if sample.classes else RidgeFits)(self, sample, sizes, splits)

    def regress(self, moments: Moments, sizes: Floats) -> tuple[Floats, Floats]:
        variances, directions = moments.spectrum
        shrink = 1 / (variances[:, None] + sizes)
        return np.dot(directions, np.dot(directions.T, moments.cross) * shrink), 1 + variances @ shrink

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> tuple[Floats, Floats]:
        assert moments.z is not None
        # The solution lies among the principal components, of which a wide table has few.
        variances, directions = moments.spectrum
        terms = np.vstack([np.ones(sample.rows), np.dot(directions.T, moments.z.T)])
        loss = LogLoss(sample)
        fits = [loss.start(len(terms))]
        for size in sizes:
            fits.append(loss.minimise(terms, fits[-1], max(2 * size, FAINT / 100)))
        weights = np.array(fits[1:]).transpose(2, 0, 1)
        curvature = variances[:, None] * moments.variance / sample.classes
        dimension = (1 + (curvature / (curvature + 2 * sizes)).sum(axis=0)) * (sample.classes - 1)
        return np.vstack([weights[:1], np.tensordot(directions, weights[1:], 1)]), dimension


class RidgeFits(MomentFits):
    def left_out(self, rows: slice) -> Floats | None:
        """The closed form, which cannot restandardise: it serves where one row hardly moves a scale."""
        total = self.sample.rows
        if total <= MOST_REFITS or not self.anchored.possible:
            return None
        self.notes[:] = [
            "Leave-one-out ridge on this many rows keeps the inputs' scales from all rows, "
            "but for rows that move a scale by over 1%."
        ]
        variances, directions = self.moments.spectrum
        z = (self.basis.design(self.sample.x[rows])[:, 1:] - self.moments.centre) / self.moments.scale
        scores = np.dot(z, directions)
        shrink = 1 / (variances[:, None] + self.sizes * (total - 1) / total)
        y = self.sample.y[rows, None]
        errors = y - self.moments.level - np.dot(scores, np.dot(directions.T, self.moments.cross) * shrink)
        spare = 1 - (1 + np.dot(scores**2, shrink)) / total
        refit = self.anchored.alone[rows] | (np.abs(z).max(axis=1) ** 2 > 0.02 * total)
        return np.asarray(y - errors / np.where(refit[:, None] | (spare < 1e-6), np.nan, spare))
