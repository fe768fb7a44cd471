"""Partial dependence: the mean prediction as one input moves, and the others keep their observed values."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.encoding import Variable
from srm_gui.study.diagnostics.scored import some_rows


def grid_of(variable: Variable, points: int, *, log: bool = False) -> Floats:
    if variable.levels:
        return np.arange(float(len(variable.levels)))
    return spaced(variable.low, variable.high, points, log=log)


def spaced(low: float, high: float, points: int, *, log: bool) -> Floats:
    """In equal ratios, or in equal steps."""
    return np.geomspace(low, high, points) if log else np.linspace(low, high, points)


def partial_dependence(fit: Fit, index: int, moving: int, grid: Floats) -> Floats:
    """Grid × outputs."""
    inputs = len(fit.models.encoding.inputs)
    values = fit.inputs(some_rows(fit, 1 if inputs == 1 else int(np.clip(20_000 / inputs, 20, 120))))
    rows = len(values[0])
    moved = [np.repeat(grid, rows) if at == moving else np.tile(own, len(grid)) for at, own in enumerate(values)]
    return np.asarray(fit.models.outputs(moved, slice(index, index + 1)).reshape(len(grid), rows, -1).mean(axis=1))
