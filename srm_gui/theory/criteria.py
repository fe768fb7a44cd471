"""Classical rules for choosing a position."""

import numpy as np

from srm_gui.arrays import Floats


def first_minimum(values: Floats, slack: float = 0.0) -> int:
    """The index of the least value. Ties, and differences that are only rounding, go to the simpler."""
    least = values.min()
    return int(np.argmax(values <= least + 1e-10 * abs(least) + slack))


def standard_error(fold_risks: Floats, folds: int) -> Floats:
    """Of C_k. Repeats test the same rows again, so only the `folds` of one repeat count."""
    return np.asarray(fold_risks.std(axis=0, ddof=1) / np.sqrt(folds))


def gaussian_deviance(error: float | Floats, rows: int) -> Floats:
    """−2 ln L for normal noise whose deviation is estimated as `error`.

    With the mean absolute error it is that of Laplace's noise, but for a constant.
    """
    return np.asarray(rows * (np.log(2 * np.pi) + 2 * np.log(error) + 1))


def aicc(deviance: Floats, parameters: Floats, rows: int) -> Floats:
    """Akaike's criterion, corrected for small samples; infinite without rows to spare."""
    spare = rows - parameters - 1
    return np.asarray(
        deviance + np.divide(2.0 * parameters * rows, spare, out=np.full(len(spare), np.inf), where=spare > 0)
    )


def bic(deviance: Floats, parameters: Floats, rows: int) -> Floats:
    """Schwarz's criterion; infinite where the model can pass through every row."""
    return np.asarray(np.where(parameters < rows - 1, deviance + parameters * np.log(rows), np.inf))
