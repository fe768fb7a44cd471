"""Polynomials of rising degree, with steps between the degrees, fitted as products of Legendre polynomials."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.learning.family import Formula
from srm_gui.learning.linear.basis import INTERCEPT, Basis, Expansion, layout, shifted
from srm_gui.learning.linear.ladder import Ladder, Rung, raised
from srm_gui.learning.linear.smooth import SmoothFamily, term_budget
from srm_gui.learning.linear.spreadsheet import moved
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored

SURFACE_TERMS = (
    36  # a designed experiment of up to seven factors has barely more runs than its quadratic has terms
)


@stored("legendre-basis")
@dataclass(frozen=True, eq=False)
class Legendre(Expansion):
    """Where categories change the curves, their 0/1 columns are among the `numeric` ones, with powers up to 1."""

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
        powers, origins, values = self._in_powers(weights)
        symbols = [shifted(name, origin) for name, origin in zip(names, origins, strict=True)]
        return Formula("sum", [_monomial(symbols, degrees) for degrees in powers], values)

    def smooth_spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        powers, origins, values = self._in_powers(weights)
        symbols = [moved(column, origin) for column, origin in zip(self.numeric, origins, strict=True)]
        factors = ([symbols[i] + (f"^{d}" if d > 1 else "") for i, d in enumerate(own) if d] for own in powers)
        return ["*".join(own) for own in factors], values

    def _origins(self, powers: Indices) -> Floats:
        """Powers of an input far from zero, such as a year, would cancel in all their printed digits.

        If there is one, every input is taken from a round number near the middle of its range.
        """
        if powers.sum(axis=1).max() < 2 or (np.abs(self.low) <= 10 * self.span).all():
            return np.zeros(len(self.low))
        marks = np.isinf(self.span) | ((self.low == 0) & (self.span == 1) & (powers.max(axis=0) < 2))
        span = np.where(marks, 1, self.span)
        unit = 10 ** np.floor(np.log10(span / 2))
        return np.asarray(np.where(marks, 0, np.round((self.low + span / 2) / unit) * unit))

    def _in_powers(self, weights: Floats) -> tuple[Indices, Floats, Floats]:
        """The same sum in plain powers, by rising degree: those powers, their origins, and their coefficients."""
        powers = np.vstack([np.zeros(len(self.low), int), self.powers])[: len(weights)]
        origins = self._origins(powers)
        expansions = [
            [_coefficients(degree, low, span) for degree in range(most + 1)]
            for low, span, most in zip(self.low - origins, self.span, powers.max(axis=0), strict=True)
        ]
        totals: dict[tuple[int, ...], Floats] = defaultdict(lambda: np.zeros(weights.shape[1]))
        for degrees, weight in zip(powers, weights, strict=True):
            for lower in product(*(range(degree + 1) for degree in degrees)):
                factors = [expansions[i][degrees[i]][lower[i]] for i in np.flatnonzero(degrees)]
                totals[lower] += weight * np.prod(factors)
        powers = powers[np.lexsort([*-powers.T[::-1], powers.sum(axis=1)])]
        return powers, origins, np.array([totals[tuple(degrees)] for degrees in powers])


def _coefficients(degree: int, low: float, span: float) -> Floats:
    """The coefficients, in x, of the Legendre polynomial over [low, low + span]."""
    if np.isinf(span):
        return np.append((-1.0) ** degree, np.zeros(degree))
    series = np.polynomial.Legendre.basis(degree, domain=[low, low + span])
    found = series.convert(kind=np.polynomial.Polynomial).coef
    return np.pad(found, (0, degree + 1 - len(found)))


def _monomial(symbols: Sequence[str], degrees: Indices) -> str:
    return " · ".join(raised(symbols[i], d) for i, d in enumerate(degrees) if d) or INTERCEPT


class Polynomial(SmoothFamily):
    name = "polynomial"
    label = "Polynomial"
    help = (
        "All products of the inputs up to a total degree. Size 1.5 adds the interactions to degree 1, "
        "and 1.1 a slope for each category."
    )
    knob = "degree"
    phrase = "degree {}"
    in_sentence = "a polynomial of {}"
    whole_sizes = False

    def say(self, size: str) -> str:
        return Rung.of(float(size.replace(",", ""))).words

    def tick(self, size: float) -> str:
        return Rung.of(size).short

    def terms(self, sample: Sample, size: float) -> int:
        return Ladder.of(sample).terms(Rung.of(size))

    def counts(self, basis: Basis, sample: Sample, sizes: Floats) -> Indices:
        ladder = Ladder.of(sample)
        return np.array([ladder.terms(Rung.of(size)) for size in sizes])

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        ladder, budget = Ladder.of(sample), term_budget(sample, train_rows)
        several = len(sample.numeric) > 1
        surface = min(train_rows - 1, SURFACE_TERMS) if several and not sample.classes else 0
        # Each term that a category brings is paid for by all the later positions.
        by_level = max(c for c in range(4) if ladder.level_terms(c) <= max(4, train_rows / 20))
        if ladder.terms(Rung(1, by_level=min(by_level, 1))) > budget:
            by_level = 0
        rungs = ladder.rungs(self.most_useful(sample, 10 if several else 12), by_level)
        return [
            rung.size
            for rung in rungs
            if rung.size <= 1 or ladder.terms(rung) <= (max(budget, surface) if rung.size <= 2 else budget)
        ]

    def beyond(self, sample: Sample, sizes: Floats, count: int) -> Floats:
        last = Rung.of(sizes[-1])
        rungs = Ladder.of(sample).rungs(self.most_useful(sample, last.degree + count), last.by_level)
        return np.array([rung.size for rung in rungs if rung.size > last.size][:count])

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        found = super().structure(sizes, sample, train_rows)
        last = Rung.of(found[-1])
        for rung in map(Rung.of, found):
            if rung.by_level < min(last.by_level, rung.degree if rung.half else rung.degree - 1):
                fitting = Rung(rung.degree, rung.half, min(last.by_level, rung.degree))
                raise InputError(
                    f"Polynomial: size {rung.size:g} is no step on the way to {last.size:g}. Use {fitting.size:g}."
                )
            if rung.by_level > last.by_level:
                fitting = Rung(last.degree, last.half, rung.by_level)
                raise InputError(
                    f"Polynomial: size {last.size:g} lacks terms of size {rung.size:g}. Use {fitting.size:g}."
                )
        return found

    def learn(self, sample: Sample, size: float) -> Legendre:
        rung = Rung.of(size)
        powers = Ladder.of(sample).powers(rung)
        if rung.by_level:
            everything = np.concatenate([sample.numeric, np.flatnonzero(sample.indicator)])
            shifts = np.eye(len(everything), dtype=powers.dtype)[len(sample.numeric) :]
            return Legendre(*layout(sample, everything), np.vstack([shifts, powers]))
        return Legendre(*layout(sample), powers[:, : len(sample.numeric)])
