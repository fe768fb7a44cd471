"""Which new rows lie outside the fitted data."""

from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.learning.sample import standardisation
from srm_gui.study.analysis.fit import Fit
from srm_gui.work import blocks

MOST_ROWS = 1_000
PENALTY = 0.05  # on standardised inputs: directions in which they vary less than this count as that wide
MARGIN = 3  # times the greatest leverage of a fitted row


def extrapolated(fit: Fit, values: Sequence[Floats]) -> Mask:
    """Rows with a level that never occurred, an input beyond its range, or a far-off combination of inputs."""
    inputs = fit.models.encoding.inputs
    numeric = [at for at, variable in enumerate(inputs) if not variable.levels]
    # Among many inputs some are a little out of range by chance, so the slack grows with their number.
    slack = max(len(numeric) - 2, 0) / 100
    beyond = np.zeros(len(values[0]), bool)
    for variable, own in zip(inputs, values, strict=True):
        reach = slack * (variable.high - variable.low)
        beyond |= own < 0 if variable.levels else (own < variable.low - reach) | (own > variable.high + reach)
    if len(numeric) > 2:
        fitted = fit.inputs(slice(None, None, 1 + fit.rows // MOST_ROWS))
        beyond |= _far_off(*(np.column_stack([own[at] for at in numeric]) for own in (fitted, values)))
    return beyond


def _far_off(fitted: Floats, new: Floats) -> Mask:
    """By leverage under a slight ridge, against that of each fitted row when it is left out."""
    typical = np.nansum(fitted, axis=0) / np.maximum((~np.isnan(fitted)).sum(axis=0), 1)
    fitted = np.where(np.isnan(fitted), typical, fitted)
    centre, scale = standardisation(fitted)
    left, lengths, directions = np.linalg.svd((fitted - centre) / scale, full_matrices=False)
    ridge = PENALTY * len(fitted)
    own = left**2 @ (lengths**2 / (lengths**2 + ridge))
    limit = MARGIN * (own / (1 - own)).max()
    far = np.empty(len(new), bool)
    for cut in blocks(*new.shape):
        z = np.nan_to_num((new[cut].clip(-1e150, 1e150) - centre) / scale).clip(-1e100, 1e100)
        scores = (z @ directions.T) ** 2
        far[cut] = scores @ (1 / (lengths**2 + ridge)) + ((z**2).sum(axis=1) - scores.sum(axis=1)) / ridge > limit
    return far
