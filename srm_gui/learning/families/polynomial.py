"""Polynomials of rising total degree, fitted as products of Legendre polynomials."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from math import comb

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Formula
from srm_gui.learning.linear.basis import INTERCEPT, Expansion, layout, shifted
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@stored("legendre-basis")
@dataclass(frozen=True, eq=False)
class Legendre(Expansion):
    powers: Indices  # terms × inputs

    @property
    def smooth_count(self) -> int:
        return len(self.powers)

    def fill_smooth(self, u: Floats, out: Floats) -> None:
        if not len(self.powers):
            return
        values = np.moveaxis(np.polynomial.legendre.legvander(2 * u - 1, int(self.powers.max())), -1, 0)
        started = -1
        for term, column in zip(*(part.tolist() for part in np.nonzero(self.powers)), strict=True):
            factor = values[self.powers[term, column], column]
            if term == started:
                out[term] *= factor
            else:
                out[term], started = factor, term

    def smooth_formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        powers = np.vstack([np.zeros(len(names), int), self.powers])[: len(weights)]
        # Powers of an input far from zero, such as a year, would cancel in all their printed digits.
        origins = np.where(np.abs(self.low) > 10 * self.span, self.low, 0)
        expansions = [
            [_in_powers(degree, low, span) for degree in range(most + 1)]
            for low, span, most in zip(self.low - origins, self.span, powers.max(axis=0), strict=True)
        ]
        totals: dict[tuple[int, ...], Floats] = defaultdict(lambda: np.zeros(weights.shape[1]))
        for degrees, weight in zip(powers, weights, strict=True):
            for lower in product(*(range(degree + 1) for degree in degrees)):
                factors = [expansions[i][degrees[i]][lower[i]] for i in np.flatnonzero(degrees)]
                totals[lower] += weight * np.prod(factors)
        symbols = [shifted(name, origin) for name, origin in zip(names, origins, strict=True)]
        terms = [_monomial(symbols, degrees) for degrees in powers]
        return Formula("sum", terms, np.array([totals[tuple(degrees)] for degrees in powers]))


def _in_powers(degree: int, low: float, span: float) -> Floats:
    """The coefficients, in x, of the Legendre polynomial over [low, low + span]."""
    if np.isinf(span):
        return np.append((-1.0) ** degree, np.zeros(degree))
    series = np.polynomial.Legendre.basis(degree, domain=[low, low + span])
    found = series.convert(kind=np.polynomial.Polynomial).coef
    return np.pad(found, (0, degree + 1 - len(found)))


def _monomial(symbols: Sequence[str], degrees: Indices) -> str:
    raised = (symbols[i] + (str(d).translate(SUPERSCRIPTS) if d > 1 else "") for i, d in enumerate(degrees) if d)
    return " · ".join(raised) or INTERCEPT


class Polynomial(SmoothFamily):
    name = "polynomial"
    label = "Polynomial"
    help = "All products of the inputs up to a total degree."
    knob = "degree"
    phrase = "degree {}"

    def smooth_terms(self, inputs: int, size: int) -> int:
        return comb(inputs + size, inputs) - 1

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        return range(self.affordable(sample, train_rows, 12 if len(sample.numeric) == 1 else 10) + 1)

    def learn(self, sample: Sample, size: int) -> Legendre:
        inputs = len(sample.numeric)
        factors = (
            f for degree in range(1, size + 1) for f in combinations_with_replacement(range(inputs), degree)
        )
        powers = np.array([np.bincount(f, minlength=inputs) for f in factors], np.int16).reshape(-1, inputs)
        return Legendre(*layout(sample), powers)
