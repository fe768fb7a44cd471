"""Rows of totals and statistics that only their numbers give away."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.files.reading.profile import MEAN, TOTAL, is_summary
from srm_gui.study.data.table import Column

_MOST_LABELS = 20_000


def summary_rows(columns: Sequence[Column]) -> Indices:
    filled = [column for column in columns if not np.isnan(column.values[-1])]
    numbers = [column for column in columns if column.kind == "number"][-20:]
    with np.errstate(over="ignore", invalid="ignore"):
        if filled and filled[0] is not columns[0] and all(map(_ends_with_its_sum, filled)):  # nobody labelled it
            return np.array([len(columns[0].values) - 1])
        found = (_between_runs(column, numbers) for column in columns if 0 < len(column.labels) <= _MOST_LABELS)
        return next(filter(len, found), np.empty(0, np.intp))


def without(column: Column, rows: Indices) -> Column:
    """Nor does it keep the labels that only those rows had."""
    values = np.delete(column.values, rows)
    if not column.labelled:
        return replace(column, values=values)
    present = ~np.isnan(values)
    used, values[present] = np.unique(values[present], return_inverse=True)
    return replace(column, values=values, labels=tuple(column.labels[int(at)] for at in used))


def _ends_with_its_sum(column: Column) -> bool:
    values = column.present
    enough = column.kind == "number" and np.count_nonzero(values) > 3
    return bool(enough) and math.isclose(values[:-1].sum(), values[-1], rel_tol=1e-6)


def _between_runs(labels: Column, numbers: Sequence[Column]) -> Indices:
    """Subtotals, and the “Mean” and “SD” of replicates. These can be plain labels, so the numbers must agree."""

    def rows_of(kind: Callable[[str], Any]) -> Indices:
        return np.flatnonzero(
            np.isin(labels.values, [at for at, label in enumerate(labels.labels) if kind(label)])
        )

    rows = rows_of(is_summary)
    runs = [(above + 1, end) for above, end in pairwise([-1, *rows[:100]]) if end > above + 2]
    means = [run for run in runs if MEAN.fullmatch(labels.text(labels.values[run[1]]))]
    totals = [run for run in runs if TOTAL.fullmatch(labels.text(labels.values[run[1]]))]
    # A sum seldom agrees by chance, but a mean does, as at the centre point of a design.
    votes = [vote for column in numbers for vote in _agrees(column.values, means, np.mean)]
    if len(means) > 2 and 2 * sum(votes) > len(votes):
        return rows
    summed = any(any(_agrees(column.values, totals, np.nansum)) for column in numbers)
    return rows_of(TOTAL.fullmatch) if summed else rows[:0]


def _agrees(values: Floats, runs: Sequence[tuple[int, int]], summary: Callable[[Floats], Any]) -> list[bool]:
    """A column's vote on whether each run's summary stands right under it; none if it cannot show that."""
    rounding = 0.005 * (np.fmax.reduce(values) - np.fmin.reduce(values)) if runs else 0
    checks = [
        abs(values[end] - summary(values[start:end])) < min(0.4 * spread, rounding)
        for start, end in runs
        if (spread := np.ptp(np.nan_to_num(values[start:end]))) > 0 and not np.isnan(values[end])
    ]
    return [sum(checks) > 0.8 * len(checks)] if checks else []
