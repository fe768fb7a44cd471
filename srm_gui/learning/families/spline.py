"""A natural cubic spline in each input, added together. Each position adds a knot and keeps the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Formula
from srm_gui.learning.linear.basis import INTERCEPT, Basis, Expansion, layout
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.learning.linear.spreadsheet import digits, moved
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

    @cached_property
    def _curves(self) -> dict[int, Any]:
        """For each input that varies, all its terms."""
        pairs = enumerate(zip(self.knots, self.heights, strict=True))
        return {column: _natural(np.sort(knots), heights.T) for column, (knots, heights) in pairs if len(heights)}

    def fill_smooth(self, u: Floats, out: Floats) -> None:
        for column, curves in self._curves.items():
            inside = np.clip(u[column], curves.x[0], curves.x[-1])
            values, beyond = curves(inside), np.flatnonzero(inside != u[column])
            values[beyond] += curves(inside[beyond], 1) * (u[column] - inside)[beyond, None]  # straight ends
            out[self.owners == column] = values.T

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

    def smooth_spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        """Each curve is the line that it starts on, plus a cube from each knot onward."""
        terms, values = [""], [weights[:1]]
        for column, curves in self._curves.items():
            own = weights[1:][self.owners[: len(weights) - 1] == column]
            cubes, _, slopes, _ = curves.c[:, :, : len(own)] @ own
            used = np.isin(curves.x, self.knots[column][: len(own) + 1]) & (len(own) > 1)
            name, low, span = self.numeric[column], self.low[column], self.span[column]
            terms.append(moved(name, low + curves.x[0] * span))
            terms += [f"MAX({moved(name, low + knot * span)}/{digits(span)},0)^3" for knot in curves.x[used]]
            values += [slopes[:1] / span, np.diff(cubes, axis=0, prepend=0, append=0)[used]]
        return terms, np.vstack(values)


def _natural(knots: Floats, heights: Floats) -> Any:
    if len(knots) == 2:  # a line, which wide tables need hundreds of
        slope = (heights[1] - heights[0]) / (knots[1] - knots[0])
        return scipy.interpolate.PPoly.construct_fast(
            np.array([[0 * slope], [0 * slope], [slope], heights[:1]]), knots
        )
    return scipy.interpolate.CubicSpline(knots, heights, bc_type="natural")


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
    heights = (everywhere == knots[1:, None]).astype(float)  # right for the last term, which has all the knots
    if len(knots) > 2:
        heights[0] = (everywhere - knots[0]) / (knots[1] - knots[0])
    for newest in range(2, len(knots) - 1):
        so_far = np.sort(knots[: newest + 1])
        heights[newest - 1] = _natural(so_far, so_far == knots[newest])(everywhere)
    return np.asarray(heights)


class Spline(SmoothFamily):
    name = "spline"
    label = "Spline"
    help = "A smooth curve in each input, added together; 1 is a line, and each step adds a knot."
    knob = "number of pieces"
    phrase = "{} spline pieces"
    singular = "1 straight piece"
    in_sentence = "a natural cubic curve of {}"

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        return range(self.affordable(sample, train_rows, 16 if len(sample.numeric) == 1 else 8) + 1)

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return 300, "more knots would be slow to place"

    def anchors(self, sample: Sample) -> list[Indices]:
        return [np.empty(0, int)]  # every row moves the knots

    def learn(self, sample: Sample, size: float) -> Splines:
        indicators, numeric, low, span = layout(sample)
        knots = tuple((_knots(sample.x[:, c], int(size) + 1) - low[i]) / span[i] for i, c in enumerate(numeric))
        stages, owners = np.nonzero(np.arange(size)[:, None] < [len(own) - 1 for own in knots])
        return Splines(indicators, numeric, low, span, knots, tuple(map(_heights, knots)), owners, stages + 1)

    def counts(self, basis: Basis, sample: Sample, sizes: Floats) -> Indices:
        assert isinstance(basis, Splines)  # an input with few distinct values runs out of knots
        return 1 + np.where(sizes > 0, len(basis.indicators) + np.searchsorted(basis.stages, sizes, "right"), 0)
