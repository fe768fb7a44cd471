"""The inputs as a kernel sees them, and the kernel."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import Sample, standardisation
from srm_gui.stored import stored

WAVES = np.arange(1, 6)  # of the curve in each input's rank
KNOTS = 33
MOST_CURVES = 40  # inputs


@stored("kernel-space")
@dataclass(frozen=True, eq=False)
class Space:
    """Numbers are standardised after their long tails are drawn in, so that no outlier sets a scale."""

    numeric: Indices
    origin: Floats  # of each numeric column
    width: Floats  # within this distance of the origin, it stays nearly as it is
    centre: Floats  # of every column, once drawn in
    scale: Floats
    knots: Floats  # numeric columns × quantiles of their coordinates; no rows where the inputs get no curves
    ranks: Floats  # the share of the rows below each knot

    @classmethod
    def of(cls, sample: Sample) -> Space:
        numeric = sample.numeric
        origin, width = _bends(sample.x[:, numeric])
        softened = _soften(sample.x, numeric, origin, width)
        centre, scale = standardisation(softened)
        scale[sample.indicator & np.isfinite(scale)] = 1  # a rare level is no further away than a common one
        curved = numeric if sample.x.shape[1] > 1 and len(numeric) <= MOST_CURVES else numeric[:0]
        ordered = np.sort(((softened - centre) / scale).T[curved])
        knots = ordered[:, np.linspace(0, sample.rows - 1, KNOTS).astype(int)]
        sums = [
            own.searchsorted(at) + own.searchsorted(at, "right") for own, at in zip(ordered, knots, strict=True)
        ]
        return cls(numeric, origin, width, centre, scale, knots, np.reshape(sums, knots.shape) / (2 * sample.rows))

    def coordinates(self, x: Floats) -> Floats:
        return np.asarray((_soften(x, self.numeric, self.origin, self.width) - self.centre) / self.scale)

    def additive_terms(self, coordinates: Floats) -> Floats:
        """Each coordinate, and cosines of its rank: the effects of single inputs, which few rows can show."""
        ranks = np.empty((len(coordinates), len(self.knots), 1))
        for at, (knots, shares) in enumerate(zip(self.knots, self.ranks, strict=True)):
            ranks[:, at, 0] = np.interp(coordinates[:, self.numeric[at]], knots, shares)
        curves = np.cos(np.pi * WAVES * ranks) * (2**0.5 / WAVES)
        return np.hstack([coordinates, curves.reshape(len(coordinates), -1)])


def _bends(x: Floats) -> tuple[Floats, Floats]:
    """Origins and widths. A column that spans decades is drawn in from its least value, as by a logarithm."""
    ordered = np.sort(x, axis=0)
    least, low, lower, median, upper = (ordered[int(share * len(x))] for share in (0, 0.1, 0.25, 0.5, 0.75))
    # The ratio is 3 for evenly spread values. Among several inputs, the curves in the ranks serve milder cases.
    decades = (lower > least) & (upper - least > (12.3 if x.shape[1] == 1 else 49.3) * (lower - least))
    step = np.where(low > least, low - least, (lower - least) / 2)
    width = np.where(decades, step, 2 * np.abs(x - median).mean(axis=0))
    return np.where(decades, least, median), np.where(width > 0, width, np.inf)


def _soften(x: Floats, numeric: Indices, origin: Floats, width: Floats) -> Floats:
    softened = x.copy()
    softened[:, numeric] = np.arcsinh((x[:, numeric] - origin) / width)
    return softened


def jitter(points: Floats) -> Floats:
    """What the kernel's diagonal needs to stay positive definite in spite of rounding."""
    return np.asarray(1e-9 + 1e-13 * np.einsum("ij,ij->i", points, points))


def matern(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """Matérn's kernel of order 3/2, (1 + r)·exp(−r), between two sets of points; and exp(−r)."""
    left = np.column_stack([-2 * one, np.einsum("ij,ij->i", one, one), np.ones(len(one))])
    right = np.column_stack([other, np.ones(len(other)), np.einsum("ij,ij->i", other, other)])
    kernel = np.dot(left, right.T)
    np.sqrt(np.abs(kernel, out=kernel), out=kernel)
    decay = np.negative(kernel)
    np.exp(decay, out=decay)
    kernel += 1
    kernel *= decay
    return kernel, decay
