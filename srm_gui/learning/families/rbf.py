"""The paper's Gaussian basis (60): random centres, and widths that narrow with m."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Formula, evenly
from srm_gui.learning.linear.basis import INTERCEPT, Expansion, layout, shifted
from srm_gui.learning.linear.nested import extremes
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.learning.linear.spreadsheet import digits, moved
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored

FLOOR = -80.0  # smaller exponents add nothing, and their products would be slow subnormal numbers


@stored("gaussian-basis")
@dataclass(frozen=True, eq=False)
class Gaussians(Expansion):
    centres: Floats  # terms × inputs, in the unit cube
    widths: Floats

    comparable_terms = True

    @property
    def smooth_count(self) -> int:
        return len(self.widths)

    def fill_smooth(self, u: Floats, out: Floats) -> None:
        # −‖u − μ‖²/2σ², expanded so that one product gives every exponent.
        factors = np.column_stack([2 * self.centres, -np.ones(len(self.widths)), -(self.centres**2).sum(axis=1)])
        points = np.vstack([u, (u**2).sum(axis=0), np.ones(u.shape[1])])
        np.matmul(factors / (2 * self.widths[:, None] ** 2), points, out=out)
        np.exp(np.maximum(out, FLOOR, out=out), out=out)

    def on_square(self, axis: Floats, weights: Floats) -> Floats:
        """`combine` on the grid axis × axis of the unit square, where each Gaussian is a product of two."""
        exponents = -((axis[:, None, None] - self.centres) ** 2) / (2 * self.widths[:, None] ** 2)
        across, along = np.exp(np.maximum(exponents, FLOOR)).transpose(2, 0, 1).copy()
        sums = np.empty((weights.shape[1], len(axis), len(axis)))
        for column, total in zip(weights.T, sums, strict=True):
            used = np.flatnonzero(column[1:])
            stop = used[-1] + 1 if len(used) else 0
            np.matmul(across[:, :stop] * column[1 : stop + 1], along[:, :stop].T, out=total)
            total += column[0]
        return sums.reshape(len(sums), -1).T

    def smooth_formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        def term(centre: Floats, width: float) -> str:
            where, scale = self.low + centre * self.span, width * self.span
            squares = (f"({shifted(n, c)}/{s:.9g})²" for n, c, s in zip(names, where, scale, strict=True))
            return f"exp(−½[{' + '.join(squares)}])"

        terms = [term(self.centres[m], self.widths[m]) for m in range(len(weights) - 1)]
        return Formula("sum", [INTERCEPT, *terms], weights)

    def smooth_spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        def term(centre: Floats, width: float) -> str:
            squares = (
                f"({moved(column, low + at * span)}/{digits(width * span)})^2"
                if np.isfinite(span)
                else digits((at / width) ** 2)
                for column, low, span, at in zip(self.numeric, self.low, self.span, centre, strict=True)
            )
            return f"EXP(-0.5*({'+'.join(squares)}))"

        return ["", *(term(self.centres[m], self.widths[m]) for m in range(len(weights) - 1))], weights


def draw_gaussians(
    rng: np.random.Generator, count: int, inputs: int, widths: tuple[float, float]
) -> tuple[Floats, Floats]:
    """Centres and widths by the paper's footnote 13. A longer basis begins with the shorter one."""
    draws = rng.random((count, inputs + 1))
    return draws[:, 1:], (widths[0] + draws[:, 0] * (widths[1] - widths[0])) / np.log(np.arange(count) + 2)


class RadialBasis(SmoothFamily):
    name = "rbf"
    label = "Gaussian basis"
    help = "The paper's bell-shaped terms, at random places over the inputs' range."
    knob = "number of basis functions"
    phrase = "{} basis functions"
    singular = "1 basis function"
    in_sentence = "a Gaussian basis with {}"

    def terms(self, sample: Sample, size: float) -> int:
        return 1 + (int(sample.indicator.sum()) + int(size) if size else 0)

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        if sample.unit_cube and len(sample.numeric) == 2 and not sample.classes and sample.rows >= 100:
            return np.arange(10, min(sample.rows, 330) + 1, 20 if sample.rows < 400 else 30)  # as in Table 1
        return evenly(0, self.affordable(sample, train_rows, 20 if len(sample.numeric) == 1 else 150), 21)

    def objection(self, sample: Sample) -> str | None:
        return "there are too many inputs for its bells" if len(sample.numeric) > 10 else super().objection(sample)

    def anchors(self, sample: Sample) -> list[Indices]:
        return extremes(sample)

    def learn(self, sample: Sample, size: float) -> Gaussians:
        inputs = len(sample.numeric)
        centres, widths = draw_gaussians(np.random.default_rng([sample.seed, 60]), int(size), inputs, (0.05, 0.5))
        # The paper's widths suit a square. In more dimensions points lie further apart.
        return Gaussians(*layout(sample), centres, widths * max(1, inputs / 2))
