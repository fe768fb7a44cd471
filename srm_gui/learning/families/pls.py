"""Partial least squares, by the kernel algorithm of Dayal and MacGregor (1997)."""

from collections.abc import Callable, Sequence

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import FoldFitter, ModelPath, evenly
from srm_gui.learning.linear.basis import Columns
from srm_gui.learning.linear.logistic import check_room
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.ordered import OrderedFamily
from srm_gui.learning.linear.standardised import Solution
from srm_gui.learning.linear.training_sets import BatchFitter, set_moments
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.work import check_cancelled

EXHAUSTED = 1e-13  # with this share of the covariance left, further components would be rounding


class PartialLeastSquares(OrderedFamily):
    name = "pls"
    label = "Partial least squares"
    help = "A linear model of the few directions in the inputs that vary most with the target."
    knob = "number of components"
    phrase = "{} components"
    singular = "1 component"
    in_sentence = "partial least squares with {}"
    has_scores = True

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        return evenly(0, min(sample.x.shape[1], max(1, train_rows // 2), 20))

    def learn(self, sample: Sample) -> Columns:
        columns = Columns.learn(sample, sample.x.shape[1])
        if sample.wavelengths is None:
            return columns
        return Columns(columns.centre, np.where(np.isnan(sample.wavelengths), columns.scale, 1))

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        # On many rows the folds share their Gram matrices instead.
        if not sample.classes and sample.intercept and sample.rows < 4 * sample.x.shape[1]:
            return WideFitter(self, sample, sizes, splits)
        return super().fold_fitter(sample, sizes, splits)

    def directions(self, moments: Moments, sample: Sample, count: int) -> Floats:
        """Classes are taken as their 0/1 columns."""
        spread = _spread(moments.scale[None], sample.wavelengths)
        found = _components(
            moments.cross[None], spread, lambda vectors: moments.gram_times(vectors[0])[None], count
        )[0]
        return np.asarray(found[found.any(axis=1)].T)


class WideFitter(BatchFitter):
    family: PartialLeastSquares

    def full(self) -> ModelPath:
        self.basis = self.family.learn(self.sample)
        check_room(self.basis, self.sample)
        self.moments = Moments.of_rows(self.basis, self.sample)
        self.z = self.moments.unweighted(self.moments.rows)
        return self.family.path(self.basis, self.moments, self.sample, self.sizes)

    def together(self, folds: Sequence[int], shares: Floats) -> list[ModelPath | None]:
        whole, z = self.moments, self.z
        means, variances, sound = set_moments(z.T, shares)
        scales = np.where(variances > 0, np.sqrt(variances), np.inf)

        def covariances(values: Floats) -> Floats:
            """Of each set's own standardised terms with its `values`, sets × rows."""
            return np.asarray(np.dot(shares * (values - np.vecdot(values, shares)[:, None]), z) / scales)

        cross = covariances(np.tile(self.sample.y, (len(shares), 1)))
        spread = _spread(scales * whole.scale, self.sample.wavelengths)
        count = int(self.sizes[-1])
        found = _components(
            cross[..., None], spread, lambda vectors: covariances(np.dot(vectors / scales, z.T)), count
        )
        # All sets' slopes of z, sets × positions × terms.
        amounts = np.matmul(found, cross[..., None]).transpose(0, 2, 1) * (np.arange(count) < self.sizes[:, None])
        weights = np.empty((*amounts.shape[:2], z.shape[1] + 1))
        np.divide(np.matmul(amounts, found), scales[:, None], out=weights[..., 1:])
        weights[..., 0] = (shares @ self.sample.y)[:, None] - np.vecdot(weights[..., 1:], means[:, None])
        solutions = (Solution(own.T[..., None], self.sizes + 1) for own in weights)
        paths = [self.family.assemble(self.basis, whole, self.sample, solution) for solution in solutions]
        return [path if trusted else None for path, trusted in zip(paths, sound, strict=True)]


def _components(cross: Floats, spread: Floats, gram_times: Callable[[Floats], Floats], count: int) -> Floats:
    """Sets × components × terms, from `cross` of sets × terms × targets. A set that is exhausted gets zeros."""
    cross, spread = cross.copy(), spread[..., None]
    directions, loadings = np.zeros((2, len(cross), count, cross.shape[1]))
    floor = EXHAUSTED**2 * ((spread * cross) ** 2).sum(axis=(1, 2))
    for step in range(count):
        check_cancelled()
        covariances = spread * cross
        if cross.shape[2] > 1:
            covariances = covariances @ np.linalg.eigh(covariances.mT @ covariances)[1][..., -1:]
        direction = (spread * covariances)[..., 0]
        direction -= ((loadings[:, :step] @ direction[..., None]).mT @ directions[:, :step])[:, 0]
        loading = gram_times(direction)
        variance = np.vecdot(direction, loading)
        real = np.vecdot(covariances[..., 0], covariances[..., 0]) > floor
        real &= variance > EXHAUSTED * np.vecdot(direction, direction)
        if not real.any():
            break
        length = np.sqrt(np.where(real, variance, np.inf))[:, None]
        directions[:, step], loadings[:, step] = direction / length, loading / length
        cross -= loadings[:, step, :, None] * (directions[:, step, None] @ cross)
    return directions


def _spread(deviations: Floats, wavelengths: Floats | None) -> Floats:
    """Sets × terms: the deviation that each term is given. It is 1, but a spectrum keeps its shape."""
    if wavelengths is None:
        return np.ones(deviations.shape)
    spectral = ~np.isnan(wavelengths) & np.isfinite(deviations)
    own = np.where(spectral, deviations, 0)
    typical = np.sqrt(np.vecdot(own, own) / np.maximum(spectral.sum(axis=1), 1))
    return np.asarray(np.divide(own, typical[:, None], out=np.ones(own.shape), where=spectral))
