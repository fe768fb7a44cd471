"""A table of measured signals, as an analyst lays it out, and the amounts in its samples."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Column, Table
from srm_gui.study.laboratory.inverse import Amounts, inverse, invertible
from srm_gui.study.laboratory.jobs import STANDARDS, job_of
from srm_gui.study.laboratory.regression import Regression
from srm_gui.study.laboratory.statistics import detection_limits

# Only a column that says so makes replicates: to average two samples would be a silent error.
SAMPLE = re.compile(
    r"(sample|specimen|unknown|probe|muestra|échantillon|próbka)s?[ _.-]*(name|id|no|nr|number|code|#)?\.?"
    r"|name|id",
    re.IGNORECASE,
)
OTHERS = re.compile(rf"{SAMPLE.pattern}|column|patient|subject|batch|lot|day|unk|[psu]?", re.IGNORECASE)
DILUTION = re.compile(r"dil|verdünn|^df$", re.IGNORECASE)
DISAGREE = "the replicates differ more than those of the standards"
UNDETECTED, UNQUANTIFIED = "below the limit of detection", "below the limit of quantification"
DISAGREE_CHANCE = 0.001


def unknowns_among_standards(fit: Fit) -> Table | None:
    """The rows of the fitted table that have a signal but no amount, if there are any."""
    if not invertible(fit) or fit.design != "standards":
        return None
    table, amount, signal = fit.table, fit.models.encoding.inputs[0].name, fit.models.target.name
    rows = np.isnan(table[amount].values) & ~np.isnan(table[signal].values)
    kept = [column for column in table.columns if column.name != amount]
    return Table(table.name, tuple(replace(c, values=c.values[rows]) for c in kept)) if rows.any() else None


def read_unknowns(fit: Fit, index: int, table: Table, level: float = 0.95) -> Table:
    """One row for each sample, with its `estimate`, `low`, `high` and `note`.

    Replicates stand side by side, or in rows that have the same sample name and dilution.
    """
    target = fit.models.target
    columns = signal_columns(fit, table.columns)
    signals = np.column_stack([target.read(column) for column in columns])
    keys = [column for column in table.columns if SAMPLE.fullmatch(column.name.strip()) and column not in columns]
    if keys:
        keys += [column for column in table.columns if DILUTION.search(column.name)]
    sample, firsts = _samples(keys, table.rows)
    present = ~np.isnan(signals)
    counts = np.bincount(sample, present.sum(axis=1))
    means = np.bincount(sample, np.nansum(signals, axis=1)) / np.where(counts, counts, np.nan)
    amounts = inverse(fit, index, means, level, np.maximum(counts, 1))
    regression = Regression(fit, index)
    if job_of(fit) in STANDARDS and (limits := detection_limits(regression)):
        for row in np.flatnonzero(amounts.estimate < limits.quantification).tolist():
            _remark(amounts, row, UNDETECTED if amounts.estimate[row] < limits.detection else UNQUANTIFIED)
    kept = [replace(c, values=c.values[firsts]) for c in (table.columns if len(firsts) == table.rows else keys)]
    if counts.max() > 1:
        squares = np.bincount(sample, np.nansum((signals - means[sample, None]) ** 2, axis=1))
        for row in _disagreeing(regression, amounts, squares, counts):
            _remark(amounts, row, DISAGREE)
        kept += [Column(f"mean {target.name}", "number", means), Column("replicates", "number", counts)]
    labels = tuple(dict.fromkeys(filter(None, amounts.notes)))
    codes = {label: float(at) for at, label in enumerate(labels)}
    added = [Column(name, "number", getattr(amounts, name)) for name in ("estimate", "low", "high")]
    added.append(Column("note", "text", np.array([codes.get(note, np.nan) for note in amounts.notes]), labels))
    taken = {column.name for column in added}
    kept = [replace(c, name=f"{c.name} (given)") if c.name in taken else c for c in kept]
    return Table(table.name, (*kept, *added))


def _remark(amounts: Amounts, row: int, note: str) -> None:
    amounts.notes[row] = "; ".join(filter(None, [amounts.notes[row], note]))


def signal_columns(fit: Fit, columns: Sequence[Column]) -> list[Column]:
    """The target's column; or its replicates, such as “Area 1” and “Area 2”; or the only column of numbers."""
    target = fit.models.target.name
    if named := [column for column in columns if column.name.strip().casefold() == target.strip().casefold()]:
        return named[:1]
    numbers = [
        column
        for column in columns
        if column.kind == "number"
        and not SAMPLE.fullmatch(column.name.strip())
        and not DILUTION.search(column.name)
    ]
    numbers = [column for column in numbers if column.name != fit.models.encoding.inputs[0].name]
    if len(numbers) == 1:
        return numbers
    series = _numbered(numbers)
    # “A260” and “A280” are no replicates, nor are “Sample 1” and “Sample 2”.
    found = [own for stem, own in series.items() if stem == target.casefold()] or [
        own for stem, own in series.items() if len(own) == len(numbers) and not OTHERS.fullmatch(stem)
    ]
    if found:
        return found[0]
    raise InputError(
        f"The table of unknowns needs a column of signals named “{target}”, with a row for each reading."
    )


def _numbered(columns: Sequence[Column]) -> dict[str, list[Column]]:
    """The columns whose names count 1, 2, 3, …, by what those names share."""
    series: dict[str, list[Column]] = {}
    for column in columns:
        if match := re.fullmatch(r"(.*?)[\W_]*(\d+)\W*", column.name.casefold()):
            own = series.setdefault(match[1], [])
            if int(match[2]) == len(own) + 1:
                own.append(column)
    return {stem: own for stem, own in series.items() if own}


def _samples(keys: list[Column], rows: int) -> tuple[Indices, Indices]:
    """Each row's sample, numbered as they appear, and each sample's first row. A row with no name is alone."""
    if not keys:
        return np.arange(rows), np.arange(rows)
    values = np.column_stack([np.nan_to_num(column.values, nan=-np.inf) for column in keys])
    alone = np.where(np.isnan(keys[0].values), np.arange(rows), -1)
    _, firsts, sample = np.unique(np.column_stack([values, alone]), axis=0, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[sample.ravel()], np.sort(firsts)


def _disagreeing(regression: Regression, amounts: Amounts, squares: Floats, counts: Floats) -> Indices:
    rows = np.flatnonzero((counts > 1) & ~np.isnan(amounts.estimate))
    if not len(rows):
        return rows
    x = amounts.estimate[rows, None]
    values = regression.values(x)
    variances = regression.variances(x, values)[1]
    if regression.transformed:
        variances = variances * regression.to_signals(values) ** 2
    critical = scipy.special.fdtri(counts[rows] - 1, regression.freedom, 1 - DISAGREE_CHANCE)
    return np.asarray(rows[squares[rows] / (counts[rows] - 1) > critical * variances])
