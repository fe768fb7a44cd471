"""A curve is a constant and a few terms with amplitudes; the terms' own parameters are its shape."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import ALL, Formula, ModelPath
from srm_gui.learning.linear.basis import INTERCEPT
from srm_gui.stored import stored


class Parameter(NamedTuple):
    """A curve's parameter under its usual name."""

    name: str
    value: float
    by_ratios: bool = False  # it keeps its sign, so its interval is symmetric in the logarithm


@dataclass(frozen=True, eq=False)
class Curve(ABC):
    origin: float  # the input is moved and scaled, so that the search is the same in any units
    scale: float
    shape: Floats
    amplitudes: Floats  # of the terms, then the constant if there is one
    constant: bool

    @abstractmethod
    def reduced(self, x: Floats) -> Floats:
        """The input on the scale that the terms take."""

    @abstractmethod
    def terms(self, u: Floats, shape: Floats) -> Floats:
        """… × terms × rows, for shapes stacked as … × parameters."""

    @abstractmethod
    def slopes(self, u: Floats, shape: Floats, terms: Floats, amplitudes: Floats) -> Floats:
        """Parameters × rows: the derivative of the curve by each parameter of its shape."""

    @abstractmethod
    def bounds(self, u: Floats) -> tuple[Floats, Floats]:
        """The least and greatest shape: beyond them, the curve at these sorted inputs no longer changes."""

    @abstractmethod
    def starts(self, u: Floats, simpler: Floats | None) -> list[Floats]:
        """Grids of shapes; the best of each is refined. `simpler` is the best shape of the size below."""

    @abstractmethod
    def parameters(self) -> list[Parameter]: ...

    @abstractmethod
    def equation(self, name: str) -> str:
        """The curve in the names of its parameters."""

    @abstractmethod
    def written(self, name: str) -> tuple[list[str], Floats]:
        """The terms in the user's units, and their coefficients."""

    @abstractmethod
    def cell_terms(self) -> list[str]:
        """The same terms for a spreadsheet, with every digit. {0} stands for the input."""

    @property
    def coefficients(self) -> Floats:
        return np.concatenate([self.shape, self.amplitudes])

    def with_coefficients(self, coefficients: Floats) -> Self:
        return replace(self, shape=coefficients[: len(self.shape)], amplitudes=coefficients[len(self.shape) :])

    def design(self, u: Floats, shape: Floats) -> Floats:
        """The terms, and a last one of ones for the constant."""
        terms = self.terms(u, shape)
        return np.concatenate([terms, np.ones_like(terms[..., :1, :])], axis=-2) if self.constant else terms

    def values(self, x: Floats) -> Floats:
        return np.asarray(self.amplitudes @ self.design(self.reduced(x), self.shape))

    def gradient(self, x: Floats) -> Floats:
        """Rows × coefficients."""
        u = self.reduced(x)
        design = self.design(u, self.shape)
        return np.vstack([self.slopes(u, self.shape, design, self.amplitudes), design]).T


@stored("curve-path")
@dataclass(frozen=True, eq=False)
class CurvePath(ModelPath):
    curves: tuple[Curve | None, ...]  # None where the fit failed
    dimension: Floats

    @property
    def width(self) -> int:
        return len(self.curves) + 10

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        curves = self.curves[positions]
        outputs = np.full((len(x), len(curves), 1), np.nan)
        for index, curve in enumerate(curves):
            if curve:
                outputs[:, index, 0] = curve.values(x[:, 0])
        return outputs

    def formula(self, index: int, names: Sequence[str]) -> Formula | None:
        curve = self.curves[index]
        if curve is None:
            return None
        terms, values = curve.written(names[0])
        products = [f"{value!r}*({term})" for value, term in zip(values.tolist(), curve.cell_terms(), strict=True)]
        if curve.constant:
            terms, values = [INTERCEPT, *terms], np.append(curve.amplitudes[-1], values)
            products.insert(0, repr(float(values[0])))
        return Formula("sum", terms, values[:, None], expressions=("+".join(products),))
