"""Signs in the errors that the answer may be wrong. Each gives a sentence, or none."""

import numpy as np

from srm_gui.arrays import Indices
from srm_gui.learning.walk import Walk
from srm_gui.study.analysis.problem import Problem

LEAST_SWING = 1.0  # of the errors' autocorrelation, from its trough to the next peak


def outlier(problem: Problem, walked: Walk) -> list[str]:
    """Name the row, if there is one, without which a far better model would be found."""
    probe, sample = walked.probe, problem.sample
    tested = ~np.isnan(probe.held_out).any(axis=(1, 2))
    if sample.classes or tested.sum() < 20:
        return []
    rows = probe.rows[tested]
    residuals = probe.held_out[tested, :, 0] - sample.y[rows, None]
    errors = residuals.clip(-1e100, 1e100) ** 2
    if sample.weights is not None:
        errors *= sample.weights[rows, None]
    without = np.sort(errors, axis=0)[:-1].mean(axis=0)
    if without.min() >= 0.5 * errors.mean(axis=0).min() or errors.mean(axis=0).min() < 1e-12 * sample.y.var():
        return []
    row = np.flatnonzero(problem.used)[rows[errors[:, without.argmin()].argmax()]] + 1
    return [f"Row {row:,} of the data alone makes most of the error, and may sway the choice. Check its values."]


def cycle(walked: Walk, order: Indices | None) -> list[str]:
    """A season that even the best position leaves in a series. `order` is the rows from past to future."""
    sample, probe = walked.sample, walked.probe
    if order is None or sample.classes or len(probe.rows) < sample.rows:
        return []
    errors = (sample.y - probe.fitted[:, walked.fold_risks.mean(axis=0).argmin(), 0])[order]
    errors -= errors.mean()
    if errors @ errors <= 1e-12 * len(errors) * sample.y.var():
        return []
    correlations = np.correlate(errors, errors, "full")[len(errors) - 1 :][: len(errors) // 4 + 1] / (
        errors @ errors
    )
    swings = correlations - np.minimum.accumulate(correlations)
    period = int(swings.argmax())
    if swings[period] < LEAST_SWING or correlations[period] < 0.5:
        return []
    return [
        f"The errors repeat about every {period:,} rows, a cycle that the model leaves out. "
        "A column for the place in that cycle, such as the month, would make a better one."
    ]
