"""One position's model as a classical regression: the covariance of its parameters, and its bands."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from srm_gui.arrays import Floats
from srm_gui.learning.linear.basis import LinearPath
from srm_gui.learning.linear.nested import NestedFamily
from srm_gui.learning.nonlinear.curves import Curve, CurvePath
from srm_gui.learning.preparation.step import prepare_inputs, restore_outputs
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Table
from srm_gui.study.laboratory.noise import Noise, noise_of
from srm_gui.work import blocks

MOST_CELLS = 20_000_000  # rows × parameters of a design that is decomposed whole
RANK_TOLERANCE = 1e-10


class Bands(NamedTuple):
    """In the target's units. Each band is its low and its high edge."""

    fitted: Floats
    confidence: tuple[Floats, Floats] | None  # holds the true curve; only where least squares gives it
    prediction: tuple[Floats, Floats]  # holds one new measurement


@dataclass(eq=False)
class Regression:
    """Values are on the scale that was fitted, which is ln y if the target was transformed.

    `x` is always rows × columns, as they were measured.
    """

    fit: Fit
    index: int

    def __post_init__(self) -> None:
        sample = self.fit.sample()
        self.steps, self.path = self.fit.models.steps, self.fit.models.path
        self.x, self.signals, self.y = sample.x, sample.y, self.to_fitted_scale(sample.y)
        self.weights = np.ones(sample.rows) if sample.weights is None else sample.weights
        self.fitted = self.values(self.x)
        self.residuals = self.y - self.fitted

    @property
    def curve(self) -> Curve | None:
        return self.path.curves[self.index] if isinstance(self.path, CurvePath) else None

    @property
    def transformed(self) -> bool:
        return any(step.on_target for step in self.steps)

    @property
    def independent(self) -> bool:
        """Whether the rows' errors may be taken as independent, which every classical formula assumes."""
        group, source = self.fit.settings.group, self.fit.source
        # A design's repeated runs are kept together for validation, but they are separate runs.
        repeats = self.fit.design == "surface" and isinstance(source, Table) and group not in source.names
        grouped = group is not None and group not in (self.fit.settings.inputs or ()) and not repeats
        return not grouped and self.fit.scheme not in ("forward", "blocked")

    @property
    def classical(self) -> bool:
        """Whether standard errors are valid: plain least squares on terms that the target did not choose."""
        plain = self.curve is not None or isinstance(self.fit.family, NestedFamily)
        return plain and self.independent and self.decomposable

    @property
    def decomposable(self) -> bool:
        parameters = self.path.dimension[self.index]
        return bool(parameters < len(self.y) <= MOST_CELLS / parameters)

    @cached_property
    def freedom(self) -> float:
        """The residuals' degrees of freedom."""
        spent = self._solution.shape[1] if self.classical else self.path.dimension[self.index]
        return max(float(len(self.y) - spent), 1.0)

    @property
    def squares(self) -> float:
        """The weighted sum of squared residuals."""
        return float(self.weights @ self.residuals**2)

    def to_fitted_scale(self, signals: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            for step in self.steps:
                signals = step.target(signals)
        return signals

    def to_signals(self, values: Floats) -> Floats:
        return restore_outputs(self.steps, values)

    def values(self, x: Floats) -> Floats:
        position = slice(self.index, self.index + 1)
        parts = [self.path.outputs(prepare_inputs(self.steps, x[cut]), position) for cut in self._cuts(x)]
        return np.asarray(np.concatenate(parts)[:, 0, 0])

    def _cuts(self, x: Floats) -> list[slice]:
        return blocks(max(len(x), 1), self.path.width)

    def gradient(self, x: Floats) -> Floats:
        """Rows × coefficients: how the model's values change with each."""
        x = prepare_inputs(self.steps, x)
        if self.curve:
            return self.curve.gradient(x[:, 0])
        assert isinstance(self.path, LinearPath)
        count = self.path.counts[self.index]
        return np.vstack([self.path.basis.design(x[cut])[:, :count] for cut in self._cuts(x)])

    @cached_property
    def _decomposition(self) -> tuple[Floats, Floats, bool]:
        design = self.gradient(self.x) * np.sqrt(self.weights)[:, None]
        free = np.eye(design.shape[1])
        if isinstance(self.path, LinearPath) and self.path.through_origin:  # the constant follows from the others
            free[0] -= self.path.basis.design(np.zeros_like(self.x[:1]))[0, : len(free)]
            free = free[:, 1:]
        free = free / (np.linalg.norm(design @ free, axis=0) + 1e-150)
        left, singular, right = np.linalg.svd(design @ free, full_matrices=False)
        kept = singular > RANK_TOLERANCE
        return free @ right[kept].T / singular[kept], left[:, kept], bool(kept.all())

    @property
    def _solution(self) -> Floats:
        return self._decomposition[0]

    @property
    def identified(self) -> bool:
        """Whether the rows tell every coefficient from the others."""
        return self._decomposition[2]

    @property
    def covariance_root(self) -> Floats:
        """L, where LLᵀ = s²(GᵀWG)⁻¹ is the covariance of the coefficients."""
        return np.asarray(self._solution * np.sqrt(self.squares / self.freedom))

    @cached_property
    def noise(self) -> Noise:
        rule = None if self.transformed else self.fit.settings.weights
        return noise_of(self.x, self.y, self.fitted, self.weights, rule)

    @cached_property
    def _row_variances(self) -> Floats:
        return self.noise(self.x, self.fitted) if self.noise.power else 1 / self.weights

    @cached_property
    def _scale(self) -> float:
        return float(np.sum(self.residuals**2 / self._row_variances) / self.freedom)

    @cached_property
    def _curve_root(self) -> Floats:
        """Like `covariance_root`, but true to the noise also where the weights are not."""
        left = self._decomposition[1] * np.sqrt(self.weights * self._row_variances * self._scale)[:, None]
        return np.asarray(self._solution @ np.transpose(np.linalg.qr(left, mode="r")))

    @cached_property
    def _held_out_scale(self) -> float:
        """Like `_scale`, but from the errors on rows that the fit did not see."""
        held = self.fit.held_out
        if held is None:
            return 2 * self._scale
        errors = self.y[held.rows] - self.to_fitted_scale(held.outputs[:, self.index, 0])
        return float(np.nanmean(errors**2 / self._row_variances[held.rows]))

    @np.errstate(over="ignore")  # far outside the data a band is infinite
    def variances(self, x: Floats, values: Floats) -> tuple[Floats, Floats]:
        """At each row of x, where the model has these values: of the model itself, and of one measurement."""
        relative = self.noise(x, values)
        if self.classical:
            return np.square(self.gradient(x) @ self._curve_root).sum(axis=1), self._scale * relative
        least = self._scale * (1 - self.freedom / len(self.y))
        return max(self._held_out_scale - self._scale, least) * relative, self._scale * relative

    def quantile(self, level: float) -> float:
        """Student's t for an interval of this level."""
        return float(scipy.special.stdtrit(self.freedom, (1 + level) / 2))

    def bands(self, x: Floats, level: float = 0.95) -> Bands:
        values = self.values(x)
        of_model, of_measurement = self.variances(x, values)

        def band(variances: Floats) -> tuple[Floats, Floats]:
            half = self.quantile(level) * np.sqrt(variances)
            return self.to_signals(values - half), self.to_signals(values + half)

        confidence = band(of_model) if self.classical else None
        return Bands(self.to_signals(values), confidence, band(of_model + of_measurement))


def regression_of(fit: Fit, index: int) -> Regression | None:
    """None for classes, and for a position whose fit failed."""
    if fit.models.target.levels:
        return None
    regression = Regression(fit, index)
    return regression if np.isfinite(regression.fitted).all() else None
