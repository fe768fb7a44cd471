"""The tables that describe the data."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from srm_gui.arrays import Mask
from srm_gui.files.spreadsheets import Cell
from srm_gui.report.content import Field, Sheet
from srm_gui.study.data.table import Column, Table
from srm_gui.study.result import Result


def summary(column: Column) -> tuple[Cell, ...]:
    values = column.present
    if column.labelled or not len(values):
        kind = f"{column.kind} ({len(column.labels):,})" if column.labels else column.kind
        return column.name, kind, column.missing, None, None, None, None
    low, high = float(values.min()), float(values.max())
    if column.kind == "date":
        return column.name, column.kind, column.missing, column.text(low), column.text(high), None, None
    scale = max(-low, high) or 1  # so that huge values can be squared
    scaled = values / scale
    return column.name, column.kind, column.missing, low, high, scale * scaled.mean(), scale * scaled.std()


def columns(table: Table, names: Sequence[str] | None = None, rows: Mask | None = None) -> Sheet:
    fields = [Field("Column"), Field("Kind"), Field("Missing", form=",d")]
    fields += [
        Field("Least", form="measured"),
        Field("Greatest", form="measured"),
        Field("Mean"),
        Field("Deviation"),
    ]
    shown = [table[name] for name in dict.fromkeys(names or table.names)]
    if rows is not None and not rows.all():
        shown = [replace(column, values=column.values[rows]) for column in shown]
    return Sheet("Columns", fields, [summary(column) for column in shown])


def exclusions(result: Result) -> Sheet:
    """The rows that the analyst left out, with their values and the reasons."""
    table, settings, inputs = result.fit.table, result.fit.settings, result.fit.settings.inputs or ()
    shown = [table[name] for name in (*(inputs if len(inputs) <= 2 else ()), settings.target) if name]
    pairs = zip_longest(settings.exclude, result.settings.exclude_reasons[: len(settings.exclude)], fillvalue="")
    rows = [
        (int(row), *(_cell(column, int(row) - 1) for column in shown), str(reason) or "none given")
        for row, reason in pairs
    ]
    fields = [Field("Row", form=",d"), *(Field(column.name, form="measured") for column in shown), Field("Reason")]
    return Sheet("Excluded rows", fields, rows)


def _cell(column: Column, row: int) -> Cell:
    return float(column.values[row]) if column.kind == "number" else column.text(column.values[row])
