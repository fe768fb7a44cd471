"""Predictions beside the values that were observed."""

from dataclasses import dataclass, replace

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.loss import Loss
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Table

MOST_FITTED = 20_000


@dataclass(frozen=True, eq=False)
class Scored:
    rows: Indices  # of their table, from 0
    observed: Floats  # numbers, or class indices
    outputs: Floats  # rows × outputs
    weights: Floats
    unseen: bool = True  # by the models that predicted them

    def risk(self, loss: Loss) -> float:
        return float(np.average(loss(self.outputs[:, None], self.observed)[:, 0], weights=self.weights))

    @property
    def residuals(self) -> Floats:
        return np.asarray(self.observed - self.outputs[:, 0])


def held_out(fit: Fit, index: int) -> Scored:
    """Each row as its fold predicted it. A fit that keeps no such predictions gives those of the fitted rows."""
    if fit.held_out is None:
        return fitted(fit, index)
    rows, outputs = fit.held_out.rows, fit.models.limited(fit.held_out.outputs[:, index])
    return Scored(np.flatnonzero(fit.used)[rows], fit.held_out_targets, outputs, _weights(fit, rows))


def fitted(fit: Fit, index: int) -> Scored:
    rows = some_rows(fit, MOST_FITTED)
    outputs = fit.models.outputs(fit.inputs(rows), slice(index, index + 1))[:, 0]
    return Scored(np.flatnonzero(fit.used)[rows], fit.targets[rows], outputs, _weights(fit, rows), unseen=False)


def on_table(fit: Fit, index: int, table: Table) -> Scored | None:
    """The rows of a new table that hold the target, and that can be predicted. They all count alike."""
    target = fit.models.target
    own = [column for column in table.columns if column.name.strip().casefold() == target.name.casefold()]
    if not own or not (target.levels or own[0].kind == target.kind):
        return None
    observed, outputs = target.read(own[0]), fit.models.predict(fit.models.read(table), index + 1).outputs
    rows = np.flatnonzero(~np.isnan(observed) & ~np.isnan(outputs[:, 0]))
    if not len(rows):
        return None
    observed = observed[rows].astype(np.intp) if target.levels else observed[rows]
    return Scored(rows, observed, outputs[rows], np.ones(len(rows)))


def excluded(fit: Fit) -> tuple[list[Floats], Floats, Indices]:
    """The inputs and the target of the rows that the analyst left out, and those rows of the table."""
    rows, models = np.unique(np.array(fit.settings.exclude, np.intp)) - 1, fit.models
    columns = (fit.table[variable.name] for variable in (*models.encoding.inputs, models.target))
    *inputs, target = (replace(column, values=column.values[rows]) for column in columns)
    return models.encoding.read(inputs), models.target.read(target), rows


def some_rows(fit: Fit, most: int) -> Indices:
    """All used rows, or a random part of them."""
    if fit.rows <= most:
        return np.arange(fit.rows)
    return np.sort(np.random.default_rng(0).choice(fit.rows, most, replace=False))


def _weights(fit: Fit, rows: Indices) -> Floats:
    return np.ones(len(rows)) if fit.weights is None else fit.weights[rows]
