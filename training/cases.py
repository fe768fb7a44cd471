"""An analysis whose true risks are known, and the evidence that the product gathers for it."""

from dataclasses import dataclass

import numpy as np

from srm_gui.errors import InputError
from srm_gui.learning.loss import LOSSES
from srm_gui.learning.sample import decide
from srm_gui.study.analysis.fitting import fit_problem, gather_evidence, prepare
from srm_gui.study.data.frames import to_column, to_columns
from srm_gui.study.data.table import Table
from srm_gui.study.setup.settings import Settings
from srm_gui.work import one_blas_thread


@dataclass(frozen=True)
class Case:
    x: np.ndarray
    y: np.ndarray
    settings: dict  # `group` and `weights` may be values
    everyone: np.ndarray  # the inputs of the population
    expected: np.ndarray  # its targets or their means; for classes, rows × the chance of each
    noise: float | np.ndarray = 0.0  # the variance about those means
    weights: np.ndarray | None = None  # of the population's rows
    observed: np.ndarray | None = None  # its targets with their noise, where `expected` holds means
    categories: int = 0  # this many last columns hold the numbers of levels

    @property
    def targets(self):
        """Of the population, with normal noise unless they were observed."""
        if self.observed is not None:
            return self.observed
        return self.expected + np.sqrt(self.noise) * np.random.default_rng(0).standard_normal(len(self.expected))

    def columns(self, x):
        columns = list(to_columns(x))
        for index in range(len(columns) - self.categories, len(columns)):
            columns[index] = to_column(columns[index].name, np.char.mod("level %d", x[:, index]))
        return columns

    def values(self, models, rows=slice(None)):
        """The population's inputs, as the models take them."""
        return models.read(Table("population", tuple(self.columns(self.everyone[rows]))))

    def posed(self):
        inputs, settings = self.columns(self.x), self.settings | {"target": "y"}
        loose = {role: settings[role] for role in ("group", "weights") if np.ndim(settings.get(role))}
        settings |= {role: role for role in loose} | {"inputs": [column.name for column in inputs]}
        others = [to_column(name, values) for name, values in ({"y": self.y} | loose).items()]
        return Table("case", (*inputs, *others)), Settings(**settings)

    def evidence(self):
        """The evidence and the models' outputs on the population, unless the product refuses the analysis."""
        try:
            with one_blas_thread():
                evidence, models, *_ = gather_evidence(*prepare(*self.posed()))
                return evidence, self.outputs(models)
        except InputError:
            return None

    def fit(self):
        table, settings = self.posed()
        try:
            with one_blas_thread():
                return fit_problem(table, *prepare(table, settings))
        except InputError:
            return None

    def outputs(self, models):
        with np.errstate(over="ignore", invalid="ignore"):
            return np.nan_to_num(models.outputs(self.values(models)), nan=1e100).clip(-1e100, 1e100)

    def true_risk(self, outputs, loss):
        """Each position's, from the `outputs` on the population."""
        if self.expected.ndim == 2:
            losses = self._class_losses(outputs, loss)
        elif loss == "absolute":
            losses = LOSSES[loss](outputs, self.targets)
        else:
            losses = LOSSES[loss](outputs, self.expected) + np.reshape(self.noise, (-1, 1))
        return np.average(losses, axis=0, weights=self.weights)

    def _class_losses(self, outputs, loss):
        chances = self.expected[:, None, np.unique(self.y)]
        unseen = 1 - chances.sum(axis=2)
        if loss == "error":
            return 1 - np.take_along_axis(chances[:, 0], decide(outputs), 1)
        if loss == "log":
            tiny = np.finfo(float).eps
            return -(chances * np.log(np.maximum(outputs, tiny))).sum(axis=2) - unseen * np.log(tiny)
        return (1 + (outputs * (outputs - 2 * chances)).sum(axis=2)) / (2 if outputs.shape[2] == 2 else 1)
