"""Rows that measure one thing several times. One in training and its twin in testing would flatter a model."""

import re
from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.study.data.table import Column
from srm_gui.study.detection.measures import MOST_ROWS, matrix, monotone, planned, spaced, standardised

FEWEST_SETS = 5
LARGEST_SET = 12
# What marks a replicate at the end of a name: S01_1, S01 (2), S01-rep3, S1r2, Tablet 1a, Oak B, S01_1.spc.
MARKED = re.compile(
    r"(.*?[^\W_])(?:[\W_]+(?:(?:rep(?:licate|eat)?|r|scan|run|inj)[\W_]*)?(\d{1,3})|"
    r"(?<=\d)(?:rep|r)(\d{1,2})|(?:[\W_]+|(?<=\d))([a-l]))\W*(?:\.[a-z]\w{1,4})?",
    re.IGNORECASE,
)


def sets_by_name(column: Column) -> Indices | None:
    """For each row its set, if the names differ only in a mark such as _1 or a."""
    rows = len(column.values)
    if not column.labelled or column.missing > rows / 10 or len(column.labels) < 0.8 * (rows - column.missing):
        return None
    labels = [column.labels[int(value)] for value in column.present[:200]]
    if sum(bool(MARKED.fullmatch(label)) for label in labels) < len(labels) / 2:
        return None
    stems: dict[str, int] = {}
    set_of, marks = np.empty(len(column.labels), np.intp), set()
    for at, label in enumerate(column.labels):
        match = MARKED.fullmatch(label)
        stem = match[1] if match else label
        set_of[at] = stems.setdefault(stem.casefold(), len(stems))
        if match:
            marks.add((match[2] or match[3] or match[4]).lstrip("0").casefold())
    sets = len(stems) + np.arange(rows)  # a row without a name is on its own
    sets[~np.isnan(column.values)] = set_of[column.present.astype(np.intp)]
    _, sets, sizes = np.unique(sets, return_inverse=True, return_counts=True)
    # Replicates are counted afresh in each set. A running number after a site's name is not.
    if not FEWEST_SETS <= len(sizes) <= 0.8 * rows or len(marks) > sizes.max() + 1:
        return None
    return sets


def sets_by_target(target: Column) -> Indices | None:
    """For each row its set, if each reference value was measured once and written beside several readings."""
    values = target.values
    head = np.unique(values[:MOST_ROWS], return_counts=True)[1]
    if len(head) < FEWEST_SETS + 1 or np.mean(head > 1) < 0.7:
        return None
    runs = np.append(0, np.cumsum(np.diff(values) != 0))
    sizes = np.bincount(runs)
    # Equal neighbours are also what a sorted table, or a slow and coarse instrument, gives.
    jumps = np.abs(np.diff(values[np.cumsum(sizes) - 1]))
    unordered = np.mean(sizes > 1) >= 0.8 and not monotone(values) and np.median(jumps) > 0.5 * values.std()
    if (planned(sizes) or unordered) and np.median(sizes) <= LARGEST_SET:
        return runs
    if len(values) <= MOST_ROWS and planned(head) and np.median(head) <= LARGEST_SET:
        return np.asarray(np.unique(values, return_inverse=True)[1])
    return None


def sets_by_traits(inputs: Sequence[Column]) -> Indices | None:
    """For each row its set, if several inputs describe a subject, and stay as they are over its rows."""
    numbers = [column for column in inputs[:100] if column.kind == "number"]
    if len(numbers) < 2:
        return None
    head = matrix(numbers, slice(MOST_ROWS))
    stays = np.diff(head, axis=0) == 0
    steady = np.flatnonzero(stays.mean(axis=0) >= 0.45)
    distinct = np.array([len(np.unique(head[:, at])) for at in steady])
    steady, distinct = steady[distinct >= 4], distinct[distinct >= 4]
    if len(steady) < 2:
        return None
    moves = ~stays[:, steady]
    runs = np.append(0, np.cumsum(moves.any(axis=1)))
    count, sizes = runs[-1] + 1, np.bincount(runs)
    # A new subject brings several new values at once. A grid, a rare count or a coarse instrument brings one.
    together = np.mean(moves.sum(axis=1)[moves.any(axis=1)] >= max(2, len(steady) / 2))
    kinds = len(np.unique(head[:, steady], axis=0))
    if count <= FEWEST_SETS or np.mean(sizes > 1) < 0.9 or together < 0.7 or np.prod(1.0 * distinct) < 3 * kinds:
        return None
    traits = matrix([numbers[at] for at in steady], slice(None))
    starts = np.append(True, (np.diff(traits, axis=0) != 0).any(axis=1))
    subjects = np.unique(traits[starts], axis=0, return_inverse=True)[1].ravel()
    return subjects[np.cumsum(starts) - 1] if subjects.max() >= FEWEST_SETS else None


def sets_by_inputs(inputs: Sequence[Column]) -> Indices | None:
    """For each row its set, if most rows have a few twins that are far nearer than any other row."""
    columns = [inputs[at] for at in spaced(len(inputs), 40).tolist()]
    head = matrix(columns, slice(MOST_ROWS))
    if len(head) < 2 * FEWEST_SETS:
        return None
    distinct = 1 + np.count_nonzero(np.diff(np.sort(head, axis=0), axis=0), axis=0)
    enough = max(FEWEST_SETS + 1, len(head) / LARGEST_SET)
    measured = sum(c.kind == "number" and count >= enough for c, count in zip(columns, distinct, strict=True))
    radius = _twin_radius(standardised(head)) if measured else None
    if radius is None:
        return None
    scale = head.std(axis=0)
    points = (matrix(columns, slice(None)) - head.mean(axis=0)) / np.where(scale > 0, scale, np.inf)
    sets = _linked(points, radius)
    sizes = np.bincount(sets)
    if len(sizes) < FEWEST_SETS or sizes.max() > max(len(sets) / 4, LARGEST_SET):
        return None
    # In one or two inputs, rounding and chance make twins too, but not the same number of them each time.
    return sets if measured >= 3 or planned(sizes) else None


def _twin_radius(points: Floats) -> float | None:
    """A distance with an empty ring around it: within it lie a row's twins, and far beyond it all the rest."""
    probes, squares = spaced(len(points), 48), (points**2).sum(axis=1)
    distances = squares[probes, None] + squares - 2 * points[probes] @ points.T
    count = min(LARGEST_SET + 1, len(points) // 3)
    nearest = np.sqrt(np.maximum(np.sort(np.partition(distances, count, axis=1)[:, : count + 1]), 1e-10))[:, 1:]
    radii = 1.001 * np.unique(nearest[:, :-1])
    radii = radii[spaced(len(radii), 100), None, None]
    twins, near = (nearest <= radii).sum(axis=2), (nearest <= 2.5 * radii).sum(axis=2)
    clear = (twins == near) & (twins < count)
    shares = np.where(clear.mean(axis=1) >= 0.8, (clear & (twins > 0)).mean(axis=1), 0)
    return 1.5 * float(radii.ravel()[shares.argmax()]) if shares.max() >= 0.5 else None


def _linked(points: Floats, radius: float) -> Indices:
    """The sets of rows that lie within the radius of each other."""
    if len(points) > 3 * MOST_ROWS:  # the first rows had their twins among them, so these follow each other
        return np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1) > radius))
    squares = (points**2).sum(axis=1)
    cuts = (slice(start, start + 200) for start in range(0, len(points), 200))
    near = (squares[cut, None] + squares - 2 * points[cut] @ points.T <= radius**2 for cut in cuts)
    first = np.concatenate([own.argmax(axis=1) for own in near])
    while (first[first] < first).any():
        first = np.minimum(first, first[first])
    return np.asarray(np.unique(first, return_inverse=True)[1])


def same_sets(sets: Indices, column: Column) -> bool:
    """Whether the column has one value for each set, and another for every other."""
    if column.missing:
        return False
    values = np.empty(sets.max() + 1)
    values[sets] = column.values
    return bool((values[sets] == column.values).all()) and len(np.unique(values)) == len(values)
