"""The highest and the lowest response within the region that a designed experiment covers.

The region is the convex hull of the runs. The corners of a box around a central composite design lie outside it,
and a mixture's runs fill no box at all.
"""

from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import Bounds, minimize

from srm_gui.arrays import Floats, Indices
from srm_gui.study.laboratory.regression import Regression

MOST_RUNS = 1_000
MOST_SETTINGS = 16  # combinations of the categories that are searched


class Optimum(NamedTuple):
    x: Floats  # one row of the model's columns
    value: float
    interval: tuple[float, float] | None  # 95%, for the mean response there
    stationary: bool  # a true peak or trough; else it lies on the region's edge, and the response goes on


def optima(regression: Regression) -> tuple[Optimum, Optimum] | None:
    """The maximum and the minimum. None for a flat model, or for more runs than a design has."""
    runs = np.unique(regression.x, axis=0)
    if len(runs) > MOST_RUNS or np.isnan(runs).any() or np.ptp(regression.fitted) <= 1e-9 * np.ptp(regression.y):
        return None
    return _search(regression, runs, 1), _search(regression, runs, -1)


def _search(regression: Regression, runs: Floats, sign: int) -> Optimum:
    """Every point of the hull is a mixture of the runs, so the search is over the parts of that mixture."""
    indicator = regression.fit.models.encoding.indicator
    sizes: Floats = 1e-5 * np.ptp(runs, axis=0)
    steps: Floats = np.diag(sizes)[~indicator]
    unit = sign * float(np.ptp(regression.fitted))
    # The runs in units of those steps: differences of the model then give its gradient by the shares.
    reduced: Floats = ((runs - runs.mean(axis=0)) / np.where(sizes > 0, sizes, 1))[:, ~indicator]

    def point(parts: Floats, setting: Floats) -> Floats:
        x = parts @ runs / parts.sum(axis=-1, keepdims=True)
        x[..., indicator] = setting
        return np.asarray(x)

    def loss(parts: Floats, setting: Floats) -> tuple[float, Floats]:
        x = point(parts, setting)
        values: Floats = (regression.fitted[0] - regression.values(np.vstack([x, x + steps, x - steps]))) / unit
        above, below = values[1:].reshape(2, -1)
        by_shares: Floats = reduced @ (above - below) / 2
        return values[0], (by_shares - np.average(by_shares, weights=parts)) / parts.sum()

    mixtures = np.random.default_rng(0).dirichlet(np.full(len(runs), 1 / len(runs)), 500)
    starts: Floats = np.vstack([np.eye(len(runs)), mixtures])
    settings: Floats = np.unique(runs[:, indicator], axis=0) if indicator.any() else np.empty((1, 0))
    found: list[tuple[float, Floats, Floats]] = []
    for setting in settings[:MOST_SETTINGS]:
        best_first: Indices = np.argsort(regression.values(point(starts, setting)) / -unit)
        for start in starts[best_first[:3]]:
            parts = minimize(
                loss,
                start,
                args=(setting,),
                jac=True,
                method="L-BFGS-B",
                bounds=Bounds(1e-15, np.inf),
                options={"ftol": 1e-15, "gtol": 1e-9},
            ).x
            found.append((*loss(parts / parts.sum(), setting), point(parts, setting)))
    _, gradient, x = min(found, key=lambda own: own[0])
    bands = regression.bands(x[None])
    interval = bands.confidence and (float(bands.confidence[0][0]), float(bands.confidence[1][0]))
    return Optimum(x, float(bands.fitted[0]), interval, stationary=bool(np.ptp(gradient) < 1e-3))
