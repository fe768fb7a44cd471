"""Which rows of a table are analysed, and how much each counts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.errors import InputError
from srm_gui.study.data.table import Column, Table
from srm_gui.study.setup.settings import WEIGHTS, Settings
from srm_gui.wording import counted, listing


def usable_rows(table: Table, settings: Settings) -> tuple[Mask, list[str]]:
    """The rows with a target and some input, less those excluded; and notes on the others, and on the gaps."""
    used, notes = np.ones(table.rows, bool), []
    if settings.exclude:
        if max(settings.exclude) > table.rows:
            raise InputError(
                f"Row {max(settings.exclude):,} cannot be excluded: the table has {table.rows:,} rows."
            )
        used[np.array(settings.exclude) - 1] = False
        notes.append(f"Excluded by the analyst: {counted(int((~used).sum()), 'row')}.")
    inputs = table.select(settings.inputs or ())
    needed = [table[name] for name in (settings.target, settings.group, settings.time) if name]
    if weights := _weight_column(table, settings):
        needed.append(weights)
        if (weights.values == 0).any():
            notes.append(f"Left out {counted(int((weights.values == 0).sum()), 'row')} of zero weight.")
            used &= weights.values != 0
    before = int(used.sum())
    if settings.gaps == "drop" or len(inputs) == 1 or settings.weights in ("1/x", "1/x2"):
        needed += inputs
    for column in needed:
        if column.missing:
            used &= ~np.isnan(column.values)
    causes = _gaps(needed)
    if all(column.missing for column in inputs):
        blank = used & np.all([np.isnan(column.values) for column in inputs], axis=0)
        used &= ~blank
        if blank.any():
            causes.append(f"{blank.sum():,} without any input")
    rows = int(used.sum())
    if rows < 3:
        cause = f" Values are missing: {listing(causes, 5)}." if causes else ""
        raise InputError(
            f"An analysis needs at least 3 rows with a target and inputs, and there are {rows}.{cause}"
        )
    if rows < before:
        notes.append(
            f"Left out {before - rows:,} of {table.rows:,} rows for missing values: {listing(causes, 5)}."
        )
    if filled := _gaps(inputs, used):
        notes.append(f"Rows with missing inputs are used: {listing(filled, 5)}.")
    return used, notes


def keep(columns: Sequence[Column], rows: Mask) -> list[Column]:
    if rows.all():
        return list(columns)
    return [replace(column, values=column.values[rows]) for column in columns]


def _gaps(columns: Sequence[Column], rows: Mask | slice = slice(None)) -> list[str]:
    counts = {column.name: int(np.isnan(column.values[rows]).sum()) for column in columns if column.missing}
    return [
        f"{counts[name]:,} in {name}" for name in sorted(counts, key=lambda n: (-counts[n], n)) if counts[name]
    ]


def _weight_column(table: Table, settings: Settings) -> Column | None:
    if settings.weights is None or settings.weights in WEIGHTS:
        return None
    column = table[settings.weights]
    if column.kind != "number" or (column.values < 0).any():
        raise InputError(f"The weights “{column.name}” must be numbers, and none of them negative.")
    return column


def row_weights(table: Table, settings: Settings, used: Mask | None = None) -> Floats | None:
    """The weights of the rows that are used, or of all, with a mean of 1."""
    if settings.weights in (None, "none"):
        return None
    rows = slice(None) if used is None else used
    if column := _weight_column(table, settings):
        weights = column.values[rows]
    else:
        assert settings.weights is not None and settings.target is not None
        size = np.abs(_weighing_column(table, settings).values[rows])
        if not (size > 0).any():
            raise InputError(f"The weights {settings.weights} need values that are not zero.")
        least = size[size > 0].min()  # a blank is about as noisy as the lowest standard
        weights = (least / np.maximum(size, least)) ** (2 if settings.weights.endswith("2") else 1)
    return np.asarray(weights / np.nanmean(weights))


def _weighing_column(table: Table, settings: Settings) -> Column:
    names = settings.inputs if settings.weights in ("1/x", "1/x2") else (settings.target,)
    numeric = [table[name] for name in names or () if name and table[name].kind == "number"]
    if len(numeric) != 1:
        needs = "exactly one numeric input" if names is settings.inputs else "a numeric target"
        raise InputError(f"The weights {settings.weights} need {needs}. Give a column of weights instead.")
    return numeric[0]
