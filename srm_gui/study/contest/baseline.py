"""Whether a model has found anything at all."""

from itertools import pairwise

import numpy as np
import scipy

from srm_gui.arrays import Floats
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.contest.paired import relative_losses

LEVEL = 0.1  # of the test, for one family


def beats_baseline(fit: Fit, index: int, tried: int = 1) -> bool:
    """Whether a position predicts better than the mean, or the classes' shares, by more than luck explains.

    It is a one-sided paired test, the stricter the more families were `tried`. A fit that has kept no baseline
    has the benefit of the doubt.
    """
    if fit.held_out is None:
        return True
    baselines = [fit.held_out.baseline]
    if fit.scheme == "forward" and fit.settings.time not in (fit.settings.inputs or ()):
        # Any drifting input stands in for time, so that an unrelated one seems to predict a drifting target.
        baselines.append(_recent_level(fit))
    level = LEVEL / tried**0.5  # the families are much alike, so they count as fewer tries than they are
    return all(_beats(fit, fit.held_out.outputs[:, index], baseline, level) for baseline in baselines)


def _beats(fit: Fit, outputs: Floats, baseline: Floats, level: float) -> bool:
    risks, units = relative_losses(fit, slice(None), np.stack([baseline, outputs], axis=1))
    count = len(units)
    error = np.sqrt((np.diff(units) ** 2).sum() / max(count - 1, 1) / count)
    return bool(
        np.log(risks[0] / risks[1]) > max(1e-6, error * scipy.special.stdtrit(max(count - 1, 3), 1 - level))
    )


def _recent_level(fit: Fit) -> Floats:
    """For each held-out row, the mean target of the span before its own."""
    assert fit.held_out is not None
    folds, recent = fit.held_out.folds, fit.held_out.baseline.copy()
    targets = np.eye(recent.shape[1])[fit.held_out_targets] if recent.shape[1] > 1 else fit.held_out_targets
    for before, fold in pairwise(np.unique(folds)):
        recent[folds == fold] = targets[folds == before].mean(axis=0)
    return recent
