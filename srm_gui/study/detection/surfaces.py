"""Designed experiments: a few factors, each set at a few levels, in balance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Indices
from srm_gui.study.data.table import Column
from srm_gui.study.detection.measures import planned, standardised

MOST_RUNS = 300
MOST_FACTORS = 12
MOST_SETTINGS = 7  # of one factor


@dataclass(frozen=True, eq=False)
class Surface:
    points: Indices  # for each run, its point of the design
    replicated: bool  # each point was run again, and a quadratic can be fitted without any one of them


def find_surface(inputs: Sequence[Column]) -> Surface | None:
    """Factorial, composite, Box–Behnken and mixture designs, also with a run or two lost."""
    runs, factors = len(inputs[0].values), [column for column in inputs if column.kind == "number"]
    if not 6 <= runs <= MOST_RUNS or len(factors) < 2 or len(inputs) > MOST_FACTORS:
        return None
    codes = []
    for column in inputs:
        settings, code = np.unique(column.values, return_inverse=True)
        if column.missing or not 2 <= len(settings) <= MOST_SETTINGS:
            return None
        codes.append(code)
    coded = np.array([code for code, c in zip(codes, inputs, strict=True) if c.kind == "number"], float).T
    centred = 2 * coded / coded.max(axis=0) - 1
    scores = standardised(coded)
    correlations = (scores.T @ scores / runs)[np.triu_indices(len(factors), 1)]
    imbalance = max(np.abs(centred.mean(axis=0)).max(), np.abs(correlations).max())
    wholes = np.sum([column.values for column in factors], axis=0)
    mixture = len(factors) > 2 and np.ptp(wholes) < 0.02 * np.min(
        [np.ptp(c.values) for c in factors]
    )  # thirds may be rounded
    if imbalance > min(3 / runs, 0.25) and not mixture:
        return None
    _, first, points, sizes = np.unique(
        np.array(codes).T, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    outer = sizes[centred[first].any(axis=1)]
    if not (planned(outer) or np.mean(outer == 1) >= 0.8):
        return None
    squares = int(np.count_nonzero(coded.max(axis=0) > 1))
    terms = len(inputs) * (len(inputs) + 1) // 2 + (0 if mixture else 1 + squares)
    return Surface(points.ravel(), planned(outer) and len(sizes) >= terms + 3)
