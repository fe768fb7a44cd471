"""Rows that depend on their neighbours, by date or in the file's order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.study.data.screening import unfit
from srm_gui.study.data.table import CLOCKS, Column
from srm_gui.study.detection.dependence import (
    beyond_chance,
    lag_correlation,
    shuffling_flatters,
    stretches,
    unexplained,
    wanders,
)
from srm_gui.study.detection.measures import MOST_ROWS, correlation, matrix, monotone, ranks, spaced
from srm_gui.study.detection.standards import CALENDAR_NAME, TIME_NAME

BIRTH_NAME = re.compile(r"birth|born|\bdob\b|geburt|naissance|urodz", re.IGNORECASE)
SEASON_NAME = re.compile(r"(month|quarter|season|week(day)?|hour|dow|day[\W_]?of.*)([\W_].*)?", re.IGNORECASE)
FEWEST_ROWS = 20
FEWEST_TIMES = 8
PLAIN_DEPENDENCE = 0.5
WEEK = 7 * 86_400


@dataclass(frozen=True)
class Series:
    scheme: str  # forward or blocked
    time: str | None  # or else the rows' own order


def find_series(
    target: Column, inputs: Sequence[Column], others: Sequence[Column], *, classes: bool
) -> Series | None:
    """`others` are the columns without a role. The target has no gaps."""
    if len(target.values) < FEWEST_ROWS / 2:
        return None
    y = target.values
    if classes:
        levels, counts = np.unique(y[spaced(len(y))], return_counts=True)
        y = 1.0 * (y == levels[counts.argmax()])
    for clock in [column for column in (*others, *inputs) if _is_clock(column, inputs)][:3]:
        order = np.argsort(clock.values, kind="stable")[: len(y) - clock.missing]
        if classes and _in_few_runs(target.values[order]):
            continue
        if _depends_in_time(y, inputs, clock, order):
            # The first span alone trains a model, which needs more than one class.
            learnable = not classes or np.ptp(target.values[order[: len(order) // 11 + 1]]) > 0
            if clock.missing and monotone(order):  # the file's order serves, and costs no row
                return Series("forward" if learnable else "blocked", None)
            return Series("forward" if learnable else "blocked", clock.name)
    if _in_few_runs(target.values) if classes else _mostly_one_way(y[stretches(np.arange(len(y)))]):
        return None  # merely sorted by the target
    scheme = _scheme_in_file_order(y, inputs, others)
    return Series("blocked" if classes else scheme, None) if scheme else None


def marks_season(column: Column) -> bool:
    """A category, a switch or a place in the calendar: it comes round again, and cannot follow a trend."""
    return column.labelled or bool(SEASON_NAME.fullmatch(column.name)) or len(np.unique(column.present)) <= 2


def _is_clock(column: Column, inputs: Sequence[Column]) -> bool:
    named = TIME_NAME.fullmatch(column.name) or CALENDAR_NAME.fullmatch(column.name) or column.unit in CLOCKS
    counter = len(inputs) == 1 and column is inputs[0] and unfit(column) == "row numbers"
    if not (named or counter or column.kind == "date"):
        return False
    if column.labelled or column.missing > len(column.values) / 10 or BIRTH_NAME.search(column.name):
        return False
    some = column.present[spaced(len(column.present))]
    times = len(np.unique(some))
    if column.kind == "date" or times < FEWEST_TIMES:
        return times >= FEWEST_TIMES
    # A year that many rows share, such as a car's, describes them as any other input does.
    return times == len(some) or (monotone(some) and times >= len(some) / 4)


def _depends_in_time(y: Floats, inputs: Sequence[Column], clock: Column, order: Indices) -> bool:
    others = [column for column in inputs if column is not clock]
    span = clock.values[order[-1]] - clock.values[order[0]]
    # What comes next on a calendar is the future. A stopwatch starts again, and may have timed a mere curve.
    calendar = span > WEEK if clock.kind == "date" else bool(CALENDAR_NAME.fullmatch(clock.name))
    rows = stretches(order)
    drifting = [column for column in others[:50] if _drifts(column, rows)]
    logged = clock.kind == "date" and clock not in inputs
    if calendar or ((drifting or logged) and not any(_swept(column, rows) for column in drifting)):
        known = others if calendar or logged else [*others, clock]
        if _depends(y, known, rows):
            return True
        # Several series, one below the other, each follow their own past.
        rows = stretches(np.arange(len(y)))
        stacked = not monotone(order) and _mostly_one_way(clock.values[rows])
        return stacked and _depends(y, known, rows)
    return _wanders_along(y, [column for column in others if column not in drifting], order)


def _scheme_in_file_order(y: Floats, inputs: Sequence[Column], unused: Sequence[Column]) -> str | None:
    order = np.arange(len(y))
    rows = stretches(order)
    own = lag_correlation(y[rows])
    if len(rows) < FEWEST_ROWS or not beyond_chance(own, len(rows)):
        return None
    swept = _sort_keys(inputs, rows) or [column for column in inputs[:50] if _swept(column, rows)]
    others = [column for column in inputs if column not in swept]
    if swept and not any(_drifts_beside(column, swept, rows) for column in others[:12]):
        # Sorted by one input, or a grid of several.
        return "blocked" if len(swept) == 1 and _wanders_along(y, others, order) else None
    # A table sorted by a measurement that is no input, such as a second response, is no series either.
    sorters = [c for c in unused[:50] if c.kind == "number" and not unfit(c) and _sorted_measurement(c, rows)]
    if any(abs(correlation(ranks(c.values[rows]), ranks(y[rows]))) > np.sqrt(own) - 0.05 for c in sorters):
        return None
    if abs(correlation(ranks(y[rows]), 1.0 * rows)) > 0.85 and not wanders(y):  # or by one that is not there
        return None
    # Without a date, nothing says that new rows come later, so a slight dependence matters only if it leaks.
    lagged = unexplained(y[rows], inputs, rows)[1]
    if not beyond_chance(lagged, len(rows), errors=1.8):
        return None
    if lagged < PLAIN_DEPENDENCE and not shuffling_flatters(y[rows], inputs, rows):
        return None
    # The level of a walk carries over from the blocks on both sides, so only its past may be known.
    walk = not swept and own > 0.8 and np.mean(np.diff(y[rows]) == 0) < 0.5 and wanders(y)
    return "forward" if walk else "blocked"


def _depends(y: Floats, inputs: Sequence[Column], rows: Indices) -> bool:
    """Less evidence is asked of the residuals where the target itself plainly follows its neighbours."""
    errors = 1.8 if beyond_chance(lag_correlation(y[rows]), len(rows)) else 3.0
    return beyond_chance(unexplained(y[rows], inputs, rows)[1], len(rows), errors)


def _wanders_along(y: Floats, others: Sequence[Column], order: Indices) -> bool:
    """Whether the target drifts in this order, once the other inputs have had their share."""
    rows = order[spaced(len(order))]
    residuals, lagged = unexplained(y[rows], others, rows)
    return lagged > 0 and wanders(residuals)


def _drifts(column: Column, rows: Indices) -> bool:
    values = column.values[rows]
    values = values[~np.isnan(values)]
    return (
        not column.labelled and len(values) >= FEWEST_ROWS and beyond_chance(lag_correlation(values), len(values))
    )


def _drifts_beside(column: Column, keys: Sequence[Column], rows: Indices) -> bool:
    """Whether the column drifts on its own, and not only with the inputs that the rows are sorted by."""
    if not _drifts(column, rows):
        return False
    residuals, lagged = unexplained(matrix([column], rows)[:, 0], keys, rows)
    return bool(residuals.var() > 0.02 and beyond_chance(lagged, len(rows)) and lagged > 0.5)


def _swept(column: Column, rows: Indices) -> bool:
    """Whether an instrument ran through the column's values: up, down, or there and back at a steady rate."""
    steps = np.diff(column.values[rows])
    if column.labelled or np.mean(np.abs(steps) > 0) < 0.5:
        return False
    usual = np.nanmedian(np.abs(steps))
    steady = (
        np.mean(np.abs(np.abs(steps) - usual) < 0.2 * usual) > 0.8 and np.mean(steps[1:] * steps[:-1] > 0) > 0.9
    )
    return bool(steady or min(np.mean(steps < 0), np.mean(steps > 0)) < 0.02)


def _sorted_measurement(column: Column, rows: Indices) -> bool:
    values = column.values[rows]
    return monotone(values) and np.diff(values).std() > 0.5 * abs(np.diff(values).mean())


def _sort_keys(inputs: Sequence[Column], rows: Indices) -> list[Column]:
    """The inputs that the rows are sorted by, first key first; none unless they account for the whole order."""
    keys: list[Column] = []
    tied = np.ones(len(rows) - 1, bool)
    if len(inputs[0].values) > MOST_ROWS:
        tied &= np.diff(rows) == 1
    while tied.mean() > 0.5 or (keys and tied.any()):
        key = next((c for c in inputs[:50] if c not in keys and _orders(c, rows, tied)), None)
        if key is None:
            break
        keys.append(key)
        tied &= np.diff(key.values[rows]) == 0
    if tied.mean() <= 0.5:
        return keys
    return keys if len(keys) == len(inputs) else []


def _orders(column: Column, rows: Indices, tied: Mask) -> bool:
    """Whether the column goes one way wherever the earlier keys are tied."""
    values = column.values[rows]
    if column.labelled:  # labels may be sorted in any order of their own
        _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
        values = first[inverse]
    steps = np.diff(values)[tied]
    return bool((steps > 0).any() != (steps < 0).any())


def _mostly_one_way(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(min((steps > 0).sum(), (steps < 0).sum()) <= 0.12 * np.count_nonzero(steps))


def _in_few_runs(classes: Floats) -> bool:
    """Whether the rows are sorted by class, perhaps within a few larger parts."""
    return int(np.count_nonzero(np.diff(classes))) < 2 * len(np.unique(classes[spaced(len(classes))]))
