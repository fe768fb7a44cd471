"""The steps from one degree of a polynomial to the next.

Terms arrive in groups: the inputs, their interactions, their squares; then for each higher degree the pure
powers, and the other products. After each degree may come its products with the categories.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from srm_gui.arrays import Indices, Mask
from srm_gui.errors import InputError
from srm_gui.learning.sample import Sample

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(symbol: str, power: int) -> str:
    return symbol + str(power).translate(SUPERSCRIPTS) if power > 1 else symbol


class Rung(NamedTuple):
    """A size such as 2.7: degree 2, plus 0.5 for `half`, plus 0.1 for each degree of `by_level`."""

    degree: int
    half: bool = False  # with the first group of the next degree
    by_level: int = 0  # the terms up to this degree differ between the levels of a category

    @classmethod
    def of(cls, size: float) -> Rung:
        degree = int(size)
        tenths = round(10 * (size - degree))
        rung = cls(degree, tenths >= 5, tenths % 5)
        if abs(rung.size - size) > 1e-9 or rung.by_level > degree or 0 < size < 1:
            raise InputError(
                "Polynomial: the degree must be a whole number, or a step such as 1.5 (with interactions) "
                f"or 1.1 (with a slope for each category), not {size:g}."
            )
        return rung

    @property
    def size(self) -> float:
        return (10 * self.degree + 5 * self.half + self.by_level) / 10

    @property
    def short(self) -> str:
        """For an axis or a table's cell."""
        half = "int" if self.degree == 1 else raised("x", self.degree + 1)
        extras = [half if self.half else "", raised("cat", self.by_level) if self.by_level else ""]
        return "+".join([str(self.degree), *filter(None, extras)])

    @property
    def words(self) -> str:
        if not self.degree:
            return "no input at all"
        extras = []
        if self.half:
            extras.append({1: "interactions", 2: "cubes"}.get(self.degree, f"pure powers of {self.degree + 1}"))
        if self.by_level:
            own = {1: "slope", 2: "parabola", 3: "cubic", 4: "quartic"}[self.by_level]
            extras.append(f"a {own} for each category")
        return f"degree {self.degree}" + (f" with {' and '.join(extras)}" if extras else "")


@dataclass(frozen=True, eq=False)
class Ladder:
    curved: Mask  # for each numeric input, whether it has more than two values: if not, its square is no news
    shifts: int  # 0/1 columns
    levels: Indices  # those among them that mark a category, and not a gap in a number

    @classmethod
    def of(cls, sample: Sample) -> Ladder:
        curved = _over_two_values(sample.x[:64, sample.numeric])
        curved[~curved] = _over_two_values(sample.x[:, sample.numeric[~curved]])
        numeric_inputs = np.zeros(sample.source[-1] + 1, bool)
        numeric_inputs[sample.source[sample.numeric]] = True
        marks = sample.source[sample.indicator]
        return cls(curved, len(marks), np.flatnonzero(~numeric_inputs[marks]))

    def _products(self, degree: int) -> int:
        """The number of products of the inputs up to this degree, without the constant."""
        curved = int(self.curved.sum())
        plain = len(self.curved) - curved
        return sum(comb(plain, n) * comb(curved + degree - n, curved) for n in range(min(plain, degree) + 1)) - 1

    def level_terms(self, by_level: int) -> int:
        return len(self.levels) * self._products(by_level)

    def terms(self, rung: Rung) -> int:
        if not rung.degree:
            return 1
        count = 1 + self.shifts + self._products(rung.degree) + self.level_terms(rung.by_level)
        if rung.half:
            count += comb(len(self.curved), 2) if rung.degree == 1 else int(self.curved.sum())
        return count

    def rungs(self, most: int, by_level: int) -> list[Rung]:
        """Every step up to degree `most` that adds a term. One that completes a degree is named by it."""
        by_level = by_level if len(self.levels) else 0
        found = {1: Rung(0)}
        for degree in range(1, max(most, 1) + 1):
            below, own = min(by_level, degree - 1), min(by_level, degree)
            found.setdefault(self.terms(Rung(degree, by_level=below)), Rung(degree, by_level=below))
            found.setdefault(self.terms(Rung(degree, by_level=own)), Rung(degree, by_level=own))
            if len(self.curved) > 1 and (degree < most or degree == 1):
                found.setdefault(self.terms(Rung(degree, True, own)), Rung(degree, True, own))
        return list(found.values())

    def _of_degree(self, degree: int) -> list[tuple[int, ...]]:
        """The factors of each product of this degree."""
        curved, plain = np.flatnonzero(self.curved).tolist(), np.flatnonzero(~self.curved).tolist()
        return sorted(
            tuple(sorted(once + rest))
            for count in range(min(len(plain), degree) + 1)
            for once in combinations(plain, count)
            for rest in combinations_with_replacement(curved, degree - count)
        )

    def _factors(self, rung: Rung) -> Iterator[tuple[int, ...]]:
        for degree in range(1, rung.degree + 1 + rung.half):
            pure = [(column,) * degree for column in np.flatnonzero(self.curved | (degree == 1)).tolist()]
            if degree > max(rung.degree, 2):
                yield from pure
                return
            mixed = [factors for factors in self._of_degree(degree) if factors[0] != factors[-1]]
            if degree > rung.degree:
                yield from mixed
                return
            every = mixed + pure if degree == 2 else pure + mixed
            yield from every
            if degree <= rung.by_level:
                yield from ((*factors, len(self.curved) + level) for level in self.levels for factors in every)

    def powers(self, rung: Rung) -> Indices:
        """Terms × (numeric inputs, then 0/1 columns), in their order of arrival, but for the shifts."""
        columns = len(self.curved) + self.shifts
        powers = [np.bincount(factors, minlength=columns) for factors in self._factors(rung)]
        return np.array(powers, np.int16).reshape(-1, columns)


def _over_two_values(x: Indices) -> Mask:
    return np.asarray(((x != x.min(axis=0)) & (x != x.max(axis=0))).any(axis=0))
