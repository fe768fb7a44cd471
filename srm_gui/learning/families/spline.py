"""A natural cubic spline in each input, added together. Each position adds a knot and keeps the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Formula
from srm_gui.learning.linear.basis import INTERCEPT, Basis, Expansion, layout
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored


@stored("spline-basis")
@dataclass(frozen=True, eq=False)
class Splines(Expansion):
    """Each term is a natural spline of one input, given by its heights at that input's knots."""

    knots: tuple[Floats, ...]  # for each input, scaled to [0, 1], in the order of their arrival
    heights: tuple[Floats, ...]  # for each input, its terms × its knots in rising order
    owners: Indices  # for each term, its input
    stages: Indices  # and the size at which it arrives

    @property
    def smooth_count(self) -> int:
        return len(self.owners)

    def fill_smooth(self, u: Floats, out: Floats) -> None:
        for column, (knots, heights) in enumerate(zip(self.knots, self.heights, strict=True)):
            if len(heights):
                out[self.owners == column] = interpolate(np.sort(knots), heights, u[column])

    def smooth_formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        terms, values = [INTERCEPT], [weights[:1]]
        for column, name in enumerate(names):
            own = weights[1:][self.owners[: len(weights) - 1] == column]
            knots = np.sort(self.knots[column][1 : len(own) + 1])  # the curve is zero at the lowest knot
            at = np.searchsorted(np.sort(self.knots[column]), knots)
            values.append(self.heights[column][: len(own), at].T @ own)
            terms += [f"curve of {name} at {self.low[column] + t * self.span[column]:.9g}" for t in knots]
        lows = ", ".join(f"{name} = {low:.9g}" for name, low in zip(names, self.low, strict=True))
        note = f"Each curve is the natural cubic spline through these heights, and through 0 at {lows}."
        return Formula("sum", terms, np.vstack(values), note if len(terms) > 1 else "")


def interpolate(knots: Floats, heights: Floats, u: Floats) -> Floats:
    """Curves × points: the natural cubic splines through `heights`, straight beyond the end knots."""
    gaps, count = knots[1:] - knots[:-1], len(knots)
    slopes = (heights[:, 1:] - heights[:, :-1]) / gaps
    # Powers × curves × pieces. Piece i starts at knot i − 1; the first and the last are the straight ends.
    pieces = np.zeros((4, len(heights), count + 1))
    bends = pieces[2, :, 1:]  # half the second derivatives, which make the first ones continuous
    if count > 2:
        bands = np.array([gaps[:-1], 2 * (gaps[:-1] + gaps[1:]), gaps[1:]])
        turns = 3 * (slopes[:, 1:] - slopes[:, :-1]).T
        bends[:, 1:-1] = scipy.linalg.solve_banded((1, 1), bands, turns, check_finite=False).T
    pieces[0, :, 1:] = heights
    pieces[1, :, 1:-1] = slopes - gaps * (2 * bends[:, :-1] + bends[:, 1:]) / 3
    pieces[1, :, -1] = slopes[:, -1] + gaps[-1] * bends[:, -2] / 3
    pieces[3, :, 1:-1] = (bends[:, 1:] - bends[:, :-1]) / (3 * gaps)
    pieces[:2, :, 0] = pieces[:2, :, 1]
    piece = knots.searchsorted(u)
    offset, curves = u - knots[np.maximum(piece - 1, 0)], pieces[3].take(piece, axis=1)
    for lower in pieces[2::-1]:
        curves *= offset
        curves += lower.take(piece, axis=1)
    return np.asarray(curves)


def _knots(values: Floats, count: int) -> Floats:
    """Up to `count` knots: the ends, then the median, the quartiles, the octiles… of the distinct values."""
    distinct = np.unique(values)
    depth = max(count, 2).bit_length() + 1
    shares = [0.0, 1.0] + [int(f"{i:0{depth}b}"[::-1], 2) / 2**depth for i in range(1, 2**depth)]
    places = dict.fromkeys(round(share * (len(distinct) - 1)) for share in shares)
    return np.asarray(distinct[list(places)[:count]])


def _heights(knots: Floats) -> Floats:
    """Term j is 1 at the knot that it brings, and 0 at the earlier ones, which keeps the terms far apart."""
    everywhere = np.sort(knots)
    heights = np.empty((len(knots) - 1, len(knots)))
    for newest in range(1, len(knots)):
        so_far = np.sort(knots[: newest + 1])
        heights[newest - 1] = interpolate(so_far, (so_far == knots[newest])[None] * 1.0, everywhere)[0]
    return heights


class Spline(SmoothFamily):
    name = "spline"
    label = "Spline"
    help = "A smooth curve in each input, added together; 1 is a line, and each step adds a knot."
    knob = "number of pieces"
    phrase = "{} spline pieces"
    singular = "1 straight piece"

    def smooth_terms(self, inputs: int, size: int) -> int:
        return inputs * size

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        return range(self.affordable(sample, train_rows, 16 if len(sample.numeric) == 1 else 8) + 1)

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return 300, "more knots would be slow to place"

    def anchors(self, sample: Sample) -> list[Indices]:
        return [np.empty(0, int)]  # every row moves the knots

    def learn(self, sample: Sample, size: int) -> Splines:
        indicators, numeric, low, span = layout(sample)
        knots = tuple((_knots(sample.x[:, c], size + 1) - low[i]) / span[i] for i, c in enumerate(numeric))
        stages, owners = np.nonzero(np.arange(size)[:, None] < [len(own) - 1 for own in knots])
        return Splines(indicators, numeric, low, span, knots, tuple(map(_heights, knots)), owners, stages + 1)

    def counts(self, basis: Basis, sample: Sample, sizes: Floats) -> Indices:
        assert isinstance(basis, Splines)  # an input with few distinct values runs out of knots
        return 1 + np.where(sizes > 0, len(basis.indicators) + np.searchsorted(basis.stages, sizes, "right"), 0)
