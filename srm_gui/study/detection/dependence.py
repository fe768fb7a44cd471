"""Whether neighbouring rows share more than their inputs explain."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from srm_gui.arrays import Floats, Indices
from srm_gui.study.data.table import Column
from srm_gui.study.detection.measures import MOST_ROWS, correlation, matrix, ranks, spaced, standardised

LEAST_CORRELATION = 0.2  # below it, shuffling flatters a model by a few per cent at most
MOST_TERMS = 60


def stretches(order: Indices) -> Indices:
    """The rows in this order, or unbroken stretches from all along it."""
    if len(order) <= MOST_ROWS:
        return order
    starts = np.linspace(0, len(order) - MOST_ROWS // 20, 20).astype(np.intp)
    return order[(starts[:, None] + np.arange(MOST_ROWS // 20)).ravel()]


def lag_correlation(values: Floats) -> float:
    """Of each value with the next, by ranks, so that no outlier makes or hides it."""
    ranked = ranks(values)
    return correlation(ranked[1:], ranked[:-1])


def beyond_chance(lagged: float, rows: int, errors: float = 3.0) -> bool:
    return lagged > max(LEAST_CORRELATION, errors / np.sqrt(rows))


def unexplained(y: Floats, inputs: Sequence[Column], rows: Indices) -> tuple[Floats, float]:
    """The residuals of a quick flexible fit at these rows, and their correlation with their neighbours."""
    goal = standardised(y)
    if not inputs:
        return goal, lag_correlation(goal)
    terms = standardised(_terms(goal, inputs, rows))
    variances, directions = np.linalg.eigh(terms.T @ terms)
    basis = terms @ (directions[:, variances > 1e-8] / np.sqrt(variances[variances > 1e-8]))
    residuals = goal - basis @ (goal @ basis)
    if residuals.std() < 1e-4:  # an exact law leaves only rounding
        return residuals, 0.0
    # Terms that vary slowly take some of the noise's slow part with them.
    bias = (1 + np.vdot(basis[1:], basis[:-1])) / (len(y) - basis.shape[1])
    lagged = lag_correlation(residuals)
    if len(np.unique(y)) == 2:  # the ranks of such residuals follow the inputs, whatever the noise does
        lagged = correlation(residuals[1:], residuals[:-1])
    return residuals, float(lagged + bias)


def _terms(goal: Floats, inputs: Sequence[Column], rows: Indices) -> Floats:
    """The inputs nearest to the goal; then their products, and bends in them, as far as the rows allow."""
    budget = min(len(rows) // 5, MOST_TERMS)
    numbers = [column for column in inputs if not column.labelled]
    parts = [matrix([numbers[at] for at in spaced(len(numbers), 200).tolist()], rows)] if numbers else []
    for column in [column for column in inputs if column.labelled][:MOST_TERMS]:
        levels, counts = np.unique(column.values[rows], return_counts=True)
        parts.append(column.values[rows, None] == levels[np.argsort(-counts)[:budget]])
    linear = standardised(np.hstack(parts).astype(float))
    linear = linear[:, np.argsort(-np.abs(goal @ linear), kind="stable")[:budget]]
    spare = budget - linear.shape[1]
    pairs = list(combinations(range(min(linear.shape[1], 6)), 2))[: spare // 3]
    curved = linear[:, (np.diff(np.sort(linear, axis=0), axis=0) > 0).sum(axis=0) > 1][:, : spare - len(pairs)]
    bends = min((spare - len(pairs)) // max(curved.shape[1], 1), 15)
    knots = np.sort(curved, axis=0)[np.arange(1, bends + 1) * len(rows) // (bends + 1)]
    products = [linear[:, a] * linear[:, b] for a, b in pairs]
    return np.column_stack([linear, *products, *(np.maximum(curved, knot) for knot in knots)])


def wanders(values: Floats) -> bool:
    """Whether values in order drift as a random walk does, rather than scatter about a curve or trace one."""
    values = standardised(values[spaced(len(values))])
    rows = len(values)
    if rows < 30:
        return False
    smooth = np.polynomial.legendre.legvander(np.linspace(-1, 1, rows), min(rows // 8, 8))
    rest = values - smooth @ np.linalg.solve(smooth.T @ smooth, values @ smooth)
    steps = np.diff(rest)
    if rest.var() < 0.002 or correlation(steps[1:], steps[:-1]) > 0.6:
        return False
    # A running median follows a curve's peaks and steps, and leaves its noise.
    half = 7
    around = np.median(sliding_window_view(np.pad(rest, half, mode="reflect"), 2 * half + 1), axis=1)
    return beyond_chance(lag_correlation(rest - around), rows, errors=2.5)
