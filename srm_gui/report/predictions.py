"""Predictions for a new table, and how good they were where it holds the target."""

from dataclasses import replace

import numpy as np

from srm_gui.files.spreadsheets import Cell
from srm_gui.report.content import Field, Figure, Sheet
from srm_gui.report.numbers import number, share
from srm_gui.report.plots.errors import agreement
from srm_gui.report.units import error_scale
from srm_gui.study import intervals
from srm_gui.study.analysis.extrapolation import extrapolated
from srm_gui.study.data.table import Column, Table
from srm_gui.study.diagnostics import classes, scored
from srm_gui.study.result import LIKELY, Result
from srm_gui.wording import listing

MOST_GIVEN = 6  # columns of the new table that a report shows


def predictions(result: Result, k: int, table: Table) -> Table:
    """The new table with each row's prediction, its 90% interval, and a mark where the model extrapolates."""
    fit, models = result.fit, result.fit.models
    found = result.predictions(values := models.read(table), k)
    added = [models.column(found)]
    if not models.target.levels and fit.held_out is not None:
        ends = intervals.prediction_interval(fit, models.index(k), values, LIKELY)
        added += [Column(name, models.target.kind, end) for name, end in zip(("low", "high"), ends, strict=True)]
    marks = np.where(np.isnan(found.values), np.nan, extrapolated(fit, values))
    added.append(Column("extrapolated", "category", marks, ("no", "yes")))
    added += [
        Column(f"P({level})", "number", found.outputs[:, at]) for at, level in enumerate(models.target.levels)
    ]
    taken = {column.name for column in added}
    given = [replace(c, name=f"{c.name} (given)") if c.name in taken else c for c in table.columns]
    gappy = np.any([np.isnan(own) for own in values], axis=0) & ~np.isnan(marks)
    counts = {
        "lie outside the fitted data": int(np.nansum(marks)),
        "lack some inputs, and are predicted from the others": int(gappy.sum()),
        "lack a usable input, and get no prediction": int(np.isnan(marks).sum()),
    }
    notes = [f"{count:,} of {table.rows:,} rows {what}." for what, count in counts.items() if count]
    for variable, own in zip(models.encoding.inputs, values, strict=True):
        if variable.levels and (own < 0).any():
            column = table[variable.name]
            unseen = listing([f"“{column.text(value)}”" for value in np.unique(column.values[own < 0])], 3)
            notes.append(f"The model never saw {unseen} in “{variable.name}”, so it can only guess at such rows.")
    return Table(f"Predictions for {table.name}", (*given, *added), (*table.notes, *notes))


def listed(result: Result, k: int, table: Table, *, whole: bool = False) -> Sheet:
    """As a sheet. Unless `whole`, a wide table is cut to the columns that name its rows, and the target."""
    found = predictions(result, k, table)
    given, added = list(found.columns[: len(table.columns)]), list(found.columns[len(table.columns) :])
    if len(given) > MOST_GIVEN and not whole:
        inputs, target = (
            {name.casefold() for name in result.fit.settings.inputs or ()},
            result.fit.models.target.name,
        )
        names = [c for c in given if c.name.casefold() not in inputs | {target.casefold()}][:1]
        given = names + [column for column in given if column.name.casefold() == target.casefold()]
    if len(result.fit.models.target.levels) > 4 and not whole:
        added = added[:2]
    columns = [(Field("Row", form=",d"), np.arange(1, table.rows + 1))]
    for column in (*given, *added):
        form = "measured" if column in given else "chance" if column.name.startswith("P(") else ".4g"
        cells = column.values if column.kind == "number" else np.array(list(map(column.text, column.values)))
        columns.append((Field(column.name, form=form), cells))
    note = "Each row's target lies from low to high with probability 90%. " if added[1].name == "low" else ""
    if result.fit.models.never_negative and (added[0].values == 0).any():
        note += "A prediction below zero is given as 0. "
    return Sheet.of("Predictions", columns, note=note + " ".join(found.notes[len(table.notes) :]))


def scores(result: Result, k: int, table: Table) -> Sheet | None:
    """If the table holds the target: the error on its rows, beside what cross-validation expected."""
    fit, tested = result.fit, scored.on_table(result.fit, k - 1, table)
    if tested is None:
        return None
    before = scored.held_out(fit, k - 1)
    pair, scale = (tested, replace(before, weights=np.ones(len(before.rows)))), error_scale(fit, weighted=False)
    name = f"{scale.label} (RMSEP, RMSECV)" if fit.loss.name == "squared" else scale.label
    rows: list[list[Cell]] = [["Rows", *(f"{len(own.rows):,}" for own in pair)]]
    rows.append([name, *(scale.text(own.risk(fit.loss)) for own in pair)])
    if fit.models.target.levels:
        counts = [classes.confusion(own, result.cutoff) for own in pair]
        if fit.loss.name != "error":
            wrong = (1 - own.trace() / len(of.rows) for own, of in zip(counts, pair, strict=True))
            rows.append(["Misclassified", *map(share, wrong)])
        rows.append(["AUC", *(number(classes.auc(own), 3) for own in pair)])
    else:
        rows.append(
            [
                "Bias: mean of predicted − observed",
                *(number(-own.residuals.mean() / scale.divisor, 3) for own in pair),
            ]
        )
        if fit.held_out is not None:
            ends = intervals.prediction_interval(fit, k - 1, fit.models.read(table), LIKELY)
            low, high = (end[tested.rows] for end in ends)
            inside = np.mean((low <= tested.observed) & (tested.observed <= high))
            rows.append(["Within the 90% interval", share(float(inside)), ""])
    fields = [Field("Measure"), Field(table.name), Field("Cross-validation" if before.unseen else "Fitted rows")]
    return Sheet("Scores", fields, rows, note="Rows count alike here." if fit.weights is not None else "")


def plot(result: Result, k: int, table: Table) -> Figure | None:
    tested = scored.on_table(result.fit, k - 1, table)
    if tested is None:
        return None
    panel = agreement(tested, result.fit, "new rows")
    panel = replace(panel, series=[replace(series, rows=None) for series in panel.series])  # not the analysed rows
    return Figure("predictions", f"Predictions for {table.name}", [panel], shape=0.5)
