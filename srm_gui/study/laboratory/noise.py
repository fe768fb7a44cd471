"""How the variance of one measurement changes along a curve."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from srm_gui.arrays import Floats

STRONG_EVIDENCE = 6  # in −2 ln of the likelihood: odds of 20 to 1


@dataclass(frozen=True, eq=False)
class Noise:
    """Relative variances at some knots. Between them it follows a power law; beyond them it stays level."""

    follows: Literal["input", "signal"]
    knots: Floats  # rising
    variances: Floats
    power: int = 0  # of the signal, where that stands in for the variances that the weights state

    @classmethod
    def through(cls, follows: Literal["input", "signal"], places: Floats, variances: Floats) -> Noise:
        knots, level = np.unique(places, return_inverse=True)
        return cls(follows, knots, np.bincount(level, variances) / np.bincount(level))

    def __call__(self, x: Floats, fitted: Floats) -> Floats:
        tiny = 1e-9 * np.abs(self.knots).max() or 1.0
        places = np.arcsinh((x[:, 0] if self.follows == "input" else fitted) / tiny)
        return np.asarray(np.exp(np.interp(places, np.arcsinh(self.knots / tiny), np.log(self.variances))))


def noise_of(x: Floats, y: Floats, fitted: Floats, weights: Floats, rule: str | None) -> Noise:
    """The variances that the weights state; but for 1/x and 1/x², a power of the signal if the residuals allow.

    Those are the customary weights of a calibration, yet a detector's noise follows its signal. Where the curve
    has an intercept or bends the two differ, and intervals by the amount would be too narrow at one end.
    """
    if rule in ("1/y", "1/y2"):
        return Noise.through("signal", y, 1 / weights)
    stated = Noise.through("input", x[:, 0], 1 / weights)
    # A blank whose signal is all but zero still has noise, which no power of that signal would give it.
    least = fitted[x[:, 0] != 0].min()
    if rule not in ("1/x", "1/x2") or least <= 0:
        return stated
    ends, squares = np.array([least, 2 * fitted.max()]), (y - fitted) ** 2
    powers = [Noise("signal", ends, (ends / least) ** power, power) for power in (1, 2)]

    def cost(noise: Noise) -> float:
        variances = noise(x, fitted)
        deviance = len(y) * np.log(np.mean(squares / variances) + 1e-300) + np.log(variances).sum()
        return float(deviance) + (0 if noise.power == 2 else STRONG_EVIDENCE)  # a constant CV is the usual case

    return min([stated, *powers], key=cost)
