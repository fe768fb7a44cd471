"""A basis turns inputs into the terms of a linear model; a linear path weights those terms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import ALL, Formula, ModelPath
from srm_gui.learning.linear.categories import SPARSE, mostly_zeros, without_zeros
from srm_gui.learning.linear.spreadsheet import cell, sums
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored

INTERCEPT = "(intercept)"


class Basis(ABC):
    """Terms in nested order. The first is the constant 1."""

    comparable_terms = False  # if not, a minimum-norm fit standardises them first

    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def fill(self, x: Floats, out: Floats) -> None:
        """Write all terms but the constant into `out`, rows × (width − 1)."""

    @abstractmethod
    def formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        """The sum of the leading terms with these weights (terms × outputs), in the user's units."""

    @abstractmethod
    def spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        """The same sum for a spreadsheet: terms, of which the first is the constant's empty one, and weights."""

    def empty(self, rows: int, columns: int) -> Floats:
        """Room for a design, laid out as `fill` writes it quickest."""
        return np.empty((rows, columns), order="F")

    def design(self, x: Floats, spare: int = 0) -> Floats:
        """G of (61), with `spare` unset columns after it."""
        design = self.empty(len(x), self.width + spare)
        design[:, 0] = 1
        self.fill(x, design[:, 1 : self.width])
        return design

    def combine(self, x: Floats, weights: Floats) -> Floats:
        return np.asarray(np.dot(self.design(x), weights))


@stored("column-basis")
@dataclass(frozen=True, eq=False)
class Columns(Basis):
    """The leading columns themselves, moved and scaled for accuracy alone."""

    centre: Floats
    scale: Floats

    @classmethod
    def learn(cls, sample: Sample, count: int) -> Columns:
        # Any centre and scale give the same fits, so a few rows will do.
        few = sample.x[:: max(1, sample.rows // 32), :count]
        centre, scale = few.mean(axis=0), np.ptp(few, axis=0)
        flat = np.flatnonzero(scale == 0)
        centre[flat] = few[0, flat]
        unknown = flat[~sample.indicator[flat]]
        scale[unknown] = np.ptp(sample.x[:, unknown], axis=0)
        scale[scale == 0] = 1
        if mostly_zeros(sample):  # and they stay so
            centre[sample.indicator[:count]] = 0
        return cls(centre, scale)

    @property
    def width(self) -> int:
        return len(self.centre) + 1

    def empty(self, rows: int, columns: int) -> Floats:
        return np.empty((rows, columns), order="C" if columns > 12 else "F")

    def fill(self, x: Floats, out: Floats) -> None:
        np.subtract(x[:, : len(self.centre)], self.centre, out=out)
        out *= 1 / self.scale

    def combine(self, x: Floats, weights: Floats) -> Floats:
        x, slopes = x[:, : len(self.centre)], weights[1:] / self.scale[:, None]
        if len(x) < 256 or (np.abs(self.centre) > 4 * self.scale).any():
            return np.asarray(np.dot(x - self.centre, slopes) + weights[0])
        # So near zero, centring would save no digit. Only many levels leave nearly all centres at zero.
        sparse = len(slopes) > 100 and np.count_nonzero(self.centre) < SPARSE * len(slopes)
        totals = (without_zeros(x) if sparse else x) @ slopes
        totals += weights[0] - np.dot(self.centre, slopes)
        return np.asarray(totals)

    def formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        return Formula("sum", [INTERCEPT, *names[: len(weights) - 1]], self.spreadsheet(weights)[1])

    def spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        count = len(weights) - 1
        slopes = weights[1:] / self.scale[:count, None]
        return ["", *map(cell, range(count))], np.vstack([weights[0] - self.centre[:count] @ slopes, slopes])


@dataclass(frozen=True, eq=False)
class Expansion(Basis):
    """The constant, then the 0/1 columns of categories, then smooth terms of the numeric inputs."""

    indicators: Indices
    numeric: Indices
    low: Floats
    span: Floats

    @property
    @abstractmethod
    def smooth_count(self) -> int: ...

    @abstractmethod
    def fill_smooth(self, u: Floats, out: Floats) -> None:
        """From `u`, inputs × rows scaled to [0, 1], write `out`, terms × rows."""

    @abstractmethod
    def smooth_formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        """Like `formula`, for the constant and the smooth terms."""

    @abstractmethod
    def smooth_spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        """Like `spreadsheet`, for the same."""

    @property
    def width(self) -> int:
        return 1 + len(self.indicators) + self.smooth_count

    def fill(self, x: Floats, out: Floats) -> None:
        out[:, : len(self.indicators)] = x[:, self.indicators]
        u = (x.T[self.numeric] - self.low[:, None]) / self.span[:, None]
        self.fill_smooth(u, out[:, len(self.indicators) :].T)

    def formula(self, weights: Floats, names: Sequence[str]) -> Formula:
        marks = np.arange(1, min(len(weights), 1 + len(self.indicators)))
        smooth = self.smooth_formula(np.delete(weights, marks, axis=0), [names[i] for i in self.numeric])
        terms = smooth.terms + [names[i] for i in self.indicators[: len(marks)]]
        return Formula("sum", terms, np.vstack([smooth.values, weights[marks]]), smooth.note)

    def spreadsheet(self, weights: Floats) -> tuple[list[str], Floats]:
        marks = np.arange(1, min(len(weights), 1 + len(self.indicators)))
        terms, values = self.smooth_spreadsheet(np.delete(weights, marks, axis=0))
        return [*terms, *map(cell, self.indicators[: len(marks)])], np.vstack([values, weights[marks]])


def layout(sample: Sample, expanded: Indices | None = None) -> tuple[Indices, Indices, Floats, Floats]:
    """The fields that every `Expansion` has, learned from `sample`. By default it expands the numbers."""
    numeric = sample.numeric if expanded is None else expanded
    low, span = np.zeros(len(numeric)), np.ones(len(numeric))
    if not sample.unit_cube:
        for at, values in enumerate(sample.x.T[column] for column in numeric):
            low[at] = values.min()
            span[at] = values.max() - low[at] or np.inf
    return np.delete(np.arange(sample.x.shape[1]), numeric), numeric, low, span


def shifted(name: str, origin: float) -> str:
    """`name − origin`, as a factor in a formula."""
    return name if origin == 0 else f"({name} {'−' if origin > 0 else '+'} {abs(origin):.12g})"


def class_probabilities(logits: Floats) -> Floats:
    """From the log-odds of the other classes against the first, along the last axis."""
    if logits.shape[-1] == 1:
        second = scipy.special.expit(logits)
        return np.concatenate([1 - second, second], axis=-1)
    return np.asarray(scipy.special.softmax(np.insert(logits, 0, 0, axis=-1), axis=-1))


@stored("linear-path")
@dataclass(frozen=True, eq=False)
class LinearPath(ModelPath):
    basis: Basis
    weights: Floats  # terms × positions × outputs; log-odds against the first class, if it classifies
    counts: Indices  # the leading terms that each position may use
    dimension: Floats
    classifies: bool = False
    deviations: Floats | None = None  # of the terms after the constant, where a penalty standardises them
    projection: Floats | None = None  # terms × components, where the model is built on components
    through_origin: bool = False

    @property
    def width(self) -> int:
        return int(self.basis.width + 2 * self.weights[0].size)

    @property
    def standardised(self) -> Floats | None:
        """The penalised coefficients, as the penalty sees them."""
        return None if self.deviations is None else self.weights[1:] * self.deviations[:, None, None]

    @property
    def slopes(self) -> Floats:
        """Columns × positions × outputs, in the user's units, of a model that is linear in the columns."""
        assert isinstance(self.basis, Columns)
        return np.asarray(self.weights[1:] / self.basis.scale[:, None, None])

    def scores(self, x: Floats) -> Floats:
        """Rows × components. Over the training rows each has mean 0 and variance 1."""
        assert self.projection is not None
        return self.basis.combine(x, self.projection)

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        weights = self.weights[:, positions]
        totals = self.basis.combine(x, weights.reshape(len(weights), -1)).reshape(len(x), *weights.shape[1:])
        return class_probabilities(totals) if self.classifies else totals

    def formula(self, index: int, names: Sequence[str]) -> Formula:
        weights = self.weights[: self.counts[index], index]
        whole, (cells, values) = self.basis.formula(weights, names), self.basis.spreadsheet(weights)
        used = [0, *np.flatnonzero(whole.values[1:].any(axis=1)) + 1]
        if self.through_origin and len(used) > 1 and abs(whole.values[0, 0]) <= 1e-9 * np.abs(weights).max():
            used = used[1:]  # only rounding is left of the intercept
            if abs(values[0, 0]) <= 1e-9 * np.abs(weights).max():
                cells, values = cells[1:], values[1:]
        terms = [whole.terms[at] for at in used]
        return Formula("sum", terms, whole.values[used], whole.note, expressions=sums(cells, values))
