"""Natural logarithms of inputs, and of the target."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.preparation.step import Step
from srm_gui.stored import stored


@stored("log-inputs")
@dataclass(frozen=True, eq=False)
class LogInputs(Step):
    columns: Indices

    def inputs(self, x: Floats) -> Floats:
        x, floored = x.copy(), np.maximum(x[:, self.columns], 0)
        with np.errstate(divide="ignore"):  # −∞ marks a new value that has no logarithm
            x[:, self.columns] = np.log(floored)
        return x

    def names(self, names: list[str]) -> list[str]:
        return [f"ln({name})" if at in self.columns else name for at, name in enumerate(names)]


@stored("log-target")
@dataclass(frozen=True, eq=False)
class LogTarget(Step):
    """Models are fitted to ln y. They predict, and are judged, in the units of y."""

    on_target = True

    def target(self, y: Floats) -> Floats:
        return np.asarray(np.log(y))

    def outputs(self, outputs: Floats) -> Floats:
        return np.asarray(np.exp(np.minimum(outputs, 300)))
