"""How the variance of one measurement changes along a curve."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from srm_gui.arrays import Floats


@dataclass(frozen=True, eq=False)
class Noise:
    """Relative variances at the fitted rows. Between them it follows a power law; beyond them it stays level."""

    follows: Literal["input", "signal"]
    knots: Floats  # rising
    variances: Floats
    proportional: bool = False  # the rows showed a constant relative error, which the weights do not state

    @classmethod
    def through(cls, follows: Literal["input", "signal"], places: Floats, variances: Floats) -> "Noise":
        knots, level = np.unique(places, return_inverse=True)
        return cls(follows, knots, np.bincount(level, variances) / np.bincount(level))

    def __call__(self, x: Floats, fitted: Floats) -> Floats:
        tiny = 1e-9 * np.abs(self.knots).max() or 1.0
        places = np.arcsinh((x[:, 0] if self.follows == "input" else fitted) / tiny)
        return np.asarray(np.exp(np.interp(places, np.arcsinh(self.knots / tiny), np.log(self.variances))))


def noise_of(x: Floats, y: Floats, fitted: Floats, weights: Floats, rule: str | None) -> Noise:
    """The variances that the weights state, unless a constant relative error explains the residuals better.

    1/x² is the customary weighting of a calibration, but a detector's noise follows its signal. Where the curve has
    an intercept or bends the two differ, and intervals by 1/x² would be too narrow at one end.
    """
    if rule in ("1/y", "1/y2"):
        return Noise.through("signal", y, 1 / weights)
    if rule in ("1/x", "1/x2") and fitted.min() > 0:
        squares = (y - fitted) ** 2
        if _deviance(squares, fitted**2) < _deviance(squares, 1 / weights):
            ends = np.array([fitted.min(), 2 * fitted.max()])
            return Noise("signal", ends, ends**2, proportional=True)
    return Noise.through("input", x[:, 0], 1 / weights)


def _deviance(squares: Floats, variances: Floats) -> float:
    """−2 ln of the normal likelihood for each row, at the best scale of the variances."""
    return float(np.log(np.mean(squares / variances) + 1e-300) + np.log(variances).mean())
