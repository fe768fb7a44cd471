"""The fitted models of all positions, as something to predict with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.errors import InputError
from srm_gui.learning.family import ALL, Formula, ModelPath
from srm_gui.learning.sample import decide, losses
from srm_gui.learning.walk import Clip, clipped_outputs
from srm_gui.stored import stored
from srm_gui.study.data.encoding import Encoding, Variable
from srm_gui.study.data.table import Column, Table
from srm_gui.work import blocks, parallel_map


@dataclass(frozen=True, eq=False)
class Predictions:
    values: Floats  # numbers, or class indices; NaN where an input is missing
    outputs: Floats  # rows × outputs: the number again, or each class's probability
    extrapolated: Mask


@stored("models")
@dataclass(frozen=True, eq=False)
class Models:
    target: Variable
    encoding: Encoding
    path: ModelPath
    clip: Clip

    def read(self, table: Table) -> list[Floats]:
        """The inputs' values in a table, found by name."""
        return self.encoding.read([table[variable.name] for variable in self.encoding.inputs])

    def outputs(self, values: Sequence[Floats], positions: slice = ALL) -> Floats:
        """Rows × positions × outputs, for rows that are complete."""
        x = self.encoding.matrix(values)
        cuts = blocks(len(x), self.path.width)
        parts = parallel_map(lambda cut: clipped_outputs(self.path, x[cut], self.clip, positions), cuts)
        return np.concatenate(list(parts))

    def predict(self, values: Sequence[Floats], k: int) -> Predictions:
        positions = len(self.path.dimension)
        if k != int(k) or not 1 <= k <= positions:
            raise InputError(f"The position k must be a whole number from 1 to {positions}, not {k}.")
        complete = ~np.any([np.isnan(own) for own in values], axis=0)
        outputs = np.full((len(complete), len(self.target.levels) or 1), np.nan)
        if complete.any():
            chosen = values if complete.all() else [own[complete] for own in values]
            outputs[complete] = self.outputs(chosen, slice(int(k) - 1, int(k)))[:, 0]
        return Predictions(np.where(complete, decide(outputs), np.nan), outputs, self.encoding.outside(values))

    def column(self, predictions: Predictions) -> Column:
        """Predictions in the target's own terms."""
        target, values = self.target, predictions.values
        if target.levels and target.kind == "number":
            values = np.append(np.array(target.levels, float), np.nan)[np.nan_to_num(values, nan=-1).astype(int)]
        elif target.levels:
            return Column("prediction", "category", values, target.levels)
        return Column("prediction", target.kind, values)

    def risks(self, table: Table) -> Floats:
        """Each position's mean loss on the complete rows of another table."""
        y, values = self.target.read(table[self.target.name]), self.read(table)
        complete = ~np.any([np.isnan(own) for own in (y, *values)], axis=0)
        if not complete.any():
            raise InputError("No complete rows remain to measure true risks on.")
        return np.asarray(losses(self.outputs([own[complete] for own in values]), y[complete]).mean(axis=0))

    def formula(self, k: int) -> Formula | None:
        return self.path.formula(k - 1, self.encoding.names)
