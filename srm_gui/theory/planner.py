"""The accuracy of the normal approximations (Appendix B)."""

import math

import numpy as np

from srm_gui.arrays import Floats

BEST_FOLDS = 1 + ((9 - math.sqrt(69)) / 18) ** (1 / 3) + ((9 + math.sqrt(69)) / 18) ** (1 / 3)
"""n*, the minimum of (79) over a continuous n."""


def approximation_error(rows: float | Floats, folds: float | Floats) -> Floats:
    """The order (79) of the uniform error: (1 + 1/√(n − 1) + √n)/√I."""
    return np.asarray((1 + 1 / np.sqrt(folds - 1) + np.sqrt(folds)) / np.sqrt(rows))


def rows_needed(error: float, folds: float) -> int:
    """The smallest sample for which (79) is below `error`."""
    return math.floor((float(approximation_error(1, folds)) / error) ** 2) + 1
