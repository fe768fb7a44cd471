"""Small measurements of columns, which several detectors share."""

from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.study.data.table import Column

MOST_ROWS = 2_000  # a detector judges a larger table by this many of its rows


def spaced(count: int, most: int = MOST_ROWS) -> Indices:
    """At most `most` of the indices below `count`, evenly spread."""
    return np.arange(count) if count <= most else np.linspace(0, count - 1, most).astype(np.intp)


def matrix(columns: Sequence[Column], rows: Indices | slice) -> Floats:
    """Rows × columns, with each gap filled by its column's mean."""
    values = np.array([column.values[rows] for column in columns]).T
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    means = np.nansum(values, axis=0) / np.maximum((~gaps).sum(axis=0), 1)
    return np.where(gaps, means, values)


def standardised(values: Floats) -> Floats:
    """Each column with mean 0 and deviation 1, or all zeros if it is constant."""
    shifted = values - values[0]
    shifted = shifted / np.maximum(np.abs(shifted).max(axis=0), 1e-300)  # so that no square overflows
    centred = shifted - shifted.mean(axis=0)
    return np.asarray(centred / np.maximum(np.sqrt((centred**2).mean(axis=0)), 1e-300))


def correlation(a: Floats, b: Floats) -> float:
    return float(standardised(a) @ standardised(b) / len(a))


def ranks(values: Floats) -> Floats:
    """Equal values share their mean rank."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[inverse])


def monotone(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def rounding_step(values: Floats) -> float:
    """The last decimal place that the values use, or 0 if they are not rounded."""
    for decimals in range(9):
        scaled = values * 10.0**decimals
        if np.abs(scaled - np.round(scaled)).max() <= min(1e-6, 1e-6 * np.abs(scaled).max()):
            return 10.0**-decimals
    return 0.0


def share_explained(sets: Indices, values: Floats) -> float:
    """The share of the values' variance that lies between the sets, adjusted for their number."""
    counts, scores = np.bincount(sets), standardised(values)
    within = scores - (np.bincount(sets, scores) / np.maximum(counts, 1))[sets]
    return float(1 - within @ within / max(len(sets) - int(np.count_nonzero(counts)), 1))


def planned(sizes: Indices) -> bool:
    """Whether sets of these sizes were repeated by plan: nearly all alike, as chance would not leave them."""
    usual = int(np.bincount(sizes).argmax())
    return usual > 1 and bool(np.mean(sizes == usual) >= 0.7)
