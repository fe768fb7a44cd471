"""Rows of totals and statistics: those that close a table, and those that only their numbers give away."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.files.reading.profile import MEAN, STATISTIC, TOTAL, Profile, is_bare_total
from srm_gui.files.reading.separators import Row
from srm_gui.study.data.parsing.cells import CellType
from srm_gui.study.data.table import Column

_MOST_LABELS = 20_000


def without_footer(rows: list[Row], profile: Profile) -> list[Row]:
    """A footer begins with a row that is plainly a summary or a remark; after it, a likely one is enough."""

    def closes(row: Row, *, apart: bool) -> bool:
        return profile.is_summary(row, last=True, apart=apart) or profile.is_remark(row, apart=apart)

    start = end = _statistics_start(rows, profile)
    while start > 1 and closes(rows[start - 1], apart=True):
        start -= 1
    return rows[: next((at for at in range(start, end) if closes(rows[at], apart=rows[at].apart)), end)]


def _statistics_start(rows: list[Row], profile: Profile) -> int:
    """Where the closing rows of statistics begin. Among known ones may stand others, such as “LOD” or “R²”."""
    summaries = [row for row in rows[2:][-15:] if profile.is_summary(row, last=True, apart=True)]
    for at, row in enumerate(summaries):
        start, known = rows.index(row), summaries[at:]
        closing = rows[start:]
        labels = {row.cells[row.filled[0]] for row in closing if row.types[row.filled[0]] is CellType.WORD}
        if (
            2 * len(known) >= len(labels) == len(closing) > 1
            and (len(known) > 1 or closing[0].apart)
            and labels.isdisjoint(row.cells[row.filled[0]] for row in rows[:start])
            and any(MEAN.fullmatch(label) or is_bare_total(label) for label in labels)
        ):
            return start
    return len(rows)


def summary_rows(columns: Sequence[Column]) -> Indices:
    with np.errstate(over="ignore", invalid="ignore"):
        if _ends_with_sums(columns):
            return np.array([len(columns[0].values) - 1])
        numbers = [column for column in columns if column.kind == "number"][-20:]
        for labels in (column for column in columns if 0 < len(column.labels) <= _MOST_LABELS):
            if len(found := _between_runs(labels, numbers)):
                return found
    return np.empty(0, np.intp)


def without(column: Column, rows: Indices) -> Column:
    """Nor does it keep the labels that only those rows had."""
    values = np.delete(column.values, rows)
    if not column.labelled:
        return replace(column, values=values)
    present = ~np.isnan(values)
    used, values[present] = np.unique(values[present], return_inverse=True)
    return replace(column, values=values, labels=tuple(column.labels[int(at)] for at in used))


def _ends_with_sums(columns: Sequence[Column]) -> bool:
    """Whether the last row is a row of totals that nobody labelled."""
    filled = [column for column in columns if not np.isnan(column.values[-1])]
    return (
        bool(filled)
        and filled[0] is not columns[0]
        and all(
            column.kind == "number"
            and np.count_nonzero(column.present) > 3
            and math.isclose(column.present[:-1].sum(), column.values[-1], rel_tol=1e-6)
            for column in filled
        )
    )


def _between_runs(labels: Column, numbers: Sequence[Column]) -> Indices:
    """Subtotals, and the “Mean” and “SD” of replicates. These can be plain labels, so the numbers must agree."""
    if not any(MEAN.fullmatch(label) or TOTAL.fullmatch(label) for label in labels.labels):
        return np.empty(0, np.intp)
    named = [at for at, label in enumerate(labels.labels) if STATISTIC.fullmatch(label) or TOTAL.fullmatch(label)]
    rows = np.flatnonzero(np.isin(labels.values, named))
    runs = [(above + 1, end) for above, end in pairwise([-1, *rows[:100]]) if end > above + 2]
    means, totals = (
        [run for run in runs if kind.fullmatch(labels.text(labels.values[run[1]]))] for kind in (MEAN, TOTAL)
    )
    # A sum seldom agrees by chance, but a mean does, as at the centre point of a design.
    summed = any((_agreement(column.values, totals, np.nansum) or 0) > 0.8 for column in numbers)
    votes = [share > 0.8 for column in numbers if (share := _agreement(column.values, means, np.mean)) is not None]
    if len(means) > 2 and 2 * sum(votes) > len(votes):
        return rows
    return np.flatnonzero(
        np.isin(labels.values, [at for at in named if summed and TOTAL.fullmatch(labels.labels[at])])
    )


def _agreement(values: Floats, runs: Sequence[tuple[int, int]], summary: Callable[[Floats], Any]) -> float | None:
    """The share of the runs whose summary stands right under them, of those that can show it."""
    rounding = 0.005 * (np.fmax.reduce(values) - np.fmin.reduce(values))
    checks = [
        abs(values[end] - summary(values[start:end])) < min(0.4 * spread, rounding)
        for start, end in runs
        if (spread := np.ptp(np.nan_to_num(values[start:end]))) > 0 and not np.isnan(values[end])
    ]
    return float(np.mean(checks)) if checks else None
