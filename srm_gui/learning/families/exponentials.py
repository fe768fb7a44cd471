"""Sums of exponentials: decays, approaches to a plateau, and growth."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.linear.basis import shifted
from srm_gui.learning.nonlinear.curves import Curve, Parameter
from srm_gui.learning.nonlinear.fitting import CurveFamily
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored

LARGEST_EXPONENT = 100  # far outside the data, a prediction must still be a number that can be squared
SUBSCRIPTS = "₁₂₃"


@stored("exponential-sum")
@dataclass(frozen=True, eq=False)
class ExponentialSum(Curve):
    """exp(−rate · u) for each rate, where the inputs fill u from 0 to 1.

    The shape is asinh of the rates: like a logarithm, but a rate can pass through zero and become growth.
    """

    def reduced(self, x: Floats) -> Floats:
        return np.asarray((x - self.origin) / self.scale)

    def terms(self, u: Floats, shape: Floats) -> Floats:
        exponents: Floats = np.sinh(-shape)[..., None] * u
        return np.exp(exponents.clip(max=LARGEST_EXPONENT))

    def slopes(self, u: Floats, shape: Floats, terms: Floats, amplitudes: Floats) -> Floats:
        return np.asarray((-amplitudes[: len(shape)] * np.cosh(shape))[:, None] * u * terms[: len(shape)])

    def bounds(self, u: Floats) -> tuple[Floats, Floats]:
        ones = np.ones(len(self.shape))
        return ones * np.arcsinh(-LARGEST_EXPONENT), ones * np.arcsinh(20 / max(u[1] - u[0], 1e-12))

    def starts(self, u: Floats, simpler: Floats | None) -> list[Floats]:
        quickest = np.arcsinh(3 / max(u[1] - u[0], 1e-12))
        decays, growths = np.linspace(0.2, quickest, 24), -np.linspace(0.2, 4, 8)
        if len(self.shape) == 1:
            return [decays[:, None], growths[:, None]]
        grids = [np.array(list(combinations(decays[:: len(self.shape) - 1], len(self.shape))))]
        if simpler is not None:
            added = np.array_split(decays, 3)
            if (simpler < 0).any():
                added.append(growths)
            grids += [np.column_stack([np.tile(simpler, (len(rates), 1)), rates]) for rates in added]
        return grids

    @property
    def start(self) -> float:
        """Where the amplitudes are stated: at zero, unless the data begin so late that they would be absurd."""
        far = (
            abs(self.origin) > 10 * self.scale or np.abs(np.sinh(self.shape) * self.origin).max() > 30 * self.scale
        )
        return self.origin if far else 0.0

    def _phases(self) -> list[tuple[float, float]]:
        """Each term's amplitude and rate in the user's units, the quickest first."""
        rates = np.sinh(self.shape) / self.scale
        amplitudes = self.amplitudes[: len(rates)] * np.exp(rates * (self.origin - self.start))
        return [(amplitudes[index], rates[index]) for index in np.argsort(-rates)]

    def _marks(self) -> list[str]:
        return list(SUBSCRIPTS[: len(self.shape)]) if len(self.shape) > 1 else [""]

    def parameters(self) -> list[Parameter]:
        found = []
        for mark, (amplitude, rate) in zip(self._marks(), self._phases(), strict=True):
            time = "Half-life" if rate > 0 else "Doubling time"
            found += [
                Parameter(f"Amplitude{mark}", amplitude),
                Parameter(f"Rate{mark}", abs(rate), True),
                Parameter(f"{time}{mark}", np.log(2) / max(abs(rate), 1e-300), True),
            ]
        return [*found, Parameter("Plateau", self.amplitudes[-1])] if self.constant else found

    def equation(self, name: str) -> str:
        terms = [
            f"Amplitude{mark} · exp({'−' if rate > 0 else ''}Rate{mark} · {shifted(name, self.start)})"
            for mark, (_, rate) in zip(self._marks(), self._phases(), strict=True)
        ]
        return " + ".join([*terms, "Plateau"] if self.constant else terms)

    def written(self, name: str) -> tuple[list[str], Floats]:
        amplitudes, rates = zip(*self._phases(), strict=True)
        return [f"exp({-rate:.6g} · {shifted(name, self.start)})" for rate in rates], np.array(amplitudes)

    def cell_terms(self) -> list[str]:
        since = f"({{0}}-{self.start!r})" if self.start else "{0}"
        return [f"EXP({float(-rate)!r}*{since})" for _, rate in self._phases()]


class Exponentials(CurveFamily):
    name = "exponentials"
    label = "Exponentials"
    help = "A sum of one, two or three exponentials of one input, beside the intercept."
    knob = "number of terms"
    phrase = "{} exponential terms"
    singular = "1 exponential term"
    in_sentence = "{}"
    least_size = 1

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return len(SUBSCRIPTS), "measurements cannot tell more rates apart"

    def objection(self, sample: Sample) -> str | None:
        if reason := super().objection(sample):
            return reason
        # Whoever turns the intercept off for rising data means the origin, which exponentials do not honour.
        falls = abs(sample.y[sample.x[:, 0].argmax()]) < np.abs(sample.y).max() / 2
        return None if sample.intercept or falls else "without an intercept it suits a curve that falls to zero"

    def blank(self, x: Floats, size: int, intercept: bool) -> ExponentialSum:
        return ExponentialSum(
            origin=float(x[0]),
            scale=float(x[-1] - x[0]) or 1.0,
            shape=np.zeros(size),
            amplitudes=np.zeros(size + intercept),
            constant=intercept,
        )
