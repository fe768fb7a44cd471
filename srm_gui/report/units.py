"""A risk as the analyst reads it: an error in the target's units, a relative error, or a score of classes."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.loss import Loss
from srm_gui.report import numbers
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.encoding import DAY
from srm_gui.study.data.table import CLOCKS


@dataclass(frozen=True)
class ErrorScale:
    label: str
    loss: Loss
    divisor: float = 1.0
    unit: str = ""
    in_percent: bool = False

    def __call__(self, risk: float | Floats) -> Floats:
        return np.asarray(self.loss.in_units(np.maximum(risk, 0)) / self.divisor)

    def text(self, risk: float) -> str:
        error = float(self(risk))
        return numbers.share(error) if self.in_percent else f"{numbers.number(error, 3)} {self.unit}".strip()

    def span(self, low: float, high: float) -> str:
        if self.in_percent:
            return f"{self.text(low)} to {self.text(high)}"
        return numbers.span(float(self(low)), float(self(high)))


def error_scale(fit: Fit, *, weighted: bool = True) -> ErrorScale:
    """Under weights that follow the level, errors are relative to the size of the target."""
    loss, target = fit.loss, fit.models.target
    if target.levels:
        return ErrorScale(loss.label, loss, in_percent=loss.name == "error")
    if weighted and fit.settings.weights in ("1/x", "1/x2", "1/y", "1/y2"):
        size = np.average(loss(np.zeros((fit.rows, 1, 1)), fit.targets)[:, 0], weights=fit.weights)
        return ErrorScale("Relative error", loss, float(loss.in_units(size)), in_percent=True)
    label = "Typical error" if loss.name == "squared" else loss.label
    if target.kind == "date":
        return ErrorScale(label, loss, DAY, "days")
    return ErrorScale(label, loss, unit="" if target.unit in CLOCKS else target.unit)
