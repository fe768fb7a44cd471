"""A column that says whom or what each row measures. A model must be tested on subjects that it has not seen."""

import re
from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.study.data.screening import QUANTITY_NAME, REMARK_NAME, names_subjects
from srm_gui.study.data.table import Column
from srm_gui.study.detection.measures import MOST_ROWS, ranks, share_explained
from srm_gui.study.detection.replicates import FEWEST_SETS
from srm_gui.study.detection.standards import CALENDAR_NAME, TIME_NAME

_NUMBER = r"[\W_]*(no|nr|num|number|name|code)?\W*"
LABEL_NAME = re.compile(
    rf"(name|item|individual|mouse|rat|tablet|vial|probe|próbka|muestra|échantillon){_NUMBER}", re.IGNORECASE
)
BEING_NAME = re.compile(
    r"(individual|person|volunteer|child|infant|student|mouse|rat|rabbit|dog|pig|cow|calf|horse|mare|sheep|"
    rf"chick|bird|fish|plant|tree){_NUMBER}",
    re.IGNORECASE,
)
VISIT_NAME = re.compile(r"(age|visit|occasion|wave|session)([\W_].*)?", re.IGNORECASE)
FEWEST_UNNAMED = 10  # subjects, below which their means could be rough or smooth by chance


def repeating_identifier(columns: Sequence[Column], target: Column) -> Column | None:
    """By its heading, as names whose rows agree in the target, or as the numbers of those followed over time."""
    times = [column for column in columns if _is_time(column)]
    for column in columns:
        if column.kind == "date" or column.missing > len(column.values) / 10 or (column.values[:20] % 1 > 0).any():
            continue
        if _names_subjects(column, target) or any(_followed(column, time, target) for time in times[:3]):
            return column
    return None


def _names_subjects(column: Column, target: Column) -> bool:
    named = names_subjects(column.name)
    # Under “Fish”, names without a number are species.
    numbered = BEING_NAME.fullmatch(column.name) and all(re.search(r"\d", label) for label in column.labels[:20])
    names = column.kind == "text" or (column.labelled and LABEL_NAME.fullmatch(column.name))
    if not (named or numbered or (names and not REMARK_NAME.fullmatch(column.name))):
        return False
    levels, sets, counts = np.unique(column.present, return_inverse=True, return_counts=True)
    if not FEWEST_SETS <= len(levels) <= (0.8 if named else 0.5) * len(sets) or (levels % 1).any():
        return False
    if numbered and counts.max() <= 1.6 * np.median(counts):  # a count of fish has some far commoner values
        return True
    return named or (column.labelled and _alike(sets, target.values[~np.isnan(column.values)]))


def _is_time(column: Column) -> bool:
    names = (TIME_NAME, VISIT_NAME, CALENDAR_NAME)
    return column.kind == "date" or (not column.labelled and any(own.fullmatch(column.name) for own in names))


def _followed(column: Column, time: Column, target: Column) -> bool:
    """Whether each number occurs once at each time, and the target differs by it as by a name, not an amount."""
    if column.labelled or _is_time(column) or QUANTITY_NAME.fullmatch(column.name):
        return False
    rows = np.flatnonzero(~np.isnan(column.values + time.values + target.values))[: 50 * MOST_ROWS]
    levels, sets = np.unique(column.values[rows], return_inverse=True)
    if not FEWEST_UNNAMED <= len(levels) <= len(rows) / 2 or (levels % 1).any():
        return False
    visits = np.unique(time.values[rows], return_inverse=True)[1]
    counts = np.bincount(visits)
    if np.mean(counts) < 3 or len(np.unique(sets * len(counts) + visits)) < 0.98 * len(rows):
        return False
    own = target.values[rows] - (np.bincount(visits, target.values[rows]) / counts)[visits]
    means = ranks(np.bincount(sets, own) / np.bincount(sets))
    # Means in a random order step by twice their variance; those along an amount, by far less.
    return _alike(sets, own) and bool(np.mean(np.diff(means) ** 2) > 0.7 * means.var())


def _alike(sets: Indices, values: Floats) -> bool:
    freedom = min(int(sets.max()), len(sets) - int(sets.max()) - 1)
    return share_explained(sets, values) > max(0.1, 2 / np.sqrt(freedom))
