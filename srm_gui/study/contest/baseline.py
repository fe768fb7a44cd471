"""Whether a model has found anything at all."""

from itertools import pairwise

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.comparison import first_late_span
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.contest.paired import relative_losses, sum_by_unit
from srm_gui.study.detection.measures import correlation

LEVEL = 0.1  # of the test, for one family
TREND_RISK = 0.6  # the most of the baseline's risk that a trend may leave in the late spans
FEW = 30  # independent rows, groups or spans


def beats_baseline(fit: Fit, index: int, tried: int = 1) -> bool:
    """Whether a position predicts better than the mean, or the classes' shares, by more than luck explains.

    It is a one-sided paired test, the stricter the more families were `tried`. A fit that has kept no baseline
    has the benefit of the doubt.
    """
    if fit.held_out is None:
        return True
    outputs = fit.held_out.outputs[:, index]
    level = LEVEL / tried**0.5  # the families are much alike, so they count as fewer tries than they are
    baselines = [fit.held_out.baseline, *([_recent_level(fit)] if faces_latest_level(fit) else [])]
    if any(all(_loses_less(fit, slots, outputs, own, level) for own in baselines) for slots in _trials(fit)):
        return True
    if faces_latest_level(fit):
        return False
    if _explains_levels(fit, index, level / 5) or _follows_trend(fit, index, level):
        return True
    # A rare class hardly moves the loss, but may well be ranked above the others. So may any class by the
    # luckiest of many inputs, and this test is sharp enough to see that.
    lower = fit.baseline_risks is not None and fit.cv_risk[index] < fit.baseline_risks.mean()
    return bool(fit.models.target.levels and lower and _ranks_classes(fit, outputs, level / len(fit.models.names)))


def faces_latest_level(fit: Fit) -> bool:
    """Whether the mean of the span before must be beaten too, as in a series whose time is no input.

    Any drifting input stands in for time, so that an unrelated one seems to predict a drifting target.
    """
    return fit.scheme == "forward" and fit.settings.time not in (fit.settings.inputs or ())


def _trials(fit: Fit) -> list[Indices | slice]:
    """The held-out rows on which a model may prove itself: all, or in a series also the late spans alone."""
    assert fit.held_out is not None
    late = np.flatnonzero(fit.held_out.folds >= first_late_span(fit.folds))
    return [slice(None), late] if fit.scheme == "forward" and len(late) > 1 else [slice(None)]


def _significant(mean: float, deviations: Floats, level: float) -> bool:
    """Whether a mean over independent units is above zero."""
    count = len(deviations)
    error = np.sqrt((deviations**2).sum() / max(count - 1, 1) / count)
    return bool(mean > max(1e-6, error * scipy.special.stdtrit(max(count - 1, 3), 1 - level)))


def _loses_less(fit: Fit, slots: Indices | slice, outputs: Floats, baseline: Floats, level: float) -> bool:
    risks, units = relative_losses(fit, slots, np.stack([baseline, outputs], axis=1)[slots])
    if _significant(np.log(risks[0] / risks[1]), np.diff(units), level):
        return True
    # One wild row adds much the same to both risks. That leaves their ratio in doubt, but not their difference.
    ratio = min(risks[1] / risks[0], 1)
    return len(units) >= FEW and _significant(1 - ratio, np.diff(units * [1, ratio]), level / 10)


def _explains_levels(fit: Fit, index: int, level: float) -> bool:
    """The regression's F test, for a formula on a few set levels, which are too few for a paired test.

    The held-out risk must be halved as well.
    """
    planned = fit.design in ("standards", "curve", "surface") and not fit.settings.group
    if not (planned and fit.family.readable and fit.loss.name == "squared") or fit.baseline_risks is None:
        return False
    parameters = fit.models.path.dimension[index]
    extra, spare = max(parameters - 1, 1), fit.rows - parameters
    if spare < 1 or fit.cv_risk[index] > fit.baseline_risks.mean() / 2:
        return False
    total = np.cov(fit.targets, aweights=fit.weights, ddof=0)
    critical = scipy.special.fdtri(extra, spare, 1 - level)
    return bool(total > fit.empirical_risk[index] * (1 + critical * extra / spare))


def _follows_trend(fit: Fit, index: int, level: float) -> bool:
    """Whether the spans' means rise or fall with time, by the regression's t test, and the late spans gain by it.

    A season that the model leaves out blurs the paired test, but largely cancels in a slope.
    """
    assert fit.held_out is not None
    if fit.scheme != "forward" or fit.models.target.levels or fit.baseline_risks is None:
        return False
    late = slice(first_late_span(fit.folds), None)
    spans, span = np.unique(fit.held_out.folds, return_inverse=True)
    if len(spans) < 4 or fit.fold_risks[late, index].mean() >= TREND_RISK * fit.baseline_risks[late].mean():
        return False
    means = np.bincount(span, fit.held_out_targets) / np.bincount(span)
    explained = correlation(1.0 * spans, means) ** 2
    return bool(explained * (len(spans) - 2) > scipy.special.fdtri(1, len(spans) - 2, 1 - level) * (1 - explained))


def _ranks_classes(fit: Fit, outputs: Floats, level: float) -> bool:
    """Mann and Whitney's test: within each fold, is each class's probability ranked higher where it occurred?"""
    assert fit.held_out is not None
    folds, ranks = fit.held_out.folds, np.empty(outputs.shape)
    for own, keys in zip(ranks.T, (2 * folds[:, None] + outputs.round(9)).T, strict=True):
        own[:] = _middle_ranks(keys) - _middle_ranks(folds)
    surprises = np.eye(outputs.shape[1])[fit.held_out_targets] - fit.held_out.baseline
    terms = (ranks * surprises).sum(axis=1) / np.bincount(folds)[folds]
    units = sum_by_unit(fit, slice(None), terms[:, None])
    return _significant(units.mean(), units - units.mean(), level)


def _middle_ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    return np.asarray(ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2


def _recent_level(fit: Fit) -> Floats:
    """For each held-out row, the mean target of the span before its own."""
    assert fit.held_out is not None
    folds, recent = fit.held_out.folds, fit.held_out.baseline.copy()
    targets = np.eye(recent.shape[1])[fit.held_out_targets] if recent.shape[1] > 1 else fit.held_out_targets
    for before, fold in pairwise(np.unique(folds)):
        recent[folds == fold] = targets[folds == before].mean(axis=0)
    return recent
