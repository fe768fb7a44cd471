"""A longer structure, for when the best position is at an end and a better one may lie beyond."""

import numpy as np

from srm_gui.learning.extension import longer
from srm_gui.learning.families import FAMILIES
from srm_gui.study.result import Result

SEEN_ROWS = 5_000  # enough to tell how many values an input has


def extended_sizes(result: Result) -> tuple[float, ...] | None:
    """The sizes with a few more beyond the chosen end; `None` if the choice is inside, or nothing is beyond."""
    fit, family, k = result.fit, result.fit.family, result.recommended
    if 1 < k < len(fit.sizes) or family.name not in FAMILIES:
        return None
    # A penalty that hardly moves the model any more has reached its limit.
    near = fit.empirical_risk[max(k - 2, 0) : k + 1]
    if family.descending and not family.whole_sizes and np.ptp(near) < 1e-3 * fit.empirical_risk[k - 1]:
        return None
    sample = fit.sample(np.arange(0, fit.rows, -(-fit.rows // SEEN_ROWS)))
    sizes = longer(
        family, sample, fit.sizes, fit.rows - fit.test_rows, simpler=k < len(fit.sizes), rows_per_term=1
    )
    return None if sizes is None else tuple(np.sort(sizes).tolist())
