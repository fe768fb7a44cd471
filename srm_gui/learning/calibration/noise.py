"""How large a new row's error will be, from held-out errors: normalised conformal prediction."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import stdtrit

from srm_gui.arrays import Floats, Indices, Mask

KNOTS, MOST_COLUMNS = 21, 40
PENALTIES = (3.0, 30.0, 300.0)
CLEARLY = 2  # standard errors
SOFTENING = 0.3  # of the local scale, added to an error so that a tiny one has no huge logarithm


@dataclass(frozen=True, eq=False)
class Descriptors:
    """What the noise may depend on: where a row's prediction and inputs rank, and how far out it lies."""

    knots: Floats  # quantiles × columns, with the prediction first
    centre: Floats
    scale: Floats

    @classmethod
    def of(cls, predicted: Floats, x: Floats) -> Descriptors:
        columns = _columns(predicted, x)
        columns = np.where(np.isnan(columns).all(axis=0), 0, columns)
        deviation = np.nanstd(columns, axis=0)
        knots = np.nanquantile(columns, np.linspace(0, 1, KNOTS), axis=0)
        return cls(knots, np.nanmean(columns, axis=0), np.where(deviation > 0, deviation, np.inf))

    def __call__(self, predicted: Floats, x: Floats) -> Floats:
        """Rows × descriptors. The first three are of the prediction and the distance alone."""
        columns, ranks = _columns(predicted, x), []
        for column, knots in zip(columns.T, self.knots.T, strict=True):
            values, which = np.unique(knots, return_inverse=True)
            places = np.bincount(which, np.linspace(-1.7, 1.7, KNOTS)) / np.bincount(which)
            ranks.append(np.nan_to_num(np.interp(column, values, places)))
        apart = np.nan_to_num((columns - self.centre) / self.scale).clip(-10, 10)
        bends = [rank**2 / 2 for rank in ranks[1:]] if len(ranks) <= 4 else []
        return np.column_stack(
            [ranks[0], ranks[0] ** 2 / 2, np.log1p((apart**2).mean(axis=1)), *ranks[1:], *bends]
        )


def _columns(predicted: Floats, x: Floats) -> Floats:
    return np.column_stack([predicted, x]) if x.shape[1] <= MOST_COLUMNS else predicted[:, None]


def scales(errors: Floats, known: Floats, folds: Indices, new: Floats) -> tuple[Floats, Floats]:
    """The noise's relative size at the `known` rows, each from the other folds, and at the `new` ones.

    Its logarithm is a ridge regression on the descriptors, if that clearly predicts the folds better than none.
    """
    sizes, centre = np.abs(errors), known.mean(axis=0)
    known, new = known - centre, new - centre
    at_known, at_new = np.ones(len(known)), np.ones(len(new))
    inside = np.equal.outer(np.unique(folds), folds)
    if len(inside) < 4 or not sizes.any():
        return at_known, at_new
    for _ in range(3):  # the later passes soften each error by its own scale
        typical = np.exp(np.log(sizes / at_known + 1e-3 * sizes.mean()).mean())
        heights = np.log(sizes + SOFTENING * typical * at_known)
        heights -= heights.mean()
        fits = [fit for count in (3, known.shape[1]) for fit in _ridge_fits(known[:, :count], heights, inside)]
        guess, slopes = min(fits, key=lambda fit: float(((heights - fit[0]) ** 2).sum()))
        gains = inside @ (heights**2 - (heights - guess) ** 2)
        if gains.mean() <= CLEARLY * gains.std(ddof=1) / len(gains) ** 0.5:
            break
        at_known, at_new = np.exp(guess), np.exp(new[:, : len(slopes)] @ slopes)
    return at_known, at_new


def _ridge_fits(design: Floats, heights: Floats, inside: Mask) -> Iterator[tuple[Floats, Floats]]:
    """For each penalty: every row's height as the other folds predict it, and the slopes from all rows."""
    grams = np.array([design[own].T @ design[own] for own in inside])
    sums = inside @ (design * heights[:, None])
    for penalty in PENALTIES:
        gram, total = grams.sum(axis=0) + penalty * np.eye(design.shape[1]), sums.sum(axis=0)
        slopes = np.linalg.solve(gram - grams, (total - sums)[:, :, None])[:, :, 0]
        yield (design * (inside.T @ slopes)).sum(axis=1), np.linalg.solve(gram, total)


def error_range(errors: Floats, level: float, clusters: Indices | None, *, symmetric: bool) -> tuple[float, float]:
    """What holds the next error with probability `level`, if it comes from a new cluster like the others.

    Order statistics reach only so far, and errors that move together count as few: Student's t makes up both.
    """
    count, tail = len(errors), (1 - level) / 2
    reached = min(max(tail, (0.5 if symmetric else 1) / (count + 1)), 0.499)
    stretch = stdtrit(_freedom(errors, clusters), 1 - tail) / stdtrit(count, 1 - reached)
    if symmetric:
        reach = float(stretch * np.quantile(np.abs(errors), 1 - 2 * reached, method="weibull"))
        return -reach, reach
    low, middle, high = np.quantile(errors, [reached, 0.5, 1 - reached], method="weibull")
    return float(middle + stretch * (low - middle)), float(middle + stretch * (high - middle))


def share_between(errors: Floats, clusters: Indices) -> float:
    """The share of the errors' sum of squares that lies in their clusters' means."""
    _, cluster, counts = np.unique(clusters, return_inverse=True, return_counts=True)
    return float((np.bincount(cluster, errors) ** 2 / counts).sum() / (errors @ errors + 1e-300))


def _freedom(errors: Floats, clusters: Indices | None) -> float:
    """Satterthwaite's degrees of freedom of the errors' mean square, part of which lies between the clusters."""
    if clusters is None:
        return len(errors)
    between, count = share_between(errors, clusters), len(np.unique(clusters))
    return float(min(1 / (between**2 / max(count - 1, 1) + (1 - between) ** 2 / len(errors)), len(errors)))
