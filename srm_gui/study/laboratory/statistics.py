"""What a method's validation asks of a fitted curve: standard errors, lack of fit, and limits of detection."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from srm_gui.arrays import Floats
from srm_gui.learning.families.polynomial import Legendre
from srm_gui.learning.linear.basis import LinearPath
from srm_gui.learning.nonlinear.curves import Curve
from srm_gui.learning.preparation.step import prepare_inputs
from srm_gui.study.laboratory.regression import Regression

DETECTION, QUANTIFICATION = 3.3, 10.0  # standard deviations, as in ICH Q2
LOOSE_RATIO = 100  # a rate or a dose whose interval spans more than this is not determined
DOSES = ("EC50", "Midpoint")


class Estimate(NamedTuple):
    """All but the value are NaN where standard errors are not valid, or the rows do not determine it."""

    name: str
    value: float
    error: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan  # against zero; only for the coefficient of a term


def codable(regression: Regression) -> bool:
    path = regression.path
    return isinstance(path, LinearPath) and isinstance(path.basis, Legendre) and not path.through_origin


def estimates(regression: Regression, level: float = 0.95, *, coded: bool = False) -> list[Estimate]:
    """A nonlinear curve's parameters, or the coefficients of a least-squares formula; else none.

    `coded` takes each input of a `codable` model from −1 to 1. Only then does a linear term's test mean
    something beside its square: it is of the slope at the centre of the region, not at zero.
    """
    if regression.curve and regression.classical:
        return _parameters(regression, regression.curve, level)
    if regression.curve:
        return [Estimate(own.name, own.value) for own in regression.curve.parameters()]
    path, models = regression.path, regression.fit.models
    if not isinstance(path, LinearPath) or not regression.classical or not regression.identified:
        return []
    if coded and isinstance(basis := path.basis, Legendre):
        marks = models.encoding.indicator[basis.numeric]
        path = replace(
            path, basis=replace(basis, low=np.where(marks, basis.low, -1), span=np.where(marks, basis.span, 2))
        )
    formula = path.formula(regression.index, models.names)
    # A formula is linear in the coefficients, so it carries their covariance's root over to the user's units.
    carried = path.basis.formula(regression.covariance_root, models.names)
    errors = dict(zip(carried.terms, np.linalg.norm(carried.values, axis=1), strict=True))
    found = []
    for term, value in zip(formula.terms, formula.values[:, 0].tolist(), strict=True):
        error = errors[term]
        half = regression.quantile(level) * error
        p_value = 2 * scipy.special.stdtr(regression.freedom, -abs(value) / error) if error > 0 else np.nan
        found.append(Estimate(term, value, error, value - half, value + half, p_value))
    return found


def undetermined(regression: Regression) -> list[str]:
    """The parameters of a curve that the rows would not fix even if they were independent."""
    if regression.curve is None or not regression.decomposable:
        return []
    return [own.name for own in _parameters(regression, regression.curve, 0.95) if np.isnan(own.error)]


def beyond_the_doses(regression: Regression, estimate: Estimate) -> bool:
    """Whether it is a sigmoid's midpoint, and lies outside the measured range."""
    doses = prepare_inputs(regression.steps, regression.x)
    return estimate.name in DOSES and not doses.min() <= estimate.value <= doses.max()


def _parameters(regression: Regression, curve: Curve, level: float) -> list[Estimate]:
    parameters = curve.parameters()
    if not regression.identified:
        return [Estimate(parameter.name, parameter.value) for parameter in parameters]
    with np.errstate(over="ignore"):  # of a parameter that has run off
        errors = np.linalg.norm(_sensitivities(curve) @ regression.covariance_root, axis=1)
    found = []
    for (name, value, by_ratios), error in zip(parameters, errors.tolist(), strict=True):
        half = regression.quantile(level) * error
        if not by_ratios:
            found.append(Estimate(name, value, error, value - half, value + half))
        elif 2 * half < value * np.log(LOOSE_RATIO):
            found.append(Estimate(name, value, error, value * np.exp(-half / value), value * np.exp(half / value)))
        else:
            found.append(Estimate(name, value))
    return found


def _sensitivities(curve: Curve) -> Floats:
    """Parameters × coefficients, by central differences: the delta method's derivatives."""
    sizes = np.append(np.ones(len(curve.shape)), np.abs(curve.amplitudes) + 1e-3 * np.abs(curve.amplitudes).max())
    steps = 1e-6 * np.where(sizes > 0, sizes, 1)

    def moved(shift: Floats) -> Floats:
        return np.array(
            [found.value for found in curve.with_coefficients(curve.coefficients + shift).parameters()]
        )

    return np.asarray(np.column_stack([moved(shift) - moved(-shift) for shift in np.diag(steps)]) / (2 * steps))


class LackOfFit(NamedTuple):
    """The scatter of the levels' means about the model, over that of the replicates about their means."""

    f: float
    freedom: int
    pure_freedom: int
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < 0.05


def lack_of_fit(regression: Regression) -> LackOfFit | None:
    """None without replicates that differ, or without more levels than parameters."""
    if not regression.classical:
        return None
    level = np.unique(regression.x, axis=0, return_inverse=True)[1].ravel()
    weights, y = regression.weights, regression.y
    means = np.bincount(level, weights * y) / np.bincount(level, weights)
    pure, pure_freedom = float(weights @ (y - means[level]) ** 2), len(y) - len(means)
    freedom = round(regression.freedom) - pure_freedom
    if min(freedom, pure_freedom) < 1 or pure <= 1e-24 * float(weights @ y**2):
        return None
    f = max(regression.squares - pure, 0) / freedom / (pure / pure_freedom)
    return LackOfFit(f, freedom, pure_freedom, float(scipy.special.fdtrc(freedom, pure_freedom, f)))


def r_squared(regression: Regression) -> float:
    """Of the fitted rows, with their weights, about their mean."""
    total = regression.weights @ (regression.y - np.average(regression.y, weights=regression.weights)) ** 2
    return 1 - regression.squares / float(total)


class Limits(NamedTuple):
    detection: float
    quantification: float
    deviation: float  # σ, of one measurement at the lowest standard
    slope: float


def detection_limits(regression: Regression) -> Limits | None:
    """3.3 σ and 10 σ over the slope. None unless the model is a straight line."""
    x = regression.x[:, 0]
    if not regression.classical or regression.transformed or regression.curve or x.min() < 0:
        return None
    probes = np.linspace(x.min(), x.max(), 7)
    values = regression.values(probes[:, None])
    slopes = np.diff(values) / np.diff(probes)
    if slopes[0] == 0 or np.ptp(slopes) > 1e-9 * abs(slopes[0]):
        return None
    deviation = float(np.sqrt(regression.variances(probes[:1, None], values[:1])[1][0]))
    unit = deviation / abs(float(slopes[0]))
    return Limits(DETECTION * unit, QUANTIFICATION * unit, deviation, float(slopes[0]))
