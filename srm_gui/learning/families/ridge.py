"""Ridge: the mean loss plus λ‖w‖², on terms standardised within each training set."""

from functools import cached_property

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import FoldFitter
from srm_gui.learning.linear.logistic import FAINT, LogLoss
from srm_gui.learning.linear.moments import MomentFitter, Moments
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.work import blocks, check_cancelled

MOST_EXACT = 1_000  # rows; on more, one row hardly moves a scale


class Ridge(PenalisedFamily):
    name = "ridge"
    label = "Ridge"
    help = "A linear model with all its coefficients shrunk by a penalty on their squares."
    capacity = "the effective degrees of freedom"

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        high, low = (1, -5) if sample.classes else (3, -6 if self.expansion else -5)
        return np.array([float(f"{step}e{power}") for power in range(low, high) for step in (1, 2, 5)])

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        return (FoldFitter if sample.classes else RidgeFitter)(self, sample, sizes, splits)

    def regress(self, moments: Moments, sizes: Floats) -> tuple[Floats, Floats]:
        variances, directions = moments.spectrum(sizes.min())
        shrink = 1 / (variances[:, None] + sizes)
        return np.dot(directions, np.dot(directions.T, moments.cross) * shrink), 1 + variances @ shrink

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> tuple[Floats, Floats]:
        assert moments.z is not None
        # The solution lies among the principal components, of which a wide table has few.
        variances, directions = moments.spectrum()
        terms = np.vstack([np.ones(sample.rows), np.dot(directions.T, moments.z.T)])
        loss = LogLoss(sample)
        fits = [loss.start(len(terms))]
        for size in sizes:
            fits.append(loss.minimise(terms, fits[-1], max(2 * size, FAINT / 100)))
        weights = np.array(fits[1:]).transpose(2, 0, 1)
        curvature = variances[:, None] * moments.variance / sample.classes
        dimension = (1 + (curvature / (curvature + 2 * sizes)).sum(axis=0)) * (sample.classes - 1)
        return np.vstack([weights[:1], np.tensordot(directions, weights[1:], 1)]), dimension


class RidgeFitter(MomentFitter):
    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        return self.moments.spectrum(self.sizes.min())

    def left_out(self, rows: slice) -> Floats | None:
        if not self.anchored.possible:
            return None
        total, exact = self.sample.rows, self.sample.rows <= MOST_EXACT
        variances, directions = self.spectrum
        z = (self.basis.design(self.sample.x[rows])[:, 1:] - self.moments.centre) / self.moments.scale
        scores = np.dot(z, directions)
        shrink = 1 / (variances[:, None] + self.sizes * (total - 1) / total)
        slopes, y = np.dot(directions.T, self.moments.cross) * shrink, self.sample.y[rows, None]
        spare = 1 - (1 + np.dot(scores**2, shrink)) / total
        spare[spare < 1e-6] = np.nan
        errors = (y - self.moments.level - np.dot(scores, slopes)) / spare
        sway = np.abs(z).max(axis=1) ** 2 / total  # the largest share of a variance that the row holds
        errors[self.anchored.alone[rows] | (sway > (0.3 if exact else 0.02))] = np.nan
        if exact:
            usable = np.flatnonzero(~np.isnan(errors).any(axis=1))
            for cut in blocks(len(usable), 12 * len(self.sizes) * z.shape[1], 1):
                own = usable[cut]
                errors[own] = self._restandardised(z[own], errors[own], spare[own], slopes, shrink)
        else:
            self.notes[:] = [
                "Leave-one-out ridge on this many rows keeps the inputs' scales from all rows, "
                "but for rows that move a scale by over 1%."
            ]
        return np.asarray(y - errors)

    def _restandardised(self, z: Floats, errors: Floats, spare: Floats, slopes: Floats, shrink: Floats) -> Floats:
        """The closed form's errors, rows × positions, once each fit has the scales of its own rows.

        Without a row, each term's penalty falls by its `relief`. What that does to the slopes is a series,
        whose terms shrink at least as fast as the largest relief.
        """
        check_cancelled()
        total, (variances, directions) = self.sample.rows, self.spectrum

        def times(values: Floats, matrix: Floats) -> Floats:
            return np.asarray(np.dot(values.reshape(errors.size, -1), matrix).reshape(*errors.shape, -1))

        relief = ((z**2 * total / (total - 1) - 1) / (total - 1))[:, None]
        lever = times(np.dot(z, directions)[:, None] * shrink.T / total, directions.T)
        change = np.dot(directions, slopes).T - errors[:, :, None] * lever
        gain, kept = -(total - 1) * self.sizes / spare, variances * shrink.T
        while np.abs(change).max() * np.abs(relief).max() > 1e-10 * self.moments.variance**0.5:
            change *= relief
            step = gain * np.einsum("ikj,ikj->ik", lever, change)
            change -= times(times(change, directions) * kept, directions.T) + step[:, :, None] * lever
            errors = errors + step
        return errors
