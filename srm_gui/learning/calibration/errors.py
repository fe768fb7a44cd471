"""The errors and risks of some positions with the units taken out: relative to the noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.special import softmax

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.edges import MOST_ROWS, pushed_to_edges
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.sample import decide

WILD = 1e6  # an error of this many noise deviations is as bad as any larger
FULL_LEVERAGE = 1 - 1e-6


def steps(values: Floats) -> Floats:
    """Each position less the one before, along the first axis."""
    change = np.zeros(values.shape)
    np.subtract(values[1:], values[:-1], out=change[1:])
    return change


def products(a: Floats, b: Floats) -> Floats:
    """Positions × rows, from two arrays of positions × rows × outputs."""
    return np.asarray(np.einsum("kic,kic->ki", a, b))


@dataclass(frozen=True, eq=False)
class Errors:
    rows: Indices  # of the probe
    values: Floats  # outputs less targets, times the root of the row's weight: positions × rows × outputs
    risk: Floats  # their mean square, over the whole sample

    @cached_property
    def squares(self) -> Floats:
        return products(self.values, self.values)

    def average(self, weights: Floats) -> Floats:
        """The errors of the models' weighted mean, rows × outputs."""
        return np.asarray((weights @ self.values.reshape(len(weights), -1)).reshape(self.values.shape[1:]))

    def distance(self, errors: Floats) -> Floats:
        """Positions × rows: the squared distance from models with these `errors` at all rows of the probe."""
        apart = self.values - errors.take(self.rows, axis=-2)
        return products(apart, apart)


class RelativeErrors:
    """`fitted`, `held_out` and `left_out` errors. The last are the held-out ones again without a closed form."""

    def __init__(self, evidence: Evidence, positions: Indices) -> None:
        walk, probe, sample = evidence.walk, evidence.walk.probe, evidence.sample
        self.evidence, self.positions, self.dimension = evidence, positions, walk.path.dimension[positions]
        self.y = sample.y[probe.rows]
        self.targets = evidence.targets(probe.rows)
        self.weights = evidence.weights[probe.rows]
        # A few testing rows can be lucky, but no model does better than the closest fit.
        closest = min(walk.fitted_squares[positions].min(), 1e300)
        self.noise = max(walk.held_out_squares[positions].min(), closest) + evidence.squares_resolution
        self.least_loss = self.noise
        if walk.loss.name != "squared":
            self.least_loss = evidence.cv_risk[positions].min() + evidence.resolution
        self.cv_risk = self._relative(evidence.cv_risk, self.least_loss)
        self.empirical_risk = self._relative(walk.empirical_risk, self.least_loss)

        every, tested = np.arange(len(self.y)), evidence.tested
        self.fitted = self._errors(every, probe.fitted, walk.fitted_squares)
        rows, self._tested_outputs = (tested, probe.held_out) if len(tested) > 1 else (every, probe.fitted)
        self.held_out = self._errors(rows, self._tested_outputs, walk.held_out_squares)
        self.n = evidence.effective_rows(probe.rows[rows], steps(self.held_out.squares).T)
        if evidence.trains_on_copies:
            self._take_out_copies(sample.rows / self.n)
        self.leverage: Floats | None = None
        self.left_out = self.held_out
        if probe.leverage is not None and probe.residuals is not None and evidence.units is None:
            self.leverage = probe.leverage.T[positions].clip(0, FULL_LEVERAGE)
            self.left_out = self._leave_out(probe.residuals.T[positions], self.leverage)

        # Two sets of weights for averaging the models: a generous one, and one as thrifty as BIC.
        deviance = self.n * np.log((self.held_out.risk + self.left_out.risk) / 2 + 1e-3)
        self.generous = softmax(-deviance / 4)
        self.thrifty = softmax(-deviance - np.log(self.n) / 2 * np.log1p(self.dimension))

    @cached_property
    def at_edges(self) -> Errors:
        """The fitted errors, had each row moved to an edge of the sample and kept its target."""
        evidence, fitted = self.evidence, self.fitted
        if len(fitted.rows) < evidence.sample.rows or len(fitted.rows) > MOST_ROWS:
            return fitted
        outputs = evidence.outputs(pushed_to_edges(evidence.x), self.positions)
        values = self._tamed(outputs.transpose(1, 0, 2) - self.targets, fitted.rows)
        return Errors(fitted.rows, values, products(values, values).mean(axis=1))

    @cached_property
    def decisions(self) -> Indices:
        return decide(self.evidence.walk.probe.fitted[:, self.positions]).T

    @cached_property
    def losses(self) -> Floats:
        """Positions × tested rows, of the loss that `cv_risk` averages."""
        loss, rows = self.evidence.walk.loss, self.held_out.rows
        if loss.name == "squared":
            return self.held_out.squares
        losses = loss(self._tested_outputs[rows][:, self.positions], self.y[rows]).T
        return np.asarray(np.minimum(losses * self.weights[rows], WILD * self.least_loss) / self.least_loss)

    def _relative(self, risks: Floats, unit: float) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(np.minimum(risks[self.positions] / unit, WILD**2))

    def _tamed(self, errors: Floats, rows: Indices) -> Floats:
        deviation = self.noise**0.5
        scale = np.sqrt(self.weights[rows, None]) / deviation
        return np.asarray(errors.clip(-WILD * deviation, WILD * deviation) * scale)

    def _errors(self, rows: Indices, outputs: Floats, risks: Floats) -> Errors:
        values = outputs.transpose(1, 0, 2)[self.positions].take(rows, axis=1) - self.targets[rows]
        return Errors(rows, self._tamed(values, rows), self._relative(risks, self.noise))

    def _leave_out(self, residuals: Floats, leverage: Floats) -> Errors:
        predicted = self.y - residuals / (1 - leverage)
        if self.evidence.clip:
            predicted = predicted.clip(*self.evidence.clip)
        errors = self._tamed((predicted - self.y)[:, :, None], self.fitted.rows)
        # A row of full leverage is fitted exactly whatever it holds, so its residual says nothing.
        values = np.where(leverage[:, :, None] < FULL_LEVERAGE, errors, 2.0)
        return Errors(self.fitted.rows, values, products(values, values).mean(axis=1))

    def _take_out_copies(self, copies: float) -> None:
        """Leave-one-out trains on a row's copies. To first order, each would have moved the fit as far again."""

        def stretched(fitted: Floats, held_out: Floats) -> Floats:
            return np.asarray(fitted + copies * np.maximum(held_out - fitted, 0))

        fitted, held_out = self.fitted, self.held_out
        values = fitted.values + copies * (held_out.values - fitted.values)
        self.held_out = Errors(held_out.rows, values, stretched(fitted.risk, held_out.risk))
        self.cv_risk = stretched(self.empirical_risk, self.cv_risk)
