"""The logistic curves of assays and dose responses, with three, four or five parameters."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.linear.basis import shifted
from srm_gui.learning.nonlinear.curves import Curve, Parameter
from srm_gui.learning.nonlinear.fitting import CurveFamily
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored

ZERO_DOSE = -1e30  # stands for ln 0, and unlike infinity can be multiplied by zero


@stored("logistic-curve")
@dataclass(frozen=True, eq=False)
class Logistic(Curve):
    """expit(slope · (u − centre)) ^ asymmetry, where the doses fill u from −1 to 1.

    The shape is the centre, asinh of the slope and, if it is free, ln of the asymmetry.
    """

    logarithmic: bool  # an input with negative values is taken to be a logarithm already

    def reduced(self, x: Floats) -> Floats:
        if not self.logarithmic:
            return np.asarray((x - self.origin) / self.scale)
        return np.asarray(np.where(x <= 0, ZERO_DOSE, (np.log(np.maximum(x, 1e-300)) - self.origin) / self.scale))

    def terms(self, u: Floats, shape: Floats) -> Floats:
        logs = -np.logaddexp(0, np.sinh(shape[..., 1, None, None]) * (shape[..., 0, None, None] - u))
        if shape.shape[-1] == 3:
            logs *= np.exp(shape[..., 2, None, None])
        return np.asarray(np.exp(logs))

    def slopes(self, u: Floats, shape: Floats, terms: Floats, amplitudes: Floats) -> Floats:
        slope, distance = np.sinh(shape[1]), u - shape[0]
        logs = -np.logaddexp(0, -slope * distance)
        by_logs = amplitudes[0] * _asymmetry(shape) * terms[0]
        by_logit = by_logs * -np.expm1(logs)
        return np.array([-slope * by_logit, np.cosh(shape[1]) * distance * by_logit, by_logs * logs][: len(shape)])

    def bounds(self, u: Floats) -> tuple[Floats, Floats]:
        high = np.array([12.0, 7.0, 7.0])[: len(self.shape)]
        return -high, high

    def starts(self, u: Floats, simpler: Floats | None) -> list[Floats]:
        inside = np.linspace(-1, 1, 15)
        gentle = _grid(np.append(inside[::2], [-2.5, -1.5, 1.5, 2.5]), np.arcsinh([0.5, 1, 2, 3.5, 6]))
        steep = _grid(inside + 0.01, np.arcsinh([9, 18]))
        rising = [gentle, steep]
        falling = [grid * [1, -1] for grid in rising]
        if len(self.shape) == 2:  # with both plateaus free, a falling curve is a rising one of negative amplitude
            return rising if self.constant else [np.vstack(pair) for pair in zip(rising, falling, strict=True)]
        grids = [
            np.vstack([np.insert(grid, 2, asymmetry, axis=1) for grid in side for asymmetry in (-1.5, 1.5)])
            for side in (rising, falling)
        ]
        if simpler is not None:
            grids += [np.array([[simpler[0], sign * simpler[1], 0]]) for sign in (1, -1)]
        return grids

    def _natural(self) -> tuple[float, float, float]:
        """The centre and the slope on the scale of ln x, and the asymmetry."""
        return (
            self.origin + self.scale * self.shape[0],
            np.sinh(self.shape[1]) / self.scale,
            _asymmetry(self.shape),
        )

    def parameters(self) -> list[Parameter]:
        centre, slope, asymmetry = self._natural()
        base = self.amplitudes[1] if self.constant else 0.0
        plateaus = [base, base + self.amplitudes[0]]
        if self.constant and len(self.shape) == 2 and self.amplitudes[0] < 0:
            plateaus, slope = plateaus[::-1], -slope
        names = ["Bottom", "Top"] if plateaus[0] <= plateaus[1] else ["Top", "Bottom"]
        found = [Parameter(name, value) for name, value in zip(names, plateaus, strict=True)]
        # Halfway between the plateaus, which is the centre only if the curve is symmetric.
        halfway = centre - (np.log(2) / asymmetry + np.log(-np.expm1(-np.log(2) / asymmetry))) / slope
        if self.logarithmic:
            found += [Parameter("EC50", np.exp(np.clip(halfway, -700, 700)), True), Parameter("Hill slope", slope)]
        else:
            found += [Parameter("Midpoint", halfway), Parameter("Slope", slope)]
        if len(self.shape) == 3:
            found.append(Parameter("Asymmetry", asymmetry, True))
        return found if self.constant else found[1:]

    def equation(self, name: str) -> str:
        odds = f"(EC50 / {name})^Hill slope" if self.logarithmic else f"exp(Slope · (Midpoint − {name}))"
        divisor = f"(1 + {odds})"
        if len(self.shape) == 3:
            divisor = f"(1 + (2^(1 / Asymmetry) − 1) · {odds})^Asymmetry"
        first, second, *_ = (parameter.name for parameter in self.parameters())
        return f"{first} + ({second} − {first}) / {divisor}" if self.constant else f"{first} / {divisor}"

    def written(self, name: str) -> tuple[list[str], Floats]:
        centre, slope, asymmetry = self._natural()
        if self.logarithmic:
            odds = f"({name} / {np.exp(np.clip(centre, -700, 700)):.6g})^({-slope:.6g})"
        else:
            odds = f"exp({-slope:.6g} · {shifted(name, centre)})"
        power = f"^{asymmetry:.6g}" if len(self.shape) == 3 else ""
        return [f"1 / (1 + {odds}){power}"], self.amplitudes[:1]

    def cell_terms(self) -> list[str]:
        centre, slope, asymmetry = map(float, self._natural())
        dose = "LN({0})" if self.logarithmic else "{0}"
        term = f"1/(1+EXP({slope!r}*({centre!r}-{dose})))" + (f"^{asymmetry!r}" if len(self.shape) == 3 else "")
        return [f"IF({{0}}>0,{term},{int(slope < 0)})" if self.logarithmic else term]


def _asymmetry(shape: Floats) -> float:
    return float(np.exp(shape[2])) if len(shape) == 3 else 1.0


def _grid(centres: Floats, slopes: Floats) -> Floats:
    return np.column_stack([np.repeat(centres, len(slopes)), np.tile(slopes, len(centres))])


class Sigmoid(CurveFamily):
    name = "sigmoid"
    label = "Sigmoid"
    help = "A logistic curve in ln x: with 3 parameters one plateau is zero, 4 frees it, and 5 adds asymmetry."
    knob = "number of parameters"
    phrase = "{} parameters"
    in_sentence = "a sigmoid with {}"
    least_size = 3

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        if sample.intercept:
            return 5, "the curve has two plateaus, a midpoint, a slope and an asymmetry"
        return 4, "without an intercept one plateau stays at zero, and the fourth parameter is the asymmetry"

    def blank(self, x: Floats, size: int, intercept: bool) -> Logistic:
        logarithmic = bool(x[0] >= 0 and x[-1] > 0)
        doses = np.log(x[x > 0]) if logarithmic else x
        constant = intercept and size > 3
        return Logistic(
            origin=float(doses[0] + doses[-1]) / 2,
            scale=float(doses[-1] - doses[0]) / 2 or 1.0,
            shape=np.zeros(size - 1 - constant),
            amplitudes=np.zeros(1 + constant),
            constant=constant,
            logarithmic=logarithmic,
        )
