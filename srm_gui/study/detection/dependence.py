"""Whether neighbouring rows share more than their inputs explain."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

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
    return np.asarray(order[(starts[:, None] + np.arange(MOST_ROWS // 20)).ravel()])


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


def shuffling_flatters(y: Floats, inputs: Sequence[Column], rows: Indices) -> bool:
    """Whether the most similar rows predict a row clearly worse once those around it are withheld."""
    columns = [inputs[at] for at in spaced(len(inputs), 40).tolist()]
    points, goal, probes = standardised(matrix(columns, rows)), standardised(y), spaced(len(rows), 200)
    distances = (points**2).sum(axis=1) - 2 * points[probes] @ points.T
    apart = np.abs(probes[:, None] - np.arange(len(rows)))

    def error(reach: int) -> float:
        nearest = np.argpartition(np.where(apart > reach, distances, np.inf), 2, axis=1)[:, :3]
        return float(np.mean((goal[nearest].mean(axis=1) - goal[probes]) ** 2))

    return error(len(rows) // 20) > 1.15 * error(0)


def wanders(values: Floats) -> bool:
    """Whether values in order drift as a random walk does, rather than scatter about a curve or trace one."""
    values = standardised(values[spaced(len(values))])
    rows, steps = len(values), np.diff(values)
    if rows < 30 or _in_peaks(values):
        return False
    # Independent noise takes half of each step back, and a clean curve keeps going. Jumps and peaks say nothing.
    sizes = np.abs(steps - np.median(steps))
    calm = sizes <= 6 * np.quantile(sizes, 0.6)
    pairs = calm[1:] & calm[:-1]
    if pairs.sum() < rows / 2:
        return False
    persistence = correlation(steps[1:][pairs], steps[:-1][pairs])
    if not -0.5 + max(2 / np.sqrt(pairs.sum()), 0.08) < persistence < 0.6:
        return False
    # Between the two lie walks, and also curves whose slope is as large as their noise. BIC tells them apart.
    smooth = np.polynomial.chebyshev.chebvander(np.linspace(-1, 1, rows), min(rows // 3, 60))
    left = np.maximum(rows - np.cumsum((values @ np.linalg.qr(smooth)[0]) ** 2), 1e-12) / rows
    terms = np.arange(1, len(left) + 1)
    as_curve = np.min(rows * np.log(left * rows / (rows - terms)) + terms * np.log(rows))
    as_walk = rows * np.log(max(1 - correlation(values[1:], values[:-1]) ** 2, 1e-12)) + 2 * np.log(rows)
    return bool(left[8] > 0.002 and as_walk < as_curve + 2 * np.log(rows))


def _in_peaks(values: Floats) -> bool:
    """Whether nearly all the movement is in a few peaks or rises, whose steps each go on from the last."""
    steps = np.diff(values[:: max(len(values) // 40, 1)])
    total, third = steps @ steps + 1e-300, len(steps) // 3
    persistence = steps[1:] @ steps[:-1] / total
    busiest_span = np.convolve(steps**2, np.ones(third), "valid").max() / total
    largest_steps = np.sort(steps**2)[-third:].sum() / total
    return bool((busiest_span > 0.8 and persistence > 0.2) or (largest_steps > 0.85 and persistence > 0.4))
