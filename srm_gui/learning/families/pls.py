"""Partial least squares, by the kernel algorithm of Dayal and MacGregor (1997)."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import evenly
from srm_gui.learning.linear.basis import Columns
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.ordered import OrderedFamily
from srm_gui.learning.sample import Sample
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

    def directions(self, moments: Moments, sample: Sample, count: int) -> Floats:
        """Classes are taken as their 0/1 columns."""
        spread = _spread(moments.scale, sample.wavelengths)[:, None]
        cross = moments.cross.copy()
        directions, loadings = np.zeros((2, count, len(cross)))
        floor = EXHAUSTED * np.abs(spread * cross).max()
        for step in range(count):
            check_cancelled()
            covariances = spread * cross
            if np.abs(covariances).max() <= floor:
                return directions[:step].T
            mixture = np.linalg.eigh(covariances.T @ covariances)[1][:, -1] if sample.classes else np.ones(1)
            direction = spread[:, 0] * (covariances @ mixture)
            direction -= loadings[:step] @ direction @ directions[:step]
            loading = moments.gram_times(direction)
            variance = direction @ loading
            if variance <= EXHAUSTED * (direction @ direction):
                return directions[:step].T
            directions[step], loadings[step] = direction / np.sqrt(variance), loading / np.sqrt(variance)
            cross -= loadings[step, :, None] * (directions[step] @ cross)
        return directions.T


def _spread(deviations: Floats, wavelengths: Floats | None) -> Floats:
    """The deviation that each term is given: 1, but a spectrum keeps its shape."""
    if wavelengths is None:
        return np.ones(len(deviations))
    spectral = ~np.isnan(wavelengths) & np.isfinite(deviations)
    typical = np.sqrt(np.mean(deviations[spectral] ** 2)) if spectral.any() else 1
    return np.where(spectral, deviations / typical, 1)
