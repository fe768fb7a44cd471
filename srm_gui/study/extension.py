"""A longer structure, for when the best position is at an end and a better one may lie beyond."""

import numpy as np

from srm_gui.learning.families import FAMILIES
from srm_gui.learning.linear.nested import NestedFamily
from srm_gui.learning.sample import Sample
from srm_gui.study.result import Result

MOST_TERMS = 1_000


def extended_sizes(result: Result) -> tuple[float, ...] | None:
    """The sizes with a few more beyond the chosen end; `None` if the choice is inside, or nothing is beyond."""
    fit, family, k = result.fit, result.fit.family, result.recommended
    sizes = np.sort(fit.sizes)
    if 1 < k < len(sizes) or family.name not in FAMILIES:
        return None
    upward = fit.sizes[k - 1] == sizes[-1]
    end, inner = (sizes[-1], sizes[-2:][0]) if upward else (sizes[0], sizes[:2][-1])
    steps = np.arange(1, min(max(len(sizes) // 2, 3), 6) + 1)
    if family.logarithmic and sizes[0] > 0:
        ratio = max(max(end, inner) / min(end, inner), 1.5)
        more = np.array([float(f"{size:.3g}") for size in end * ratio ** (steps if upward else -steps)])
    else:
        more = end + (steps if upward else -steps) * max(abs(end - inner), 1)
    encoding, train_rows = fit.models.encoding, fit.rows // 2
    shape = Sample(np.empty((0, len(encoding.source))), np.empty(0), 0, encoding.source, encoding.indicator)
    more = np.clip(more, family.least_size, family.largest_size(shape, train_rows)[0])
    more = np.round(more) if family.whole_sizes else more
    if upward and isinstance(family, NestedFamily):
        more = more[[family.terms(shape, int(size)) <= min(fit.rows, MOST_TERMS) for size in more]]
    more = more[more > end] if upward else more[more < end]
    # A penalty that hardly moves the model any more has reached its limit.
    settled = (
        not family.whole_sizes
        and np.ptp(fit.empirical_risk[max(k - 2, 0) : k + 1]) < 1e-3 * fit.empirical_risk[k - 1]
    )
    return tuple(np.union1d(sizes, more).tolist()) if len(more) and not settled else None
