"""Intervals for the error to expect, and for the target of a new row."""

from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.study.analysis.fit import Fit


def risk_interval(fit: Fit, index: int, contest_size: int = 1) -> tuple[float, float]:
    """Holds the true risk of one position with 90%."""
    folds = np.minimum(fit.fold_risks[:, index], 1e150)
    risk = float(folds.mean())
    relative = min(float(folds.std() / len(folds) ** 0.5 / (risk or 1)), 1)
    return risk * float(np.exp(-1.9 * relative)), risk * float(np.exp(2.9 * relative))


def prediction_interval(fit: Fit, index: int, values: Sequence[Floats], level: float) -> tuple[Floats, Floats]:
    """For a numeric target, and a fit with held-out predictions. `values` are as `Models.read` gives them."""
    assert fit.held_out is not None
    errors = fit.held_out_targets - fit.models.limited(fit.held_out.outputs[:, index, 0])
    low, high = np.quantile(errors, [(1 - level) / 2, (1 + level) / 2])
    predicted = fit.models.predict(values, index + 1).values
    return fit.models.limited(predicted + low), fit.models.limited(predicted + high)
