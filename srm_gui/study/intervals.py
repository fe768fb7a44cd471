"""Intervals for the error to expect, and for the target of a new row. See docs/calibration.md."""

from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration import noise
from srm_gui.learning.calibration.comparison import first_late_span
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.laboratory.regression import regression_of
from srm_gui.work import one_blas_thread

MOST_ROWS = 5_000  # of the held-out errors that a prediction interval is taken from
OPTIMISM = 2  # the model was chosen for its held-out errors, which flatters them as two coefficients would
FEW_ROWS = 40  # fewer errors than this show no skew

# For each kind of sample, the factors on `risk_terms` that give ln(low / C_k) and ln(high / C_k).
# `python -m training.constants risk` fits them. The last four kinds keep the factors of a fit without the third
# and fourth terms, since with those, groups and blocks were covered less often on other problems.
RISK_FACTORS = {
    "winner": ((-1.94, 0.0, 0.0, 0.0, 0.08), (1.76, 0.0, 2.5, 5.52, 0.0)),
    "rows": ((-2.21, 0.0, 0.0, -0.3, 0.3), (2.3, 0.0, 0.19, 11.53, 0.0)),
    "groups": ((-1.35, 0.0, 0.0, 0.0, 0.6), (2.8, 1.69, 0.0, 0.0, 0.06)),
    "blocks": ((-0.38, -1.63, 0.0, 0.0, 0.0), (13.77, 0.0, 0.0, 0.0, 0.0)),
    "time": ((-2.07, -2.29, 0.0, 0.0, 1.0), (1.42, 4.13, 0.0, 0.0, 1.0)),
    "design": ((-2.63, 0.0, 0.0, 0.0, 0.65), (4.85, 0.29, 0.0, 0.0, 0.18)),
}


def risk_interval(fit: Fit, index: int, contest_size: int = 1) -> tuple[float, float]:
    """Holds the true risk of one position with 90%, though it was chosen, and its family from `contest_size`."""
    risk = float(fit.cv_risk[index])
    if not fit.rounding < risk + risk_floor(fit) < 1e150:
        return risk, risk
    ends = np.exp(np.clip(np.array(RISK_FACTORS[kind_of(fit, contest_size)]) @ risk_terms(fit, index), -14, 14))
    low, high = (risk + risk_floor(fit)) * ends
    classes = len(fit.models.target.levels)
    bound = fit.loss.bound(1, classes) if classes else None
    return min(float(low), risk), max(min(float(high), bound or np.inf), risk)


def kind_of(fit: Fit, contest_size: int) -> str:
    if fit.scheme in ("forward", "blocked"):
        return "time" if fit.scheme == "forward" else "blocks"
    if fit.scheme == "levels" or fit.design in ("standards", "surface"):
        return "design"
    if fit.units is not None and fit.units.max() < fit.rows / 2:
        return "groups"
    # The winner among families was lucky, but it is seldom one of the models that go wild.
    return "winner" if contest_size > 2 and fit.rows >= 40 else "rows"


def risk_terms(fit: Fit, index: int) -> Floats:
    """What widens the interval, and last ln(a second estimate / C_k), which moves it.

    The first are C_k's relative error; what a small sample cannot see; the tails of the target, which show where
    the errors' do not yet; and the doubt about the choice, which is large where a model may go wild.
    """
    folds, floor = fit.fold_risks[:, index], risk_floor(fit)
    risk = folds.mean() + floor
    if fit.scheme == "forward":  # one span is to be predicted, and it varies as much as any
        heights, lateness = np.log((folds + floor) / risk + 1e-12), np.arange(1, len(folds) + 1)
        other = np.average(heights, weights=lateness)
        error, count = np.average((heights - other) ** 2, weights=lateness) ** 0.5, len(folds)
    else:
        other = np.log(min((fit.empirical_risk[index] + floor) / risk, 1) + 1e-6)
        error, count = _relative_error(fit, index, risk)
        error /= 1 + error  # where it is large, a few rows make it so, and they make C_k high rather than low
    cost = 0.0 if fit.calibration is None else np.log1p(fit.calibration.excess[fit.calibration.recommended])
    return np.array([error, 1 / count, _tails(fit, count), np.sqrt(min(cost, 1) / count), other])


def _tails(fit: Fit, count: int) -> float:
    """The relative error of a numeric target's own spread, kept below a half."""
    if fit.models.target.levels:
        return 0.0
    targets, weights = fit.targets, np.ones(fit.rows) if fit.weights is None else fit.weights
    centre = np.full((fit.rows, 1, 1), np.average(targets, weights=weights))
    losses = weights * fit.loss(centre, targets)[:, 0]
    error = (losses / (losses.mean() + 1e-300)).std() / count**0.5
    return float(error / (1 + 2 * error))


def risk_floor(fit: Fit) -> float:
    """No mistake in n rows does not show that there will be none."""
    return 0.5 / fit.rows if fit.models.target.levels else 0.0


def _relative_error(fit: Fit, index: int, risk: float) -> tuple[float, int]:
    """The standard error of C_k over C_k, and how many independent rows or clusters of rows were tested."""
    folds, held_out = fit.fold_risks[:, index] / risk, fit.held_out
    by_folds = float(folds.std(ddof=1) / fit.folds**0.5) if len(folds) > 1 else 0.0
    if held_out is None:
        return by_folds, fit.rows
    losses = fit.loss(held_out.outputs[:, index : index + 1], fit.held_out_targets)[:, 0] / risk
    if fit.weights is not None:
        losses = losses * fit.weights[held_out.rows]
    count = max(len(losses), min(fit.rows, fit.test_rows * fit.folds))
    by_rows = float(np.sqrt(losses.var() / count + (risk_floor(fit) / risk) ** 2 / 2))
    if (clusters := _clusters(fit)) is None:
        return by_rows, count
    return max(by_rows, by_folds), len(np.unique(clusters))


def _clusters(fit: Fit) -> Indices | None:
    """For each held-out row, the group, level or span whose errors may move together."""
    assert fit.held_out is not None
    if fit.scheme in ("forward", "blocked"):
        return fit.held_out.folds
    return None if fit.units is None else fit.units[fit.held_out.rows]


def prediction_interval(fit: Fit, index: int, values: Sequence[Floats], level: float) -> tuple[Floats, Floats]:
    """For a numeric target, and a fit with held-out predictions. `values` are as `Models.read` gives them."""
    assert fit.held_out is not None
    held_out, models, clusters = fit.held_out, fit.models, _clusters(fit)
    kept = np.arange(len(held_out.rows))
    if fit.scheme == "forward":
        kept = kept[held_out.folds >= first_late_span(fit.folds)]
    kept = kept[:: 1 + len(kept) // MOST_ROWS]
    clusters = None if clusters is None else clusters[kept]
    known, tested = fit.inputs(held_out.rows[kept]), models.limited(held_out.outputs[kept, index, 0])
    predicted = models.predict(values, index + 1).values

    errors = (fit.held_out_targets[kept] - tested) / _stated_scale(fit, known, tested)
    known_x, new_x = models.encoding.matrix(known), models.encoding.matrix(values)
    describe = noise.Descriptors.of(tested.clip(-1e100, 1e100), known_x)
    folds = (np.arange(len(kept)) if clusters is None else np.unique(clusters, return_inverse=True)[1]) % 10
    with one_blas_thread():
        at_known, at_new = noise.scales(errors, describe(tested, known_x), folds, describe(predicted, new_x))
    symmetric = len(kept) < FEW_ROWS or (clusters is not None and len(np.unique(clusters)) < FEW_ROWS)
    low, high = noise.error_range(errors / at_known, level, clusters, symmetric=symmetric)
    scale = at_new * _stated_scale(fit, values, predicted) * _beyond_one_span(fit, values)
    scale *= 1 + OPTIMISM / len(kept)
    if fit.scheme == "blocked" and clusters is not None:  # a block borders on training rows, as new ones do not
        scale *= 1 + noise.share_between(errors, clusters)
    lows, highs = predicted + low * scale, predicted + high * scale
    beyond = (new_x < np.fmin.reduce(known_x)) | (new_x > np.fmax.reduce(known_x))
    outside = beyond.any(axis=1) & np.isfinite(predicted)
    if outside.any() and (classical := _classical_interval(fit, index, new_x[outside], level)):
        lows[outside], highs[outside] = np.fmin(lows[outside], classical[0]), np.fmax(highs[outside], classical[1])
    return models.limited(lows), models.limited(highs)


def _classical_interval(fit: Fit, index: int, x: Floats, level: float) -> tuple[Floats, Floats] | None:
    """No held-out row lay outside the data, but least squares knows how far a small fit may stray there."""
    regression = regression_of(fit, index) if fit.rows <= MOST_ROWS else None
    return regression.bands(x, level).prediction if regression and regression.classical else None


def _stated_scale(fit: Fit, values: Sequence[Floats], predicted: Floats) -> Floats:
    """The noise's relative size as the weights, or a logarithm of the target, have it."""
    weights = fit.settings.weights or ""
    if weights in ("1/x", "1/x2"):
        column = next(at for at, variable in enumerate(fit.models.encoding.inputs) if variable.kind == "number")
        size, measured = values[column], fit.inputs()[column]
    elif weights in ("1/y", "1/y2") or fit.settings.transform == "log":
        size, measured = predicted, fit.targets
    else:
        return np.ones(len(predicted))
    least = np.abs(measured[measured != 0]).min()
    return np.asarray((np.maximum(np.abs(size), least) / least) ** (0.5 if weights in ("1/x", "1/y") else 1))


def _beyond_one_span(fit: Fit, values: Sequence[Floats]) -> Floats | float:
    """No fold looked further ahead than one span. Past that, errors are taken to grow as a random walk's do."""
    names = [variable.name for variable in fit.models.encoding.inputs]
    if fit.scheme != "forward" or fit.settings.time not in names:
        return 1.0
    column = names.index(fit.settings.time)
    times = fit.inputs()[column]
    spans: Floats = (values[column] - times.max()) * (fit.folds + 1) / np.ptp(times)
    return np.asarray(np.fmax(spans, 1) ** 0.5)
