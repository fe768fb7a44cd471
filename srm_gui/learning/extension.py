"""More sizes at an end of a structure, for when the best position may lie beyond it."""

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats
from srm_gui.learning.family import Family
from srm_gui.learning.linear.nested import NestedFamily, next_sizes
from srm_gui.learning.nonlinear.fitting import CurveFamily
from srm_gui.learning.sample import Sample

MOST_COEFFICIENTS = 1_000


def longer(
    family: Family,
    sample: Sample,
    sizes: Floats,
    train_rows: int,
    *,
    simpler: bool = False,
    rows_per_term: float = 2,
) -> Floats | None:
    """`sizes`, from simple to complex, with a few more at the complex end or, if asked, at the simple one.

    `None` if the data allow no more.
    """
    rising, count = np.sort(sizes), min(max(len(sizes) // 2, 3), 6)
    upward = simpler == family.descending
    if isinstance(family, CurveFamily):
        more = np.array(family.affordable(sample), float)
    elif isinstance(family, NestedFamily) and upward:
        room = min(train_rows / rows_per_term, MOST_COEFFICIENTS) / max(1, sample.classes - 1)
        more = np.array(
            [size for size in family.beyond(sample, rising, count) if family.terms(sample, size) <= room]
        )
    elif family.logarithmic and family.whole_sizes and upward:  # each costs as much as all before it
        more = np.ceil(rising[-1] * 1.6 ** np.arange(1, 3))
    elif family.logarithmic and rising[0] > 0:
        end, inner = (rising[-1], rising[-2:][0]) if upward else (rising[0], rising[:2][-1])
        ratio = max(end / inner, inner / end, 1.5) ** (1 if upward else -1)
        more = np.array([float(f"{end * ratio**step:.3g}") for step in range(1, count + 1)])
    elif upward:
        more = next_sizes(rising, count)
    else:
        more = np.floor(-next_sizes(-rising[::-1], count))
    more = np.clip(more, family.least_size, family.largest_size(sample, train_rows)[0])
    more = np.round(more) if family.whole_sizes else more
    found = np.union1d(rising, more[more > rising[-1]] if upward else more[more < rising[0]])
    if not len(sizes) < len(found) <= limits.POSITIONS.most:
        return None
    return found[::-1] if family.descending else found
