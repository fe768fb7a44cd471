"""Where new rows will fall that a small sample has not seen: in its gaps, and just past its edges.

A model can fit and test well at every row and still swing wildly there.
"""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.sample import standardisation

MOST_ROWS = 400  # more than these leave few gaps
MOST_COLUMNS = 256  # are enough to tell which rows are neighbours
NEIGHBOURS, REACH = 3, 0.75


def standardised(x: Floats) -> Floats:
    centre, scale = standardisation(x)
    return np.asarray((x - centre) / scale)


def pushed_to_edges(x: Floats) -> Floats:
    """Each row, pushed away from the mean of its neighbours. A row that is surrounded stays where it is."""
    z = standardised(x[:, :: 1 + x.shape[1] // MOST_COLUMNS])
    lengths = (z**2).sum(axis=1)
    squares = np.maximum(lengths[:, None] + lengths - 2 * (z @ z.T), 0)
    np.fill_diagonal(squares, np.inf)
    count = min(NEIGHBOURS, len(x) - 1)
    width = np.partition(squares, count - 1, axis=1)[:, :count].mean(axis=1, keepdims=True) + 1e-6
    weights = np.exp(-np.minimum(squares / width, 50))  # smooth, so that tied distances do no harm
    pushes = REACH * (np.eye(len(x)) - weights / weights.sum(axis=1, keepdims=True))
    return np.asarray(x + pushes @ (x - x.mean(axis=0)))
