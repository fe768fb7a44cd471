"""Between tables and what Python users hold: arrays and pandas DataFrames."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
lazy import pandas as pd

from srm_gui import limits
from srm_gui.arrays import Indices
from srm_gui.errors import InputError
from srm_gui.study.data.table import Column, Kind, ReadOptions, Table, kind_of_labels
from srm_gui.work import blocks, parallel_map
lazy from srm_gui.study.data.parsing.cells import is_mark
lazy from srm_gui.study.data.parsing.columns import parse_texts


def to_column(name: str, data: Any, wanted: Kind | None = None) -> Column:
    """Texts are read as the `wanted` kind, which is that of a fitted model's input."""
    if not hasattr(data, "iloc"):
        data = data if hasattr(data, "categories") else np.atleast_1d(data)
        if data.ndim == 2 and data.shape[1] == 1:
            data = data[:, 0]
    elif data.ndim == 2 and data.shape[1] == 1:
        data = data.iloc[:, 0]
    if data.ndim != 1:
        raise InputError(f"“{name}” must be one column of values, not of shape {data.shape}.")
    if data.dtype.kind == "c":
        raise InputError(f"“{name}” holds complex numbers. Give their parts as separate columns.")
    if isinstance(data.dtype, np.dtype) and data.dtype.kind in "fiub" and not _too_long(data):
        return Column(name, "number", _finite(np.array(data, dtype=float)))
    return _other_column(name, data, wanted)


def _too_long(data: Any) -> bool:
    """Whether it holds integers with more digits than a float does, as identifiers may."""
    return data.dtype.kind in "iu" and bool((data >= 10**15).any())


def _other_column(name: str, data: Any, wanted: Kind | None) -> Column:
    series = pd.Series(data).infer_objects()
    if isinstance(series.dtype, pd.PeriodDtype):
        series = pd.Series(series.dt.to_timestamp())
    if series.dtype == object and pd.api.types.infer_dtype(series) in ("date", "datetime"):
        series = pd.to_datetime(series, utc=True)
    if series.dtype.kind == "M":
        moments = pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")
        return Column(name, "date", moments.dt.total_seconds().to_numpy(float, na_value=np.nan))
    if series.dtype.kind == "m":
        series = series.dt.total_seconds()
    integers = pd.api.types.infer_dtype(series) == "integer" and bool((series.dropna() >= 10**15).any())
    if series.dtype == object and pd.api.types.infer_dtype(series) in _NUMBERS and not integers:
        series = series.astype("Float64")
    if series.dtype.kind in "fiub" and not integers:
        return Column(name, "number", _finite(series.to_numpy(float, na_value=np.nan, copy=True)))
    codes, labels = pd.factorize(series, sort=True)
    declared = isinstance(series.dtype, pd.CategoricalDtype)
    kind: Kind = "category" if declared else kind_of_labels(len(labels), int((codes >= 0).sum()))
    column = Column(name, kind, np.where(codes < 0, np.nan, codes), tuple(map(str, labels)))
    # A few whole numbers that were made strings are meant as labels.
    meant = declared or (kind == "category" and not integers and all(text.isdigit() for text in column.labels))
    return column if wanted in ("category", "text") or (meant and not wanted) else _parsed(column, codes, wanted)


def _parsed(column: Column, codes: Indices, wanted: Kind | None) -> Column:
    """Labels as the numbers or dates that they would be in a file. No note can tell of words that are lost."""
    try:
        parsed = parse_texts(column.name, codes, list(column.labels), wanted, ReadOptions())
    except InputError:
        return column
    if parsed.labelled:
        return column
    lost = sum(
        not is_mark(column.labels[at].strip() or "?") for at in codes[np.isnan(parsed.values) & (codes >= 0)]
    )
    return parsed if lost <= (0.2 * len(codes) if wanted or column.kind == "text" else 0) else column


_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")


def _finite(values: Any) -> Any:
    values[np.isinf(values)] = np.nan
    return values


def named(data: Any) -> bool:
    """Whether its columns have names of their own."""
    return hasattr(data, "columns") or isinstance(data, Mapping)


def to_columns(
    data: Any, names: Sequence[str] | None = None, kinds: Mapping[str, Kind] | None = None
) -> list[Column]:
    """The columns of a DataFrame, or of an array, whose columns get `names` or x1, x2, …"""
    kinds = kinds or {}
    if named(data):
        keys = list(getattr(data, "columns", data))
        found = [str(key) for key in keys]
        if len(set(found)) < len(found):
            raise InputError("Two columns of X have the same name. Rename one.")
        columns = [to_column(name, data[key], kinds.get(name)) for name, key in zip(found, keys, strict=True)]
        if len({len(column.values) for column in columns}) > 1:
            raise InputError("The columns of X differ in length.")
        units = getattr(data, "attrs", {}).get("units", {})  # so that they are treated as the file's are
        return [replace(own, unit=units[own.name]) if own.name in units else own for own in columns]
    if hasattr(data, "toarray"):
        limits.CELLS.check(data.shape[0] * data.shape[1], "X")
        data = data.toarray()
    try:
        array = np.atleast_1d(data)
    except ValueError:
        raise InputError("The rows of X differ in length.") from None
    if array.dtype.kind == "U" and not isinstance(data, np.ndarray):
        array = np.array(data, dtype=object)  # a list of rows may mix numbers and words
    if array.ndim not in (1, 2):
        raise InputError(f"X must have rows and columns, not the shape {array.shape}.")
    if array.ndim == 1:
        array = array[None, :] if names and len(names) > 1 else array[:, None]
        if names is None and getattr(data, "name", None) is not None:
            names = [str(data.name)]
    limits.COLUMNS.check(array.shape[1], "X")
    limits.CELLS.check(array.size, "X")
    names = names or [f"x{index + 1}" for index in range(array.shape[1])]
    if len(names) != array.shape[1]:
        raise InputError(f"X has {array.shape[1]} columns, but the model was given {len(names)}.")
    if array.dtype.kind in "fiub":
        matrix = np.empty(array.shape[::-1])

        def copy(block: slice) -> None:
            rows = array[block]
            matrix[:, block] = (_finite(rows.astype(float)) if np.isinf(rows).any() else rows).T

        list(parallel_map(copy, blocks(len(array), 4 * array.shape[1])))
        return [Column(name, "number", values) for name, values in zip(names, matrix, strict=True)]
    return [to_column(name, values, kinds.get(name)) for name, values in zip(names, array.T, strict=True)]


def to_frame(table: Table) -> pd.DataFrame:
    def series(column: Column) -> Any:
        if column.kind == "number":
            return column.values
        if column.kind == "date":
            return pd.to_datetime(np.round(column.values * 1e6), unit="us")
        codes = np.nan_to_num(column.values, nan=-1).astype(int)
        labels = pd.Categorical.from_codes(codes, pd.Index(column.labels, dtype="str"))
        return labels if column.kind == "category" else pd.Series(labels).astype("str")

    frame = pd.DataFrame({column.name: series(column) for column in table.columns}, copy=False)
    frame.attrs["notes"] = list(table.notes)
    frame.attrs["units"] = {column.name: column.unit for column in table.columns if column.unit}
    return frame
