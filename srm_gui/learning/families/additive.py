"""A penalised curve in each input, added together, with each input's weight learned from the rows.

An input brings a line, and waves over a scale halfway between its values and their ranks, so that neither a long
tail nor a few codes upset it. Faster waves are penalised more. Beyond the training rows a curve stays level.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.learning.families.ridge import Ridge
from srm_gui.learning.family import Formula
from srm_gui.learning.linear import triangular
from srm_gui.learning.linear.basis import INTERCEPT, Basis, LinearPath
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.spreadsheet import cell, digits
from srm_gui.learning.linear.standardised import MomentFamily, Solution
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored
from srm_gui.work import check_cancelled

MOST_WAVES = 40  # for one input
WAVES_IN_ALL = 120
KNOT_ROWS = 5_000  # enough to place the knots
ROUNDS = 4  # of learning the weights; more would begin to fit the noise
POOLING = 0.3  # degrees of freedom by which each weight is drawn to the others


@stored("broken-line-basis")
@dataclass(frozen=True, eq=False)
class BrokenLines(Basis):
    """The columns with at most two values as they are, then for each other column its line and its waves."""

    plain: Indices
    low: Floats  # of the plain columns
    span: Floats
    curved: Indices
    knots: tuple[Floats, ...]  # for each curved column, rising
    heights: tuple[Floats, ...]  # and its knots × its terms; between two knots a term is straight

    @property
    def width(self) -> int:
        return 1 + len(self.plain) + sum(heights.shape[1] for heights in self.heights)

    @cached_property
    def _terms(self) -> list[slice]:
        """Of each curved column, not counting the constant."""
        ends = len(self.plain) + np.cumsum([0, *(heights.shape[1] for heights in self.heights)])
        return [slice(start, stop) for start, stop in pairwise(ends)]

    def empty(self, rows: int, columns: int) -> Floats:
        return np.empty((rows, columns))

    def fill(self, x: Floats, out: Floats) -> None:
        out[:, : len(self.plain)] = np.clip((x[:, self.plain] - self.low) / self.span, 0, 1)
        for column, knots, heights, terms in zip(self.curved, self.knots, self.heights, self._terms, strict=True):
            place = np.interp(x[:, column], knots, np.arange(len(knots)))
            piece = np.minimum(place.astype(np.intp), len(knots) - 2)
            rise = (heights[1:] - heights[:-1]).take(piece, axis=0)
            rise *= (place - piece)[:, None]
            np.add(rise, heights.take(piece, axis=0), out=out[:, terms])

    def _parts(self, weights: Floats) -> tuple[Floats, Floats, list[Floats]]:
        """The intercept, the plain columns' slopes, and each curve's heights over its first knot."""
        slopes = weights[1 : len(self.plain) + 1] / self.span[:, None]
        curves = [heights @ weights[1:][terms] for heights, terms in zip(self.heights, self._terms, strict=True)]
        intercept = weights[0] - self.low @ slopes + sum(curve[0] for curve in curves)
        return intercept, slopes, [curve - curve[0] for curve in curves]

    def formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        intercept, slopes, curves = self._parts(weights)
        terms = [INTERCEPT, *(names[column] for column in self.plain)]
        for column, knots in zip(self.curved, self.knots, strict=True):
            terms += [f"curve of {names[column]} at {knot:.9g}" for knot in knots[1:]]
        lows = ", ".join(f"{names[c]} = {knots[0]:.9g}" for c, knots in zip(self.curved, self.knots, strict=True))
        note = (
            f"Each curve joins these heights by straight lines, is 0 at {lows}, and stays level beyond its ends."
        )
        values = np.vstack([intercept, slopes, *(curve[1:] for curve in curves)])
        return Formula("sum", terms, values, note if curves else "")

    def spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        intercept, slopes, curves = self._parts(weights)
        terms, values = ["", *map(_within, self.plain, self.low, self.low + self.span, strict=True)], [slopes]
        for column, knots, curve in zip(self.curved, self.knots, curves, strict=True):
            terms += [_within(column, low, high) for low, high in pairwise(knots)]
            values.append(np.diff(curve, axis=0) / np.diff(knots)[:, None])
            intercept = intercept - knots[:-1] @ values[-1]
        return terms, np.vstack([intercept, *values])

    def priors(self, sample: Sample, deviations: Floats) -> tuple[Indices, Floats]:
        """For each term, the group whose weight it shares, and its first guess at the deviation of its effect."""
        source = sample.source
        levels = np.bincount(source[self.plain], minlength=source[-1] + 1)[source[self.plain]]
        groups, guesses = [3 * source[self.plain]], [np.where(levels > 2, 1.4, 2) * deviations[: len(levels)]]
        for column, terms in zip(self.curved, self._terms, strict=True):
            waves = np.arange(1, terms.stop - terms.start)
            groups += [3 * source[[column]] + 1, np.full(len(waves), 3 * source[column] + 2)]
            guesses += [np.ones(1), 0.65 * deviations[terms][1:] / waves**1.25]
        return np.unique(np.concatenate(groups), return_inverse=True)[1], np.concatenate(guesses)


def _within(column: int, low: float, high: float) -> str:
    return f"MEDIAN({cell(column)},{digits(low)},{digits(high)})"


def _curve(ordered: Floats, waves: int) -> tuple[Floats, Floats]:
    """Knots at even steps of the blended scale, and the terms' heights at them."""
    starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf))
    values, ranks = ordered[starts], starts + np.append(starts[1:], len(ordered))
    line = (values - values[0]) / (values[-1] - values[0])
    blend = (line + (ranks - ranks[0]) / (ranks[-1] - ranks[0])) / 2
    # A value just at a step must not depend on how its units were rounded.
    chosen = np.unique(np.searchsorted(blend, np.linspace(0, 1, 2 * waves + 1) - 1e-7))
    speeds = np.pi * np.arange(1, min(waves, len(chosen) - 1) + 1)
    return values[chosen], np.column_stack([line[chosen], np.cos(blend[chosen, None] * speeds)])


def _posterior(moments: Moments, spread: Floats) -> tuple[Floats, Floats]:
    """The slopes of the terms times `spread` under a unit penalty, and how far the rows determine each."""
    cross = moments.cross * spread[:, None]
    rows = moments.rows * spread if moments.wide else None  # then the rows' matrix is the smaller one
    precision = moments.gram * spread * spread[:, None] if rows is None else rows @ rows.T
    precision.flat[:: len(precision) + 1] += 1
    root = triangular.invert(np.linalg.cholesky(precision).T)
    if rows is None:
        return root @ (root.T @ cross), 1 - np.einsum("ij,ij->i", root, root)
    seen = root.T @ rows
    return cross - seen.T @ (seen @ cross), np.einsum("ij,ij->j", seen, seen)


def _relevance(moments: Moments, groups: Indices, guesses: Floats, rows: int) -> Floats:
    """Each term's prior deviation over that of the mean noise, by MacKay's (1992) updates of the evidence."""
    if not moments.variance or not guesses.any():
        return guesses
    free = max(moments.cross.shape[1] - 1, 1)  # the 0/1 columns of classes add up to 1
    weights = np.full(groups.max() + 1, rows / (guesses @ guesses))  # at first, as much signal as noise
    spread = guesses * np.sqrt(weights[groups])
    for _ in range(ROUNDS):
        check_cancelled()
        slopes, determined = _posterior(moments, spread)
        explained = np.vdot(slopes, moments.cross * spread[:, None] + slopes)
        residual = max(moments.variance - explained, 1e-9 * moments.variance)
        noise = residual / free / max(rows - 1 - determined.sum(), 1)
        seen = weights * np.bincount(groups, (slopes**2).sum(axis=1)) / free / noise
        typical = np.exp(np.log(weights[groups]).mean())
        weights = (seen + POOLING * typical) / (np.bincount(groups, determined) + POOLING)
        weights = np.minimum(weights, 1e10)
        spread = guesses * np.sqrt(weights[groups])
    return np.asarray(spread)


class Additive(MomentFamily):
    name = "additive"
    label = "Additive curves"
    help = "A penalised curve in each input, added together. Inputs that matter little are flattened."
    knob = "penalty λ"
    phrase = "penalty λ = {}"
    in_sentence = "additive curves with {}"
    capacity = "the effective degrees of freedom, which ignores that the inputs' weights were learned"
    heuristic_capacity = descending = logarithmic = every_level = True
    whole_sizes = through_origin = readable = False

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        return [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000]

    def objection(self, sample: Sample) -> str | None:
        if not len(sample.numeric):
            return "it needs a numeric input"
        crowded = len(sample.numeric) > min(sample.rows / 2, 150) or sample.x.shape[1] > 600
        return "there are too many inputs for its curves" if crowded else None

    def anchors(self, sample: Sample) -> list[Indices]:
        return [np.empty(0, int)]  # every row moves the knots

    def learn(self, sample: Sample) -> BrokenLines:
        low, high = sample.x.min(axis=0), sample.x.max(axis=0)
        seen = sample.x[:: -(-sample.rows // KNOT_ROWS), sample.numeric]
        bends = ((seen != low[sample.numeric]) & (seen != high[sample.numeric])).any(axis=0)
        curved = sample.numeric[bends]
        plain = np.delete(np.arange(len(low)), curved)
        waves = min(
            MOST_WAVES,
            max(min(WAVES_IN_ALL // max(sample.classes, 1), sample.rows // 2) // max(len(curved), 1), 3),
        )
        limits.TERMS.check(len(low) + waves * len(curved), "The additive model")
        ordered = np.sort(np.vstack([seen[:, bends], low[curved], high[curved]]), axis=0).T
        curves = [_curve(own, waves) for own in ordered]
        span = np.where(high > low, high - low, np.inf)[plain]
        return BrokenLines(
            plain, low[plain], span, curved, tuple(c[0] for c in curves), tuple(c[1] for c in curves)
        )

    def path(self, basis: Basis, moments: Moments, sample: Sample, sizes: Floats) -> LinearPath:
        """A ridge on the terms, scaled so that λ = 1 is the penalty of the greatest evidence."""
        assert isinstance(basis, BrokenLines)
        groups, guesses = basis.priors(sample, np.where(np.isinf(moments.scale), 0, moments.scale))
        spread = _relevance(moments, groups, guesses, sample.rows)
        if sample.classes:  # from the scale of probabilities to that of log-odds
            spread *= np.sqrt(2 * sample.classes / max(moments.variance, 1e-9))
        return super().path(basis, moments.stretched(spread), sample, sizes)

    def regress(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        return Ridge().regress(moments, sample, sizes)

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        return Ridge().classify(moments, sample, sizes)
