"""The capacity ln N of a set of functions (§2), from its dimension h and the sample size I."""

import numpy as np
import scipy

from srm_gui.arrays import Floats


def vc_bound(dimension: Floats, rows: int) -> Floats:
    """h(1 + ln(I/h)), by (19). The formula falls beyond h = I, so h stops there."""
    h = np.minimum(dimension, rows)
    return np.asarray(h * (1 + np.log(rows / h)))


def growth_sum(dimension: Floats, rows: int) -> Floats:
    """ln Σ C(I, j) over j ≤ h, by (18). A fractional h is interpolated."""
    h = np.minimum(dimension, rows)
    j = np.arange(int(np.ceil(h.max())) + 1)
    gammaln = scipy.special.gammaln
    sums = np.logaddexp.accumulate(gammaln(rows + 1) - gammaln(j + 1) - gammaln(rows - j + 1))
    return np.asarray(np.interp(h, j, sums))
