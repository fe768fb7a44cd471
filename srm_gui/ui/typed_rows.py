"""Adding typed rows to the table of new rows or of unknowns."""

from dataclasses import replace

import numpy as np

from srm_gui.study.data.table import Column, Table
from srm_gui.study.laboratory.unknowns import SAMPLE


def appended(listed: Table | None, typed: Table, *, inverse: bool) -> Table:
    """The typed rows under those that are listed; or alone, if the list holds other quantities."""
    if listed is None:
        return typed
    names = {column.name.casefold(): column.name for column in listed.columns}
    if inverse:  # the list may know its samples by another word
        names["sample"] = next((name for name in listed.names if SAMPLE.fullmatch(name.strip())), "Sample")
    if any(column.name.casefold() not in names for column in typed.columns):
        return typed
    old = {column.name: column for column in listed.columns}
    new = {names[column.name.casefold()]: column for column in typed.columns}
    columns = []
    for name, like in (new | old if inverse else old | new).items():
        top, bottom = (
            own.get(name) or replace(like, values=np.full(table.rows, np.nan))
            for own, table in ((old, listed), (new, typed))
        )
        columns.append(_joined(name, top, bottom))
    return replace(listed, columns=tuple(columns))


def _joined(name: str, top: Column, bottom: Column) -> Column:
    if not top.labelled and not bottom.labelled:
        return replace(top, name=name, values=np.append(top.values, bottom.values))
    texts = [column.text(value) for column in (top, bottom) for value in column.values]
    codes = {label: float(at) for at, label in enumerate(dict.fromkeys(filter(None, texts)))}
    return Column(name, "text", np.array([codes.get(text, np.nan) for text in texts]), tuple(codes))
