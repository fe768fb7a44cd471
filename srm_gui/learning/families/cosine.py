"""A cosine series in each input, added together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Formula
from srm_gui.learning.linear.basis import INTERCEPT, Expansion, layout, shifted
from srm_gui.learning.linear.nested import extremes
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.learning.linear.spreadsheet import digits, moved
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored


@stored("cosine-basis")
@dataclass(frozen=True, eq=False)
class Cosines(Expansion):
    harmonics: int

    @property
    def smooth_count(self) -> int:
        return self.harmonics * len(self.numeric)

    def fill_smooth(self, u: Floats, out: Floats) -> None:
        # cos(jθ) is Chebyshev's polynomial of cos θ, so one cosine serves for all harmonics.
        waves = np.polynomial.chebyshev.chebvander(np.cos(np.pi * u), self.harmonics)
        out[:] = np.moveaxis(waves, -1, 0)[1:].reshape(out.shape)

    def smooth_formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        terms = [
            f"cos({j if j > 1 else ''}π·{shifted(name, low)}/{span:.12g})"
            for j in range(1, self.harmonics + 1)
            for name, low, span in zip(names, self.low, self.span, strict=True)
        ]
        return Formula("sum", [INTERCEPT, *terms][: len(weights)], weights)

    def smooth_spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        terms = [
            f"COS({digits(j * np.pi / span)}*{moved(column, low)})"
            for j in range(1, self.harmonics + 1)
            for column, low, span in zip(self.numeric, self.low, self.span, strict=True)
        ]
        return ["", *terms][: len(weights)], weights


class Cosine(SmoothFamily):
    name = "cosine"
    label = "Cosine series"
    help = "Ever faster waves over the range of each input, added together."
    knob = "number of harmonics"
    phrase = "{} harmonics"
    singular = "1 harmonic"
    in_sentence = "a cosine series with {}"

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        return range(self.affordable(sample, train_rows, 20 if len(sample.numeric) == 1 else 12) + 1)

    def anchors(self, sample: Sample) -> list[Indices]:
        return extremes(sample)

    def learn(self, sample: Sample, size: float) -> Cosines:
        return Cosines(*layout(sample), int(size))
