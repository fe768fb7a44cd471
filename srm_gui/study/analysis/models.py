"""The fitted models of all positions, as something to predict with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.errors import InputError
from srm_gui.learning.family import ALL, Formula, ModelPath
from srm_gui.learning.loss import Loss
from srm_gui.learning.preparation.gaps import FillGaps
from srm_gui.learning.preparation.step import PreparedPath, Step, prepare_inputs, restore_outputs
from srm_gui.learning.sample import decide
from srm_gui.learning.walk import FAILED, Clip
from srm_gui.stored import stored
from srm_gui.study.data.encoding import Encoding, Variable
from srm_gui.study.data.table import Column, Table
from srm_gui.work import blocks, parallel_map


@dataclass(frozen=True, eq=False)
class Predictions:
    values: Floats  # numbers, or class indices; NaN for a row that cannot be predicted
    outputs: Floats  # rows × outputs: the number again, or each class's probability


@stored("models")
@dataclass(frozen=True, eq=False)
class Models:
    target: Variable
    encoding: Encoding
    path: ModelPath  # from prepared inputs to the prepared target
    clip: Clip
    steps: tuple[Step, ...] = ()  # of preparation, as fitted to all rows
    takes_gaps: bool = False  # a row that lacks some inputs is still predicted
    never_negative: bool = False

    @property
    def prepared(self) -> ModelPath:
        return PreparedPath(self.steps, self.path)

    @property
    def fills(self) -> Floats | None:
        """For each column of the matrix, what takes the place of a missing value."""
        return next((step.values for step in self.steps if isinstance(step, FillGaps)), None)

    def read(self, table: Table) -> list[Floats]:
        """The inputs' values in a table, found by name."""
        return self.encoding.read([table[variable.name] for variable in self.encoding.inputs])

    def limited(self, outputs: Floats) -> Floats:
        """Outputs within the range that predictions are kept to."""
        if self.clip:
            return np.clip(outputs, *self.clip)
        return np.maximum(outputs, 0) if self.never_negative else outputs

    def outputs(self, values: Sequence[Floats], positions: slice = ALL) -> Floats:
        """Rows × positions × outputs, for rows that are `predictable`."""
        x = self.encoding.matrix(values)

        def one(cut: slice) -> Floats:
            prepared = prepare_inputs(self.steps, x[cut])
            undefined = np.asarray(np.isinf(prepared).any(axis=1))
            if undefined.any():
                prepared = np.where(undefined[:, None], 0, prepared)
            with np.errstate(over="ignore", invalid="ignore"):  # far outside the data, a model may overflow
                outputs = restore_outputs(self.steps, self.path.outputs(prepared, positions))
            outputs = self.limited(outputs)
            return np.where(undefined[:, None, None], np.nan, outputs) if undefined.any() else outputs

        return np.concatenate(list(parallel_map(one, blocks(len(x), self.path.width))))

    def predictable(self, values: Sequence[Floats]) -> Mask:
        missing = np.array([np.isnan(own) for own in values])
        return np.asarray(~(missing.all(axis=0) if self.takes_gaps else missing.any(axis=0)))

    def index(self, k: int) -> int:
        positions = len(self.path.dimension)
        if k != int(k) or not 1 <= k <= positions:
            raise InputError(f"The position k must be a whole number from 1 to {positions}, not {k}.")
        return int(k) - 1

    def predict(self, values: Sequence[Floats], k: int, cutoff: float = 0.5) -> Predictions:
        index, usable = self.index(k), self.predictable(values)
        outputs = np.full((len(usable), len(self.target.levels) or 1), np.nan)
        if usable.any():
            chosen = values if usable.all() else [own[usable] for own in values]
            outputs[usable] = self.outputs(chosen, slice(index, index + 1))[:, 0]
        outputs[~np.isfinite(outputs).all(axis=1)] = np.nan
        decided = np.where(np.isnan(outputs[:, 0]), np.nan, decide(outputs, cutoff))
        return Predictions(decided, outputs)

    def column(self, predictions: Predictions) -> Column:
        """Predictions in the target's own terms."""
        target, values = self.target, predictions.values
        if target.levels and target.kind == "number":
            values = np.append(np.array(target.levels, float), np.nan)[np.nan_to_num(values, nan=-1).astype(int)]
        elif target.levels:
            return Column("prediction", "category", values, target.levels)
        return Column("prediction", target.kind, values)

    def risks(self, table: Table, loss: Loss, weights: Floats | None = None) -> Floats:
        """Each position's mean loss on the rows of another table. A row without a weight does not count."""
        y, values = self.target.read(table[self.target.name]), self.read(table)
        weights = np.ones(len(y)) if weights is None else weights
        usable = self.predictable(values) & ~np.isnan(y) & (weights > 0)
        if not usable.any():
            raise InputError("No rows remain to measure true risks on.")
        with np.errstate(over="ignore"):
            losses = loss(self.outputs([own[usable] for own in values]), y[usable])
            risks = np.average(losses, axis=0, weights=weights[usable])
        return np.fmin(risks, FAILED)

    @property
    def names(self) -> list[str]:
        """Of the columns that the path is given."""
        names = self.encoding.names
        for step in self.steps:
            names = step.names(names)
        return names

    def formula(self, k: int) -> Formula | None:
        return self.path.formula(k - 1, self.names)
