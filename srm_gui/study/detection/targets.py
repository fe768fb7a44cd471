"""Which column is the target when the user has not said, and whether it holds classes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.study.data.screening import REMARK_NAME, SUBJECT_NAME, unfit
from srm_gui.study.data.table import Column
from srm_gui.study.detection.measures import MOST_ROWS, monotone
from srm_gui.study.detection.standards import AMOUNT_NAME, MOST_READINGS, SIGNAL_NAME, find_levels

TARGET_NAME = re.compile(r"y|target|response|outcome|output|label|class|result", re.IGNORECASE)
FLAG_NAME = re.compile(
    r"(.*[\W_])?((?i:flags?|flagged|flg|q[acf]|qflag|valid|validated|validity|ok|checked|verified|excluded?|"
    r"provisional|definitive|checksum|(err(or)?|status|quality)[\W_]?code)([\W_].*)?)|.*[a-z](Flag|QC)",
)
STATE_NAME = re.compile(r"(.*[\W_])?(status|state|error|err|alarm|mode|quality)\W*", re.IGNORECASE)
OUTCOME = re.compile(r"fail|fault|defect|broke|reject|dead|died|default|fraud|churn|cancel", re.IGNORECASE)
AXIS_NAME = re.compile(r"(wave[\W_]?(length|number)|wellenlänge|lambda|λ|nm|raman shift)([\W_].*)?", re.IGNORECASE)
COUNT_NAME = re.compile(
    r"(.*[\W_])?(counter|index|no|nr|cycles?|scans?|steps?|run|frame|points?|seq(uence)?|ticks?|year|month|day|hour)\W*",
    re.IGNORECASE,
)
CLASS_NAME = re.compile(
    r"(.*[\W_])?(class(es|ification)?|label|category|type|kind|group|cluster|species|variety|cultivar|diagnosis|"
    r"klasse|klasa|classe|clase)([\W_]*(label|code|no|nr|number))?\W*",
    re.IGNORECASE,
)
MOST_CLASSES = 26
MOST_LEVELS = 12  # of a factor


def likely_targets(columns: Sequence[Column], spectrum: Collection[str]) -> tuple[list[Column], bool]:
    """The columns that could be the target, the likeliest first, and whether that one is only a guess."""
    usable = [column for column in columns if column.name not in spectrum and column.kind != "date"]
    if len(usable) > 100:  # among thousands of genes, a target stands at an end or has a name
        usable = [
            c for at, c in enumerate(usable) if not 50 <= at < len(usable) - 50 or TARGET_NAME.fullmatch(c.name)
        ]
    usable = [column for column in usable if not unfit(column)]
    fit = [column for column in usable if column.missing <= len(column.values) / 2] or usable
    if not fit:
        also = " a wavelength," if spectrum else ""
        raise InputError(
            f"No column can be the target: each is empty, constant, a date,{also} a key or free text."
        )
    spatial = {"x", "y", "z"} <= {column.name.casefold() for column in columns}
    named = [c for c in fit if TARGET_NAME.fullmatch(c.name) and not (spatial and len(c.name) == 1)]
    # Where all step evenly, as in an exact line, the last is still the likeliest.
    measured = [c for c in fit if not _is_flag(c) and not SUBJECT_NAME.fullmatch(c.name)] or fit
    likely = [column for column in measured if not _is_axis(column)] or measured
    sure = named[-1] if named else likely[0] if len(likely) == 1 else _signal(likely)
    first = sure or _by_position(columns, likely)
    return [first, *(column for column in reversed(likely) if column is not first)], sure is None


def _by_position(columns: Sequence[Column], likely: Sequence[Column]) -> Column:
    """The last column, unless the table ends in its rows' names, or in a factor of its one measurement."""
    last, numbers = columns[-1], [column for column in likely if column.kind == "number"]
    measured = [column for column in numbers if _is_measurement(column)]
    if len(measured) == 1 and _is_factor(likely[-1]):
        return measured[0]
    if last.kind == "text" and not last.missing and not REMARK_NAME.fullmatch(last.name) and len(numbers) > 2:
        return numbers[0]
    return likely[-1]


def _is_measurement(column: Column) -> bool:
    values = column.present[:MOST_ROWS]
    return len(np.unique(values)) > MOST_LEVELS and not _in_runs(values) and not monotone(values)


def _is_factor(column: Column) -> bool:
    """A few levels, listed in turn, as an experimenter sets them. Two may well be cases and controls."""
    if CLASS_NAME.fullmatch(column.name) and "group" not in column.name.casefold():
        return False
    return _in_runs(column.present) and 2 < len(np.unique(column.present)) <= MOST_LEVELS


def _in_runs(values: Floats) -> bool:
    return bool(np.mean(values[1:] != values[:-1]) <= 0.2)


def _signal(likely: Sequence[Column]) -> Column | None:
    """Of two columns, the one that was measured at the standards of the other."""
    if len(likely) != 2 or len(likely[0].values) > MOST_READINGS:
        return None
    known = ~np.isnan(likely[0].values + likely[1].values)
    first, last = (replace(column, values=column.values[known]) for column in likely)
    if len(np.unique(first.values)) > len(np.unique(last.values)) and not first.missing:
        levels = find_levels(last, first)
        if levels and levels.standards and levels.replicated:
            return likely[0]
    if SIGNAL_NAME.search(first.name) and AMOUNT_NAME.search(last.name) and not AMOUNT_NAME.search(first.name):
        levels = find_levels(last, first)
        if levels and levels.standards:
            return likely[0]
    levels = find_levels(first, last)
    return likely[1] if levels and levels.standards else None


def _is_flag(column: Column) -> bool:
    """A mark on a row's quality. A state that varies, such as a loan's status, may well be an outcome."""
    flag, state = FLAG_NAME.fullmatch(column.name), STATE_NAME.fullmatch(column.name)
    if not (flag or state):
        return False
    if not flag and any(OUTCOME.search(label) for label in column.labels[:6]):
        return False
    counts = np.unique(column.present[: 10 * MOST_ROWS], return_counts=True)[1]
    return bool(len(counts) <= 16 if flag else len(counts) <= 6 and counts.max() >= 0.85 * counts.sum())


def _is_axis(column: Column) -> bool:
    """A counter, or what an instrument stepped through."""
    values = column.present[:MOST_ROWS]
    if column.labelled or len(values) < 5:
        return False
    steps = np.diff(values)
    usual = np.median(steps)
    if AXIS_NAME.fullmatch(column.name) and monotone(values):
        return True
    if COUNT_NAME.fullmatch(column.name) and np.mean((steps == 0) | (steps == 1)) >= 0.6:
        return not (values % 1).any()
    return bool(usual != 0 and np.mean(np.abs(steps - usual) <= 1e-6 * abs(usual)) >= 0.9)


def holds_classes(target: Column) -> bool:
    """Labels, two values, or a few whole numbers under a name such as “class”."""
    values = target.present
    if target.labelled or not len(values):
        return target.labelled
    if len(np.unique(values[:100])) <= 2 and ((values == values.min()) | (values == values.max())).all():
        return True
    if target.kind != "number" or not CLASS_NAME.fullmatch(target.name) or (values % 1).any():
        return False
    return len(np.unique(values)) <= min(MOST_CLASSES, len(values) / 3)
